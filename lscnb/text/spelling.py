"""From a word as it is written to its normal form, in which its spellings meet."""

import functools
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from lscnb.text.lexicons import is_known

NOUNS_CAPITALISED = ("de", "lb")  # so that case tells lemmas apart: Essen and essen

_OLD_LETTERS = str.maketrans(
    {"ſ": "s", "İ": "i", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st"}
    # Soft hyphens, joiners and marks of direction, which nobody sees.
    | dict.fromkeys("\xad\u200e\u200f\u2060\ufeff\u202a\u202b\u202c\u2066\u2067\u2068\u2069")
)
_SUPERSCRIPT_E, _UMLAUT = "\u0364", "\u0308"
# Tried on a word that the dictionary lacks, as "pattern>replacement".
_OLD_SPELLINGS = {
    "en": r"(?<=[aeiourl])u(?=[aeio'])>v ^v(?=[^aeiou])>u vv>w ^i(?=[aeou])>j 'd$>ed eth$>ed ie$>y",
    "de": r"th>t ey>ei (?<=\w{3})ir(?=t|en|ung)>ier c(?=[aoulrt])>k c(?=[ei])>z ß>ss",
    "fr": r"[éë]>è oi(?=[st]$|ent$)>ai ae>æ ^e>é ^é>ê ^a>â ^i>î",
    "sv": r"hv>v fv>v (?<=[aeiouyåäö])f$>v dt$>t",
    "ru": r"ъ$> ѣ>е і>и ѳ>ф ѵ>и (?<=[жчшщ])аго$>его аго$>ого яго$>его (?<=[ыи])я$>е "
    r"(?<=^бе|^во|^ра|^ни)з(?=[кпстфхцчшщ])>с (?<=^и)з(?=[кпстфхцчшщ])>с",
    "la": r"(?<=\w{3})(que|ve|ue)$>",
}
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


def _respellings(word: str, language: str) -> Iterator[str]:
    """The word after one rule, after another, and after all the rules so far."""
    after_all = word
    for rule in _OLD_SPELLINGS.get(language, "").split():
        pattern, replacement = rule.split(">")
        after_all = re.sub(pattern, replacement, after_all)
        yield from (re.sub(pattern, replacement, word), after_all)


def latin_spelling(word: str) -> str:
    """Editions differ in u and v, and in i and j, and the dictionary has both ways apart."""
    with_u = word.replace("v", "u").replace("j", "i")
    usual = re.sub(r"(?:^|(?<=[aeiou]))u(?=[aeiou])", "v", with_u)
    after_consonants = re.sub(r"(?:(?<=\w[lr]|^ad|^in)|(?<=^con))u(?=[aeiou])", "v", usual)
    spellings = (after_consonants, usual, with_u)
    return next((spelling for spelling in spellings if is_known(spelling, "la")), usual)


def modern_spelling(word: str, language: str | None) -> str:
    """The dictionary's spelling of a word in lower case, if it can be told."""
    if not language:
        return word
    word = latin_spelling(word) if language == "la" else word
    if language == "fr" and "oe" in word and is_known(word.replace("oe", "œ"), language):
        return word.replace("oe", "œ")
    may_be_old = language == "de" and "th" in word  # its dictionary has "Rath" beside "Rat"
    if language not in _OLD_SPELLINGS or (is_known(word, language) and not may_be_old):
        return word
    changed = (new for new in _respellings(word, language) if new != word)
    return next((new for new in changed if is_known(new, language)), word)


@functools.lru_cache(maxsize=1 << 18)
def _respelt(written: str, language: str) -> str:
    modern = modern_spelling(word := written.lower(), language)
    if modern == word:
        return written
    return modern.capitalize() if written[0].isupper() else modern


def in_modern_spelling(text: str, language: str | None) -> str:
    """Latin stays as it is, since its rule cuts off words such as -que."""
    if language not in _OLD_SPELLINGS or language == "la":
        return text
    return re.sub(r"\w+", lambda word: _respelt(word[0], language), text)


@functools.cache
def _converter(direction: str) -> Any:
    import opencc

    return opencc.OpenCC(direction)


def chinese_spellings(text: str) -> list[str]:
    """Give the text as it is, then simplified, then in the traditional scripts."""
    simplified = _converter("t2s").convert(text)
    traditional = (_converter(name).convert(simplified) for name in ("s2t", "s2tw", "s2hk"))
    return list(dict.fromkeys([text, simplified, *traditional]))


def plain_form(written: str, language: str | None) -> str:
    """Use today's letter shapes, in lower case but for a capital that marks a noun."""
    if language == "zh":
        written = _converter("t2s").convert(written)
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
    key = _SHARP_S.sub("ss", key).replace("ё", "е")
    return key.capitalize() if form[:1].isupper() else key
