"""From a word as it is written to its normal form, in which its spellings meet."""

import functools
import re
import tomllib
import unicodedata
from importlib import resources
from typing import Any

import regex

from lscnb.text.lexicons import is_current, is_known, is_listed, lemmas_of, with_an_accent

NOUNS_CAPITALISED = ("de", "lb")  # so that case tells lemmas apart: Essen and essen

_OLD_LETTERS = str.maketrans(
    {"ſ": "s", "İ": "i", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st"}
    # Soft hyphens, joiners and marks of direction, which nobody sees.
    | dict.fromkeys("\xad\u200e\u200f\u2060\ufeff\u202a\u202b\u202c\u2066\u2067\u2068\u2069")
)
_SUPERSCRIPT_E, _UMLAUT = "\u0364", "\u0308"
LONGEST_WORD, MOST_RESPELLINGS = 50, 64  # in letters, and of one word
# Before a vowel, ß always marked a long one, so Maße and Masse stay apart.
_SHARP_S = re.compile("ß(?![aeiouäöü])")
_CAPITAL_UMLAUTS = {"Ae": "Ä", "Oe": "Ö", "Ue": "Ü"}


def fold(word: str) -> str:
    """Lower case without accents or old letter shapes."""
    if word.isascii():
        return word.lower()
    decomposed = unicodedata.normalize("NFKD", word.casefold().replace("ı", "i"))
    return "".join(char for char in decomposed if not unicodedata.combining(char))


def lower(text: str, language: str | None = None) -> str:
    """Lower case, with today's letter shapes. In Turkish the capital of "ı" is "I"."""
    if language in ("tr", "az"):
        text = text.replace("I", "ı")
    if text.isascii():
        return text.lower()
    text = text.translate(_OLD_LETTERS).lower()
    if _SUPERSCRIPT_E in text:
        return unicodedata.normalize("NFC", text.replace(_SUPERSCRIPT_E, _UMLAUT))
    return text


@functools.cache
def _rules(language: str | None, *kinds: str) -> list[tuple[regex.Pattern, str]]:
    text = resources.files(__package__).joinpath("old_spellings.toml").read_text("utf-8")
    lists = tomllib.loads(text).get("no" if language in ("nb", "nn") else language or "", {})
    rules = (rule.rsplit(">", 1) for kind in kinds for rule in lists.get(kind, "").split())
    return [(regex.compile(pattern), replacement) for pattern, replacement in rules]


def _respellings(word: str, language: str, *kinds: str) -> list[str]:
    """Give the word after each choice of rules. Those that take the fewest come first."""
    steps = {word: 0}
    for pattern, replacement in _rules(language, *kinds) if len(word) <= LONGEST_WORD else []:
        for spelling in list(filter(pattern.search, steps))[: MOST_RESPELLINGS - len(steps)]:
            steps.setdefault(pattern.sub(replacement, spelling), steps[spelling] + 1)
    return sorted(steps, key=steps.__getitem__)[1:]


def is_a_word(written: str, language: str) -> bool:
    """Say whether the lexicon has a word, in this spelling or in today's."""
    word = lower(written, language).replace("’", "'")
    return is_listed(modern_spelling(word, language), language)


def latin_spelling(word: str) -> str:
    """Editions differ in u and v, and in i and j, and the dictionary has both ways apart."""
    with_u = word.replace("v", "u").replace("j", "i")
    usual = re.sub(r"(?:^|(?<=[aeiou]))u(?=[aeiou])", "v", with_u)
    after_consonants = re.sub(r"(?:(?<=\w[lr]|^ad|^in)|(?<=^con))u(?=[aeiou])", "v", usual)
    spellings = (after_consonants, usual, with_u)
    return next((spelling for spelling in spellings if is_known(spelling, "la")), usual)


@functools.lru_cache(maxsize=1 << 18)
def modern_spelling(word: str, language: str | None) -> str:
    """The dictionary's spelling of a word in lower case, if it can be told."""
    if not language:
        return word
    word = latin_spelling(word) if language == "la" else word
    for pattern, replacement in _rules(language, "certain"):
        word = pattern.sub(replacement, word)
    if language == "fr" and "oe" in word and is_known(word.replace("oe", "œ"), language):
        return word.replace("oe", "œ")
    if is_listed(word, language):
        reformed = _respellings(word, language, "reforms")
        # The Dutch table has old spellings too.
        is_old = reformed and (language == "nl" or not is_current(word, language))
        return next((new for new in reformed if is_old and is_current(new, language)), word)
    spellings = _respellings(word, language, "reforms", "guesses")
    if language == "es":  # whose accents were long left out
        spellings = [new for old in (word, *spellings) for new in (old, *with_an_accent(old))]
    known = [new for new in spellings if is_listed(new, language)]
    return next((new for new in known if is_current(new, language)), known[0] if known else word)


def _american(word: str) -> str:
    variants = _respellings(word, "en", "variants")
    return next((variant for variant in variants if lemmas_of(variant, "en")), word)


def _respelt(written: str, language: str) -> str:
    modern = modern_spelling(word := written.lower(), language)
    if modern == word:
        return written
    return modern.capitalize() if written[0].isupper() else modern


def in_modern_spelling(text: str, language: str | None) -> str:
    """Latin stays as it is, since its rule cuts off words such as -que."""
    if not language or not _rules(language, "guesses") or language == "la":
        return text
    return re.sub(r"\w+", lambda word: _respelt(word[0], language), text)


@functools.cache
def _converter(name: str) -> Any:
    import opencc

    return opencc.OpenCC(name)


def can_be_written(text: str, encoding: str) -> bool:
    return text.encode(encoding, "ignore").decode(encoding) == text


@functools.lru_cache(maxsize=1 << 16)
def simplified(text: str) -> str:
    """Write Chinese in the simplified script. Taiwan has 著 where the mainland has 着 or 著."""
    is_of_taiwan = "著" in text and can_be_written(text, "cp950")
    return _converter("tw2s" if is_of_taiwan else "t2s").convert(text)


def plain_form(written: str, language: str | None) -> str:
    """Use today's letter shapes, in lower case but for a capital that marks a noun."""
    if language == "zh":
        written = simplified(written)
    if language not in NOUNS_CAPITALISED or not written[:1].isupper():
        return lower(written, language).replace("’", "'")
    form = lower(written, language).replace("’", "'").capitalize()
    with_umlaut = _CAPITAL_UMLAUTS.get(form[:2], form[:2]) + form[2:]
    return with_umlaut if with_umlaut != form and is_known(with_umlaut, language) else form


@functools.lru_cache(maxsize=1 << 18)
def normal_form(written: str, language: str | None) -> str:
    """Give the key that all spellings of a form share. It need not be a spelling itself."""
    form = plain_form(written, language)
    # The Latin rule cuts off words such as -que, which is the lemmatiser's business.
    key = form.replace("v", "u").replace("j", "i") if language == "la" else form.lower()
    key = key if language == "la" else modern_spelling(key, language)
    key = _american(key) if language == "en" else key
    key = _SHARP_S.sub("ss", key).replace("ё", "е")
    return key.capitalize() if form[:1].isupper() else key
