"""Lays out a sheet as it should now be, with the rows and notes that its file already has."""

import pandas as pd

from lscnb.annotation.judgments import Judgments
from lscnb.annotation.sheet_files import BOOKKEEPING, FORMAT, SheetFile, word_key
from lscnb.annotation.sheet_kinds import ANSWER_OF, Cells
from lscnb.annotation.stamps import Stamp, code

_FILLED_BY_LSCNB = {"suggestion", "confidence", "choose_from", "period", "order", "drawn_from"}
_FILLED_BY_LSCNB |= {"chance", "reader", "usage", "scope", "like", *BOOKKEEPING}
_QUOTING = {"examples", "hint", "like", "suggestion", "choose_from"}


def _has_notes(file: SheetFile, row: Cells) -> bool:
    names = row.keys() - _FILLED_BY_LSCNB - {*file.sheet.columns}
    return any(row[name] for name in names if not name.startswith(ANSWER_OF))


def _stamped(file: SheetFile, judgments: Judgments, word: str, row: Cells) -> dict[str, str]:
    """Stamp a row. A stamp that is still true is kept, so that the file is seldom rewritten."""
    sheet, stamp, text = file.sheet, Stamp.read(row.get("version", "")), row.get("text", "")
    shown = sheet.shown(judgments, word, row["key"])
    if not (
        stamp.is_from(judgments)
        and (stamp.kind, stamp.word, stamp.text) == (code(sheet.kind), code(word), code(text))
        and row[sheet.cell] == shown == sheet.shown(judgments, word, row["key"], stamp.version)
    ):
        stamp = Stamp.now(judgments, sheet.kind, word, text)
    cells = {"issued_to": sheet.reader or "you", "version": str(stamp), "format": str(FORMAT)}
    return {**row, sheet.cell: shown, **cells}


def refreshed(
    file: SheetFile, judgments: Judgments, offer: pd.DataFrame | None, *, sentences: bool
) -> tuple[list[dict[str, str]], list[dict[str, str]]]:
    """Give the rows that show what the store holds, and then those that could not be used.

    An `offer` replaces its words' unused rows. Without `sentences`, no unused row stays.
    """
    sheet, known = file.sheet, set(judgments.words())
    offered = [] if offer is None else offer.fillna("").astype(str).to_dict("records")
    replaced = {word_key(row["word"], file.language) for row in offered}

    def topic(row: Cells) -> tuple[str, str]:
        is_key = row["word"] in known or Stamp.read(row.get("version", "")).word == code(
            row["word"]
        )
        word = row["word"] if is_key else word_key(row["word"], file.language)
        return word, sheet.key(row)

    fresh = {topic(row): row for row in offered}
    for row in sheet.listed(judgments):
        fresh[topic(row)] = {**fresh.get(topic(row), {}), **row}
    rows: dict[tuple[str, str], Cells] = {}
    faulty = []
    for number, row in file.rows.items():
        word, _ = place = topic(row)
        if number in file.faulty:
            faulty.append({**row, **fresh.pop(place, {}), sheet.cell: row[sheet.cell]})
        elif row[sheet.cell] or _has_notes(file, row) or (sentences and word not in replaced):
            is_spoilt = Stamp.read(row["version"]).word not in ("", code(word))
            rows |= {} if is_spoilt or place in rows else {place: {**row, **fresh.get(place, {})}}
    rows |= {place: row for place, row in fresh.items() if place not in rows}
    shown = [_stamped(file, judgments, w, {**row, "key": key}) for (w, key), row in rows.items()]
    if not sentences:
        shown = [row | dict.fromkeys(row.keys() & _QUOTING, "") for row in shown]
    columns = dict.fromkeys([*sheet.needed, *next(iter(file.rows.values()), [])])
    columns |= dict.fromkeys([*sheet.columns, *(offered[0] if offered else []), *BOOKKEEPING])
    blank = dict.fromkeys(columns, "")
    return [blank | row for row in shown], [blank | row for row in faulty]
