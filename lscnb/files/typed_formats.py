"""Rows of the typed formats (xlsx, ODS, JSON, Parquet, DataFrames), with every cell as text."""

import datetime
import json
import warnings
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

import numpy as np
import pandas as pd

from lscnb.errors import LscnbError
from lscnb.files.delimited import Dialect, Row
from lscnb.files.streams import File, check_zip, needs_extra, seekable


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple | np.ndarray):
        parts = [as_text(part) for part in value]  # offsets, or the pages of a text
        return (":" if all(map(str.isdigit, parts)) else " ").join(parts)
    if pd.isna(value):
        return ""
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def frame_rows(frame: pd.DataFrame) -> Iterator[Row]:
    if any(name is not None and name not in frame for name in frame.index.names):
        frame = frame.reset_index()
    yield 0, [str(name) for name in frame.columns]
    for number, values in enumerate(frame.itertuples(index=False, name=None), 1):
        yield number, [as_text(value) for value in values]


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """A nested field is named as in "tweet.text"."""
    flat: dict[str, Any] = {}
    for name, value in record.items():
        is_nested = isinstance(value, dict)
        flat |= _flat(value, f"{prefix}{name}.") if is_nested else {prefix + name: value}
    return flat


def parquet_rows(file: File) -> Iterator[Row]:
    from pyarrow.parquet import ParquetFile

    with seekable(file, "Parquet") as content:
        table = ParquetFile(content)
        yield 0, table.schema_arrow.names
        records = chain.from_iterable(batch.to_pylist() for batch in table.iter_batches(256))
        for number, record in enumerate(records, 1):
            yield number, [as_text(value) for value in record.values()]


def xlsx_sheets(file: File) -> dict[str, list[Row]]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    def cells(content: IO[bytes], *, values: bool) -> dict[str, list[tuple]]:
        with warnings.catch_warnings(action="ignore"):  # about styles and other things not read
            sheets = load_workbook(content, read_only=True, data_only=values).worksheets
            for sheet in sheets:
                sheet.reset_dimensions()  # some programs state a wrong size
            return {sheet.title: list(sheet.values) for sheet in sheets}

    def row(values: tuple, typed: tuple) -> list[str]:
        """Text that begins with "=" is often saved as a formula with no value."""
        shown = (t if v in (None, "#NAME?") else v for v, t in zip(values, typed, strict=True))
        return [unescape(as_text(cell)) for cell in shown]

    with seekable(file, "xlsx") as content:
        check_zip(file, content)
        typed = cells(content, values=False)
        flat = (cell for rows in typed.values() for line in rows for cell in line)
        has_formulas = any(isinstance(cell, str) and cell.startswith("=") for cell in flat)
        values = cells(content, values=True) if has_formulas else typed
    return {name: list(enumerate(map(row, values[name], typed[name]), 1)) for name in typed}


def ods_sheets(file: File) -> dict[str, list[Row]]:
    with needs_extra(file):
        from python_calamine import CalamineWorkbook

    with seekable(file, "ODS") as content:
        check_zip(file, content)
        book, sheets = CalamineWorkbook.from_filelike(content), {}
        for name in book.sheet_names:
            rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            sheets[name] = list(enumerate(([as_text(cell) for cell in row] for row in rows), 1))
    return sheets


def _json_records(dialect: Dialect, whole: bool) -> Iterator[tuple[int, dict[str, Any]]]:
    pieces = [(1, "".join(dialect.lines()))] if whole else enumerate(dialect.lines(), 1)
    for line, piece in pieces:
        if not piece.strip():
            continue
        try:
            value = json.loads(piece)
            json.dumps(value, ensure_ascii=False).encode()  # JSON can spell half a character
        except (ValueError, RecursionError) as error:
            line += getattr(error, "lineno", 1) - 1 if whole else 0
            raise LscnbError(f"{dialect.file}, row {line}: not valid JSON ({error}).") from error
        for number, record in enumerate(value, 1) if whole else [(line, value)]:
            if not isinstance(record, dict):
                raise LscnbError(f"{dialect.file}, row {number}: not a JSON object.")
            yield number, _flat(record)


def json_rows(dialect: Dialect, *, whole: bool) -> Iterator[Row]:
    """Rows of JSON Lines, or of one JSON array (`whole`)."""
    names = list({name: None for _, record in _json_records(dialect, whole) for name in record})
    yield 0, names
    for number, record in _json_records(dialect, whole):
        yield number, [as_text(record.get(name)) for name in names]
