"""How a usage is written in a sheet and in the store, and when two such texts are one."""

import functools
import re
from difflib import SequenceMatcher
from typing import NamedTuple

import pandas as pd

from lscnb.cache import content_key
from lscnb.embedding.chunks import Span
from lscnb.files.decoding import restored
from lscnb.files.table_writer import NOT_IN_XML
from lscnb.text.spelling import fold

SEPARATOR = " | "  # between the usages in one cell
SHARED_CONTEXT = 20  # letters that two cuts of one sentence must have in common
MISPRINT = 2  # letters in a row, as in "rn" for "m"
_MARKED = re.compile(r"(.*?)\[\[(?!\[)(.+?)\]\](.*)", re.DOTALL)


def mark(context: str, start: int, end: int) -> str:
    """Write a usage in one cell, as in "The [[car]] stopped."."""
    left, right = (re.sub(r"\[(?=\[)", "[ ", part) for part in (context[:start], context[end:]))
    return " ".join(NOT_IN_XML.sub(" ", f"{left}[[{context[start:end]}]]{right}").split())


def marked(usages: pd.DataFrame) -> pd.Series:
    spans = usages[["context", "start", "end"]].to_numpy()
    return pd.Series([mark(*span) for span in spans], usages.index, dtype=str)


def unmark(text: str) -> Span | None:
    if (match := _MARKED.fullmatch(text)) is None:
        return None
    left, target, right = match.groups()
    return left + target + right, len(left), len(left) + len(target)


def unmarked(texts: list[str]) -> pd.DataFrame:
    spans = [span for text in texts if (span := unmark(text))]
    return pd.DataFrame(spans, columns=["context", "start", "end"])


@functools.lru_cache(maxsize=100_000)
def identity(text: str) -> str:
    """Reduce a marked usage to its letters. Spacing, case, accents and punctuation do not count."""
    match = _MARKED.fullmatch(restored(text))
    return "|".join(re.sub(r"[\W_]+", "", fold(part)) for part in (match.groups() if match else []))


class Anchor(NamedTuple):
    """Where a usage was when it was judged. A row that was typed into a sheet has only some."""

    text: str
    date: str = ""
    document: str = ""
    place: int = 0  # in characters, within the document
    fingerprint: str = ""  # by which `Places` finds it again

    @property
    def key(self) -> str:
        where = (self.document, self.place) if self.document else self.date
        return "u" + content_key(identity(self.text), where)[:14]


def is_other_cut(one: str, other: str) -> bool:
    """Say whether two identities differ only in where their sentence begins and ends."""
    if not (one and other):
        return False
    lefts, targets, rights = zip(one.split("|"), other.split("|"), strict=True)
    (short_left, long_left), (short_right, long_right) = (
        sorted(sides, key=len) for sides in (lefts, rights)
    )
    agree = long_left.endswith(short_left) and long_right.startswith(short_right)
    return targets[0] == targets[1] and agree and len(short_left + short_right) >= SHARED_CONTEXT


def is_correction(one: str, other: str) -> bool:
    """Say whether two identities differ only by misprints, and not by a word or a number."""
    changes = [
        (one[a:b], other[c:d])
        for kind, a, b, c, d in SequenceMatcher(None, one, other, False).get_opcodes()
        if kind != "equal"
    ]
    sizes = [max(map(len, change)) for change in changes]
    is_number = any((old + new).isdigit() for old, new in changes)
    is_small = max(sizes, default=0) <= MISPRINT and sum(sizes) <= max(MISPRINT, len(one) / 10)
    return is_small and not is_number
