"""Opens a file as bytes, whatever its compression."""

import gzip
import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from lscnb.errors import LscnbError

File = Path | zipfile.Path

MAX_UNPACKED_BYTES = 200 * 10**9
# Text packs to about a quarter, and repetitive tables to a fiftieth.
MAX_PACKING_RATIO = 200
RATIO_APPLIES_ABOVE = 100 * 10**6

_BLOCK = 1 << 20
_READ_ERRORS = (OSError, EOFError, zlib.error, zipfile.BadZipFile, NotImplementedError)


def check_unpacked_size(name: object, packed: int, unpacked: int) -> None:
    if unpacked > min(MAX_UNPACKED_BYTES, max(RATIO_APPLIES_ABOVE, packed * MAX_PACKING_RATIO)):
        raise LscnbError(
            f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB, or of "
            f"{MAX_PACKING_RATIO} times its size. If it is sound, unpack it yourself."
        )


def open_zip(path: Path) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(path)
    except (*_READ_ERRORS, ValueError) as error:
        raise LscnbError(f"{path} is not a readable zip archive: {error}.") from error
    members = archive.infolist()
    check_unpacked_size(path, path.stat().st_size, sum(member.file_size for member in members))
    if any(member.flag_bits & 1 for member in members):
        raise LscnbError(f"{path} needs a password. Unpack it yourself.")
    for member in members:
        if not member.flag_bits & 0x800:  # macOS writes UTF-8 names without saying so
            try:
                member.filename = member.filename.encode("cp437").decode("utf-8")
            except UnicodeError:
                continue
            archive.NameToInfo[member.filename] = member
    return archive


@contextmanager
def open_bytes(file: File) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """Yield the file's content, gunzipped if need be, and the raw stream beneath it."""
    try:
        with file.open("rb") as opened:
            raw: Any = opened
            packed = raw.peek(2)[:2] == b"\x1f\x8b"
            content: Any = gzip.GzipFile(fileobj=raw) if packed else raw
            yield content, raw
    except _READ_ERRORS as error:
        cause = getattr(error, "strerror", None) or error
        raise LscnbError(f"Cannot read {file}: {cause}.") from error


def blocks(file: File) -> Iterator[bytes]:
    with open_bytes(file) as (content, raw):
        size = 0
        while block := content.read(_BLOCK):
            size += len(block)
            check_unpacked_size(file, raw.tell(), size)
            yield block


def content_hash(file: File) -> tuple[str, int]:
    """A hash of the file's unpacked content, and its size."""
    digest, size = hashlib.sha256(), 0
    for block in blocks(file):
        digest.update(block)
        size += len(block)
    return digest.hexdigest(), size


def first_bytes(file: File, size: int = 4096) -> bytes:
    with open_bytes(file) as (content, _):
        return content.read(size)


@contextmanager
def seekable(file: File, kind: str) -> Iterator[IO[bytes]]:
    """Open a binary format. Its parser may raise anything at all on a damaged file."""
    try:
        with open_bytes(file) as (content, raw):
            yield raw if content is raw else io.BytesIO(b"".join(blocks(file)))
    except LscnbError:
        raise
    except Exception as error:
        raise LscnbError(f"{file} is not a readable {kind} file: {error}") from error


def check_zip(file: File, content: IO[bytes]) -> None:
    """Office files are zip archives, and their parsers unpack them whole."""
    members = zipfile.ZipFile(content).infolist()
    packed = sum(member.compress_size for member in members)
    check_unpacked_size(file, packed, sum(member.file_size for member in members))
    content.seek(0)


@contextmanager
def needs_extra(file: File) -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise LscnbError(f"Reading {file} needs an extra: pip install 'lscnb[formats]'") from None
