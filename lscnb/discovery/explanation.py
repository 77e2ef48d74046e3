"""What a word's change consists of: which of its senses moved, how far, and when."""

from typing import Any

import numpy as np
import pandas as pd

from lscnb.corpus.sources import years_of
from lscnb.discovery.induction import OTHER
from lscnb.measures.dating import date_change
from lscnb.settings import Settings

OF_SENSE = NEW_SENSE, LOST_SENSE, SHIFT = "new sense", "lost sense", "shift between senses"
PHRASE, WORD_CLASS, TOPIC = "phrase", "word class", "topic"
LEAST_MOVE = 0.2  # in a sense's share: about two standard errors, with 40 usages at each end
RARE = 0.05  # a share at which a few usages may well be errors of sorting
FEWEST_YEARS = 5  # with fewer distinct years, a change is dated by its period


def shares_at_ends(groups: np.ndarray, sides: np.ndarray) -> pd.DataFrame:
    """Give each group of usages its share `before` and `after`, and its `fate` if it moved."""
    names = np.unique(groups[sides >= 0].astype(str))
    before, after = ((groups[sides == side, None] == names).mean(axis=0) for side in (0, 1))
    has_moved = (abs(after - before) >= LEAST_MOVE) & (names != OTHER)
    cases = [~has_moved, before <= RARE, after <= RARE, after > before]
    fates = np.select(cases, ["", "gained", "lost", "rose"], "fell")
    return pd.DataFrame({"before": before, "after": after, "fate": fates}, names)


def moved_pair(shares: pd.DataFrame) -> tuple[str, str] | None:
    """Name the group that lost most and the one that gained most, if either moved."""
    gains = (shares["after"] - shares["before"]).drop(OTHER, errors="ignore")
    if len(gains) < 2 or not shares["fate"].any() or gains.max() <= 0 or gains.min() >= 0:
        return None
    return str(gains.idxmin()), str(gains.idxmax())


def describe_move(groups: np.ndarray, sides: np.ndarray) -> dict[str, Any]:
    """Give the columns of `found.words` that say which group gave way to which."""
    shares = shares_at_ends(groups, sides)
    if not (pair := moved_pair(shares)):
        return {}
    old, new = (shares.loc[name] for name in pair)
    kind = NEW_SENSE if new["fate"] == "gained" else LOST_SENSE if old["fate"] == "lost" else SHIFT
    return {
        "kind": kind,
        "from": pair[0],
        "to": pair[1],
        "before": new["before"],
        "after": new["after"],
        "from_before": old["before"],
        "from_after": old["after"],
    }


def date_move(
    usages: pd.DataFrame, lateness: np.ndarray, units: np.ndarray, settings: Settings
) -> dict[str, Any]:
    """Give `when`; and, if years are known, `year`, `earliest` and `latest`."""
    years, periods = years_of(usages), usages["period"]
    in_years = years is not None and years.nunique() >= FEWEST_YEARS
    times = years if in_years and years is not None else periods.cat.codes
    date = date_change(lateness, times.to_numpy(), units, settings.min_usages, settings.seed)
    if date is None:
        return {"when": str(periods.max())}
    dates = {"year": date.first, "earliest": date.earliest, "latest": date.latest}
    return {"when": str(periods[times == date.first].iloc[0])} | (dates if in_years else {})
