"""Words and sentences by fixed patterns, for results that must not change with ICU's version.

The word2vec experiments, the background sample and the audit of offsets use these.
"""

from collections.abc import Iterator

import regex

from lscnb.text.spelling import lower
from lscnb.text.words import UNSPACED_SCRIPTS, is_abbreviated

_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED_SCRIPTS}]]"
# In a script without spaces each character counts as a word, so that a match may start anywhere.
WORD = regex.compile(rf"(?V1){_LETTER}+|[{UNSPACED_SCRIPTS}]")
LETTER = regex.compile(rf"(?V1){_LETTER}")
_SENTENCE_END = regex.compile(
    r"""[.!?…]+["'’”»)\]]*\s+(?=["'‘“„«(\[¿¡—-]*\s?[\p{Lu}\p{Lo}])|[。！？]+[”」』]?"""
)


def plain_words(text: str) -> list[str]:
    return WORD.findall(lower(text))


def plain_sentences(text: str) -> Iterator[str]:
    start = 0
    for mark in _SENTENCE_END.finditer(text):
        sentence = text[start : mark.end()].rstrip()
        if not is_abbreviated(text, start + len(sentence)):
            yield sentence
            start = mark.end()
    if text[start:].strip():
        yield text[start:].rstrip()
