"""One rule for the folders that users work in: nothing of theirs is overwritten or deleted.

A hidden file in the folder holds the hash of each file as lscnb wrote it. A file that differs from
that is copied to the subfolder `kept` before anything is done to it.
"""

import filecmp
import glob
import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path

from filelock import FileLock

from lscnb.cache import file_key, write_text, writing
from lscnb.errors import LscnbError

FORMAT = 1
RECORD = ".written.json"
KEPT = "kept"


def _root(path: Path) -> Path:
    """A run's folder keeps the record for its subfolders too."""
    folder = path.absolute().parent
    is_covered = (folder.parent / RECORD).exists() and not (folder / RECORD).exists()
    return folder.parent if is_covered else folder


def _name(path: Path) -> str:
    return path.absolute().relative_to(_root(path)).as_posix()


def written_in(folder: Path) -> dict[str, str]:
    """The hash of each file that lscnb wrote. If the record is lost, all files are the user's."""
    try:
        return dict(json.loads((folder / RECORD).read_text(encoding="utf-8"))["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def _record(folder: Path, changes: dict[str, str | None]) -> None:
    files = {name: key for name, key in (written_in(folder) | changes).items() if key}
    write_text(folder / RECORD, json.dumps({"format": FORMAT, "files": files}, sort_keys=True))


@contextmanager
def _locked_folder(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder.resolve() / ".written.lock", is_singleton=True).acquire()
    except OSError as error:
        raise LscnbError(f"Cannot write in {folder}: {error.strerror or error}.") from error
    with lock:
        yield


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other notebooks from writing between one's reading of a file and one's writing."""
    with _locked_folder(_root(path)):
        yield


def look_after(folder: Path) -> None:
    """Give a folder a record of its own, which then covers its subfolders."""
    if not (folder / RECORD).exists():
        with _locked_folder(folder):
            _record(folder, {})


def can_write(path: Path) -> bool:
    """Say whether a file may be changed, or made. So must its folder, for a safe write."""
    folder = next(folder for folder in path.absolute().parents if folder.exists())
    return all(os.access(place, os.W_OK) for place in (folder, path) if place.exists())


def is_as_written(path: Path) -> bool:
    return path.is_file() and written_in(_root(path)).get(_name(path)) == file_key(path)


def _keep(path: Path) -> None:
    folder, time = _root(path) / KEPT, f"{datetime.now():%Y-%m-%d-%H%M}"
    earlier = folder.glob(f"{glob.escape(path.stem)}-*")
    if any(filecmp.cmp(path, copy, shallow=False) for copy in earlier):
        return  # as when Excel holds the file, so that it could not be replaced the last time
    copies = (folder / f"{path.stem}-{time}-{number}{path.suffix}" for number in count(1))
    copy = next(copy for copy in copies if not copy.exists())
    with writing(copy) as scratch:
        shutil.copy2(path, scratch)
    print(f"{path.name}, as it was, is kept as {copy}", file=sys.stderr)


def _keep_if_edited(path: Path) -> None:
    if path.is_file() and not is_as_written(path):
        _keep(path)


def note_written(path: Path) -> None:
    with locked(path):
        _record(_root(path), {_name(path): file_key(path)})


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """As `cache.writing`, but a file that is not as lscnb left it is kept."""
    with locked(path):
        with writing(path) as scratch:
            yield scratch
            _keep_if_edited(path)
        note_written(path)


def replace_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def remove(path: Path) -> None:
    with locked(path):
        _keep_if_edited(path)
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise LscnbError(f"Cannot remove {path}: {error.strerror or error}.") from error
        _record(_root(path), {_name(path): None})


def set_aside(path: Path) -> None:
    """Move a file to `kept`, even if lscnb wrote it."""
    if is_as_written(path):
        _keep(path)
    remove(path)
