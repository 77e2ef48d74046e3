"""Finds and samples the usages of given words in one pass over a corpus."""

import random
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import pandas as pd

from lscnb.corpus.documents import Corpus
from lscnb.corpus.language import with_language
from lscnb.data.lemmas import NOUNS_CAPITALISED, attested, bare, lemma_of, lower, normal_form
from lscnb.data.usages import COLUMNS
from lscnb.data.words import UNSPACED, sentence_spans, word_spans, written_words
from lscnb.errors import LscnbError, TooFewUsagesWarning, some, warn
from lscnb.files.table_reader import clean
from lscnb.files.tagged import TaggedText

REACH = 400  # characters kept on each side of the target when its sentence is longer

Word = tuple[str, int, int]  # as it is written, with its start and end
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
        self.text = str(text)
        stated = text.lemmas.items() if isinstance(text, TaggedText) else ()
        self.lemmas = {place: [normal_form(w, language) for w in own] for place, own in stated}

    @cached_property
    def words(self) -> list[Word]:
        return [(self.text[start:end], start, end) for start, end in word_spans(self.text)]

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


def _as_asked(word: str, language: str | None) -> str:
    """Someone who types "schule" means the noun, since no verb has that lemma."""
    form = normal_form(word, language)
    noun = form.capitalize()
    if language in NOUNS_CAPITALISED and lemma_of(form, language) != form:
        return noun if lemma_of(noun, language) == noun else form
    return form


class Matcher:
    """Finds words and phrases in the paragraphs of a corpus."""

    def __init__(self, words: Words, corpus: Corpus) -> None:
        words = [words] if isinstance(words, str) else words
        forms = words if isinstance(words, Mapping) else dict.fromkeys(words, ())
        self.lemmas, self.corpus = list(dict.fromkeys(map(clean, forms))), corpus
        self.by_first_part: dict[str, list[_Pattern]] = {}
        self.unspaced: list[tuple[str, str]] = []  # each form, after its lemma
        self.keys: dict[str, tuple[str, str]] = {}
        self.openers: set[str] = set()
        for lemma, given in forms.items():
            listed = [given] if isinstance(given, str) else given
            for form in dict.fromkeys([bare(lemma), *([] if listed else [lemma]), *listed]):
                self._add(clean(lemma), clean(form), inflects=not listed)

    def _add(self, lemma: str, form: str, *, inflects: bool) -> None:
        parts = written_words(form)
        if not parts:
            raise LscnbError(f"{form!r} has no letters or digits to search for.")
        if UNSPACED.fullmatch(form):
            self.unspaced.append((lemma, form))
            return
        language = self.corpus.language
        keys = [_as_asked(part, language) if inflects else lower(part, language) for part in parts]
        self.by_first_part.setdefault(keys[0], []).append(_Pattern(lemma, tuple(keys), inflects))

    def _keys_of(self, written: str) -> tuple[str, str]:
        """A word's form and its lemma."""
        if written not in self.keys:
            language = self.corpus.language
            form, lemma = normal_form(written, language), lemma_of(written, language)
            if lemma in self.parts or lemma[:-1] in self.parts:
                lemma = attested(lemma, form, self._occurs)
            self.keys[written] = form, lemma
            if self._opened_by([form, lemma, lower(written, language)]):
                self.openers.add(written)
        return self.keys[written]

    @cached_property
    def parts(self) -> set[str]:
        return {part for own in self.by_first_part.values() for p in own for part in p.parts}

    def _occurs(self, form: str) -> bool:
        return form.lower() in self.corpus.forms

    def _fits(self, passage: Passage, word: Word, part: str, pattern: _Pattern) -> bool:
        written, start, _ = word
        if not pattern.inflects:
            return lower(written, self.corpus.language) == part
        return part in (passage.lemmas.get(start) or self._keys_of(written))

    def _opened_by(self, keys: Sequence[str]) -> list[_Pattern]:
        return [p for key in dict.fromkeys(keys) for p in self.by_first_part.get(key, [])]

    def _unspaced_matches(self, passage: Passage) -> Iterator[tuple[str, int, int]]:
        """Such a form may have been cut into several words, but is never part of one."""
        if present := [(lemma, form) for lemma, form in self.unspaced if form in passage.text]:
            ends = {end for _, _, end in passage.words}
            for _, start, _ in passage.words:
                for lemma, form in present:
                    if passage.text.startswith(form, start) and start + len(form) in ends:
                        yield lemma, start, start + len(form)

    def matches(self, passage: Passage, tokens: list[str]) -> Iterator[tuple[str, int, int]]:
        yield from self._unspaced_matches(passage)
        for written in set(tokens).difference(self.keys):
            self._keys_of(written)
        if self.openers.isdisjoint(tokens) and not passage.lemmas:
            return
        for place, (written, start, _) in enumerate(passage.words):
            if written not in self.openers and start not in passage.lemmas:
                continue
            keys = [*self._keys_of(written), lower(written, self.corpus.language)]
            ends: dict[str, int] = {}
            for pattern in self._opened_by([*keys, *passage.lemmas.get(start, [])]):
                run = passage.words[place : place + len(pattern.parts)]
                if len(run) == len(pattern.parts) and self._is_phrase(passage, run, pattern):
                    ends[pattern.lemma] = max(run[-1][2], ends.get(pattern.lemma, 0))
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


def read_hits(matcher: Matcher) -> Iterator[tuple[str, int, list[Hit]]]:
    """For each paragraph: its document, its number of tokens, and the words found in it."""
    read: Counter[str] = Counter()
    for document, text in matcher.corpus.paragraphs():
        passage, tokens = Passage(text, matcher.corpus.language), written_words(text)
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
    matcher = Matcher(words, replace(corpus, language=language))
    period_of = dict(zip(corpus.documents["id"], corpus.documents["period"], strict=True))
    periods = [p for p in corpus.documents["period"].cat.categories if p in period_of.values()]
    cells = [(lemma, period) for lemma in matcher.lemmas for period in periods]
    # A reservoir and a generator per word and period: a sample does not depend on the other words.
    samples: dict[tuple[str, str], list[tuple[int, tuple]]] = {cell: [] for cell in cells}
    generators = {cell: random.Random(f"{seed} {cell}") for cell in cells}
    counts: Counter[tuple[str, str]] = Counter()
    tokens: Counter[str] = Counter()
    for document, size, hits in read_hits(matcher):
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
    if not isinstance(words, Mapping) and not language:
        warn(
            "No language is given, so words are found only as written. A list of forms finds more."
        )
    elif not isinstance(words, Mapping):
        with_language(corpus, language)  # which warns if it does not fit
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
