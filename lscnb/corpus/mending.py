"""Joins the words that print broke at the end of a line."""

from collections.abc import Callable, Iterable, Iterator

import regex

from lscnb.text.lexicons import is_known
from lscnb.text.spelling import lower
from lscnb.text.words import UNSPACED_SCRIPTS

# Not before a conjunction, as in "pre- and post-war".
_BREAK = regex.compile(
    r"\b(?P<head>\p{L}++)(?:(?P<hyphen>[-=¬⸗\xad])\s(?!(?:and|or|to|und|oder|et|ou)\b)|\n)"
    r"(?P<tail>\p{Ll}+)"
)
_BROKEN_END = regex.compile(r"\p{L}[-¬⸗\xad]$")
_BREAK_MARKS = ("\n", "- ", "= ", "¬ ", "⸗ ", "\xad ")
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

    text = _BREAK.sub(joined, _LINE_END_IN_UNSPACED.sub("", text)).replace("\n", " ")
    return text.replace("\xad", "") if always else text


def may_be_broken(text: str) -> bool:
    """Tagged text is left alone, since it must keep its offsets."""
    return type(text) is str and any(mark in text for mark in _BREAK_MARKS)


def split_breaks(text: str) -> tuple[str, set[str]]:
    """Give the text without its broken words, and the words that `mend` will ask about."""
    if not may_be_broken(text):
        return text, set()
    parts = [(lower(broken["head"]), lower(broken["tail"])) for broken in _BREAK.finditer(text)]
    return _BREAK.sub(" ", text), {word for pair in parts for word in (*pair, "".join(pair))}


def rejoined(paragraphs: Iterable[str]) -> Iterator[str]:
    """Make one paragraph of two, where the first ends in a hyphen."""
    held = ""
    for text in paragraphs:
        held = f"{held}\n{text}" if held else text
        if not _BROKEN_END.search(held[-2:]):
            yield held
            held = ""
    yield from filter(None, [held])
