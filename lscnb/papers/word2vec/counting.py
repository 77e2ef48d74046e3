"""Count-based vectors: PPMI reduced by SVD, with weights in place of every random step.

After Levy et al. (2015) and Hellrich et al. (2019).
"""

from collections.abc import Iterable
from itertools import islice

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import svds

CONTEXT_SMOOTHING = 0.75


def cooccurrences(
    sentences: Iterable[list[str]], counts: dict[str, int], window: int, downsampling: float
) -> sparse.csr_array:
    """Pairs within the window, weighted by nearness and by each word's chance of being kept."""
    index = {word: number for number, word in enumerate(counts)}
    shares = np.array(list(counts.values())) / sum(counts.values())
    keep = np.minimum(1, np.sqrt(downsampling / shares)) if downsampling else np.ones(len(index))
    total = sparse.csr_array((len(index), len(index)))
    stream, gap = iter(sentences), [-1] * window
    while chunk := list(islice(stream, 100_000)):
        ids = np.array([i for s in chunk for i in (*(index[w] for w in s if w in index), *gap)])
        for distance in range(1, window + 1):
            left, right = ids[:-distance], ids[distance:]
            both = (left >= 0) & (right >= 0)
            left, right = left[both], right[both]
            weights = keep[left] * keep[right] * (window - distance + 1) / window
            total += sparse.csr_array((weights, (left, right)), shape=total.shape)
    return total + total.T


def ppmi(counts: sparse.csr_array) -> sparse.csr_array:
    """max(0, log(P(word, context) / (P(word) P(context)))), with P(context) smoothed."""
    cells = counts.tocoo()
    context = counts.sum(axis=0) ** CONTEXT_SMOOTHING
    expected = counts.sum(axis=1)[cells.row] * context[cells.col] / context.sum()
    result = sparse.csr_array((np.log(cells.data / expected).clip(0), cells.coords), counts.shape)
    result.eliminate_zeros()
    return result


def ppmi_svd(
    sentences: Iterable[list[str]],
    counts: dict[str, int],
    window: int,
    downsampling: float,
    dimensions: int,
    seed: int,
) -> np.ndarray:
    """Word vectors U sqrt(S). The seed starts the solver, and does not change its answer."""
    matrix = ppmi(cooccurrences(sentences, counts, window, downsampling))
    left, values, _ = svds(matrix, k=min(dimensions, len(counts) - 1), rng=seed)
    return left * np.sqrt(values)
