"""Names a sense by a short quotation, such as "shall take [care] that the laws"."""

import re
from collections.abc import Mapping

import pandas as pd

from lscnb.text.languages import has_content
from lscnb.text.words import word_spans

REACH = 4  # words on each side
CANDIDATES = 12  # the most typical usages, among which a short and telling one is chosen
TELLING_WORDS, WORD_MERIT = 3, 0.01  # content words that count, and the cosine that each is worth
SHORT, LETTER_COST = 45, 0.001  # characters, and the cosine that each further one costs
_BREAK = re.compile(r'[;:!?()\[\]{}"“”„«»—–…|。；：！？（）]|--|\. ')
_ID = re.compile(r" \(\d+\)$")  # which `distinct` adds
_QUOTATION = re.compile(r"([^\[\]]*)(\[[^\[\]]+\])([^\[\]]*)")


def _quotation(text: str, start: int, end: int, language: str | None) -> tuple[str, int]:
    """Quote the words around a target within its clause, and count those that have content."""
    left, right = _BREAK.split(text[:start])[-1], _BREAK.split(text[end:])[0]
    before, after = word_spans(left)[-REACH:], word_spans(right)[:REACH]
    telling = [has_content(right[first:last], language) for first, last in after]
    while len(after) > 2 and not telling[-1]:  # "... of the" leaves the reader hanging
        del after[-1], telling[-1]
    telling += [has_content(left[first:last], language) for first, last in before]
    left, right = left[before[0][0] :] if before else "", right[: after[-1][1]] if after else ""
    return " ".join(f"{left}[{text[start:end]}]{right}".split()), sum(telling)


def by_quotation(usages: pd.DataFrame, language: str | None) -> str:
    """Quote one of a sense's usages that has a high `typicality`, is short and stands alone."""
    merits = {}
    typical = usages.nlargest(CANDIDATES, "typicality")[["context", "start", "end", "typicality"]]
    for text, start, end, typicality in typical.to_numpy()[::-1]:
        quotation, telling = _quotation(text, start, end, language)
        length = LETTER_COST * max(0, len(quotation) - SHORT)
        merits[quotation] = typicality + WORD_MERIT * min(telling, TELLING_WORDS) - length
    return max(merits, key=merits.__getitem__)


def is_quotation(text: str) -> bool:
    """Say whether a text has the form of a quoted name, with more words than a pair has."""
    if not (match := _QUOTATION.fullmatch(_ID.sub("", text))):
        return False
    left, right = len(word_spans(match[1])), len(word_spans(match[3]))
    is_interval = not any(map(str.isalpha, text))  # as "0.50 [0.25, 0.75]"
    return left + right > 1 and max(left, right) <= REACH and not is_interval


def _pair(name: str, language: str | None) -> str:
    if not (match := _QUOTATION.fullmatch(name)):
        return name
    left, target, right = match.groups()
    pairs = {right[:last]: target + right[:last] for _, last in word_spans(right)[:1]}
    pairs |= {left[first:]: left[first:] + target for first, _ in word_spans(left)[-1:]}
    telling = (pair for word, pair in pairs.items() if has_content(word.strip(" ,-"), language))
    return next(telling, next(iter(pairs.values()), target))


def distinct(names: Mapping[str, str]) -> dict[str, str]:
    """Add its id to each name that an earlier sense has."""
    result: dict[str, str] = {}
    for id, name in names.items():
        is_taken = name.casefold() in map(str.casefold, result.values())
        result[id] = f"{name} ({id})" if is_taken else name
    return result


def as_pairs(names: Mapping[str, str], language: str | None) -> dict[str, str]:
    """Cut the names that are quotations down to two words, for texts that may not be quoted."""
    return distinct({id: _pair(name, language) for id, name in names.items()})
