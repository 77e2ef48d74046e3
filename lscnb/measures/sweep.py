"""Maps a measure over words and over many choices of layers, through the cache."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lscnb import cache
from lscnb.embedding.layers import LayerChoice, Layers, parse_layers
from lscnb.embedding.vectors import Vectors
from lscnb.errors import ConvergenceWarning, count, warn
from lscnb.measures.combinations import Combinations, score_combinations
from lscnb.measures.graded import find_measure
from lscnb.measures.scores import Sides, read_sides, word_sides
from lscnb.parallel import run_all


def _sweep_word(*arguments: Any) -> dict[str, np.ndarray]:
    scores, converged = score_combinations(*arguments)
    return {"scores": scores, "converged": converged}


def _plan(
    vectors: Vectors, measure: str, choices: Sequence[LayerChoice], seed: int
) -> tuple[list[Layers], Sides, dict[str, Path]]:
    parsed = list(dict.fromkeys(parse_layers(choice, vectors.depth) for choice in choices))
    # A sweep holds all layers of a word, and forms its pairs even for APD.
    sides = word_sides(vectors, replace(find_measure(measure), needs_pairs=True), None, seed)
    settings = cache.content_key(
        measure + find_measure(measure).version, [str(choice) for choice in parsed]
    )
    paths = {
        lemma: cache.entry("sweeps", settings, vectors.key(lemma), [r.tolist() for r in pair])
        for lemma, pair in sides.items()
    }
    return parsed, sides, paths


def unswept(vectors: Vectors, measure: str, choices: Sequence[LayerChoice]) -> list[str]:
    """The words whose row of `sweep_layers` the cache lacks."""
    paths = _plan(vectors, measure, choices, 0)[2]
    return [lemma for lemma, path in paths.items() if not path.exists()]


def sweep_layers(
    vectors: Vectors,
    measure: str,
    choices: Sequence[LayerChoice],
    *,
    seed: int = 0,
    workers: int | None = None,
) -> pd.DataFrame:
    """Scores for many choices of layers at once: a row per word and a column per choice.

    The values are those of `change_scores`, except that every measure samples a word with over
    1,000 usages in a period. Each word's row is cached as soon as it is done.

    Examples
    --------
    >>> list(sweep_layers(vectors, "apd", ["last", "sum:1-2"]))
    ['4', 'sum:1,2']
    """
    chosen = find_measure(measure)
    parsed, sides, paths = _plan(vectors, measure, choices, seed)
    rows = {lemma: row for lemma in sides if (row := cache.load_arrays(paths[lemma]))}
    waiting, plan = [lemma for lemma in sides if lemma not in rows], Combinations(parsed)
    vectors.fill(waiting, vectors.depth)
    sent = chosen.function if chosen.version else measure  # workers may be in another folder
    done = run_all(
        _sweep_word,
        ((*read_sides(vectors, lemma, sides), plan, sent) for lemma in waiting),
        total=len(waiting),
        label=f"{chosen.label} for {count(len(parsed), 'choice')} of layers",
        workers=workers,
        threads=not chosen.needs_pairs,
    )
    for lemma, row in zip(waiting, done, strict=True):
        cache.save_arrays(paths[lemma], row)
        rows[lemma] = row
    if stopped := sum(int((~row["converged"]).sum()) for row in rows.values()):
        total = len(rows) * len(parsed)
        message = f"{chosen.label}: {stopped:,} of {total:,} clusterings did not converge"
        warn(f"{message}; their last states were used.", ConvergenceWarning)
    return pd.DataFrame(
        [rows[lemma]["scores"] for lemma in sides],
        index=pd.Index(list(sides), name="lemma"),
        columns=[str(choice) for choice in parsed],
    )
