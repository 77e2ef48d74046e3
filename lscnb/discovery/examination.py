"""One word's usages are grouped into senses, which are named, and which explain its change."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from lscnb.corpus.sources import writers_of
from lscnb.data.lemmas import bare
from lscnb.discovery import wording
from lscnb.discovery.company import company
from lscnb.discovery.design import MIDDLE, Design, origins_of, units_of
from lscnb.discovery.explanation import NEW_CLASS, dates_of, explain
from lscnb.discovery.findings import most_typical
from lscnb.discovery.induction import OTHER, Closeness, induce_senses, typicality
from lscnb.discovery.lexicon import Lexicon
from lscnb.discovery.phrases import Phrases
from lscnb.discovery.reading import Reading
from lscnb.discovery.settings import Settings
from lscnb.discovery.shift import novelty

LISTED, IN_A_NAME = 5, 2  # words that a sense is used like
NEARLY_ALL = 0.9  # of a sense's usages

# Given a word's usages, their vectors and the senses that were found, the user's own senses.
Relabel = Callable[[pd.DataFrame, np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class Examined:
    usages: pd.DataFrame  # with `sense`, `name`, `word_class` and `typicality`
    reading: Reading  # a copy, without the unpacked vectors
    senses: pd.DataFrame  # a row for each
    change: dict[str, Any]  # empty unless it was asked for
    examples: pd.DataFrame  # of that change: a usage from each end


def _name(phrase: str, like: list[str]) -> str:
    return f"{phrase} ({', '.join(like[:IN_A_NAME])})" if like else phrase


def _cautions(usages: pd.DataFrame, ends: dict[str, np.ndarray]) -> Iterator[str]:
    """What speaks against a change. `ends` has the rows that stand for each end, by its name."""
    spans = usages[["context", "start", "end"]].to_numpy()
    forms = pd.Series([text[start:end].lower() for text, start, end in spans])
    stem = bare(usages["lemma"].iloc[0]).lower()[:-1]
    for name, rows in ends.items():
        writers = writers_of(usages.iloc[rows]).value_counts(normalize=True)
        if writers.iloc[0] > 0.5:
            yield f"{writers.iloc[0]:.0%} of the evidence for “{name}” is from {writers.index[0]}"
        written = forms.iloc[rows].value_counts(normalize=True)
        if written.iloc[0] > NEARLY_ALL and not written.index[0].startswith(stem):
            yield f"“{name}” is nearly always in the form {written.index[0]}"


def _examples(usages: pd.DataFrame, vectors: np.ndarray, ends: list[np.ndarray]) -> pd.DataFrame:
    """For each end, a usage that is like its own rows and unlike the other's."""
    means = [vectors[rows].mean(axis=0) for rows in ends]
    candidates = [
        usages.iloc[rows].assign(side=side, typicality=vectors[rows] @ (2 * own - other))
        for side, (rows, own, other) in enumerate(zip(ends, means, means[::-1], strict=True))
    ]
    return most_typical(pd.concat(candidates), ["side"])


@dataclass(frozen=True, eq=False)
class Examiner:
    settings: Settings
    design: Design
    closeness: Closeness
    lexicon: Lexicon
    language: str | None
    relabel: Relabel | None = None

    def _at_its_time(self, word: Reading, is_own: np.ndarray) -> np.ndarray:
        """A sense's rows in the half of the periods where it is commonest. They give its name."""
        periods = word.rows["period"]
        shares = pd.Series(is_own).groupby(periods).transform("mean").to_numpy()
        return np.flatnonzero(is_own & (shares >= np.median(shares[is_own]) / 2))

    def _names(
        self, lemma: str, word: Reading, groups: dict[str, np.ndarray], phrases: Phrases
    ) -> tuple[dict[str, str], dict[str, list[str]]]:
        like = self.lexicon.used_like(lemma, {key: word.take(own) for key, own in groups.items()})
        names: dict[str, str] = {}
        for key, rows in groups.items():
            name = _name(phrases.typical(rows, word.vectors), like[key])
            names[key] = f"{name} {key}" if name in names.values() else name
        return names, like

    def name_for(self, usages: pd.DataFrame, word: Reading, rows: np.ndarray) -> str:
        """The name that these rows would get as a sense."""
        phrases = Phrases(usages, word.rows["author"].to_numpy(), self.language)
        return self._names(usages["lemma"].iloc[0], word, {"": rows}, phrases)[0][""]

    def _two_sides(self, word: Reading, counts: np.ndarray, is_own: np.ndarray) -> np.ndarray:
        """Each period's side. Of several groups, the two in which the word differs most."""
        sides = self.design.sides_of(counts, self.settings.min_usages)
        if sides.max() == 1:
            return sides
        groups, vectors = word.rows["period"][is_own], word.vectors[is_own]
        sizes = groups.value_counts().sort_index()
        means = {
            g: vectors[groups == g].mean(axis=0)
            for g in sizes.index[sizes >= self.settings.min_usages]
        }
        first, second = max(
            combinations(means, 2), key=lambda p: np.linalg.norm(means[p[0]] - means[p[1]])
        )
        return np.where(sides == first, 0, np.where(sides == second, 1, MIDDLE))

    def _change(
        self,
        usages: pd.DataFrame,
        word: Reading,
        counts: np.ndarray,
        test: pd.Series,
        phrases: Phrases,
    ) -> tuple[dict[str, Any], pd.Series, pd.DataFrame]:
        """The columns that describe a change, each sense's fate, and a usage from each end."""
        lemma, classes, vectors = usages["lemma"].iloc[0], usages["word_class"], word.vectors
        is_between = test["between_classes"]
        is_own = ((classes == test["word_class"]) | is_between).to_numpy()
        by_period = self._two_sides(word, counts, is_own)
        sides = by_period[word.rows["period"]]
        at_ends = is_own & (sides != MIDDLE)
        groups, is_later = classes if is_between else usages["sense"], pd.Series(sides == 1)
        moved = explain(groups[at_ends], is_later[at_ends], self.settings)
        is_old, is_new = (
            (groups == own).to_numpy() | (not moved.has_moved) for own in (moved.old, moved.new)
        )
        rows = {
            "from": np.flatnonzero(is_own & is_old & (sides == 0)),
            "to": np.flatnonzero(is_own & is_new & (sides == 1)),
        }
        names, kind = dict(zip(usages["sense"], usages["name"], strict=True)), moved.kind
        if moved.has_moved and not is_between:
            ends = {"from": names[moved.old], "to": names[moved.new]}
        else:
            ends, _ = self._names(lemma, word, rows, phrases)
        if is_between:
            names, kind = {name: f"the {name}" for name in classes}, NEW_CLASS
        periods = [self.design.name_of(by_period, side) for side in (0, 1)]
        units, _ = units_of(origins_of(word.rows), sides, self.design.ranking_unit)
        change = ends | {
            "kind": kind,
            "word_class": f"{moved.old} to {moved.new}" if is_between else test["word_class"],
            "from_period": periods[0],
            "to_period": periods[1],
            "how": wording.how(moved, names, periods),
            "caution": "; ".join(_cautions(usages, {ends[end]: own for end, own in rows.items()})),
            "novelty": novelty(vectors[at_ends], is_later[at_ends], units[at_ends]),
        }
        if moved.has_moved:
            change |= {end: moved.share(moved.new, end) for end in ("before", "after")}
        if not self.design.by:
            drift = vectors[rows["to"]].mean(axis=0) - vectors[rows["from"]].mean(axis=0)
            lateness = is_new.astype(float) if moved.has_moved else vectors @ drift
            change |= dates_of(usages[is_own], lateness[is_own], units[is_own], self.settings)
        return change, moved.shares["fate"], _examples(usages, vectors, list(rows.values()))

    def examine(
        self, usages: pd.DataFrame, word: Reading, counts: np.ndarray, test: pd.Series | None
    ) -> Examined:
        """`usages` are the rows of `word`. With a `test`, the change that it found is explained."""
        lemma, vectors, classes = usages["lemma"].iloc[0], word.vectors, word.rows["word_class"]
        senses = induce_senses(
            vectors, self.closeness, self.settings.max_senses, classes.to_numpy(str)
        )
        if self.relabel:
            senses = self.relabel(usages, vectors, senses)
        phrases = Phrases(usages, word.rows["author"].to_numpy(), self.language)
        groups = {s: self._at_its_time(word, senses == s) for s in sorted(set(senses) - {OTHER})}
        names, like = self._names(lemma, word, groups, phrases)
        names = {sense: names[sense] if sense.isdigit() else sense for sense in sorted(set(senses))}
        usages = usages.assign(
            word_class=classes, sense=senses, typicality=typicality(vectors, senses)
        )
        usages["name"] = usages["sense"].map(names)
        table = pd.DataFrame({"lemma": lemma, "name": names, "fate": ""}).rename_axis("sense")
        table["given_name"] = [s if s != OTHER and not s.isdigit() else "" for s in table.index]
        table["word_class"] = classes.groupby(senses).agg(lambda own: own.mode()[0])
        table["used_like"] = [", ".join(like.get(sense, [])[:LISTED]) for sense in table.index]
        table["company"] = pd.Series(company(usages)).map(", ".join)
        if test is None:
            return Examined(usages, replace(word), table, {}, usages[:0])
        change, fates, examples = self._change(usages, word, counts, test, phrases)
        if test["is_changed"]:
            table.update(fates)
        return Examined(usages, replace(word), table, change, examples)
