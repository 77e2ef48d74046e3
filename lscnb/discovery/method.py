"""`discover`: which words of a user's texts changed, when, how, and how sure that is."""

from collections import Counter
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lscnb.corpus import choices
from lscnb.corpus.documents import Corpus
from lscnb.corpus.opening import READING_OPTIONS, Source, open_texts
from lscnb.corpus.sources import source_columns
from lscnb.data.lemmas import lemma_of
from lscnb.discovery import verdicts
from lscnb.discovery.examination import Examined, Examiner, compare_times
from lscnb.discovery.explanation import NEW_COMPANY
from lscnb.discovery.findings import Discovery, most_typical
from lscnb.discovery.induction import Closeness, guess_threshold
from lscnb.discovery.lexicon import Lexicon
from lscnb.discovery.reading import Reader, open_reader, windows
from lscnb.discovery.samples import Sample, outermost_usages, sample_corpus, sample_table
from lscnb.discovery.scan import SCANNED, Scan
from lscnb.discovery.settings import Settings
from lscnb.discovery.shares import sense_shares
from lscnb.discovery.vocabulary import FEWEST_EXPECTED, Vocabulary, count_words, new_and_vanished
from lscnb.embedding.models import DEFAULT_ENCODER
from lscnb.embedding.recipe import Recipe
from lscnb.embedding.vectors import check_spans, language_of
from lscnb.errors import LscnbError, TooFewUsagesWarning, some, unknown, warn
from lscnb.parallel import one_thread
from lscnb.progress import progress
from lscnb.workbench.labels import LabelSheet
from lscnb.workbench.naming import SenseNames

NEW_WORDS = 30  # and as many vanished ones
WORD_COLUMNS = [
    *("verdict", "shift", "p", "q", "when", "agreement", "how", "caution", "kind", "from", "to"),
    *("year", "earliest", "latest", "evidence", "reason", "novelty"),
]


def _closeness(reader: Reader, by_word: list[np.ndarray], settings: Settings) -> Closeness:
    if settings.sense_threshold:
        return Closeness(settings.sense_threshold)
    if reader.model.tells_senses:
        return Closeness(settings.sense_likeness, relative=True)
    threshold = guess_threshold(by_word)
    warn(
        f"{Path(reader.model.source).name} was not trained to tell senses apart, so these senses "
        f"are rough, and their sense_threshold of {threshold:.2f} is a guess. "
        f"Try {DEFAULT_ENCODER}."
    )
    return Closeness(threshold)


def _examine(
    usages: pd.DataFrame,
    reader: Reader,
    settings: Settings,
    scan: Scan | None,
    scanned: pd.DataFrame,
    sheets: tuple[SenseNames | None, LabelSheet | None],
) -> tuple[pd.DataFrame, dict[str, Examined]]:
    """Each word's test, and what its usages show."""

    def embed(own: pd.DataFrame) -> np.ndarray:
        return reader.of(own) if reader.recipe.treatments else reader.read(windows(own)).targets

    others = scan.readings() if scan else []
    samples = {str(lemma): own for lemma, own in usages.groupby("lemma", sort=False)}
    words = progress(samples.items(), desc="Reading the samples", unit=" words")
    readings = {lemma: reader.read(windows(own)) for lemma, own in words}
    plain = {lemma: reading.targets for lemma, reading in readings.items()}
    vectors = (
        {lemma: embed(own) for lemma, own in samples.items()} if reader.recipe.treatments else plain
    )
    lemma_for: Callable = scan.lemma_of.get if scan else lambda w: lemma_of(w, reader.language)
    lexicon = Lexicon([*others, *readings.values()], lemma_for)
    closeness = _closeness(reader, list(vectors.values()), settings)
    examiner = Examiner(settings, closeness, lexicon, embed, *sheets)
    with one_thread():
        rows = [compare_times(own, vectors[lemma], settings) for lemma, own in samples.items()]
        tests = pd.DataFrame(rows, list(samples), ["p", "shift", "novelty", "break"])
        tests = tests.astype({"p": float, "shift": float, "novelty": float})
        tests["q"] = verdicts.q_values(
            verdicts.either(tests["p"], scanned["p_neighbours"]), len(scanned)
        )
        tests["is_changed"] = verdicts.is_changed(tests, settings.false_discovery_rate)
        tests["stands_out"] = verdicts.stands_out(tests)
        examined = {
            lemma: examiner.examine(own, vectors[lemma], plain[lemma], tests.loc[lemma])
            for lemma, own in progress(samples.items(), desc="Naming senses", unit=" words")
        }
    return tests, examined


def _verdict(
    test: pd.Series, counts: pd.Series, tokens: pd.Series | None, settings: Settings
) -> dict:
    """An unchanged word is new or gone if one end of the texts lacks it against expectation."""
    if pd.notna(test["p"]) and test["is_changed"]:
        return {"verdict": verdicts.CHANGED}
    sizes = pd.Series(1, counts.index) if tokens is None else tokens
    expected, present = counts.sum() * sizes / sizes.sum(), counts.index[counts > 0]
    for verdict, end, said in ((verdicts.NEW, 0, "first"), (verdicts.VANISHED, -1, "last")):
        if not counts.iloc[end] and expected.iloc[end] >= FEWEST_EXPECTED / 2:
            return {"verdict": verdict, "reason": f"it is {said} used in {present[end]}"}
    verdict, reason = verdicts.why_unchanged(test, settings.false_discovery_rate)
    return {"verdict": verdict, "reason": reason}


def _ranked(words: pd.DataFrame) -> pd.DataFrame:
    """Changes of sense come before those of company, and possible artefacts after both."""
    words = words.reindex(columns=[*WORD_COLUMNS, "is_artefact"])
    order = pd.DataFrame(
        {
            "verdict": words["verdict"].map(verdicts.VERDICTS.index),
            "is_unexplained": words["from"].isna(),
            "is_artefact": words["is_artefact"].eq(True),
            "is_company": words["kind"].eq(NEW_COMPANY),
            "is_weak": words["evidence"].eq(verdicts.WEAK),
            "size": -verdicts.size(words),
        }
    )
    ranked = words.loc[order.sort_values(list(order), kind="stable").index, WORD_COLUMNS]
    years = dict.fromkeys(["year", "earliest", "latest"], "Int64")
    return (
        ranked.astype(years)
        .assign(reason=ranked["reason"].astype(object).fillna(""))
        .rename_axis("lemma")
    )


def _describe_senses(usages: pd.DataFrame, about: pd.DataFrame) -> pd.DataFrame:
    keys = ["lemma", "sense", "period"]
    columns = dict.fromkeys([*keys, *source_columns(usages), "context", "start", "end"])
    quotations = most_typical(usages, keys)[list(columns)]
    quotations = quotations.astype({"start": "Int64", "end": "Int64"})
    return sense_shares(usages).merge(about.reset_index()).merge(quotations, "left", keys)


def _list_forms(forms: Counter[str]) -> str:
    return ", ".join(f"{form} {number}" for form, number in forms.most_common())


def _new_and_vanished(corpus: Corpus, vocabulary: Vocabulary, settings: Settings) -> pd.DataFrame:
    table = new_and_vanished(vocabulary, NEW_WORDS, names=settings.names)
    ends = outermost_usages(corpus, {lemma: [] for lemma in table.index})
    usages = pd.concat([ends["first"].assign(kind="new"), ends["last"].assign(kind="vanished")])
    shown = dict.fromkeys(["lemma", "kind", *source_columns(usages), "context", "start", "end"])
    return table.reset_index().merge(usages[list(shown)], on=["lemma", "kind"])


def _split_keywords(keywords: dict[str, Any]) -> tuple[Settings, dict[str, Any]]:
    """The settings, and the options for reading the texts."""
    known = [field.name for field in fields(Settings)]
    if wrong := [name for name in keywords if name not in (*known, *READING_OPTIONS)]:
        raise unknown("keyword", wrong[0], [*known, *READING_OPTIONS])
    reading = {name: keywords.pop(name) for name in READING_OPTIONS if name in keywords}
    return Settings(**keywords), reading


def _check_sample(sample: Sample) -> None:
    absent = list(sample.counts.index[sample.counts.sum(axis=1) == 0])
    if sample.usages.empty:
        raise LscnbError(f"The texts have no usages of {some(sample.counts.index)}.")
    if absent:
        warn(f"The texts have no usages of {some(absent, 50)}.", TooFewUsagesWarning)
    check_spans(sample.usages)


def discover(
    source: Source,
    *,
    periods: choices.Periods = None,
    words: choices.Words | None = None,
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

    A scan of the vocabulary gives the leads. For each, a permutation test over documents asks
    whether its earlier and later usages differ, and its senses say from what to what.

    Parameters
    ----------
    source
        A corpus (a name, a path or what `read_corpus` returns), or a table of usages.
    periods
        Spans such as ``["1790-1899", "1960-2026"]``, or a length in years. By default the dates
        themselves if there are at most 12, and otherwise up to five round spans.
    words
        Study these, and scan nothing. "late/latest" lists a word's forms.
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
    forms = choices.word_forms(words)
    dated = choices.in_periods(open_texts(source, language, **reading), periods)
    table = dated.documents if isinstance(dated, Corpus) else dated
    if table["period"].nunique() < 2:
        raise LscnbError(
            f"Change needs two periods, and the texts have {table['period'].nunique()}."
        )
    size = chosen.sample_size(table["period"].nunique())
    language = dated.language if isinstance(dated, Corpus) else language_of(dated)
    reader = open_reader(model, language, device, precision, recipe)
    names = SenseNames(Path(sense_names).expanduser()) if sense_names else None
    sheet = LabelSheet(Path(labels).expanduser()) if labels else None
    pinned = names.ids_needed() if names else set()

    scan, tokens = None, None
    scanned, novelties = pd.DataFrame(columns=SCANNED, dtype=float), pd.DataFrame()
    if isinstance(dated, Corpus):
        vocabulary = count_words(dated)
        scan, tokens = Scan(dated, vocabulary, reader, chosen), vocabulary.tokens
        if not forms:
            leads, scanned = scan.find_leads()
            novelties = _new_and_vanished(dated, vocabulary, chosen)
        is_unfit = None if forms else scan.is_piece
        forms = forms or {lemma: [] for lemma in leads}
        sample = sample_corpus(dated, forms, size, seed, is_unfit=is_unfit, pinned=pinned)
    else:
        sample = sample_table(choices.usages_of(dated, list(forms)), size, seed, pinned=pinned)
    _check_sample(sample)
    if names:
        names.migrate(sample.pinned)

    tests, examined = _examine(sample.usages, reader, chosen, scan, scanned, (names, sheet))
    usages = pd.concat([own.usages for own in examined.values()])
    about = pd.concat([own.senses for own in examined.values()])
    if names:
        hints = about["name"] + "; near " + about["company"]
        names.write(
            usages, dict(zip(zip(about["lemma"], about.index, strict=True), hints, strict=True))
        )

    tests = tests.reindex(sample.counts.index)
    rows = [
        _verdict(test, sample.counts.loc[lemma], tokens, chosen)
        | (examined[lemma].change if lemma in examined else {})
        for lemma, test in tests.iterrows()
    ]
    passed_over = scanned.index.difference(tests.index, sort=False)
    unexamined = pd.DataFrame({"verdict": verdicts.NOT_EXAMINED}, passed_over)
    ranked = _ranked(pd.concat([tests.join(pd.DataFrame(rows, tests.index)), unexamined]))
    counts = sample.counts
    if len(passed_over):
        counts = pd.concat([counts, vocabulary.counts.loc[passed_over]])
    ranked = ranked.assign(
        occurrences=counts.sum(axis=1),
        sampled=usages["lemma"].value_counts().reindex(ranked.index, fill_value=0),
        forms=pd.Series({lemma: _list_forms(own) for lemma, own in sample.forms.items()}),
    ).join(scanned)
    senses = _describe_senses(usages, about)
    return Discovery(ranked, senses, usages, counts, tokens, novelties, reader.model)
