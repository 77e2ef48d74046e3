"""What the sheets that users edit have in common: marked sentences, and rows that are kept."""

import functools
import getpass
import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from lscnb.cache import file_key
from lscnb.data.lemmas import fold
from lscnb.embedding.chunks import Span
from lscnb.errors import LscnbError, some
from lscnb.files import keeping
from lscnb.files.decoding import restored
from lscnb.files.table_reader import NoHeader, Schema, clean, read_table
from lscnb.files.table_writer import ENDINGS

_MARKED = re.compile(r"(.*?)\[\[(?!\[)(.+?)\]\](.*)", re.DOTALL)
SEPARATOR = " | "  # between the usages in one cell
EXAMPLES = 5  # typical usages that stand for a sense


def default_reader() -> str:
    """Whoever is logged in."""
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # a container's user may have no name
        return "unnamed"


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


def in_one_cell(usages: pd.DataFrame) -> str:
    return SEPARATOR.join(marked(usages).str.replace("|", "/"))


def usages_in(cell: str, lemma: str) -> pd.DataFrame:
    spans = [span for text in cell.split(SEPARATOR) if (span := unmark(text))]
    return pd.DataFrame(spans, columns=["context", "start", "end"]).assign(lemma=lemma)


@functools.lru_cache(maxsize=100_000)
def identity(text: str) -> str:
    """What ties a label to a marked usage. Spacing, case, accents and punctuation do not count."""
    match = _MARKED.fullmatch(restored(text))
    return "|".join(re.sub(r"[\W_]+", "", fold(part)) for part in (match.groups() if match else []))


def choose_sheet(path: Path) -> Path:
    """A sheet that the user saved in another format takes the place of the one that lscnb wrote."""
    found = [twin for twin in map(path.with_suffix, ENDINGS) if twin.exists()]
    if not found:
        return path
    newest = max(found, key=lambda twin: twin.stat().st_mtime_ns)
    others = [twin for twin in found if twin != newest]
    if others and (keeping.is_as_written(newest) or not all(map(keeping.is_as_written, others))):
        raise LscnbError(
            f"{some(found, between=' and ')} may both hold work of yours. Copy it all into one of "
            "them, and move the other away."
        )
    for twin in others:
        keeping.set_aside(twin)
    return newest


def read_sheet(
    path: Path, columns: Sequence[str], needed: Sequence[str], newest_format: int | None = None
) -> pd.DataFrame:
    """All its columns as text, indexed by row number. A file that is not there is empty."""
    version = file_key(path) if path.exists() else ""
    table = _read(path, version, tuple(columns), tuple(needed)).copy()
    if newest_format:
        later = table["format"][pd.to_numeric(table["format"], errors="coerce") > newest_format]
        if len(later):
            raise LscnbError(
                f"{path}, row {later.index[0]}: format {later.iloc[0]} is that of a later lscnb. "
                "Upgrade to read it. If the number was added by hand, empty that cell."
            )
    return table


@functools.lru_cache(maxsize=8)  # one click in the explorer reads its sheets several times
def _read(path: Path, version: str, columns: Sequence[str], needed: Sequence[str]) -> pd.DataFrame:
    schema = Schema({column: column.replace(" ", "_") for column in columns}, [needed])
    try:
        records = dict(read_table(path, schema)) if version else {}
    except NoHeader as error:  # its advice, to choose another column, does not apply to a sheet
        lacking = some(column for column in needed if column not in error.roles)
        raise LscnbError(f"{path} has no column headed {lacking}. Put the header back.") from error
    table = pd.DataFrame(list(records.values()), list(records), dtype=str).fillna("").map(clean)
    return table.reindex(columns=list(dict.fromkeys([*columns, *table])), fill_value="").astype(str)


def has_users_text(table: pd.DataFrame, ours: Sequence[str]) -> pd.Series:
    """Whether each row holds anything outside the columns that lscnb fills."""
    return (table.drop(columns=list(ours)) != "").any(axis=1)
