"""`discover`: opens a user's texts and sheets, and hands them to the method."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lscnb.corpus import choices
from lscnb.corpus.concordance import search_corpus
from lscnb.corpus.documents import Corpus, Texts
from lscnb.corpus.opening import READING_OPTIONS, Source, open_texts
from lscnb.discovery.examination import Relabel
from lscnb.discovery.findings import Discovery
from lscnb.discovery.method import find_changes
from lscnb.discovery.reading import Reader, open_reader
from lscnb.discovery.settings import Settings
from lscnb.embedding.models import DEFAULT_ENCODER
from lscnb.embedding.recipe import Recipe
from lscnb.embedding.vectors import language_of
from lscnb.errors import LscnbError, unknown
from lscnb.workbench.labels import LabelSheet
from lscnb.workbench.naming import SenseNames, with_labels


def _split_keywords(keywords: dict[str, Any]) -> tuple[Settings, dict[str, Any]]:
    """The settings, and the options for reading the texts."""
    known = [field.name for field in fields(Settings)]
    if wrong := [name for name in keywords if name not in (*known, *READING_OPTIONS)]:
        raise unknown("keyword", wrong[0], [*known, *READING_OPTIONS])
    reading = {name: keywords.pop(name) for name in READING_OPTIONS if name in keywords}
    return Settings(**keywords), reading


def _migrate(names: SenseNames, texts: Texts) -> None:
    """Rows of the first format name their usages by id."""
    if words := names.words_to_migrate():
        if isinstance(texts, Corpus):
            texts = search_corpus(texts, words, per_period=None).usages
        names.migrate(texts)


def own_senses(reader: Reader, names: SenseNames | None, labels: LabelSheet | None) -> Relabel:
    """Puts the user's names and labels in the place of the senses that were found."""

    def embed(usages: pd.DataFrame) -> np.ndarray:
        return reader.read_usages(usages).vectors

    def relabel(usages: pd.DataFrame, vectors: np.ndarray, senses: np.ndarray) -> np.ndarray:
        lemma = usages["lemma"].iloc[0]
        if names:
            senses = names.apply(lemma, senses, vectors, embed)
        if labels:
            given, _ = labels.labels_for(usages)
            senses = with_labels(lemma, senses, vectors, given, embed, labels.path)
        return senses

    return relabel


def discover(
    source: Source,
    *,
    periods: choices.Periods = None,
    words: choices.Words | None = None,
    by: str | None = None,
    where: choices.Where | None = None,
    model: str = DEFAULT_ENCODER,
    language: str | None = None,
    seed: int = 0,
    sense_names: str | Path | None = None,
    labels: str | Path | None = None,
    recipe: Recipe | None = None,
    device: str = "auto",
    precision: str = "auto",
    **settings: Any,
) -> Discovery:
    """Find the words that changed in meaning, with the senses that they gained and lost.

    Every word is read at both ends of the texts, and the leads are read again in all periods. A
    test that shuffles the authors asks whether a word's usages differ, and its senses say how.

    Parameters
    ----------
    source
        A corpus (a name, a path or what `read_corpus` returns), or a table of usages.
    periods
        Spans such as ``["1790-1899", "1960-2026"]``, or a length in years. By default the dates
        themselves if there are at most 12, and otherwise up to five round spans.
    words
        Study these thoroughly, and scan nothing. They are searched for as in `find_usages`.
    by
        A column whose groups, such as parties, are compared in place of periods. The texts then
        need no dates.
    where
        Only the documents with these values, as in `find_usages`.
    sense_names, labels
        Sheets with your names for senses, and your labels for single usages. The first is
        brought up to date.
    recipe
        How to read a plain model. It has no effect on a sense encoder.
    language, device, precision
        As for `embed`.
    **settings
        Any attribute of `lscnb.discovery.Settings`, such as ``min_frequency=15``, and any
        option of `read_corpus`.

    Examples
    --------
    >>> halves = ["1840-1899", "1900-1959"]
    >>> found = discover(corpus, periods=halves, words=["bank", "stock"], model=encoder)
    >>> found.words[["verdict", "when"]].fillna("")
               verdict       when
    lemma
    bank       changed  1900-1959
    stock  no evidence
    """
    chosen, reading = _split_keywords(settings | {"seed": seed})
    texts = open_texts(source, language, needs_dates=not by or bool(periods), **reading)
    texts = choices.arranged(texts, periods, by, where)
    table = texts.documents if isinstance(texts, Corpus) else texts
    if (number := table["period"].nunique()) < 2:
        needed = f"A comparison by {by} needs two groups" if by else "Change needs two periods"
        raise LscnbError(f"{needed}, and the texts have {number}.")
    language = texts.language if isinstance(texts, Corpus) else language_of(texts)
    reader = open_reader(model, language, device, precision, recipe)
    names = SenseNames(Path(sense_names).expanduser()) if sense_names else None
    sheet = LabelSheet(Path(labels).expanduser()) if labels else None
    if names:
        _migrate(names, texts)
    relabel = own_senses(reader, names, sheet)
    found = find_changes(texts, choices.word_forms(words), reader, chosen, by=by, relabel=relabel)
    if names:
        names.write(found)
    return found
