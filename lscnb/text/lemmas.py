"""From a written word to the lemma under which it is counted, and the keys that find it."""

import functools
import re

from lscnb.text.lexicons import FRENCH_TITLES, lemmas_of, look_up
from lscnb.text.spelling import fold, latin_spelling, modern_spelling, normal_form, plain_form

_POS_ENDING = re.compile(r"(?<=.)_(nn|vb|jj|rb)$")
_KOREAN_PARTICLE = re.compile(r"(?<=[가-힣]{2})(에서|에게|으로|[은는이가을를의에와과도로])$")


def bare(lemma: str) -> str:
    """The word without a part-of-speech ending such as "_nn"."""
    return _POS_ENDING.sub("", lemma)


@functools.lru_cache(maxsize=1 << 18)
def lemmatise(word: str, language: str) -> str:
    """The dictionary's lemma in lower case, or the word in a language with no dictionary."""
    return look_up(word, language).lower()


def are_initials(written: str) -> bool:
    return len(written) == 2 and written.isalpha() and written.isupper()


def _checked_english(form: str, lemma: str) -> str:
    """simplemma files "thinking" under "thinke" and "rugged" under "rug". The lexicon wins."""
    listed = lemmas_of(form, "en")
    is_respelt = abs(len(form) - len(lemma)) <= 1 and not form.startswith(lemma)  # as "defence"
    if not listed or lemma in (form, *listed) or (is_respelt and {*listed} == {form}):
        return lemma
    return next((other for other in listed if other != form), form)


@functools.lru_cache(maxsize=1 << 18)
def lemma_of(written: str, language: str | None) -> str:
    """Choose the one lemma under which a word of running text is counted."""
    form = plain_form(written, language)
    if language == "ko":
        return _KOREAN_PARTICLE.sub("", form)
    if not language or form.endswith("'"):  # an elided word is no abbreviation: m' is not mètre
        return form
    if language == "fr" and (title := FRENCH_TITLES.get(written) or FRENCH_TITLES.get(form)):
        return title
    modern = modern_spelling(form.lower(), language)
    lemma = look_up(modern.capitalize() if form[:1].isupper() else modern, language)
    lemma = lemma if form[:1].isupper() else lemma.lower()
    if language == "en" and are_initials(written):
        return modern  # the lexicons take AI for the start of "ain't"
    if language == "en":
        return _checked_english(modern, lemma)
    return latin_spelling(lemma) if language == "la" else lemma


def without_accents(word: str) -> str:
    """Give the key of a word in capitals, which print often leaves without their accents."""
    return fold(word).upper()


def search_keys(written: str, stated: list[str], language: str | None) -> list[str]:
    """List the normal forms that find a token: its own, and those of its lemmas."""
    lemmas = stated or [lemma_of(written, language)]
    keys = [normal_form(word, language) for word in (written, *lemmas)]
    if written.isupper() and written == without_accents(written) and len(written) > 1:
        keys.append(written)
    return list(dict.fromkeys(keys))
