"""The share of each sense in a period or any other group, with an interval."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from lscnb.corpus.sources import column_named, documents_of
from lscnb.discovery.correction import FEWEST_CHECKS, UNKNOWN, Checks, sorted_and_read
from lscnb.errors import TooFewUsagesWarning, some, warn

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


def _worth(is_sense: np.ndarray, documents: np.ndarray, reliability: float = 1) -> float:
    """The number of independent usages that these are worth.

    Errors of sorting hide how alike a document's usages are, by as much as `reliability` says.
    """
    sizes, size = np.bincount(documents), len(documents)
    excess = size / _effective_size(np.bincount(documents, is_sense), sizes) - 1
    worth = max(
        size / (1 + excess / reliability), min(size / (1 + excess), size**2 / (sizes**2).sum())
    )
    return worth * _for_few_documents(sizes)


def _checked_interval(checks: Checks, sense: str, worth: float) -> tuple[float, float]:
    """Wilson's, for as many usages as would be this uncertain.

    An unknown answer counts against the sense for the lower end, and for it for the upper one.
    """
    ends = []
    for end, is_sense in enumerate(
        [checks.answers == sense, np.isin(checks.answers, [sense, UNKNOWN])]
    ):
        share, variance = checks.estimate(is_sense, sense)
        smoothed_share = (share * len(checks) + 0.5) / (len(checks) + 1)
        size = 1 / (1 / worth + variance / (smoothed_share * (1 - smoothed_share)))
        ends.append(float(wilson(share, size)[end]))
    return ends[0], ends[1]


def _share(sense: str, checks: Checks, documents: np.ndarray) -> tuple:
    """The share, its interval, and the number of independent usages that it is worth."""
    is_sense = checks.sorted_as == sense
    share, worth = is_sense.mean(), _worth(is_sense, documents)
    low, high = wilson(share, worth)
    if not len(checks):
        return share, low, high, worth
    true_worth = _worth(checks.as_read() == sense, documents, checks.reliability(sense))
    checked_low, checked_high = _checked_interval(checks, sense, true_worth)
    if not checks.are_enough:
        return share, min(low, checked_low), max(high, checked_high), worth
    known = checks.without_unknown()
    share, variance = known.estimate(known.answers == sense, sense)
    worth = 1 / (1 / true_worth + 4 * variance)
    return share, min(share, checked_low), max(share, checked_high), worth


def _units(usages: pd.DataFrame) -> np.ndarray:
    is_alone = "independent_unit" in usages and (usages["independent_unit"] == "usage").all()
    return np.arange(len(usages)) if is_alone else documents_of(usages).factorize()[0]


def _weights(usages: pd.DataFrame, is_drawn: np.ndarray) -> np.ndarray:
    """How many usages each drawn one stands for, since each period has a draw of its own."""
    periods = usages["period"].to_numpy() if "period" in usages else np.zeros(len(usages))
    return 1 / pd.Series(is_drawn).groupby(periods).transform("mean").clip(lower=1e-12).to_numpy()


def sense_shares(usages: pd.DataFrame, by: str = "period") -> pd.DataFrame:
    """A row per word, group and sense: its usages, its share, and a 95% interval of that.

    The interval is Wilson's, widened where the usages of one document go together. If a random
    sample has been read, and its senses are in `checked_as`, intervals allow for the errors of
    sorting that it shows. A group with ten such answers or more also has its shares `corrected`.
    A row that `is_reprint` is not counted.

    Examples
    --------
    >>> usages = pd.DataFrame({"lemma": "car", "id": range(4), "period": "1900"})
    >>> usages["sense"] = ["motor", "motor", "motor", "rail"]
    >>> sense_shares(usages)[["sense", "share", "low", "high"]].round(2)
       sense  share   low  high
    0  motor   0.75  0.30  0.95
    1   rail   0.25  0.05  0.70
    """
    column, rows = column_named(usages, by), []
    originals = usages[~usages["is_reprint"]] if "is_reprint" in usages else usages
    for lemma, own in originals.groupby("lemma", sort=False, observed=True):
        sorted_as, answers = (senses.to_numpy(object) for senses in sorted_and_read(own))
        senses = sorted({*sorted_as, *answers} - {"", UNKNOWN})
        units, weights = _units(own), _weights(own, answers != "")
        for group, places in own.groupby(column, observed=True, dropna=False).indices.items():
            checks = Checks.among(sorted_as[places], answers[places], weights[places])
            documents = np.unique(units[places], return_inverse=True)[1]
            for sense in senses:
                number, share = (checks.sorted_as == sense).sum(), _share(sense, checks, documents)
                rows.append((lemma, group, sense, number, *share, len(checks), checks.are_enough))
    names = ["lemma", column, "sense", "usages", "share", "low", "high", "worth", "checked"]
    table = pd.DataFrame(rows, columns=[*names, "corrected"]).astype({column: usages[column].dtype})
    if len(few := table[(table["checked"] > 0) & ~table["corrected"].astype(bool)]):
        warn(
            f"Too few usages of {some(few['lemma'].unique())} have been checked in "
            f"{some(few[column].unique())}, so those shares are not corrected. That takes "
            f"{FEWEST_CHECKS} answers in each.",
            TooFewUsagesWarning,
        )
    return table


def smoothed(
    values: np.ndarray, weights: np.ndarray, times: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each time's weighted mean over the times near it, and the weight behind that."""
    width = max(1, SMOOTHED_OVER * np.ptp(times))
    nearness = np.exp(-0.5 * ((times[:, None] - times) / width) ** 2)
    total = nearness @ weights
    return nearness @ (weights * values) / total, total**2 / (nearness**2 @ weights)
