"""Usages and senses that only look like those of a word: pieces, names and misprints."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import pandas as pd
import regex

from lscnb.corpus.sources import writers_of
from lscnb.data.languages import function_words
from lscnb.data.lemmas import NOUNS_CAPITALISED, bare, lower
from lscnb.discovery.vocabulary import Vocabulary
from lscnb.embedding.vectors import language_of

MOSTLY = 0.7

_PREFIX = regex.compile(
    "anti|co|counter|de|demi|ex|extra|inter|intra|mid|multi|neo|non|pan|post|pre|pro|pseudo|quasi"
    "|re|self|semi|socio|sub|super|trans|ultra|un|vice"
)
# What OCR reads, and what was printed.
_MISREADINGS = {"rn": "m", "ra": "m", "ri": "n", "li": "h", "il": "h", "ir": "h", "di": "th"}
_INSIDE_SENTENCE = regex.compile(r"[\p{L},;] $")
_NAME_BEFORE = regex.compile(r"\S \p{Lu}\p{Ll}*-$")
_NUMBER_AFTER = regex.compile(r"\. ?\d")  # as in "para. 12"
_WORD_BEFORE = regex.compile(r"(\p{L}+)(?:-|- | )$")
_WORD_AFTER = regex.compile(r"(-|- | )(\p{L}+)")


def _has_capital_of_a_name(text: str, start: int, language: str | None) -> bool:
    is_inside = _INSIDE_SENTENCE.search(text[max(0, start - 2) : start])
    return bool(is_inside) and text[start].isupper() and language not in NOUNS_CAPITALISED


@dataclass(frozen=True)
class Pieces:
    """Tells the occurrences that are a piece of a name, of a reference or of another word."""

    vocabulary: Vocabulary
    names: bool  # whether they are wanted

    def _is_broken(self, word: str, other: str, whole: str) -> bool:
        frequency = self.vocabulary.frequency
        rarer = min(frequency.get(lower(word), 0), frequency.get(lower(other), 0))
        return frequency.get(lower(whole), 0) > rarer

    def __call__(self, text: str, start: int, end: int) -> bool:
        left, word, language = (
            text[max(0, start - 30) : start],
            text[start:end],
            self.vocabulary.language,
        )
        is_name = _has_capital_of_a_name(text, start, language) or _NAME_BEFORE.search(left)
        before, after = _WORD_BEFORE.search(left), _WORD_AFTER.match(text, end)
        return bool(
            (is_name and not self.names)
            or _NUMBER_AFTER.match(text, end)
            or (before and self._is_broken(word, before[1], before[1] + word))
            or (after and self._is_broken(word, after[2], word + after[2]))
            or (after and after[1] != " " and _PREFIX.fullmatch(word.lower()))
            or (before and "-" in before[0] and _PREFIX.fullmatch(before[1].lower()))
        )


def _commonest(values: pd.Series) -> tuple[str, float]:
    shares = values.value_counts(normalize=True)
    return str(shares.index[0]), float(shares.iloc[0])


def _is_one_letter_off(word: str, other: str) -> bool:
    same = sum(block.size for block in SequenceMatcher(None, word, other).get_matching_blocks())
    return len(word) == len(other) == same + 1 > 3


def _misread_function_words(form: str, language: str | None) -> set[str]:
    """Those are so common that a rare misreading, as "tire" for "the", can swamp a word."""
    meant = {form.replace(read, printed) for read, printed in _MISREADINGS.items()}
    return meant & function_words(language) - {form}


def cautions(
    usages: pd.DataFrame, evidence: Mapping[str, pd.Series], used_like: Mapping[str, Sequence[str]]
) -> Iterator[tuple[str, bool]]:
    """What speaks against a word's change, and whether it would make that an artefact.

    `evidence` marks, for each sense that moved, its usages in the time when it was common.
    """
    lemma, language = usages["lemma"].iloc[0], language_of(usages)
    spans = usages[["context", "start", "end"]].to_numpy()
    forms = pd.Series([text[start:end].lower() for text, start, end in spans], usages.index)
    is_name = pd.Series([_has_capital_of_a_name(t, s, language) for t, s, _ in spans], usages.index)
    for sense, own in evidence.items():
        others, called = usages["sense"] != sense, f"“{usages['name'][own].iloc[0]}”"
        writer, share = _commonest(writers_of(usages)[own])
        if share > 0.5:
            yield f"{share:.0%} of the evidence for {called} is from {writer}", False
        if is_name[own].mean() > MOSTLY and is_name[others].mean() < 1 - MOSTLY:
            yield f"{called} may be a name", True
        form, share = _commonest(forms[own])
        is_other = form.removesuffix("s") != bare(lemma).lower().removesuffix("s")
        if is_other and share > 0.9 and (forms[others] == form).mean() < 0.1:
            is_regular = form.startswith(bare(lemma)[:-1].lower())
            doubt = "" if is_regular else ", which may be another word"
            yield f"{called} is nearly always written {form}{doubt}", not is_regular
        meant = {other for other in used_like[sense][:3] if _is_one_letter_off(lemma, other)}
        meant |= _misread_function_words(form, language) if share > 0.9 else set()
        for other in sorted(meant):
            yield f"{called} may be a misprint for {other}", True
