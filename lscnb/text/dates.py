"""Dates and spans of years, read from their usual spellings."""

import functools
import re
import time
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from lscnb.errors import LscnbError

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
_MONTH_LANGUAGES = "en fr de es it pt nl sv nb da fi pl cs ru uk tr el hu ro ca"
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
def _month_parser() -> Any:
    from dateparser.date import DateDataParser

    settings = {"REQUIRE_PARTS": ["month", "year"], "PARSERS": ["absolute-time"]}
    languages = _MONTH_LANGUAGES.split()
    return DateDataParser(
        languages, try_previous_locales=False, use_given_order=True, settings=settings
    )


@functools.lru_cache(maxsize=1 << 16)
def _named_month(text: str) -> When | None:
    text = _SEVERAL_MONTHS.sub(r"\1", text)
    if match := re.fullmatch(rf"{_SEASON} (\d{{4}})|(\d{{4}}) {_SEASON}", text):
        return When(int(match[1] or match[2]))
    if len(text) > 40 or not re.search(r"\d{4}", text) or not re.search(r"[^\W\d]{3}", text):
        return None
    found = _month_parser().get_date_data(text)
    if not (date := found.date_obj) or str(date.year) not in text:
        return None
    # A short foreign word beside a bare year, as in "set 1850", is a label and no month.
    is_short = re.fullmatch(r"\w{1,3} \d{4}", text) and not text.startswith(("mai", "maj", "mei"))
    if is_short and found.locale != "en":
        return None
    return When(date.year, date.month, date.day if found.period == "day" else 0)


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


def parse_years(label: str) -> When | None:
    """As `parse_when`, but "1905-06" is two years, and months and days are not read."""
    return _year_span(_tidy(label))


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
