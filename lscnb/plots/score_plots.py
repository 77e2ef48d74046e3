"""Figures of graded change: a word's vectors, scores against gold, and correlations."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from lscnb.embedding.layers import NAMED
from lscnb.embedding.recipe import Recipe
from lscnb.measures.graded import MEASURES
from lscnb.papers.evaluation.results import Result, finished
from lscnb.plots.style import (
    GREY,
    INK,
    MARKERS,
    PALETTE,
    label,
    model_colour,
    panels,
    shared_legend,
    styled,
)


@styled
def projection(points: pd.DataFrame, title: str) -> Figure:
    """Usages with the columns x, y and period."""
    figure, (axes,) = panels(1, size=(5, 3.6))
    for number, (period, group) in enumerate(points.groupby("period", observed=True)):
        look: dict = {
            "color": PALETTE[number % len(PALETTE)],
            "marker": MARKERS[number % len(MARKERS)],
        }
        axes.scatter(
            group["x"], group["y"], s=22, alpha=0.8, linewidths=0, label=f"period {period}", **look
        )
    axes.set(title=title, xlabel="first principal component", ylabel="second principal component")
    shared_legend(figure)
    return figure


def _name_extremes(axes: Axes, table: pd.DataFrame) -> None:
    """Name the words at the top of either ranking, where there is room."""
    values = table[["gold", "score"]]
    places = ((values - values.min()) / (values.max() - values.min()).replace(0, 1)).to_numpy()
    taken: list[np.ndarray] = []
    for row in dict.fromkeys(np.argsort(-places, axis=0)[:3].ravel()):
        if all((np.abs(places[row] - other) > [0.85, 0.09]).any() for other in taken):
            taken.append(places[row])
            side = -1 if places[row, 0] > 0.5 else 1
            axes.annotate(
                table["lemma"].iloc[row],
                tuple(values.iloc[row]),
                (4 * side, 3),
                textcoords="offset points",
                ha="right" if side < 0 else "left",
                fontsize=7.5,
                bbox={"facecolor": "white", "alpha": 0.6, "edgecolor": "none", "pad": 0.5},
            )


@styled
def against_gold(results: Iterable[Result]) -> Figure:
    """A panel per result, with a point per word."""
    done = list(finished(results))
    figure, grid = panels(len(done), size=(2.7, 2.5) if len(done) > 1 else (5, 3.4))
    for axes, (result, table) in zip(grid, done, strict=True):
        colour = model_colour(result.model)
        axes.scatter(table["gold"], table["score"], s=16, color=colour, alpha=0.8, linewidths=0)
        axes.set(title=f"{result.benchmark}, {label(result.model)}", xlabel="gold change")
        axes.set_ylabel(label(result.measure))
        axes.margins(0.08, 0.12)
        _name_extremes(axes, table)
    return figure


@styled
def word_against_gold(table: pd.DataFrame, lemma: str, model: str, measure: str) -> Figure:
    """A table of lemma, gold and score, with one word picked out."""
    figure, (axes,) = panels(1, size=(6, 2.4))
    axes.scatter(table["gold"], table["score"], color=model_colour(model), alpha=0.8, linewidths=0)
    gold, score = table.set_index("lemma").loc[lemma, ["gold", "score"]]
    axes.scatter(gold, score, s=130, fc="none", ec=INK, label=lemma)
    axes.annotate(lemma, (gold, score), (0, 9), textcoords="offset points", ha="center")
    axes.set(xlabel="gold change", ylabel=f"{label(measure)}, {label(model)}")
    axes.margins(0.1, 0.17)
    return figure


@styled
def intervals(cells: pd.DataFrame) -> Figure:
    """Each correlation with its interval, and the published value where there is one."""
    cells = cells.dropna(subset="value")
    rows = list(dict.fromkeys(zip(cells["benchmark"], cells["model"], strict=True)))
    measures = cells.groupby("measure", sort=False)
    figure, grid = panels(
        len(measures), size=(2.3, 0.5 + 0.26 * len(rows)), sharex=True, sharey=True
    )
    for axes, (measure, group) in zip(grid, measures, strict=True):
        axes.axvline(0, color=GREY, linewidth=0.8)
        for cell in group.itertuples():
            place, colour = rows.index((cell.benchmark, cell.model)), model_colour(cell.model)
            axes.plot([cell.low, cell.high], [place, place], color=colour, linewidth=1.4)
            axes.plot(cell.value, place, "o", color=colour, label=f"ours, {label(cell.model)}")
        if group["published"].notna().any():
            places = [
                rows.index(row) for row in zip(group["benchmark"], group["model"], strict=True)
            ]
            axes.plot(group["published"], places, "x", color=INK, label="published")
        axes.set_title(label(measure))
        axes.set_yticks(range(len(rows)), [f"{name}, {label(model)}" for name, model in rows])
        axes.set_ylim(len(rows) - 0.4, -0.6)
    figure.supxlabel("Spearman correlation with gold")
    shared_legend(figure)
    return figure


@styled
def recipe_grid(ranking: pd.DataFrame, framed: Recipe) -> Figure:
    """A map of measure by layers for each treatment of the vectors."""
    groups = ranking.groupby(["lemmatise", "standardise"])
    figure, grid = panels(len(groups), 2, (4.2, 1.8))
    scale = {"vmin": ranking["average"].min(), "vmax": ranking["average"].max(), "cmap": "Blues"}
    for axes, ((lemmatise, standardise), group) in zip(grid, groups, strict=True):
        table = group.pivot(index="measure", columns="layers", values="average")
        table = table.loc[[name for name in MEASURES if name in table.index], list(NAMED)]
        sns.heatmap(table.rename(index=label), annot=True, fmt=".2f", cbar=False, ax=axes, **scale)
        treatments = Recipe(standardise=standardise, lemmatise=lemmatise).treatments
        axes.set(title=", ".join(treatments) or "plain vectors", ylabel="")
        axes.tick_params(length=0, labelrotation=0)
        if treatments == framed.treatments:
            corner = table.columns.get_loc(framed.layers), table.index.get_loc(framed.measure)
            axes.add_patch(Rectangle(corner, 1, 1, fill=False, ec=PALETTE[5], lw=2.5))
    return figure


@styled
def gains(table: pd.DataFrame) -> Figure:
    """A difference with its interval for each benchmark and model."""
    names, models = list(table["benchmark"].unique()), table.groupby("model", sort=False)
    figure, (axes,) = panels(1, size=(6, 0.5 + 0.4 * len(names)))
    axes.axvline(0, color=GREY, linewidth=0.8)
    for number, (model, group) in enumerate(models):
        places = group["benchmark"].map(names.index) + 0.19 * (number - (len(models) - 1) / 2)
        colour = INK if model == "all encoders" else model_colour(model)
        axes.hlines(places, group["low"], group["high"], color=colour, linewidth=1.4)
        axes.plot(group["difference"], places, "o", ms=4.5, color=colour, label=label(model))
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="gain in Spearman correlation", ylim=(len(names) - 0.4, -0.6))
    shared_legend(figure)
    return figure


@styled
def against_published(cells: pd.DataFrame) -> Figure:
    """One measure's cells: each beside its published value, and each model's on all benchmarks."""
    figure, (match, spread) = panels(2, size=(3.6, 2.9))
    match.axline((0, 0), slope=1, color=GREY, linewidth=0.8)
    models = cells.groupby("model", sort=False)
    for place, (model, group) in enumerate(models):
        look: dict = {"color": model_colour(model), "alpha": 0.8, "linewidths": 0}
        match.scatter(group["published"], group["value"], s=26, **look)
        if group["value"].notna().any():
            spread.scatter(group["value"], [place] * len(group), s=26, **look)
        else:
            spread.scatter(group["published"], [place] * len(group), s=20, color=INK, marker="x")
    names = [label(m) + ("" if group["value"].count() else ",\npublished") for m, group in models]
    spread.set_yticks(range(len(names)), names)
    spread.set(title="A point for each benchmark", xlabel="correlation with people's ranking")
    spread.set(xlim=(min(0, cells["value"].min()), 1), ylim=(len(names) - 0.4, -0.6))
    match.set(title="On the line, ours equals the paper's")
    match.set(xlabel="published correlation", ylabel="our correlation")
    return figure
