"""Figures of word usage graphs."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from lscnb.errors import count
from lscnb.papers.graphs.graphs import UsageGraph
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


def sense_colour(sense: int) -> str:
    return PALETTE[sense] if 0 <= sense < len(PALETTE) else GREY


def sense_label(sense: int) -> str:
    return f"sense {sense + 1}" if 0 <= sense < len(PALETTE) else "other senses"


def _draw(axes: Axes, graph: UsageGraph, places: pd.DataFrame, shown: np.ndarray) -> None:
    points = places.loc[graph.usages["id"]].to_numpy()
    edges = graph.edges().sort_values("weight")
    strongest = edges["weight"].abs().max() or 1
    edges = edges[shown[edges["first"]] & shown[edges["second"]]]
    related, strength = edges["weight"] >= 0, (edges["weight"].abs() / strongest).to_numpy()
    lines = LineCollection(
        list(points[edges[["first", "second"]].to_numpy()]),
        colors=["#33333366" if positive else "#D0A8A066" for positive in related],
        linewidths=np.where(related, 0.2 + 0.6 * strength, 0.35).tolist(),
        zorder=1,
    )
    axes.add_collection(lines)
    for marker, (_, rows) in zip(
        MARKERS * 9, graph.usages.groupby("period", observed=True).indices.items(), strict=False
    ):
        members = rows[shown[rows]]
        colours = [sense_colour(sense) for sense in graph.senses[members]]
        x, y = points[members].T
        axes.scatter(x, y, c=colours, marker=marker, s=30, ec="white", lw=0.4, zorder=2)
    axes.update_datalim(places.to_numpy())
    axes.autoscale_view()
    axes.set_axis_off()


@styled
def usage_graphs(
    graphs: dict[str, UsageGraph], places: pd.DataFrame, period: str | None = None
) -> Figure:
    """A row per graph: the whole and each period's subgraph, or one `period`, on one layout."""
    periods = list(next(iter(graphs.values())).usages.groupby("period", observed=True).indices)
    columns = 1 if period else len(periods) + 1
    figure, grid = panels(len(graphs) * columns, columns, (3.4, 3.2))
    waiting = iter(grid)
    for name, graph in graphs.items():
        subgraphs = {f"period {p}": (graph.usages["period"] == p).to_numpy() for p in periods}
        parts = {"whole graph": np.ones(len(graph.usages), bool)} | subgraphs
        for part in [f"period {period}"] if period else parts:
            axes = next(waiting)
            _draw(axes, graph, places, parts[part])
            axes.set_title(f"{name}: {part}")
    senses = {
        sense_label(s): sense_colour(s)
        for s in sorted({s for g in graphs.values() for s in g.senses})
    }
    handles = [Line2D([], [], ls="", marker="s", color=c, label=text) for text, c in senses.items()]
    handles += [
        Line2D([], [], ls="", marker=m, color=INK, mfc="white", label=f"period {p}")
        for m, p in zip(MARKERS, periods, strict=False)
    ]
    handles += [
        Line2D([], [], color=c, label=text)
        for c, text in (("#555555", "related"), ("#D0A8A0", "unrelated"))
    ]
    figure.legend(handles=handles, loc="outside lower center", ncols=2 * columns)
    return figure


@styled
def sense_bars(shares: dict[str, pd.DataFrame]) -> Figure:
    """For each annotator, each period's shares of senses as a stacked bar."""
    figure, grid = panels(len(shares), 3, (4, 1.5), sharex=True)
    for axes, (name, table) in zip(grid, shares.items(), strict=True):
        periods = [f"period {period}" for period in table.index]
        for sense, left in (table.cumsum(axis=1) - table).items():
            look: dict = {"color": sense_colour(sense), "label": sense_label(sense), "ec": "white"}
            axes.barh(periods, table[sense], left=left, **look)
        axes.set(title=name, xlabel="share of usages", xlim=(0, 1))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.invert_yaxis()
    shared_legend(figure, 4)
    return figure


@styled
def judgments_by_gold(judged: pd.DataFrame, model: str) -> Figure:
    """A model's judgments of the pairs, grouped by the rounded gold judgment."""
    groups = {
        f"{level:.0f}\n{count(len(judgments), 'pair')}": judgments
        for level, judgments in judged["judgment"].groupby(judged["human"].round())
    }
    figure, (axes,) = panels(1, size=(6, 2.4))
    axes.boxplot(
        list(groups.values()),
        tick_labels=list(groups),
        showfliers=False,
        patch_artist=True,
        boxprops={"facecolor": model_colour(model), "alpha": 0.6},
        medianprops={"color": INK},
    )
    axes.set_xlabel("gold judgment, from 1 (unrelated) to 4 (identical)")
    axes.set_ylabel(f"cosine, {label(model)}")
    return figure
