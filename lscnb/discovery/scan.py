"""What is read: a whole vocabulary in two readings, some named words, or a table of usages."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lscnb.cache import stable_hash
from lscnb.corpus.concordance import count_hits, find_all, usage_table
from lscnb.corpus.shards import wording
from lscnb.data.languages import has_content, may_be_name
from lscnb.data.lemmas import lemma_of
from lscnb.data.words import word_spans, written_words
from lscnb.discovery.design import Design, with_units
from lscnb.discovery.measuring import measure_words
from lscnb.discovery.occurrences import Occurrences
from lscnb.discovery.reading import Reader, Reading, joined, windows
from lscnb.discovery.sampling import spread
from lscnb.discovery.settings import Settings
from lscnb.discovery.vocabulary import Vocabulary, list_forms
from lscnb.embedding.word_classes import NAME, OTHER_CLASS
from lscnb.errors import LscnbError, some
from lscnb.progress import announce

FIRST_READING = 14  # usages of every word at each end; ten were mostly noise on the novels
NAMING_WORDS, NAMING_USAGES = 1500, 3  # read only to name the senses of a few words
FIRST_LIST = 30  # words


@dataclass(frozen=True, eq=False)
class Sample:
    """`counts` and `forms` cover all occurrences, whether they were read or not."""

    reading: Reading
    leads: list[str]  # the words that were read across all periods
    counts: pd.DataFrame
    forms: pd.Series
    lexicon: Reading  # the usages of other words, by which senses are named
    as_usages: Callable[[pd.DataFrame], pd.DataFrame]  # from the reading's rows
    vocabulary: Vocabulary | None = None  # if it was scanned
    first_shifts: pd.Series | None = None


def _ends(counts: pd.DataFrame, design: Design, settings: Settings) -> pd.DataFrame:
    sides = [design.sides_of(own, settings.min_usages) for own in counts.to_numpy()]
    return pd.DataFrame(sides, counts.index, range(counts.shape[1]), dtype=int)


def _studied(reading: Reading, settings: Settings) -> Reading:
    """Without the usages that the encoder takes for names or for function words."""
    unwanted = [NAME] * (not settings.names) + [OTHER_CLASS] * (not settings.function_words)
    return reading.take(~reading.rows["word_class"].isin(unwanted))


def first_draw(occurrences: Occurrences, design: Design, settings: Settings) -> pd.DataFrame:
    """A sample of every word that is common enough, at both ends."""
    counts = occurrences.vocabulary.counts
    counts = counts[counts.sum(axis=1) >= 2 * settings.min_frequency]
    if counts.empty:
        raise LscnbError(
            f"No word of {occurrences.vocabulary.index.corpus.name} occurs "
            f"{2 * settings.min_frequency} times. Name the words to study, or lower min_frequency."
        )
    quota = max(FIRST_READING, settings.min_usages)
    return occurrences.draw(_ends(counts, design, settings), quota, settings.seed)


def scan(vocabulary: Vocabulary, reader: Reader, design: Design, settings: Settings) -> Sample:
    """Read every word at both ends, and then the leads again, in other passages of all periods."""
    occurrences = Occurrences(vocabulary, reader)
    first = _studied(occurrences.read(first_draw(occurrences, design, settings)), settings)
    vocabulary = vocabulary.parted_by_class(first.rows)
    first = first.assign(lemma=first.rows["type"].map(vocabulary.lemma_of))
    measured = measure_words(first, vocabulary.counts, design, settings)
    # One error off, and not two: a word that is missed here is not read again.
    hopes = (measured["shift"] - measured["error"]).groupby(measured["lemma"]).max().dropna()
    leads = list(hopes.nlargest(settings.leads).index)
    of_senses = measured[~measured["between_classes"]].sort_values("score", ascending=False)
    best = of_senses.dropna(subset="score").drop_duplicates("lemma")
    announce(f"The best leads so far: {some(best['lemma'][:FIRST_LIST], FIRST_LIST) or 'none'}.")

    occurrences, periods = Occurrences(vocabulary, reader), range(len(design.periods))
    each_period = pd.DataFrame([periods] * len(leads), leads, periods, dtype=int)
    quota = settings.sample_size(len(periods))
    rows = occurrences.draw(each_period, quota, f"{settings.seed} again", first.rows["passage"])
    both = joined([first, _studied(occurrences.read(rows), settings)])
    return Sample(
        *(both, leads, vocabulary.counts, vocabulary.forms(), first),
        lambda rows: usage_table(vocabulary.index, rows),
        vocabulary,
        best.set_index("lemma")["shift"],
    )


def naming_draw(occurrences: Occurrences, design: Design, settings: Settings) -> pd.DataFrame:
    counts = occurrences.vocabulary.counts
    commonest = counts.loc[counts.sum(axis=1).nlargest(NAMING_WORDS).index]
    ends = pd.DataFrame([design.sides] * len(commonest), commonest.index, range(counts.shape[1]))
    return occurrences.draw(ends.astype(int), NAMING_USAGES, settings.seed)


def read_words(
    occurrences: Occurrences,
    words: Mapping[str, Sequence[str]],
    design: Design,
    settings: Settings,
    lexicon: Reading | None = None,
) -> Sample:
    """Read some words or phrases thoroughly. Without a `lexicon`, read others to name senses."""
    index = occurrences.vocabulary.index
    hits = find_all(index, words)
    size = settings.sample_size(len(design.periods), is_named=True)
    reading = occurrences.read(occurrences.sample(hits, size, settings.seed))
    if lexicon is None:
        rows = naming_draw(occurrences, design, settings)
        lexicon = occurrences.read(rows if len(hits) else rows[:0])
    written = hits["type"].map(index.types["lower"])
    written = written.where(hits["place"] == hits["last"], written + " …")
    forms = list_forms(hits.groupby(["lemma", written]).size())
    counts = count_hits(index, hits, list(words))
    return Sample(
        reading, list(words), counts, forms, lexicon, lambda rows: usage_table(index, rows)
    )


def _other_words(rows: pd.DataFrame, usages: pd.DataFrame, reader: Reader) -> tuple:
    """The content words beside the targets, as rows and as spans."""
    language, sources, spans = reader.language, [], []
    for number, (text, start, end) in enumerate(windows(usages)):
        for first, last in word_spans(text):
            is_content = has_content(word := text[first:last], language)
            if is_content and not may_be_name(word, language) and (last <= start or first >= end):
                sources.append(number)
                spans.append((text, first, last))
    forms = [text[start:end] for text, start, end in spans]
    others = rows.iloc[sources].assign(lemma=[lemma_of(form, language) for form in forms])
    return others.drop(columns="word_class", errors="ignore").assign(type=forms), spans


def read_table(usages: pd.DataFrame, reader: Reader, design: Design, settings: Settings) -> Sample:
    """The same from a table of usages. The order of its rows makes no difference."""
    spans = usages[["context", "start", "end"]].to_numpy()
    passages = [wording(written_words(f"{t[:a]} 0 {t[b:]}")) for t, a, b in spans]
    rows = with_units(usages).assign(
        lemma=usages["lemma"],
        passage=np.array(passages, np.int64),
        rank=usages["id"].astype(str).map(stable_hash),
        start=usages["start"],
        word_class=usages.get("word_class", ""),
        row=np.arange(len(usages)),
    )
    lemmas = list(usages["lemma"].unique())
    counts = pd.crosstab(rows["lemma"], rows["period"]).set_axis(design.periods, axis=1).loc[lemmas]
    written = pd.Series([text[start:end].lower() for text, start, end in spans], usages.index)

    rows = rows.sort_values(["period", "rank"]).drop_duplicates(["lemma", "passage"])  # reprints
    size = settings.sample_size(len(design.periods), is_named=True)
    rows = spread(rows.assign(cell=rows.groupby(["lemma", "period"]).ngroup()), size, settings.seed)
    chosen = usages.iloc[rows["row"]]
    others, beside = _other_words(rows, chosen, reader)
    return Sample(
        reader.read(rows, windows(chosen), beside),
        *(lemmas, counts, list_forms(written.groupby([usages["lemma"], written]).size())),
        reader.stored(others, beside),
        lambda rows: usages.iloc[rows["row"]].set_axis(rows.index),
    )
