"""How long a page's chart takes, beside the same figure under Matplotlib's own layout.

Usage: python perf/charts.py
"""

import time
import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from lscnb.plots.charts import SHARE, Chart, line_chart
from lscnb.plots.linked_svg import linked_svg
from lscnb.plots.sense_plots import frequency_curve, sense_lines, sense_timeline

PERIODS = [f"{year}-{year + 49}" for year in range(1750, 2000, 50)]


def drawn(draw: Callable[[], Chart], layout: str) -> str:
    chart = draw()
    chart.set_layout_engine(layout if layout == "constrained" else None)
    return linked_svg(chart)


def main() -> None:
    rng, names = np.random.default_rng(0), ["sense", "period"]
    shares = pd.MultiIndex.from_product([list("123"), PERIODS], names=names).to_frame(index=False)
    shares = shares.assign(share=rng.random(len(shares)), low=0, high=1, usages=10)
    shares["name"] = "… shall take [care] that the laws be faithfully executed " + shares["sense"]
    frequency = pd.Series(rng.random(len(PERIODS)), PERIODS, name="per million words")
    years = pd.DataFrame({"year": range(1790, 2020), "usages": 1, "per million": rng.random(230)})
    years = years.assign(low=0.4, smoothed=0.5, high=0.6)
    charts = {
        "senses": lambda: line_chart(sense_lines(shares), PERIODS, SHARE, has_legend=False),
        "230 years": lambda: frequency_curve(years),
        "a report's card": lambda: sense_timeline(shares, frequency, "care"),
    }
    for name, draw in charts.items():
        ours, baseline = (
            min(timeit.repeat(partial(drawn, draw, layout), timer=time.process_time, number=1))
            for layout in ("ours", "constrained")
        )
        size = len(drawn(draw, "ours").encode()) / 1000
        print(
            f"{name}: {ours:.3f} s, {size:.0f} kB; the baseline takes {baseline / ours:.1f} times"
        )


if __name__ == "__main__":
    main()
