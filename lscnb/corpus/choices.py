"""The periods, documents and words that a user asks for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from lscnb.corpus.authors import listed_authors
from lscnb.corpus.documents import Corpus
from lscnb.corpus.sources import column_named
from lscnb.errors import LscnbError, count, unknown, warn
from lscnb.files.table_reader import clean
from lscnb.settings import Settings
from lscnb.text.dates import parse_when
from lscnb.text.queries import check_length

MOST_DATES = 12  # with more distinct dates, and no periods given, the years are grouped
MOST_ROUND_SPANS = 5
MOST_GROUPS = 20  # each costs as much reading as one end of a corpus
# Not in 9/11, NEAR/5 or quotation marks.
_BETWEEN_FORMS = re.compile(r'(?<!\d)(?<!NEAR)(?<!\b(?i:near)(?=/\d))/(?=[^"]*(?:"[^"]*"[^"]*)*$)')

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
    year, step = corpus.years().iloc[0], 3 if len(months) > MOST_ROUND_SPANS else 1
    runs = (months[first : first + step] for first in range(0, len(months), step))
    return ["/".join(f"{year}-{month:02}" for month in sorted({run[0], run[-1]})) for run in runs]


def in_periods(corpus: Corpus, periods: Periods = None) -> Corpus:
    """Group the documents. By default, a few distinct dates are themselves the periods."""
    documents = corpus.documents
    if periods is None and documents["period"].nunique() > MOST_DATES and corpus.times():
        periods = (
            round_spans(corpus.years()) if corpus.years().nunique() > 1 else _month_spans(corpus)
        )
    return corpus.in_periods([periods] if isinstance(periods, str) else periods)


def has_value(cells: pd.Series, wanted: Sequence[str]) -> pd.Series:
    """Match cells against values. A cell that lists several authors matches each of them."""
    texts = cells.astype(object).fillna("").astype(str)
    fits = {text: not {text, *listed_authors(text)}.isdisjoint(wanted) for text in texts.unique()}
    return texts.map(fits).astype(bool)


def _is_wanted(table: pd.DataFrame, where: Where) -> pd.Series:
    is_wanted = pd.Series(True, table.index)
    for name, wanted in Settings.checked({"where": where}).where.items():
        cells = table[column_named(table, name)]
        is_range = len(wanted) > 1 and all(value.lstrip("-").isdigit() for value in wanted)
        for value in [] if is_range else wanted:
            if not has_value(cells, [value]).any():
                raise unknown(f"{name}:", value, cells.dropna().astype(str).unique())
        is_wanted &= has_value(cells, wanted)
        if name == "year":  # a date that spans years must lie within those that are wanted
            last = table["date"].map(lambda date: (when := parse_when(date)) and when.last_year)
            is_wanted &= last.isna() | has_value(last.astype("Int64"), wanted)
    if not is_wanted.any():
        raise LscnbError(f"No text has all of {dict(where)}.")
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
            f"compared. Choose another column. Or give where=, or --where {by}=ONE,OTHER."
        )
    if lacking := int((values == "").sum()):
        warn(f"Left out {count(lacking, 'text')} with no {by}.")
    groups = pd.Categorical(values[values != ""], sizes.index, ordered=True)
    return table[values != ""].assign(period=groups).reset_index(drop=True)


def arranged(corpus: Corpus, settings: Settings) -> Corpus:
    """Select the wanted texts, and put them in periods. With `by`, groups are the periods."""
    if settings.periods or not settings.by:
        corpus = in_periods(corpus, settings.periods)
    corpus = limited(corpus, settings.where)
    if settings.by:
        corpus = replace(corpus, documents=_in_groups(corpus.documents, settings.by))
    return corpus


def word_forms(words: Words | None) -> dict[str, list[str]]:
    """Each lemma with its forms. "go" leaves them to the lemmatiser; "go/went/goes" lists them."""
    if isinstance(words, Mapping):
        return {clean(k): [v] if isinstance(v, str) else list(v) for k, v in words.items()}
    listed = [words] if isinstance(words, str) else [] if words is None else list(words)
    parts = ([clean(form) for form in _BETWEEN_FORMS.split(check_length(w))] for w in listed)
    return {forms[0]: [form or forms[0] for form in forms[1:]] for forms in parts}
