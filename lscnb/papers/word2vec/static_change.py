"""Ranks a vocabulary by change between two models, and checks whether the ranking repeats."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.linalg import orthogonal_procrustes

from lscnb.errors import LscnbError
from lscnb.measures.graded import unit
from lscnb.papers.word2vec.neighbours import neighbour_rows

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

NEIGHBOURS = 25
WORDS_PER_DIMENSION = 5
MEASURES = {"procrustes": "Procrustes distance", "overlap": "neighbour turnover"}


def _leading(vectors: np.ndarray, width: int) -> np.ndarray:
    if width == vectors.shape[1]:
        return vectors
    return unit(vectors @ np.linalg.svd(vectors, full_matrices=False).Vh[:width].T)


def static_change(earlier: KeyedVectors, later: KeyedVectors, min_count: int = 1) -> pd.DataFrame:
    """Two scores, and the lower of its two counts, for each word that is frequent in both.

    `procrustes` is the cosine distance after the rotation that best aligns the two spaces
    (Hamilton et al., 2016). `overlap` is the share of nearest neighbours that were replaced.
    """
    counts = {
        word: min(model.get_vecattr(word, "count") for model in (earlier, later))
        for word in sorted(set(earlier.index_to_key) & set(later.index_to_key))
    }
    words = [word for word in counts if counts[word] >= min_count]
    if len(words) < 3:
        raise LscnbError(f"Fewer than three words occur {min_count} times in both periods.")
    a, b = (unit(v - v.mean(axis=0)) for v in (unit(earlier[words]), unit(later[words])))
    # With few words for its dimensions, a rotation could align anything.
    width = min(a.shape[1], b.shape[1], max(2, len(words) // WORDS_PER_DIMENSION))
    a, b = (_leading(v, width) for v in (a, b))
    rotation, _ = orthogonal_procrustes(a, b)
    old, new = neighbour_rows(a, NEIGHBOURS), neighbour_rows(b, NEIGHBOURS)
    scores = {
        "procrustes": 1 - (a @ rotation * b).sum(axis=1, dtype=float),
        "overlap": 1 - (old[:, :, None] == new[:, None, :]).any(axis=2).mean(axis=1),
        "count": [counts[word] for word in words],
    }
    return pd.DataFrame(scores, index=pd.Index(words, name="word"))


def ranking_agreement(rankings: Sequence[pd.Series], top: int) -> tuple[float, float]:
    """The mean Spearman correlation of pairs of rankings, and the share of a top list in all."""
    pairs = combinations(rankings, 2)
    correlation = np.mean([a.corr(b, method="spearman") for a, b in pairs])
    lists = [set(ranking.nlargest(top).index) for ranking in rankings]
    return float(correlation), len(set.intersection(*lists)) / max(map(len, lists))
