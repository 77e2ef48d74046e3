"""Knows a name again after a sheet was saved in an encoding that lacks some of its letters."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from lscnb.errors import LscnbError, some
from lscnb.files.decoding import restored
from lscnb.text.spelling import fold

LOST = re.compile(r"\?\?|\?\w|\ufffd")

_CODE_PAGES = ["mac_roman", *(f"cp{n}" for n in (850, 866, 932, 936, 949, 950, *range(1250, 1259)))]


@dataclass(frozen=True)
class SavedLetters:
    """What one saved file can hold. A letter that stands anywhere in it was not lost."""

    present: frozenset[str]
    code_page: str = ""  # that it was read in, unless it is Unicode

    def _pattern(self, letter: str) -> str:
        if letter.isascii() or letter in self.present:
            return re.escape(letter)
        # Programs write a sign for it, its number, or the nearest plain letter.
        plain = "[A-Za-z]" if ord(letter) < 0x250 else re.escape(fold(letter))
        signs = r"\?\??" if ord(letter) > 0xFFFF else r"\?"
        return rf"(?:{signs}|[_\ufffd]|&#{ord(letter)};|{plain})"

    def could_be(self, cell: str, name: str) -> bool:
        """Say whether saving could have turned a name into this cell."""
        if cell == name or name.isascii() or not cell:
            return cell == name
        saved = (name.encode(page, "replace") for page in _CODE_PAGES if self.code_page)
        if any(cell == raw.decode(self.code_page, "replace") for raw in saved):
            return True  # it was saved in one code page, and read in another
        shortened = "".join(c for c in name if c.isascii() or c in self.present).strip()
        pattern = "".join(map(self._pattern, name))
        return cell == shortened or restored(cell) == name or bool(re.fullmatch(pattern, cell))

    def meant(self, cell: str, names: Collection[str]) -> str:
        """Give the name that a typed cell stands for, or the cell if it is a new one."""
        fitting = [cell] if cell in names else [n for n in names if self.could_be(cell, n)]
        if len(fitting) == 1:
            return fitting[0]
        if fitting or (LOST.search(cell) and not re.fullmatch(r"\?{2,3}", cell)):  # doubt
            guess = f" It could be {some(map(repr, fitting), between=' or ')}." * bool(fitting)
            raise LscnbError(
                f"saving has lost letters of {cell!r}.{guess} Type it again, and save as CSV "
                "UTF-8 or xlsx"
            )
        return cell
