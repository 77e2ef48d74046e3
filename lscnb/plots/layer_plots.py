"""Figures of how the correlation with gold depends on the layers."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lscnb.plots.style import GREY, INK, label, model_colour, panels, shared_legend, styled


def _by_layer(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.dropna(subset="value").assign(layer=lambda table: table["layers"].astype(int))


@styled
def heatmaps(cells: pd.DataFrame) -> Figure:
    """A map of layer by benchmark for each measure and model."""
    cells = _by_layer(cells)
    by_measure = cells.iloc[np.argsort(cells["measure"].factorize()[0], kind="stable")]
    maps = by_measure.groupby(["measure", "model"], sort=False)
    models = cells["model"].nunique()
    tallest = cells.groupby("model")["benchmark"].nunique().max()
    size = 0.34 * cells["layer"].max() + 0.6, 0.25 * tallest + 0.75
    figure, grid = panels(len(maps), min(models, 3) if models > 1 else 2, size)
    for axes, ((measure, model), group) in zip(grid, maps, strict=True):
        table = group.pivot(index="benchmark", columns="layer", values="value")
        table = table.loc[group["benchmark"].unique()]
        numbers = table.map(lambda value: f"{value:.2f}".replace("0.", "."))
        colours = {"cmap": "RdBu", "vmin": -1, "vmax": 1, "cbar": False}
        sns.heatmap(table, annot=numbers, fmt="", annot_kws={"size": 7}, ax=axes, **colours)
        axes.set(title=f"{label(measure)}, {label(model)}", ylabel="")
        axes.tick_params(length=0, labelrotation=0)
    figure.colorbar(
        grid[0].collections[0], ax=grid, label="Spearman correlation", shrink=0.8, aspect=30
    )
    return figure


@styled
def curves(cells: pd.DataFrame) -> Figure:
    """A row of panels per benchmark: ours solid, published dashed."""
    cells = _by_layer(cells)
    groups = cells.groupby(["benchmark", "measure"], sort=False)
    columns = cells["measure"].nunique() if cells["benchmark"].nunique() > 1 else 2
    figure, grid = panels(len(groups), columns, (2.9, 2.1), sharey=True)
    for axes, ((benchmark, measure), panel) in zip(grid, groups, strict=True):
        for model, group in panel.groupby("model", sort=False):
            colour = model_colour(model)
            axes.plot(
                group["layer"],
                group["value"],
                "o-",
                ms=3,
                color=colour,
                label=f"{label(model)}, ours",
            )
            if group["published"].notna().any():
                text = f"{label(model)}, published"
                axes.plot(group["layer"], group["published"], "--", lw=1, color=colour, label=text)
        axes.set_title(f"{benchmark}, {label(measure)}")
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True))
        axes.grid(axis="y", alpha=0.3)
    figure.supxlabel("layer")
    figure.supylabel("Spearman correlation with gold")
    shared_legend(figure, 3)
    return figure


@styled
def distributions(
    sweeps: dict[tuple[str, str, str], tuple[pd.Series, dict[str, float]]], scope: str
) -> Figure:
    """For each (benchmark, model, measure): its combinations' correlations, and values to mark."""
    keys = pd.DataFrame(list(sweeps), columns=["benchmark", "model", "measure"])
    groups = keys.groupby(["measure", "benchmark"], sort=False)
    figure, grid = panels(len(groups), size=(2.6, 2.5), sharey=True)
    for axes, ((measure, benchmark), group) in zip(grid, groups, strict=True):
        for place, model in enumerate(group["model"]):
            values, marks = sweeps[benchmark, model, measure]
            if values.nunique() > 1:
                body = axes.violinplot([values], [place], widths=0.7, showextrema=False)["bodies"]
                body[0].set(facecolor=model_colour(model), alpha=0.55)  # type: ignore[index]
            shifts = np.linspace(-0.12, 0.12, len(marks))
            for shift, marker, (name, value) in zip(shifts, "^osD", marks.items(), strict=False):
                axes.plot(place + shift, value, marker, ms=5.5, mec=INK, mfc="white", label=name)
        axes.set_xticks(range(len(group)), [label(model) for model in group["model"]])
        axes.set(title=f"{benchmark}, {label(measure)}", xlim=(-0.7, len(group) - 0.3))
        axes.grid(axis="y", alpha=0.3)
    figure.supxlabel(scope, fontsize=8.5)
    figure.supylabel("Spearman correlation with gold")
    shared_legend(figure, 3)
    return figure


@styled
def choice_among(values: pd.Series, chosen: float, model: str) -> Figure:
    """The combinations' correlations, and one to mark."""
    figure, (axes,) = panels(1, size=(6, 2.1))
    axes.hist(values, 30, histtype="stepfilled", color=model_colour(model), alpha=0.6)
    axes.axvline(chosen, color=INK, lw=2, label="your choice")
    axes.set(xlabel="Spearman correlation with gold", ylabel="combinations")
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), borderpad=0)
    return figure


@styled
def similarity_by_layer(table: pd.DataFrame, model: str) -> Figure:
    figure, (axes,) = panels(1, size=(6, 2))
    axes.plot(table["layer"], table["cosine"], "o-", color=model_colour(model), clip_on=False)
    axes.set(xlabel=f"layer of {label(model)}", ylabel="cosine similarity")
    axes.set_ylim(min(0, table["cosine"].min()), 1)
    axes.xaxis.set_major_locator(MaxNLocator(12, integer=True))
    axes.grid(axis="y", alpha=0.3)
    return figure


@styled
def similarity_on_scale(cosine: float, model: str, zones: Mapping[str, float]) -> Figure:
    """Mark one cosine on a scale. `zones` gives each reading, and the cosine at which it ends."""
    figure, (axes,) = panels(1, size=(6, 0.6))
    edges = [min(0, cosine - 0.05), *zones.values()]
    for number, (name, start, end) in enumerate(zip(zones, edges, edges[1:], strict=False)):
        axes.axvspan(start, end, color=GREY, alpha=0.15 * (number + 1), lw=0)
        axes.text((start + end) / 2, 0.8, name, ha="center", va="center")
    axes.plot(cosine, 0.18, "v", ms=11, color=model_colour(model), mec=INK, clip_on=False)
    axes.annotate(f"{cosine:.3f}", (cosine, 0.42), ha="center", weight="bold")
    axes.set(xlim=(edges[0], 1), ylim=(0, 1), yticks=[])
    axes.set_xlabel(f"cosine similarity of the two uses, by {label(model)}")
    axes.spines["left"].set_visible(False)
    return figure
