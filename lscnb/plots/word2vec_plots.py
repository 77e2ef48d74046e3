"""The second paper's four figures, and one on change rankings."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator, NullFormatter

from lscnb.plots.style import GREY, INK, PALETTE, label, panels, shared_legend, styled

_LOOK: dict[str, dict] = {
    "negative": {"color": PALETTE[0], "marker": "o"},
    "hierarchical": {"color": PALETTE[5], "marker": "s"},
}


def _by_method(axes: Axes, table: pd.DataFrame, x: str, y: str, size: float = 4) -> None:
    for method, results in table.groupby("training"):
        axes.plot(results[x], results[y], ms=size, lw=1.2, label=label(method), **_LOOK[method])
    axes.set_ylabel("reliability, r@1" if y == "r@1" else f"analogy {y}")
    axes.set_ylim(bottom=0)
    axes.grid(axis="y", alpha=0.3)


@styled
def corpus_size(sizes: pd.DataFrame, sample_size: int, period_years: int) -> Figure:
    """Figure 1: the 5-grams of each year, against the size of a sample."""
    figure, (axes,) = panels(1, size=(6, 2.8))
    axes.plot(
        sizes["year"],
        sizes["ngrams"],
        "o-",
        ms=2.5,
        lw=0.8,
        color=PALETTE[0],
        label="in the corpus",
    )
    text = "sample size"
    if period_years > 1:
        text = f"sample size per year ({sample_size:,} over {period_years} years)"
    axes.axhline(sample_size / period_years, color=INK, ls="--", lw=1, label=text)
    axes.set(xlabel="year", ylabel="5-grams per year", yscale="log")
    axes.yaxis.set(major_formatter=EngFormatter(), minor_formatter=NullFormatter())
    shared_legend(figure)
    return figure


@styled
def by_frequency(means: pd.DataFrame, changed: pd.Series) -> Figure:
    """Figure 2. `changed` holds the percentiles of the words known to have changed."""
    figure, (axes,) = panels(1, size=(6, 3))
    _by_method(axes, means, "percentile", "r@1", 2)
    if len(changed):
        text = f"{len(changed)} words known to have changed"
        axes.plot(changed, [0] * len(changed), "|", ms=16, color=INK, label=text)
    axes.set_xlabel("frequency percentile")
    shared_legend(figure)
    return figure


@styled
def by_synsets(means: pd.DataFrame) -> Figure:
    """Figure 3: reliability by a word's number of senses."""
    figure, (axes,) = panels(1, size=(6, 2.8))
    _by_method(axes, means, "synsets", "r@1")
    axes.set_xticks(range(11), ["none", *map(str, range(1, 10)), "10+"])
    axes.set_xlabel("WordNet synsets")
    shared_legend(figure)
    return figure


@styled
def by_epoch(means: pd.DataFrame) -> Figure:
    """Figure 4: reliability and accuracy after each epoch."""
    figure, grid = panels(2, size=(3.4, 2.6))
    for axes, column in zip(grid, ("r@1", "accuracy"), strict=True):
        _by_method(axes, means, "epochs", column)
        axes.set_xlabel("training epochs")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    shared_legend(figure)
    return figure


@styled
def change_against_control(words: pd.DataFrame) -> Figure:
    """Each word's score between the real periods, against that between shuffled ones."""
    methods = words.groupby("training", sort=False)
    figure, grid = panels(len(methods), size=(3.5, 3.2))
    for axes, (method, results) in zip(grid, methods, strict=True):
        axes.scatter(
            results["shuffled"],
            results["real"],
            s=5,
            alpha=0.35,
            lw=0,
            color=PALETTE[0],
            rasterized=True,
        )
        axes.axline((results["real"].median(),) * 2, slope=1, color=GREY, lw=1)
        axes.set(
            title=label(method),
            xlabel="distance, periods shuffled",
            ylabel="distance, real periods",
        )
    return figure


@styled
def neighbour_votes(support: pd.Series, method: str) -> Figure:
    """For each neighbour of a word, the share of runs that list it."""
    figure, (axes,) = panels(1, size=(5, 0.2 * len(support)))
    axes.barh(support.index, support, color=_LOOK[method]["color"])
    axes.set(xlabel=f"share of runs that list it ({label(method)})", xlim=(0, 1))
    axes.invert_yaxis()
    return figure
