"""Files keyed by content: written atomically, checked when read, and never pickled.

An entry that is missing, damaged or of another format version reads as absent, so the caller
computes it again.
"""

import hashlib
import io
import json
import os
import re
import shutil
import uuid
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from lscnb.errors import LscnbError, recording, warn

FORMAT = 1


def cache_folder() -> Path:
    chosen = os.environ.get("LSCNB_CACHE") or platformdirs.user_cache_dir("lscnb")
    return Path(chosen).expanduser().absolute()


def folder(*parts: str) -> Path:
    return cache_folder().joinpath(f"v{FORMAT}", *parts)


def scratch_folder() -> Path:
    """A name for a folder of this process's own, which its user makes and removes."""
    return folder(f".{uuid.uuid4().hex}.scratch")


def content_key(*parts: object) -> str:
    """A short hash of anything that JSON can hold."""
    text = json.dumps(parts, sort_keys=True)
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def stable_hash(text: str) -> int:
    """A number below 2**63 that looks random, and is the same in every process."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 1


def slug(name: str) -> str:
    """A name that is safe in a path."""
    plain = re.sub(r"[^\w-]+", "-", name).strip("-")[:60]
    return plain if plain == name else f"{plain}-{content_key(name)[:4]}"


def file_key(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    scratch = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise LscnbError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block finishes."""
    path = path.resolve() if path.is_symlink() else path
    with _scratch_beside(path) as scratch:
        yield scratch
        scratch.replace(path)


def write_text(path: Path, text: str) -> None:
    with writing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def _checksum(array: np.ndarray) -> str:
    return f"{zlib.crc32(array.tobytes())} {array.dtype} {array.shape}"


def save_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    checksums = {name: _checksum(array) for name, array in contiguous.items()}
    with writing(path) as scratch:
        scratch.write_bytes(save(contiguous, metadata=checksums))


def load_arrays(path: Path, names: Iterable[str] | None = None) -> dict[str, np.ndarray] | None:
    """The named arrays of an entry (by default all), or None if it is absent or damaged."""
    try:
        with safe_open(path, "numpy") as entry:
            checksums = entry.metadata() or {}
            arrays = {name: entry.get_tensor(name) for name in names or checksums}
    except (OSError, SafetensorError):
        return None
    intact = arrays and all(_checksum(a) == checksums.get(name) for name, a in arrays.items())
    return arrays if intact else None


def array_names(path: Path) -> set[str]:
    with safe_open(path, "numpy") as entry:
        return set(entry.keys())


def entry(kind: str, *content: object) -> Path:
    """Where the arrays that depend on this content are kept."""
    return folder(kind, f"{content_key(*content)}.safetensors")


def cached_arrays(
    path: Path, compute: Callable[[], dict[str, np.ndarray]], *, with_warnings: bool = False
) -> dict[str, np.ndarray]:
    """Load an entry, or compute and store it. `with_warnings` repeats its warnings on each load."""
    arrays = load_arrays(path)
    if arrays is None:
        with recording() as messages:
            arrays = compute()
        save_arrays(path, arrays | ({"warnings": pack_json(messages)} if with_warnings else {}))
    elif with_warnings:
        for message in unpack_json(arrays.pop("warnings")):
            warn(message)
    return arrays


def cached_file(kind: str, key: str, write: Callable[[Path], object]) -> Path:
    """The path of a file that `write` makes when it is absent. Its name holds its checksum."""
    for path in folder(kind).glob(f"{key}.*"):
        if path.suffix == f".{file_key(path)}":
            return path
        path.unlink(missing_ok=True)
    with _scratch_beside(folder(kind, key)) as scratch:
        write(scratch)
        return scratch.replace(folder(kind, f"{key}.{file_key(scratch)}"))


def contents() -> dict[str, tuple[int, int]]:
    """The number of files, and of bytes, of each kind of entry."""
    kinds = {path.name: path for path in sorted(folder().glob("*")) if path.is_dir()}
    result = {}
    for kind, path in kinds.items():
        sizes = []
        for file in path.rglob("*"):
            with suppress(FileNotFoundError):  # another run's scratch file
                sizes += [file.stat().st_size] if file.is_file() else []
        result[kind] = len(sizes), sum(sizes)
    return result


def clear(kind: str) -> None:
    try:
        shutil.rmtree(folder(kind))
    except OSError as error:
        raise LscnbError(f"Cannot clear {folder(kind)}: {error.strerror or error}.") from error


def pack_json(value: object) -> np.ndarray:
    """Turn strings and the like into an array, to be stored beside other arrays."""
    return np.frombuffer(json.dumps(value).encode(), dtype=np.uint8)


def unpack_json(array: np.ndarray) -> Any:
    return json.loads(array.tobytes())


def save_json(path: Path, value: object) -> None:
    save_arrays(path, {"json": pack_json(value)})


def load_json(path: Path) -> Any:
    """None if the entry is absent or damaged."""
    arrays = load_arrays(path)
    return arrays and unpack_json(arrays["json"])


def cached_json(path: Path, compute: Callable[[], Any], *, with_warnings: bool = False) -> Any:
    """As `cached_arrays`, for anything that JSON can hold."""
    arrays = cached_arrays(
        path, lambda: {"json": pack_json(compute())}, with_warnings=with_warnings
    )
    return unpack_json(arrays["json"])


def pack_table(table: Any) -> np.ndarray:
    """Turn a DataFrame into an array, to be stored beside other arrays."""
    return np.frombuffer(table.to_parquet(), np.uint8)


def unpack_table(array: np.ndarray) -> Any:
    from pandas import read_parquet

    return read_parquet(io.BytesIO(array.tobytes()))
