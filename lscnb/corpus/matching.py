"""Says which types of the index match one term of a query."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from lscnb.corpus.index import Index
from lscnb.text.languages import function_words
from lscnb.text.lemmas import lemma_of, without_accents
from lscnb.text.lexicons import forms_of, lemmas_of
from lscnb.text.queries import Term
from lscnb.text.spelling import NOUNS_CAPITALISED, lower, normal_form, plain_form, simplified

# A form of two words is mostly the other one if it is this many times as common as all the rest
# of this word's forms, plus one, unless the rest of the other's are rarer. It is then offered, and
# not counted.
IMPLAUSIBLE = 3
MOST_RELATED = 8

Match = tuple[Term, str, int, bool]  # a type, its occurrences, and whether it is shared


def _as_meant(word: str, language: str | None) -> str:
    """Someone who types "schule" means the noun, since no verb has that lemma."""
    form = plain_form(word, language)
    noun = form.capitalize()
    if language in NOUNS_CAPITALISED and form.islower() and lemma_of(form, language) != form:
        return noun if lemma_of(noun, language) == noun else form
    return form


def key_of(word: str, language: str | None) -> str:
    return normal_form(_as_meant(word, language), language)


class Type(NamedTuple):
    type: str
    form: str
    lower: str
    lemma_key: str
    occurrences: int


def _keys(index: Index, word: str) -> tuple[list[str], list[str]]:
    """Give the keys of a lemma, and those of the forms that the lexicon lists for it."""
    language = index.corpus.language or ""
    key = key_of(word, language)
    keys = [key, without_accents(word)]
    if "ß" in key and "ß" not in index.letters:  # as in Swiss texts
        keys.append(key.replace("ß", "ss"))
    listed = set(forms_of(_as_meant(word, language), language)) - function_words(language)
    return keys, sorted({normal_form(form, language) for form in listed})


def _lemma_types(
    index: Index, words: Sequence[str]
) -> Iterator[tuple[set[Type], dict[Type, bool]]]:
    """Yield each word's own types, and its forms that are filed under another, such as "felt".

    Of each of those it says whether it is plausible as a form of this word.
    """
    language, keys = index.corpus.language, [_keys(index, word) for word in words]
    asked = pd.DataFrame({"key": sorted({k for own, listed in keys for k in own + listed})})
    rows = index.query(
        f"""WITH found AS (FROM keys SEMI JOIN asked USING (key))
        SELECT key, {", ".join(Type._fields)}, rest FROM (
            SELECT *, sum(occurrences) OVER (PARTITION BY lemma_key)
                - sum(occurrences) OVER (PARTITION BY lemma_key, lower) AS rest
            FROM types SEMI JOIN (FROM types JOIN found USING (type)) USING (lemma_key)
        ) JOIN found USING (type)""",
        asked=asked.astype("string"),
    )
    by_key, rest_of = defaultdict(set), {}
    for key, *fields, rest in rows.itertuples(index=False):
        by_key[key].add(type := Type(*fields))
        rest_of[type] = rest
    for own, listed in keys:
        certain = {type for key in own for type in by_key[key]}
        further = {
            type
            for key in listed
            for type in by_key[key] - certain
            # A file's own lemma decides.
            if normal_form(type.form, language) == key and type.type.count("\t") < 2
        }
        total, sizes = sum(type.occurrences for type in certain), Counter[str]()
        for type in further:
            sizes[type.lower] += type.occurrences
        most = IMPLAUSIBLE * (1 + total)
        yield certain, {t: sizes[t.lower] <= most or rest_of[t] < total for t in further}


def _has_other_lemma(form: str, key: str, language: str) -> bool:
    lemmas = {normal_form(lemma, language) for lemma in lemmas_of(form, language)}
    return normal_form(form, language) != key and bool(lemmas - {key})


def _as_lemmas(index: Index, terms: list[Term]) -> Iterator[Match]:
    language = index.corpus.language or ""
    found = _lemma_types(index, [term.word for term in terms])
    for term, (certain, further) in zip(terms, found, strict=True):
        key = key_of(term.word, language)
        for type in sorted(certain):
            is_shared = _has_other_lemma(plain_form(type.form, language), key, language)
            yield term, type.type, type.occurrences, is_shared
        yield from ((term, t.type, t.occurrences, True) for t in sorted(further) if further[t])


def _as_written(index: Index, terms: list[Term]) -> Iterator[Match]:
    """Match forms and patterns. All the terms have the same `match`, and wildcards or none."""
    language, is_exact = index.corpus.language, terms[0].match == "exact"
    words = [(term.word if is_exact else lower(term.word, language)) for term in terms]
    words = [word.replace("’", "'") for word in words]
    column = "replace(form, '’', '''')" if is_exact else "lower"
    if language == "zh" and not is_exact:
        column, words = "lemma", list(map(simplified, words))
    condition = f"{column} = word"
    if terms[0].has_wildcard:
        escaped = (re.sub(r"[%_\\]", r"\\\g<0>", word) for word in words)
        words = [word.replace("*", "%").replace("?", "_") for word in escaped]
        condition = rf"{column} LIKE word ESCAPE '\'"
    rows = index.query(
        f"SELECT number, type, occurrences FROM types JOIN asked ON {condition}",
        asked=pd.DataFrame({"word": words}, dtype="string").reset_index(names="number"),
    )
    return ((terms[n], type, size, False) for n, type, size in rows.itertuples(index=False))


def matching_types(index: Index, terms: Iterable[Term]) -> dict[Term, list[tuple[str, int, bool]]]:
    """Give each term's types, their occurrences, and whether another word has them too."""
    found: dict[Term, list[tuple[str, int, bool]]] = {term: [] for term in terms}
    kinds = defaultdict(list)
    for term in found:
        kinds[term.match, term.has_wildcard].append(term)
    for kind, alike in kinds.items():
        match = _as_lemmas if kind == ("lemma", False) else _as_written
        for term, type, occurrences, is_shared in match(index, alike):
            found[term].append((type, occurrences, is_shared))
    return found


def related_forms(index: Index, word: str, counted: list[str]) -> pd.Series:
    """Count the forms that look like a word's, and are not among those `counted` for it."""
    if not word.isalpha():
        return pd.Series(dtype=int)
    [(_, listed)] = _lemma_types(index, [word])
    further = pd.DataFrame(listed.keys(), columns=Type._fields)
    alike = index.query(
        """SELECT lower, occurrences FROM types
        WHERE strip_accents(lower) = strip_accents($1) OR replace(lower, 'ß', 'ss') = $1
            OR length($1) > 3 AND (prefix(lower, $1) AND length(lower) <= length($1) + 3
                OR length($1) > 5 AND damerau_levenshtein(lower, $1) = 1)""",
        [lower(word, index.corpus.language)],
    )
    alike = alike[~alike["lower"].isin(further["lower"])]
    counts = pd.concat([further, alike]).groupby("lower")["occurrences"].sum()
    return counts.drop(counted, errors="ignore").astype(int).nlargest(MOST_RELATED)
