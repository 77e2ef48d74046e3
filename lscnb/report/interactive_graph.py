"""A usage graph as self-contained HTML: point at a node for its sentence, and pan and zoom."""

from itertools import cycle

import numpy as np
import pandas as pd

from lscnb.papers.graphs.graphs import UsageGraph
from lscnb.plots.graph_plots import sense_colour, sense_label
from lscnb.report.templating import parts, render

RADIUS = 200
_SHAPES = {
    "○": "M-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0",
    "△": "M0-7.5L7 5H-7Z",
    "□": "M-5-5H5V5H-5Z",
    "◇": "M0-7L7 0L0 7L-7 0Z",
}


def live_graph(graph: UsageGraph, places: pd.DataFrame, period: str | None = None) -> str:
    """A graph as HTML, where a node shows its usage. With `period`, only that period's subgraph."""
    points = places.loc[graph.usages["id"]].to_numpy() * [RADIUS, -RADIUS]
    spots = np.array([f"{x:.1f} {y:.1f}" for x, y in points])
    periods = graph.usages.groupby("period", observed=True).indices
    signs = dict(zip(periods, cycle(_SHAPES)))
    shown = (
        np.full(len(points), True)
        if period is None
        else (graph.usages["period"] == period).to_numpy()
    )
    edges = graph.edges()
    edges = edges[shown[edges["first"]] & shown[edges["second"]]]

    def lines(chosen: pd.DataFrame) -> str:
        return "".join(map("M{}L{}".format, spots[chosen["first"]], spots[chosen["second"]]))

    nodes = [
        {
            "place": spot,
            "shape": _SHAPES[signs[usage.period]],
            "colour": sense_colour(usage.sense),
            "about": f"Period {usage.period}, sense {usage.sense + 1}",
            "sentence": parts.marked(usage.context, usage.start, usage.end),
        }
        for spot, usage in zip(spots[shown], graph.usages[shown].itertuples(), strict=True)
    ]
    return render(
        "live_graph",
        nodes=nodes,
        related=lines(edges[edges["weight"] >= 0]),
        unrelated=lines(edges[edges["weight"] < 0]),
        senses={
            sense_label(sense): sense_colour(sense) for sense in np.unique(graph.senses[shown])
        },
        periods=signs,
    )
