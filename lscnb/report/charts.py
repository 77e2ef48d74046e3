"""Small SVG charts in which each point links to its usages, for the report and the explorer."""

import html
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from lscnb.plots.style import PALETTE, sense_colour

WIDTH, HEIGHT, LEFT, BELOW, ABOVE = 560, 190, 46, 22, 20  # in the SVG's own units
MOST_POINTS = 15  # periods; with more, points could not be told apart, and lines stand alone
MOST_LABELS = 7
_DASHES = ["", "7 3", "2 3", "9 3 2 3"]  # so that a chart can be printed in grey


def usages_link(**filters: object) -> str:
    """The page's script answers this link by showing these usages in the concordance."""
    return f"#usages?{urlencode(filters)}"


@dataclass(frozen=True)
class Line:
    """`values` is by period, and has `value`, `usages`, and perhaps `low` and `high`."""

    name: str
    values: pd.DataFrame
    filters: Mapping[str, object]  # that show its usages
    colour: str = ""


class _Canvas:
    def __init__(self, top: float, unit: str, width: int = WIDTH) -> None:
        ticks = MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]).tick_values(0, top or 1)
        self.top, self.width, self.unit = ticks[-1], width, unit
        self.parts = [f'<text x="0" y="10" class="unit">{html.escape(unit)}</text>']
        for tick in ticks:
            label, y = f"{tick:.0%}" if unit.startswith("share") else f"{tick:,g}", self.y(tick)
            self.parts.append(f'<path class="grid" d="M{LEFT} {y}H{width}"/>')
            self.parts.append(f'<text x="{LEFT - 5}" y="{y + 4}" class="end">{label}</text>')

    def y(self, value: float) -> int:
        return round(HEIGHT - BELOW - (HEIGHT - BELOW - ABOVE) * min(value, self.top) / self.top)

    def x(self, fraction: float) -> float:
        return round(LEFT + (self.width - LEFT) * fraction, 1)

    def label(self, x: float, text: str) -> None:
        self.parts.append(f'<text x="{x:g}" y="{HEIGHT - 5}">{html.escape(text)}</text>')

    def room_for(self, labels: Sequence[str]) -> int:
        return max(1, int((self.width - LEFT) / (6.5 * max(map(len, labels)) + 6)))

    def periods(self, periods: Sequence[str]) -> list[float]:
        """Label the axis, and return each period's place on it."""
        places = [self.x((n + 0.5) / len(periods)) for n in range(len(periods))]
        step = math.ceil(len(periods) / min(MOST_POINTS, self.room_for(periods)))
        for x, period in list(zip(places, periods, strict=True))[::step]:
            self.label(x, period)
        return places

    def link(self, shape: str, title: str, filters: Mapping[str, object]) -> None:
        href, title = html.escape(usages_link(**filters)), html.escape(title)
        self.parts.append(f'<a class="point" href="{href}"><title>{title}</title>{shape}</a>')

    def svg(self, description: str) -> str:
        return (
            f'<svg class="chart" viewBox="0 0 {self.width} {HEIGHT}" role="group" '
            f'aria-label="{html.escape(description)}">{"".join(self.parts)}</svg>'
        )


def _path(points: Sequence[tuple[float, float]]) -> str:
    return "M" + "L".join(f"{x:g} {y}" for x, y in points)


def line_chart(
    lines: Sequence[Line],
    periods: Sequence[str],
    unit: str,
    *,
    key: str = "period",
    groups_of: str = "",
) -> str:
    """Draw lines through periods, or else points for the groups of a column, with a legend."""
    is_share, joined = unit.startswith("share"), not groups_of
    top = max(line.values.filter(["value", "high"]).max().max() for line in lines)
    canvas = _Canvas(1 if is_share else top, f"{unit}, by {groups_of}" if groups_of else unit)
    # Periods can be inferred from their neighbours' labels, but every group needs its own.
    is_numbered = not joined and canvas.room_for(periods) < len(periods)
    labels = [str(number + 1) for number in range(len(periods))] if is_numbered else periods
    places = dict(zip(periods, canvas.periods(labels), strict=True))
    apart = min(11, (WIDTH - LEFT) / len(periods) / (len(lines) + 1))
    legend = []
    for number, line in enumerate(lines):
        values, colour = (
            line.values.dropna(subset="value"),
            line.colour or PALETTE[number % len(PALETTE)],
        )
        xs = [
            round(places[period] + apart * (number - (len(lines) - 1) / 2), 1)
            for period in values.index
        ]
        ys, dashes = [*map(canvas.y, values["value"])], _DASHES[number % len(_DASHES)]
        canvas.parts.append(f'<g color="{colour}">')
        if joined and xs:
            canvas.parts.append(
                f'<path stroke-dasharray="{dashes}" d="{_path([*zip(xs, ys, strict=True)])}"/>'
            )
        if "low" in values and len(periods) <= MOST_POINTS:
            ends = zip(xs, map(canvas.y, values["low"]), map(canvas.y, values["high"]), strict=True)
            canvas.parts.append(
                f'<path class="range" d="{"".join(f"M{x:g} {a}V{b}" for x, a, b in ends)}"/>'
            )
        for x, y, (period, point) in zip(xs, ys, values.iterrows(), strict=True):
            if point["usages"] and (len(periods) <= MOST_POINTS or not joined):
                shown = f"{point['value']:.0%}" if is_share else f"{point['value']:,.1f}"
                circle = f'<circle cx="{x:g}" cy="{y}" r="{min(4.5, apart / 2 - 0.2):.1f}"/>'
                canvas.link(circle, f"{period}: {shown}", {**line.filters, key: period})
        canvas.parts.append("</g>")
        href = html.escape(usages_link(**line.filters))
        legend.append(
            f'<a href="{href}"><i style="background:{colour}"></i>{html.escape(line.name)}</a>'
        )
    if is_numbered:
        names = "; ".join(f"{label}: {name}" for label, name in zip(labels, periods, strict=True))
        legend.append(f"<br>{html.escape(names)}")
    description = f"{', '.join(line.name for line in lines)}: {unit}"
    return f'<div>{canvas.svg(description)}<p class="legend">{" ".join(legend)}</p></div>'


def sense_lines(
    shares: pd.DataFrame, word: str, by: str = "period", link_by: str = "sense"
) -> list[Line]:
    """Make a line for each sense, from shares that have its id in `sense`, and its `name`."""
    shares = shares.assign(value=shares["share"]).set_index(shares[by].astype(str))
    return [
        Line(
            rows["name"].iloc[0],
            rows,
            {"word": word, "sense": rows[link_by].iloc[0]},
            sense_colour(id),
        )
        for id, rows in shares.groupby("sense")
        if rows["share"].any()  # checks share out the unsorted usages among the senses
    ]


def bars(values: pd.Series) -> str:
    """A small chart of a word's frequency by period. The values' name gives their unit."""
    top = values.max() or 1
    cells = "".join(
        f'<span title="{html.escape(str(period))}">'
        f'<i style="height:{value / top:.0%}"></i>{value:,.0f}</span>'
        for period, value in values.items()
    )
    about = html.escape(f"{values.name}, {values.index[0]} to {values.index[-1]}")
    return (
        f'<div class="bars{" many" * (len(values) > MOST_LABELS)}"><div>{cells}</div>{about}</div>'
    )


def year_chart(years: pd.DataFrame, word: str) -> str:
    """From what `Occurrences.by_year` returns: a bar a year, and a smoothed curve with its band."""
    canvas = _Canvas(years["per million"].max(), "per million words")
    first, span = years["year"].min(), np.ptp(years["year"]) + 1
    xs = [canvas.x((year - first + 0.5) / span) for year in years["year"]]
    for tick in MaxNLocator(MOST_LABELS, integer=True).tick_values(first, first + span - 1):
        if 0 <= (fraction := (tick - first + 0.5) / span) <= 0.97:
            canvas.label(canvas.x(fraction), f"{tick:.0f}")
    curves = {
        name: list(zip(xs, map(canvas.y, years[name]), strict=True))
        for name in ("low", "high", "smoothed")
    }
    canvas.parts.append(f'<path class="band" d="{_path(curves["low"] + curves["high"][::-1])}Z"/>')
    width, floor = min(24, (WIDTH - LEFT) / span), canvas.y(0)
    for x, (year, number, rate) in zip(
        xs, years[["year", "usages", "per million"]].to_numpy(), strict=True
    ):
        if number:
            y = min(canvas.y(rate), floor - 3)
            size = f'width="{0.9 * width:.1f}" height="{floor - y}"'
            canvas.link(
                f'<rect x="{x - 0.45 * width:.1f}" y="{y}" {size}/>',
                f"{year:.0f}: {number:,.0f}",
                {"word": word, "first_year": int(year), "last_year": int(year)},
            )
    canvas.parts.append(f'<path class="curve" d="{_path(curves["smoothed"])}"/>')
    return canvas.svg(f"The frequency of {word} in each year")
