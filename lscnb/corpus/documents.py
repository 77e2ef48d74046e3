"""A corpus: a table of dated documents whose texts are streamed when asked for."""

import functools
import hashlib
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, TypeAlias

import pandas as pd

from lscnb.cache import content_key
from lscnb.data.dates import UnclearDate, parse_all
from lscnb.data.periods import known_order, month_spans, order_periods, span_of_year, year_spans
from lscnb.errors import LscnbError, count, some, warn
from lscnb.files.tagged import TaggedText

# Given the ids wanted, yields (id, paragraph), each document's paragraphs together.
Reader = Callable[[Collection[str]], Iterator[tuple[str, str]]]


@dataclass(frozen=True, eq=False)
class Corpus:
    """`documents` has the columns id, date, year and period, then the corpus's own metadata.

    The period is the date as written, until `in_periods` groups the years.
    """

    DESCRIPTION: ClassVar = ("name", "language", "dated_by", "day_first", "roles")

    name: str
    documents: pd.DataFrame = field(repr=False)
    reader: Reader = field(repr=False)
    language: str | None = None
    dated_by: str = "a column of dates"
    day_first: bool | None = None
    roles: dict[str, str] = field(default_factory=dict)  # the header that was taken for each

    def __len__(self) -> int:
        return len(self.documents)

    def paragraphs(self) -> Iterator[tuple[str, str]]:
        """Yield (document id, paragraph)."""
        return self.reader(set(self.documents["id"]))

    def select(self, wanted: pd.Series) -> "Corpus":
        """The documents for which a mask is true."""
        return replace(self, documents=self.documents[wanted].reset_index(drop=True))

    def years(self) -> pd.Series:
        if self.documents["year"].isna().any():
            periods = some(self.documents["period"].cat.categories)
            raise LscnbError(f"{self.name} has periods ({periods}) but no years.")
        return self.documents["year"].astype(int)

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
        if not isinstance(periods, int) and set(periods) <= set(self.documents["date"]):
            names = known_order(periods) or list(dict.fromkeys(periods))
            if self.documents["year"].isna().any():
                return self._labelled(self.documents["date"], names)
        years = self.years()
        if by_month := month_spans(periods):
            labels, spans = self.months().map(by_month.get), list(dict.fromkeys(by_month.values()))
        else:
            by_year = year_spans(periods, years.min(), years.max())
            labels, spans = years.map(span_of_year(by_year)), list(by_year)
        if empty := [name for name in spans if name not in set(labels)]:
            problem = f"{self.name} ({years.min()} to {years.max()}) has no text from {some(empty)}"
            if not isinstance(periods, int):
                raise LscnbError(f"{problem}.")
            warn(f"{problem}.")
        return self._labelled(labels, [name for name in spans if name not in empty])

    def _labelled(self, labels: pd.Series, names: list[str]) -> "Corpus":
        inside = labels.isin(names)
        if not inside.all():
            warn(f"{self.name}: {count(int((~inside).sum()), 'document')} in none of the periods.")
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


Texts: TypeAlias = Corpus | pd.DataFrame  # or a table of usages


def make_corpus(
    name: str,
    documents: list[dict[str, str]],
    reader: Reader,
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
        dated = {date for date in dates if parse_all([date])}
        if len(dated) >= len(dates) / 2:
            odd = next((d for d in documents if d["date"] not in dated), documents[0])
            raise LscnbError(
                f"{name}, document {odd['id']}: {odd['date']!r} is not a date like the others."
            )
    years = table["date"].map({date: when.year for date, when in (times or {}).items()})
    period = pd.Categorical(table["date"], order_periods(dates, day_first), ordered=True)
    own = table.drop(columns=["id", "date"]).rename(columns={"year": "year_", "period": "period_"})
    own = own[[column for column in own if own[column].str.strip().any()]]
    table = table[["id", "date"]].assign(year=years.astype("Int64"), period=period).join(own)
    in_order = table.sort_values("period", kind="stable", ignore_index=True)
    return Corpus(name, in_order, reader, language, day_first=day_first)
