"""Searches as corpus linguists write them: car, "cars", give up, car|auto, motor*, in * of.

What is typed only ever reaches DuckDB as a parameter.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import pandas as pd

from lscnb.corpus.index import Index
from lscnb.data.lemmas import NOUNS_CAPITALISED, bare, lemma_of, lower, modern_spelling, normal_form
from lscnb.data.words import UNSPACED, word_spans
from lscnb.errors import LscnbError
from lscnb.files.table_reader import clean

LONGEST = 20  # words in a phrase; each is one more pass over the tokens
JOINTS = ["", " ", "-", "'", "’", "_", "."]  # any of these may stand between a phrase's words
_QUOTED = re.compile(r'["“„«]([^"“”„«»]+)["”“»]')
_ALTERNATIVE = re.compile(rf"(?:{_QUOTED.pattern}|[^|])+")

# Every hit has these. `start` and `end` count within the document, whose `rank` it has.
_HIT = """t0.place, {last}.place AS last, t0.sentence, rank, period, t0.start,
    {last}.start + length(split_part({last}.type, '\t', 1)) AS end,
    t0.type, t0.passage, t0.passage_start, t0.passage_end"""
# The same for a single token, which is called t.
TOKEN = _HIT.format(last="t0").replace("t0.", "t.")


@dataclass(frozen=True)
class Phrase:
    """Words, whether each is to be found only as written, and the characters around them."""

    words: list[str]
    is_exact: list[bool]
    gaps: list[str]  # one more than there are words


def _phrase(typed: str, is_exact: bool) -> Phrase:
    parts = _QUOTED.split(typed.strip())  # the quoted parts have odd numbers
    text = "".join(parts)
    is_quoted = [bool(number % 2) for number, part in enumerate(parts) for _ in part]
    # A star joins the word beside it, as a letter of the same script would.
    spans = word_spans(text.replace("*", "x"))
    spans = [(0, len(text))] if UNSPACED.fullmatch(text.replace("*", "")) else spans
    if not any(char.isalnum() for char in text):
        raise LscnbError(f"{typed!r} has no letters or digits to search for.")
    if len(spans) > LONGEST:
        raise LscnbError(f"A phrase has at most {LONGEST} words, and {typed[:40]!r} has more.")
    bounds = [0, *(bound for span in spans for bound in span), len(text)]
    pieces = [text[a:b] for a, b in pairwise(bounds)]
    return Phrase(pieces[1::2], [is_exact or is_quoted[start] for start, _ in spans], pieces[::2])


def parse(query: str, forms: Sequence[str] = ()) -> list[Phrase]:
    """The alternatives of a query. With `forms`, it and they are found only as written."""
    typed = dict.fromkeys(map(clean, [bare(query), *(forms or [query])]))
    phrases = [
        _phrase(alternative[0], is_exact=bool(forms))
        for text in typed
        for alternative in _ALTERNATIVE.finditer(text)
        if alternative[0].strip()
    ]
    if not phrases:
        raise LscnbError(f"{query!r} has no letters or digits to search for.")
    return phrases


def _as_asked(word: str, language: str | None) -> str:
    """Someone who types "schule" means the noun, since no verb has that lemma."""
    form = normal_form(word, language)
    noun = form.capitalize()
    is_verb_form = language in NOUNS_CAPITALISED and form.islower()
    if is_verb_form and lemma_of(form, language) != form:
        return noun if lemma_of(noun, language) == noun else form
    return form


def _spellings(word: str, language: str | None) -> list[str]:
    asked = _as_asked(word, language)
    return [asked, modern_spelling(asked, language)] if asked.islower() else [asked]


def _types(index: Index, word: str, is_exact: bool) -> pd.DataFrame:
    language = index.corpus.language
    value: str | list[str]
    if "*" in word:
        pattern = re.sub(r"[%_\\]", r"\\\g<0>", lower(word, language)).replace("*", "%")
        condition, value = r"lower LIKE $1 ESCAPE '\'", pattern
    elif is_exact:
        condition, value = "replace(lower, '’', '''') = $1", lower(word, language).replace("’", "'")
    else:
        condition = "list_contains($1, lemma) OR list_has_any(keys, $1)"
        value = _spellings(word, language)
    return index.query(f"SELECT type, occurrences FROM types WHERE {condition}", [value])


def _conditions(phrase: Phrase) -> Iterator[tuple[str, object]]:
    """What the characters around the words must be. A symbol is matched literally."""
    first, *inner, final = phrase.gaps
    if first.strip():
        yield "suffix(t0.before, ?)", first
    for number, gap in enumerate(inner, 1):
        if gap in JOINTS:
            yield f"list_contains(?, t{number}.before)", JOINTS
        else:
            yield f"replace(t{number}.before, ' ', '') = ?", gap.replace(" ", "")
    if final.strip():
        yield f"prefix(t{len(inner)}.after, ?)", final


def _find_words(index: Index, phrase: Phrase) -> pd.DataFrame:
    """The rarest word is found first, and then the others are looked for beside it."""
    words = enumerate(zip(phrase.words, phrase.is_exact, strict=True))
    types = {n: _types(index, word, is_exact) for n, (word, is_exact) in words}
    rarest, *others = sorted(types, key=lambda n: types[n]["occurrences"].sum())

    def tokens(n: int) -> str:
        return f"(FROM stored_tokens SEMI JOIN types{n} USING (type)) t{n}"

    source = tokens(rarest)
    for n in others:
        is_beside = f"t{n}.place = t{rarest}.place + {n - rarest}"
        source = (
            f"({tokens(n)} JOIN {source} ON {is_beside} AND t{n}.sentence = t{rarest}.sentence)"
        )
    conditions = list(_conditions(phrase))
    hits = index.query(
        f"""SELECT {_HIT.format(last=f"t{len(others)}")}
        FROM {source} JOIN ranks ON ranks.document = t0.document
        WHERE {" AND ".join(sql for sql, _ in conditions) or "true"}""",
        [value for _, value in conditions],
        **{f"types{n}": own for n, own in types.items()},
    )
    before, after = len(phrase.gaps[0]), len(phrase.gaps[-1])  # as in #metoo and C++
    return hits.assign(start=hits["start"] - before, end=hits["end"] + after)


def _find_unspaced(index: Index, text: str) -> pd.DataFrame:
    """Such a word may have been cut into several tokens, but is never part of one."""
    return index.query(
        f"""WITH pieces AS (
            FROM stored_tokens SEMI JOIN (FROM types WHERE contains($1, form)) USING (type)
        )
        SELECT {_HIT.format(last="t1")}
        FROM stored_sentences s JOIN (
            pieces t0 JOIN pieces t1 ON t1.sentence = t0.sentence
                AND t1.start + length(split_part(t1.type, '\t', 1)) = t0.start + length($1)
        ) ON s.sentence = t0.sentence
        JOIN ranks ON ranks.document = t0.document
        WHERE substring(s.text, t0.start - s.start + 1, length($1)) = $1""",
        [text],
    )


def find(index: Index, query: str, forms: Sequence[str] = ()) -> pd.DataFrame:
    """Every hit of a query, in the order of time. Of two that begin at one word, the longer."""
    found = [
        _find_unspaced(index, phrase.words[0])
        if len(phrase.words) == 1 and UNSPACED.fullmatch(phrase.words[0])
        else _find_words(index, phrase)
        for phrase in parse(query, forms)
    ]
    hits = pd.concat(found).sort_values(["rank", "start", "end"])
    return hits.drop_duplicates("place", keep="last").reset_index(drop=True).assign(lemma=query)
