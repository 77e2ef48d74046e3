"""The whole method: from dated texts to the words that changed, when, how, and how sure that is."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from lscnb.corpus.choices import usages_of
from lscnb.corpus.documents import Corpus, Texts
from lscnb.corpus.index import open_index
from lscnb.corpus.sources import source_columns
from lscnb.discovery import verdicts
from lscnb.discovery.company_changes import company_changes
from lscnb.discovery.design import Design, make_design
from lscnb.discovery.examination import Examined, Examiner, Relabel
from lscnb.discovery.findings import Discovery, most_typical
from lscnb.discovery.frequency_changes import frequency_changes, new_and_vanished
from lscnb.discovery.induction import Closeness, guess_threshold
from lscnb.discovery.lexicon import Lexicon
from lscnb.discovery.measuring import measure_words
from lscnb.discovery.occurrences import Occurrences
from lscnb.discovery.reading import Reader, Reading
from lscnb.discovery.scan import Sample, read_table, read_words, scan
from lscnb.discovery.settings import Settings
from lscnb.discovery.shares import sense_shares
from lscnb.discovery.vocabulary import open_vocabulary
from lscnb.discovery.word_table import word_table
from lscnb.embedding.models import DEFAULT_ENCODER
from lscnb.embedding.vectors import check_spans
from lscnb.errors import LscnbError, TooFewUsagesWarning, some, warn
from lscnb.moved import forwarding
from lscnb.parallel import one_thread
from lscnb.progress import progress

__getattr__ = forwarding(__name__)

SHOWN_LEADS = 30  # get senses even if none is listed, since a report opens with so many


def closeness_for(reader: Reader, reading: Reading, settings: Settings) -> Closeness:
    if settings.sense_threshold:
        return Closeness(settings.sense_threshold)
    if reader.model.tells_senses:
        return Closeness(settings.sense_likeness, relative=True)
    threshold = guess_threshold([word.vectors for _, word in reading.by_word()])
    warn(
        f"{Path(reader.model.source).name} was not trained to tell senses apart, so these senses "
        f"are rough, and their sense_threshold of {threshold:.2f} is a guess. "
        f"Try {DEFAULT_ENCODER}."
    )
    return Closeness(threshold)


def _best_tests(sample: Sample, design: Design, settings: Settings) -> pd.DataFrame:
    """Each word's most telling comparison. A change of sense goes before one of word class."""
    tests = measure_words(sample.reading, sample.counts, design, settings, is_tested=True)
    tests["q"] = verdicts.q_values(tests["p"])
    tests["is_changed"] = verdicts.is_changed(tests, settings.false_discovery_rate)
    is_large = verdicts.is_large(tests) & tests["lemma"].isin(sample.leads)
    tests["is_listed"] = tests["is_changed"] | is_large
    order = ["is_changed", "is_listed", "between_classes", "score"]
    tests = tests.dropna(subset="shift").sort_values(order, ascending=[False, False, True, False])
    return tests.drop_duplicates("lemma").set_index("lemma")


def _examine(sample: Sample, tests: pd.DataFrame, examiner: Examiner) -> dict[str, Examined]:
    """The listed words; and all that were named, or else enough leads for the report to show."""
    listed = set(tests.index[tests["is_listed"]])
    is_scan = sample.vocabulary is not None
    best = tests["score"][tests.index.isin(sample.leads)].nlargest(SHOWN_LEADS).index
    wanted = listed.union(best if is_scan else sample.leads) or set(
        sample.reading.rows["lemma"][:1]
    )
    reading = sample.reading.take(sample.reading.rows["lemma"].isin(wanted))
    reading = reading.take(np.lexsort([reading.rows["rank"], reading.rows["period"]]))
    usages, rows_of = sample.as_usages(reading.rows), reading.rows.groupby("lemma").indices
    examined = {}
    with one_thread():
        for lemma in progress(
            [w for w in sample.counts.index if w in rows_of], desc="Naming senses"
        ):
            own = usages.iloc[rows_of[lemma]].reset_index(drop=True)
            counts, test = (
                sample.counts.loc[lemma].to_numpy(),
                tests.loc[lemma] if lemma in listed else None,
            )
            examined[lemma] = examiner.examine(own, reading.take(rows_of[lemma]), counts, test)
    return examined


def _describe_senses(usages: pd.DataFrame, about: pd.DataFrame) -> pd.DataFrame:
    keys = ["lemma", "sense", "period"]
    columns = dict.fromkeys([*keys, *source_columns(usages), "context", "start", "end"])
    quotations = most_typical(usages, keys)[list(columns)]
    quotations = quotations.astype({"start": "Int64", "end": "Int64"})
    return sense_shares(usages).merge(about.reset_index()).merge(quotations, "left", keys)


def _examples(sample: Sample, examined: dict[str, Examined]) -> pd.DataFrame:
    """Two usages of each word: those that show its change, or typical ones, early and late."""
    rows = sample.reading.rows.assign(typicality=0.0)
    for places in rows.groupby(["lemma", "period"]).indices.values():
        vectors = sample.reading.stored[places].astype(np.float32)
        cosines = vectors @ vectors.mean(axis=0) / np.linalg.norm(vectors, axis=1)
        rows.iloc[places[cosines.argmax()], -1] = 1
    by_word = rows[rows["typicality"] > 0].sort_values(["lemma", "period"]).groupby("lemma")
    chosen = pd.concat([by_word.head(1), by_word.tail(1)]).sort_values(["lemma", "period"])
    typical = sample.as_usages(chosen[~chosen.index.duplicated()].reset_index(drop=True))
    of_changes = pd.concat([own.examples for own in examined.values()])[typical.columns]
    typical = typical[~typical["lemma"].isin(of_changes["lemma"])]
    return pd.concat([of_changes, typical], ignore_index=True)


def _check_sample(sample: Sample) -> None:
    absent = list(sample.counts.index[sample.counts.sum(axis=1) == 0])
    if not len(sample.reading):
        raise LscnbError(f"The texts have no usages of {some(sample.counts.index)}.")
    if absent and sample.vocabulary is None:
        warn(f"The texts have no usages of {some(absent, 50)}.", TooFewUsagesWarning)


def find_changes(
    texts: Texts,
    words: Mapping[str, Sequence[str]],
    reader: Reader,
    settings: Settings,
    *,
    by: str | None = None,
    relabel: Relabel | None = None,
    lexicon: Reading | None = None,
) -> Discovery:
    """For texts that are in their periods, or in the groups of the column `by`."""
    tokens = None
    if isinstance(texts, Corpus):
        index = open_index(texts)
        tokens, design = index.tokens, make_design(index.documents, index.tokens, by, settings.unit)
        vocabulary = open_vocabulary(
            index, names=settings.names, function_words=settings.function_words
        )
        if words:
            sample = read_words(Occurrences(vocabulary, reader), words, design, settings, lexicon)
        else:
            sample = scan(vocabulary, reader, design, settings)
    else:
        check_spans(table := usages_of(texts, list(words)).reset_index(drop=True))
        sizes = table["period"].cat.remove_unused_categories().value_counts(sort=False)
        design = make_design(table, sizes, by, settings.unit)
        sample = read_table(table, reader, design, settings)
    _check_sample(sample)

    tests = _best_tests(sample, design, settings)
    closeness = closeness_for(reader, sample.reading, settings)
    naming = Lexicon(sample.lexicon, design)
    examined = _examine(
        sample, tests, Examiner(settings, design, closeness, naming, reader.language, relabel)
    )
    usages = pd.concat([own.usages for own in examined.values()], ignore_index=True)
    usages = usages.assign(independent_unit="usage") if settings.unit == "usage" else usages
    senses = _describe_senses(usages, pd.concat([own.senses for own in examined.values()]))
    table = word_table(sample, tests, examined, tokens, design, settings)
    counted: dict = {"new_and_vanished": pd.DataFrame()}
    if sample.vocabulary is not None:
        risen = frequency_changes(sample.vocabulary, design)
        company, table["p_neighbours"] = company_changes(sample.vocabulary, design)
        counted = {
            "new_and_vanished": new_and_vanished(sample.vocabulary, risen[: 0 if by else None]),
            "frequency_changes": risen,
            "company_changes": company,
            "left_out": sample.vocabulary.left_out,
        }
    return Discovery(
        *(table, senses, usages, sample.counts, tokens),
        model=reader.model,
        design=design,
        examples=_examples(sample, examined),
        readings={lemma: own.reading for lemma, own in examined.items()},
        **counted,
    )
