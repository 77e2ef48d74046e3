"""Decides whether what a user names is a corpus or a table of usages, and reads it once."""

from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from lscnb.corpus.benchmark import Benchmark
from lscnb.corpus.choices import arranged
from lscnb.corpus.cleaning import clean_usages
from lscnb.corpus.collected import as_corpus
from lscnb.corpus.documents import Corpus
from lscnb.corpus.language import with_language
from lscnb.corpus.reader import CORPORA, check_corpus_name, read_corpus
from lscnb.corpus.text_files import is_never_a_table
from lscnb.corpus.text_tables import MAX_DOCUMENT
from lscnb.corpus.usages import COLUMNS, SCHEMA, check_spans, read_usages
from lscnb.corpus.wug import read_wug
from lscnb.errors import LscnbError, warn
from lscnb.files.table_reader import NoHeader, Table, read_table
from lscnb.settings import READING_OPTIONS, Settings
from lscnb.text.lemmas import bare
from lscnb.text.spelling import fold

FOR_CORPORA = ("metadata", "dates_from", "remove")
ROWS_SAMPLED = 50
LONGEST_USAGE = 3000  # characters, on average; longer texts are documents

Source: TypeAlias = str | Path | Corpus | Benchmark | pd.DataFrame


def is_wug_folder(source: str | Path) -> bool:
    return any(Path(source).expanduser().glob("data/*/uses.[ct]sv"))


def _names_its_targets(table: Table) -> bool:
    """A column such as "keyword" may give each document's subject, and not a word in its text."""
    if {"left", "span", "start"} & set(table.columns):
        return True
    role = "lemma" if "lemma" in table.columns else "keyword"
    header = table.header[table.columns.index(role)]
    try:
        rows = [record for _, record in islice(table.records(faults=[]), ROWS_SAMPLED)]
    except LscnbError:  # quotation marks that quote nothing, as in a file of usages
        return True
    is_long = sum(len(row["context"]) for row in rows) > LONGEST_USAGE * len(rows)
    lacking = sum(fold(bare(row[role].strip()))[:3] not in fold(row["context"]) for row in rows)
    # ParlaMint's "Term" is that of a parliament.
    most_lacking = 0.1 if role == "keyword" else 0.5 if header.lower() == "term" else 1
    if is_long or lacking > most_lacking * len(rows):
        warn(
            f"{table.name} is read as a corpus. If its column {header!r} names the word to study "
            f"in each row, give --column lemma={header}."
        )
        return False
    if role == "keyword":
        text = table.header[table.columns.index("context")]
        warn(
            f"{table.name} is read as usages of the words in its column {header!r}. To read it as "
            f"a corpus, give --column text={text}."
        )
    return True


def holds_usages(source: str | Path | pd.DataFrame, **reading: Any) -> bool:
    """Whether this is a WUG folder or a table of usages. Only its first rows are read."""
    if isinstance(source, pd.DataFrame) and set(COLUMNS) <= set(source.columns):
        return True
    if not isinstance(source, pd.DataFrame):
        if source in CORPORA or is_wug_folder(source):
            return source not in CORPORA
        source = Path(check_corpus_name(str(source))).expanduser()
        if source.is_dir() or source.suffix.lower() == ".zip" or is_never_a_table(source.name):
            return False
    columns = {k: v for k, v in (reading.get("columns") or {}).items() if k != "author"}
    if not columns.keys() <= SCHEMA.names.keys():
        return False
    schema = replace(SCHEMA, max_field=MAX_DOCUMENT)
    options: dict[str, Any] = {name: reading.get(name) for name in ("encoding", "sheet")}
    try:
        table = read_table(source, schema, columns=columns, surveyed=False, **options)
    except NoHeader as error:
        # A table that names words but lacks another column gets the refusal that says so.
        return bool(error.roles & {"lemma", "left", "span"})
    return bool(columns.keys() & {"lemma", "keyword"}) or _names_its_targets(table)


def _read_as_usages(source: str | Path | pd.DataFrame, **options: Any) -> pd.DataFrame:
    if given := [name for name in FOR_CORPORA if options.pop(name)]:
        raise LscnbError(f"{given[0]} is an option for a corpus, and these are usages.")
    repairs = options.pop("clean")
    if isinstance(source, pd.DataFrame) and set(COLUMNS) <= set(source.columns):
        check_spans(usages := source)
    elif not isinstance(source, pd.DataFrame) and Path(source).expanduser().is_dir():
        folder = Path(source).expanduser()
        usages = read_wug(folder, folder.name, options["language"]).without_noise().usages
    else:
        usages = read_usages(source, **options)
    return clean_usages(usages, repairs) if repairs else usages


def open_corpus(source: Source, settings: Settings, *, as_usages: bool | None = None) -> Corpus:
    """Read a corpus or a table of usages, and arrange it as the settings ask."""
    options = settings.model_dump(include=READING_OPTIONS)
    source = source.usages if isinstance(source, Benchmark) else source
    if not isinstance(source, Source):
        raise LscnbError(f"The texts are a corpus, a table or a path, not {type(source).__name__}.")
    if isinstance(source, Corpus):
        corpus = source.current()
    elif holds_usages(source, **options) if as_usages is None else as_usages:
        name = "the table" if isinstance(source, pd.DataFrame) else Path(str(source)).name
        corpus = as_corpus(_read_as_usages(source, **options), name)
    else:
        needs_dates = not settings.by or bool(settings.periods)
        corpus = read_corpus(source, needs_dates=needs_dates, **options)
    return arranged(with_language(corpus, settings.language), settings)
