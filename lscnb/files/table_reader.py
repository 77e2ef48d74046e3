"""Any table a user may bring, as a stream of rows of text under known column names."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

import pandas as pd

from lscnb.errors import LscnbError, some, unknown
from lscnb.files import typed_formats
from lscnb.files.decoding import find_encoding
from lscnb.files.delimited import (
    HEADER_WITHIN,
    SEPARATORS,
    Dialect,
    Row,
    header_candidates,
    settle_quoting,
    too_long,
)
from lscnb.files.streams import File, first_bytes
from lscnb.files.table_writer import unguard

MAX_FIELD = 1_000_000

Record = dict[str, str]
Rows = Callable[[], Iterator[Row]]


class NoHeader(LscnbError):
    """No row of a table names the columns that are needed. The likeliest has these `roles`."""

    def __init__(self, message: str, roles: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.roles = set(roles)


@dataclass(frozen=True)
class Schema:
    """The columns a reader looks for.

    `names` gives each role its usual headers, best first. Failing those, a role goes to the only
    header that matches its entry in `patterns`, and then to one of its `last_resorts`. A header
    row must supply all the roles of at least one entry of `needs`. `fit` scores a record, to choose
    between two readings.
    """

    names: Mapping[str, str]
    needs: Sequence[Sequence[str]]
    max_field: int = MAX_FIELD
    fit: Callable[[Record], float] = field(default=lambda record: 0)
    patterns: Mapping[str, str] = field(default_factory=dict)
    last_resorts: Mapping[str, str] = field(default_factory=dict)
    in_a_row: tuple[str, str, str] | None = None  # the second is known by standing between

    def roles(self, header: list[str], chosen: Mapping[str, str]) -> dict[int, str]:
        plain = [_plain(name) for name in header]
        roles: dict[int, str] = {}
        for role in sorted(self.names, key=lambda role: role not in chosen):
            usual = [chosen[role]] if role in chosen else self.names[role].split()
            places = (plain.index(name) for name in map(_plain, usual) if name in plain)
            place = next((place for place in places if place not in roles), None)
            if place is not None:
                roles[place] = role
        for role, pattern in [*self.patterns.items(), *self.last_resorts.items()]:
            fitting = [n for n, name in enumerate(plain) if re.fullmatch(pattern, name)]
            if role not in (*roles.values(), *chosen) and len(fitting) == 1:
                roles.setdefault(fitting[0], role)
        return self._with_middle(roles, chosen)

    def _with_middle(self, roles: dict[int, str], chosen: Mapping[str, str]) -> dict[int, str]:
        left, middle, right = self.in_a_row or ("", "", "")
        for place, role in roles.items():
            is_gap = role == left and place + 1 not in roles and roles.get(place + 2) == right
            if is_gap and middle not in chosen:
                return {n: other for n, other in roles.items() if other != middle} | {
                    place + 1: middle
                }
        return roles

    def accepts(self, header: list[str], chosen: Mapping[str, str]) -> bool:
        found = set(self.roles(header, chosen).values())
        return any({*needed, *chosen} <= found for needed in self.needs)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFC", name).casefold())


@dataclass(frozen=True)
class Table:
    name: str
    form: str  # how the file was read, in words
    header: list[str]
    columns: list[str]  # the header, with roles in place of the names that fill them
    rows: Rows
    max_field: int
    roles: Mapping[str, str] = field(default_factory=dict)  # the header that fills each

    def __iter__(self) -> Iterator[tuple[int, Record]]:
        return self.records()

    def records(self, faults: list[LscnbError] | None = None) -> Iterator[tuple[int, Record]]:
        """Row numbers and records, passing over empty rows, comments and repeats of the header.

        A row with too many cells is an error, which is added to any list of `faults`.
        """
        width = len(self.columns)
        for number, cells in self.rows():
            if not any(map(str.strip, cells)) or cells == self.header or _is_comment(cells):
                continue
            if max(map(len, cells)) > self.max_field:
                raise too_long(self.name, number, self.max_field)
            if any(map(str.strip, cells[width:])):
                fault = self.error(number, f"{len(cells)} cells under a header of {width}")
                if faults is None:
                    raise fault
                faults.append(fault)
            else:
                yield number, dict(zip(self.columns, cells + [""] * width, strict=False))

    def error(self, row: int, cause: str) -> LscnbError:
        return LscnbError(f"{self.name}, row {row}: {cause}.")


def _is_comment(cells: list[str]) -> bool:
    """Korp ends an export with its query, in rows of one cell."""
    return cells[0].startswith("##") and not any(map(str.strip, cells[1:]))


def clean(cell: str) -> str:
    """A name or label, without the differences that nobody sees."""
    return unicodedata.normalize("NFC", " ".join(cell.split()).strip("\u200b\ufeff"))


def read_number(cell: str) -> float:
    """A number with a decimal point or comma. Raises ValueError."""
    return float(cell.strip().replace(",", ".").replace("\u2212", "-"))


@dataclass(frozen=True)
class _Reader:
    name: str
    schema: Schema
    chosen: Mapping[str, str]

    def table(self, form: str, header: list[str], rows: Rows) -> Table:
        roles = self.schema.roles(header, self.chosen)
        plain = [_plain(name) for name in header]
        columns: list[str] = []
        for place, name in enumerate(header):
            if place in roles and plain.count(plain[place]) > 1:
                raise LscnbError(f"{self.name}: two columns are named {name!r}. Rename one.")
            column = roles.get(place) or clean(name) or f"column {place + 1}"
            while place not in roles and (column in self.schema.names or column in columns):
                column += "_"
            columns.append(column)
        taken = {role: header[place] for place, role in sorted(roles.items())}
        return Table(self.name, form, header, columns, rows, self.schema.max_field, taken)

    def no_header(self, first: list[str]) -> LscnbError:
        if not any(map(str.strip, first)):
            return LscnbError(f"{self.name} is empty.")
        found = self.schema.roles(first, self.chosen).values()
        wanted = ([*needed, *self.chosen] for needed in self.schema.needs)
        lacking = min(([r for r in dict.fromkeys(w) if r not in found] for w in wanted), key=len)
        usual = {role: self.chosen.get(role, self.schema.names[role]) for role in lacking}
        roles = "; ".join(f"{role} ({some(names.split(), 5)})" for role, names in usual.items())
        setting = ", ".join(f'"{role}": "HEADER"' for role in lacking)
        return NoHeader(
            f"{self.name}: no header row names a column for {roles}. "
            f"The likeliest header has {some((repr(cell[:30]) for cell in first), 20)}. "
            f"Say which it is with columns={{{setting}}}, or --column {lacking[0]}=HEADER.",
            found,
        )

    def likeliest(self, candidates: list[list[str]]) -> list[str]:
        def likelihood(cells: list[str]) -> tuple[int, bool]:
            return len(self.schema.roles(cells, self.chosen)), len(cells) > 1

        return max(candidates, key=likelihood, default=[])

    def from_rows(self, form: str, rows: Rows, within: int = 1) -> Table:
        top = [cells for _, cells in islice(rows(), within)]
        for place, cells in enumerate(top, 1):
            if self.schema.accepts(cells, self.chosen):
                return self.table(form, cells, partial(_below, rows, place))
        raise self.no_header(self.likeliest(top))

    def from_workbook(
        self, file: File, kind: str, sheets: dict[str, Rows], sheet: str | None
    ) -> Table:
        if sheet is not None and sheet not in sheets:
            raise unknown(f"sheet of {file}:", sheet, sheets)
        tables, errors = {}, [LscnbError(f"{file} has no sheets.")]
        for name in [sheet] if sheet else sheets:
            try:
                tables[name] = self.from_rows(
                    f"{kind}, sheet {name!r}", sheets[name], HEADER_WITHIN
                )
            except LscnbError as error:
                errors.insert(-1, error)
        if len(tables) > 1:
            raise LscnbError(
                f"{file}: the sheets {some(tables)} all fit. Keep only one. Or give sheet=."
            )
        if not tables:
            raise errors[0]
        return next(iter(tables.values()))

    def from_text(self, dialect: Dialect, guarded: bool, surveyed: bool) -> Table:
        fitting = (c for c in header_candidates(dialect) if self.schema.accepts(c[1], self.chosen))
        candidate, header = next(fitting, (dialect, []))
        if not header:
            raise self.no_header(self.likeliest([cells for _, cells in header_candidates(dialect)]))

        def fit(reading: Dialect) -> float:
            records = self.table("", header, reading.rows).records(faults=[])
            return sum(self.schema.fit(record) for _, record in records)

        settled = settle_quoting(candidate, len(header), fit) if surveyed else candidate
        form = (
            f"{settled.encoding} text, {SEPARATORS[settled.separator]}, "
            f"{'quoted' if settled.quoted else 'unquoted'}, header in row {settled.header_line}"
        )
        return self.table(form, header, partial(_unguarded, settled) if guarded else settled.rows)


def _below(rows: Rows, header: int) -> Iterator[Row]:
    return islice(rows(), header, None)


def _unguarded(dialect: Dialect) -> Iterator[Row]:
    return ((number, [unguard(cell) for cell in cells]) for number, cells in dialect.rows())


def is_ods(head: bytes) -> bool:
    return head.startswith(b"PK\x03\x04") and b"opendocument.spreadsheet" in head[:200]


def read_table(
    source: str | File | pd.DataFrame,
    schema: Schema,
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    guarded: bool = True,
    surveyed: bool = True,
) -> Table:
    """Open a table of any supported format, which is told from its content and not its name.

    `columns` maps roles to headers that the schema does not know. `guarded` undoes the apostrophe
    that keeps a CSV cell from being a formula. Unless it is `surveyed`, a text file is taken to be
    quoted, and is not read through to make sure.
    """
    for role in columns or {}:
        if role not in schema.names:
            raise unknown("kind of column", role, schema.names)
    if isinstance(source, pd.DataFrame):
        reader = _Reader("The DataFrame", schema, columns or {})
        return reader.from_rows("DataFrame", partial(typed_formats.frame_rows, source))
    file = Path(source).expanduser() if isinstance(source, str) else source
    reader = _Reader(str(file), schema, columns or {})
    head = first_bytes(file)
    if head.startswith(b"PK\x03\x04"):
        read = typed_formats.ods_sheets if is_ods(head) else typed_formats.xlsx_sheets
        sheets: dict[str, Rows] = {name: rows.__iter__ for name, rows in read(file).items()}
        return reader.from_workbook(file, "ODS" if is_ods(head) else "xlsx", sheets, sheet)
    if head.startswith(b"PAR1"):
        return reader.from_rows("Parquet", partial(typed_formats.parquet_rows, file))
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise LscnbError(f"{file} is in an old or encrypted Excel format. Save it as xlsx or CSV.")
    dialect = Dialect(file, find_encoding(file, encoding), schema.max_field)
    opening = head.decode(dialect.encoding, "ignore")
    if match := re.match(r'\s*(\[\s*)?\{\s*"', opening):
        return reader.from_rows(
            "JSON", partial(typed_formats.json_rows, dialect, whole=bool(match[1]))
        )
    return reader.from_text(dialect, guarded, surveyed)
