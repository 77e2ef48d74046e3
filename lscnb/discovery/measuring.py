"""Measures and tests each word: within each of its word classes, and between them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lscnb.discovery.design import MIDDLE, Design, origins_of, units_of
from lscnb.discovery.reading import Reading
from lscnb.discovery.settings import Settings
from lscnb.discovery.shift import Comparison
from lscnb.discovery.verdicts import LEAST_SHIFT
from lscnb.parallel import one_thread
from lscnb.progress import progress

ERRORS = 2  # taken off a shift, to give the score by which words are ranked
# With the first, a word's p can be small enough to stand alone among thousands of tests.
SHUFFLES, SHUFFLES_OF_A_SMALL_SHIFT = 49_999, 499
COLUMNS = ["lemma", "word_class", "between_classes", "shift", "error", "p"]


def _has_enough(sides: np.ndarray, least: int) -> bool:
    return (np.bincount(sides[sides != MIDDLE]) >= least).sum() >= 2


def _views(word: Reading, sides: np.ndarray, least: int) -> Iterator[tuple]:
    """The class, whether classes are compared, the rows that count, and a vector for each."""
    names, classes = np.unique(word.rows["word_class"].to_numpy(str), return_inverse=True)
    for number, name in enumerate(names):
        if _has_enough(sides[rows := classes == number], least):
            yield str(name), False, rows, word.vectors[rows]
    is_common = np.bincount(classes)[classes] >= least
    if len(set(classes[is_common])) > 1 and _has_enough(sides[is_common], least):
        # Each usage stands for its class's mean, so a move counts as far as the classes differ.
        means = np.array([word.vectors[classes == n].mean(axis=0) for n in range(len(names))])
        yield "", True, is_common, means[classes[is_common]]


def _measure(
    word: Reading, counts: np.ndarray, design: Design, settings: Settings, is_tested: bool
) -> Iterator[tuple]:
    by_period, periods = (
        design.sides_of(counts, settings.min_usages),
        word.rows["period"].to_numpy(),
    )
    sides, positions = by_period[periods], design.positions(by_period)[periods]
    origins = origins_of(word.rows)
    for name, is_between, rows, vectors in _views(word, sides, settings.min_usages):
        units, strata = units_of(origins[:, rows], sides[rows], design.unit)
        tested = ranked = Comparison(vectors, positions[rows], units)
        if design.ranking_unit != design.unit:
            smaller, _ = units_of(origins[:, rows], sides[rows], design.ranking_unit)
            ranked = Comparison(vectors, positions[rows], smaller)
        shuffles = SHUFFLES if ranked.shift >= LEAST_SHIFT else SHUFFLES_OF_A_SMALL_SHIFT
        p = tested.p_value(strata, shuffles, settings.seed) if is_tested else np.nan
        yield name, is_between, ranked.shift, ranked.error, p


def measure_words(
    reading: Reading,
    counts: pd.DataFrame,
    design: Design,
    settings: Settings,
    *,
    is_tested: bool = False,
) -> pd.DataFrame:
    """A row for each comparison. It has a `p` only if it `is_tested`, which takes longer."""
    by_word = dict(zip(counts.index, counts.to_numpy(), strict=True))
    words = progress(
        reading.by_word(), total=reading.rows["lemma"].nunique(), desc="Comparing", unit=" words"
    )
    with one_thread():
        rows = [
            (lemma, *row)
            for lemma, word in words
            for row in _measure(word, by_word[lemma], design, settings, is_tested)
        ]
    kinds = {"between_classes": bool, "shift": float, "error": float, "p": float}
    table = pd.DataFrame(rows, columns=COLUMNS).astype(kinds)
    return table.assign(score=table["shift"] - ERRORS * table["error"])
