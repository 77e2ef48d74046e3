"""What a word's change consists of: which senses moved, when, and what kind of change that is."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lscnb.corpus.sources import years_of
from lscnb.discovery.breaks import date_change
from lscnb.discovery.induction import OTHER, Closeness
from lscnb.discovery.settings import Settings

NEW_SENSE, LOST_SENSE, SHIFT, NEW_COMPANY = KINDS = (
    "new sense",
    "lost sense",
    "shift between senses",
    "new company",
)
# A sense has moved if its share changed by SMALL_MOVE and FACTOR-fold, or else by LARGE_MOVE.
SMALL_MOVE, FACTOR, LARGE_MOVE = 0.1, 3, 0.25
RARE = 0.05
ONE_MEANING = 0.85  # two senses that are closer than this differ only in their company
FEWEST_YEARS = 5  # with fewer distinct years, a change is dated by its period


@dataclass(frozen=True, eq=False)
class Explanation:
    """`moves` has the `fate` of each sense that moved, and its usages `before` and `after`."""

    is_later: pd.Series
    moves: pd.DataFrame
    old: str  # the sense that lost most
    new: str  # the sense that gained most
    kind: str
    dates: dict[str, object]  # when, agreement and, if years are known, year, earliest and latest


def _fate(is_own: pd.Series, is_later: pd.Series, periods: pd.Series, settings: Settings) -> str:
    """A sense is new or gone only if it is also absent from that end of the texts."""
    has_risen = is_own[is_later].mean() > is_own[~is_later].mean()
    is_scarce, end = (~is_later, periods.min()) if has_risen else (is_later, periods.max())
    is_absent = (
        is_own[is_scarce].sum() <= settings.sense_absent
        and is_own[is_scarce].mean() <= RARE
        and not is_own[is_scarce & (periods == end)].any()
        and is_own[~is_scarce].sum() >= settings.sense_present
    )
    if has_risen:
        return "gained" if is_absent else "rose"
    return "lost" if is_absent else "fell"


def gains(senses: pd.Series, is_later: pd.Series) -> pd.Series:
    """By how much each sense's share grew."""
    table = pd.crosstab(senses, is_later, normalize="columns")
    return (table[True] - table[False]).drop(OTHER, errors="ignore")


def _moves(usages: pd.DataFrame, is_later: pd.Series, settings: Settings) -> pd.DataFrame:
    """The sense that rose most comes first, and the one that fell most last."""
    rows = {}
    for sense in gains(usages["sense"], is_later).sort_values(ascending=False).index:
        is_own = usages["sense"] == sense
        low, high = sorted([is_own[~is_later].mean(), is_own[is_later].mean()])
        if high - low >= (SMALL_MOVE if high >= FACTOR * low else LARGE_MOVE):
            fate = _fate(is_own, is_later, usages["period"], settings)
            rows[sense] = fate, is_own[~is_later].sum(), is_own[is_later].sum()
    return pd.DataFrame.from_dict(rows, orient="index", columns=["fate", "before", "after"])


def _dated(
    usages: pd.DataFrame, is_later: pd.Series, documents: pd.Series, settings: Settings
) -> tuple[pd.Series, dict[str, object]]:
    """Move the break to where the senses' shares step, which need not be between two periods."""
    years, periods = years_of(usages), usages["period"]
    in_years = years is not None and years.nunique() >= FEWEST_YEARS
    times = years if in_years and years is not None else periods.cat.codes
    lateness = usages["sense"].map(gains(usages["sense"], is_later)).fillna(0).to_numpy(float)
    date = date_change(lateness, times.to_numpy(), documents, settings.min_usages, settings.seed)
    if date is None:
        return is_later, {"when": str(periods[is_later].min()), "agreement": np.nan}
    period_of = periods.astype(str).groupby(times).first()
    agreement = (period_of[date.resampled] == period_of[date.first]).mean()
    dates = {"when": period_of[date.first], "agreement": agreement}
    if in_years:
        dates |= {"year": date.first, "earliest": date.earliest, "latest": date.latest}
    return times >= date.first, dates


def _kind(moves: pd.DataFrame, old: str, new: str, closeness: float) -> str:
    fates = moves["fate"]
    if closeness > ONE_MEANING:
        return NEW_COMPANY
    return (
        NEW_SENSE
        if fates.get(new) == "gained"
        else LOST_SENSE
        if fates.get(old) == "lost"
        else SHIFT
    )


def explain(
    usages: pd.DataFrame,
    vectors: np.ndarray,
    is_later: pd.Series,
    documents: pd.Series,
    settings: Settings,
) -> Explanation:
    """For one word's usages, with their senses, and the break that the test found."""
    is_later, dates = _dated(usages, is_later, documents, settings)
    moves, gained = _moves(usages, is_later, settings), gains(usages["sense"], is_later)
    old, new = (str(gained.idxmin()), str(gained.idxmax())) if len(gained) else (OTHER, OTHER)
    groups = [vectors[(usages["sense"] == sense).to_numpy()] for sense in (old, new)]
    is_one = old == new or min(map(len, groups)) < 2
    closeness = 1.0 if is_one else float(Closeness(0, relative=True).between(groups)[0, 1])
    return Explanation(is_later, moves, old, new, _kind(moves, old, new, closeness), dates)
