"""Checks that a span holds its target word, and finds the word where it does not."""

import functools
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from os.path import commonprefix

from lscnb.text.lemmas import bare, lemmatise
from lscnb.text.lexicons import forms_of, has_forms, is_known, lemmas_of
from lscnb.text.patterns import LETTER, WORD
from lscnb.text.spelling import fold

Span = tuple[int, int]

# How much a word is like the lemma: one of its forms; the lemma with an ending; near enough.
FORM, INFLECTED, ALIKE = 1.0, 0.9, 0.6
# Above this share of spans that cut through words, a span on some other word is no accident.
FAULTY_SHARE = 0.02

REPAIRED, SUSPECT, SEVERAL, NOT_FOUND = "repaired", "suspect", "several matches", "not found"


@dataclass(frozen=True)
class Target:
    """Where the target is, and what is worth telling the user about it, if anything."""

    span: Span | None
    finding: str | None = None


@functools.lru_cache(maxsize=1 << 16)
def likeness(word: str, lemma: str, language: str) -> float:
    written, wanted = fold(word), fold(lemma)
    if written == wanted:
        return FORM
    if wanted in (fold(lemmatise(form, language)) for form in (word, word.lower())):
        return FORM
    ratio = SequenceMatcher(None, written[:60], wanted[:60]).ratio()
    stem = len(commonprefix([written, wanted]))
    if stem >= max(3, len(wanted) - 1) and len(written) - stem <= 3:
        return INFLECTED
    return min(max(ratio, ALIKE if len(wanted) > 2 and wanted in written else 0), INFLECTED - 0.01)


def _is_listed_form(word: str, lemma: str, language: str) -> bool:
    """The lemmatiser gives a form one lemma, which may be that of another word class."""
    written, wanted = fold(word), fold(lemma)
    if has_forms(language):
        lemmas = (other for form in {word, word.lower()} for other in lemmas_of(form, language))
        return wanted in map(fold, lemmas) or written in map(fold, forms_of(lemma, language))
    return wanted in (written[:-1], written[:-2]) and lemmatise(word, language) != word.lower()


def _is_another_word(word: str, lemma: str, language: str) -> bool:
    """A dictionary tells "back" from an old spelling of "bank", which looks as much like it."""
    is_form = likeness(word, lemma, language) == FORM or _is_listed_form(word, lemma, language)
    return not is_form and is_known(word, language) and is_known(lemma, language)


def _cuts_word(context: str, place: int) -> bool:
    return 0 < place < len(context) and all(map(LETTER.match, context[place - 1 : place + 1]))


def _is_whole(context: str, span: Span) -> bool:
    start, end = span
    return (
        0 <= start < end <= len(context)
        and bool(WORD.match(context[start]) and WORD.match(context[end - 1]))
        and not (_cuts_word(context, start) or _cuts_word(context, end))
    )


def is_plainly_right(lemma: str, context: str, span: Span) -> bool:
    """A quick test that settles most usages: the span is whole and begins like the lemma."""
    written, wanted = fold(context[max(0, span[0]) : span[1]]), fold(bare(lemma))
    if written == wanted and span[0] >= 0 and span[1] <= len(context):
        return True
    return (
        _is_whole(context, span)
        and written.startswith(wanted[: max(3, len(wanted) - 1)])
        and len(WORD.findall(written)) == len(WORD.findall(wanted))
    )


def _candidates(lemma: str, context: str, language: str) -> dict[Span, float]:
    parts = WORD.findall(lemma)
    words = list(WORD.finditer(context))
    scores = {}
    for first in range(len(words) - len(parts) + 1 if parts else 0):
        run = words[first : first + len(parts)]
        score = min(likeness(w[0], part, language) for w, part in zip(run, parts, strict=True))
        if score >= ALIKE:
            scores[run[0].start(), run[-1].end()] = score
    if not scores and (place := context.find(lemma)) >= 0 and not LETTER.search(lemma):
        scores[place, place + len(lemma)] = FORM
    return scores


def _without_other_words(
    scores: dict[Span, float], lemma: str, context: str, language: str
) -> dict[Span, float]:
    return {
        (start, end): score
        for (start, end), score in scores.items()
        if not _is_another_word(context[start:end], lemma, language)
    }


def find_target(lemma: str, context: str, language: str) -> Target:
    """The first of the words most like the lemma."""
    lemma = bare(lemma)
    scores = _without_other_words(_candidates(lemma, context, language), lemma, context, language)
    if not scores:
        return Target(None, NOT_FOUND)
    top = max(scores.values())
    best = [span for span, score in scores.items() if score == top]
    return Target(best[0], SEVERAL if len(best) > 1 else SUSPECT if top < FORM else None)


def _abbreviations(lemma: str, context: str) -> list[Span]:
    words = WORD.finditer(context)
    return [
        word.span()
        for word in words
        if fold(lemma).startswith(fold(word[0]))
        and (len(word[0]) > 1 or context.startswith(".", word.end()))
    ]


def _check(lemma: str, context: str, span: Span, language: str, faulty: bool) -> Target:
    lemma, (start, end) = bare(lemma), span
    inside = 0 <= start < end <= len(context) and bool(context[start:end].strip())
    # "pack'" and "wedding-" are words as their writers spelled them.
    written = context[start:end].rstrip("-'’") if inside else ""
    whole = _is_whole(context, (start, start + len(written)))
    as_many_words = len(WORD.findall(written)) == len(WORD.findall(lemma))
    if whole and as_many_words and likeness(written, lemma, language) >= ALIKE:
        has_stem = fold(lemma)[: max(3, len(lemma) - 3)] in fold(written)
        is_other = not has_stem and _is_another_word(written, lemma, language)
        return Target(span, SUSPECT if is_other else None)
    # A whole word unlike the lemma is an irregular form, an old spelling or a misprint.
    if whole and LETTER.search(lemma) and not faulty:
        return Target(span, SUSPECT)

    def distance(other: Span) -> int:
        return abs(other[0] - start) + abs(other[1] - end)

    scores = _candidates(lemma, context, language)
    # A span that is only slightly off stays with its word, even if a closer form is elsewhere.
    near = [other for other in scores if inside and not whole and distance(other) <= 2]
    scores = _without_other_words(scores, lemma, context, language)
    floor = INFLECTED if whole else min(INFLECTED, max(scores.values(), default=0))
    choices = near or [other for other, score in scores.items() if score >= floor]
    if not choices and not inside:
        choices = _abbreviations(lemma, context)
    if choices:
        # A span that was shifted still has the length of its word.
        best = min(choices, key=lambda s: (not near and s[1] - s[0] != end - start, distance(s)))
        return Target(best, None if best == span else REPAIRED)
    return Target(span, SUSPECT) if inside else Target(None, NOT_FOUND)


def to_nfc(lemma: str, context: str, span: Span | None) -> tuple[str, Span | None]:
    """Compose the context. Its offsets may count the characters of either form."""
    composed = unicodedata.normalize("NFC", context)
    if span is None or composed == context or not 0 <= span[0] < span[1] <= len(context):
        return composed, span
    start, end = (len(unicodedata.normalize("NFC", context[:place])) for place in span)
    counted_composed = is_plainly_right(lemma, composed, span) or (
        _is_whole(composed, span) and not _is_whole(composed, (start, end))
    )
    return composed, span if counted_composed else (start, end)


def audit(usages: Sequence[tuple[str, str, Span | None, str]]) -> list[Target]:
    """Check or find the target of each (lemma, context, span, language) of one source."""
    plain = [bool(span and is_plainly_right(lemma, text, span)) for lemma, text, span, _ in usages]
    cut = [span is not None and not _is_whole(text, span) for _, text, span, _ in usages]
    broken = sum(is_cut and not right for is_cut, right in zip(cut, plain, strict=True))
    faulty = broken > FAULTY_SHARE * len(usages)
    targets = []
    for right, is_cut, (lemma, context, span, language) in zip(plain, cut, usages, strict=True):
        if span is None:
            targets.append(find_target(lemma, context, language))
        elif right and not (faulty and is_cut):  # a sound source may mark part of a compound
            targets.append(Target(span))
        else:
            targets.append(_check(lemma, context, span, language, faulty))
    return targets
