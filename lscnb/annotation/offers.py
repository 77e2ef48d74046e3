"""The rows that the sheets offer for filling in, and the corrections in an exported concordance."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from lscnb.annotation.anchors import SEPARATOR, Anchor, mark
from lscnb.annotation.senses import DISPUTE, LABEL, Senses
from lscnb.annotation.sheet_kinds import ANSWER_OF, Sheet, anchor_cells
from lscnb.annotation.sheets import Sheets
from lscnb.annotation.sorting import in_labelling_order
from lscnb.annotation.word_judgments import WordJudgments, found_senses
from lscnb.corpus.sources import find_column, references
from lscnb.corpus.usages import read_usages
from lscnb.files import keeping
from lscnb.files.table_reader import read_number
from lscnb.files.table_writer import ENDINGS
from lscnb.senses.induction import EXAMPLES
from lscnb.senses.marks import CANNOT_TELL, OTHER

MOST_OFFERED = 1000  # usages of a word to label


def _rows(
    judged: WordJudgments, usages: pd.DataFrame, kind: str, **columns: object
) -> pd.DataFrame:
    """Make a sheet's rows. A usage that is judged already keeps its key."""
    anchors = zip(usages.index, judged.places.anchors(usages.index), strict=True)
    cells = [anchor_cells(anchor, judged.key_for(kind, row, anchor)) for row, anchor in anchors]
    table = pd.DataFrame(cells, usages.index, [*Anchor._fields, "key"])
    return table.assign(word=judged.word, source=references(usages), **columns).astype(str)


def of_word(
    sheets: Sheets, judged: WordJudgments, usages: pd.DataFrame, readers: list[str]
) -> dict[Sheet, pd.DataFrame]:
    """List what each sheet offers of a word, given the table of all its usages."""
    waiting = in_labelling_order(usages)[:MOST_OFFERED]
    guesses = {"suggestion": waiting["suggestion"], "confidence": waiting["confidence"].round(2)}
    offers: dict[Sheet, pd.DataFrame] = {}
    offers[sheets.labels] = _rows(judged, waiting, LABEL, **(guesses if judged.has_senses else {}))
    if not judged.has_senses:
        return offers | {sheets.names: _name_rows({judged.word: judged.senses})}

    sample = judged.to_check(usages)
    choices = "; ".join([*judged.senses.names.values(), OTHER, CANNOT_TELL])
    draw = sample[["period", "order", "drawn_from", "draw"]].assign(choose_from=choices)
    draw["chance"] = (
        sample.groupby("draw")["order"].transform("max") / sample["drawn_from"]
    ).round(4)
    for sheet in map(sheets.checks, readers):
        offers[sheet] = _rows(judged, sample, sheet.kind, **draw)
    answers = judged.first_answers(usages.index)
    answers = answers[answers.mask(answers == "").nunique(axis=1) > 1]
    if len(answers):
        rows = _rows(judged, usages.loc[answers.index], DISPUTE, **answers.add_prefix(ANSWER_OF))
        offers[sheets.settlements] = rows
        with sheets.store.step("", is_derived=True) as step:
            for row in rows.to_dict("records"):
                sheets.settlements.keep_first_answers(step, judged.word, row["key"], row)
    return offers


def _name_rows(senses: Mapping[str, Senses]) -> pd.DataFrame:
    rows = [
        (word, id, entry["name"], SEPARATOR.join(entry["examples"]), entry["key"])
        for word in senses
        for id, entry in senses[word].entries.items()
    ]
    return pd.DataFrame(rows, columns=["word", "sense", "hint", "examples", "key"], dtype=str)


def _senses_in(usages: pd.DataFrame) -> Senses:
    names = usages[usages["sense"].str.isdigit()].groupby("sense")["name"].first()
    return found_senses(usages, names.to_dict())


def of_senses(usages: pd.DataFrame) -> pd.DataFrame:
    """List the senses of `found.usages`, for the scholar to name."""
    by_word = usages.groupby("lemma", sort=False)
    return _name_rows({str(word): _senses_in(sample) for word, sample in by_word})


def _senses_as_exported(usages: pd.DataFrame) -> Senses:
    found = usages.assign(sense=usages["found as"])
    found["name"] = found.get("name", "sense " + found["sense"])
    if "example_of" not in found:  # as in the releases up to 0.5.0
        if "typicality" in found:
            found = found.sort_values(
                "typicality", ascending=False, key=lambda c: c.map(read_number)
            )
        is_example = found.groupby("sense").cumcount() < EXAMPLES
        is_example = (
            found["is_example"].str.lower() == "true" if "is_example" in found else is_example
        )
        found["example_of"] = found["sense"].where(is_example, "")
    return _senses_in(found)


def _take_corrections(sheets: Sheets, usages: pd.DataFrame) -> None:
    usages = usages.assign(sense=usages["sense"].str.strip())
    if "found as" not in usages:  # release 0.1.0 wrote no such column
        usages["found as"] = usages["sense"].where(
            usages["sense"].str.fullmatch(rf"\d+|{OTHER}"), ""
        )
    is_edited = (usages["sense"] != usages["found as"]) & (usages["sense"] != "")
    dates = usages[find_column(usages, "date", "period")].astype(str)
    sheets.sync()  # an earlier release's sheets are taken in only by an empty store
    with sheets.store.step("the corrections in the concordance") as step:
        for word, edited in usages[is_edited].groupby("lemma"):
            key, exported = sheets.word_key(str(word)), usages[usages["lemma"] == word]
            senses = Senses.stored(step, key)
            senses = senses if senses.entries else _senses_as_exported(exported)
            for row, usage in edited.iterrows():
                document, _, place = usage["id"].rpartition(":")
                where = (document, int(place)) if document and place.isdigit() else ()
                anchor = Anchor(mark(*usage[["context", "start", "end"]]), dates[row], *where)
                name = usage["sense"]
                id = senses.find(name) or senses.find_or_add(
                    f"sense {name}" if name.isdigit() else name
                )
                step.set(
                    key, LABEL, anchor.key, {"anchor": list(anchor), "sense": id, "teaches": False}
                )
            senses.save(step, key)


def take_corrections(sheets: Sheets, concordance: Path) -> None:
    """Store the senses that were changed in an exported concordance, or in a copy of it.

    The file then moves to `kept`, so that its corrections are taken once.
    """
    for path in map(concordance.with_suffix, ENDINGS):
        if path.exists() and not keeping.is_as_written(path):
            if "sense" in (usages := read_usages(path)):
                _take_corrections(sheets, usages)
            keeping.set_aside(path)
