"""Names a sense by the other words that are used most like it. All words share one space."""

from collections.abc import Callable, Iterable, Mapping
from os.path import commonprefix

import numpy as np
import pandas as pd

from lscnb.data.lemmas import bare, fold
from lscnb.discovery.induction import OTHER
from lscnb.discovery.reading import Reading
from lscnb.measures.graded import unit

NEAREST = 3  # a word's likeness to a sense is the mean cosine of its nearest usages
MOST_USAGES = 24  # of one word, or the common ones would be near everything
CANDIDATES = 12
RIVALRY = 0.5  # how much a word's likeness to another sense of the same word counts against it
WORDS_IN_A_NAME = 2


def _share_a_stem(word: str, other: str) -> bool:
    shorter, longer = sorted([fold(word), fold(other)], key=len)
    return shorter in longer or len(commonprefix([shorter, longer])) >= max(4, len(shorter) - 2)


def _as_used(lemma: str, forms: list[str]) -> str:
    """A lemma that the texts do not write, such as "disable" for "disabled", would mislead."""
    return lemma if lemma in forms else max(sorted(forms), key=forms.count)


class Lexicon:
    def __init__(self, readings: Iterable[Reading], lemma_of: Callable[[str], str | None]) -> None:
        """`lemma_of` gives None for a word that should name nothing."""
        readings = list(readings)
        words = pd.concat([reading.words for reading in readings], ignore_index=True)
        lemma_by_form = {form: lemma_of(form) for form in words["written"].unique()}
        words["lemma"] = words["written"].map(lemma_by_form)
        # A word takes on the colour of its neighbours, so it never names the target beside it.
        words["target"] = (
            words["lemma"]
            .fillna("")
            .groupby(words["window"].diff().ne(0).cumsum())
            .transform("first")
        )
        words = words.dropna(subset="lemma").sample(frac=1, random_state=0)
        words["turn"] = words.groupby("lemma").cumcount()
        is_common = words.groupby("lemma")["turn"].transform("size") >= NEAREST
        self.usages = words[is_common & (words["turn"] < MOST_USAGES)].sort_index()
        self.codes, lemmas = self.usages["lemma"].factorize(sort=True)
        forms = self.usages.groupby("lemma")["written"].agg(list)
        self.lemmas = [_as_used(lemma, forms[lemma]) for lemma in lemmas]
        vectors = np.concatenate([reading.vectors for reading in readings])
        self.vectors = vectors[self.usages.index].astype(np.float32)

    def likeness(self, lemma: str, vectors: np.ndarray, senses: np.ndarray) -> pd.DataFrame:
        """Of every other word to each sense of this one."""
        names = sorted(set(senses))
        means = unit(np.array([vectors[senses == name].mean(axis=0) for name in names]))
        cosines = self.vectors @ means.T.astype(np.float32)
        cosines[(self.usages["target"] == bare(lemma)).to_numpy()] = 0
        by_word = np.zeros((len(self.lemmas), MOST_USAGES, len(names)), np.float32)
        by_word[self.codes, self.usages["turn"]] = cosines
        table = pd.DataFrame(
            np.sort(by_word, axis=1)[:, -NEAREST:].mean(axis=1), self.lemmas, names
        )
        near = {word for name in names for word in table[name].nlargest(5 * CANDIDATES).index}
        return table.loc[sorted(word for word in near if not _share_a_stem(word, bare(lemma)))]


def used_like(likeness: pd.DataFrame) -> dict[str, list[str]]:
    """For each sense, the words that are like it, with those first that set it apart."""
    lists = {}
    for sense in likeness:
        near = likeness.nlargest(CANDIDATES, sense)
        rival = near.drop(columns=[sense, OTHER], errors="ignore").max(axis=1).fillna(0)
        words: list[str] = []
        for word in (near[sense] - RIVALRY * rival).sort_values(ascending=False).index:
            if not any(_share_a_stem(word, other) for other in words):
                words.append(word)
        lists[sense] = words
    return lists


def sense_names(
    like: Mapping[str, list[str]], phrases: Mapping[str, tuple[str, bool]]
) -> dict[str, str]:
    """A phrase is added where it is a fixed one, or where two senses would sound alike."""
    chosen = {sense: words[:WORDS_IN_A_NAME] for sense, words in like.items() if sense.isdigit()}
    names = {sense: sense for sense in like}
    for sense, words in chosen.items():
        phrase, is_fixed = phrases.get(sense, ("", False))
        is_shared = any({*words} & {*own} for other, own in chosen.items() if other != sense)
        name = ", ".join(words)
        if phrase and (is_shared or is_fixed or not name):
            name = f"{name} ({phrase})" if name else phrase
        names[sense] = name if name and name not in names.values() else f"{name or 'sense'} {sense}"
    return names
