"""Unlabelled text becomes training data, by way of another sense encoder's vectors for it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from lscnb import cache
from lscnb.corpus.documents import Corpus
from lscnb.embedding.chunks import Span, encode_all
from lscnb.embedding.models import Model
from lscnb.progress import progress, silently
from lscnb.text.words import sentences, word_spans
from lscnb.training.examples import Lesson, TrainingSet

SENTENCE_TOKENS = 8, 60
MOST_SENTENCES = 60_000  # of one text, among which lessons are sought
SENTENCES_IN_LESSON = 6
LESSONS_IN_BLOCK = 64  # in one cache entry
FUNCTION_WORD_SHARE = 0.002  # a word with a larger share of the text is not worth teaching

Sentence = tuple[Span, ...]  # its content words


def corpus_sentences(corpus: Corpus) -> list[str]:
    return [sentence for _, text in corpus.paragraphs() for sentence in sentences(text)]


def labelled_sentences(data: TrainingSet) -> list[str]:
    contexts = dict.fromkeys(context for context, _, _ in data.spans)
    return [sentence for context in contexts for sentence in sentences(context)]


def word_of(span: Span) -> str:
    text, start, end = span
    return text[start:end].lower()


def _content_words(texts: Sequence[str]) -> list[Sentence]:
    words = [[(text, start, end) for start, end in word_spans(text)] for text in texts]
    frequency = Counter(word_of(span) for sentence in words for span in sentence)
    commonest = max(FUNCTION_WORD_SHARE * frequency.total(), np.median([*frequency.values()]) * 10)
    return [tuple(s for s in sentence if frequency[word_of(s)] <= commonest) for sentence in words]


def _sharing_a_word(
    words: list[Sentence], lengths: list[int], rng: np.random.Generator
) -> Iterator[list[int]]:
    """Yield disjoint groups of sentences that share a word, alike in length to save padding."""
    having: dict[str, set[int]] = defaultdict(set)
    for number, sentence in enumerate(words):
        for span in sentence:
            having[word_of(span)].add(number)
    used: set[int] = set()
    for first, sentence in enumerate(words):
        if first in used or not sentence:
            continue
        choices = [having[word_of(span)] - used for span in sentence]
        enough = min(SENTENCES_IN_LESSON, max(map(len, choices)))
        choices = [numbers for numbers in choices if len(numbers) >= enough]
        sharing = sorted(choices[rng.integers(len(choices))])
        sharing.sort(key=lambda number: abs(lengths[number] - lengths[first]))
        used.update(sharing[:SENTENCES_IN_LESSON])
        yield sharing[:SENTENCES_IN_LESSON]


def _choose_sentences(
    texts: Sequence[str], tokenizer: Any, tokens: float, seed: int
) -> Iterator[list[Sentence]]:
    rng, distinct = np.random.default_rng(seed), list(dict.fromkeys(texts))
    sample = [distinct[place] for place in rng.permutation(len(distinct))[:MOST_SENTENCES]]
    sizes = map(len, tokenizer(sample, verbose=False)["input_ids"])
    shortest, longest = SENTENCE_TOKENS
    fitting = {text: n for text, n in zip(sample, sizes, strict=True) if shortest <= n <= longest}
    if not fitting:
        return
    words, lengths = _content_words(list(fitting)), list(fitting.values())
    for group in _sharing_a_word(words, lengths, rng):
        yield [words[number] for number in group]
        if (tokens := tokens - sum(lengths[number] for number in group)) <= 0:
            return


def _encode(teacher: Model, device: str, spans: list[Span]) -> dict[str, np.ndarray]:
    with silently():
        blocks = [vectors[:, 0] for _, vectors, _ in encode_all(teacher, device, spans, 1)]
    return {"vectors": np.concatenate(blocks).astype(np.float16)}


def make_lessons(
    texts: Sequence[str], teacher: Model, tokenizer: Any, *, tokens: float, seed: int, device: str
) -> tuple[Lesson, ...]:
    """Sample about so many tokens of the texts, and get the teacher's vector for each word."""
    groups = list(_choose_sentences(texts, tokenizer, tokens, seed))
    lessons: list[Lesson] = []
    for first in progress(range(0, len(groups), LESSONS_IN_BLOCK), desc="Asking the teacher"):
        block = list(islice(groups, first, first + LESSONS_IN_BLOCK))
        spans = [span for group in block for sentence in group for span in sentence]
        path = cache.entry("lessons", teacher.key, spans)
        vectors = cache.cached_arrays(path, partial(_encode, teacher, device, spans))["vectors"]
        ends = np.cumsum([sum(map(len, group)) for group in block])
        lessons += map(Lesson, map(tuple, block), np.split(vectors, ends[:-1]))
    return tuple(lessons)
