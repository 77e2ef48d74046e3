"""How far one word's usages moved over any number of periods, and how sure that is.

APD is high for any word with many meanings, whether or not it changed. The *shift* discounts
that spread: it is the mean cosine distance between an earlier and a later usage, less that between
two usages of one time. Usages from one source (a document or an author) resemble each other, so
such pairs count on neither side.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lscnb.measures.graded import cosines

RESAMPLES = 200


@dataclass(frozen=True, eq=False)
class Shift:
    """Periods and sources are numbered from 0. A break is the first period of the later side."""

    value: float
    resampled: np.ndarray
    break_at: int
    break_shares: np.ndarray  # by period: in what share of the resamples it is the break
    curve: np.ndarray  # by period: the shift from the first period with enough usages
    band: np.ndarray  # by period: the curve's 95% interval
    without_source: np.ndarray  # by source: the shift when it is left out


class _Pairs:
    """Summed distances and numbers of pairs, by period and period, under many weightings."""

    def __init__(
        self,
        vectors: np.ndarray,
        period: np.ndarray,
        source: np.ndarray,
        weights: np.ndarray,
        periods: int,
    ) -> None:
        apart = (source[:, None] != source).astype(float)
        members = weights[:, None, source] * (np.arange(periods)[:, None] == period)
        self.distances, self.counts = (
            np.tensordot(members, matrix, 1) @ members.transpose(0, 2, 1)
            for matrix in ((1 - cosines(vectors)).clip(0) * apart, apart)
        )

    def _mean(self, one: slice, other: slice) -> np.ndarray:
        return self.distances[:, one, other].sum((1, 2)) / self.counts[:, one, other].sum((1, 2))

    def shift(self, earlier: slice, later: slice) -> np.ndarray:
        """NaN under a weighting that leaves a side with fewer than two sources."""
        with np.errstate(invalid="ignore", divide="ignore"):
            within = (self._mean(earlier, earlier) + self._mean(later, later)) / 2
            return self._mean(earlier, later) - within


def interval(values: np.ndarray) -> np.ndarray:
    defined = values[~np.isnan(values)]
    return np.percentile(defined, [2.5, 97.5]) if len(defined) else np.full(2, np.nan)


def measure_shift(
    vectors: np.ndarray,
    period: np.ndarray,
    source: np.ndarray,
    periods: int,
    *,
    least: int,
    seed: int = 0,
) -> Shift | None:
    """The largest shift over all ways to cut the periods in two. Sources are resampled whole.

    None if no cut leaves `least` usages, from two sources or more, on both sides.
    """

    def enough(rows: np.ndarray) -> bool:
        return rows.sum() >= least and len(set(source[rows])) > 1

    breaks = [p for p in np.unique(period)[1:] if enough(period < p) and enough(period >= p)]
    if not breaks:
        return None
    sources = source.max() + 1
    draws = np.random.default_rng(seed).multinomial(
        sources, np.full(sources, 1 / sources), RESAMPLES
    )
    weights = np.vstack([np.ones(sources), draws, 1 - np.eye(sources)])
    pairs, resamples = _Pairs(vectors, period, source, weights, periods), slice(1, RESAMPLES + 1)

    by_break = np.array([pairs.shift(slice(p), slice(p, None)) for p in breaks])
    best, largest = np.nan_to_num(by_break, nan=-np.inf).argmax(axis=0), np.fmax.reduce(by_break)
    votes = np.array(breaks)[best[resamples][~np.isnan(largest[resamples])]]

    curve, band = np.full(periods, np.nan), np.full((periods, 2), np.nan)
    filled = [p for p in range(periods) if enough(period == p)]
    for p in filled:
        values = pairs.shift(slice(filled[0], filled[0] + 1), slice(p, p + 1))
        curve[p], band[p] = values[0], interval(values[resamples])
    shares = np.bincount(votes, minlength=periods) / max(1, len(votes))
    return Shift(
        largest[0],
        largest[resamples],
        breaks[best[0]],
        shares,
        curve,
        band,
        largest[RESAMPLES + 1 :],
    )


def curve_table(shifts: dict[str, Shift | None], periods: list[str]) -> pd.DataFrame:
    """A row per word and period."""
    rows = [
        (lemma, period, shift.curve[n], *shift.band[n], shift.break_shares[n])
        for lemma, shift in shifts.items()
        for n, period in enumerate(periods)
        if shift
    ]
    return pd.DataFrame(rows, columns=["lemma", "period", "shift", "low", "high", "break share"])
