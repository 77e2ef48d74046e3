"""Which language a text is in, and which of its words only carry grammar."""

import functools
import tomllib
from collections.abc import Iterable
from importlib import resources
from itertools import islice

import duckdb
import pyarrow as pa
import regex
import stopwordsiso

from lscnb.text.lemmas import are_initials, lemma_of
from lscnb.text.lexicons import has_lemmatiser, is_known
from lscnb.text.spelling import NOUNS_CAPITALISED, is_a_word, lower
from lscnb.text.words import UNSPACED, tokenise

LONGEST_BORROWED = 4  # letters: the longer words of stopwordsiso's lists are often content words
SAMPLE = 5000  # words
TELLING_SHARE = 0.25  # in its own language, far more of a text than this is on the list

_OF_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}\u200c]*")
_JUDGED = regex.compile(r"\p{L}[\p{L}\p{M}\d]*\p{L}\p{M}*")  # OCR writes "h0use"
_ROMAN_NUMERAL = regex.compile(r"(?=[xl]|v|i)(xc|xl|l?x{0,3})(ix|iv|v?i{0,3})")
_SHORT_WORDS = regex.compile(r"[\p{Hangul}\p{Devanagari}\p{Arabic}\p{Hebrew}]")


@functools.cache
def function_words(language: str | None) -> frozenset[str]:
    lists = tomllib.loads(
        resources.files(__package__).joinpath("function_words.toml").read_text("utf-8")
    )
    language = "no" if language in ("nb", "nn") else language
    if language in lists:
        return frozenset(lists[language].split())
    borrowed = stopwordsiso.stopwords(language or "")
    return frozenset(word for word in borrowed if len(word) <= LONGEST_BORROWED)


@functools.cache
def city_names(language: str) -> frozenset[str]:
    """Give the cities that name time zones, in English and in this language, in lower case."""
    from babel import core, localedata

    names = [zone.rpartition("/")[2] for zone in core.get_global("zone_territories")]
    if localedata.exists(language):
        names += [zone.get("city", "") for zone in core.Locale.parse(language).time_zones.values()]
    return frozenset(name.replace("_", " ").lower() for name in names)


def _is_short_word(written: str, language: str | None) -> bool:
    """Tell AI, Öl and oxen from the many pieces of words and particles that have two letters."""
    lemma = lemma_of(written, language)
    if len(lemma) != 2 or not language:
        return False
    is_listed = lemma in stopwordsiso.stopwords(language)
    return are_initials(written) or (is_known(lemma, language) and not is_listed)


@functools.lru_cache(maxsize=1 << 18)
def has_content(written: str, language: str | None) -> bool:
    """Whether a word is neither grammar, nor a number, an address or an initial."""
    form, lemma = lower(written, language), lemma_of(written, language)
    shortest = 2 if UNSPACED.match(form) or _SHORT_WORDS.match(form) else 3
    return (
        (len(lemma) >= shortest or _is_short_word(written, language))
        and bool(_OF_LETTERS.fullmatch(form))
        and not _ROMAN_NUMERAL.fullmatch(form)
        and not form.isnumeric()  # as Chinese numerals are, though they are letters too
        and function_words(language).isdisjoint((form, lemma))
    )


def may_be_name(written: str, language: str | None) -> bool:
    return written[0].isupper() and language not in NOUNS_CAPITALISED and not are_initials(written)


def is_in_lexicon(written: str, language: str | None) -> bool | None:
    """Say whether the lexicon knows a word. It cannot judge a number, an address or a name."""
    if not (language and has_lemmatiser(language) and _JUDGED.fullmatch(written)):
        return None
    if may_be_name(written, language):
        return None
    return lower(written, language) in function_words(language) or is_a_word(written, language)


def may_be_english(texts: Iterable[str]) -> bool:
    words = list(islice((word for text in texts for word in tokenise(text)), SAMPLE))
    english = sum(len(word) > 1 and word in function_words("en") for word in words)
    return english >= TELLING_SHARE / 2 * len(words)


def sort_keys(texts: Iterable[str], language: str | None) -> list[str]:
    """Give keys that sort texts as the language's dictionaries do."""
    table = pa.table({"text": pa.array(texts, pa.string())})
    with duckdb.connect() as database:
        known = {name for (name,) in database.execute("PRAGMA collations").fetchall()}
        database.register("texts", table)
        query = "SELECT icu_sort_key(text, ?) FROM texts"
        rows = database.execute(query, [language if language in known else "en"]).fetchall()
    return [key for (key,) in rows]
