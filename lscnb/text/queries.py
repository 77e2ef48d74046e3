"""Parses searches: car, "cars", give up, car|auto, wom?n, in * of, car NEAR/5 horse.

A query is cut into words by the same code as the texts.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from lscnb.errors import LscnbError
from lscnb.text.lemmas import bare
from lscnb.text.words import UNSPACED, plain_gap, word_spans

LONGEST = 20  # words in a phrase; each is one more pass over the tokens
USUAL_DISTANCE = 5  # words, for a NEAR without a number
_QUOTED = re.compile(r'["“„«]([^"“”„«»]+)["”“»]')
_ALTERNATIVE = re.compile(rf"(?:{_QUOTED.pattern}|[^|])+")
_NEAR = re.compile(r" NEAR(?:/(\d{1,2}))? ")
_WILDCARDS = re.compile(r"[*?]")
_OTHER_SYNTAXES = {
    "CQL": r"\[\s*(\w+\s*!?=|\])",
    "a regular expression": r"\.[*+]|\\[bwds]|\[\w+(-\w)?\]\w|\w\[[\w-]+\]|^\^|\w\$$|\(\w+\|",
    "a search by tags": r"\{\w+(/\w+)?\}|\w_[A-Z{*]",
    "a Boolean search": r" (AND|OR|NOT) (?=.*[a-z])",
}

Match = Literal["lemma", "form", "exact"]  # a form is matched in any case


class Term(NamedTuple):
    word: str
    match: Match

    @property
    def has_wildcard(self) -> bool:
        return bool(_WILDCARDS.search(self.word))


@dataclass(frozen=True)
class Phrase:
    terms: list[Term]
    gaps: list[str]  # the characters around the terms, so one more than there are terms


@dataclass(frozen=True)
class Query:
    alternatives: list[Phrase]
    near: "Query | None" = None
    distance: int = 0


def _phrase(typed: str, match: Match) -> Phrase:
    parts = _QUOTED.split(typed.strip())  # the quoted parts have odd numbers
    text = "".join(parts)
    is_quoted = [bool(number % 2) for number, part in enumerate(parts) for _ in part]
    if not any(char.isalnum() for char in text):
        raise LscnbError(f"{typed!r} has no letters or digits to search for.")
    is_unspaced = UNSPACED.fullmatch(_WILDCARDS.sub("", text))
    # A wildcard joins the word beside it, as a letter of the same script would.
    spans = [(0, len(text))] if is_unspaced else word_spans(_WILDCARDS.sub("x", text))
    if len(spans) > LONGEST:
        raise LscnbError(f"A phrase has at most {LONGEST} words, and {typed[:40]!r} has more.")
    bounds = [0, *(bound for span in spans for bound in span), len(text)]
    gaps = [plain_gap(text[start:end]) for start, end in pairwise(bounds)][::2]
    return Phrase([Term(text[a:b], "exact" if is_quoted[a] else match) for a, b in spans], gaps)


def parse(query: str, forms: Sequence[str] = ()) -> Query:
    """Parse a query. With `forms`, it and they are not lemmatised."""
    for syntax, pattern in _OTHER_SYNTAXES.items():
        if re.search(pattern, query if syntax == "CQL" else _QUOTED.sub("", query)):
            raise LscnbError(
                f"{query!r} looks like {syntax}, which lscnb does not have. Write car, "
                '"cars", give up, car|auto, motor*, wom?n or car NEAR/5 horse.'
            )
    if near := _NEAR.search(query):
        target, other = parse(query[: near.start()], forms), parse(query[near.end() :])
        return Query(target.alternatives, other, int(near[1] or USUAL_DISTANCE))
    phrases = [
        _phrase(alternative[0], "form" if forms else "lemma")
        for text in dict.fromkeys([bare(query), *(forms or [query])])
        for alternative in _ALTERNATIVE.finditer(text)
        if alternative[0].strip()
    ]
    if not phrases:
        raise LscnbError(f"{query!r} has no letters or digits to search for.")
    return Query(phrases)
