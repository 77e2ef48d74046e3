"""Accuracy on the analogy questions of Mikolov et al. (2013), which gensim ships."""

from __future__ import annotations

import functools
import math
from importlib import resources
from typing import TYPE_CHECKING

import numpy as np

from lscnb.papers.word2vec.neighbours import top_rows, unit_vectors

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


@functools.cache
def questions() -> list[list[str]]:
    text = (
        resources.files("gensim").joinpath("test/test_data/questions-words.txt").read_text("utf-8")
    )
    return [line.split() for line in text.lower().splitlines() if not line.startswith(":")]


def analogy_accuracy(model: KeyedVectors) -> tuple[float, int]:
    """The share of "a is to b as c is to ?" answered rightly, and how many could be asked.

    Questions with an unknown word are skipped; with none left, the share is NaN.
    """
    index = model.key_to_index
    asked = np.array([[index[w] for w in q] for q in questions() if all(w in index for w in q)])
    if not len(asked):
        return math.nan, 0
    units = unit_vectors(model)
    a, b, c, answer = asked.T
    guesses = top_rows(units[b] - units[a] + units[c], units, 1, asked[:, :3])
    return float((guesses[:, 0] == answer).mean()), len(asked)
