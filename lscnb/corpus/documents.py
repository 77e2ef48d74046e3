"""A corpus: a table of dated documents whose texts are streamed when asked for."""

import functools
import hashlib
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

import pandas as pd

from lscnb.cache import content_key
from lscnb.errors import LscnbError, count, some, warn
from lscnb.files.tagged import TaggedText
from lscnb.text.dates import UnclearDate, When, parse_all, parse_when
from lscnb.text.periods import known_order, month_spans, order_periods, year_spans

# Given the ids wanted, yields (id, paragraph), each document's paragraphs together.
ParagraphSource = Callable[[Collection[str]], Iterator[tuple[str, str]]]


class Excerpt(str):
    """A usage's context from a table, which is kept whole even if it has several sentences."""


@dataclass(frozen=True, eq=False)
class Corpus:
    """`documents` has the columns id, date, year and period, then the corpus's own metadata.

    The period is the date as written, until `in_periods` groups the years.
    """

    DESCRIPTION: ClassVar = ("name", "language", "dated_by", "day_first", "roles", "taken_out")

    name: str
    documents: pd.DataFrame = field(repr=False)
    reader: ParagraphSource = field(repr=False)
    language: str | None = None
    dated_by: str = "a column of dates"
    day_first: bool | None = None
    roles: dict[str, str] = field(default_factory=dict)  # the header that was taken for each
    # The id and date of a text, a kind of thing that was taken out of it, and its number of words.
    # A text that was set aside whole has no id here.
    taken_out: list[tuple[str, str, str, int]] = field(default_factory=list, repr=False)
    targets: pd.DataFrame | None = field(default=None, repr=False)  # of a table of usages
    reopen: Callable[[], "Corpus | None"] | None = field(default=None, repr=False)  # if changed
    steps: tuple[Callable[["Corpus"], "Corpus"], ...] = field(default=(), repr=False)

    def __len__(self) -> int:
        return len(self.documents)

    def paragraphs(self) -> Iterator[tuple[str, str]]:
        """Yield (document id, paragraph)."""
        return self.reader(set(self.documents["id"]))

    def current(self) -> "Corpus":
        """The corpus as its files now are, with the same choice of documents and periods."""
        fresh = self.reopen() if self.reopen else None
        if fresh is None:
            return self
        for step in self.steps:
            fresh = step(fresh)
        return replace(fresh, language=self.language or fresh.language)

    def select(self, wanted: pd.Series) -> "Corpus":
        """The documents for which a mask is true."""
        left_out = set(self.documents["id"][~wanted])

        def again(corpus: Corpus) -> Corpus:
            return corpus.select(~corpus.documents["id"].isin(left_out))

        documents = self.documents[wanted].reset_index(drop=True)
        return replace(self, documents=documents, steps=(*self.steps, again))

    def times(self) -> dict[str, When]:
        """The stretch of time that each distinct date names. Some dates may name none."""
        return _times(self.documents["date"], self.day_first)

    def years(self) -> pd.Series:
        """The first year of each document that has a date in years."""
        if not (times := self.times()):
            periods = some(self.documents["period"].cat.categories)
            raise LscnbError(f"{self.name} has periods ({periods}) but no years.")
        years = self.documents["date"].map({date: when.year for date, when in times.items()})
        return years.dropna().astype(int)

    def months(self) -> pd.Series:
        """Each document's year and month, which is 0 if it is not known."""
        try:
            times = (
                parse_all(list(self.documents["date"].unique()), self.day_first, by_month=True)
                or {}
            )
        except UnclearDate as error:
            raise LscnbError(f"{self.name}: {error}.") from None
        return self.documents["date"].map({date: (t.year, t.month) for date, t in times.items()})

    def in_periods(self, periods: int | Sequence[str] | None) -> "Corpus":
        """Group documents into spans such as "1850-1899" or "2020-01", or steps of years."""
        if periods is None:
            return self
        again = functools.partial(Corpus.in_periods, periods=periods)
        return replace(self._grouped(periods), steps=(*self.steps, again))

    def _grouped(self, periods: int | Sequence[str]) -> "Corpus":
        labels = self.documents["period"].astype(str)
        if not isinstance(periods, int) and set(periods) <= set(labels) and not self.times():
            return self._labelled(labels, known_order(periods) or list(dict.fromkeys(periods)))
        years = self.years()
        if by_month := month_spans(periods):
            labels, spans = self.months().map(by_month.get), list(dict.fromkeys(by_month.values()))
        else:
            last = max(when.last_year for when in self.times().values())
            by_year = year_spans(periods, years.min(), last)
            labels, spans = self._within(by_year), list(by_year)
            if isinstance(periods, int):
                spans = [name for name in spans if by_year[name].year <= years.max()]
        if empty := [name for name in spans if name not in set(labels)]:
            problem = f"{self.name} ({years.min()} to {years.max()}) has no text from {some(empty)}"
            if not isinstance(periods, int):
                raise LscnbError(f"{problem}.")
            warn(f"{problem}.")
        return self._labelled(labels, [name for name in spans if name not in empty])

    def _within(self, spans: dict[str, When]) -> pd.Series:
        """Name the span that holds the whole of each document's date."""
        holding = {
            date: name
            for date, when in self.times().items()
            for name, span in spans.items()
            if span.holds(when)
        }
        return self.documents["date"].map(holding)

    def _labelled(self, labels: pd.Series, names: list[str]) -> "Corpus":
        inside = labels.isin(names)
        if not inside.all():
            dates = some(self.documents["date"][~inside].unique(), 4)
            number = count(int((~inside).sum()), "document")
            warn(f"{self.name}: {number} in none of the periods, or in more than one ({dates}).")
        period = pd.Categorical(labels.where(inside), categories=names, ordered=True)
        return replace(self, documents=self.documents.assign(period=period)).select(inside)

    @functools.cached_property
    def fingerprint(self) -> str:
        """A hash of the texts, their dates, and any lemmas that their files state."""
        digest = hashlib.blake2b()
        for id, paragraph in self.paragraphs():
            digest.update(f"{id}\t{paragraph}\n".encode())
            if isinstance(paragraph, TaggedText):
                digest.update(repr(paragraph.lemmas).encode())
        dates = self.documents[["id", "date"]].to_numpy().tolist()
        return content_key(digest.hexdigest(), dates)[:12]


def _times(dates: pd.Series, day_first: bool | None) -> dict[str, When]:
    known = [
        date for date in dates.unique() if parse_when(date) or parse_when(date, day_first=False)
    ]
    return parse_all(known, day_first is not False) or parse_all(known, False) or {}


def dated(documents: pd.DataFrame, day_first: bool | None) -> pd.DataFrame:
    """Add each document's `year`. Of a span, it is the first."""
    times = _times(documents["date"], day_first)
    years = documents["date"].map({date: when.year for date, when in times.items()})
    return documents.assign(year=years.astype("Int64"))


def make_corpus(
    name: str,
    documents: list[dict[str, str]],
    reader: ParagraphSource,
    language: str | None = None,
    day_first: bool | None = None,
) -> Corpus:
    """Date and order the documents, each of which has an id and a date."""
    if not documents:
        raise LscnbError(f"{name} holds no documents.")
    table = pd.DataFrame(documents).fillna("")
    dates = list(table["date"].unique())
    for document in documents:
        if re.fullmatch(r"[3-9]\d{3}|2[2-9]\d\d|\d{5}", document["date"]):
            raise LscnbError(
                f"{name}, document {document['id']}: {document['date']} is no year. If it is a "
                "spreadsheet's day number, format the column as dates and save again."
            )
    try:
        times = parse_all(dates, day_first)
        known_order(dates, day_first)  # which refuses a mixture of dates and other labels
    except UnclearDate as error:
        blamed = next(document["id"] for document in documents if document["date"] == error.label)
        raise LscnbError(f"{name}, document {blamed}: {error}.") from None
    if times is None:
        readable = {date for date in dates if parse_all([date])}
        if len(readable) >= len(dates) / 2:
            odd = next((d for d in documents if d["date"] not in readable), documents[0])
            raise LscnbError(
                f"{name}, document {odd['id']}: {odd['date']!r} is not a date like the others."
            )
    period = pd.Categorical(table["date"], order_periods(dates, day_first), ordered=True)
    metadata = table.drop(columns=["id", "date"]).rename(
        columns={"year": "year_", "period": "period_"}
    )
    metadata = metadata[[column for column in metadata if metadata[column].str.strip().any()]]
    table = dated(table[["id", "date"]], day_first).assign(period=period).join(metadata)
    in_order = table.sort_values("period", kind="stable", ignore_index=True)
    return Corpus(name, in_order, reader, language, day_first=day_first)
