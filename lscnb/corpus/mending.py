"""Joins the words that print broke at the end of a line."""

import functools
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace

import regex

from lscnb.corpus.documents import Corpus, Reader
from lscnb.data.lemmas import is_known, lower
from lscnb.data.words import UNSPACED_SCRIPTS, tokenise

# Not before a conjunction, as in "pre- and post-war".
_BREAK = regex.compile(
    r"\b(?P<head>\p{L}++)(?:(?P<hyphen>[-¬⸗\xad])\s(?!(?:and|or|to|und|oder|et|ou)\b)|\n)"
    r"(?P<tail>\p{Ll}+)"
)
_MAY_BE_BROKEN = regex.compile(r"\n|[-¬⸗\xad] ")
_LINE_END_IN_UNSPACED = regex.compile(f"(?<=[{UNSPACED_SCRIPTS}])\n(?=[{UNSPACED_SCRIPTS}])")


def mend(text: str, occurs: Callable[[str], bool], language: str, always: bool = False) -> str:
    """`occurs` tells a word that the corpus has unbroken. `always` trusts every hyphen."""

    def joined(broken: regex.Match[str]) -> str:
        head, tail = lower(broken["head"]), lower(broken["tail"])
        if not broken["hyphen"] and occurs(head) and occurs(tail):
            return broken[0]
        is_word = (always and broken["hyphen"]) or occurs(head + tail)
        # The dictionary alone would make one word of "well-known" and of "any one".
        if not (is_known(head, language) and is_known(tail, language)):
            is_word = is_word or is_known(head + tail, language)
        return broken["head"] + broken["tail"] if is_word else broken[0].replace("-\n", "-")

    return _BREAK.sub(joined, _LINE_END_IN_UNSPACED.sub("", text)).replace("\n", " ")


@dataclass(frozen=True)
class _Mending:
    reader: Reader
    everything: Collection[str] = field(repr=False)
    language: str
    always: bool

    @functools.cached_property
    def whole_words(self) -> set[str]:
        texts = (_BREAK.sub(" ", text) for _, text in self.reader(self.everything))
        return {word for text in texts for word in tokenise(text)}

    def __call__(self, ids: Collection[str]) -> Iterator[tuple[str, str]]:
        for id, text in self.reader(ids):
            if type(text) is str and _MAY_BE_BROKEN.search(text):  # tagged text keeps its offsets
                text = mend(text, lambda word: word in self.whole_words, self.language, self.always)
            yield id, text


def mended(corpus: Corpus, *, always: bool = False) -> Corpus:
    """The corpus's reader leaves a newline wherever a line of a paragraph ends."""
    everything = frozenset(corpus.documents["id"])
    return replace(
        corpus, reader=_Mending(corpus.reader, everything, corpus.language or "en", always)
    )
