"""The paragraphs of a plain text, streamed, without the boilerplate of well-known collections."""

import re
import statistics
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice, pairwise, takewhile
from typing import TextIO

from lscnb.files.decoding import open_text
from lscnb.files.streams import File

LONGEST = 100_000  # a longer paragraph is handed on in pieces
HEADER_LINES = 600
LONGEST_CREDITS = 5  # lines
WIDEST = 120  # characters in a line of print

_HEADER_END = re.compile(r"\s*(\*{3} ?START OF .*PROJECT GUTENBERG|#META#Header#End#)", re.I)
# Project Gutenberg's older licence, which stands before the text or after it.
_SMALL_PRINT_END = re.compile(r"\W{0,9}(END\W*THE SMALL PRINT|SMALL PRINT!.*\*END\*)", re.I)
_FOOTER_START = re.compile(
    r"\W{0,9}(END OF (THE |THIS )?(PROJECT GUTENBERG|E-?TEXT)|ENDE? DIESES PROJE[KC]T GUTENBERG"
    r"|(START|END)\W*THE SMALL PRINT!"
    r"|INFORMATION PREPARED BY THE PROJECT GUTENBERG LEGAL)",
    re.I,
)
_CREDITS = re.compile(
    r"\W*(produced by|transcribed (by|from)|(this )?e-?(text|book) (was )?(prepared|produced)"
    r"|portions of this header|end of (the |this )?(project gutenberg|e-?text))",
    re.I,
)
# COHA and its kin: a text's number, a paragraph's tag, and words that were blanked for copyright.
_BREAK = re.compile(r"^(?:@@|##)\d+\b|</?[ph]>|(?:@\s){4,}@")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_FINISHED = re.compile(r"[.!?:。！？]\W{0,2}$")


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.replace("\0", " ").split()))


def tidy_lines(text: str, end: str = "\n") -> str:
    """Tidy each line of a paragraph, and leave out the empty ones. Lines come with this `end`."""
    return "\n".join(filter(None, map(tidy, text.split(end))))


def raised(text: str) -> str:
    """Write raised digits as Unicode's superscripts, so that they stay apart from the word."""
    return text if any(map(str.isalpha, text)) else text.translate(_SUPERSCRIPTS)


def is_finished(text: str) -> bool:
    """Whether it ends as a sentence does."""
    return bool(_FINISHED.search(text[-3:]))


def _bounded_lines(text: TextIO) -> Iterator[str]:
    carried = ""
    while piece := text.readline(LONGEST):
        line, carried = carried + piece, ""
        if len(piece) == LONGEST and (cut := line.rfind(" ", len(line) - LONGEST // 2)) > 0:
            line, carried = line[:cut], line[cut:]
        yield line
    yield carried


def _without_credits(lines: list[str]) -> list[str]:
    """Drop the empty lines after a header, and a short paragraph that names the transcribers."""
    lines = list(dropwhile(lambda line: not line.strip(), lines))
    if lines and _CREDITS.match(lines[0]):
        size = len(list(takewhile(str.strip, lines)))
        return _without_credits(lines[size if size <= LONGEST_CREDITS else 1 :])
    return lines


def without_boilerplate(lines: Iterator[str]) -> Iterator[str]:
    """Leave out the header and the licence of Project Gutenberg, and OpenITI's header."""
    head = list(islice(lines, HEADER_LINES))
    ends = [number for number, line in enumerate(head, 1) if _HEADER_END.match(line)] or [
        number
        for number, line in enumerate(head, 1)
        if _SMALL_PRINT_END.match(line)
        and (_without_credits(head[number:]) or number == HEADER_LINES)
    ]
    body = chain(_without_credits(head[ends[0] :]) if ends else head, lines)
    return takewhile(lambda line: not _FOOTER_START.match(line), body)


def _is_wrapped(lines: list[str]) -> bool:
    """Say whether lines end at a margin or with a verse, and not with a paragraph or sentence."""
    filled = [line.rstrip() for line in lines if line.strip()]
    if len(filled) < 2:
        return False
    lengths = sorted(map(len, filled))
    margin = lengths[len(lengths) * 9 // 10]
    unfinished = sum(not is_finished(line) for line in filled)
    is_prose = statistics.median(lengths) >= 0.8 * margin
    has_neighbour = sum(bool(line and following) for line, following in pairwise(lines))
    is_verse = "" in lines[lines.index(filled[0]) : -2] and has_neighbour >= len(filled) / 2
    return margin <= WIDEST and (is_prose or is_verse) and unfinished >= len(filled) / 2


def _runs_on(line: str, following: str) -> bool:
    """Whether a sentence of narrow print goes on in the next line."""
    return len(line) <= WIDEST and not is_finished(line) and following[:1].islower()


def _is_double_spaced(lines: list[str]) -> bool:
    """Whether an empty line follows every line, even in the middle of sentences."""
    pairs = list(pairwise(filter(None, lines)))
    has_neighbours = any(line and following for line, following in pairwise(lines))
    return not has_neighbours and sum(_runs_on(*pair) for pair in pairs) >= max(2, len(pairs) / 2)


def _single_spaced(lines: Iterable[str]) -> Iterator[str]:
    return (line for before, line in pairwise(chain([""], lines)) if line or not before)


def paragraphs(text: TextIO, *, wrapped: bool | None = None, joint: str = " ") -> Iterator[str]:
    """One paragraph a line or, in wrapped text, from one empty line to the next.

    `joint` stands between the lines of one paragraph.
    """
    lines = map(tidy, without_boilerplate(_bounded_lines(text)))
    sample = list(islice(lines, 200))
    # Text in lower case or without full stops has a sentence on each line, however it looks.
    is_print = wrapped is None and any(s[:1].isupper() for s in sample) and "." in "".join(sample)
    rest: Iterable[str] = chain(sample, lines)
    if is_print and _is_double_spaced(sample):
        rest = _single_spaced(rest)
    wrapped = _is_wrapped(sample) if wrapped is None else wrapped
    held: list[str] = []
    size = 0
    for line, following in pairwise(chain(rest, ["", ""])):
        held.append(line)
        size += len(line)
        if not line or size > LONGEST or not (wrapped or is_print and _runs_on(line, following)):
            whole = joint.join(held)
            has_marks = any(sign in whole for sign in "@#<")  # which spares most texts the search
            yield from filter(None, map(str.strip, _BREAK.split(whole) if has_marks else [whole]))
            held, size = [], 0


def text_paragraphs(
    file: File, encoding: str, *, wrapped: bool | None = None, joint: str = " "
) -> Iterator[str]:
    with open_text(file, encoding) as text:
        yield from paragraphs(text, wrapped=wrapped, joint=joint)
