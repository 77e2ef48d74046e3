"""One word's sample is tested, grouped into senses, named, and explained."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lscnb.corpus.sources import documents_of
from lscnb.discovery import wording
from lscnb.discovery.artefacts import cautions
from lscnb.discovery.breaks import find_break
from lscnb.discovery.company import company, typical_phrases
from lscnb.discovery.explanation import Explanation, explain, gains
from lscnb.discovery.induction import OTHER, Closeness, early_and_late, induce_senses, typicality
from lscnb.discovery.lexicon import Lexicon, sense_names, used_like
from lscnb.discovery.settings import Settings
from lscnb.discovery.shift import novelty, shift
from lscnb.discovery.verdicts import LARGEST_P, grade
from lscnb.workbench.labels import LabelSheet
from lscnb.workbench.naming import Embed, SenseNames, with_labels

EXPLAINED = 0.5  # the least share of a word's shift that its senses should account for
LISTED = 5  # words that a sense is used like


def _witnesses(usages: pd.DataFrame, settings: Settings) -> pd.Series:
    return documents_of(usages) if settings.unit == "document" else usages["id"]


def compare_times(usages: pd.DataFrame, vectors: np.ndarray, settings: Settings) -> dict[str, Any]:
    """The word's `p`, and its `shift` and `novelty` at the `break`, if there is enough to test."""
    documents = _witnesses(usages, settings)
    found = find_break(vectors, usages["period"], documents, settings.min_usages, settings.seed)
    if found is None or found.least_p > LARGEST_P:
        return {}
    sides = vectors, usages["period"] >= found.period, documents
    return {"p": found.p, "shift": shift(*sides), "novelty": novelty(*sides), "break": found.period}


def _explained(senses: np.ndarray, vectors: np.ndarray, is_later: pd.Series) -> float:
    """The share of the shift that is left if each usage is replaced by the mean of its sense."""
    means = pd.DataFrame(vectors).groupby(senses).transform("mean").to_numpy()
    told, whole = (shift(own, is_later, is_later.index) for own in (means, vectors))
    return told / max(whole, 1e-9)


@dataclass(frozen=True, eq=False)
class Examined:
    usages: pd.DataFrame  # with `sense`, `name` and `typicality`
    senses: pd.DataFrame  # a row for each
    change: dict[str, Any]  # empty unless the word changed, or stands out


@dataclass(frozen=True, eq=False)
class Examiner:
    settings: Settings
    closeness: Closeness
    lexicon: Lexicon
    embed: Embed
    names: SenseNames | None
    labels: LabelSheet | None

    def _senses(
        self, usages: pd.DataFrame, vectors: np.ndarray, is_later: pd.Series | None
    ) -> np.ndarray:
        """Dates are looked at only if the senses that are found without them hide the change."""
        lemma, most = usages["lemma"].iloc[0], self.settings.max_senses
        senses = induce_senses(vectors, self.closeness, most)
        if is_later is not None and _explained(senses, vectors, is_later) < EXPLAINED:
            senses = induce_senses(vectors, self.closeness, most, is_later.to_numpy())
            if len(set(senses) - {OTHER}) < 2 <= most:
                senses = early_and_late(vectors, is_later.to_numpy())
        if self.names:
            senses = self.names.apply(lemma, senses, vectors, self.embed)
        if self.labels:
            given, _ = self.labels.labels_for(usages)
            senses = with_labels(lemma, senses, vectors, given, self.embed, self.labels.path)
        return senses

    def _change(
        self,
        usages: pd.DataFrame,
        explanation: Explanation,
        like: dict[str, list[str]],
        test: pd.Series,
    ) -> dict[str, Any]:
        names = dict(zip(usages["sense"], usages["name"], strict=True))
        has_risen = gains(usages["sense"], explanation.is_later) > 0
        evidence = {
            sense: (usages["sense"] == sense) & (explanation.is_later == has_risen[sense])
            for sense in explanation.moves.index.intersection([explanation.old, explanation.new])
        }
        doubts = dict(cautions(usages, evidence, like))
        return explanation.dates | {
            "kind": explanation.kind,
            "from": names.get(explanation.old, OTHER),
            "to": names.get(explanation.new, OTHER),
            "evidence": grade(test["p"], test["q"], bool(doubts)),
            "how": wording.how(explanation, names),
            "caution": "; ".join(doubts),
            "is_artefact": any(doubts.values()),
        }

    def examine(
        self, usages: pd.DataFrame, vectors: np.ndarray, plain: np.ndarray, test: pd.Series
    ) -> Examined:
        """`plain` are the vectors in the lexicon's space, which a recipe has not altered."""
        lemma = usages["lemma"].iloc[0]
        is_explained = test["is_changed"] or test["stands_out"]
        is_later = usages["period"] >= test["break"] if is_explained else None
        senses = self._senses(usages, vectors, is_later)
        usages = usages.assign(sense=senses, typicality=typicality(vectors, senses))
        like = used_like(self.lexicon.likeness(lemma, plain, senses))
        names = sense_names(like, typical_phrases(usages))
        usages["name"] = usages["sense"].map(names)
        table = pd.DataFrame({"lemma": lemma, "name": names, "fate": ""}).rename_axis("sense")
        table["given_name"] = [s if s != OTHER and not s.isdigit() else "" for s in table.index]
        table["used_like"] = [", ".join(like[sense][:LISTED]) for sense in table.index]
        table["company"] = pd.Series(company(usages)).map(", ".join)
        if is_later is None:
            return Examined(usages, table, {})
        explanation = explain(
            usages, vectors, is_later, _witnesses(usages, self.settings), self.settings
        )
        change = self._change(usages, explanation, like, test)
        if test["is_changed"]:
            table.update(explanation.moves["fate"])
        else:
            del change["evidence"]
        return Examined(usages, table, change)
