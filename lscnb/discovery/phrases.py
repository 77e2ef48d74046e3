"""Finds a short phrase that is typical of some of a word's usages, such as "global warming"."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from lscnb.data.languages import has_content, may_be_name
from lscnb.data.lemmas import NOUNS_CAPITALISED, lemma_of, lower
from lscnb.data.words import word_spans

REACH = 3  # words from the target to its partner, as in "pined for her home"
_GAPS = ("", " ", "-")  # between the words of a phrase


def _phrases(text: str, start: int, end: int, language: str | None) -> Iterator[tuple[str, str]]:
    """From the target to the nearest content word on each side: that lemma, and the text."""
    offset = max(0, start - 80)
    text, start, end = text[offset : end + 80], start - offset, end - offset
    spans = word_spans(text)
    before, after = [s for s in spans if s[1] <= start][::-1], [s for s in spans if s[0] >= end]
    for side in (before, after):
        left, right = start, end
        for first, last in side[:REACH]:
            if text[last:left] + text[right:first] not in _GAPS:
                break
            left, right, word = min(left, first), max(right, last), text[first:last]
            if has_content(word, language):
                phrase = text[left:right]
                keeps_case = language in NOUNS_CAPITALISED or may_be_name(word, language) and left
                yield lemma_of(word, language), phrase if keeps_case else lower(phrase)
                break


class Phrases:
    """Those of one word's usages."""

    def __init__(self, usages: pd.DataFrame, authors: np.ndarray, language: str | None) -> None:
        spans = usages[["context", "start", "end"]].to_numpy().tolist()
        self._found = [dict(_phrases(text, start, end, language)) for text, start, end in spans]
        self._authors, self._targets = authors, [text[start:end] for text, start, end in spans]
        self._overall = Counter(partner for own in self._found for partner in own)

    def typical(self, rows: np.ndarray, vectors: np.ndarray) -> str:
        """The one that most authors of these rows share and few others do, in a central usage."""
        mean = vectors[rows].mean(axis=0)
        centrality = dict(zip(rows, vectors[rows] @ mean / np.linalg.norm(mean), strict=True))
        having: dict[str, list[int]] = {}
        for row in rows:
            for partner in self._found[row]:
                having.setdefault(partner, []).append(row)

        def merit(partner: str) -> float:
            own = having[partner]
            share = len(own) / self._overall[partner]
            return len(set(self._authors[own])) * share * np.mean([centrality[n] for n in own]) ** 4

        if not having:
            return self._targets[rows[0]]
        best = max(having, key=merit)
        wordings = Counter(self._found[row][best] for row in having[best])
        return max(wordings, key=lambda phrase: (wordings[phrase], -len(phrase)))
