"""Finds and samples the usages of given words in one pass over a corpus."""

import random
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import pandas as pd

from lscnb.data.corpus import Corpus
from lscnb.data.usages import COLUMNS
from lscnb.data.words import WORD, bare, has_lemmatiser, lemmatise, lower, sentence_spans, tokenise
from lscnb.errors import LscnbError, TooFewUsagesWarning, some, warn
from lscnb.files.table_reader import clean
from lscnb.files.tagged import TaggedText

REACH = 400  # characters kept on each side of the target when its sentence is longer

Word = tuple[str, int, int]  # in lower case, with its start and end
Words = Sequence[str] | Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Concordance:
    """Sampled usages; all occurrences per word and period; and all tokens per period."""

    usages: pd.DataFrame
    counts: pd.DataFrame
    tokens: pd.Series

    @property
    def per_million(self) -> pd.DataFrame:
        return self.counts / self.tokens.clip(lower=1) * 1e6


@dataclass(frozen=True)
class _Pattern:
    lemma: str
    parts: tuple[str, ...]
    inflects: bool


class Passage:
    """A paragraph, with what only a match makes worth computing."""

    def __init__(self, text: str, language: str | None = None) -> None:
        self.text, self.language = str(text), language
        stated = text.lemmas if isinstance(text, TaggedText) else {}
        self.lemmas = {place: [lower(w, language) for w in own] for place, own in stated.items()}

    @cached_property
    def words(self) -> list[Word]:
        return [(lower(m[0], self.language), m.start(), m.end()) for m in WORD.finditer(self.text)]

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        return list(sentence_spans(self.text))

    def sentence_at(self, place: int) -> tuple[int, int]:
        return self.sentences[bisect_right(self.sentences, place, key=lambda span: span[0]) - 1]

    def context(self, start: int, end: int) -> tuple[str, int, int]:
        first, last = self.sentence_at(start), self.sentence_at(end - 1)
        left, right = first[0], max(last[1], end)
        if start - left > REACH:
            left = self.text.find(" ", start - REACH, start) + 1 or start - REACH
        if right - end > REACH:
            space = self.text.rfind(" ", end, end + REACH)
            right = space if space > 0 else end + REACH
        return self.text[left:right], start - left, end - left


class Matcher:
    def __init__(self, words: Words, language: str | None) -> None:
        words = [words] if isinstance(words, str) else words
        forms = words if isinstance(words, Mapping) else dict.fromkeys(words, ())
        self.lemmas = list(dict.fromkeys(map(clean, forms)))
        self.language = language
        self.by_first_part: dict[str, list[_Pattern]] = {}
        for lemma, given in forms.items():
            listed = [given] if isinstance(given, str) else given
            for form in dict.fromkeys([bare(lemma), *([] if listed else [lemma]), *listed]):
                parts = tuple(tokenise(clean(form), language))
                if not parts:
                    raise LscnbError(f"{form!r} has no letters or digits to search for.")
                pattern = _Pattern(clean(lemma), parts, inflects=not listed)
                self.by_first_part.setdefault(parts[0], []).append(pattern)
        self.seen: set[str] = set()
        self.openers: dict[str, list[_Pattern]] = {}

    def _fits(self, passage: Passage, word: Word, part: str, pattern: _Pattern) -> bool:
        token, start, _ = word
        if pattern.inflects and (stated := passage.lemmas.get(start)):
            return part in stated
        return token == part or (pattern.inflects and lemmatise(token, self.language or "") == part)

    def _opened_by(self, keys: Sequence[str]) -> list[_Pattern]:
        return [p for key in dict.fromkeys(keys) for p in self.by_first_part.get(key, [])]

    def matches(self, passage: Passage, tokens: list[str]) -> Iterator[tuple[str, int, int]]:
        for token in set(tokens) - self.seen:
            self.seen.add(token)
            if patterns := self._opened_by([token, lemmatise(token, self.language or "")]):
                self.openers[token] = patterns
        if self.openers.keys().isdisjoint(tokens) and not passage.lemmas:
            return
        for place, (token, start, _) in enumerate(passage.words):
            stated = passage.lemmas.get(start)
            ends: dict[str, int] = {}
            for pattern in (
                self._opened_by([token, *stated]) if stated else self.openers.get(token, ())
            ):
                run = passage.words[place : place + len(pattern.parts)]
                if len(run) == len(pattern.parts) and self._is_phrase(passage, run, pattern):
                    ends[pattern.lemma] = max(run[-1][2], ends.get(pattern.lemma, 0))
            if ends:
                yield from ((lemma, start, end) for lemma, end in ends.items())

    def _is_phrase(self, passage: Passage, run: list[Word], pattern: _Pattern) -> bool:
        parts = zip(run, pattern.parts, strict=True)
        gaps = (passage.text[before[2] : word[1]] for before, word in pairwise(run))
        return all(self._fits(passage, word, part, pattern) for word, part in parts) and all(
            gap in ("", " ", "-", "'", "’", "_", ".") for gap in gaps
        )


class Hit(NamedTuple):
    """One occurrence of a word. `offset` is where its paragraph starts in its document."""

    lemma: str
    document: str
    offset: int
    passage: Passage
    start: int
    end: int

    @property
    def id(self) -> str:
        return f"{self.document}:{self.offset + self.start}"

    def row(self, period: str) -> tuple:
        usage = self.passage.context(self.start, self.end)
        return (self.lemma, period, self.id, *usage, self.document)


def read_hits(corpus: Corpus, matcher: Matcher) -> Iterator[tuple[str, int, list[Hit]]]:
    """For each paragraph: its document, its number of tokens, and the words found in it."""
    read: Counter[str] = Counter()
    for document, text in corpus.paragraphs():
        passage, tokens = Passage(text, matcher.language), tokenise(text, matcher.language)
        hits = [
            Hit(lemma, document, read[document], passage, start, end)
            for lemma, start, end in matcher.matches(passage, tokens)
        ]
        yield document, len(tokens), hits
        read[document] += len(text) + 1


def usage_table(rows: list[tuple], corpus: Corpus, language: str | None) -> pd.DataFrame:
    """From rows as `Hit.row` gives them. Each gains its document's metadata."""
    usages = pd.DataFrame(rows, columns=[*COLUMNS, "document"]).astype({"start": int, "end": int})
    usages["period"] = usages["period"].astype(corpus.documents["period"].dtype)
    if language:
        usages["language"] = language
    metadata = corpus.documents.set_index("id").drop(columns="period")
    metadata = metadata.rename(columns=lambda name: f"{name}_" if name in usages else name)
    return usages.join(metadata, on="document")


def search_corpus(
    corpus: Corpus,
    words: Words,
    *,
    per_period: int | None = 100,
    language: str | None = None,
    seed: int = 0,
) -> Concordance:
    """As `find_usages`, with the counts behind the sample, and without its warnings."""
    if per_period is not None and per_period < 1:
        raise LscnbError(f"per_period is at least 1, not {per_period}.")
    language = language or corpus.language
    matcher = Matcher(words, language)
    period_of = dict(zip(corpus.documents["id"], corpus.documents["period"], strict=True))
    periods = [p for p in corpus.documents["period"].cat.categories if p in period_of.values()]
    cells = [(lemma, period) for lemma in matcher.lemmas for period in periods]
    # A reservoir and a generator per word and period: a sample does not depend on the other words.
    samples: dict[tuple[str, str], list[tuple[int, tuple]]] = {cell: [] for cell in cells}
    generators = {cell: random.Random(f"{seed} {cell}") for cell in cells}
    counts: Counter[tuple[str, str]] = Counter()
    tokens: Counter[str] = Counter()
    for document, size, hits in read_hits(corpus, matcher):
        period = period_of[document]
        tokens[period] += size
        for hit in hits:
            cell = hit.lemma, period
            counts[cell] += 1
            sample = samples[cell]
            full = per_period is not None and len(sample) == per_period
            slot = generators[cell].randrange(counts[cell]) if full else len(sample)
            if not full or slot < len(sample):
                sample[slot : slot + 1] = [(counts[cell], hit.row(period))]
    rows = [row for cell in cells for _, row in sorted(samples[cell])]
    return Concordance(
        usage_table(rows, corpus, language),
        pd.DataFrame(
            [[counts[lemma, period] for period in periods] for lemma in matcher.lemmas],
            index=pd.Index(matcher.lemmas, name="lemma"),
            columns=periods,
        ),
        pd.Series({period: tokens[period] for period in periods}),
    )


def find_usages(
    corpus: Corpus,
    words: Words,
    *,
    periods: int | Sequence[str] | None = None,
    per_period: int | None = 100,
    language: str | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Find the usages of words in a corpus, each with its sentence as the context.

    Parameters
    ----------
    words
        Lemmas, of one word or several, matched in any case. With a language, the lemmatiser finds
        their inflected forms. A mapping from lemma to forms uses those forms instead.
    periods
        Spans such as ``["1850-1899", "1900-1949"]``, or a length in years. By default each
        distinct date is a period.
    per_period
        The size of the seeded random sample of each word in each period. None keeps all.

    Returns
    -------
    DataFrame
        The columns of `read_usages`, then each usage's document and that document's metadata.

    Examples
    --------
    >>> texts = pd.DataFrame({"year": [1850, 1950], "text": ["The cars left.", "A car honked."]})
    >>> find_usages(lscnb.read_corpus(texts, language="en"), ["car"])[["period", "start", "end"]]
      period  start  end
    0   1850      4    8
    1   1950      2    5
    """
    language = language or corpus.language
    if not isinstance(words, Mapping) and not (language and has_lemmatiser(language)):
        cause = f"There is no lemmatiser for {language!r}" if language else "No language is given"
        warn(f"{cause}, so words are found only as written. A list of forms finds more.")
    found = search_corpus(
        corpus.in_periods(periods), words, per_period=per_period, language=language, seed=seed
    )
    absent = [
        f"{lemma} ({some(row.index[row == 0], 3)})"
        for lemma, row in found.counts.iterrows()
        if (row == 0).any()
    ]
    if absent:
        warn(f"{corpus.name} has no usages of {some(absent, 50)}.", TooFewUsagesWarning)
    return found.usages
