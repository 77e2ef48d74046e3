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
LONGEST_QUERY = 20_000  # characters
MOST_WORDS = 1000  # plain words, which are all found in one pass
MOST_PASSES = 60  # the words of phrases, and words with a wildcard or in a script without spaces
MOST_WILDCARDS = 6  # in one word
MOST_NEARS = 5
USUAL_DISTANCE = 5  # words, for a NEAR without a number
_QUOTED = re.compile(r'["“„«]([^"“”„«»]+)["”“»]')
_STRAY_QUOTE = re.compile(r'(?<!\w)["“”„«»]|["“”„«»](?!\w)')  # Hebrew has one inside words
_ALTERNATIVE = re.compile(rf"(?:{_QUOTED.pattern}|[^|])+")
_NEAR = re.compile(
    rf"{_QUOTED.pattern}|(?<!\S)(?:NEAR|(?i:near)(?=/\d))(?:/(?P<distance>\S*))?(?!\S)"
)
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

    @property
    def is_plain_word(self) -> bool:
        first = self.terms[0]
        return self.gaps == ["", ""] and not (first.has_wildcard or UNSPACED.fullmatch(first.word))


@dataclass(frozen=True)
class Query:
    alternatives: list[Phrase]
    near: "Query | None" = None
    distance: int = 0

    @property
    def phrases(self) -> list[Phrase]:
        return self.alternatives + (self.near.phrases if self.near else [])


def _phrase(typed: str, match: Match) -> Phrase:
    parts = _QUOTED.split(typed.strip())  # the quoted parts have odd numbers
    text = "".join(parts)
    is_quoted = [bool(number % 2) for number, part in enumerate(parts) for _ in part]
    if not any(char.isalnum() for char in text):
        raise LscnbError(f"{typed!r} has no letters or digits to search for.")
    if _STRAY_QUOTE.search(text):
        raise LscnbError(f'{typed[:40]!r} has an unpaired quotation mark. Write "cars" or cars.')
    is_unspaced = UNSPACED.fullmatch(_WILDCARDS.sub("", text))
    # A wildcard joins the word beside it, as a letter of the same script would.
    spans = [(0, len(text))] if is_unspaced else word_spans(_WILDCARDS.sub("x", text))
    if len(spans) > LONGEST:
        raise LscnbError(f"A phrase has at most {LONGEST} words, and {typed[:40]!r} has more.")
    if any(len(_WILDCARDS.findall(text[a:b])) > MOST_WILDCARDS for a, b in spans):
        raise LscnbError(f"A word has at most {MOST_WILDCARDS} wildcards, and {typed[:40]!r} more.")
    bounds = [0, *(bound for span in spans for bound in span), len(text)]
    gaps = [plain_gap(text[start:end]) for start, end in pairwise(bounds)][::2]
    return Phrase([Term(text[a:b], "exact" if is_quoted[a] else match) for a, b in spans], gaps)


def check_length(query: str) -> str:
    if len(query) > LONGEST_QUERY:
        raise LscnbError(
            f"A query has at most {LONGEST_QUERY:,} characters, and this one has {len(query):,}."
        )
    return query


def _distance(near: re.Match[str]) -> int:
    typed = str(USUAL_DISTANCE) if near["distance"] is None else near["distance"]
    if not re.fullmatch(r"0*[1-9][0-9]{0,5}", typed):
        raise LscnbError(f"NEAR takes a number of words from 1 to 999999, not {typed[:20]!r}.")
    return int(typed)


def _query(query: str, forms: Sequence[str], nears_left: int = MOST_NEARS) -> Query:
    near = next((found for found in _NEAR.finditer(query) if not found[1]), None)
    if near and query != "NEAR":
        before, after = query[: near.start()].strip(), query[near.end() :].strip()
        if not nears_left:
            raise LscnbError(f"A query has at most {MOST_NEARS} NEARs.")
        if not (before and after):
            raise LscnbError("NEAR needs a word on each side, as in car NEAR/5 horse.")
        other = _query(after, (), nears_left - 1)
        return Query(_query(before, forms).alternatives, other, _distance(near))
    texts = dict.fromkeys([bare(query), *(forms or [query])])
    typed = dict.fromkeys(found[0].strip() for t in texts for found in _ALTERNATIVE.finditer(t))
    phrases = [_phrase(text, "form" if forms else "lemma") for text in typed if text]
    if not phrases:
        raise LscnbError(f"{query!r} has no letters or digits to search for.")
    return Query(phrases)


def parse(query: str, forms: Sequence[str] = ()) -> Query:
    """Parse a query, and refuse one that is over a limit. With `forms`, nothing is lemmatised."""
    check_length("/".join([query, *forms]))
    for syntax, pattern in _OTHER_SYNTAXES.items():
        if re.search(pattern, query if syntax == "CQL" else _QUOTED.sub("", query)):
            raise LscnbError(
                f"{query[:200]!r} looks like {syntax}, which lscnb does not have. Write car, "
                '"cars", give up, car|auto, motor*, wom?n or car NEAR/5 horse.'
            )
    parsed = _query(query, forms)
    words = sum(phrase.is_plain_word for phrase in parsed.phrases)
    passes = sum(len(phrase.terms) for phrase in parsed.phrases) - words
    if words > MOST_WORDS:
        raise LscnbError(f"A query has at most {MOST_WORDS:,} words, and this one has {words:,}.")
    if passes > MOST_PASSES:
        raise LscnbError(
            f"A query has at most {MOST_PASSES} words that are in phrases, have wildcards or are "
            f"in a script without spaces, and this one has {passes:,}."
        )
    return parsed
