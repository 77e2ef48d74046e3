"""Says which types of the index match one term of a query."""

import re

import numpy as np
import pandas as pd

from lscnb.corpus.index import Index
from lscnb.text.languages import function_words
from lscnb.text.lemmas import lemma_of, without_accents
from lscnb.text.lexicons import forms_of, lemmas_of
from lscnb.text.queries import Term
from lscnb.text.spelling import NOUNS_CAPITALISED, lower, normal_form, plain_form

# A form of two words is mostly the other one if it is this many times as common as all the rest
# of this word's forms, plus one. It is then offered, and not counted.
IMPLAUSIBLE = 3
MOST_RELATED = 8

_COLUMNS = "type, lower, lemma_key, occurrences"


def _as_meant(word: str, language: str | None) -> str:
    """Someone who types "schule" means the noun, since no verb has that lemma."""
    form = plain_form(word, language)
    noun = form.capitalize()
    if language in NOUNS_CAPITALISED and form.islower() and lemma_of(form, language) != form:
        return noun if lemma_of(noun, language) == noun else form
    return form


def key_of(word: str, language: str | None) -> str:
    return normal_form(_as_meant(word, language), language)


def _with_keys(index: Index, keys: list[str]) -> pd.DataFrame:
    return index.query(
        f"SELECT DISTINCT {_COLUMNS}, form FROM types "
        "JOIN (FROM keys WHERE list_contains($1::VARCHAR[], key)) USING (type)",
        [keys],
    )


def _further_forms(index: Index, word: str, certain: pd.DataFrame) -> pd.DataFrame:
    """Find the forms of a word that the lemmatiser files under another, such as "felt"."""
    language = index.corpus.language or ""
    listed = set(forms_of(_as_meant(word, language), language)) - function_words(language)
    keys = sorted({normal_form(form, language) for form in listed})
    types = _with_keys(index, keys) if keys else certain[:0].assign(form="")
    is_listed = [normal_form(form, language) in keys for form in types["form"]]
    is_tagged = types["type"].str.contains(r"\t.*\t")  # the file's own lemma decides
    types = types[
        pd.Series(is_listed, dtype=bool) & ~is_tagged & ~types["type"].isin(certain["type"])
    ]
    sizes = types.groupby("lower")["occurrences"].transform("sum")
    return types.assign(is_plausible=sizes <= IMPLAUSIBLE * (1 + certain["occurrences"].sum()))


def _lemma_types(index: Index, word: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    language = index.corpus.language
    key = key_of(word, language)
    keys = [key, without_accents(word)]
    if "ß" in key and not index.has_letter("ß"):  # as in Swiss texts
        keys.append(key.replace("ß", "ss"))
    certain = _with_keys(index, keys)
    return certain, _further_forms(index, word, certain)


def _has_other_lemma(form: str, key: str, language: str) -> bool:
    lemmas = {normal_form(lemma, language) for lemma in lemmas_of(form, language)}
    return normal_form(form, language) != key and bool(lemmas - {key})


def matching_types(index: Index, term: Term) -> pd.DataFrame:
    """List the types, with their `occurrences`. A type `is_shared` if another word has it too."""
    language = index.corpus.language or ""
    if term.match == "lemma" and not term.has_wildcard:
        certain, further = _lemma_types(index, term.word)
        key = key_of(term.word, language)
        shared = [_has_other_lemma(plain_form(f, language), key, language) for f in certain["form"]]
        plausible = further[further["is_plausible"]].assign(is_shared=True)
        types = pd.concat([certain.assign(is_shared=np.array(shared, bool)), plausible])
        return types[["type", "occurrences", "is_shared"]]
    is_exact = term.match == "exact"
    column = "replace(form, '’', '''')" if is_exact else "lower"
    word = (term.word if is_exact else lower(term.word, language)).replace("’", "'")
    pattern = re.sub(r"[%_\\]", r"\\\g<0>", word).replace("*", "%").replace("?", "_")
    return index.query(
        rf"SELECT type, occurrences, false AS is_shared FROM types "
        rf"WHERE {column} LIKE $1 ESCAPE '\'",
        [pattern],
    )


def related_forms(index: Index, word: str, counted: list[str]) -> pd.Series:
    """Count the forms that look like a word's, and are not among those `counted` for it."""
    if not word.isalpha():
        return pd.Series(dtype=int)
    _, further = _lemma_types(index, word)
    alike = index.query(
        """SELECT lower, occurrences FROM types
        WHERE strip_accents(lower) = strip_accents($1) OR replace(lower, 'ß', 'ss') = $1
            OR length($1) > 3 AND (prefix(lower, $1) AND length(lower) <= length($1) + 3
                OR length($1) > 5 AND damerau_levenshtein(lower, $1) = 1)""",
        [lower(word, index.corpus.language)],
    )
    alike = alike[~alike["lower"].isin(further["lower"])]
    counts = pd.concat([further, alike]).groupby("lower")["occurrences"].sum()
    return counts.drop(counted, errors="ignore").nlargest(MOST_RELATED).astype(int)
