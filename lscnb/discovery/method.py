"""`discover`: which words of a user's texts changed, when, how, and how sure that is."""

from collections import Counter
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lscnb.data.corpus import Corpus
from lscnb.discovery import texts
from lscnb.discovery.company import company, count_contexts
from lscnb.discovery.findings import Discovery, most_typical, source_columns
from lscnb.discovery.function_words import function_words
from lscnb.discovery.induction import Closeness, guess_threshold, induce_senses, typicality
from lscnb.discovery.labels import LabelSheet
from lscnb.discovery.naming import SenseNames
from lscnb.discovery.reading import DEFAULT_ENCODER, Reader, open_reader
from lscnb.discovery.samples import Sample, outermost_usages, sample_corpus, sample_table
from lscnb.discovery.scan import choose_leads, scan_vocabulary
from lscnb.discovery.settings import Settings
from lscnb.discovery.shares import sense_shares
from lscnb.discovery.verdicts import CHANGED, NOT_EXAMINED, Evidence, give_verdicts, weigh_evidence
from lscnb.discovery.vocabulary import Vocabulary, count_words, new_and_vanished
from lscnb.embedding.recipe import Recipe
from lscnb.embedding.vectors import check_spans, language_of
from lscnb.errors import LscnbError, TooFewUsagesWarning, some, unknown, warn
from lscnb.parallel import one_thread
from lscnb.progress import progress

NEW_WORDS = 30  # and as many vanished ones


def _closeness(reader: Reader, by_word: list[np.ndarray], settings: Settings) -> Closeness:
    if settings.sense_threshold:
        return Closeness(settings.sense_threshold)
    if reader.model.tells_senses:
        return Closeness(settings.sense_likeness, relative=True)
    threshold = guess_threshold(by_word)
    warn(
        f"{Path(reader.model.source).name} was not trained to tell senses apart, so these senses "
        f"are rough, and their sense_threshold of {threshold:.2f} is a guess. Try sense-small."
    )
    return Closeness(threshold)


def _examine(
    usages: pd.DataFrame,
    reader: Reader,
    settings: Settings,
    names: SenseNames | None,
    labels: pd.Series,
) -> tuple[pd.DataFrame, dict[str, Evidence | None]]:
    """The usages with their senses, and each word's evidence of change."""
    vectors = reader.of(usages)
    rows_of = usages.groupby("lemma", sort=False).indices
    closeness = _closeness(reader, [vectors[rows] for rows in rows_of.values()], settings)
    tables, evidence = [], {}
    with one_thread():
        for lemma, rows in progress(rows_of.items(), desc="Testing", unit=" words"):
            senses = induce_senses(vectors[rows], closeness, settings.max_senses)
            if names:
                senses = names.apply(lemma, senses, vectors[rows], reader, closeness.floor)
            senses = np.where(labels.iloc[rows] == "", senses, labels.iloc[rows])
            own = usages.iloc[rows].assign(
                sense=senses, typicality=typicality(vectors[rows], senses)
            )
            evidence[lemma] = weigh_evidence(own, vectors[rows], settings)
            tables.append(own)
    return pd.concat(tables), evidence


def _describe_senses(
    usages: pd.DataFrame, fates: dict[str, pd.Series], grammar: frozenset[str]
) -> pd.DataFrame:
    about = []
    for lemma, own in usages.groupby("lemma", sort=False):
        table = company(own, grammar).to_frame("company")
        about.append(table.assign(lemma=lemma, fate=fates.get(lemma, "")).fillna(""))
    keys = ["lemma", "sense", "period"]
    columns = dict.fromkeys([*keys, *source_columns(usages), "context", "start", "end"])
    quotations = most_typical(usages, keys)[list(columns)].astype(
        {"start": "Int64", "end": "Int64"}
    )
    described = sense_shares(usages).merge(pd.concat(about).rename_axis("sense").reset_index())
    return described.merge(quotations, "left", keys)


def _list_forms(forms: Counter[str]) -> str:
    return ", ".join(f"{form} {number}" for form, number in forms.most_common())


def _new_and_vanished(corpus: Corpus, vocabulary: Vocabulary, settings: Settings) -> pd.DataFrame:
    table = new_and_vanished(vocabulary, NEW_WORDS, names=settings.names)
    ends = outermost_usages(corpus, vocabulary.forms_of(table.index.unique()))
    usages = pd.concat([ends["first"].assign(kind="new"), ends["last"].assign(kind="vanished")])
    shown = dict.fromkeys(["lemma", "kind", *source_columns(usages), "context", "start", "end"])
    return table.reset_index().merge(usages[list(shown)], on=["lemma", "kind"])


def _settings(keywords: dict[str, Any]) -> Settings:
    known = [field.name for field in fields(Settings)]
    if wrong := [name for name in keywords if name not in known]:
        raise unknown("keyword", wrong[0], known)
    return Settings(**keywords)


def _check_sample(sample: Sample) -> None:
    absent = list(sample.counts.index[sample.counts.sum(axis=1) == 0])
    if sample.usages.empty:
        raise LscnbError(f"The texts have no usages of {some(sample.counts.index)}.")
    if absent:
        warn(f"The texts have no usages of {some(absent, 50)}.", TooFewUsagesWarning)
    check_spans(sample.usages)


def discover(
    source: texts.Source,
    *,
    periods: texts.Periods = None,
    words: texts.Words | None = None,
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

    Half of a corpus's sentences are scanned for leads. Each lead's usages in the other half are
    grouped into senses, and a permutation test over documents asks whether a sense's share changed.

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
        Any attribute of `lscnb.discovery.Settings`, such as ``min_frequency=15``.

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
    chosen, forms = _settings(settings | {"seed": seed}), texts.word_forms(words)
    dated = texts.in_periods(texts.open_texts(source, language), periods)
    table = dated.documents if isinstance(dated, Corpus) else dated
    if table["period"].nunique() < 2:
        raise LscnbError(
            f"Change needs two periods, and the texts have {table['period'].nunique()}."
        )
    size = chosen.sample_size(table["period"].nunique())
    language = dated.language if isinstance(dated, Corpus) else language_of(dated)
    reader = open_reader(model, language, device, precision, recipe)
    names = SenseNames(Path(sense_names).expanduser()) if sense_names else None
    pinned = names.ids_needed() if names else set()

    scanned, novelties, tokens = pd.Series(dtype=float), pd.DataFrame(), None
    if not isinstance(dated, Corpus):
        sample = sample_table(texts.usages_of(dated, list(forms)), size, seed, pinned=pinned)
        all_counts = count_contexts(sample.usages)
    else:
        vocabulary = count_words(dated)
        all_counts, tokens = vocabulary.counts, vocabulary.tokens
        if not forms:
            scanned = scan_vocabulary(dated, vocabulary, reader, chosen)
            forms = vocabulary.forms_of(choose_leads(scanned, vocabulary, chosen))
            novelties = _new_and_vanished(dated, vocabulary, chosen)
        sample = sample_corpus(dated, forms, size, seed, fresh=len(scanned) > 0, pinned=pinned)
    _check_sample(sample)

    if names:
        names.migrate(sample.pinned)
    given = pd.Series("", sample.usages.index)
    if labels:
        given, _ = LabelSheet(Path(labels).expanduser()).match(sample.usages)
    usages, evidence = _examine(sample.usages, reader, chosen, names, given)
    evidence = dict.fromkeys(sample.counts.index) | evidence
    verdicts = give_verdicts(evidence, chosen.false_discovery_rate)
    fates = {
        lemma: own.moves["fate"]
        for lemma, own in evidence.items()
        if own and verdicts["verdict"][lemma] == CHANGED
    }
    senses = _describe_senses(usages, fates, function_words(all_counts.sum(axis=1), language))
    if names:
        names.write(usages, senses.groupby(["lemma", "sense"])["company"].first())

    passed_over = scanned.index.difference(verdicts.index, sort=False)
    counts = (
        pd.concat([sample.counts, all_counts.loc[passed_over]])
        if len(passed_over)
        else sample.counts
    )
    verdicts = pd.concat([verdicts, pd.DataFrame({"verdict": NOT_EXAMINED}, passed_over)])
    verdicts = verdicts.rename_axis("lemma").assign(
        occurrences=counts.sum(axis=1),
        sampled=usages["lemma"].value_counts().reindex(verdicts.index, fill_value=0),
        forms=pd.Series({lemma: _list_forms(own) for lemma, own in sample.forms.items()}),
        scan=scanned,
    )
    return Discovery(verdicts, senses, usages, counts, tokens, novelties, reader.model)
