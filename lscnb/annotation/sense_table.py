"""Gives each usage of a word its one sense: by a check, a label, a rule or else the sorter."""

import numpy as np
import pandas as pd

from lscnb.annotation import checking
from lscnb.annotation.anchors import Anchor, marked, unmarked
from lscnb.annotation.senses import CHECK, LABEL, UNSORTED
from lscnb.annotation.sorter import Evidence, definition_vectors, sort_usages
from lscnb.annotation.topics import Topics
from lscnb.annotation.word_judgments import WordJudgments
from lscnb.corpus.sources import documents_of
from lscnb.discovery.embedded_corpus import is_another_word
from lscnb.discovery.induction import OTHER
from lscnb.discovery.shares import CANNOT_TELL
from lscnb.embedding.usage_encoder import Embedded, UsageEncoder
from lscnb.errors import count, warn

SURE = 0.6  # a usage that the sorter is less sure of stays unsorted


def _evidence(judged: WordJudgments, usages: pd.DataFrame, encoder: UsageEncoder) -> Evidence:
    def vectors(texts: list[str]) -> np.ndarray:
        spans = unmarked(texts)
        return encoder.embed_usages(spans).vectors if len(spans) else np.empty((0, 0))

    senses, (ruled, barred) = judged.senses, judged.ruled
    lost: dict[str, list[str]] = {}
    for label in (label for label in judged.lost(LABEL) if label["teaches"]):
        lost.setdefault(label["sense"], []).append(Anchor(*label["anchor"]).text)
    if number := len(judged.lost(LABEL)):
        warn(
            f"The texts lack {count(number, 'labelled sentence')} of {judged.word}. Those labels "
            "are kept, and serve as examples."
        )
    typical = {
        id: [*entry.get("examples", []), *marked(usages[usages["id"].isin(entry.get("ids", []))])]
        for id, entry in senses.entries.items()
    }
    definitions = {senses.find_or_add(name): text for name, text in judged.definitions.items()}
    labels = judged.labels.query("teaches")["sense"].reindex(usages.index, fill_value="")
    uses_topics = judged.rules or any(labels)
    return Evidence(
        labels=labels.to_numpy(object),
        topics=Topics.of_index(judged.occurrences.index).around(usages) if uses_topics else None,
        ruled=ruled[usages.index].to_numpy(object),
        examples={id: vectors(texts) for id, texts in lost.items()},
        typical={id: vectors(texts) for id, texts in typical.items() if texts},
        definitions=definition_vectors(judged.word, definitions, encoder),
        sense_of={id: senses.final(id) for id in senses.entries},
        barred={id: covers[usages.index].to_numpy() for id, covers in barred.items()},
        by_document=judged.word.lower() in map(str.lower, judged.settings.one_sense_per_document),
    )


def sense_table(judged: WordJudgments, embedded: Embedded, encoder: UsageEncoder) -> pd.DataFrame:
    """Sort the embedded usages, and let the scholar's judgments overrule the sorter.

    `sorted_as` is what the rules and the sorter make of a usage without its own label or check.
    """
    usages, hits, senses = embedded.rows, judged.occurrences.hits, judged.senses
    evidence = _evidence(judged, usages, encoder)
    documents = documents_of(usages).factorize()[0]
    table = sort_usages(embedded.vectors, documents, evidence, encoder).set_axis(usages.index)
    is_taught = judged.rules or evidence.definitions or any(evidence.labels)
    by_model = table["sorted_as"].mask((table["confidence"] < SURE) & bool(is_taught), UNSORTED)
    by_model = by_model.mask(is_another_word(usages.assign(is_shared=hits["is_shared"])), OTHER)
    ruled = judged.ruled[0][usages.index]
    labels = judged.labels["sense"].reindex(usages.index, fill_value="")
    usages = usages.assign(
        suggestion=table["sorted_as"].map(senses.name),
        sorted_as=ruled.where(ruled != "", by_model).map(senses.name),
        labelled=labels != "",
        checked_as="",
        typicality=table["typicality"],
    )
    if judged.all(CHECK):
        usages.update(judged.checked_as(checking.in_drawn_order(usages)).rename("checked_as"))
    cases = {
        "check": (~usages["checked_as"].isin(["", CANNOT_TELL]), usages["checked_as"]),
        "label": (usages["labelled"], labels.map(senses.name)),
        "rule": (ruled != "", usages["sorted_as"]),
    }
    applies, names = zip(*cases.values(), strict=True)
    usages["sense"] = np.select(applies, names, usages["sorted_as"]).astype(str)
    usages["decided_by"] = np.select(applies, list(cases), "model")
    usages["confidence"] = table["confidence"].where(usages["decided_by"] == "model", 1.0)
    is_alone = judged.settings.independent_unit == "usage"
    return usages.assign(independent_unit="usage") if is_alone else usages


def in_labelling_order(usages: pd.DataFrame) -> pd.DataFrame:
    """Put first the least certain usage of each sense in each period, then the next, and so on."""
    doubtful_first = usages.sort_values("confidence", kind="stable")
    keys = pd.DataFrame({"is_decided": doubtful_first["decided_by"] != "model"})
    keys["is_sorted"] = doubtful_first["sense"] != UNSORTED
    keys["turn"] = doubtful_first.groupby(["suggestion", "period"], observed=True).cumcount()
    return usages.loc[keys.sort_values(list(keys), kind="stable").index]


def describe_labels(usages: pd.DataFrame) -> str:
    """Say how often the sorter gets the scholar's labels right, each left out in turn."""
    labelled = usages[usages["decided_by"] == "label"]
    if len(labelled) < 4:
        return ""
    right = (labelled["suggestion"] == labelled["sense"]).sum()
    text = (
        f"With each left out in turn, the sorter gets {right} of your {len(labelled)} labels right."
    )
    advice = " That is poor: do not rely on it yet. Add rules, or label more usages."
    return text + advice * int(right < 0.75 * len(labelled))
