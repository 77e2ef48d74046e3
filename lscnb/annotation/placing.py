"""Stores judgments of usages under their anchors, and places those that were kept aside."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from lscnb.annotation.anchors import Anchor, marked
from lscnb.annotation.senses import ASSISTANT, CHECK, DISPUTE, SENSE, Senses
from lscnb.annotation.store import Step
from lscnb.annotation.word_judgments import WordJudgments
from lscnb.errors import LscnbError
from lscnb.senses.naming import as_pairs


def judge(
    step: Step, judged: WordJudgments, kind: str, rows: Sequence[int], value: dict[str, Any] | None
) -> None:
    """Set or take back the judgments of some hits. Other copies of a sentence keep theirs."""
    values: dict[int, dict | None] = dict.fromkeys(rows, value)
    held = judged.by_row(kind)
    for key, copies in judged.located(kind).items():
        if not values.keys().isdisjoint(copies):
            values = {row: held[row] for row in copies} | values if copies[1:] else values
            if copies[1:] or value is None or judged.keys(kind)[copies[0]] != key:
                step.set(judged.word, kind, key, None)
    rows = [row for row in values if values[row] is not None]
    for row, anchor in zip(rows, judged.places.anchors(rows), strict=True):
        is_shared = len(judged.located(kind).get(key := judged.key_for(kind, row, anchor), ())) > 1
        anchored = {**(values[row] or {}), "anchor": list(anchor)}
        step.set(judged.word, kind, anchor.key if is_shared else key, anchored)


def earlier_anchors(judged: WordJudgments) -> list[tuple[str, str, int]]:
    """List the kind, key and row of each judgment with an anchor as release 0.5.0 made them."""
    return [
        (kind, key, judged.located(kind)[key][0])
        for kind in judged.usage_kinds
        for key, value in judged.all(kind).items()
        if Anchor(*value["anchor"]).fingerprint.startswith("f") and key in judged.located(kind)
    ]


def anchor_at(step: Step, judged: WordJudgments, places: list[tuple[str, str, int]]) -> None:
    """Tie the judgments of these kinds and keys to these rows."""
    anchors = judged.places.anchors([row for _, _, row in places])
    for (kind, key, _), anchor in zip(places, anchors, strict=True):
        if value := step.get(judged.word, kind, key):
            step.set(judged.word, kind, key, value | {"anchor": list(anchor)})


def _aside(judged: WordJudgments) -> dict[str, dict[str, dict]]:
    aside: dict[str, dict[str, dict]] = {}
    for kind in judged.usage_kinds:
        for key, value in judged.all(kind).items():
            if key not in judged.located(kind):
                aside.setdefault(key, {})[kind] = value
    return aside


def _anchor(values: dict[str, dict]) -> Anchor:
    return Anchor(*next(iter(values.values()))["anchor"])


def unplaced(judged: WordJudgments) -> pd.DataFrame:
    rows = {}
    for key, values in _aside(judged).items():
        said = [
            f"{kind.replace(f'{CHECK}-', f'{CHECK} by ')}: {judged.senses.name(value['sense'])}"
            for kind, value in values.items()
            if kind not in (DISPUTE, ASSISTANT)  # the assistant is simply asked again
        ]
        if said and not judged.places.is_left_out(anchor := _anchor(values)):
            rows[key] = anchor.text, anchor.document, anchor.date, "; ".join(said)
    columns = ["text", "document", "date", "judgments"]
    return pd.DataFrame(list(rows.values()), list(rows), columns).rename_axis("id")


def _aside_as(judged: WordJudgments, id: str) -> dict[str, dict]:
    if not (values := _aside(judged).get(id)):
        raise LscnbError(f"No judgment of {judged.word} with the id {id!r} waits to be placed.")
    return values


def likely_rows(judged: WordJudgments, id: str) -> list[int]:
    return judged.places.likely_rows(_anchor(_aside_as(judged, id)), 3)


def place(step: Step, judged: WordJudgments, id: str, row: int | None) -> None:
    kinds = _aside_as(judged, id)
    if row is None:
        for kind in kinds:
            step.set(judged.word, kind, id, None)
    elif row in judged.every.hits.index:
        anchor_at(step, judged, [(kind, id, row) for kind in kinds])
    else:
        raise LscnbError(f"{judged.word} has no usage in row {row}.")


def keep_unquoted(step: Step, judged: WordJudgments, senses: Senses, table: pd.DataFrame) -> None:
    """Turn the new examples of senses into anchors without text, and their names into pairs."""
    names = as_pairs(senses.names, judged.every.index.corpus.language)
    for id, entry in senses.entries.items():
        stored = step.get(judged.word, SENSE, id) or {}
        if "examples" in entry and entry["examples"] != stored.get("examples"):
            texts = marked(table).str.replace("|", "/").drop_duplicates()
            anchors = judged.places.anchors(texts.index[texts.isin(entry["examples"])])
            entry = {name: value for name, value in entry.items() if name != "examples"}
            entry["example_anchors"] = [list(anchor._replace(text="")) for anchor in anchors]
        senses.entries[id] = entry if stored else entry | {"name": names.get(id, entry["name"])}
