"""The accuracy of a sorting, from a random sample that the user has read.

The user's labels cannot give it: they were chosen, and the sorting learnt from them.
"""

import pandas as pd
from scipy.stats import binomtest

from lscnb.cache import stable_hash
from lscnb.errors import count
from lscnb.workbench.sheets import identity, marked

CHECKED_PER_PERIOD = 20
NOT_CHECKED = "The sorting has not been checked, so its accuracy is not known."


def sample_to_check(usages: pd.DataFrame) -> pd.DataFrame:
    """Random usages of each period in turn. They depend on nothing but the sentences."""
    lots = marked(usages).map(identity).map(stable_hash)
    shuffled = usages.loc[lots.drop_duplicates().sort_values().index]
    turns = shuffled.groupby(["lemma", "period"], observed=True).cumcount()
    return shuffled.loc[turns[turns < CHECKED_PER_PERIOD].sort_values(kind="stable").index]


def _read(usages: pd.DataFrame) -> pd.Series:
    return usages["checked_as"] if "checked_as" in usages else pd.Series("", usages.index)


def sorted_and_read(usages: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Each usage's sense by the sorting, and by the reader or else "".

    Once there is a check, a label does not count as sorted, or labelling the checked usages would
    hide every error.
    """
    read = _read(usages)
    if (read != "").any() and "check" in usages:
        return usages["check"].where(usages["labelled"], usages["sense"]), read
    return usages["sense"], read


def as_read(usages: pd.DataFrame) -> pd.DataFrame:
    """With the reader's sense, and no doubt, wherever a usage was checked."""
    read = _read(usages)
    senses, confidence = usages["sense"].where(read == "", read), usages["confidence"]
    return usages.assign(sense=senses, confidence=confidence.where(read == "", 1))


def sorting_accuracy(usages: pd.DataFrame) -> str:
    """In words, how often the sorting agrees with the checked sample in `checked_as`.

    Examples
    --------
    >>> usages = pd.DataFrame({"sense": list("aabb"), "checked_as": list("aaba"), "period": 1})
    >>> sorting_accuracy(usages)
    'Of 4 usages drawn at random within each period and read, 3 had been sorted
    correctly (75%; 95% interval 30% to 95%).'
    """
    sorted_as, read = sorted_and_read(usages)
    checked, right = int((read != "").sum()), int(((read != "") & (sorted_as == read)).sum())
    if not checked:
        return NOT_CHECKED
    low, high = binomtest(right, checked).proportion_ci(method="wilson")
    unread = sorted(set(usages["period"]) - set(usages["period"][read != ""]))
    return (
        f"Of {count(checked, 'usage')} drawn at random within each period and read, {right} had "
        f"been sorted correctly ({right / checked:.0%}; 95% interval {low:.0%} to {high:.0%})."
    ) + (f" None was read from {', '.join(map(str, unread))}." if unread else "")
