"""Dates a change: the step in time that best fits a sense's share, with a range."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

RESAMPLES = 500  # enough to fix the ends of a 90% range to a year or two
COVERED = 0.97  # of the resampled dates; in simulations, that range holds 90% of true ones


@dataclass(frozen=True)
class Date:
    """In the units of the times that were given."""

    first: int  # the first time after the change
    earliest: int
    latest: int
    resampled: np.ndarray


def date_change(
    lateness: np.ndarray, times: np.ndarray, units: np.ndarray, least: int, seed: int
) -> Date | None:
    """The step in time that best fits each usage's `lateness`, and its range over resamples.

    The range reaches back to the last usage before the step, since nothing dates it within a gap.
    """
    distinct, codes = np.unique(times, return_inverse=True)
    size_before = np.bincount(codes).cumsum()[:-1]
    allowed = np.minimum(size_before, len(times) - size_before) >= least
    if not allowed.any():
        return None
    by_unit = np.unique(units, return_inverse=True)[1]
    weights = np.random.default_rng(seed).exponential(size=(1 + RESAMPLES, by_unit.max() + 1))
    weights[0] = 1  # the sample itself, and then the Bayesian bootstrap
    members = sparse.csr_array((np.ones(len(codes)), (np.arange(len(codes)), codes)))
    weights = weights[:, by_unit]
    sizes, sums = ((values @ members).cumsum(axis=1) for values in (weights, weights * lateness))
    before, after = sizes[:, :-1], sizes[:, -1:] - sizes[:, :-1]
    rise = (sums[:, -1:] - sums[:, :-1]) / after - sums[:, :-1] / before
    best, *steps = np.where(allowed, rise * np.sqrt(before * after), -np.inf).argmax(axis=1)
    low, high = np.quantile(steps, [(1 - COVERED) / 2, (1 + COVERED) / 2], method="nearest")
    earliest, latest = distinct[min(low, best)], distinct[max(high, best) + 1]
    return Date(int(distinct[best + 1]), int(earliest), int(latest), distinct[np.add(steps, 1)])
