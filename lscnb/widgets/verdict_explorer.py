"""The verdicts' error rates, as the false discovery rate moves."""

import ipywidgets as widgets

from lscnb.errors import NotApplicable
from lscnb.papers.evaluation.results import Result, finished
from lscnb.papers.evaluation.validation_scores import error_rates
from lscnb.plots.sense_plots import verdicts_against_gold
from lscnb.plots.style import label
from lscnb.senses.verdict import CHANGED
from lscnb.study.session import Study
from lscnb.widgets.explorer import Explorer, View


def explore_verdicts(study: Study, results: list[Result]) -> Explorer:
    """How the verdicts on each benchmark depend on the false discovery rate."""
    done = {f"{r.benchmark}, {label(r.model)}": table for r, table in finished(results)}
    which = widgets.Dropdown(description="result", options=list(done))
    rate = widgets.FloatSlider(
        study.params.false_discovery_rate,
        min=0.01,
        max=1,
        step=0.01,
        description="false discovery rate",
        continuous_update=False,
        layout={"width": "28rem"},
    )

    def view() -> View:
        if not done:
            raise NotApplicable("no benchmark with binary gold labels has been run")
        table = done[which.value]
        is_chance = (table["verdict"] == CHANGED) & (table["q"] > rate.value)
        table = table.assign(verdict=table["verdict"].mask(is_chance, "could be chance"))
        rates = error_rates(table)
        return View(
            f"{rates['found']:.0%} of the changed words are found, with false alarms on "
            f"{rates['false alarms']:.0%} of the stable ones.",
            lambda: verdicts_against_gold(table),
            table,
            {"benchmark and model": which.value, "false discovery rate": round(rate.value, 2)},
        )

    return Explorer(study, "verdicts", [[which, rate]], view)
