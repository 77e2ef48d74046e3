"""Words and sentences in running text, and the forms of a lemma."""

import functools
import re
import unicodedata
from collections.abc import Iterator

import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]"
# In a script without spaces each character counts as a word, so that a match may start anywhere.
WORD = regex.compile(rf"(?V1){_LETTER}+|[{_UNSPACED}]")
LETTER = regex.compile(rf"(?V1){_LETTER}")
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")

_SENTENCE_END = regex.compile(
    r"""[.!?…]+["'’”»)\]]*\s+(?=["'‘“„«(\[¿¡—-]*\s?[\p{Lu}\p{Lo}])|[。！？]+[”」』]?"""
)
_ABBREVIATION = regex.compile(
    r"(?:\b(?:Mrs?|Ms|Messrs|Mme|Mlle|Dr|St|Prof|Rev|Hon|Gen|Col|Capt|Lieut|Gov|Sen|Jr|Sra?|No"
    r"|Hr|Fr|Co|vs|viz|cf|vol|bzw)|(?<![\p{L}'’])(?!I\b)\p{L})$"
)
_POS_ENDING = re.compile(r"(?<=.)_(nn|vb|jj|rb)$")
_LEMMATISER_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "sh": "hbs"}
# German writes an ordinal with a full stop, as in "im 19. Jahrhundert" and "3. Mai".
_BEFORE_ORDINAL = regex.compile(r"\b(?i:[aiv]o?m|zu[mr]|beim|ins|d(?:e[mnrs]|ie|as)) \d{1,3}$")
_AFTER_ORDINAL = regex.compile(
    r"(?<=\b\d\d?\.\s+)(?:Jahr(?:hundert|tausend)|Jh\b|(?:Januar|Februar|März|Mai|Juni|Juli"
    r"|Oktober|Dezember)\b|(?:April|August|September|November) \d{4})"
)
_OLD_LETTERS = str.maketrans(
    {"ſ": "s", "İ": "i", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st"}
)
_SUPERSCRIPT_E, _UMLAUT = "\u0364", "\u0308"


def bare(lemma: str) -> str:
    """The word without a part-of-speech ending such as "_nn"."""
    return _POS_ENDING.sub("", lemma)


def fold(word: str) -> str:
    """Lower case without accents or old letter shapes."""
    if word.isascii():
        return word.lower()
    decomposed = unicodedata.normalize("NFKD", word.casefold().replace("ı", "i"))
    return "".join(char for char in decomposed if not unicodedata.combining(char))


def written_words(text: str) -> list[str]:
    return (_ASCII_WORD if text.isascii() else WORD).findall(text)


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


def tokenise(text: str, language: str | None = None) -> list[str]:
    """The lower-cased words of a text."""
    return written_words(lower(text, language))


def has_lemmatiser(language: str) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return _LEMMATISER_CODES.get(language, language) in SUPPORTED_LANGUAGES


@functools.lru_cache(maxsize=1 << 18)
def lemmatise(word: str, language: str) -> str:
    """The lower-cased lemma, or the lower-cased word in a language with no lemmatiser."""
    import simplemma

    if not word or not has_lemmatiser(language):
        return word.lower()
    return simplemma.lemmatize(word, lang=_LEMMATISER_CODES.get(language, language)).lower()


def is_known(word: str, language: str) -> bool:
    """Whether the lemmatiser's dictionary has this word."""
    import simplemma

    code = _LEMMATISER_CODES.get(language, language)
    return bool(word) and has_lemmatiser(language) and simplemma.is_known(word, lang=code)


def _ends_sentence(text: str, mark: regex.Match[str]) -> bool:
    before = text[max(0, mark.start() - 10) : mark.start()]
    return mark[0].rstrip() != "." or not (
        _ABBREVIATION.search(before[-8:])
        or _BEFORE_ORDINAL.search(before)
        or _AFTER_ORDINAL.match(text, mark.end())
    )


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for match in _SENTENCE_END.finditer(text):
        if _ends_sentence(text, match):
            yield start, match.start() + len(match[0].rstrip())
            start = match.end()
    if text[start:].strip():
        yield start, len(text.rstrip())


def sentences(text: str) -> Iterator[str]:
    return (text[start:end] for start, end in sentence_spans(text))
