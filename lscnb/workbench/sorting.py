"""`assign_senses`: sorts usages into the senses that a user shows by example, or defines."""

import difflib
import re
from collections.abc import Collection, Mapping
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import softmax

from lscnb.corpus.sources import documents_of
from lscnb.data.lemmas import bare
from lscnb.discovery.induction import OTHER, typicality
from lscnb.discovery.reading import Reader, open_reader
from lscnb.embedding.definitions import embed_definitions
from lscnb.embedding.models import SORTING_ENCODER, model_folder, pinned_model
from lscnb.embedding.sense_folder import read_card
from lscnb.embedding.vectors import check_spans, language_of
from lscnb.errors import LscnbError, some, unknown, warn
from lscnb.measures.graded import unit

# The first two were chosen on en, no12 and no23.
SHARPNESS = 15  # cosines are multiplied by this before the softmax that gives the confidence
LEAST_COSINE = 0.55  # with the mean of a sense's examples; a usage below it for all is "other"
LEAST_DEFINITION_COSINE = 0.15
STAND_INS = 5  # usages that best fit a definition, and then serve as its examples

Definitions = Mapping[str, Mapping[str, str]]


def check_names(lemma: str, names: Mapping[str, str], *, typos: bool = True) -> None:
    """Refuse two spellings of one sense's name. `names` says where each was met."""
    for one, other in combinations(names, 2):
        a, b = (re.sub(r"[\s_-]+", "", name).casefold() for name in (one, other))
        pair = f"{lemma} has the senses {one!r} ({names[one]}) and {other!r} ({names[other]})"
        if a == b:
            raise LscnbError(f"{pair}. Spell them alike, or give one another name.")
        has_number = re.search(r"\d", a + b)
        if typos and not has_number and difflib.SequenceMatcher(None, a, b).ratio() >= 0.8:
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
        named[word]: {k.strip(): v for k, v in own.items()} for word, own in definitions.items()
    }


def embed_defined_senses(
    lemma: str, definitions: Mapping[str, str], reader: Reader
) -> dict[str, np.ndarray]:
    if not (definitions := {name: text for name, text in definitions.items() if text}):
        return {}
    model = reader.model
    known = read_card(model_folder(model.source)).definitions if model.tells_senses else None
    if not known:
        raise LscnbError(
            f"{model.source} was not trained on definitions. Use {SORTING_ENCODER}, or "
            "label a few usages of each sense."
        )
    texts = [f"{bare(lemma)}: {definition}" for definition in definitions.values()]
    embedder = pinned_model(known["source"], known["revision"])
    return dict(zip(definitions, embed_definitions(texts, embedder, reader.device), strict=True))


def _stand_ins(
    vectors: np.ndarray, labels: np.ndarray, names: list[str], definitions: np.ndarray
) -> dict[str, np.ndarray]:
    """For each defined sense, the unlabelled usages that fit its definition most clearly.

    A usage is far nearer to other usages than to any definition, so the two kinds of evidence can
    be weighed together only after a definition has been turned into usages.
    """
    cosines = vectors @ definitions.T
    chosen = {}
    for column, name in enumerate(names):
        own = cosines[:, column]
        rival = np.delete(cosines, column, axis=1).max(axis=1, initial=LEAST_DEFINITION_COSINE)
        fitting = np.flatnonzero((own > rival) & (labels == ""))
        chosen[name] = fitting[np.argsort(rival[fitting] - 2 * own[fitting])[:STAND_INS]]
    return chosen


def sort_word(
    vectors: np.ndarray, labels: np.ndarray, defined: Mapping[str, np.ndarray], floor: float
) -> tuple[np.ndarray, np.ndarray]:
    """The sense with the nearest mean for each usage, labelled or not, and the confidence."""
    examples = {name: np.flatnonzero(labels == name) for name in sorted(set(labels) - {""})}
    if defined:
        found = _stand_ins(vectors, labels, list(defined), np.array(list(defined.values())))
        # Labels add to the stand-ins: users label the doubtful usages, which are not typical.
        for name, rows in found.items():
            examples[name] = np.concatenate([examples.get(name, rows[:0]), rows])
    names = [name for name, rows in examples.items() if len(rows)]
    means = [unit(vectors[examples[name]].mean(axis=0)) for name in names]
    cosines = np.column_stack([*(vectors @ mean for mean in means), np.full(len(vectors), floor)])
    shares = softmax(SHARPNESS * cosines, axis=1)
    return np.array([*names, OTHER], dtype=object)[shares.argmax(axis=1)], shares.max(axis=1)


def _left_out_in_turn(
    vectors: np.ndarray, labels: np.ndarray, defined: Mapping[str, np.ndarray], floor: float
) -> list[str]:
    """What each labelled usage would be sorted as, if its own label were not known."""
    labelled = np.flatnonzero(labels != "")
    if not defined:  # then no other usage has a say
        vectors, labels, labelled = vectors[labelled], labels[labelled], np.arange(len(labelled))
    places = np.arange(len(labels))
    return [
        sort_word(vectors, np.where(places == row, "", labels), defined, floor)[0][row]
        for row in labelled
    ]


def sorted_columns(
    vectors: np.ndarray, labels: np.ndarray, defined: Mapping[str, np.ndarray], floor: float
) -> pd.DataFrame:
    """What `assign_senses` adds, for one word."""
    is_labelled = labels != ""
    found, confidence = sort_word(vectors, labels, defined, floor)
    senses, checks = np.where(is_labelled, labels, found), np.full(len(labels), "", dtype=object)
    checks[is_labelled] = _left_out_in_turn(vectors, labels, defined, floor)
    columns = {"sense": senses, "confidence": np.where(is_labelled, 1.0, confidence)}
    columns |= {"labelled": is_labelled, "check": checks, "typicality": typicality(vectors, senses)}
    return pd.DataFrame(columns)


def with_their_documents(vectors: np.ndarray, documents: pd.Series) -> np.ndarray:
    means = pd.DataFrame(vectors).groupby(documents.to_numpy()).transform("mean")
    return unit(vectors + means.to_numpy())


def _labels_of(usages: pd.DataFrame) -> np.ndarray:
    def as_text(label: object) -> str:  # a column of numbers with gaps holds floats
        is_whole = isinstance(label, float) and label.is_integer()
        return "" if pd.isna(label) else f"{label:.0f}" if is_whole else str(label).strip()

    given = usages["sense"] if "sense" in usages else [""] * len(usages)
    return np.array([as_text(label) for label in given], dtype=object)


def check_senses(
    lemma: str, labels: pd.Series, definitions: Mapping[str, str], *, typos: bool = True
) -> None:
    labelled = labels[labels != ""].drop_duplicates()
    met = {name: f"row {row}" for row, name in labelled.items()}
    check_names(lemma, dict.fromkeys(definitions, "defined") | met, typos=typos)
    if empty := [name for name, text in definitions.items() if not text and name not in met]:
        raise LscnbError(
            f"The sense {empty[0]!r} of {lemma} has no example and no definition. Label a usage "
            "of it, or define it."
        )


def assign_senses(
    usages: pd.DataFrame,
    definitions: Definitions | None = None,
    *,
    one_sense_per_document: Collection[str] = (),
    model: str = SORTING_ENCODER,
    language: str | None = None,
    device: str = "auto",
    precision: str = "auto",
) -> pd.DataFrame:
    """Sort usages into senses, from a few labelled ones, from definitions, or from both.

    Each usage goes to the sense whose examples' mean vector is nearest. One that is far from them
    all gets the sense "other".

    Parameters
    ----------
    usages
        As `read_usages` or `find_usages` returns. Rows whose `sense` is filled in are the
        examples, and stay as they are.
    definitions
        One line of English for each sense, by word: ``{"car": {"motor": "a motor vehicle"}}``.
        The usages may be in another language.
    one_sense_per_document
        Words that mostly keep one sense throughout a document. Each of their usages is averaged
        with its document's mean, which helps when a sentence alone does not show the sense.
    language, device, precision
        As for `embed`.

    Returns
    -------
    DataFrame
        The usages, with `sense`, `confidence` (from 0 to 1), `typicality` and `labelled`. For a
        labelled row, `check` is the sense that it would have been given without its own label.

    Examples
    --------
    >>> texts = ["Cash loan by the bank.", "A boat by the river bank.", "The bank debt fund."]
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
        check_senses(lemma, pd.Series(labels[rows], usages.index[rows]), by_lemma.get(lemma, {}))
    unknown_words = [w for w, rows in rows_of.items() if not (by_lemma.get(w) or any(labels[rows]))]
    if unknown_words:
        problem = f"No usage of {some(unknown_words)} has a sense, and no sense is defined"
        if len(unknown_words) == len(rows_of):
            raise LscnbError(
                f"{problem}. Fill in the column 'sense' for a few, or give definitions."
            )
        warn(f"{problem}, so those usages stay unsorted.")

    reader = open_reader(model, language or language_of(usages), device, precision)
    floor = LEAST_COSINE if reader.model.tells_senses else -1
    unsorted = {"sense": "", "confidence": np.nan, "labelled": False, "check": ""}
    tables = []
    for lemma, rows in rows_of.items():
        if lemma in unknown_words:
            tables.append(pd.DataFrame(unsorted, rows))
            continue
        defined = embed_defined_senses(lemma, by_lemma.get(lemma, {}), reader)
        vectors = reader.of(usages.iloc[rows])
        if {lemma, bare(lemma)} & set(one_sense_per_document):
            vectors = with_their_documents(vectors, documents_of(usages.iloc[rows]))
        tables.append(sorted_columns(vectors, labels[rows], defined, floor).set_axis(rows))
    added = pd.concat(tables).sort_index()
    return usages.assign(**{name: column.to_numpy() for name, column in added.items()})
