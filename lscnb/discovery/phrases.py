"""The pairs of words that a word's usages stand in, such as "global warming" or "of course"."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from lscnb.text.languages import has_content, may_be_name
from lscnb.text.lemmas import lemma_of
from lscnb.text.spelling import NOUNS_CAPITALISED, lower
from lscnb.text.words import word_spans

FEWEST_AUTHORS = 3  # of a typical phrase; words that meet by chance do not recur
_REACH = 40  # characters


def _pairs(text: str, start: int, end: int, language: str | None) -> Iterator[tuple]:
    """Yield, for each adjacent word: its side and lemma, the pair, and whether it has content."""
    offset = max(0, start - _REACH)
    text, start, end = text[offset : end + _REACH], start - offset, end - offset
    spans = word_spans(text)
    before, after = [s for s in spans if s[1] <= start][-1:], [s for s in spans if s[0] >= end][:1]
    for first, last in before + after:
        if text[last:start] + text[end:first] in ("", " ", "-"):
            word, pair = text[first:last], text[min(start, first) : max(end, last)]
            keeps_case = language in NOUNS_CAPITALISED or (may_be_name(word, language) and first)
            key = first < start, lemma_of(word, language)
            yield key, pair if keeps_case else lower(pair), has_content(word, language)


class Phrases:
    """The phrases of one word's usages. Each has a mask of the usages that hold it."""

    def __init__(self, usages: pd.DataFrame, authors: np.ndarray, language: str | None) -> None:
        self.authors = authors
        self.masks: dict[tuple, np.ndarray] = {}
        self.wordings: dict[tuple, dict[int, str]] = {}  # by row
        self.with_content: set[tuple] = set()
        for row, (text, start, end) in enumerate(usages[["context", "start", "end"]].to_numpy()):
            for key, pair, is_content in _pairs(text, start, end, language):
                self.masks.setdefault(key, np.zeros(len(usages), bool))[row] = True
                self.wordings.setdefault(key, {})[row] = pair
                self.with_content |= {key} if is_content else set()

    def _wording(self, key: tuple, rows: np.ndarray) -> str:
        pairs = (pair for row, pair in self.wordings[key].items() if rows[row])
        return Counter(pairs).most_common(1)[0][0]

    def typical(self, is_member: np.ndarray) -> tuple[str, np.ndarray]:
        """Find the phrase that marks these usages best, and the usages that have it."""

        def authors(key: tuple) -> int:
            return len(set(self.authors[self.masks[key] & is_member]))

        def merit(key: tuple) -> float:
            return authors(key) * is_member[self.masks[key]].mean() ** 2

        recurring = [key for key in sorted(self.with_content) if authors(key) >= FEWEST_AUTHORS]
        best = max(recurring, key=merit, default=None)
        if best is None or is_member[self.masks[best]].mean() < 0.5:
            return "", np.zeros_like(is_member)
        return self._wording(best, is_member), self.masks[best]

    def most_moved(self, early: np.ndarray, late: np.ndarray) -> list[tuple[str, np.ndarray]]:
        """List the phrases whose share differs by a quarter or more between two ends."""
        moves = {k: abs(mask[late].mean() - mask[early].mean()) for k, mask in self.masks.items()}
        moved = sorted((key for key in moves if moves[key] >= 0.25), key=lambda key: -moves[key])
        commoner = {k: max(early, late, key=lambda end: self.masks[k][end].mean()) for k in moved}
        return [(self._wording(key, commoner[key]), self.masks[key]) for key in moved[:2]]
