"""Scores words by many recipes, ranks the recipes, and tests one against another."""

from collections.abc import Sequence
from itertools import groupby

import pandas as pd

from lscnb.embedding.layers import parse_layers
from lscnb.embedding.recipe import PAPER, Recipe
from lscnb.embedding.vectors import Vectors
from lscnb.measures.sweep import sweep_layers
from lscnb.papers.evaluation.comparisons import Cells, compare


def score_recipes(
    vectors: Vectors, recipes: Sequence[Recipe], workers: int | None = None
) -> pd.DataFrame:
    """Give each word's change by each recipe. Those that differ only in layers share a sweep."""
    columns: dict[str, pd.Series] = {}
    for shared, group in groupby(recipes, key=lambda recipe: recipe.but(layers="last")):
        choices = {str(recipe): parse_layers(recipe.layers, vectors.depth) for recipe in group}
        treated = vectors.following(shared)
        scores = sweep_layers(treated, shared.measure, [*choices.values()], workers=workers)
        columns |= {name: scores[str(choice)] for name, choice in choices.items()}
    return pd.DataFrame(columns)


def rank_recipes(cells: Cells, recipes: Sequence[Recipe], seed: int = 0) -> pd.DataFrame:
    """Sort recipes by their average correlation, with each one's paired gap to the best."""
    comparison = compare(cells, list(map(str, recipes)), seed)
    averages, best = comparison.observed, comparison.observed.idxmax()
    gaps = pd.DataFrame([comparison.difference(n, best) for n in averages.index], averages.index)
    table = pd.DataFrame(map(vars, recipes), averages.index).assign(average=averages).join(gaps)
    return table.sort_values("average", ascending=False, kind="stable")


def recipe_gains(cells: Cells, recipe: Recipe, seed: int = 0) -> pd.DataFrame:
    """Compare a recipe with last-layer APD: in each cell, for each model, and over all models."""

    def gain(benchmark: str, model: str, chosen: Cells) -> dict:
        comparison = compare(chosen, [str(PAPER), str(recipe)], seed)
        before, after = comparison.observed
        row = {"benchmark": benchmark, "model": model, "last-layer APD": before, "recipe": after}
        return row | comparison.difference(str(recipe), str(PAPER))

    rows = [gain(*key, {key: table}) for key, table in cells.items()]
    models = dict.fromkeys(model for _, model in cells)
    for model in models:
        rows.append(gain("average", model, {k: t for k, t in cells.items() if k[1] == model}))
    if len(models) != 1:
        rows.append(gain("average", "all encoders", cells))
    return pd.DataFrame(rows)
