"""Whatever a user names as their texts becomes a corpus or a table of usages, in periods."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from lscnb.data.benchmark import Benchmark
from lscnb.data.catalogue import BENCHMARKS, PLANTED, load_benchmark
from lscnb.data.corpus import Corpus
from lscnb.data.corpus_reader import CORPORA, check_corpus_name, read_corpus
from lscnb.data.periods import (
    as_periods,
    known_order,
    parse_all,
    periods_of,
    span_of_year,
    year_spans,
)
from lscnb.data.text_files import is_never_a_table
from lscnb.data.usages import COLUMNS, SCHEMA, read_usages
from lscnb.data.words import bare, has_lemmatiser, tokenise
from lscnb.discovery.function_words import is_english
from lscnb.errors import LscnbError, count, some, unknown, warn
from lscnb.files.table_reader import NoHeader, clean, read_table

MOST_DATES = 12  # with more distinct dates, and no periods given, the years are grouped
MOST_ROUND_SPANS = 5

Source: TypeAlias = str | Path | Corpus | Benchmark | pd.DataFrame
Texts: TypeAlias = Corpus | pd.DataFrame
Periods = int | Sequence[str] | None
Words = str | Sequence[str] | Mapping[str, Sequence[str]]


def _is_benchmark(source: str | Path) -> bool:
    path = Path(source).expanduser()
    return any(path.glob("data/*/uses.[ct]sv")) or (
        source in (*BENCHMARKS, PLANTED) and not path.exists()
    )


def holds_usages(source: str | Path | pd.DataFrame, **reading: Any) -> bool:
    """Whether this is a benchmark or a table that names its target words, and not a corpus."""
    if not isinstance(source, pd.DataFrame):
        if source in CORPORA or _is_benchmark(source):
            return source not in CORPORA
        source = Path(check_corpus_name(str(source))).expanduser()
        if source.is_dir() or source.suffix.lower() == ".zip" or is_never_a_table(source.name):
            return False
    columns = reading.get("columns") or {}
    if not columns.keys() <= SCHEMA.names.keys():
        return False
    encoding, sheet = reading.get("encoding"), reading.get("sheet")
    try:
        read_table(source, SCHEMA, columns=columns, encoding=encoding, sheet=sheet)
    except NoHeader as error:
        # A table that names words but lacks another column gets the refusal that says so.
        return bool(error.roles & {"lemma", "keyword", "left", "span"})
    return True


def _with_language(corpus: Corpus, language: str | None) -> Corpus:
    if language := language or corpus.language:
        if not has_lemmatiser(language):
            warn(f"There is no lemmatiser for {language!r}, so words are found only as written.")
        return replace(corpus, language=language)
    opening = (word for _, text in corpus.paragraphs() for word in tokenise(text))
    if is_english(list(islice(opening, 5000))):
        return replace(corpus, language="en")
    warn(f"{corpus.name}: no language is given, so words are found only as written.")
    return corpus


def open_usages(source: str | Path | pd.DataFrame, **reading: Any) -> pd.DataFrame:
    """From a file, a benchmark's name or a benchmark's folder."""
    if not isinstance(source, pd.DataFrame) and (_is_benchmark(source) or Path(source).is_dir()):
        return load_benchmark(source, language=reading.get("language")).usages
    return read_usages(source, **reading)


def open_texts(source: Source, language: str | None = None, **reading: Any) -> Texts:
    """Read a corpus or a table of usages, whichever the source is.

    `reading` holds any of the options that `read_corpus` and `read_usages` share.

    Examples
    --------
    >>> type(open_texts("sotu")).__name__, type(open_texts("planted")).__name__
    ('Corpus', 'DataFrame')
    """
    if isinstance(source, Corpus):
        return _with_language(source, language)
    if isinstance(source, Benchmark):
        return source.usages
    if isinstance(source, pd.DataFrame) and set(COLUMNS) <= set(source.columns):
        usages = source.reset_index(drop=True).astype({"lemma": str, "id": str})
        return usages.assign(language=language) if language else usages
    if not isinstance(source, str | Path | pd.DataFrame):
        raise LscnbError(f"The texts are a corpus, a table or a path, not {type(source).__name__}.")
    if not holds_usages(source, **reading):
        return _with_language(read_corpus(source, language=language, **reading), language)
    return open_usages(source, language=language, **reading)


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
        usages = usages if "date" in usages else usages.assign(date=labels)
        labels, names = years.map(span_of_year(spans)), list(spans)
    inside = labels.isin(names)
    if not inside.all():
        warn(f"Left out {count(int((~inside).sum()), 'usage')} in none of the periods.")
    period = pd.Categorical(labels[inside], names, ordered=True).remove_unused_categories()
    return usages[inside].assign(period=period)


def corpus_in_periods(corpus: Corpus, periods: Periods = None) -> Corpus:
    documents = corpus.documents
    chosen = _chosen_periods(periods, documents["period"].nunique(), documents["year"])
    is_grouped = not documents["period"].astype(str).equals(documents["date"].astype(str))
    return corpus if periods is None and is_grouped else corpus.in_periods(chosen)


def in_periods(texts: Texts, periods: Periods) -> Texts:
    """With no periods given, a few distinct dates are the periods, and many are grouped."""
    if isinstance(texts, Corpus):
        return corpus_in_periods(texts, periods)
    return _regrouped(texts, periods)


def word_forms(words: Words | None) -> dict[str, list[str]]:
    """Each lemma with its forms. "go" leaves them to the lemmatiser; "go/went/goes" lists them."""
    if isinstance(words, Mapping):
        return {clean(k): [v] if isinstance(v, str) else list(v) for k, v in words.items()}
    listed = [words] if isinstance(words, str) else [] if words is None else list(words)
    parts = ([clean(form) for form in word.split("/")] for word in listed)
    return {forms[0]: [form or forms[0] for form in forms[1:]] for forms in parts}


def usages_of(usages: pd.DataFrame, words: Sequence[str]) -> pd.DataFrame:
    """The rows of these words, or all if none are named. "plane" finds "plane_nn"."""
    lemmas = list(usages["lemma"].unique())
    named = {bare(lemma): lemma for lemma in lemmas} | {lemma: lemma for lemma in lemmas}
    if absent := [word for word in words if word not in named]:
        raise unknown("word", absent[0], named)
    return usages[usages["lemma"].isin([named[word] for word in words] or lemmas)]


def find_column(table: pd.DataFrame, *names: str) -> str | None:
    """The first of these columns that the table has, in any case."""
    columns = {str(column).lower(): column for column in table}
    return next((columns[name.lower()] for name in names if name.lower() in columns), None)


def _filled(table: pd.DataFrame, names: Sequence[str], otherwise: pd.Series) -> pd.Series:
    if column := find_column(table, *names):
        values = table[column].fillna("").astype(str).str.strip()
        return values.where(values != "", otherwise)
    return otherwise


def documents_of(table: pd.DataFrame) -> pd.Series:
    """Each row's document. A row that names none is a document of its own."""
    names = ["document", "document_id", "doc_id", "doc", "text_id", "file", "filename", "title"]
    return _filled(table, names, table["id"].astype(str))


def writers_of(table: pd.DataFrame) -> pd.Series:
    """Each row's author or, where that is not known, its document."""
    return _filled(table, ["author", "writer", "speaker"], documents_of(table))
