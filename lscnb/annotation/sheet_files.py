"""Reads a sheet's file, and takes the cells that were edited in it into the store.

A row's stamp gives the version of the store that it was written from, and so what it then showed.
"""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from lscnb import migrations
from lscnb.annotation.judgments import Judgments
from lscnb.annotation.lost_letters import SavedLetters
from lscnb.annotation.senses import Senses
from lscnb.annotation.sheet_kinds import Cells, NameSheet, PinSheet, Sheet, UsageSheet
from lscnb.annotation.stamps import Stamp, code
from lscnb.annotation.store import Step
from lscnb.errors import LscnbError, some, warn
from lscnb.files.streams import first_bytes
from lscnb.files.table_reader import NoHeader, Schema, clean, read_table
from lscnb.files.table_writer import ENDINGS
from lscnb.text.spelling import NOUNS_CAPITALISED

FORMAT = 5
BOOKKEEPING = ("issued_to", "key", "version", "format")
_COLUMNS = [*UsageSheet.columns, *NameSheet.columns, *PinSheet.columns, *BOOKKEEPING]
_SCHEMA = Schema({column: column for column in _COLUMNS}, [["word"]])


def word_key(word: str, language: str | None) -> str:
    """Give the key of a search, which ignores case except in German and in quotation marks."""
    return word if language in NOUNS_CAPITALISED or '"' in word else word.lower()


def file_stamp(path: Path) -> tuple[int, int] | None:
    try:
        return (status := path.stat()).st_mtime_ns, status.st_size
    except OSError:
        return None


def read_cells(path: Path) -> tuple[pd.DataFrame, str]:
    """Read all columns as text, indexed by row number, and name any code page."""
    if not path.exists() or not first_bytes(path).strip(b"\xef\xbb\xbf\xff\xfe\0\r\n\t ,;"):
        return pd.DataFrame(), ""
    try:
        table = read_table(path, _SCHEMA)
    except NoHeader as error:  # its advice, to choose another column, does not apply to a sheet
        raise LscnbError(f"{path} has no column headed word. Put the header back.") from error
    records = dict(table)
    cells = pd.DataFrame(list(records.values()), list(records), table.columns, dtype=object)
    encoding, is_text, _ = table.form.partition(" text, ")
    is_unicode = not is_text or encoding.startswith(("utf", "ascii"))
    return cells.map(clean), "" if is_unicode else encoding


class Edit(NamedTuple):
    number: int
    word: str
    key: str
    row: Cells
    before: str  # what the cell said
    version: int | None  # from which it was written, if the row can show that


@dataclass
class SheetFile:
    """One file as it was last read or written, with its rows by number."""

    sheet: Sheet
    path: Path
    rows: dict[int, dict[str, str]]
    language: str | None = None
    code_page: str = ""
    faulty: set[int] = field(default_factory=set)  # rows that could not be used

    @classmethod
    def of(
        cls, sheet: Sheet, path: Path, cells: pd.DataFrame, language: str | None, code_page: str
    ) -> "SheetFile":
        if len(cells) and (lacking := [name for name in sheet.needed if name not in cells]):
            raise LscnbError(f"{path} has no column headed {some(lacking)}. Put the header back.")
        columns = list(dict.fromkeys([*sheet.needed, *cells, *sheet.columns, *BOOKKEEPING]))
        cells = cells.reindex(columns=columns, fill_value="")
        if len(later := cells.index[pd.to_numeric(cells["format"], errors="coerce") > FORMAT]):
            raise LscnbError(
                f"{path}, row {later[0]}: this is from a later lscnb. Upgrade to read it."
            )
        cells = migrations.sheet(cells, sheet.cell)
        rows = [dict(zip(columns, row, strict=True)) for row in cells.to_numpy().tolist()]
        file = cls(sheet, path, dict(zip(cells.index, rows, strict=True)), language, code_page)
        file._check_rows_are_whole()
        return file

    def _check_rows_are_whole(self) -> None:
        """Sorting only some columns puts one row's text beside another's key."""
        texts = {
            number: (code(row.get("text", "")), Stamp.read(row["version"]).text)
            for number, row in self.rows.items()
        }
        written = {stamped for _, stamped in texts.values()}
        moved = [n for n, (now, stamped) in texts.items() if stamped not in ("", now)]
        if len(moved := [number for number in moved if texts[number][0] in written]) > 1:
            raise LscnbError(
                f"{self.path}, rows {some(moved, 3)}: the texts have changed places, as when only "
                "some columns are sorted. Undo that, or delete the file to get a fresh one."
            )

    @property
    def is_in_place(self) -> bool:
        return self.path in map(self.sheet.path.with_suffix, ENDINGS)

    @functools.cached_property
    def letters(self) -> SavedLetters:
        text = "".join(cell for row in self.rows.values() for cell in row.values())
        return SavedLetters(frozenset(text), self.code_page)

    def _mend(self, row: dict[str, str], judgments: Judgments, words: dict[str, str]) -> str:
        """Put back the letters that a row's word, or a pinned search, has lost. Gives the word."""
        word, stamped = word_key(row["word"], self.language), Stamp.read(row["version"]).word
        if stamped and stamped not in (code(word), code(row["word"])):
            word = row["word"] = words.get(stamped, row["word"])
        elif not stamped and code(word) not in words:
            fitting = [w for w in words.values() if self.letters.could_be(word, w)]
            word = row["word"] = fitting[0] if len(fitting) == 1 and row["version"] else word
        if isinstance(self.sheet, PinSheet):
            pins = judgments.all(word, self.sheet.kind)
            row["key"] = next((k for k in pins if self.letters.could_be(row["key"], k)), row["key"])
        return row["word"] if stamped == code(row["word"]) else word

    def edits(self, judgments: Judgments) -> Iterator[Edit]:
        """Yield the cells that differ from what they said when they were written or last read.

        A row that cannot show that is compared with the store as it now is, unless it is blank.
        """
        sheet, words = self.sheet, {code(word): word for word in judgments.words()}
        letters = self.letters  # as saved, before any row is mended
        for number, row in self.rows.items():
            word, stamp = self._mend(row, judgments, words), Stamp.read(row["version"])
            key, typed = sheet.key(row), row[sheet.cell]
            version = stamp.version if stamp.is_from(judgments) else None
            before = sheet.shown(judgments, word, key, version)
            if version is not None:
                origin, history = self._origin(row), judgments.history(word, sheet.kind, key)
                taken = [earlier for earlier in history if earlier.origin.startswith(origin)]
                if taken and (typed != before or taken[-1] is history[-1]):
                    before = taken[-1].origin.removeprefix(origin)
            if (typed or version is not None) and not letters.could_be(typed, before):
                yield Edit(number, word, key, row, before, version)

    def _origin(self, row: Cells) -> str:
        return f"{self.path.name} {row['version']} "

    def _take(self, step: Step, edit: Edit, rows: list[Cells]) -> None:
        sheet, (_, word, key, row, before, version) = self.sheet, edit
        if Stamp.read(row["version"]).word not in ("", code(word)):
            raise LscnbError(f"{row['word']!r} is not the word that the row was written for")
        names = Senses.stored(step, word).names.values()
        typed = self.letters.meant(row[sheet.cell], names)
        if not (typed.isascii() or typed in names or self.code_page in ("", "cp1252")):
            warn(f"{self.path} is not Unicode. If {typed!r} is misread, rename that sense.")
        now = sheet.shown(step, word, key, step.first_version)
        value = sheet.apply(step, word, key, {**row, sheet.cell: typed}, rows)
        newest = step.history(word, sheet.kind, key)[-1:]
        step.set(word, sheet.kind, key, value, self._origin(row) + row[sheet.cell])
        was_changed = version is not None and any(r.number > version for r in newest)
        if (was_changed or isinstance(sheet, NameSheet)) and now not in (before, typed, ""):
            warn(
                f"{self.path}: the sheet says {typed!r} for {row.get('text') or word!r}, which had "
                f"meanwhile become {now!r}. The sheet's holds. Both are kept, and Undo goes back."
            )

    def take(self, step: Step, edits: list[Edit], user: str) -> None:
        by_word: dict[str, list[Cells]] = {}
        for row in self.rows.values() if edits else []:
            by_word.setdefault(row["word"], []).append(row)
        for edit in edits:
            step.reader = self.sheet.reader or edit.row.get("reader") or user
            try:
                self._take(step, edit, by_word[edit.row["word"]])
            except LscnbError as error:
                cause = str(error).rstrip(".")
                warn(f"{self.path}, row {edit.number}: kept, but not used: {cause}.")
                self.faulty.add(edit.number)

    def take_first_answers(self, step: Step) -> None:
        """Before the store, only the sheet of settlements had the readers' first answers."""
        for row in self.rows.values():
            if isinstance(self.sheet, UsageSheet) and not row["version"]:
                word = word_key(row["word"], self.language)
                self.sheet.keep_first_answers(step, word, self.sheet.key(row), row)
