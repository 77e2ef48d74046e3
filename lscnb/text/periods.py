"""Periods, put in the order of time and made from spans of years or months."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations

import pandas as pd

from lscnb.errors import LscnbError, some, warn
from lscnb.text.dates import UnclearDate, When, parse_all, parse_when, parse_years

# Words that order periods, earliest first. Each line holds words of one rank.
_TIME_WORDS = [
    "ancient antique oldest earliest",
    "old older early earlier before pre past then first historical historic former start",
    "middle mid medieval mediaeval during second",
    "third",
    "new newer late later after post modern now last recent end",
    "contemporary present current today newest latest",
]
_RANK = {word: rank for rank, words in enumerate(_TIME_WORDS) for word in words.split()}
_MONTH = r"\d{4}-(0[1-9]|1[0-2])"


def time_rank(label: str) -> int | None:
    return next((_RANK[w] for w in re.findall(r"[a-z]+", label.lower()) if w in _RANK), None)


def _ranks(labels: list[str]) -> dict[str, int] | None:
    """Only if the labels differ in one word of time each, unlike "Early Modern" and "Middle"."""
    words = {label: set(re.findall(r"[^\W\d]+", label.lower())) for label in labels}
    shared = set.intersection(*words.values())
    ranks = {
        label: [_RANK.get(word) for word in label_words - shared]
        for label, label_words in words.items()
    }
    if any(len(label_ranks) != 1 or label_ranks[0] is None for label_ranks in ranks.values()):
        return None
    return {label: label_ranks[0] or 0 for label, label_ranks in ranks.items()}


def _label_order(labels: list[str]) -> list[str] | None:
    """Order labels such as "corpus2", "early" and "pre-1900" by their numbers, then words."""
    numbers = {label: [int(n) for n in re.findall(r"\d{1,18}", label)] for label in labels}
    for label_numbers in numbers.values():
        label_numbers.sort(key=lambda number: not 1000 <= number < 2200)  # a year counts first
    if not all(numbers.values()):
        numbers = dict.fromkeys(labels, [])
    keys = {label: (numbers[label], 0, list[int]()) for label in labels}
    if ranks := _ranks(labels):
        keys = {label: (numbers[label][:1], ranks[label], numbers[label]) for label in labels}
    if len({repr(key) for key in keys.values()}) < len(labels):
        return sorted(labels) if all(len(label) == 1 for label in labels) else None
    return sorted(labels, key=keys.__getitem__)


def _refuse_mixture(labels: list[str]) -> None:
    """Among years, the 14 of "late 14th c." would be taken for a year as well."""
    yearless = [label for label in labels if not re.search(r"\d{3}", label)]
    numbered = [label for label in yearless if re.search(r"\d", label)]
    if numbered and len(yearless) < len(labels) and any(map(parse_when, set(labels) - {*yearless})):
        odd = [label for label in numbered if not parse_when(label)] or yearless
        raise UnclearDate(
            f"{some(map(repr, odd))} cannot be placed among the other dates; write a year or a "
            "span such as 1375-1399",
            odd[0],
        )


def _refuse_unread_dates(labels: list[str]) -> None:
    """The numbers of "3 Brumaire 1799" do not place it in time, and its words are not known."""
    if odd := next((label for label in labels if re.search("[年년]", label)), None):
        odd = next((label for label in labels if not parse_when(label)), odd)
        raise UnclearDate(f"the date {odd!r} is not understood; write dates as 1850-12-31", odd)
    wordings = {re.sub(r"[\W\d]+", "", label.lower()) for label in labels}
    years = [re.findall(r"(?<!\d)[12]\d{3}(?!\d)", label) for label in labels]
    if len(wordings) < 2 or not all(years) or _ranks(labels):
        return
    has_day = any(re.search(r"(?<![\d-])\d\d?(?!\d)", label) for label in labels)
    if has_day or len({label_years[0] for label_years in years}) < len(labels):
        odd = next((label for label in labels if not parse_when(label)), labels[0])
        raise UnclearDate(f"the date {odd!r} is not understood; write dates as 1850-12-31", odd)


def known_order(labels: Iterable[str], day_first: bool | None = None) -> list[str] | None:
    """The distinct labels in the order of time, if they say what that is."""
    distinct = list(dict.fromkeys(labels))
    if times := parse_all(distinct, day_first):
        return sorted(distinct, key=times.__getitem__)
    _refuse_mixture(distinct)
    _refuse_unread_dates(distinct)
    return _label_order(distinct) if len(distinct) > 1 else distinct


def order_periods(labels: Iterable[str], day_first: bool | None = None) -> list[str]:
    distinct = list(dict.fromkeys(labels))
    ordered = known_order(distinct, day_first)
    if ordered is None:
        warn(
            f"The periods do not say their order in time, so it is taken as met: {some(distinct)}. "
            "For another order, put years in their place. Or give periods=, earliest first."
        )
    return ordered or distinct


def as_periods(labels: Sequence[str], day_first: bool | None = None) -> pd.Categorical:
    return pd.Categorical(labels, categories=order_periods(labels, day_first), ordered=True)


def periods_of(usages: pd.DataFrame) -> list[str]:
    """The periods that occur in a table, earliest first."""
    if "period" not in usages or usages["period"].isna().any():
        raise LscnbError("Every usage needs a period.")
    column = usages["period"]
    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered:
        return [str(period) for period in column.cat.remove_unused_categories().cat.categories]
    return order_periods(column.astype(str).unique())


def _members(name: str, present: list[str]) -> list[str]:
    if name in present:
        return [name]
    span = parse_when(name)
    times = {label: parse_when(label) or parse_when(label, day_first=False) for label in present}
    members = [
        p for p, when in times.items() if span and not span.month and when and span.holds(when)
    ]
    if not members:
        raise LscnbError(f"No usage is in the period {name!r}. The periods are {some(present)}.")
    return members


def period_sides(usages: pd.DataFrame, pair: Sequence[object] | None = None) -> pd.Series:
    """For each usage: 0 in the earlier period of the pair, 1 in the later, -1 in neither.

    A name in `pair` is a period or a span of years. The default is the first and last period.
    """
    present = periods_of(usages)
    if pair is None:
        if len(present) < 2:
            raise LscnbError(f"Change needs two periods, and there is only {some(present)}.")
        pair = present[0], present[-1]
        if len(present) > 2:
            warn(
                f"There are {len(present)} periods, so the first and last are compared: {pair[0]} "
                f"and {pair[1]}. For another pair, keep only those. Or give periods=."
            )
    if isinstance(pair, str) or len(pair) != 2:
        raise LscnbError(f"Name two periods, not {pair!r}. The periods are {some(present)}.")
    groups = [_members(str(name), present) for name in pair]
    if known_order(present):  # if not, the pair states the order
        groups.sort(key=lambda group: present.index(group[0]))
    if shared := set(groups[0]) & set(groups[1]):
        raise LscnbError(f"The two periods overlap in {some(sorted(shared))}.")
    side = {label: number for number, group in enumerate(groups) for label in group}
    return usages["period"].astype(str).map(side).fillna(-1).astype(int)


def year_spans(periods: int | Sequence[str], first: int, last: int) -> dict[str, When]:
    """Named spans of years, earliest first: those given, or steps of so many years."""
    if isinstance(periods, int):
        if periods < 1:
            raise LscnbError(f"A period is at least one year long, not {periods}.")
        starts = range(first // periods * periods, last + 1, periods)
        periods = [f"{y}-{y + periods - 1}" if periods > 1 else str(y) for y in starts]
    spans = {}
    for name in map(str, periods):
        span = parse_years(name)
        if span is None:
            raise LscnbError(f"The period {name!r} is not a year or a span such as 1850-1899.")
        spans[name] = span
    for (one, a), (other, b) in combinations(spans.items(), 2):
        if a.year <= b.last_year and b.year <= a.last_year:
            raise LscnbError(f"The periods {one} and {other} overlap.")
    return dict(sorted(spans.items(), key=lambda item: item[1]))


def month_spans(periods: int | Sequence[str]) -> dict[tuple[int, int], str]:
    """Each year and month's period, if all the periods are like "2020-01" or "2020-01/2020-03"."""
    spans: dict[tuple[int, int], str] = {}
    for name in [] if isinstance(periods, int) else sorted(map(str, periods)):
        if not re.fullmatch(rf"{_MONTH}(/{_MONTH})?", name):
            return {}
        for month in pd.period_range(name[:7], name[-7:], freq="M"):
            if (other := spans.setdefault((month.year, month.month), name)) != name:
                raise LscnbError(f"The periods {other} and {name} overlap.")
    return spans
