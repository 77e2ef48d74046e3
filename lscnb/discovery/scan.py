"""Scans a whole vocabulary for leads.

One pass of the encoder over a passage gives a vector for each of its words, so passages that are
chosen for rare words serve the common ones too. A first round takes a few usages of every word,
and a second takes more of the words that moved most.
"""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from lscnb import cache
from lscnb.data.corpus import Corpus
from lscnb.data.words import WORD, sentences, written_words
from lscnb.discovery.reading import Reader
from lscnb.discovery.sampling import Balanced, is_for_scanning, lot
from lscnb.discovery.settings import Settings
from lscnb.discovery.shift import shift
from lscnb.discovery.texts import writers_of
from lscnb.discovery.vocabulary import Vocabulary, corpus_key, read_documents
from lscnb.embedding.chunks import Span
from lscnb.errors import LscnbError, warn

MOST_WORDS = 8000  # which bounds time and memory, however large the corpus
FIRST_ROUND, SECOND_ROUND = 6, 16  # usages of a word, early and again late
SECOND_ROUND_PER_LEAD = 5
MOST_USAGES = 24
MOST_OF_ONE_WRITER = 3
SMOOTHING = 10  # occurrences added to each count, so that rare words do not have the largest ratios
LONGEST_PASSAGE = 200  # characters

_PAUSE = re.compile(r"[;:,—]\s|\s")

Side = tuple[str, bool]  # a lemma, and whether this is its later side


class _Passage(NamedTuple):
    text: str
    document: str
    writer: str
    period: str


def _ends(counts: pd.DataFrame, least: int) -> pd.DataFrame:
    """For each word, the last of its early periods and the first of its late ones, by number.

    Each side reaches in from its end of the corpus only until it has enough occurrences.
    """
    values = counts.to_numpy()
    early = (values.cumsum(axis=1) < least).sum(axis=1)
    late = (values[:, ::-1].cumsum(axis=1) >= least).sum(axis=1) - 1
    return pd.DataFrame({"early": early, "late": late}, counts.index)[early < late]


def _pieces(sentence: str) -> Iterator[str]:
    """A long sentence is cut near its middle, at punctuation if there is any."""
    third = len(sentence) // 3
    if len(sentence) <= LONGEST_PASSAGE:
        yield sentence
        return
    pauses = _PAUSE.finditer(sentence, third, 2 * third)
    ranked = [(m[0].isspace(), abs(m.end() - len(sentence) / 2), m.end()) for m in pauses]
    cut = min(ranked)[2] if ranked else len(sentence) // 2
    yield from _pieces(sentence[:cut].rstrip())
    yield from _pieces(sentence[cut:])


def _passages(corpus: Corpus, seed: int) -> Iterator[tuple[int, _Passage]]:
    table = corpus.documents
    about = dict(
        zip(table["id"], zip(writers_of(table), table["period"], strict=True), strict=True)
    )
    for document, paragraphs in read_documents(corpus, "Choosing sentences"):
        for sentence in (sentence for text in paragraphs for sentence in sentences(text)):
            if is_for_scanning(own_lot := lot(seed, sentence)):
                for piece in _pieces(sentence):
                    yield own_lot, _Passage(piece, document, *about[document])


@dataclass
class _Sample:
    """The usages of one side of a word that have been read so far."""

    candidates: Balanced[_Passage]
    passages: list[_Passage] = field(default_factory=list)
    vectors: list[np.ndarray] = field(default_factory=list)

    def has_room(self, passage: _Passage) -> bool:
        by_writer = sum(own.writer == passage.writer for own in self.passages)
        return len(self.passages) < MOST_USAGES and (
            by_writer < MOST_OF_ONE_WRITER or passage in self.candidates.items()
        )


class _Scan:
    def __init__(self, lemma_of: pd.Series, ends: pd.DataFrame, periods: pd.Index) -> None:
        self.samples: dict[Side, _Sample] = {
            (lemma, is_later): _Sample(Balanced(SECOND_ROUND))
            for lemma in ends.index
            for is_later in (False, True)
        }
        self.lemma_of = lemma_of[lemma_of.isin(ends.index)].to_dict()
        self.ends = dict(zip(ends.index, ends.to_numpy().tolist(), strict=True))
        self.number_of = {period: number for number, period in enumerate(periods)}
        self.taken: set[_Passage] = set()

    def _sample_for(self, written: str, period: str) -> _Sample | None:
        if lemma := self.lemma_of.get(written):
            (early, late), number = self.ends[lemma], self.number_of[period]
            if not early < number < late:
                return self.samples[lemma, number >= late]
        return None

    def offer(self, passage_lot: int, passage: _Passage) -> None:
        for written in dict.fromkeys(written_words(passage.text)):
            if sample := self._sample_for(written, passage.period):
                sample.candidates.offer(passage_lot, passage.writer, passage)

    def _take(self, passage: _Passage) -> Iterator[tuple[_Sample, Span]]:
        self.taken.add(passage)
        for word in WORD.finditer(passage.text):
            sample = self._sample_for(word[0], passage.period)
            if sample and passage not in sample.passages and sample.has_room(passage):
                sample.passages.append(passage)
                yield sample, (passage.text, word.start(), word.end())

    def read(self, lemmas: pd.Index, enough: int, reader: Reader, label: str) -> None:
        """Bring both sides of these words, which are listed rarest first, to enough usages."""
        wanted: list[tuple[_Sample, Span]] = []
        for sample in (self.samples[lemma, later] for lemma in lemmas for later in (False, True)):
            for passage in sample.candidates.items():
                if len(sample.passages) < enough and passage not in self.taken:
                    wanted += self._take(passage)
        vectors = reader.in_blocks([span for _, span in wanted], label)
        for (sample, _), vector in zip(wanted, vectors, strict=True):
            sample.vectors.append(vector)

    def shift_of(self, lemma: str) -> float:
        earlier, later = self.samples[lemma, False], self.samples[lemma, True]
        is_later = [False] * len(earlier.vectors) + [True] * len(later.vectors)
        documents = [passage.document for passage in earlier.passages + later.passages]
        return shift(np.array(earlier.vectors + later.vectors), is_later, documents)


def _scan(corpus: Corpus, vocabulary: Vocabulary, reader: Reader, settings: Settings) -> list:
    forms = vocabulary.content_forms(names=settings.names, function_words=settings.function_words)
    counts = vocabulary.written.loc[forms.index].groupby(forms).sum()
    ends = _ends(counts, settings.min_frequency)
    if ends.empty:
        raise LscnbError(
            f"No word of {corpus.name} occurs {settings.min_frequency} times both early and late. "
            "Name the words to study, or lower min_frequency."
        )
    if len(ends) > MOST_WORDS:
        warn(f"Only the commonest {MOST_WORDS:,} of {len(ends):,} words are scanned.")
    frequency = counts.sum(axis=1)[ends.index].sort_values(kind="stable")
    rarest_first = frequency.index[-MOST_WORDS:]
    scan = _Scan(forms, ends.loc[rarest_first], counts.columns)
    for passage_lot, passage in _passages(corpus, settings.seed):
        scan.offer(passage_lot, passage)

    scan.read(rarest_first, FIRST_ROUND, reader, f"Scanning {len(rarest_first):,} words")
    shifts = rarest_first.to_series().map(scan.shift_of)
    best = shifts.nlargest(SECOND_ROUND_PER_LEAD * settings.leads_by_shift).index
    again = rarest_first[rarest_first.isin(best)]
    scan.read(again, SECOND_ROUND, reader, f"Scanning {len(again):,} words again")
    return [(lemma, scan.shift_of(lemma), lemma in again) for lemma in rarest_first]


def scan_vocabulary(
    corpus: Corpus, vocabulary: Vocabulary, reader: Reader, settings: Settings
) -> pd.Series:
    """The shift of each word that is frequent enough, best lead first."""
    choices = ("min_frequency", "leads_by_shift", "names", "function_words", "seed")
    key = corpus_key(corpus), reader.key, [getattr(settings, name) for name in choices]
    compute = functools.partial(_scan, corpus, vocabulary, reader, settings)
    rows = cache.cached_json(cache.entry("scans", *key), compute)
    table = pd.DataFrame(rows, columns=["lemma", "shift", "read again"]).set_index("lemma")
    return table.sort_values(["read again", "shift"], ascending=False, kind="stable")["shift"]


def choose_leads(scanned: pd.Series, vocabulary: Vocabulary, settings: Settings) -> pd.Index:
    """A few usages can miss a new sense, but it also adds to its word's frequency."""
    by_shift = scanned.index[: settings.leads_by_shift]
    counts = vocabulary.counts.loc[scanned.index[settings.leads_by_shift :]]
    rates = np.log((counts + SMOOTHING) / vocabulary.tokens.clip(lower=1))
    change = (rates.iloc[:, -1] - rates.iloc[:, 0]).abs()
    return by_shift.append(change.nlargest(settings.leads - settings.leads_by_shift).index)
