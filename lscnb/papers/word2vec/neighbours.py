"""Nearest neighbours, and how far repeated runs agree on them."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lscnb.errors import LscnbError, unknown

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

BLOCK_CELLS = 20_000_000  # similarities held at once: 80 MB


def top_rows(queries: np.ndarray, units: np.ndarray, n: int, barred: np.ndarray) -> np.ndarray:
    """For each query, the n rows of `units` with the largest products, except `barred` ones."""
    top = np.empty((len(queries), n), int)
    step = max(1, BLOCK_CELLS // len(units))
    for first in range(0, len(queries), step):
        block = slice(first, first + step)
        products = queries[block] @ units.T
        np.put_along_axis(products, barred[block], -np.inf, axis=1)
        for rank in range(n):  # for a small n, far quicker than partitioning
            top[block, rank] = products.argmax(axis=1)
            np.put_along_axis(products, top[block, rank, None], -np.inf, axis=1)
    return top


def unit_vectors(model: "KeyedVectors") -> np.ndarray:
    lengths = np.linalg.norm(model.vectors, axis=1, keepdims=True)
    return model.vectors / np.where(lengths > 0, lengths, 1)


def neighbour_rows(units: np.ndarray, n: int) -> np.ndarray:
    """Each row's nearest other rows by cosine, nearest first."""
    return top_rows(units, units, min(n, len(units) - 1), np.arange(len(units))[:, None])


def agreement(models: Sequence["KeyedVectors"], ns: Sequence[int] = (1,)) -> pd.DataFrame:
    """For each word of any model, and each n: the share of its top n that all models have."""
    if len(models) < 2 or min(ns) < 1:
        raise LscnbError("Reliability needs at least two models, and an n of at least 1.")
    words = pd.Index(list(dict.fromkeys(w for model in models for w in model.index_to_key)))
    lists = np.full((len(models), len(words), max(ns)), -1)
    for listed, model in zip(lists, models, strict=True):
        numbers = words.get_indexer(model.index_to_key)
        top = neighbour_rows(unit_vectors(model), max(ns))
        listed[numbers, : top.shape[1]] = numbers[top]
    shares = {}
    for n in ns:
        first = lists[0, :, :n]
        shared = first >= 0
        for other in lists[1:, :, :n]:
            shared &= (first[:, :, None] == other[:, None, :]).any(axis=2)
        shares[n] = shared.sum(axis=1) / n
    return pd.DataFrame(shares, index=words.rename("word"))


def reliability(models: Sequence["KeyedVectors"], n: int = 1) -> float:
    """r@n of Hellrich and Hahn (2016): how many of a word's top n neighbours all runs share.

    The size of the intersection is averaged over the words of any run, and divided by n. A run
    that lacks a word has no neighbours for it.

    Examples
    --------
    >>> one = lscnb.papers.word2vec.load(runs[0])
    >>> reliability([one, one])
    1.0
    """
    return float(agreement(models, [n])[n].mean())


def neighbour_lists(models: Sequence["KeyedVectors"], word: str, n: int = 5) -> pd.DataFrame:
    """A word's neighbours by rank, with a column per run."""
    if not any(word in model for model in models):
        raise unknown("word", word, models[0].index_to_key)
    lists = {
        f"run {number}": pd.Series(
            [other for other, _ in model.most_similar(word, topn=n)] if word in model else [],
            dtype=str,
        )
        for number, model in enumerate(models, 1)
    }
    table = pd.DataFrame(lists).fillna("")
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="rank"))


def neighbour_support(lists: pd.DataFrame) -> pd.Series:
    """Each neighbour in `neighbour_lists`, with the share of runs that list it.

    Examples
    --------
    >>> lists = pd.DataFrame({"run 1": ["loan", "cash"], "run 2": ["loan", "debt"]})
    >>> neighbour_support(lists).to_dict()
    {'loan': 1.0, 'cash': 0.5, 'debt': 0.5}
    """
    votes = Counter(word for word in lists.to_numpy().ravel() if word)
    shares = pd.Series(dict(votes.most_common()), name="share of runs") / lists.shape[1]
    return shares.rename_axis("neighbour")
