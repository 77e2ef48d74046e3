"""The share of each sense in a period or any other group, with an interval."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from lscnb.corpus.sources import documents_of, find_column
from lscnb.errors import unknown
from lscnb.workbench.checking import sorted_and_read

Z = 1.959964  # for 95%
SMOOTHED_OVER = 0.04  # the width of the bell that smooths a curve, as a share of its length


def _effective_size(hits: np.ndarray, sizes: np.ndarray) -> float:
    """How many independent usages these documents' usages are worth."""
    size, share = sizes.sum(), hits.sum() / sizes.sum()
    spread = ((hits - share * sizes) ** 2).sum()
    if spread < 1e-9:  # nothing shows how alike a document's usages are, so assume the worst
        return size**2 / (sizes**2).sum()
    variance = spread / size**2 * len(sizes) / (len(sizes) - 1) * (size - 1) / size
    return min(size, share * (1 - share) / variance)


def _for_few_documents(sizes: np.ndarray) -> float:
    """Korn and Graubard's (1998) factor: a spread that few documents show is itself uncertain."""
    if len(sizes) == sizes.sum():
        return 1
    return (stdtrit(sizes.sum() - 1, 0.975) / stdtrit(max(1, len(sizes) - 1), 0.975)) ** 2


def wilson(share: Any, size: Any) -> tuple[Any, Any]:
    centre = (share + Z**2 / (2 * size)) / (1 + Z**2 / size)
    reach = Z * np.sqrt(share * (1 - share) / size + Z**2 / (4 * size**2)) / (1 + Z**2 / size)
    return np.clip(centre - reach, 0, share), np.clip(centre + reach, share, 1)


def _corrected(share: float, low: float, high: float, errors: np.ndarray, size: int) -> tuple:
    """Prediction-powered inference (Angelopoulos et al., 2023).

    `errors` is 1 for each checked usage that the sorting missed, and -1 for each that it took
    wrongly. Half an error of each sign is added to their variance, since they are few.
    """
    number = len(errors) + 2
    variance = (abs(errors).sum() + 1 - errors.sum() ** 2 / number) / number**2
    reach = Z * np.sqrt(variance * (1 - len(errors) / size))
    moved = np.clip(share + errors.mean(), 0, 1)
    below, above = np.hypot(share - low, reach), np.hypot(high - share, reach)
    return moved, max(0, moved - below), min(1, moved + above)


def _share(is_sense: np.ndarray, documents: np.ndarray, errors: np.ndarray) -> tuple:
    """The share, its interval, and the number of independent usages that it is worth."""
    _, codes = np.unique(documents, return_inverse=True)
    sizes, share = np.bincount(codes), is_sense.mean()
    worth = _effective_size(np.bincount(codes, is_sense), sizes) * _for_few_documents(sizes)
    low, high = wilson(share, worth)
    if len(errors):
        return *_corrected(share, low, high, errors, len(is_sense)), worth
    return share, low, high, worth


def sense_shares(usages: pd.DataFrame, by: str = "period") -> pd.DataFrame:
    """A row per word, group and sense: its usages, its share, and a 95% interval of that.

    The interval is Wilson's, widened where the usages of one document go together. If a random
    sample has been read, and its senses are in `checked_as`, shares and intervals allow for the
    errors of sorting that it shows.

    Examples
    --------
    >>> usages = pd.DataFrame({"lemma": "car", "id": range(4), "period": "1900"})
    >>> usages["sense"] = ["motor", "motor", "motor", "rail"]
    >>> sense_shares(usages)[["sense", "share", "low", "high"]].round(2)
       sense  share   low  high
    0  motor   0.75  0.30  0.95
    1   rail   0.25  0.05  0.70
    """
    if not (column := find_column(usages, by)):
        raise unknown("column", by, map(str, usages.columns))
    rows = []
    for lemma, own in usages.groupby("lemma", sort=False, observed=True):
        sorted_as, read_as = (senses.to_numpy(object) for senses in sorted_and_read(own))
        documents = documents_of(own).factorize()[0]
        for group, places in own.groupby(column, observed=True, dropna=False).indices.items():
            checked = places[read_as[places] != ""]
            for sense in sorted({*sorted_as, *read_as[read_as != ""]}):
                is_sense = sorted_as == sense
                errors = (read_as[checked] == sense).astype(int) - is_sense[checked]
                share = _share(is_sense[places], documents[places], errors)
                rows.append((lemma, group, sense, is_sense[places].sum(), *share, len(checked)))
    names = ["lemma", column, "sense", "usages", "share", "low", "high", "worth", "checked"]
    return pd.DataFrame(rows, columns=names).astype({column: usages[column].dtype})


def smoothed(
    values: np.ndarray, weights: np.ndarray, times: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each time's weighted mean over the times near it, and the weight behind that."""
    width = max(1, SMOOTHED_OVER * np.ptp(times))
    nearness = np.exp(-0.5 * ((times[:, None] - times) / width) ** 2)
    total = nearness @ weights
    return nearness @ (weights * values) / total, total**2 / (nearness**2 @ weights)
