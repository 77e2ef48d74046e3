"""The random sample that a user reads, and the accuracy of a sorting by it.

The user's labels cannot give that: they were chosen, and the sorting learnt from them.

Every sentence has a fixed random number, and a period's draw is its usages in that order. So an
answer serves any later draw that reaches its usage, and counts for no draw that does not.
"""

import hashlib

import pandas as pd
from scipy.stats import binomtest

from lscnb.cache import content_key
from lscnb.discovery.correction import CANNOT_TELL, FEWEST_CHECKS, UNKNOWN, sorted_and_read
from lscnb.errors import count, some
from lscnb.workbench.sheets import identity, marked

CHECKED_PER_PERIOD = 20  # ten minutes' reading, which gives a share to about 15 points
NOT_CHECKED = "The sorting has not been checked, so its accuracy is not known."
SKIPPED, DISPUTED = "skipped", "disputed"


def usage_codes(texts: pd.Series) -> pd.Series:
    """Each marked sentence's random number. The letter keeps a spreadsheet from rounding it."""

    def code(text: str) -> str:
        return "u" + hashlib.blake2b(f"0 {identity(text)}".encode(), digest_size=7).hexdigest()

    return texts.map(code).astype(str)


def is_reprint(usages: pd.DataFrame) -> pd.Series:
    """For usages in the order of time."""
    return usages[["lemma"]].assign(usage=usage_codes(marked(usages))).duplicated()


def in_drawn_order(usages: pd.DataFrame) -> pd.DataFrame:
    """Each period in turn. `order` counts within a `draw`, which is from `drawn_from` usages."""
    usages = usages.assign(usage=usage_codes(marked(usages)))
    usages = usages[~usages.duplicated(["lemma", "usage"])].sort_values("usage")
    draws = usages.groupby(["lemma", "period"], observed=True)["usage"]
    return usages.assign(
        order=draws.cumcount() + 1,
        drawn_from=draws.transform("size"),
        draw=draws.transform(lambda own: "d" + content_key(list(own))[:10]),
    ).sort_values("order", kind="stable")


def sample_to_check(usages: pd.DataFrame, per_period: int = CHECKED_PER_PERIOD) -> pd.DataFrame:
    """Random usages of each period in turn, with the `chance` that each had of being drawn."""
    drawn = in_drawn_order(usages)
    drawn = drawn[drawn["order"] <= per_period]
    return drawn.assign(chance=(per_period / drawn["drawn_from"]).clip(upper=1).round(4))


def counted(drawn: pd.DataFrame, answers: pd.Series, is_from_this_draw: pd.Series) -> pd.Series:
    """Which of the usages `in_drawn_order` are in the sample, as far as the reader has come.

    That is up to the last answer that was given to this draw, and then to the first blank.
    """
    is_given = (answers != "") & is_from_this_draw
    is_passed = is_given[::-1].cummax()[::-1] & is_given.groupby(drawn["draw"]).transform("any")
    return (is_passed | (answers != "")).groupby(drawn["draw"]).cummin()


def as_read(usages: pd.DataFrame) -> pd.DataFrame:
    """With the reader's sense, and no doubt, wherever a usage was checked."""
    _, read = sorted_and_read(usages)
    is_open = read.isin(["", UNKNOWN])
    senses, confidence = usages["sense"].where(is_open, read), usages["confidence"]
    return usages.assign(sense=senses.astype(str), confidence=confidence.where(is_open, 1))


def _unknown_answers(usages: pd.DataFrame) -> str:
    gaps = usages.get("check_gap", pd.Series(dtype=str))
    numbers = {
        "could not be told": (usages["checked_as"] == CANNOT_TELL).sum(),
        "were skipped": (gaps == SKIPPED).sum(),
        "are disputed between the readers": (gaps == DISPUTED).sum(),
    }
    return " and ".join(f"{number} {what}" for what, number in numbers.items() if number)


def sorting_accuracy(usages: pd.DataFrame) -> str:
    """In words, how often the sorting agrees with the checked sample in `checked_as`.

    Examples
    --------
    >>> usages = pd.DataFrame({"sense": list("aabb"), "checked_as": list("aaba"), "period": 1})
    >>> sorting_accuracy(usages)
    'Of 4 usages in a random sample stratified by period, 3 had been sorted
    correctly (75%; 95% interval 30% to 95%).'
    """
    sorted_as, read = sorted_and_read(usages)
    drawn, unknown = int((read != "").sum()), int((read == UNKNOWN).sum())
    right = int(((read != "") & (sorted_as == read)).sum())
    if not drawn:
        return NOT_CHECKED
    low = binomtest(right, drawn).proportion_ci(method="wilson").low
    high = binomtest(right + unknown, drawn).proportion_ci(method="wilson").high
    interval = f"95% interval {low:.0%} to {high:.0%}"
    sample = f"{count(drawn, 'usage')} in a random sample stratified by period"
    if unknown:
        text = (
            f"Of {sample}, {_unknown_answers(usages)}. Of the "
            f"other {drawn - unknown}, {right} had been sorted correctly, so the accuracy is "
            f"between {right / drawn:.0%} and {(right + unknown) / drawn:.0%} ({interval})."
        )
    else:
        text = f"Of {sample}, {right} had been sorted correctly ({right / drawn:.0%}; {interval})."
    unread = sorted(set(usages["period"]) - set(usages["period"][read != ""]))
    return text + (f" None was read from {some(unread, 20)}." if unread else "")


def uncorrected_periods(usages: pd.DataFrame) -> list[str]:
    """Those with too few answers to correct their shares."""
    originals = usages[~usages["is_reprint"]] if "is_reprint" in usages else usages
    is_known = ~sorted_and_read(originals)[1].isin(["", UNKNOWN])
    by_period = is_known.groupby(originals["period"], observed=True).agg(["sum", "size"])
    return list(by_period.index[by_period["sum"] < by_period["size"].clip(upper=FEWEST_CHECKS)])
