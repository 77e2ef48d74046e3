"""Periods and dates in their usual spellings, put in the order of time."""

import functools
import re
import time
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import combinations
from typing import Any

import pandas as pd
from dateutil import parser

from lscnb.errors import LscnbError, some, warn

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

# A header such as "text_year" or "doc.date", without its punctuation.
DATE_PATTERN = r"(text|doc|document|pub|publication|bibl|meta|article)+(year|date|period|decade)"

_YEAR = r"(?:(?:c\.?|ca\.?|circa|ad|a\.d\.) ?)?(-?\d{1,4})\??( ?b\.?c\.?e?\.?| ?a\.?d\.?| ?ce)?"
_UNDATED = re.compile(
    r"\W*(n\W*[da]|s\W*[da]|o\W*j|no\W*date|undated|unknown|unbekannt|none|null|nan|0{4}|x{4})?\W*",
    re.IGNORECASE,
)
_TIME_OF_DAY = re.compile(r"[t ]\d{1,2}:\d\d.*?(?=(?<![\s\d:][+-]) [12]\d{3}$|$)")
# As catalogues write a year: [1851?], 1951., ©1950, 1850 [i.e. 1851], [185-], 18uu, 1851~
_CATALOGUE_SIGNS = re.compile(r"^.*i\.e\.|[\[\]©~]|(?<=[\dxu-])\?|(?<=\d{4})[.;]$|between ")
_UNKNOWN_DIGITS = re.compile(r"(?=.{4}$)(\d{2,3})([-xu]+)")
_CJK_DATE = re.compile(r"(\d{3,4}) ?[年년](?: ?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일号].*)?)?")
_CJK_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")
_MONTH_LANGUAGES = "fr de es it pt nl sv nb da fi pl cs ru uk tr el hu ro ca"
_MONTH = r"\d{4}-(0[1-9]|1[0-2])"
_SEASON = r"(?:spring|summer|autumn|fall|winter)"
_SEVERAL_MONTHS = re.compile(r"\b([a-z]{3,9})[-/][a-z]{3,9}\b")  # an issue of "Mar-Apr"
_NUMERIC_DATE = re.compile(r"(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d\d)")


class UnclearDate(LscnbError):
    """A date that can be read in several ways. The caller knows its row, and names it."""

    def __init__(self, message: str, label: str = "") -> None:
        super().__init__(message)
        self.label = label


@dataclass(frozen=True, order=True)
class When:
    """A stretch of time, from a day (0 where unknown) to the end of a year."""

    year: int
    month: int = 0
    day: int = 0
    years: int = 1

    @property
    def last_year(self) -> int:
        return self.year + self.years - 1

    def holds(self, other: "When") -> bool:
        return self.year <= other.year and other.last_year <= self.last_year


def _signed(digits: str, era: str | None) -> int:
    return -int(digits) if era and "b" in era else int(digits)


def _day(year: str, month: str, day: str | None) -> When | None:
    """Catalogues write an unknown month or day as 00."""
    valid = int(month) <= 12 and int(day or 0) <= 31 and (int(month) or day == "00")
    return When(int(year), int(month), int(day or 0)) if valid else None


def _year_span(text: str) -> When | None:
    if match := re.fullmatch(_YEAR, text):
        return When(_signed(*match.groups()))
    if match := _UNKNOWN_DIGITS.fullmatch(text):
        return When(int(match[1].ljust(4, "0")), years=10 ** len(match[2]))
    if match := re.fullmatch(r"(?:the )?(\d{3}0)(?:['’]?s|er|年代)", text):
        return When(int(match[1]), years=10)
    if match := re.fullmatch(
        r"(\d\d?)(?:st|nd|rd|th|\.)[ -]?(?:century|cent\.?|c\.?|jh\.?|jahrhundert)( bce?)?",
        text,
    ):
        return When(-int(match[1]) * 100 if match[2] else int(match[1]) * 100 - 100, years=100)
    if match := re.fullmatch(rf"{_YEAR} ?(?:-|to|and|_|/|\.\.) ?{_YEAR}", text):
        first, last = _signed(match[1], match[2] or match[4]), _signed(match[3], match[4])
        if first >= 1000 and len(match[3]) == 2:
            last += first // 100 * 100
            last += 100 if first - last > 80 else 0  # 1999/00
        if first <= last:
            return When(first, years=last - first + 1)
    return None


@functools.cache
def _foreign_parser() -> Any:
    from dateparser.date import DateDataParser

    settings = {"REQUIRE_PARTS": ["month", "year"], "PARSERS": ["absolute-time"]}
    return DateDataParser(languages=_MONTH_LANGUAGES.split(), settings=settings)


def _foreign_month(text: str) -> When | None:
    """A short word beside a bare year, as in "set 1850", is a label and no abbreviated month."""
    if re.fullmatch(r"\w{1,3} \d{4}", text) and not text.startswith(("mai", "maj", "mei")):
        return None
    found = _foreign_parser().get_date_data(text)
    if not (date := found.date_obj) or str(date.year) not in text:
        return None
    return When(date.year, date.month, date.day if found.period == "day" else 0)


@functools.lru_cache(maxsize=1 << 16)
def _named_month(text: str) -> When | None:
    text = _SEVERAL_MONTHS.sub(r"\1", text)
    if match := re.fullmatch(rf"{_SEASON} (\d{{4}})|(\d{{4}}) {_SEASON}", text):
        return When(int(match[1] or match[2]))
    if len(text) > 40 or not re.search(r"\d{4}", text) or not re.search(r"[^\W\d]{3}", text):
        return None
    try:
        one, other = (
            parser.parse(text, default=pd.Timestamp(2000 + n, n, n).to_pydatetime(), ignoretz=True)
            for n in (1, 3)
        )
    except (ValueError, ArithmeticError):
        return _foreign_month(text)
    if (one.year, one.month) != (other.year, other.month):
        return None
    return When(one.year, one.month, one.day if one.day == other.day else 0)


def _in_digits(text: str) -> str:
    """From "一九五四年九月二十三日" to "1954年9月23日"."""
    text = unicodedata.normalize("NFKC", text).translate(_CJK_DIGITS)
    return re.sub(r"(\d?)十(\d?)", lambda tens: (tens[1] or "1") + (tens[2] or "0"), text)


def _tidy(label: str) -> str:
    text = _TIME_OF_DAY.sub("", re.sub("[–—−‑]", "-", label.strip().lower())).rstrip(",")
    if not text.isascii() and (match := _CJK_DATE.fullmatch(_in_digits(text))):
        return "-".join(filter(None, match.groups()))
    return _CATALOGUE_SIGNS.sub("", text).strip()


def parse_when(label: str, *, day_first: bool = True) -> When | None:
    """The time that a label names, or None if it names none."""
    text = _tidy(label)
    if match := re.fullmatch(r"(\d{4})([./-])(\d\d?)(?:\2(\d\d?))?", text):
        is_session = match[2] == "/" and not match[4] and int(match[3]) == (int(match[1]) + 1) % 100
        return (None if is_session else _day(*match.group(1, 3, 4))) or _year_span(text)
    if match := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        return _day(*match.groups())
    if (match := _NUMERIC_DATE.fullmatch(text)) and len(match[4]) == 4:
        day, month = (match[1], match[3]) if day_first else (match[3], match[1])
        return _day(match[4], month, day)
    if match := re.fullmatch(r"(\d\d?)[./](\d{4})", text):
        return _day(match[2], match[1], None)
    return _year_span(text) or _named_month(text)


def period_label(cell: str) -> str:
    """Undo what programs do to a date: 1850.0 and 1,850 are 1850, and a Unix time is its day."""
    unix = re.fullmatch(r"(\d{9,10})(?:\.\d+)?|(\d{10})\d{3}", cell)  # seconds, or milliseconds
    if unix and (seconds := int(unix[1] or unix[2])) <= time.time():
        return datetime.fromtimestamp(seconds, UTC).date().isoformat()
    match = re.fullmatch(r"(\d+)[.,]00?|([12])[,.' ](\d{3})(?:[.,]00?)?", cell)
    return "".join(filter(None, match.groups())) if match else cell


def is_undated(label: str) -> bool:
    """Whether a label is empty, or says that the date is not known."""
    return bool(_UNDATED.fullmatch(label))


def _as_sessions(times: dict[str, When]) -> dict[str, When]:
    """Among spans of years, or others like it, "1905-06" is two years and no month."""
    texts = {label: _tidy(label) for label in times}
    spans = {
        label: span
        for label, text in texts.items()
        if re.fullmatch(r"\d{4}-\d\d", text) and (span := _year_span(text)) and span.years > 1
    }
    others = [when for label, when in times.items() if label not in spans]
    if any(when.month for when in others):
        return times
    has_spans = any(when.years > 1 for when in times.values())
    are_all_sessions = len(spans) > 1 and all(span.years == 2 for span in spans.values())
    return times | spans if has_spans or are_all_sessions else times


def parse_all(
    labels: Sequence[str], day_first: bool | None = None, *, by_month: bool = False
) -> dict[str, When] | None:
    """The time of every label, or None unless all have one. One date format holds for all.

    Day and month may be unclear if that leaves the order alone, unless the months are wanted.
    """
    for label in labels:
        if (match := _NUMERIC_DATE.fullmatch(_tidy(label))) and len(match[4]) == 2:
            message = f"the date {label!r} does not say its century; write the whole year"
            raise UnclearDate(message, label)
    readings = []
    for order in (True, False) if day_first is None else (day_first,):
        times = {label: when for label in labels if (when := parse_when(label, day_first=order))}
        if len(times) == len(set(labels)):
            readings.append(_as_sessions(times))
    orders = [sorted(times, key=times.__getitem__) for times in readings]
    if len(orders) == 2 and (readings[0] != readings[1] if by_month else orders[0] != orders[1]):
        label = next(label for label in labels if readings[0][label] != readings[1][label])
        if "." not in label:  # nobody writes month.day.year
            raise UnclearDate(
                f"the date {label!r} can be day/month or month/day, and that changes the "
                f"{'months' if by_month else 'order'}; write dates as 1850-12-31. "
                "Or give day_first=",
                label,
            )
    return readings[0] if readings else None


def time_rank(label: str) -> int | None:
    return next((_RANK[w] for w in re.findall(r"[a-z]+", label.lower()) if w in _RANK), None)


def _ranks(labels: list[str]) -> dict[str, int] | None:
    """Only if the labels differ in one word of time each, unlike "Early Modern" and "Middle"."""
    words = {label: set(re.findall(r"[^\W\d]+", label.lower())) for label in labels}
    shared = set.intersection(*words.values())
    ranks = {label: [_RANK.get(word) for word in own - shared] for label, own in words.items()}
    if any(len(own) != 1 or own[0] is None for own in ranks.values()):
        return None
    return {label: own[0] or 0 for label, own in ranks.items()}


def _label_order(labels: list[str]) -> list[str] | None:
    """Order labels such as "corpus2", "early" and "pre-1900" by their numbers, then words."""
    numbers = {label: [int(n) for n in re.findall(r"\d{1,18}", label)] for label in labels}
    for own in numbers.values():
        own.sort(key=lambda number: not 1000 <= number < 2200)  # a year counts first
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
    if has_day or len({own[0] for own in years}) < len(labels):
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


def span_of_year(spans: dict[str, When]) -> dict[int, str]:
    return {y: name for name, span in spans.items() for y in range(span.year, span.last_year + 1)}


def year_spans(periods: int | Sequence[str], first: int, last: int) -> dict[str, When]:
    """Named spans of years, earliest first: those given, or steps of so many years."""
    if isinstance(periods, int):
        if periods < 1:
            raise LscnbError(f"A period is at least one year long, not {periods}.")
        starts = range(first // periods * periods, last + 1, periods)
        periods = [f"{y}-{y + periods - 1}" if periods > 1 else str(y) for y in starts]
    spans = {}
    for name in map(str, periods):
        span = _year_span(_tidy(name))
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
