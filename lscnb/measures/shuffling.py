"""Tests whether some values differ with their units' positions, by shuffling the units."""

import numpy as np
import pandas as pd

MOST_SHUFFLES = 49_999  # so that a word's p can be small enough to stand alone among thousands
FIRST_SHUFFLES = 99  # most words need no more
SETTLED = 20  # shuffles that match the data, after which p is known to a quarter of itself
MOST_MOVES = 2 * 10**7  # units times shuffles: a second's work, beyond which p is coarser
MOVES_AT_ONCE = 200_000


def shuffled_p(
    values: np.ndarray, positions: np.ndarray, units: np.ndarray, strata: np.ndarray, seed: int
) -> float:
    """Give the share of shuffles in which values covary with positions as strongly as they do.

    All four have a row for each usage. Usages are averaged by unit, and units change places within
    their strata. Shuffling stops early once p is clearly large (Besag and Clifford, 1991).
    """
    means = [pd.DataFrame(rows).groupby([strata, units]).mean() for rows in (values, positions)]
    values, positions = ((m - m.groupby(level=0).transform("mean")).to_numpy() for m in means)
    stratum = means[0].index.codes[0]
    observed = ((positions.T @ values) ** 2).sum()
    most = np.clip(MOST_MOVES // len(values), 999, MOST_SHUFFLES)
    rng, done, as_large = np.random.default_rng(seed), 0, 0
    while as_large < SETTLED and done < most:
        number = min(max(FIRST_SHUFFLES, 4 * done), most - done, 1 + MOVES_AT_ONCE // len(values))
        orders = (stratum + rng.random((number, len(values)))).argsort(axis=1)
        null = sum(((axis[orders] @ values) ** 2).sum(axis=1) for axis in positions.T)
        done, as_large = done + number, as_large + int(np.sum(null >= observed - 1e-9))
    return (1 + as_large) / (1 + done)
