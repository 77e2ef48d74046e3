"""Rows of the typed formats (xlsx, JSON Lines, Parquet, DataFrames), with every cell as text."""

import datetime
import io
import json
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO, Any

import numpy as np
import pandas as pd

from lscnb.errors import LscnbError
from lscnb.files.delimited import Dialect, Row
from lscnb.files.streams import File, blocks, check_unpacked_size, open_bytes


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple | np.ndarray):
        return ":".join(map(as_text, value))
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


@contextmanager
def _seekable(file: File, kind: str) -> Iterator[IO[bytes]]:
    """Open a binary format. Its parser may raise anything at all on a damaged file."""
    try:
        with open_bytes(file) as (content, raw):
            yield raw if content is raw else io.BytesIO(b"".join(blocks(file)))
    except LscnbError:
        raise
    except Exception as error:
        raise LscnbError(f"{file} is not a readable {kind} file: {error}") from error


def parquet_rows(file: File) -> Iterator[Row]:
    from pyarrow.parquet import ParquetFile

    with _seekable(file, "Parquet") as content:
        table = ParquetFile(content)
        yield 0, table.schema_arrow.names
        records = chain.from_iterable(batch.to_pylist() for batch in table.iter_batches(256))
        for number, record in enumerate(records, 1):
            yield number, [as_text(value) for value in record.values()]


def _workbook(file: File, content: IO[bytes], *, values: bool) -> Any:
    import zipfile

    import openpyxl

    members = zipfile.ZipFile(content).infolist()
    packed = sum(member.compress_size for member in members)
    check_unpacked_size(file, packed, sum(member.file_size for member in members))
    with warnings.catch_warnings(action="ignore"):  # about styles and other things not read
        return openpyxl.load_workbook(content, read_only=True, data_only=values)


def sheet_names(file: File) -> list[str]:
    with _seekable(file, "xlsx") as content:
        return [sheet.title for sheet in _workbook(file, content, values=True).worksheets]


def sheet_rows(file: File, name: str) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    with _seekable(file, "xlsx") as first, _seekable(file, "xlsx") as second:
        sheets = [
            _workbook(file, first, values=True)[name],
            _workbook(file, second, values=False)[name],
        ]
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs state a wrong size
        for number, (values, typed) in enumerate(zip(*(s.values for s in sheets), strict=True), 1):
            # Text that begins with "=" is often saved as a formula with no value.
            cells = [t if v in (None, "#NAME?") else v for v, t in zip(values, typed, strict=True)]
            yield number, [unescape(as_text(cell)) for cell in cells]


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
            yield number, record


def json_rows(dialect: Dialect, *, whole: bool) -> Iterator[Row]:
    """Rows of JSON Lines, or of one JSON array (`whole`)."""
    names = list({name: None for _, record in _json_records(dialect, whole) for name in record})
    yield 0, names
    for number, record in _json_records(dialect, whole):
        yield number, [as_text(record.get(name)) for name in names]
