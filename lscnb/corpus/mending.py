"""Joins the words that print broke at the end of a line."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import regex

from lscnb.text.lexicons import is_known
from lscnb.text.spelling import lower
from lscnb.text.words import UNSPACED_SCRIPTS

MOST_FALSE_STARTS = 0.4  # of the breaks at a hyphen, in a text that is not speech
# Not before a conjunction, as in "pre- and post-war".
_BREAK = regex.compile(
    r"\b(?P<head>\p{L}++)(?:(?P<hyphen>[-=¬⸗\xad])\s(?!(?:and|or|to|und|oder|et|ou)\b)|\n)"
    r"(?P<tail>\p{Ll}+)"
)
# Print breaks a word between syllables, and a speaker anywhere: "s- it", "th- is", "the- the".
_FALSE_START = regex.compile(r"(?i)(?:\p{L}|[b-df-hj-np-tv-xz]+)- |(\p{L}+)- \1")
_BROKEN_END = regex.compile(r"\p{L}[-¬⸗\xad]$")
_BREAK_MARKS = ("\n", "- ", "= ", "¬ ", "⸗ ", "\xad ")
_LINE_END_IN_UNSPACED = regex.compile(f"(?<=[{UNSPACED_SCRIPTS}])\n(?=[{UNSPACED_SCRIPTS}])")


def mend(
    text: str,
    occurs: Callable[[str], bool],
    language: str,
    always: bool = False,
    is_speech: bool = False,
) -> str:
    """`occurs` tells a word that the corpus has unbroken. `always` trusts every hyphen.

    Otherwise a false start is not joined, and in a text that `is_speech` every hyphen may be one.
    """

    def joined(broken: regex.Match[str]) -> str:
        if not always and broken["hyphen"] == "-" and (is_speech or _FALSE_START.match(broken[0])):
            return broken[0]
        head, tail = lower(broken["head"]), lower(broken["tail"])
        if not broken["hyphen"] and occurs(head) and occurs(tail):
            return broken[0]
        is_word = (always and broken["hyphen"]) or occurs(head + tail)
        # The dictionary alone would make one word of "well-known" and of "any one".
        if not (is_known(head, language) and is_known(tail, language)):
            is_word = is_word or is_known(head + tail, language)
        return broken["head"] + broken["tail"] if is_word else broken[0].replace("-\n", "-")

    text = _BREAK.sub(joined, _LINE_END_IN_UNSPACED.sub("", text)).replace("\n", " ")
    return text.replace("\xad", "") if always else text


def may_be_broken(text: str) -> bool:
    """Tagged text is left alone, since it must keep its offsets."""
    return type(text) is str and any(mark in text for mark in _BREAK_MARKS)


@dataclass
class Breaks:
    """What one text has of broken words."""

    asked: set[str] = field(default_factory=set)  # the words that `mend` will ask about
    hyphens: int = 0
    false_starts: int = 0

    @property
    def is_speech(self) -> bool:
        return self.false_starts > MOST_FALSE_STARTS * self.hyphens

    def take(self, text: str) -> str:
        """Note a paragraph's broken words, and give it without them."""
        return _BREAK.sub(self._noted, text) if may_be_broken(text) else text

    def _noted(self, broken: regex.Match[str]) -> str:
        head, tail = lower(broken["head"]), lower(broken["tail"])
        self.asked |= {head, tail, head + tail}
        if broken["hyphen"] == "-":
            self.hyphens += 1
            self.false_starts += bool(_FALSE_START.match(broken[0]))
        return " "


def rejoined(paragraphs: Iterable[str]) -> Iterator[str]:
    """Make one paragraph of two, where the first ends in a hyphen."""
    held = ""
    for text in paragraphs:
        held = f"{held}\n{text}" if held else text
        if not _BROKEN_END.search(held[-2:]):
            yield held
            held = ""
    yield from filter(None, [held])
