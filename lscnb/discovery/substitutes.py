"""Finds the words that could stand in a word's place. All words share one space of vectors."""

import functools
from itertools import islice
from os.path import commonprefix

import numpy as np
import pandas as pd

from lscnb.embedding.usage_encoder import Embedded
from lscnb.measures.graded import unit
from lscnb.text.lemmas import bare
from lscnb.text.spelling import fold

NEAREST = 3  # a word's likeness to a sense is the mean cosine of so many usages; one can be a slip
MOST_USAGES = 12  # of one word, or the common ones would be near everything
LISTED = 10
RIVALRY = 0.5  # how much a word's likeness to another sense of the same word counts against it


def _share_a_stem(word: str, other: str) -> bool:
    shorter, longer = sorted([fold(word), fold(other)], key=len)
    return shorter in longer or len(commonprefix([shorter, longer])) >= max(4, len(shorter) - 2)


def _as_written(rows: pd.DataFrame) -> pd.Series:
    """A lemma that the texts do not write, such as "disable" for "disabled", would mislead."""
    forms = rows["type"].astype(str).str.replace(r"\t.*", "", regex=True)
    is_lemma = forms.str.lower() == rows["lemma"].astype(str).str.lower()
    counts = pd.DataFrame({"lemma": rows["lemma"], "form": forms}).value_counts()
    commonest = counts.reset_index().drop_duplicates("lemma").set_index("lemma")["form"]
    return commonest.where(~is_lemma.groupby(rows["lemma"]).any()[commonest.index], commonest.index)


class _WordsOfClass:
    def __init__(self, embedded: Embedded) -> None:
        self.codes, lemmas = embedded.rows["lemma"].factorize(sort=True)
        self.turns = embedded.rows.groupby("lemma").cumcount().to_numpy()
        self.vectors, self.passages = embedded.vectors, embedded.rows["passage"].to_numpy()
        self.words = _as_written(embedded.rows)[lemmas].to_numpy()

    def likeness(self, means: np.ndarray, passages: pd.Series) -> np.ndarray:
        """Give each word's likeness to each of the means."""
        cosines = means @ self.vectors.T
        # A word takes on the colour of its neighbours, so it never names a target beside it.
        cosines[:, np.isin(self.passages, passages)] = 0
        by_word = np.zeros((len(means), len(self.words), MOST_USAGES), np.float32)
        by_word[:, self.codes, self.turns] = cosines
        return np.sort(by_word)[..., -NEAREST:].mean(axis=-1).T


class Substitutes:
    """A few usages of each of a corpus's commonest words."""

    def __init__(self, embedded: Embedded) -> None:
        self.embedded = embedded
        self._of_class = functools.cache(self._select)

    def _select(self, word_class: str) -> _WordsOfClass | None:
        classes = self.embedded.rows["word_class"]
        alike = self.embedded.take((classes == word_class) | (classes == "") | (not word_class))
        by_word = alike.rows.groupby("lemma")["lemma"]
        is_kept = (by_word.cumcount() < MOST_USAGES) & (by_word.transform("size") >= NEAREST)
        return _WordsOfClass(alike.take(is_kept)) if is_kept.any() else None

    def for_groups(
        self, word: Embedded, groups: list[np.ndarray], rivalry: float = RIVALRY
    ) -> list[list[str]]:
        """List substitutes for each group of a word's usages, the most telling first."""
        lemma, classes = bare(word.rows["lemma"].iloc[0]), word.rows["word_class"].to_numpy()
        means = unit(np.array([word.vectors[rows].mean(axis=0) for rows in groups], ndmin=2))
        lists: list[list[str]] = []
        for number, rows in enumerate(groups):
            names, sizes = np.unique(classes[rows].astype(str), return_counts=True)
            if (others := self._of_class(str(names[sizes.argmax()]))) is None:
                lists.append([])
                continue
            likeness = others.likeness(means, word.rows["passage"])
            likest = np.argsort(-likeness[:, number], kind="stable")
            unrelated = (n for n in likest if not _share_a_stem(others.words[n], lemma))
            near = list(islice(unrelated, LISTED))
            rival = np.delete(likeness[near], number, axis=1).max(axis=1, initial=0)
            order = np.argsort(rivalry * rival - likeness[near, number], kind="stable")
            lists.append([])
            for substitute in others.words[near][order]:
                if not any(_share_a_stem(substitute, listed) for listed in lists[-1]):
                    lists[-1].append(substitute)
        return lists
