"""Do a word's earlier and later usages differ, and when did they begin to?

The test is on the usages themselves, and not on their senses. A break cuts the periods in two. The
statistic is the largest kernel distance between the two sides of any break (Gretton et al., 2012),
and its null distribution comes from dealing the documents' dates out again at random.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

PERMUTATIONS = 1999
TAIL = 40  # the largest values of the null, whose exponential tail gives a p beyond them
RESAMPLES = 500
COVERED = 0.9  # of the resampled dates, by their range


@dataclass(frozen=True)
class Break:
    period: str  # the first one after the break
    p: float  # which allows for the search over all breaks
    least_p: float  # the lowest p that so many documents could give


@dataclass(frozen=True)
class Date:
    """In the units of the times that were given."""

    first: int  # the first time after the change
    earliest: int
    latest: int
    resampled: np.ndarray


def centred(alike: np.ndarray) -> np.ndarray:
    """A matrix of likenesses, moved so that each row and each column has a mean of 0."""
    return alike + (alike.mean() - alike.mean(axis=0) - alike.mean(axis=1, keepdims=True))


def _kernel(vectors: np.ndarray, documents: np.ndarray) -> np.ndarray:
    """How much more alike than usual the usages of each two documents are, summed over pairs."""
    distances = (1 - vectors @ vectors.T).clip(min=0)
    alike = np.exp(-distances / max(float(np.median(distances)), 1e-6))
    alike = centred(alike)
    members = np.eye(documents.max() + 1)[documents]
    sums = members.T @ alike @ members
    np.fill_diagonal(sums, 0)  # a document is like itself, whatever its date
    return sums.astype(np.float32)


def _p_value(observed: float, null: np.ndarray) -> float:
    as_large = int((null >= observed - 1e-6 * abs(observed)).sum())
    threshold, *tail = np.sort(null)[-TAIL - 1 :]
    scale = np.mean(tail) - threshold
    if as_large >= TAIL / 4 or scale <= 0:
        return (1 + as_large) / (1 + len(null))
    return TAIL / len(null) * math.exp(-(observed - threshold) / scale)


def find_break(
    vectors: np.ndarray, periods: pd.Series, documents: pd.Series, least: int, seed: int
) -> Break | None:
    """None if no break leaves `least` usages on both sides."""
    groups = pd.DataFrame({"period": periods.cat.codes, "document": documents}).groupby(
        ["period", "document"]
    )
    sizes = groups.size()
    codes, starts = np.unique(sizes.index.get_level_values(0), return_index=True)
    size_before = sizes.cumsum().to_numpy()[starts[1:] - 1]
    allowed = np.minimum(size_before, len(vectors) - size_before) >= least
    if not allowed.any():
        return None
    kernel, starts = _kernel(vectors, groups.ngroup().to_numpy()), starts[1:][allowed]
    rng = np.random.default_rng(seed)
    ranks = np.tile(np.arange(len(sizes)), (1 + PERMUTATIONS, 1))  # the true order comes first
    ranks[1:] = rng.permuted(ranks[1:], axis=1)
    statistics = []
    for start in starts:
        is_later = (ranks >= start).astype(np.float32)
        later = (is_later @ sizes.to_numpy(np.float32))[:, None]
        contrast = is_later / later - (1 - is_later) / (len(vectors) - later)
        weight = (later * (len(vectors) - later))[:, 0]
        statistics.append(((contrast @ kernel) * contrast).sum(axis=1) * weight)
    observed, *null = np.max(statistics, axis=0)
    best = int(np.argmax(statistics, axis=0)[0])
    least_p = 2 / min(max(math.comb(len(sizes), start) for start in starts), 10**12)
    p = max(_p_value(observed, np.array(null)), least_p)
    return Break(str(periods.cat.categories[codes[1:][allowed][best]]), min(p, 1), least_p)


def date_change(
    lateness: np.ndarray, times: np.ndarray, documents: pd.Series, least: int, seed: int
) -> Date | None:
    """The step in time that best fits each usage's `lateness`, and its range over resamples.

    The range reaches back to the last usage before the step, since nothing dates it within a gap.
    """
    distinct, codes = np.unique(times, return_inverse=True)
    size_before = np.bincount(codes).cumsum()[:-1]
    allowed = np.minimum(size_before, len(times) - size_before) >= least
    if not allowed.any():
        return None
    by_document = documents.factorize()[0]
    weights = np.random.default_rng(seed).exponential(size=(1 + RESAMPLES, by_document.max() + 1))
    weights[0] = 1  # the sample itself, and then the Bayesian bootstrap
    members, weights = np.eye(len(distinct))[codes], weights[:, by_document]
    sizes, sums = ((own @ members).cumsum(axis=1) for own in (weights, weights * lateness))
    before, after = sizes[:, :-1], sizes[:, -1:] - sizes[:, :-1]
    rise = (sums[:, -1:] - sums[:, :-1]) / after - sums[:, :-1] / before
    best, *steps = np.where(allowed, rise * np.sqrt(before * after), -np.inf).argmax(axis=1)
    low, high = np.quantile(steps, [(1 - COVERED) / 2, (1 + COVERED) / 2], method="nearest")
    earliest, latest = distinct[min(low, best)], distinct[max(high, best) + 1]
    return Date(int(distinct[best + 1]), int(earliest), int(latest), distinct[np.add(steps, 1)])
