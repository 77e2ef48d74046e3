"""From a word as it is written to its lemma."""

import functools
import re
import unicodedata
from collections.abc import Iterator

NOUNS_CAPITALISED = ("de", "lb")  # so that case tells lemmas apart: Essen and essen

_POS_ENDING = re.compile(r"(?<=.)_(nn|vb|jj|rb)$")
_LEMMATISER_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "sh": "hbs"}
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
    "fr": r"[éë]>è oi(?=[st]$|ent$)>ai ae>æ",
    "sv": r"hv>v fv>v (?<=[aeiouyåäö])f$>v dt$>t",
    "ru": r"ъ$> ѣ>е і>и ѳ>ф ѵ>и (?<=[жчшщ])аго$>его аго$>ого яго$>его (?<=[ыи])я$>е "
    r"(?<=^бе|^во|^ра|^ни)з(?=[кпстфхцчшщ])>с (?<=^и)з(?=[кпстфхцчшщ])>с",
    "la": r"(?<=\w{3})(que|ve|ue)$>",
}
_KOREAN_PARTICLE = re.compile(r"(?<=[가-힣]{2})(에서|에게|으로|[은는이가을를의에와과도로])$")


def bare(lemma: str) -> str:
    """The word without a part-of-speech ending such as "_nn"."""
    return _POS_ENDING.sub("", lemma)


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


def has_lemmatiser(language: str) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return _LEMMATISER_CODES.get(language, language) in SUPPORTED_LANGUAGES


def _look_up(word: str, language: str) -> str:
    import simplemma

    if not word or not has_lemmatiser(language):
        return word
    return simplemma.lemmatize(word, lang=_LEMMATISER_CODES.get(language, language))


@functools.lru_cache(maxsize=1 << 18)
def lemmatise(word: str, language: str) -> str:
    """The dictionary's lemma in lower case, or the word in a language with no dictionary."""
    return _look_up(word, language).lower()


def is_known(word: str, language: str) -> bool:
    """Whether the lemmatiser's dictionary has this word."""
    import simplemma

    code = _LEMMATISER_CODES.get(language, language)
    return bool(word) and has_lemmatiser(language) and simplemma.is_known(word, lang=code)


def _respellings(word: str, language: str) -> Iterator[str]:
    """The word after one rule, after another, and after all the rules so far."""
    after_all = word
    for rule in _OLD_SPELLINGS.get(language, "").split():
        pattern, replacement = rule.split(">")
        after_all = re.sub(pattern, replacement, after_all)
        yield from (re.sub(pattern, replacement, word), after_all)


def _latin(word: str) -> str:
    """Editions differ in u and v, and in i and j, and the dictionary has both ways apart."""
    with_u = word.replace("v", "u").replace("j", "i")
    usual = re.sub(r"(?:^|(?<=[aeiou]))u(?=[aeiou])", "v", with_u)
    after_consonants = re.sub(r"(?:(?<=\w[lr]|^ad|^in)|(?<=^con))u(?=[aeiou])", "v", usual)
    spellings = (after_consonants, usual, with_u)
    return next((own for own in spellings if is_known(own, "la")), usual)


def modern_spelling(word: str, language: str | None) -> str:
    """The dictionary's spelling of a word in lower case, if it can be told."""
    if not language:
        return word
    word = _latin(word) if language == "la" else word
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


def normal_form(written: str, language: str | None) -> str:
    """In lower case, but for a capital that marks a noun."""
    form = lower(written, language).replace("’", "'")
    return form.capitalize() if language in NOUNS_CAPITALISED and written[:1].isupper() else form


def _checked_english(form: str, lemma: str) -> str:
    """simplemma files "thinking" under "thinke" and "skies" under "ski". A curated lexicon wins."""
    from lemminflect import getAllLemmas

    listed = [spellings[0] for spellings in getAllLemmas(form).values()]  # for each word class
    if not listed or lemma in (form, *listed):
        return lemma
    # Where the lexicon finds no ending, a real word stays: "him" is still found under "he".
    otherwise = lemma if getAllLemmas(lemma) else form
    return next((own for own in listed if own != form), otherwise)


@functools.lru_cache(maxsize=1 << 18)
def lemma_of(written: str, language: str | None) -> str:
    """The lemma under which a word of running text is counted and found."""
    form = normal_form(written, language)
    if language == "ko":
        return _KOREAN_PARTICLE.sub("", form)
    if not language or form.endswith("'"):  # an elided word is no abbreviation: m' is not mètre
        return form
    modern = modern_spelling(form.lower(), language)
    lemma = _look_up(modern.capitalize() if form[:1].isupper() else modern, language)
    lemma = lemma if form[:1].isupper() else lemma.lower()
    if language == "en":
        return _checked_english(modern, lemma)
    return _latin(lemma) if language == "la" else lemma
