"""Finds the other words that are used like a sense. All words share one space of vectors."""

import functools
from collections import Counter
from collections.abc import Mapping
from itertools import islice
from os.path import commonprefix

import numpy as np
import pandas as pd

from lscnb.data.lemmas import bare, fold
from lscnb.discovery.design import MIDDLE, Design
from lscnb.discovery.reading import Reading
from lscnb.measures.graded import unit

NEAREST = 3  # a word's likeness to a sense is the mean cosine of so many usages; one can be a slip
MOST_USAGES = 12  # of one word at one end, or the common ones would be near everything
CANDIDATES = 12  # the likest words, among which those are put first that set a sense apart
RIVALRY = 0.5  # how much a word's likeness to another sense of the same word counts against it


def _share_a_stem(word: str, other: str) -> bool:
    shorter, longer = sorted([fold(word), fold(other)], key=len)
    return shorter in longer or len(commonprefix([shorter, longer])) >= max(4, len(shorter) - 2)


class _Shelf:
    """The words of one class at one end."""

    def __init__(self, reading: Reading, written: pd.Series) -> None:
        self.codes, lemmas = reading.rows["lemma"].factorize(sort=True)
        self.turns = reading.rows.groupby("lemma").cumcount().to_numpy()
        self.vectors, self.passages = reading.vectors, reading.rows["passage"]
        self.words = written[lemmas].to_numpy()

    def likeness(self, means: np.ndarray, passages: np.ndarray) -> np.ndarray:
        """Of each word to each of the means."""
        cosines = means @ self.vectors.T
        # A word takes on the colour of its neighbours, so it never names a target beside it.
        cosines[:, self.passages.isin(passages)] = 0
        by_word = np.zeros((len(means), len(self.words), MOST_USAGES), np.float32)
        by_word[:, self.codes, self.turns] = cosines
        return np.sort(by_word)[..., -NEAREST:].mean(axis=-1).T


class Lexicon:
    def __init__(self, reading: Reading, design: Design) -> None:
        sides = design.sides[reading.rows["period"]]
        reading = reading.assign(side=sides).take(sides != MIDDLE)
        by_word = reading.rows.groupby(["word_class", "side", "lemma"])["lemma"]
        is_kept = (by_word.cumcount() < MOST_USAGES) & (by_word.transform("size") >= NEAREST)
        self._reading, self._design = reading.take(is_kept), design
        self._shelves: dict[tuple[str, int], _Shelf] = {}

    def _shelf(self, word_class: str, side: int) -> _Shelf:
        if (word_class, side) not in self._shelves:
            rows = self._reading.rows
            is_alike = (
                (rows["word_class"] == word_class) | (rows["word_class"] == "") | (not word_class)
            )
            own = self._reading.take(is_alike & (rows["side"] == side))
            own = own.take(own.rows.groupby("lemma").cumcount() < MOST_USAGES)
            self._shelves[word_class, side] = _Shelf(own, _as_written(own.rows))
        return self._shelves[word_class, side]

    def _side_nearest(self, periods: pd.Series) -> int:
        if self._design.by:
            return int(periods.mode()[0])
        return int(self._design.positions(self._design.sides)[periods].mean() > 0.5)

    def used_like(self, lemma: str, senses: Mapping[str, Reading]) -> dict[str, list[str]]:
        """For each sense, the words of its class and time that are like it, the most apt first."""
        if not senses:
            return {}
        passages = np.concatenate([own.rows["passage"] for own in senses.values()])
        means = unit(np.array([own.vectors.mean(axis=0) for own in senses.values()]))
        likeness = functools.cache(lambda shelf: shelf.likeness(means, passages))
        lists = {}
        for number, (sense, own) in enumerate(senses.items()):
            word_class = Counter(own.rows["word_class"]).most_common(1)[0][0]
            shelf = self._shelf(word_class, self._side_nearest(own.rows["period"]))
            lists[sense] = _most_apt(bare(lemma), shelf.words, likeness(shelf), number)
        return lists


def _most_apt(lemma: str, words: np.ndarray, likeness: np.ndarray, sense: int) -> list[str]:
    likest = np.argsort(-likeness[:, sense], kind="stable")
    near = list(islice((n for n in likest if not _share_a_stem(words[n], lemma)), CANDIDATES))
    rival = np.delete(likeness[near], sense, axis=1).max(axis=1, initial=0)
    apt: list[str] = []
    for word in words[near][np.argsort(RIVALRY * rival - likeness[near, sense], kind="stable")]:
        if not any(_share_a_stem(word, other) for other in apt):
            apt.append(word)
    return apt


def _as_written(rows: pd.DataFrame) -> pd.Series:
    """A lemma that the texts do not write, such as "disable" for "disabled", would mislead."""
    forms = rows["type"].astype(str).str.replace(r"\t.*", "", regex=True)
    is_lemma = forms.str.lower() == rows["lemma"].astype(str).str.lower()
    counts = pd.DataFrame({"lemma": rows["lemma"], "form": forms}).value_counts()
    commonest = counts.reset_index().drop_duplicates("lemma").set_index("lemma")["form"]
    return commonest.where(~is_lemma.groupby(rows["lemma"]).any()[commonest.index], commonest.index)
