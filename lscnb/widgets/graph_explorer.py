"""One word's usage graph, clustered again as the threshold moves."""

import html

import ipywidgets as widgets

from lscnb.errors import count
from lscnb.papers.graphs import graphs
from lscnb.plots.graph_plots import usage_graphs
from lscnb.plots.style import label
from lscnb.report.interactive_graph import live_graph
from lscnb.study.session import Study
from lscnb.widgets.explorer import Explorer, View, offer
from lscnb.widgets.selection import Selection, menu

GOLD, ALL_PERIODS = "gold judgments", "all"


def explore_graphs(study: Study) -> Explorer:
    """Any word's usage graph, by people's judgments or a model's."""
    selection, seed = Selection(study), study.params.seed
    annotator = menu("annotator", [GOLD, *(name for _, name in selection.model_menu.options)])
    word, period = widgets.Dropdown(description="word"), widgets.Dropdown(description="period")
    threshold = widgets.FloatSlider(
        0, min=-2, max=2, step=0.1, description="threshold", continuous_update=False
    )

    def view() -> View:
        benchmark = selection.benchmark()
        lemma = offer(word, sorted(benchmark.usages["lemma"].unique()), benchmark.most_changed())
        gold = study.inputs.memo.once(
            ("gold", benchmark.name, lemma), lambda: graphs.human_graph(benchmark, lemma, seed)
        )
        graph, about = gold, {"benchmark": benchmark.name, "model": GOLD}
        if annotator.value != GOLD:
            recipe = study.params.chosen_recipe()
            judged = selection.judged(recipe, annotator.value)
            about = selection.about(recipe, annotator.value)
            graph = graphs.model_graph(benchmark, graphs.weighted(judged), lemma)
        graph = graphs.matched(graph.clustered(threshold.value, seed), gold)
        places = study.inputs.memo.once(
            ("layout", benchmark.name, lemma, annotator.value),
            lambda: graphs.layout([gold, graph], seed),
        )
        periods = graph.usages.groupby("period", observed=True).indices
        shown = offer(period, [ALL_PERIODS, *periods])
        only = None if shown == ALL_PERIODS else shown
        page = live_graph(graph, places, only)
        usages = graph.usages.assign(sense=graph.senses + 1)
        usages = usages if only is None else usages[usages["period"] == only]
        # A widget's HTML runs no scripts, and a frame's does.
        source = html.escape(f'<body style="margin: 0">{page}</body>')
        return View(
            f"{count(len(usages), 'usage')} of {lemma} fall into "
            f"{count(usages['sense'].nunique(), 'sense')}.",
            lambda: usage_graphs({f"{lemma}, {label(annotator.value)}": graph}, places, only),
            usages,
            {"word": lemma, **about, "periods": shown, "threshold": round(threshold.value, 1)},
            picture=f'<iframe title="Graph" sandbox="allow-scripts" srcdoc="{source}"></iframe>',
        )

    rows = [[selection.benchmark_menu, word, annotator, period], [threshold]]
    return Explorer(study, "usage-graph", rows, view)
