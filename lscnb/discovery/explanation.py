"""What a word's change consists of: which senses moved, how far, and when."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lscnb.corpus.sources import years_of
from lscnb.discovery.dating import date_change
from lscnb.discovery.induction import OTHER
from lscnb.discovery.settings import Settings

NEW_SENSE, LOST_SENSE, SHIFT, NEW_COMPANY, NEW_CLASS = (
    "new sense",
    "lost sense",
    "shift between senses",
    "new company",
    "word class",
)
LEAST_MOVE = 0.15  # in a sense's share: about two standard errors, with 40 usages at each end
RARE = 0.05  # a share at which a few usages may well be errors of sorting
FEWEST_YEARS = 5  # with fewer distinct years, a change is dated by its period


@dataclass(frozen=True, eq=False)
class Explanation:
    """`shares` has each sense's usages `before` and `after`, and its `fate` if it moved."""

    shares: pd.DataFrame
    old: str  # the sense that lost most
    new: str  # the sense that gained most

    @property
    def has_moved(self) -> bool:
        return self.old != self.new and (self.shares["fate"] != "").any()

    @property
    def kind(self) -> str:
        if not self.has_moved:
            return NEW_COMPANY
        if self.shares["fate"][self.new] == "gained":
            return NEW_SENSE
        return LOST_SENSE if self.shares["fate"][self.old] == "lost" else SHIFT

    def share(self, sense: str, end: str) -> float:
        return self.shares[end][sense] / self.shares[end].sum()


def explain(senses: pd.Series, is_later: pd.Series, settings: Settings) -> Explanation:
    """For the usages of one word at its two ends."""
    by_end = {"before": senses[~is_later].value_counts(), "after": senses[is_later].value_counts()}
    counts = pd.DataFrame(by_end).fillna(0).astype(int).sort_index()
    shares = counts / counts.sum()
    gains = (shares["after"] - shares["before"]).drop(OTHER, errors="ignore")
    is_absent = (counts.min(axis=1) <= settings.sense_absent) & (shares.min(axis=1) <= RARE)
    is_absent &= counts.max(axis=1) >= settings.sense_present
    fates = pd.Series("", counts.index)
    for sense, gain in gains[gains.abs() >= LEAST_MOVE].items():
        names = ("gained", "lost") if is_absent[sense] else ("rose", "fell")
        fates[sense] = names[int(gain < 0)]
    old, new = (str(gains.idxmin()), str(gains.idxmax())) if len(gains) else (OTHER, OTHER)
    return Explanation(counts.assign(fate=fates), old, new)


def dates_of(
    usages: pd.DataFrame, lateness: np.ndarray, units: np.ndarray, settings: Settings
) -> dict[str, object]:
    """`when` and `agreement`; and if years are known, `year`, `earliest` and `latest`."""
    years, periods = years_of(usages), usages["period"]
    in_years = years is not None and years.nunique() >= FEWEST_YEARS
    times = years if in_years and years is not None else periods.cat.codes
    date = date_change(lateness, times.to_numpy(), units, settings.min_usages, settings.seed)
    if date is None:
        return {"when": str(periods.max()), "agreement": np.nan}
    period_of = periods.astype(str).groupby(times).first()
    agreement = (period_of[date.resampled] == period_of[date.first]).mean()
    dates = {"when": period_of[date.first], "agreement": agreement}
    if in_years:
        dates |= {"year": date.first, "earliest": date.earliest, "latest": date.latest}
    return dates
