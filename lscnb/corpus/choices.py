"""The periods, documents and words that a user asks for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from lscnb.corpus.documents import Corpus, Texts
from lscnb.corpus.sources import column_named
from lscnb.data.dates import parse_all
from lscnb.data.lemmas import bare
from lscnb.data.periods import as_periods, known_order, periods_of, span_of_year, year_spans
from lscnb.errors import LscnbError, count, some, unknown, warn
from lscnb.files.table_reader import clean

MOST_DATES = 12  # with more distinct dates, and no periods given, the years are grouped
MOST_ROUND_SPANS = 5
MOST_GROUPS = 20  # each costs as much reading as one end of a corpus
_BETWEEN_FORMS = re.compile(r'/(?=[^"]*(?:"[^"]*"[^"]*)*$)')  # but not within quotation marks

Periods = int | Sequence[str] | None
Words = str | Sequence[str] | Mapping[str, Sequence[str]]
Where = Mapping[str, object]  # each column's value, or a list of values


def round_spans(years: pd.Series) -> list[str]:
    """A few spans of a round length. A short one at either end joins its neighbour."""
    first, last = int(years.min()), int(years.max())
    for step in (1, 2, 5, 10, 20, 25, 50, 100, 200, 500, 1000, 5000):
        starts = range(first // step * step + step, last + 1, step)
        inner = [year for year in starts if min(year - first, last + 1 - year) >= step / 3]
        if len(inner) < MOST_ROUND_SPANS:
            break
    spans = zip([first, *inner], [*(year - 1 for year in inner), last], strict=True)
    return [f"{a}-{b}" if a < b else str(a) for a, b in spans if years.between(a, b).any()]


def _month_spans(corpus: Corpus) -> list[str] | None:
    """A few spans of months, for texts of a single year."""
    months = sorted({month for _, month in corpus.months()})
    if len(months) < 2 or not months[0]:
        return None
    year, step = corpus.years()[0], 3 if len(months) > MOST_ROUND_SPANS else 1
    runs = (months[first : first + step] for first in range(0, len(months), step))
    return ["/".join(f"{year}-{month:02}" for month in sorted({run[0], run[-1]})) for run in runs]


def _chosen_periods(periods: Periods, dates: int, years: pd.Series) -> Periods:
    if isinstance(periods, str):
        return [periods]
    if periods is not None or dates <= MOST_DATES or years.isna().any() or years.nunique() < 2:
        return periods
    return round_spans(years)


def _regrouped(usages: pd.DataFrame, periods: Periods) -> pd.DataFrame:
    present = periods_of(usages)
    labels = usages["period"].astype(str)
    if periods is None and len(present) <= MOST_DATES:
        return usages.assign(period=pd.Categorical(labels, present, ordered=True))
    if periods and not isinstance(periods, int) and set(periods) <= set(present):
        names = known_order(periods) or list(dict.fromkeys(periods))
    else:
        times = parse_all(present) or {}
        years = labels.map({label: when.year for label, when in times.items()})
        if "year" in usages and pd.to_numeric(usages["year"], errors="coerce").notna().all():
            years = pd.to_numeric(usages["year"]).astype(int)
        periods = _chosen_periods(periods, len(present), years)
        if periods is None:
            return usages.assign(period=as_periods(list(labels)))
        if years.isna().any():
            raise LscnbError(f"The periods are {some(present)}, and cannot be grouped by year.")
        spans = year_spans(periods, years.min(), years.max())
        usages = (usages if "date" in usages else usages.assign(date=labels)).assign(year=years)
        labels, names = years.map(span_of_year(spans)), list(spans)
    inside = labels.isin(names)
    if not inside.all():
        warn(f"Left out {count(int((~inside).sum()), 'usage')} in none of the periods.")
    period = pd.Categorical(labels[inside], names, ordered=True).remove_unused_categories()
    return usages[inside].assign(period=period)


def corpus_in_periods(corpus: Corpus, periods: Periods = None) -> Corpus:
    documents = corpus.documents
    chosen = _chosen_periods(periods, documents["period"].nunique(), documents["year"])
    if (
        chosen is None
        and documents["year"].nunique() == 1
        and documents["date"].nunique() > MOST_DATES
    ):
        chosen = _month_spans(corpus)
    is_grouped = not documents["period"].astype(str).equals(documents["date"].astype(str))
    return corpus if periods is None and is_grouped else corpus.in_periods(chosen)


def in_periods(texts: Texts, periods: Periods) -> Texts:
    """With no periods given, a few distinct dates are the periods, and many are grouped."""
    if isinstance(texts, Corpus):
        return corpus_in_periods(texts, periods)
    return _regrouped(texts, periods)


def _is_wanted(table: pd.DataFrame, where: Where | None) -> pd.Series:
    is_wanted = pd.Series(True, table.index)
    for name, wanted in (where or {}).items():
        values = table[column_named(table, name)].astype(str)
        listed = pd.Series([*wanted] if isinstance(wanted, set) else wanted).astype(str)
        if len(absent := listed[~listed.isin(values)]):
            raise unknown(f"{name}:", absent.iloc[0], values.unique())
        is_wanted &= values.isin(listed)
    if not is_wanted.any():
        raise LscnbError(f"No text has all of {where}.")
    return is_wanted


def limited(corpus: Corpus, where: Where | None) -> Corpus:
    """The documents that have one of the given values in each of the given columns."""
    return corpus.select(_is_wanted(corpus.documents, where)) if where else corpus


def _in_groups(table: pd.DataFrame, by: str) -> pd.DataFrame:
    values = table[column_named(table, by)].astype(object).fillna("").astype(str).str.strip()
    sizes = values[values != ""].value_counts().sort_index()
    if len(sizes) > MOST_GROUPS:
        raise LscnbError(
            f"The column {by!r} has {len(sizes):,} groups, and at most {MOST_GROUPS} can be "
            f"compared. Choose some with where=, or --where {by}=ONE,OTHER."
        )
    if lacking := int((values == "").sum()):
        warn(f"Left out {count(lacking, 'text')} with no {by}.")
    groups = pd.Categorical(values[values != ""], sizes.index, ordered=True)
    return table[values != ""].assign(period=groups).reset_index(drop=True)


def arranged(
    texts: Texts, periods: Periods, by: str | None = None, where: Where | None = None
) -> Texts:
    """The texts that are wanted, in their periods. With `by`, its groups become the periods."""
    texts = in_periods(texts, periods) if periods or not by else texts
    table = texts.documents if isinstance(texts, Corpus) else texts
    table = table[_is_wanted(table, where)].reset_index(drop=True)
    table = _in_groups(table, by) if by else table
    return replace(texts, documents=table) if isinstance(texts, Corpus) else table


def word_forms(words: Words | None) -> dict[str, list[str]]:
    """Each lemma with its forms. "go" leaves them to the lemmatiser; "go/went/goes" lists them."""
    if isinstance(words, Mapping):
        return {clean(k): [v] if isinstance(v, str) else list(v) for k, v in words.items()}
    listed = [words] if isinstance(words, str) else [] if words is None else list(words)
    parts = ([clean(form) for form in _BETWEEN_FORMS.split(word)] for word in listed)
    return {forms[0]: [form or forms[0] for form in forms[1:]] for forms in parts}


def usages_of(usages: pd.DataFrame, words: Sequence[str]) -> pd.DataFrame:
    """The rows of these words, or all if none are named. "plane" finds "plane_nn"."""
    lemmas = list(usages["lemma"].unique())
    named = {bare(lemma): lemma for lemma in lemmas} | {lemma: lemma for lemma in lemmas}
    if absent := [word for word in words if word not in named]:
        raise unknown("word", absent[0], named)
    return usages[usages["lemma"].isin([named[word] for word in words] or lemmas)]
