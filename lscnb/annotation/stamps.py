"""The cell `version` of a sheet's row: from what it was written, for whom, and about what.

It is plain ASCII, so that no way of saving a sheet can spoil it.
"""

import functools
import re
import zlib
from typing import NamedTuple

from lscnb.annotation.judgments import Judgments
from lscnb.files.table_reader import clean

_STAMP = re.compile(r"(v[0-9a-f]+)-(\d{1,12})(?:-(\w{6})(\w{6})(\w{6}))?")


@functools.lru_cache(1000)
def code(text: str) -> str:
    return f"{zlib.crc32(clean(text).encode()):08x}"[:6]


class Stamp(NamedTuple):
    """The kind of judgment, the word and the text are given as codes. Release 0.5.0 gave none."""

    store: str = ""
    version: int = 0
    kind: str = ""
    word: str = ""
    text: str = ""

    @classmethod
    def read(cls, cell: str) -> "Stamp":
        if not (match := _STAMP.fullmatch(cell)):
            return cls()
        store, version, *codes = match.groups("")
        return cls(store, int(version), *codes)

    @classmethod
    def now(cls, judgments: Judgments, kind: str, word: str, text: str) -> "Stamp":
        store = f"v{judgments.checksums[judgments.version]:08x}"
        return cls(store, judgments.version, code(kind), code(word), code(text))

    def is_from(self, judgments: Judgments) -> bool:
        """Say whether the row was written from this very store, and not from a copy's history."""
        checksum = judgments.checksums.get(self.version)
        return checksum is not None and self.store in (f"v{checksum:08x}", judgments.identity)

    def __str__(self) -> str:
        return f"{self.store}-{self.version}-{self.kind}{self.word}{self.text}"
