"""Figures for a user's own words: verdicts, one word through time, and the test's power."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from lscnb.compat.induction import OTHER
from lscnb.compat.shift import Shift
from lscnb.compat.verdicts import CHANGED
from lscnb.plots.sense_plots import verdicts_against_gold as verdicts_against_gold
from lscnb.plots.style import GREY, INK, PALETTE, panels, shared_legend, styled


@styled
def verdicts(table: pd.DataFrame) -> Figure:
    table = table.dropna(subset="shift")
    figure, (axes,) = panels(min(1, len(table)), size=(6, 0.6 + 0.22 * len(table)))
    for place, row in enumerate(table.itertuples()):
        colour, marker = (PALETTE[5], "D") if row.verdict == CHANGED else (PALETTE[0], "o")
        axes.plot([row.low, row.high], [place, place], color=colour, lw=1.4)
        axes.plot(row.shift, place, marker, color=colour, label=row.verdict)
        axes.plot(row.controls, place, "|", ms=12, color=INK, label="typical control word")
    axes.set_yticks(range(len(table)), table.index)
    axes.set(xlabel="shift", ylim=(len(table) - 0.4, -0.6))
    shared_legend(figure)
    return figure


def _curve(axes: Axes, shift: Shift, controls: list[Shift]) -> None:
    places = np.arange(len(shift.curve))
    usual = pd.DataFrame([control.curve for control in controls]).median()
    axes.fill_between(places, shift.band[:, 0], shift.band[:, 1], color=PALETTE[0], alpha=0.2, lw=0)
    axes.plot(places, shift.curve, "o-", color=PALETTE[0], label="this word")
    axes.plot(places, usual, "--", color=INK, lw=1, label="typical control word")
    if len(places) > 2:
        axes.axvline(shift.break_at - 0.5, color=PALETTE[5], lw=1, ls=":", label="likeliest break")
    axes.set(title="Shift since its first period", ylabel="shift")
    axes.legend(fontsize=7.5, loc="upper left", frameon=True, edgecolor="none", framealpha=0.9)
    axes.margins(y=0.25)


def _senses(axes: Axes, counts: pd.DataFrame) -> None:
    shares = counts.div(counts.sum(axis=1).clip(lower=1), axis=0)
    bottoms, bars = shares.cumsum(axis=1) - shares, []
    for number, sense in enumerate(shares):
        colour = GREY if sense == OTHER else PALETTE[number % len(PALETTE)]
        bars.append(
            axes.bar(
                range(len(shares)), shares[sense], bottom=bottoms[sense], color=colour, ec="white"
            )
        )
    names = [f"sense {sense}" if sense.isdigit() else sense for sense in shares]
    axes.legend(bars[::-1], names[::-1], loc="center left", bbox_to_anchor=(1, 0.5), fontsize=8)
    axes.set(title="Senses", ylabel="share of usages", ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


@styled
def word_timeline(
    shift: Shift | None, controls: list[Shift], frequency: pd.Series, senses: pd.DataFrame
) -> Figure:
    """The word's shift, its frequency (a Series by period, named for its unit) and its senses."""
    figure, grid = panels(2 + (shift is not None), size=(3.3, 2.5))
    if shift is not None:
        _curve(grid[0], shift, controls)
    grid[-2].bar(range(len(frequency)), frequency, color=GREY)
    grid[-2].set(title="Frequency", ylabel=frequency.name)
    _senses(grid[-1], senses.rename(index=str).reindex(frequency.index, fill_value=0))
    for axes in grid:
        slant: dict = (
            {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if len(frequency) > 2 else {}
        )
        axes.set_xticks(range(len(frequency)), frequency.index, **slant)
        axes.set_xlabel("period")
    return figure


@styled
def power_curve(table: pd.DataFrame) -> Figure:
    figure, (axes,) = panels(1, size=(5, 2.6))
    axes.plot(
        table["planted share"], table["called changed"], "o-", color=PALETTE[0], clip_on=False
    )
    axes.set(xlabel="planted share of later usages", ylabel="words called changed", ylim=(0, 1))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="y", alpha=0.3)
    return figure
