"""Unlabelled text becomes training data, by way of another sense encoder's vectors for it."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import groupby

import numpy as np

from lscnb import cache
from lscnb.corpus.documents import Corpus
from lscnb.data.words import sentences, word_spans
from lscnb.embedding.chunks import Span, encode_all
from lscnb.embedding.models import Model
from lscnb.progress import progress, silently
from lscnb.training.examples import Lesson, TrainingSet

PASSAGE_LENGTH = 30, 220  # characters
CHARACTERS_PER_TOKEN = 3.5
BLOCK = 256  # passages in one cache entry
GRAMMAR = 0.004  # a word with a larger share of the text than this is not worth teaching


def corpus_sentences(corpus: Corpus) -> list[str]:
    return [sentence for _, text in corpus.paragraphs() for sentence in sentences(text)]


def pair_sentences(data: TrainingSet) -> list[str]:
    contexts = (context for pair in data.pairs for context, _, _ in (pair.first, pair.second))
    return [sentence for context in contexts for sentence in sentences(context)]


def _sample(texts: Sequence[str], tokens: float, seed: int) -> list[str]:
    shortest, longest = PASSAGE_LENGTH
    fitting = [text for text in dict.fromkeys(texts) if shortest <= len(text) <= longest]
    shuffled = [fitting[place] for place in np.random.default_rng(seed).permutation(len(fitting))]
    lengths = np.cumsum([len(text) for text in shuffled])
    return shuffled[: np.searchsorted(lengths, tokens * CHARACTERS_PER_TOKEN) + 1]


def _content_spans(passages: Sequence[str]) -> list[list[Span]]:
    words = [[(text[a:b].lower(), a, b) for a, b in word_spans(text)] for text in passages]
    frequency = Counter(form for own in words for form, _, _ in own)
    commonest = max(GRAMMAR * frequency.total(), np.median([*frequency.values()]) * 10)
    spans = [
        [(text, start, end) for form, start, end in own if frequency[form] <= commonest]
        for text, own in zip(passages, words, strict=True)
    ]
    return [own for own in spans if own]


def _encode(teacher: Model, device: str, spans: list[Span]) -> dict[str, np.ndarray]:
    with silently():
        blocks = [vectors[:, 0] for _, vectors, _ in encode_all(teacher, device, spans, 1)]
    return {"vectors": np.concatenate(blocks).astype(np.float16)}


def make_lessons(
    texts: Sequence[str], teacher: Model, device: str, *, tokens: float, seed: int
) -> tuple[Lesson, ...]:
    """A sample of the texts, of about so many tokens, with the teacher's vector for each word."""
    passages, lessons = _content_spans(_sample(texts, tokens, seed)), []
    for first in progress(range(0, len(passages), BLOCK), desc="Asking the teacher"):
        spans = [span for own in passages[first : first + BLOCK] for span in own]
        path = cache.entry("lessons", teacher.key, spans)
        vectors = cache.cached_arrays(path, partial(_encode, teacher, device, spans))["vectors"]
        for _, group in groupby(range(len(spans)), key=lambda row: spans[row][0]):
            rows = list(group)
            lessons.append(Lesson(tuple(spans[row] for row in rows), vectors[rows]))
    return tuple(lessons)
