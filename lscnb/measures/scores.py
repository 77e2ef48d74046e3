"""Maps a measure over words."""

import functools
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from lscnb.embedding.layers import LayerChoice, Layers, parse_layers
from lscnb.embedding.recipe import Recipe, find_recipe
from lscnb.embedding.vectors import Vectors
from lscnb.errors import (
    ConvergenceWarning,
    LscnbError,
    TooFewUsagesWarning,
    UndefinedResultWarning,
    some,
    warn,
)
from lscnb.measures.graded import Means, Measure, MeasureFunction, find_measure
from lscnb.parallel import one_thread
from lscnb.progress import progress
from lscnb.text.periods import period_sides

MAX_PAIRED = 1000  # usages per period for a measure that needs all pairs
UNEVEN = 2  # the ratio of two words' sizes above which AMD's bias deserves a warning

Sides = dict[str, tuple[np.ndarray, np.ndarray]]


def word_vectors(vectors: Vectors, lemma: str, layers: LayerChoice | None = None) -> np.ndarray:
    """One row per usage of the word, from these layers or else the recipe's.

    Examples
    --------
    >>> word_vectors(vectors, benchmark.most_changed(), "concat:3,4").shape
    (16, 64)
    """
    choice = parse_layers(vectors.recipe.but(layers=layers).layers, vectors.depth)
    return choice.join(vectors.of(lemma, choice.numbers))


def _sample(rows: np.ndarray, seed: int) -> np.ndarray:
    return np.sort(np.random.default_rng(seed).permutation(rows)[:MAX_PAIRED])


def word_sides(
    vectors: Vectors, measure: Measure, periods: Sequence[object] | None, seed: int
) -> Sides:
    """Each scorable word's earlier and later places among its usages."""
    side = period_sides(vectors.usages, periods).to_numpy()
    sides = {
        lemma: (np.flatnonzero(side[rows] == 0), np.flatnonzero(side[rows] == 1))
        for lemma, rows in vectors.rows.items()
    }
    fewest = {lemma: min(map(len, pair)) for lemma, pair in sides.items()}
    if absent := [lemma for lemma in sides if fewest[lemma] == 0]:
        if len(absent) == len(sides):
            raise LscnbError("No word has usages in both periods.")
        warn(
            f"Not scored, for lack of usages in a period: {some(absent, 50)}.", TooFewUsagesWarning
        )
    if single := [lemma for lemma in sides if fewest[lemma] == 1]:
        warn(f"Scored on a single usage in a period: {some(single, 50)}.", TooFewUsagesWarning)
    large = [lemma for lemma, pair in sides.items() if max(map(len, pair)) > MAX_PAIRED]
    if measure.needs_pairs and large:
        warn(f"{measure.label} uses a sample of {MAX_PAIRED:,} usages a period for {some(large)}.")
        sides |= {w: (_sample(sides[w][0], seed), _sample(sides[w][1], seed)) for w in large}
    sides = {lemma: pair for lemma, pair in sides.items() if fewest[lemma]}
    sizes = [sum(map(len, pair)) for pair in sides.values()]
    if measure.falls_with_size and max(sizes) > UNEVEN * min(sizes):
        warn(
            f"The words have from {min(sizes):,} to {max(sizes):,} usages, and {measure.label} "
            "runs higher for those with fewer. The measure amd10 corrects for that."
        )
    return sides


def read_sides(
    vectors: Vectors, lemma: str, sides: Sides, layers: Sequence[int] | None = None
) -> list[np.ndarray]:
    """The earlier and the later vectors. Of a word that is sampled, no others are kept."""
    places = np.concatenate(sides[lemma])
    if len(places) < len(vectors.rows[lemma]):
        selected = vectors.subset(vectors.usages_of(lemma).iloc[places]).of(lemma, layers)
    else:
        selected = vectors.of(lemma, layers)[places]
    return np.split(selected, [len(sides[lemma][0])])


def _score_in_blocks(
    means: Means, vectors: Vectors, lemma: str, sides: Sides, choice: Layers
) -> float:
    weights = np.zeros((2, len(vectors.rows[lemma])))
    for side_weights, places in zip(weights, sides[lemma], strict=True):
        side_weights[places] = 1 / len(places)
    blocks = vectors.blocks(lemma, choice.numbers)
    parts = (weights[:, places] @ means.term(choice.join(block)) for places, block in blocks)
    return means.compare(*functools.reduce(np.add, parts))


def _score(
    measure: Measure, vectors: Vectors, lemma: str, sides: Sides, choice: Layers
) -> tuple[float, bool]:
    """A word's score, and whether its clustering, if any, converged."""
    if measure.means:
        return _score_in_blocks(measure.means, vectors, lemma, sides, choice), True
    earlier, later = map(choice.join, read_sides(vectors, lemma, sides, choice.numbers))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        score = float(measure.function(earlier, later))
    others = [w for w in caught if w.category is not ConvergenceWarning]
    for other in others:
        warnings.warn(other.message, stacklevel=2)
    return score, len(others) == len(caught)


def change_scores(
    vectors: Vectors,
    measure: str | MeasureFunction | None = None,
    *,
    recipe: str | Recipe | None = None,
    layers: LayerChoice | None = None,
    standardise: bool | None = None,
    lemmatise: bool | None = None,
    periods: Sequence[object] | None = None,
    seed: int = 0,
) -> pd.Series:
    """Score how much each word changed between two periods. Higher is more.

    Parameters
    ----------
    measure
        "apd", "prt", "ap_jsd", "widid", "amd", "amd10", "samd", or a function of the earlier and
        the later vectors.
    recipe
        "paper" (APD on the last layer) or "recommended": the defaults of the measure and of the
        next three. By default, what `embed` was given.
    layers
        12, "last", "sum:9-12" or "concat:4,5,6,11". Layers count from 1.
    standardise, lemmatise
        As for `embed`.
    periods
        Two periods, or two spans of years. By default the first and the last period.
    seed
        Draws the sample when a measure that needs all pairs meets over 1,000 usages in a period.

    Returns
    -------
    Series
        Scores by lemma. A word that one period lacks is left out, with a warning.

    Examples
    --------
    >>> scores = change_scores(vectors, "prt")
    >>> sorted(scores.index) == sorted(benchmark.gold.index)
    True
    """
    parts = {"layers": layers, "standardise": standardise, "lemmatise": lemmatise}
    vectors = vectors.following(find_recipe(recipe or vectors.recipe).but(**parts))
    chosen = find_measure(vectors.recipe.measure if measure is None else measure)
    choice = parse_layers(vectors.recipe.layers, vectors.depth)
    sides = word_sides(vectors, chosen, periods, seed)
    vectors.fill(sides, max(choice.numbers))
    with one_thread():
        words = progress(sides, desc=chosen.label, unit=" words")
        results = {lemma: _score(chosen, vectors, lemma, sides, choice) for lemma in words}
    if stopped := [lemma for lemma, (_, converged) in results.items() if not converged]:
        message = f"{chosen.label}: clustering did not converge for {some(stopped)}"
        warn(f"{message}; its last state was used.", ConvergenceWarning)
    scores = pd.Series({lemma: score for lemma, (score, _) in results.items()}, name="score")
    if scores.isna().any():
        undefined = some(scores.index[scores.isna()])
        warn(f"{chosen.label} has no value for {undefined}.", UndefinedResultWarning)
    return scores.rename_axis("lemma")
