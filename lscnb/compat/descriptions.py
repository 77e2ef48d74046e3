"""Words that tell a sense from the others."""

import functools
from collections import Counter
from itertools import chain, starmap

import numpy as np
import pandas as pd

from lscnb.compat.induction import OTHER, sense_counts, sense_fates
from lscnb.compat.substitutes import substitutes
from lscnb.data.words import bare, tokenise
from lscnb.embedding.models import Model

SHOWN = 6
ASKED = 8  # typical usages of a sense that the masked model sees


@functools.lru_cache(maxsize=1 << 16)  # the background is the same for every word
def _other_words(text: str, start: int, end: int) -> tuple[str, ...]:
    target = tokenise(text[start:end])
    return tuple(w for w in dict.fromkeys(tokenise(text)) if w.isalpha() and w not in target)


def _neighbours(usages: pd.DataFrame) -> Counter[str]:
    """In how many of the usages each other word occurs."""
    rows = usages[["context", "start", "end"]].to_numpy().tolist()
    return Counter(chain.from_iterable(starmap(_other_words, rows)))


def context_words(usages: pd.DataFrame, background: pd.DataFrame) -> pd.Series:
    """For each sense, the words most over-represented around it, against all other contexts.

    The weight n log(share here / share elsewhere) counts only words over three times as common
    here, which leaves out function words in any language.
    """
    everywhere, result = _neighbours(background), {}
    for sense, own in usages[usages["sense"] != OTHER].groupby("sense"):
        weights = {}
        for word, n in _neighbours(own).items():
            elsewhere = (max(0, everywhere[word] - n) + 1) / max(1, len(background) - len(own))
            if n > 1 and n / len(own) > 3 * elsewhere and (len(word) > 2 or not word.isascii()):
                weights[word] = n * np.log(n / len(own) / elsewhere)
        result[sense] = ", ".join(word for word, _ in Counter(weights).most_common(SHOWN))
    return pd.Series(result, dtype=str, name="context words")


def sense_table(
    usages: pd.DataFrame, background: pd.DataFrame, present: int, absent: int
) -> pd.DataFrame:
    """A row per sense of one word: its usages by period, its fate and its context words."""
    counts = sense_counts(usages)
    fates = sense_fates(counts, present=present, absent=absent)
    columns = [counts.T.rename(columns="in {}".format), fates, context_words(usages, background)]
    return pd.concat(columns, axis=1).rename_axis("sense")


def typical(usages: pd.DataFrame, number: int) -> pd.DataFrame:
    """The most typical usages of each sense."""
    ranked = usages[usages["sense"] != OTHER].sort_values("typical", ascending=False, kind="stable")
    return ranked.groupby("sense").head(number).sort_values("sense", kind="stable")


def model_substitutes(usages: pd.DataFrame, model: Model) -> pd.Series:
    result = {}
    for sense, own in typical(usages, ASKED).groupby("sense"):
        forms = {
            text[start:end].lower()
            for text, start, end in own[["context", "start", "end"]].to_numpy()
        }
        forms.add(bare(own["lemma"].iloc[0]).lower())
        votes = Counter(w for words in substitutes(own, model) for w in words if w not in forms)
        result[sense] = ", ".join(word for word, _ in votes.most_common(SHOWN))
    return pd.Series(result, dtype=str, name="the model's substitutes")
