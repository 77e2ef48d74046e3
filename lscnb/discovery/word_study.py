"""Studies one word from its sample: its senses, whether it changed, and in what way."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lscnb.corpus.concordance import usage_table
from lscnb.corpus.sources import writers_of, years_of
from lscnb.discovery.design import Ends, origins_of, units_of
from lscnb.discovery.embedded_corpus import EmbeddedCorpus
from lscnb.discovery.explanation import (
    PHRASE,
    TOPIC,
    WORD_CLASS,
    date_move,
    describe_move,
    moved_pair,
    shares_at_ends,
)
from lscnb.discovery.induction import OTHER, induce_senses, representatives, typicality
from lscnb.discovery.phrases import Phrases
from lscnb.embedding.usage_encoder import Embedded
from lscnb.measures.shift import Comparison, novelty
from lscnb.parallel import one_thread

LEAST_SHIFT = 0.02  # all words drift
LARGEST_P = 0.05
ERRORS = 2  # standard errors that are taken off a shift, to rank words
SHUFFLES = 49_999  # so that a word's p can be small enough to stand alone among thousands
LIKENESS = 0.8, 0.9  # at which groups are merged: the second only if the first explains nothing
MOST_SHARED = 0.5  # of their substitutes, by two groups of usages that are different senses
LEFT_WITHOUT_PHRASE = 1 / 3  # of a shift; with less, the phrase is the change
MOSTLY = 0.5  # of a sense's usages, for one phrase to name it
OTHER_USAGES = "other usages"


@dataclass(frozen=True, eq=False)
class WordResult:
    row: dict[str, Any]  # of `found.words`, without the verdict
    usages: pd.DataFrame
    senses: pd.DataFrame  # a row for each


def name_groups(
    texts: EmbeddedCorpus, word: Embedded, phrases: Phrases, groups: dict[str, np.ndarray]
) -> pd.DataFrame:
    """Name each group of usages by a phrase that most of them have, or by two substitutes."""
    rows: dict[str, dict[str, str]] = {}
    lists = texts.substitutes.for_groups(word, list(groups.values())) if groups else []
    for (key, is_member), substitutes in zip(groups.items(), lists, strict=True):
        phrase, has_it = phrases.typical(is_member)
        name = phrase if has_it[is_member].mean() >= MOSTLY else ", ".join(substitutes[:2])
        name = name or phrase or f"sense {key}"
        if name in (row["name"] for row in rows.values()):
            name = f"{name} ({key})"
        word_class = word.rows["word_class"][is_member].mode()[0]
        rows[key] = {"name": name, "phrase": phrase, "word_class": word_class}
        rows[key]["used_like"] = ", ".join(substitutes[:5])
    columns = ["name", "phrase", "word_class", "used_like"]
    return pd.DataFrame(list(rows.values()), list(rows), columns).rename_axis("sense")


@dataclass(frozen=True, eq=False)
class _Study:
    texts: EmbeddedCorpus
    word: Embedded
    usages: pd.DataFrame
    ends: Ends

    @functools.cached_property
    def classes(self) -> np.ndarray:
        return self.word.rows["word_class"].to_numpy(str)

    @functools.cached_property
    def phrases(self) -> Phrases:
        return Phrases(self.usages, self.word.rows["author"].to_numpy(), self.texts.corpus.language)

    def _units(self, rows: np.ndarray, unit: Any) -> tuple[np.ndarray, np.ndarray]:
        return units_of(origins_of(self.word.rows)[:, rows], self.ends.sides[rows], unit)

    def _has_enough(self, rows: np.ndarray, least: int) -> bool:
        return min((self.ends.sides[rows] == side).sum() for side in (0, 1)) >= least

    def _comparison(self, rows: np.ndarray, unit: Any = None) -> Comparison:
        units, _ = self._units(rows, unit or self.texts.design.ranking_unit)
        return Comparison(self.word.vectors[rows], self.ends.positions[rows], units)

    def _test(self, rows: np.ndarray) -> dict[str, float]:
        ranked, unit = self._comparison(rows), self.texts.design.unit
        shuffles = SHUFFLES if ranked.shift >= LEAST_SHIFT else SHUFFLES // 100
        _, strata = self._units(rows, unit)
        p = self._comparison(rows, unit).p_value(strata, shuffles, self.texts.settings.seed)
        score = ranked.shift - ERRORS * ranked.error
        return {"shift": ranked.shift, "error": ranked.error, "score": score, "p": p}

    def best_test(self) -> tuple[str, np.ndarray, dict[str, float]]:
        """Test each class and all together. A change within a class goes first."""
        views = {str(name): self.classes == name for name in np.unique(self.classes)}
        least = self.texts.settings.min_usages
        views = {name: rows for name, rows in views.items() if self._has_enough(rows, least)}
        if not any(rows.all() for rows in views.values()):
            views[""] = np.ones(len(self.classes), bool)
        tests = {name: self._test(rows) for name, rows in views.items()}
        for test in tests.values():
            test["p"] = np.minimum(1, test["p"] * len(tests))  # Bonferroni's

        def merit(name: str) -> tuple:
            is_clear = tests[name]["p"] <= LARGEST_P and tests[name]["shift"] >= LEAST_SHIFT
            return is_clear, is_clear and bool(name), np.nan_to_num(tests[name]["score"], nan=-1)

        best = max(tests, key=merit)
        return best, views[best], tests[best]

    def senses(self, likeness: float) -> np.ndarray:
        settings = self.texts.settings
        is_trained = self.texts.encoder.model.tells_senses
        return induce_senses(self.word.vectors, self.classes, likeness, settings, is_trained)

    def _are_different(self, senses: np.ndarray, rows: np.ndarray) -> bool:
        """Say whether one sense gave way to another that has other substitutes."""
        pair = moved_pair(shares_at_ends(senses[rows], self.ends.sides[rows]))
        if not pair:
            return False
        groups = [senses == sense for sense in pair]
        old, new = map(set, self.texts.substitutes.for_groups(self.word, groups, rivalry=0))
        is_small_lexicon = len(self.texts.substitutes.embedded.rows["lemma"].unique()) < 200
        return is_small_lexicon or len(old & new) <= MOST_SHARED * min(len(old), len(new))

    def _explaining_phrase(self, rows: np.ndarray, shift: float) -> np.ndarray | None:
        early, late = (rows & (self.ends.sides == side) for side in (0, 1))
        for phrase, has_it in self.phrases.most_moved(early, late):
            rest = rows & ~has_it
            is_measurable = self._has_enough(rest, self.texts.settings.min_usages // 2)
            if is_measurable and self._comparison(rest).shift < LEFT_WITHOUT_PHRASE * shift:
                return np.where(has_it, phrase, OTHER_USAGES)
        return None

    def _phrase_for_sense(self, senses: np.ndarray, rows: np.ndarray) -> np.ndarray | None:
        """A sense that moved, but is mostly one phrase, is that phrase."""
        sides = self.ends.sides[rows]
        for sense in moved_pair(shares_at_ends(senses[rows], sides)) or ():
            phrase, has_it = self.phrases.typical(senses == sense)
            groups = np.where(has_it, phrase, OTHER_USAGES)
            if has_it[senses == sense].mean() >= MOSTLY and describe_move(groups[rows], sides):
                return groups
        return None

    def explain(self, rows: np.ndarray, shift: float) -> tuple[str, np.ndarray, np.ndarray]:
        """Give the kind ("" for a change of sense), the groups that moved, and the senses."""
        senses, sides = self.senses(LIKENESS[0]), self.ends.sides[rows]
        if moved_pair(shares_at_ends(self.classes[rows], sides)):
            return WORD_CLASS, self.classes, senses
        if (phrases := self._explaining_phrase(rows, shift)) is not None:
            return PHRASE, phrases, senses
        for finer in map(self.senses, LIKENESS):
            if self._are_different(finer, rows):
                phrases = self._phrase_for_sense(finer, rows)
                return ("", finer, finer) if phrases is None else (PHRASE, phrases, finer)
        return TOPIC, np.full(len(senses), OTHER), senses

    def cautions(self, rows: np.ndarray) -> Iterator[str]:
        for side, name in enumerate(self.ends.names):
            writers = writers_of(self.usages[rows & (self.ends.sides == side)])
            shares = writers.value_counts(normalize=True)
            if shares.iloc[0] > 0.5 and shares.index[0] != name:
                yield f"{shares.iloc[0]:.0%} of the usages in {name} are from {shares.index[0]}"

    def details(self, rows: np.ndarray, is_new: np.ndarray | None) -> dict[str, Any]:
        vectors, sides = self.word.vectors[rows], self.ends.sides[rows]
        units, _ = self._units(rows, self.texts.design.ranking_unit)
        at_ends = sides >= 0
        details = {
            "caution": "; ".join(self.cautions(rows)),
            "novelty": novelty(vectors[at_ends], sides[at_ends] == 1, units[at_ends]),
        }
        if self.texts.settings.by:
            return details
        drift = vectors[sides == 1].mean(axis=0) - vectors[sides == 0].mean(axis=0)
        lateness = vectors @ drift if is_new is None else is_new[rows].astype(float)
        return details | date_move(self.usages[rows], lateness, units, self.texts.settings)


def _study(texts: EmbeddedCorpus, word: Embedded, usages: pd.DataFrame) -> WordResult:
    years = years_of(usages)
    ends = texts.design.ends_of(word, years, texts.settings.min_usages)
    study, row = _Study(texts, word, usages, ends), dict[str, Any](sampled=len(usages))
    rows, kind, senses = np.ones(len(usages), bool), None, None
    if ends.names:
        row["word_class"], rows, test = study.best_test()
        row |= test | {"from_period": ends.names[0], "to_period": ends.names[1]}
        if test["shift"] >= LEAST_SHIFT and not test["p"] > LARGEST_P:
            kind, groups, senses = study.explain(rows, test["shift"])
    senses = study.senses(LIKENESS[0]) if senses is None else senses
    members = {sense: senses == sense for sense in sorted(set(senses) - {OTHER})}
    table = name_groups(texts, word, study.phrases, members)
    names = pd.Series(senses).map(table["name"]).fillna(OTHER).to_numpy(str)
    if kind is not None:
        groups = groups if kind else names
        row |= describe_move(groups[rows], ends.sides[rows]) | ({"kind": kind} if kind else {})
        row |= study.details(rows, groups == row["to"] if "to" in row else None)
    usages = usages.assign(
        word_class=study.classes,
        sense=senses.astype(str),
        name=names,
        typicality=typicality(word.vectors, senses),
        is_example=representatives(word.vectors, senses),
        side=np.where(rows, ends.sides, -1),
    )
    return WordResult(row, usages, table)


def study_words(texts: EmbeddedCorpus, hits: pd.DataFrame) -> Iterator[tuple[str, WordResult]]:
    """Study each word that has hits. Its result does not depend on the other words."""
    if hits.empty:
        return
    embedded = texts.without_other_words(texts.embed(texts.sample(hits)))
    usages = usage_table(texts.index, embedded.rows)
    texts.substitutes  # noqa: B018 (embedded on every core, before the threads are limited)
    for lemma, rows in embedded.rows.groupby("lemma", sort=False).indices.items():
        with one_thread():
            result = _study(texts, embedded.take(rows), usages.iloc[rows].reset_index(drop=True))
        yield str(lemma), result
