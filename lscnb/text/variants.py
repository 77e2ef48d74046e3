"""Says whether two similar sentences are printings of one, or say different things."""

import functools
import tomllib
from collections.abc import Sequence
from importlib import import_module, resources

import regex
from rapidfuzz.distance import Levenshtein

from lscnb.text.languages import function_words
from lscnb.text.lexicons import has_lemmatiser
from lscnb.text.spelling import fold, is_a_word, normal_form
from lscnb.text.words import UNSPACED, written_words

MOST_MISREAD = 0.5  # of the letters of a word
_CALENDAR = """monday tuesday wednesday thursday friday saturday sunday january february march april
may june july august september october november december""".split()  # noqa: SIM905
_NUMBER_OR_SPECK = regex.compile(r"\d.*|[a-zA-Z]")
# Letters that OCR takes for one another.
_LOOK_ALIKE = {"rn|in|ni": "m", "li|b": "h", "ri|ii|u": "n", "c": "e", "[l1]": "i", "f": "s"}


@functools.cache
def _quantity(language: str | None) -> regex.Pattern:
    """Match a number, a coin, a weekday or a month."""
    text = resources.files(__package__).joinpath("quantities.toml").read_text("utf-8")
    lists = tomllib.loads(text)
    parts = lists.get("no" if language in ("nb", "nn", "da") else language or "en", "").split()
    code = "nb" if language == "no" else language or "en"
    try:
        names = import_module(f"dateparser.data.date_translation_data.{code}").info
    except ImportError:
        names = {}
    dates = [regex.escape(name) for part in _CALENDAR for name in names.get(part, [])]
    patterns = [rf"(?:{'|'.join(parts)})+", *dates, r"\d.*|[\p{Numeric_Type=Numeric}元圆角分]+"]
    return regex.compile("|".join(patterns), regex.IGNORECASE)


def _outline(words: Sequence[str]) -> str:
    text = fold("".join(words))
    for letters, one in _LOOK_ALIKE.items():
        text = regex.sub(letters, one, text)
    return text


def _is_garbled(word: str, language: str | None) -> bool:
    """Say whether the lexicon lacks a word. Without a lexicon, no word is known to be garbled."""
    if not (language and has_lemmatiser(language)) or word.isdigit():
        return False
    return word.lower() not in function_words(language) and not is_a_word(word, language)


def _is_slip(one: list[str], other: list[str], language: str | None) -> bool:
    """Say whether one side is plainly a misreading of the other."""
    is_near = _is_near(one, other)
    if UNSPACED.search("".join(one + other)):  # where a wrong character breaks a word apart
        return is_near and len(one) != len(other) and len("".join(one)) == len("".join(other))
    garbled = [[word for word in side if _is_garbled(word, language)] for side in (one, other)]
    if any(word[0].islower() for side in garbled for word in side):
        return is_near or (bool(one and other) and (garbled[0] == one or garbled[1] == other))
    # The lexicon lacks most names, so two that it lacks are two names.
    is_near = _distance(one, other) <= max(1, len("".join(one)) * MOST_MISREAD / 2)
    return is_near and any(garbled) and not all(garbled)


def _distance(one: list[str], other: list[str]) -> int:
    plain = Levenshtein.distance(fold("".join(one)), fold("".join(other)))
    return min(plain, Levenshtein.distance(_outline(one), _outline(other)))


def _is_near(one: list[str], other: list[str]) -> bool:
    return _distance(one, other) <= MOST_MISREAD * max(len("".join(one)), len("".join(other)))


def _is_other_quantity(one: list[str], other: list[str], language: str | None) -> bool:
    rest = [[w for w in side if not _quantity(language).fullmatch(w)] for side in (one, other)]
    if not (one and other):  # an added "may" is no month
        return all(_NUMBER_OR_SPECK.fullmatch(word) for word in one + other)
    return _outline(rest[0]) == _outline(rest[1]) and rest[0] != one and rest[1] != other


def are_variants(one: str, other: str, language: str | None) -> bool:
    """Say whether two sentences differ only in spellings, quantities, dates and slips of OCR."""
    written = written_words(one), written_words(other)
    forms = ([normal_form(word.lower(), language) for word in words] for words in written)
    blocks, left, right = [], 0, 0
    for same in Levenshtein.opcodes(*forms).as_matching_blocks():
        blocks.append((written[0][left : same.a], written[1][right : same.b]))
        left, right = same.a + same.size, same.b + same.size
    blocks = [
        (a, b)
        for a, b in blocks
        if fold("".join(a)) != fold("".join(b)) and not _is_other_quantity(a, b, language)
    ]
    doubtful = [(a, b) for a, b in blocks if not _is_slip(a, b, language)]
    if len(doubtful) < len(blocks):  # where OCR is poor, it also makes one word of another
        return all(_is_near(a, b) for a, b in doubtful)
    return all(_outline(a) == _outline(b) for a, b in doubtful)
