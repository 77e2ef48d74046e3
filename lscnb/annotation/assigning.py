"""`assign_senses`: sorts a table of usages into senses that a user shows or defines."""

import difflib
import re
from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from lscnb.annotation.topics import Topics
from lscnb.corpus.sources import documents_of
from lscnb.corpus.usages import check_spans, language_of
from lscnb.embedding.usage_encoder import UsageEncoder
from lscnb.errors import LscnbError, some, unknown, warn
from lscnb.senses.induction import typicality
from lscnb.senses.sorter import Evidence, definition_vectors, sort_usages, thresholds_of
from lscnb.settings import Settings
from lscnb.text.lemmas import bare

Definitions = Mapping[str, Mapping[str, str]]


def _check_names(lemma: str, names: Mapping[str, str]) -> None:
    """Refuse two spellings of one sense's name. `names` says where each was met."""
    for one, other in combinations(names, 2):
        a, b = (re.sub(r"[\s_-]+", "", name).casefold() for name in (one, other))
        pair = f"{lemma} has the senses {one!r} ({names[one]}) and {other!r} ({names[other]})"
        if a == b:
            raise LscnbError(f"{pair}. Spell them alike, or give one another name.")
        has_number = re.search(r"\d", a + b)
        if not has_number and difflib.SequenceMatcher(None, a, b).ratio() >= 0.8:
            warn(f"{pair}. If they are one sense, spell them alike.")


def _definitions_by_lemma(definitions: Definitions, lemmas: list[str]) -> dict[str, dict[str, str]]:
    named = {bare(lemma): lemma for lemma in lemmas} | {lemma: lemma for lemma in lemmas}
    for word, senses in definitions.items():
        if not isinstance(senses, Mapping):
            raise LscnbError(
                'definitions are given by word: {"car": {"motor": "a motor vehicle"}}.'
            )
        if word not in named:
            raise unknown("word in the definitions:", word, named)
    return {
        named[word]: {k.strip(): v for k, v in defined.items()}
        for word, defined in definitions.items()
    }


def _labels_of(usages: pd.DataFrame) -> np.ndarray:
    def as_text(label: object) -> str:  # a column of numbers with gaps holds floats
        is_whole = isinstance(label, float) and label.is_integer()
        return "" if pd.isna(label) else f"{label:.0f}" if is_whole else str(label).strip()

    given = usages["sense"] if "sense" in usages else [""] * len(usages)
    return np.array([as_text(label) for label in given], dtype=object)


def _check_senses(lemma: str, labels: pd.Series, definitions: Mapping[str, str]) -> None:
    labelled = labels[labels != ""].drop_duplicates()
    met = {name: f"row {row}" for row, name in labelled.items()}
    _check_names(lemma, dict.fromkeys(definitions, "defined") | met)
    if empty := [name for name, text in definitions.items() if not text and name not in met]:
        raise LscnbError(
            f"The sense {empty[0]!r} of {lemma} has no example and no definition. Label a usage "
            "of it, or define it."
        )


def assign_senses(
    usages: pd.DataFrame,
    definitions: Definitions | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Sort usages into senses, from a few labelled ones, from definitions, or from both.

    Each usage goes to the sense whose examples are nearest, by their mean vector and their topics.
    One that is far from them all gets the sense "other".

    Parameters
    ----------
    usages
        As `read_usages` or `find_usages` returns. Rows whose `sense` is filled in are the
        examples, and stay as they are.
    definitions
        One line of English for each sense, by word: ``{"car": {"motor": "a motor vehicle"}}``.
        The usages may be in another language.
    **settings
        Such as ``model``, ``language`` or ``one_sense_per_document``; see docs/params.md.

    Returns
    -------
    DataFrame
        The usages, with `sense`, `confidence` (from 0 to 1), `typicality` and `labelled`.
        `sorted_as` is the sense that a row would have been given without its own label.

    Examples
    --------
    >>> texts = ["A cash loan by the bank was a debt.", "A boat by the river bank was near fish."]
    >>> texts += ["The price of the bank loan and tax fund."]
    >>> table = pd.DataFrame({"word": "bank", "year": 1900, "text": texts})
    >>> usages = lscnb.read_usages(table.assign(sense=["money", "river", ""]))
    >>> assign_senses(usages, model=encoder)["sense"].tolist()
    ['money', 'river', 'money']
    """
    check_spans(usages)
    labels = _labels_of(usages)
    rows_of = usages.groupby(usages["lemma"].astype(str), sort=False).indices
    by_lemma = _definitions_by_lemma(definitions or {}, list(rows_of))
    for lemma, rows in rows_of.items():
        _check_senses(lemma, pd.Series(labels[rows], usages.index[rows]), by_lemma.get(lemma, {}))
    unknown_words = [w for w, rows in rows_of.items() if not (by_lemma.get(w) or any(labels[rows]))]
    if unknown_words:
        problem = f"No usage of {some(unknown_words)} has a sense, and no sense is defined"
        if len(unknown_words) == len(rows_of):
            raise LscnbError(
                f"{problem}. Fill in the column 'sense' for a few, or give definitions."
            )
        warn(f"{problem}, so those usages stay unsorted.")

    checked = Settings.checked(settings)
    encoder = UsageEncoder.of(checked, checked.language or language_of(usages))
    embedded, tables = encoder.embed_usages(usages.reset_index(drop=True)), []
    documents = documents_of(usages.assign(id=usages.get("id", range(len(usages))))).factorize()[0]
    topics = Topics.of_usages(usages, encoder.language).around(usages)
    thresholds = thresholds_of(encoder)
    for lemma, rows in rows_of.items():
        table = pd.DataFrame({"sorted_as": "", "confidence": np.nan}, rows)
        if lemma not in unknown_words:
            evidence = Evidence(
                labels[rows],
                definitions=definition_vectors(lemma, by_lemma.get(lemma, {}), encoder),
                by_document=bool({lemma, bare(lemma)} & set(checked.one_sense_per_document)),
                topics=topics[rows],
            )
            table = sort_usages(embedded.vectors[rows], documents[rows], evidence, thresholds)
            senses = np.where(labels[rows] != "", labels[rows], table["sorted_as"])
            table["typicality"] = typicality(embedded.vectors[rows], senses)
        tables.append(table.set_axis(rows))
    added = pd.concat(tables).sort_index()
    added["labelled"] = labels != ""
    added["sense"] = added["sorted_as"].mask(added["labelled"], labels)
    added["confidence"] = added["confidence"].mask(added["labelled"], 1.0)
    return usages.assign(**{name: column.to_numpy() for name, column in added.items()})
