"""Lines through periods or groups, for print and for pages, where each point links to its usages.

A chart is laid out by arithmetic, in points. Its plot then keeps its size whatever the names are,
and it is drawn more quickly than with Matplotlib's own layout.
"""

import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle
from typing import Any
from unicodedata import east_asian_width

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from lscnb.errors import count
from lscnb.measures.proportions import smoothed, wilson
from lscnb.plots.style import GREY, MARKERS, PALETTE, styled

SHARE, PER_MILLION = "share of usages", "per million words"
WIDTH = 454  # the text of an A4 or letter page
HEIGHT, SCREEN_HEIGHT = 150, 112  # of the plot itself
MARGIN, AXIS_ROOM, ROW = 8, 56, 13.5  # around all; beside an axis; for a line of text
MOST_TICKS, LONGEST_TICK = 8, 26
MOST_POINTS = 15  # periods; more are drawn as a curve
DOMINATED = "over half from one author or document"
ENTRY_TOOLTIP = "Read the usages of "  # and then the name in the legend
_RING: dict[str, Any] = {
    "marker": "o",
    "ms": 10,
    "mfc": "none",
    "mec": "#222",
    "mew": 0.7,
    "ls": "",
}
_DASHES = ["-", "--", "-.", ":"]

Filters = Mapping[str, object]  # which usages a link shows


@dataclass(frozen=True)
class Line:
    """`values` is by period, and has `value`, `usages`, and perhaps `low` and `high`.

    A point with a `caution`, that one source dominates it, gets a ring. Its tooltip also gives any
    `authors` and `documents`.
    """

    name: str
    values: pd.DataFrame
    filters: Filters = field(default_factory=dict)
    colour: str = ""


@dataclass(frozen=True)
class Link:
    tooltip: str
    filters: Filters


class Chart(Figure):
    """A figure that knows where its points and its legend's entries lead."""

    def __init__(self, description: str) -> None:
        super().__init__(dpi=100)
        self.description = description
        self.has_rings = False
        self.points: list[tuple[tuple[float, float], Link]] = []  # in the first panel
        self.entries: dict[str, Link] = {}  # by the id of their text

    def label_axes(self, x: str = "", y: str = "") -> "Chart":
        """Replace the labels of the first panel's axes with any that are given."""
        axes = self.axes[0]
        axes.xaxis.label.set_text(x or axes.get_xlabel())
        axes.yaxis.label.set_text(y or axes.get_ylabel())
        return self

    def lay_out(self, title: str, height: float, below: float, left: float = 0) -> None:
        """Make the figure as high as its plot, its title and what is below them need."""
        title = wrapped(title, WIDTH - AXIS_ROOM - MARGIN)
        self.axes[0].set_title(title, loc="left", y=1)
        above = MARGIN + ROW * len(title.splitlines())
        total = above + height + below
        self.set_size_inches(WIDTH / 72, total / 72)
        left = max(left, AXIS_ROOM + ROW * self.axes[0].get_ylabel().count("\n"))
        self.subplots_adjust(left / WIDTH, below / total, 1 - MARGIN / WIDTH, 1 - above / total)


def _width(text: str, size: float = 9) -> float:
    """Estimate a text's width generously, since a browser draws it in a font of its own."""
    wide = sum(east_asian_width(character) in "WF" for character in text)
    return size * (0.6 * len(text) + 0.6 * wide + 0.15 * sum(map(str.isupper, text)))


def wrapped(text: str, room: float) -> str:
    return textwrap.fill(text, max(1, int(len(text) * room / max(_width(text), 1))))


def looks() -> Iterator[dict[str, Any]]:
    """Marker and line differ as well as colour, so that a figure can be printed in grey."""
    return cycle(
        {"color": colour, "marker": marker, "ls": dashes}
        for colour, marker, dashes in zip(PALETTE, MARKERS, cycle(_DASHES), strict=False)
    )


def period_axis(
    axes: Axes, periods: Sequence[str], width: float, groups_of: str = ""
) -> tuple[float, float]:
    """Label an axis of about this width. Returns the room that takes below it, and to its left."""
    # Periods can be inferred from their neighbours' labels, but every group needs its own.
    step = math.ceil(len(periods) / (width // 10 if groups_of else min(MOST_TICKS, width // 20)))
    names = [n if len(n) <= LONGEST_TICK else f"{n[: LONGEST_TICK - 1]}…" for n in periods[::step]]
    widest, slot = max(_width(name, 8) for name in names), width / len(periods)
    angle = 0 if widest + 4 < slot * step else 35 if slot * step > 16 else 75
    slant: dict = {"rotation": angle, "ha": "right", "rotation_mode": "anchor"} if angle else {}
    axes.set_xticks(range(0, len(periods), step), names, fontsize=8, **slant)
    axes.set(xlabel=groups_of or "period", xlim=(-0.5, len(periods) - 0.5))
    drop, reach = (widest * side(math.radians(angle)) for side in (math.sin, math.cos))
    return 2 * ROW + MARGIN + drop, reach - slot / 2 + MARGIN if angle else 0


def value_axis(axes: Axes, unit: str) -> None:
    axes.set(ylabel=unit.replace(", ", ",\n"), ylim=(0, 1 if unit == SHARE else None))
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0) if unit == SHARE else "{x:,.10g}")


def _cautions(line: Line) -> np.ndarray:
    return np.array(line.values.get("caution", [""] * len(line.values)), str)


def _tooltip(line: Line, period: object, point: pd.Series, unit: str) -> str:
    shown = f"{point['value']:.0%}" if unit == SHARE else f"{point['value']:,.1f}"
    nouns = (noun for noun in ("usage", "document", "author") if point.get(f"{noun}s"))
    counts = ", ".join(count(int(point[f"{noun}s"]), noun) for noun in nouns)
    return ". ".join(
        filter(None, [f"{line.name}, {period}: {shown}", counts, point.get("caution")])
    )


def draw_points(axes: Axes, places: np.ndarray, line: Line, look: dict[str, Any]) -> Line2D:
    values = line.values
    if "low" in values:
        axes.vlines(places, values["low"], values["high"], color=look["color"], lw=0.8, alpha=0.6)
    if (is_ringed := _cautions(line) != "").any():
        axes.plot(places[is_ringed], values["value"][is_ringed], clip_on=False, **_RING)
    options: dict[str, Any] = {"ms": 4.5, "lw": 1.4, "clip_on": False} | look
    return axes.plot(places, values["value"], label=line.name, **options)[0]


def _draw_curve(axes: Axes, places: np.ndarray, line: Line, look: dict, unit: str) -> Line2D:
    values, curve = line.values, line.values["value"].to_numpy(float)
    if unit == SHARE:  # with many short periods a single usage would make 100%
        weights = values["worth" if "worth" in values else "usages"].to_numpy(float).clip(min=1e-6)
        curve, worth = smoothed(curve, weights, places)
        band = wilson(curve.clip(0, 1), worth)
        axes.fill_between(places, *band, color=look["color"], alpha=0.15, lw=0)
    return axes.plot(places, curve, lw=1.4, label=line.name, color=look["color"], ls=look["ls"])[0]


def add_legend(
    figure: Figure, handles: Sequence[Line2D], names: Sequence[str], place: str
) -> float:
    """List every name, even one that starts with "_". Returns the height that this takes."""
    room, handle = WIDTH - 2 * MARGIN, 44
    columns = max(1, int(room // (handle + max(map(_width, names)))))
    texts = [wrapped(name, room - handle) for name in names]
    figure.legend(handles, texts, loc=place, ncols=columns, borderaxespad=0)  # type: ignore[call-overload]
    return MARGIN + ROW * math.ceil(sum(1 + text.count("\n") for text in texts) / columns)


@styled
def line_chart(
    lines: Sequence[Line],
    periods: Sequence[str],
    unit: str,
    title: str = "",
    *,
    key: str = "period",
    groups_of: str = "",
    frequency: pd.Series | None = None,
    height: float = SCREEN_HEIGHT,
    has_legend: bool = True,
) -> Chart:
    """Draw lines through periods, or else points for the groups of a column.

    A point's link gives its period as `key`. `frequency`, by period and named for its unit, adds
    a panel.
    """
    chart = Chart(f"{title or ', '.join(line.name for line in lines)}: {unit}")
    widths = [380] if frequency is None else [220, 110]
    grid = {"width_ratios": widths, "wspace": AXIS_ROOM / np.mean(widths)}
    axes, *beside = chart.subplots(1, len(widths), gridspec_kw=grid, squeeze=False)[0]
    handles, apart = [], min(0.09, 0.8 / max(1, len(lines)))  # so that no interval hides another
    for number, (line, look) in enumerate(zip(lines, looks(), strict=False)):
        line = replace(line, values=line.values.dropna(subset="value"))
        look = look | {"color": line.colour or look["color"], "ls": "" if groups_of else look["ls"]}
        places = pd.Index(periods).get_indexer(line.values.index.astype(str))
        places = places + apart * (number - (len(lines) - 1) / 2)
        if len(periods) > MOST_POINTS and not groups_of:
            handles.append(_draw_curve(axes, places, line, look, unit))
            continue
        handles.append(draw_points(axes, places, line, look))
        chart.has_rings |= any(_cautions(line))
        for place, (period, point) in zip(places, line.values.iterrows(), strict=True):
            if point.get("usages"):
                link = Link(_tooltip(line, period, point, unit), {**line.filters, key: period})
                chart.points.append(((place, point["value"]), link))
    value_axis(axes, unit)
    below, left = period_axis(axes, periods, widths[0], groups_of)
    if frequency is not None:
        beside[0].bar(range(len(periods)), frequency, color=GREY)
        value_axis(beside[0], str(frequency.name))
        below = max(below, period_axis(beside[0], periods, widths[1], groups_of)[0])
    if has_legend and lines:
        names = [line.name for line in lines]
        if chart.has_rings:
            handles, names = [*handles, Line2D([], [], **_RING)], [*names, DOMINATED]
        below += add_legend(chart, handles, names, "lower center")
        for number, (line, text) in enumerate(zip(lines, chart.legends[0].texts, strict=False)):
            if line.filters:
                text.set_gid(id := f"entry-{number}")
                chart.entries[id] = Link(f"{ENTRY_TOOLTIP}{line.name}", line.filters)
    chart.lay_out(title, height, below, left)
    return chart
