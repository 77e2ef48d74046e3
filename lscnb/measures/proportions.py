"""Intervals and tests for shares and rates, allowing for usages that come from one source."""

from typing import Any

import numpy as np
from scipy.special import stdtrit
from scipy.stats import gamma

Z = 1.959964  # for 95%
SMOOTHED_OVER = 0.04  # the width of the bell that smooths a curve, as a share of its length
DRAWS = 4999
FEW_DRAWS, MANY_DRAWS, SMALL_P = 1999, 19_999, 0.005  # only many can place a p of about 0.001
MOST_CELLS = 1 << 21  # of the draws that are in memory at once


def wilson(share: Any, size: Any) -> tuple[Any, Any]:
    centre = (share + Z**2 / (2 * size)) / (1 + Z**2 / size)
    reach = Z * np.sqrt(share * (1 - share) / size + Z**2 / (4 * size**2)) / (1 + Z**2 / size)
    return np.clip(centre - reach, 0, share), np.clip(centre + reach, share, 1)


def effective_size(is_hit: np.ndarray, documents: np.ndarray, reliability: float = 1) -> float:
    """Say how many independent usages these are worth (Korn and Graubard, 1998).

    Errors of sorting hide how alike a document's usages are, by as much as `reliability` says.
    """
    sizes, hits = np.bincount(documents), np.bincount(documents, is_hit)
    size, share = len(documents), is_hit.mean()
    if len(sizes) == size:
        return size
    spread, worst = ((hits - share * sizes) ** 2).sum(), size**2 / (sizes**2).sum()
    apparent = worst  # if nothing shows how alike a document's usages are
    if spread > 1e-9:
        variance = spread / size**2 * len(sizes) / (len(sizes) - 1) * (size - 1) / size
        apparent = min(size, share * (1 - share) / variance)
    corrected = max(size / (1 + (size / apparent - 1) / reliability), min(apparent, worst))
    return corrected * (stdtrit(size - 1, 0.975) / stdtrit(max(1, len(sizes) - 1), 0.975)) ** 2


def rate_interval(hits: np.ndarray, words: np.ndarray) -> tuple[float, float]:
    """Give a 95% interval of hits per word, from each author's hits and words.

    It is the exact Poisson interval, for as many hits as the authors' scatter makes them worth.
    """
    total, rate = hits.sum(), hits.sum() / words.sum()
    if len(hits) < 2:
        return np.nan, np.nan
    left_out = (total - hits) / (words.sum() - words).clip(min=1)
    variance = (len(hits) - 1) * left_out.var()  # the jackknife's
    variance *= (stdtrit(len(hits) - 1, 0.975) / Z) ** 2
    worth = min(total, rate**2 / variance) if variance else total
    scale = rate / worth if total else 1 / words.sum()
    return (gamma.ppf(0.025, worth) if total else 0) * scale, gamma.ppf(0.975, worth + 1) * scale


def _shuffled_sums(
    values: np.ndarray, chosen: int, draws: int, rng: np.random.Generator
) -> np.ndarray:
    """Sum so many randomly chosen rows, once for each draw.

    Equal rows are drawn together, so the work grows with the number of distinct ones.
    """
    distinct, counts = np.unique(values, axis=0, return_counts=True)
    blocks = np.array_split(np.arange(draws), 1 + draws * len(counts) // MOST_CELLS)
    taken = (rng.multivariate_hypergeometric(counts, chosen, len(block)) for block in blocks)
    return np.concatenate([block @ distinct for block in taken])


def _binomial_mean(
    sizes: np.ndarray, share: float, draws: int, rng: np.random.Generator
) -> np.ndarray:
    """Draw the authors' mean share. Authors of one size are drawn together."""
    distinct, counts = np.unique(sizes, return_counts=True)
    hits = rng.binomial(distinct * counts, share, (draws, len(distinct)))
    return hits @ (1 / distinct) / len(sizes)


def share_difference_p(hits: np.ndarray, sizes: np.ndarray, is_later: np.ndarray) -> float:
    """Test whether the authors' mean share differs between two sides.

    Shuffling the authors allows for their styles, but not for a side whose authors use the word
    only once or twice. Binomial draws do the opposite, so the larger of the two p is returned.
    """
    rng, shares = np.random.default_rng(0), hits / sizes
    observed = abs(shares[is_later].mean() - shares[~is_later].mean()) - 1e-9
    for draws in (FEW_DRAWS, MANY_DRAWS):
        later = _shuffled_sums(shares, is_later.sum(), draws, rng)
        shuffled = later / is_later.sum() - (shares.sum() - later) / (~is_later).sum()
        drawn = _binomial_mean(sizes[is_later], shares.mean(), draws, rng)
        drawn -= _binomial_mean(sizes[~is_later], shares.mean(), draws, rng)
        as_large = max((abs(null) >= observed).sum() for null in (shuffled, drawn))
        if (p := (1 + as_large) / (1 + draws)) > SMALL_P:
            break
    return p


def _nearness(times: np.ndarray) -> np.ndarray:
    width = max(1, SMOOTHED_OVER * np.ptp(times))
    return np.exp(-0.5 * ((times[:, None] - times) / width) ** 2)


def smoothed(
    values: np.ndarray, weights: np.ndarray, times: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Give each time's weighted mean over the times near it, and the weight behind that."""
    nearness = _nearness(times)
    total = nearness @ weights
    return nearness @ (weights * values) / total, total**2 / (nearness**2 @ weights)


def _dispersion(rates: np.ndarray, words: np.ndarray) -> float:
    """Estimate a rate's relative variance beyond Poisson's, from each time and the next."""
    noise, weights = rates / words, np.minimum(words[1:], words[:-1])
    excess = weights @ (np.diff(rates) ** 2 - noise[1:] - noise[:-1])
    alike = 2 * weights @ (rates[1:] * rates[:-1])
    # With no usage in two times running, the word is as bursty as these times can show.
    return np.clip(excess / max(alike, 1e-30), 0, len(rates))


def smoothed_rate(
    rates: np.ndarray, words: np.ndarray, times: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give a curve, and the 95% band of a negative binomial count."""
    curve, behind = smoothed(rates, words, times)
    weights = _nearness(times) * words
    concentration = (weights**2).sum(axis=1) / weights.sum(axis=1) ** 2
    scale = 1 / behind + _dispersion(rates, words) * concentration * curve
    worth = curve / scale
    low = np.nan_to_num(gamma.ppf(0.025, worth))  # which is undefined at 0
    return curve, low * scale, gamma.ppf(0.975, worth + 1) * scale


def rate_difference_p(hits: np.ndarray, words: np.ndarray, is_second: np.ndarray) -> float:
    """Test whether two groups' rates differ, by shuffling their authors."""
    counts = np.column_stack([hits, words])
    shuffled = _shuffled_sums(counts, is_second.sum(), DRAWS, np.random.default_rng(0))
    second = np.vstack([counts[is_second].sum(axis=0), shuffled])
    rates = [side[:, 0] / side[:, 1].clip(min=1) for side in (second, counts.sum(axis=0) - second)]
    gaps = abs(rates[0] - rates[1])
    return float(np.mean(gaps >= gaps[0] * (1 - 1e-9)))
