"""Rows of a text table: finds the separator, the header, and whether quotation marks quote."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from lscnb.errors import LscnbError
from lscnb.files.decoding import open_text
from lscnb.files.streams import File

Row = tuple[int, list[str]]  # the row number that a spreadsheet shows, and the cells

SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars"}
HEADER_WITHIN = 50
STRAY_SHARE = 0.25  # with more rows too long than this, the file is wrong, and not the rows
LONGEST_QUOTED = 10  # times the limit on a cell: beyond that, its closing quote must be missing


@dataclass(frozen=True)
class Dialect:
    file: File
    encoding: str
    max_field: int
    separator: str = "\t"
    header_line: int = 0
    padded: bool = False
    quoted: bool = True

    def lines(self) -> Iterator[str]:
        with open_text(self.file, self.encoding, newline="") as text:
            number = 0
            while line := text.readline(2 * self.max_field + 1):
                number += 1
                if len(line) > 2 * self.max_field:
                    raise too_long(self.file, number, self.max_field)
                yield line.removeprefix("\ufeff")

    def rows(self) -> Iterator[Row]:
        """The rows below the header."""
        lines = islice(self.lines(), self.header_line, None)
        if not self.quoted:
            for number, line in enumerate(lines, self.header_line + 1):
                cells = line.rstrip("\r\n").split(self.separator)
                yield number, [cell.lstrip(" ") for cell in cells] if self.padded else cells
            return
        # The csv module has one exception for all faults, so a cell's length is checked later.
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_QUOTED * self.max_field))
        reader = csv.reader(
            map(self._without_padding, lines),
            delimiter=self.separator,
            skipinitialspace=self.padded,
            strict=True,
        )
        number = self.header_line + 1
        try:
            for cells in reader:
                yield number, [cell.replace("\r\n", "\n") for cell in cells]
                number += 1
        except csv.Error as error:
            raise LscnbError(
                f"{self.file}, row {number}: a quotation mark opens a cell but does not close "
                'it. Inside a quoted cell, write " as "".'
            ) from error

    def _without_padding(self, line: str) -> str:
        """Spaces at the end of a line, after a closing quote, are no fault in the quoting."""
        return re.sub(r'" +(?=[\r\n]*$)', '"', line) if line.rstrip().endswith('"') else line


def too_long(name: object, row: int, limit: int) -> LscnbError:
    return LscnbError(
        f"{name}, row {row}: a cell is longer than the limit of {limit:,} characters."
    )


def header_candidates(dialect: Dialect) -> Iterator[tuple[Dialect, list[str]]]:
    """Each of the first lines, split by each separator."""
    for number, line in enumerate(islice(dialect.lines(), HEADER_WITHIN), 1):
        line = line.rstrip("\r\n")
        for separator in sorted(SEPARATORS, key=line.count, reverse=True):
            if len(line) < 100_000:
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
                padded = separator != "\t" and line.count(f"{separator} ") == len(cells) - 1
                yield (
                    replace(dialect, separator=separator, header_line=number, padded=padded),
                    cells,
                )


def _survey(dialect: Dialect, width: int) -> tuple[tuple[int, int], bool]:
    """How regular a reading is (lower is better), and whether any cell opens with a quote."""
    uneven = total = 0
    opens_quote = False
    overlong = []
    for number, cells in dialect.rows():
        if any(cell.strip() for cell in cells[width:]):
            overlong.append((number, len(cells)))
        if any(cell.strip() for cell in cells):
            uneven, total = uneven + (len(cells) < width), total + 1
            opens_quote = opens_quote or any(cell.startswith('"') for cell in cells)
    if len(overlong) > STRAY_SHARE * total:
        number, size = overlong[0]
        raise LscnbError(
            f"{dialect.file}, row {number}: {size} cells under a header of {width}. "
            f"A cell that holds {SEPARATORS[dialect.separator]} must be quoted."
        )
    return (uneven + len(overlong), -total), opens_quote


def settle_quoting(dialect: Dialect, width: int, fit: Callable[[Dialect], float]) -> Dialect:
    """Choose between CSV quoting and quotation marks as plain characters.

    The more regular table wins, so a stray mark never swallows the rows below it. Between equals
    `fit` decides, and then quoting wins.
    """
    plain = replace(dialect, quoted=False)
    try:
        plain_shape, opens_quote = _survey(plain, width)
    except LscnbError:
        _survey(dialect, width)
        return dialect
    if not opens_quote:
        return plain
    try:
        quoted_shape, _ = _survey(dialect, width)
    except LscnbError:
        if plain_shape[0] and dialect.separator != "\t":
            raise
        return plain
    if plain_shape != quoted_shape:
        return plain if plain_shape < quoted_shape else dialect
    return plain if fit(plain) > fit(dialect) else dialect
