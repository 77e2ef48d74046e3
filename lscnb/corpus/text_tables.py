"""Corpora that are tables, with a document in each row."""

import io
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import islice

from lscnb.cache import content_key
from lscnb.corpus.dating import DATE_NAMES
from lscnb.corpus.text_files import METHOD
from lscnb.corpus.versions import Versions
from lscnb.errors import LscnbError, count, leave_out, some, warn
from lscnb.files.paragraphs import paragraphs
from lscnb.files.table_reader import Record, Schema, Table, clean
from lscnb.text.dates import DATE_PATTERN, is_undated, period_label

ROWS_COMPARED = 50
MAX_DOCUMENT = 50_000_000  # characters in one cell; a file may be of any length

DOCUMENTS = Schema(
    {
        "text": "text texts content body full_text ocr_text speech speech_content speech_text "
        "transcript lyrics abstract abstract_note article review comment selftext tweet message "
        "document context sentence",
        "date": DATE_NAMES,
        "id": "id identifier doc_id document_id",
    },
    needs=[("text", "date")],
    max_field=MAX_DOCUMENT,
    patterns={"date": DATE_PATTERN, "text": r"\w+(text|content|body)"},
)

Tables = dict[str, Table]  # by the prefix of their rows' ids


def with_fullest_text(open_table: Callable[..., Table], columns: Mapping[str, str]) -> Table:
    """Of several columns that may hold the texts, an abstract should not hide the whole."""
    table = open_table(columns=columns)
    first_rows = [record for _, record in islice(table.records(faults=[]), ROWS_COMPARED)]
    words = {name: sum(row[name].count(" ") for row in first_rows) for name in table.columns}
    fullest = max(words, key=words.__getitem__)
    if "text" in columns or words[fullest] <= 2 * words["text"] + len(first_rows):
        return table
    taken, other = table.roles["text"], table.header[table.columns.index(fullest)]
    if "text" in DOCUMENTS.roles([other], {}).values():
        warn(
            f"{table.name}: the texts are read from {other!r}, and not from the shorter {taken!r}."
        )
        return open_table(columns={**columns, "text": other})
    if taken.lower() in ("text", "texts", "body", "full_text", "content"):
        return table
    raise LscnbError(
        f"{table.name}: the texts could be in {taken!r}, or in the longer {other!r}. Say which, as "
        f"in --column text={other}."
    )


def _id(prefix: str, number: int, record: Record) -> str:
    return prefix + (clean(record.get("id", "")) or f"row{number}")


def row_paragraphs(tables: Tables, joint: str, ids: Collection[str]) -> Iterator[tuple[str, str]]:
    unread = set(ids)
    for prefix, table in tables.items():
        for number, record in table.records(faults=[]):
            if (id := _id(prefix, number, record)) in unread:
                unread.remove(id)
                text = io.StringIO(record["text"], newline=None)
                yield from ((id, paragraph) for paragraph in paragraphs(text, joint=joint))


def row_documents(
    table: Table, prefix: str = "", needs_dates: bool = True
) -> tuple[list[dict[str, str]], Versions]:
    documents: dict[str, dict[str, str]] = {}
    versions: Versions = {}
    text_of: dict[str, str] = {}
    rows: set[str] = set()
    empty, repeated = [], []
    faults: list[LscnbError] = []
    for number, record in table.records(faults):
        id, text = _id(prefix, number, record), record.pop("text")
        text_key = content_key(text)
        if text_of.setdefault(id, text_key) != text_key:
            raise table.error(number, f"the id {id!r} is used twice, for different texts")
        if id in documents or content_key(record, text_key) in rows:
            repeated.append(number)
        elif is_undated(date := period_label(clean(record.get("date", "")))) and needs_dates:
            cause = f"{date!r} is no date" if date else "the date is empty"
            faults.append(table.error(number, cause))
        else:
            rows.add(content_key(record, text_key))
            empty += [] if text.strip() else [number]
            cells = {name: clean(cell) for name, cell in record.items()}
            documents[id] = cells | {"id": id, "date": date}
            versions[id] = content_key(text_key, METHOD), len(text)
    leave_out(table.name, "row", faults, len(documents))
    if repeated:
        warn(f"{table.name}: left out {count(len(repeated), 'repeated row')}: {some(repeated)}.")
    if empty:
        warn(f"{table.name}: there is no text in row {some(empty)}.")
    return list(documents.values()), versions
