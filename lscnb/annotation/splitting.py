"""Cuts one sense in two, and says what becomes of the judgments that named it."""

import numpy as np
import pandas as pd

from lscnb.annotation.anchors import marked
from lscnb.annotation.senses import ASSISTANT, CHECK, LABEL, SETTLEMENT, Senses
from lscnb.annotation.store import Step
from lscnb.annotation.word_judgments import WordJudgments
from lscnb.embedding.usage_encoder import Embedded
from lscnb.senses.induction import representatives, typicality
from lscnb.senses.naming import by_quotation


def split_off(
    senses: Senses, id: str, members: Embedded, is_in: np.ndarray, language: str | None
) -> str:
    """Give each part its own examples. Returns the id of the new sense."""
    texts = marked(members.rows).str.replace("|", "/")
    is_example = representatives(members.vectors, is_in.astype(str))
    for merged in (other for other in senses.entries if senses.final(other) == id):
        senses.entries[merged] = senses.entries[merged] | {"examples": [], "ids": []}
    senses.entries[id]["examples"] = list(texts[is_example & ~is_in])
    usages = members.rows.assign(typicality=typicality(members.vectors, is_in))
    name = by_quotation(usages[is_in], language)
    name += " (2)" * bool(senses.find(name))
    return senses.add(name, examples=list(texts[is_example & is_in]))


def checks_of(judged: WordJudgments, sense: str) -> list[tuple[str, str]]:
    """List the kind and key of every reader's checks that name a sense."""
    kinds = (k for k in judged.stored.kinds(judged.word) if k.startswith((CHECK, SETTLEMENT)))
    return [
        (kind, key)
        for kind in kinds
        for key, answer in judged.all(kind).items()
        if judged.senses.final(answer["sense"]) == sense
    ]


def move_judgments(step: Step, judged: WordJudgments, old: str, new: str, rows: pd.Index) -> None:
    """Move these rows' labels to the new sense, and take back the checks that named the old one."""
    for kind in (LABEL, ASSISTANT):
        for key, label in judged.all(kind).items():
            is_in = any(row in rows for row in judged.located(kind).get(key, ()))
            if is_in and judged.senses.final(label["sense"]) == old:
                step.set(judged.word, kind, key, label | {"sense": new})
    for kind, key in checks_of(judged, old):
        step.set(judged.word, kind, key, None)
