"""What the sheets that users edit have in common: marked sentences, and rows that are kept."""

import functools
import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from lscnb.cache import file_key
from lscnb.data.words import fold
from lscnb.embedding.chunks import Span
from lscnb.files.table_reader import Schema, clean, read_table

_MARKED = re.compile(r"(.*?)\[\[(?!\[)(.+?)\]\](.*)", re.DOTALL)


def mark(context: str, start: int, end: int) -> str:
    """A usage in one cell: "The [[car]] stopped."."""
    left, right = (re.sub(r"\[(?=\[)", "[ ", part) for part in (context[:start], context[end:]))
    return " ".join(f"{left}[[{context[start:end]}]]{right}".split())


def marked(usages: pd.DataFrame) -> pd.Series:
    spans = usages[["context", "start", "end"]].to_numpy()
    return pd.Series([mark(*span) for span in spans], usages.index, dtype=str)


def unmark(text: str) -> Span | None:
    match = _MARKED.fullmatch(text)
    if match is None:
        return None
    left, target, right = match.groups()
    return left + target + right, len(left), len(left) + len(target)


@functools.lru_cache(maxsize=100_000)
def identity(text: str) -> str:
    """What ties a label to a marked usage. Spacing, case, accents and punctuation do not count."""
    match = _MARKED.fullmatch(text)
    return "|".join(re.sub(r"[\W_]+", "", fold(part)) for part in (match.groups() if match else []))


def read_sheet(path: Path, columns: Sequence[str], needed: Sequence[str]) -> pd.DataFrame:
    """All its columns as text, indexed by row number. A file that is not there is empty."""
    version = file_key(path) if path.exists() else ""
    return _read(path, version, tuple(columns), tuple(needed)).copy()


@functools.lru_cache(maxsize=2)  # one click in the widget reads its sheet several times
def _read(path: Path, version: str, columns: Sequence[str], needed: Sequence[str]) -> pd.DataFrame:
    schema = Schema({column: column.replace(" ", "_") for column in columns}, [needed])
    records = dict(read_table(path, schema)) if version else {}
    table = pd.DataFrame(list(records.values()), list(records), dtype=str).fillna("").map(clean)
    return table.reindex(columns=list(dict.fromkeys([*columns, *table])), fill_value="").astype(str)


def has_users_text(table: pd.DataFrame, ours: Sequence[str]) -> pd.Series:
    """Whether each row holds anything outside the columns that lscnb fills."""
    return (table.drop(columns=list(ours)) != "").any(axis=1)
