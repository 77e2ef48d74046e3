"""Writes tables so that no text in them can become a spreadsheet formula."""

import io
import re
from pathlib import Path
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from lscnb.cache import writing
from lscnb.errors import LscnbError
from lscnb.files.keeping import replacing

ENDINGS = (".csv", ".tsv", ".xlsx")
GUARD_COLUMN = "formula_guard"  # 1 where the offsets count an apostrophe before the context

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_FORMULA = re.compile(r"'*(?:[\t\r]| *[=+\-@])")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)")
_XLSX_CELL_LIMIT = 32_767
_XLSX_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def guard(cell: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run. `unguard` undoes it."""
    risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if risky else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and guard(cell[1:]) == cell else cell


def _with_guards_counted(table: pd.DataFrame) -> pd.DataFrame:
    """Other tools read a context with its apostrophe, so the offsets have to count that."""
    if not {"context", "start", "end"} <= set(table.columns) or table.empty:
        return table
    shift = table["context"].map(lambda text: guard(text) is not text).astype(int)
    if not shift.any() or not all(map(is_numeric_dtype, table[["start", "end"]].dtypes)):
        return table
    moved = {name: table[name] + shift for name in ("start", "end")}
    return table.assign(**moved, **{GUARD_COLUMN: shift})


def to_csv(table: pd.DataFrame, **options: Any) -> str:
    table = _with_guards_counted(table)
    guarded = table.copy()
    for place, dtype in enumerate(table.dtypes):
        if not is_numeric_dtype(dtype):
            guarded.isetitem(place, table.iloc[:, place].astype(object).map(guard).to_numpy())
    # With "\r\n" as its line end the csv module also quotes a cell that holds a lone "\r".
    text = guarded.rename(columns=guard).to_csv(index=False, lineterminator="\r\n", **options)
    return re.sub(r'("[^"]*")|\r\n', lambda match: match[1] or "\n", text)


def _write_xlsx(table: pd.DataFrame, scratch: Path, name: Path) -> None:
    import openpyxl

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for row, values in enumerate([table.columns, *table.itertuples(index=False)], 1):
        for column, value in enumerate(values, 1):
            if isinstance(value, str):
                text = _XLSX_ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", value)
                if len(text) > _XLSX_CELL_LIMIT:
                    raise LscnbError(f"{name}, row {row}: a cell is too long for xlsx. Use CSV.")
                sheet.cell(row, column, text).data_type = "s"
            elif not pd.isna(value):
                sheet.cell(row, column, value)
    content = io.BytesIO()  # so that a full disk fails one plain write
    book.save(content)
    scratch.write_bytes(content.getvalue())


def _write(table: pd.DataFrame, scratch: Path, name: Path) -> None:
    ending = name.suffix.lower()
    if ending not in ENDINGS:
        raise LscnbError(f"{name}: a table is written as .csv, .tsv or .xlsx.")
    if ending == ".xlsx":
        _write_xlsx(table, scratch, name)
    else:
        text = to_csv(table, sep="\t" if ending == ".tsv" else ",")
        # Excel reads UTF-8 as such only after a byte-order mark.
        scratch.write_text(text, "utf-8" if text.isascii() else "utf-8-sig", newline="")


def write_table(table: pd.DataFrame, path: str | Path) -> None:
    """Write CSV, TSV or xlsx, by the file's ending, in a form that lscnb reads back the same.

    Examples
    --------
    >>> write_table(pd.DataFrame({"word": ["=plane"]}), "words.csv")
    >>> pd.read_csv("words.csv")["word"][0]  # guarded, so that a spreadsheet will not run it
    "'=plane"
    """
    path = Path(path).expanduser()
    with writing(path) as scratch:
        _write(table, scratch, path)


def replace_table(table: pd.DataFrame, path: Path) -> None:
    """As `write_table`, for a file that the user may have edited."""
    with replacing(path) as scratch:
        _write(table, scratch, path)
