"""Compares recipes: many on the benchmarks that one was chosen on, and that one on the others."""

from collections.abc import Sequence
from itertools import groupby

import pandas as pd

from lscnb.embedding.layers import parse_layers
from lscnb.embedding.recipe import PAPER, Recipe
from lscnb.embedding.vectors import Vectors
from lscnb.evaluation.comparisons import Cells, compare
from lscnb.measures.sweep import sweep_layers

ALL = "average"


def score_recipes(vectors: Vectors, recipes: Sequence[Recipe], workers: int | None) -> pd.DataFrame:
    """A column of scores per recipe. Those that differ only in their layers share one sweep."""
    columns: dict[str, pd.Series] = {}
    for shared, group in groupby(recipes, key=lambda recipe: recipe.but(layers="last")):
        layers = {str(recipe): parse_layers(recipe.layers, vectors.depth) for recipe in group}
        own = vectors.following(shared)
        scores = sweep_layers(own, shared.measure, list(layers.values()), workers=workers)
        columns |= {name: scores[str(choice)] for name, choice in layers.items()}
    return pd.DataFrame(columns)


def rank_recipes(cells: Cells, recipes: Sequence[Recipe], seed: int = 0) -> pd.DataFrame:
    """A row per recipe, best first: its average, and its gap to the best with an interval."""
    comparison = compare(cells, [str(recipe) for recipe in recipes], seed)
    best = comparison.observed.idxmax()
    rows = [
        vars(recipe)
        | {ALL: comparison.observed[str(recipe)]}
        | comparison.difference(str(recipe), best)
        for recipe in recipes
    ]
    table = pd.DataFrame(rows, index=list(comparison.observed.index))
    return table.sort_values(ALL, ascending=False, kind="stable")


def gains(cells: Cells, recipe: Recipe, seed: int = 0) -> pd.DataFrame:
    """The recipe against the paper's: on each benchmark, then averaged by model and over all."""
    models = list(dict.fromkeys(model for _, model in cells))
    groups = {key: {key: table} for key, table in cells.items()}
    groups |= {(ALL, m): {key: t for key, t in cells.items() if key[1] == m} for m in models}
    if len(models) > 1 or not cells:
        groups[ALL, "all encoders"] = cells
    rows = []
    for (benchmark, model), own in groups.items():
        comparison = compare(own, [str(PAPER), str(recipe)], seed)
        values = dict(zip(["last-layer APD", "recipe"], comparison.observed, strict=True))
        gap = comparison.difference(str(recipe), str(PAPER))
        rows.append({"benchmark": benchmark, "model": model} | values | gap)
    return pd.DataFrame(rows)
