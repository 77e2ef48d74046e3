"""Puts other words in the place of some of a passage's words.

An encoder that must still give the true word's vector learns to read the sentence whenever the
written word does not fit it, as it has to for a sense that is new.
"""

from collections.abc import Sequence

import numpy as np

from lscnb.embedding.chunks import Span

SWAPPED = 0.2  # of the words that are taught


def replace_words(spans: Sequence[Span], words: Sequence[str]) -> list[Span]:
    """The spans of one passage, in order, once each holds the word that is given for it."""
    original = spans[0][0]
    text, read, places = "", 0, []
    for (_, start, end), word in zip(spans, words, strict=True):
        text += original[read:start]
        places.append((len(text), len(text) + len(word)))
        text, read = text + word, end
    return [(text + original[read:], start, end) for start, end in places]


def swap_some(spans: Sequence[Span], stock: Sequence[str], rng: np.random.Generator) -> list[Span]:
    words = [
        stock[int(rng.integers(len(stock)))] if rng.random() < SWAPPED else text[start:end]
        for text, start, end in spans
    ]
    return replace_words(spans, words)
