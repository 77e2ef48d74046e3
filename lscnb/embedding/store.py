"""Stored vectors: a folder of files, each with the keys of some usages and named arrays for them.

A usage is keyed by its text and span alone, so any subset or superset of earlier usages, and other
periods, groups and edits of a corpus, reuse their vectors.
"""

import functools
import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lscnb import cache
from lscnb.embedding.chunks import Span

KEY_BYTES = 16


def _keys(spans: Iterable[Span]) -> np.ndarray:
    digests = b"".join(
        hashlib.blake2b(f"{start}:{end}:{text}".encode(), digest_size=KEY_BYTES).digest()
        for text, start, end in spans
    )
    return np.frombuffer(digests, np.uint8).reshape(-1, KEY_BYTES)


def _as_numbers(keys: np.ndarray) -> np.ndarray:
    """The first half of each key. Integers are searched far more quickly than bytes."""
    return keys.view(np.int64)[:, 0].copy()


def _load(path: Path, names: Iterable[str]) -> dict[str, np.ndarray]:
    """Read arrays from a file. One that is damaged is deleted, and raises FileNotFoundError."""
    if (arrays := cache.load_arrays(path, names)) is None:
        path.unlink(missing_ok=True)
        raise FileNotFoundError(path)
    return arrays


@functools.lru_cache(maxsize=1 << 16)
def _contents(path: Path) -> tuple[np.ndarray, set[str]]:
    """A file's keys and the names of its arrays. Its own name is a hash of both."""
    return _as_numbers(_load(path, ["keys"])["keys"]), cache.array_names(path)


@dataclass(frozen=True)
class VectorStore:
    folder: Path

    def add(self, spans: Iterable[Span], arrays: Mapping[str, np.ndarray]) -> None:
        """Store arrays that have a row for each span."""
        keys = _keys(spans)
        name = cache.content_key(keys.tobytes().hex(), sorted(arrays))
        cache.save_arrays(self.folder / f"{name}.safetensors", {"keys": keys, **arrays})

    def lacks(self, spans: Iterable[Span], names: Sequence[str]) -> np.ndarray:
        """Mark the spans for which no file has the named arrays."""
        wanted, positions = np.unique(_as_numbers(_keys(spans)), return_inverse=True)
        is_lacking = np.ones(len(wanted), bool)
        for _, _, found in self._find(wanted, names):
            is_lacking[found] = False
        return is_lacking[positions]

    def read(
        self, spans: Iterable[Span], names: Sequence[str]
    ) -> Iterator[tuple[np.ndarray, list[np.ndarray]]]:
        """Yield places among the spans with their rows of the named arrays, a file at a time.

        No place is given twice, and those that the store lacks are left out.
        """
        keys = _as_numbers(_keys(spans))
        order = keys.argsort(kind="stable")
        wanted, firsts, repeats = np.unique(keys[order], return_index=True, return_counts=True)
        for path, rows, found in self._find(wanted, names):
            if not (times := repeats[found]).any():
                continue
            try:
                arrays = _load(path, names)
            except FileNotFoundError:
                continue
            repeats[found] = 0
            starts = (firsts[found] - times.cumsum() + times).repeat(times)
            places = order[starts + np.arange(len(starts))]
            yield places, [arrays[name][rows.repeat(times)] for name in names]

    def _find(
        self, wanted: np.ndarray, names: Sequence[str]
    ) -> Iterator[tuple[Path, np.ndarray, np.ndarray]]:
        """Yield each file with some of the sorted keys, their rows there, and which they are."""
        for path in sorted(self.folder.glob("*.safetensors"), key=str) if len(wanted) else []:
            try:
                keys, held = _contents(path)
            except FileNotFoundError:
                continue
            found = wanted.searchsorted(keys) % len(wanted)
            if len(rows := np.flatnonzero(wanted[found] == keys)) and held.issuperset(names):
                yield path, rows, found[rows]
