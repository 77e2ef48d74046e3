"""Puts right the long s of old print, which OCR reads as f: "houfe", "the fame"."""

import functools
from collections import Counter
from collections.abc import Mapping
from itertools import product

import regex

from lscnb.text.languages import function_words
from lscnb.text.lexicons import has_forms, is_current, lemmas_of
from lscnb.text.spelling import is_a_word

MOST_FS = 4  # in a word
STRAY = 0.02  # misread words for each sound s, which other slips can give
FEWEST_MODELS, LIKELIER = 3, 5  # occurrences of "same", and how many times those of "fame"

# The long s was never a capital, and never ended a word.
_INNER_F, _INNER_S = regex.compile(r"f(?=\p{Ll})"), regex.compile(r"s\p{Ll}")
_WORD_WITH_F = regex.compile(r"\b\p{L}*?f\p{Ll}+\b")


@functools.lru_cache(maxsize=1 << 16)
def readings(word: str, language: str) -> list[str]:
    """Give the words that this one is if some f in it is a long s."""
    first, *parts = _INNER_F.split(word)
    if len(parts) > MOST_FS:
        return []
    spellings = (
        first + "".join(map(str.__add__, letters, parts))
        for letters in product("sf", repeat=len(parts))
    )
    return [new for new in spellings if new != word and is_a_word(new, language)]


def evidence(words: Counter[str], language: str) -> tuple[int, int]:
    """Count the words that make sense only with a long s, and those whose s was read as one."""
    misread = (
        w for w in words if "f" in w and not is_a_word(w, language) and readings(w, language)
    )
    sound = (word for word in words if "s" in word and _INNER_S.search(word))
    return sum(words[word] for word in misread), sum(words[word] for word in sound)


def _is_everyday(word: str, language: str) -> bool:
    """The lemmatiser's dictionary has many rarities, such as "fon". The other tables have few."""
    word = word.lower()
    is_in_table = is_current(word, language) or (language == "en" and lemmas_of(word, language))
    return bool(is_in_table) or word in function_words(language) or not has_forms(language)


def correction(
    word: str, language: str, sound: Mapping[str, int], is_pervasive: bool
) -> str | None:
    """Give the word that was printed, if it is plain. `sound` counts the words of other texts.

    A word of the lexicon, such as "fame", is doubted only where the misreading `is_pervasive`.
    """
    grammar = function_words(language)

    def commonness(spelling: str) -> float:
        # A short function word may be the rarer one: "six" and "fix", "soi" and "foi".
        is_surely_common = spelling.lower() in grammar and len(spelling) > 3
        return sound.get(spelling.lower(), 0) + 2 * LIKELIER * is_surely_common

    if not readings(word, language):
        return None
    best, *others = sorted(readings(word, language), key=commonness, reverse=True)
    if not is_a_word(word, language):
        return best if not others or commonness(best) > commonness(others[0]) else None
    is_likelier = commonness(best) >= max(FEWEST_MODELS, LIKELIER * commonness(word)) or (
        _is_everyday(best, language) and not (_is_everyday(word, language) or commonness(word))
    )
    return best if is_pervasive and is_likelier and word.lower() not in grammar else None


def corrected(text: str, language: str, sound: Mapping[str, int], is_pervasive: bool) -> str:
    def replacement(word: regex.Match[str]) -> str:
        return correction(word[0], language, sound, is_pervasive) or word[0]

    return _WORD_WITH_F.sub(replacement, text)
