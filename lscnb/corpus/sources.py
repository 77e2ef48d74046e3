"""Where a usage is from: its document, its writer, and how to cite it."""

import re
from collections.abc import Sequence

import pandas as pd

from lscnb.corpus.dating import stem
from lscnb.errors import unknown

_SPEAKER = "#speaker="
_AUTHORS = "author", "writer", "speaker"
_GENERATED_ID = re.compile(r"(?:(.+):)?row(\d+)")


def find_column(table: pd.DataFrame, *names: str) -> str | None:
    """The first of these columns that the table has, in any case."""
    columns = {str(column).lower(): column for column in table}
    return next((columns[name.lower()] for name in names if name.lower() in columns), None)


def column_named(table: pd.DataFrame, name: str) -> str:
    """As `find_column`, for a column that the user asked for."""
    if not (column := find_column(table, name)):
        raise unknown("column", name, map(str, table.columns))
    return column


def _filled(table: pd.DataFrame, names: Sequence[str], otherwise: pd.Series) -> pd.Series:
    if column := find_column(table, *names):
        values = table[column].astype(object).fillna("").astype(str).str.strip()
        return values.where(values != "", otherwise)
    return otherwise


def documents_of(table: pd.DataFrame) -> pd.Series:
    """Each row's document. A row that names none is a document of its own."""
    names = ["document", "document_id", "doc_id", "doc", "text_id", "file", "filename", "title"]
    return _filled(table, names, table["id"].astype(str))


def known_authors(table: pd.DataFrame) -> pd.Series:
    """Each row's author, or a missing value."""
    return _filled(table, _AUTHORS, pd.Series(None, table.index, dtype=str))


def writers_of(table: pd.DataFrame) -> pd.Series:
    """Each row's author or, where that is not known, its document."""
    return _filled(table, _AUTHORS, documents_of(table))


def years_of(table: pd.DataFrame) -> pd.Series | None:
    """Each row's year, if all have one."""
    years = pd.to_numeric(table["year"], errors="coerce") if "year" in table else None
    return None if years is None or years.isna().any() else years.astype(int)


def source_columns(usages: pd.DataFrame) -> list[str]:
    """Those that say where a usage is from."""
    choices = ["date", "period"], ["author"], ["title", "document", "id"]
    return [column for names in choices if (column := find_column(usages, *names))]


def turns_id(document: str, speaker: str) -> str:
    """Give the id of the document that one speaker's turns in a transcript make."""
    return f"{document}{_SPEAKER}{speaker}" if speaker else document


def whole_id(document: str) -> str:
    """Give the id of the transcript that a speaker's turns are from. Any other id stays."""
    return document.partition(_SPEAKER)[0]


def _document_name(document: str, date: str) -> str:
    """A file is named without its ending and its date, and a row of a table is called one."""
    document = whole_id(document)
    if match := _GENERATED_ID.fullmatch(document):
        return f"row {match[2]} of {match[1] or 'the table of texts'}"
    name = stem(document.rpartition("/")[2]).replace(date, "").replace("_", " ")
    return name.strip(" -–,.()")


def descriptions(table: pd.DataFrame) -> pd.DataFrame:
    """Give each row's `author`, `title` and `date`, as far as they are known."""
    nothing = pd.Series("", table.index)
    choices = {"author": ["author"], "title": ["title"], "date": ["date", "period"]}
    return pd.DataFrame({name: _filled(table, names, nothing) for name, names in choices.items()})


def has_generated_id(document: str) -> bool:
    """Say whether a document is known only by its row, which changes when a table is sorted."""
    return bool(_GENERATED_ID.fullmatch(whole_id(document)))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", text.casefold()))


def distinguishing_names(documents: pd.DataFrame) -> pd.Series:
    """Name the documents that share their author, title and date.

    Where a document's id says no more than those do, as "1972-Nixon-2", all of them are numbered.
    """
    about = descriptions(documents).assign(name=documents_of(documents))
    is_ambiguous = about.groupby(["author", "title", "date"])["name"].transform("nunique") > 1
    ambiguous = about[is_ambiguous & (about["author"] + about["title"] != "")]
    names: dict = {}
    for (author, title, date), ids in ambiguous.groupby(["author", "title", "date"])["name"]:
        own = ids.map({id: _document_name(id, date) for id in ids})
        if any(_words(name) <= _words(f"{author} {title}") for name in own):
            numbers, distinct = pd.factorize(ids)
            own[:] = [f"text {number + 1} of {len(distinct)}" for number in numbers]
        names |= own.to_dict()
    return pd.Series(names, dtype=str).reindex(documents.index, fill_value="")


def references(usages: pd.DataFrame) -> pd.Series:
    """Cite each usage by its author, title, date and chapter, as far as they are known."""
    about, nothing = descriptions(usages), pd.Series("", usages.index)
    choices = ["document", "id"], ["text_name"], ["chapter"]
    columns = [_filled(usages, names, nothing) for names in choices]
    cited = []
    for (author, title, date), document, name, chapter in zip(
        about.to_numpy(), *columns, strict=True
    ):
        name = name if author or title else _document_name(document, date)
        cited.append(
            ", ".join(filter(None, [author, title, name, date, chapter and f"ch. {chapter}"]))
        )
    return pd.Series(cited, usages.index, dtype=str)
