"""The random sample that is read to check a sorting, and what the answers show.

The user's labels cannot give the accuracy: they were chosen, and the sorter learnt from them.
Every sentence has a fixed random number, and a period's draw is its usages in that order. So an
answer serves any later draw that reaches its usage, and counts for no draw that does not.
"""

import hashlib

import numpy as np
import pandas as pd

from lscnb.annotation.anchors import identity, marked
from lscnb.cache import content_key
from lscnb.errors import count, some
from lscnb.measures.agreement import alpha_interval, krippendorff_alpha
from lscnb.measures.proportions import wilson
from lscnb.senses.marks import CANNOT_TELL, UNSORTED
from lscnb.senses.shares import draw_weights

NOT_CHECKED = "The sorting has not been checked, so its accuracy is not known."
FIRST_READER = "first reader"


def _random_number(text: str) -> str:
    return "u" + hashlib.blake2b(f"0 {identity(text)}".encode(), digest_size=7).hexdigest()


def in_drawn_order(usages: pd.DataFrame) -> pd.DataFrame:
    """Take each period in turn. `order` counts within a `draw` from `drawn_from` usages."""
    usages = usages[~usages["is_reprint"]].assign(usage=lambda u: marked(u).map(_random_number))
    usages = usages.sort_values("usage")
    draws = usages.groupby("period", observed=True)["usage"]
    return usages.assign(
        order=draws.cumcount() + 1,
        drawn_from=draws.transform("size"),
        draw=draws.transform(lambda numbers: "d" + content_key(list(numbers))[:10]),
    ).sort_values("order", kind="stable")


def counted(drawn: pd.DataFrame, answers: pd.Series, draws: pd.Series) -> pd.Series:
    """Mark the usages that are in the sample, as far as the reader has come.

    That is up to the last answer that was given to this draw, and then to the first blank.
    """
    is_given = (answers != "") & (draws == drawn["draw"])
    is_passed = is_given[::-1].groupby(drawn["draw"]).cummax()[::-1]
    return (is_passed | (answers != "")).groupby(drawn["draw"]).cummin()


def accuracy_interval(usages: pd.DataFrame) -> tuple[float, float, float, float]:
    """Give the least and most accuracy that the answers allow, and a 95% interval around them.

    Each answer stands for as many usages as its period has for each drawn one.
    """
    answers = usages["checked_as"].to_numpy(object)
    is_counted = (answers != "") & (usages["sorted_as"] != UNSORTED).to_numpy()
    weights, answers = draw_weights(usages, answers != "")[is_counted], answers[is_counted]
    is_right = usages["sorted_as"].to_numpy(object)[is_counted] == answers
    least, most = (
        np.average(x, weights=weights) for x in (is_right, is_right | (answers == CANNOT_TELL))
    )
    size = weights.sum() ** 2 / (weights**2).sum()  # Kish's effective size
    return least, most, float(wilson(least, size)[0]), float(wilson(most, size)[1])


def _worst_sense(drawn: pd.DataFrame) -> str:
    """Name the sense that was given wrongly most often, which the whole accuracy can hide."""
    told = drawn[drawn["checked_as"] != CANNOT_TELL]
    wrong = (
        (told["sorted_as"] != told["checked_as"]).groupby(told["sorted_as"]).agg(["sum", "size"])
    )
    if not wrong["sum"].any():
        return ""
    sense = wrong["sum"].idxmax()
    errors, size = wrong.loc[sense]
    return f" Most errors were in “{sense}”: {errors} of the {size} that had been sorted into it."


def sorting_accuracy(usages: pd.DataFrame) -> str:
    """Say how often the sorting agrees with the checked sample."""
    usages = usages[~usages["is_reprint"]]
    drawn = usages[usages["checked_as"] != ""]
    was_sorted = drawn[drawn["sorted_as"] != UNSORTED]
    if was_sorted.empty:
        return NOT_CHECKED
    least, most, low, high = accuracy_interval(usages)
    right = (was_sorted["sorted_as"] == was_sorted["checked_as"]).sum()
    text = f"Of {count(len(drawn), 'usage')} in a random sample stratified by period, "
    if unsorted := len(drawn) - len(was_sorted):
        text += f"{unsorted} had been left unsorted, and of the others "
    text += f"{right} ({right / len(was_sorted):.0%}) had been sorted correctly"
    if unknown := (was_sorted["checked_as"] == CANNOT_TELL).sum():
        text += f" and {unknown} had no known sense (undecidable, skipped or disputed)"
    value = f"between {least:.0%} and {most:.0%}" if most - least >= 0.01 else f"{least:.0%}"
    text += (
        f". Weighted by the periods' sizes, the accuracy is {value} "
        f"(95% interval {low:.0%} to {high:.0%})."
    )
    text += _worst_sense(was_sorted)
    if labelled := was_sorted["labelled"].sum():
        text += f" For {labelled} that had been labelled, this scores the sense before that label."
    unread = sorted(set(usages["period"]) - set(drawn["period"]))
    return text + (f" No usage was read from {some(unread, 20)}." if unread else "")


def describe_agreement(answers: pd.DataFrame, settled: pd.Series) -> str:
    """Say how well the readers agree, from a column of first answers for each."""
    answers = answers.mask(answers == "")
    answers = answers[answers.count(axis=1) > 1].dropna(axis=1, how="all")
    if answers.empty:
        return ""
    counts = answers.apply(pd.Series.value_counts, axis=1).fillna(0).to_numpy(int)
    strength = "alpha is undefined"
    if counts.shape[1] > 1:
        low, high = alpha_interval(counts)
        alpha = krippendorff_alpha(counts)
        strength = f"Krippendorff's alpha {alpha:.2f}, 95% interval {low:.2f} to {high:.2f}"
    disputed = answers.index[answers.nunique(axis=1) > 1]
    text = (
        f"{count(len(answers), 'usage')} had independent answers from {answers.shape[1]} readers, "
        f"who agreed on {len(answers) - len(disputed)} ({strength})."
    )
    if disputed.empty:
        return text
    resolved = (settled[disputed] != "").sum()
    amount = {0: "none", len(disputed): "all"}.get(resolved, resolved)
    return f"{text} They then settled {amount} of the other {len(disputed)}."
