"""Any choice of layers, among all the combinations."""

import ipywidgets as widgets
import pandas as pd

from lscnb.embedding.layers import parse_layers, sweep_choices
from lscnb.errors import LscnbError
from lscnb.measures.graded import find_measure
from lscnb.measures.sweep import sweep_layers, unswept
from lscnb.papers.evaluation.layer_choice import correlations
from lscnb.plots.layer_plots import choice_among
from lscnb.plots.style import label
from lscnb.study.session import Study
from lscnb.widgets.explorer import Explorer, View, slowly
from lscnb.widgets.selection import Selection, measure_menu, menu

MOST_LAYERS = 48


def explore_layers(study: Study) -> Explorer:
    """Any choice of layers, among all the combinations."""
    params, selection, measure = study.params, Selection(study), measure_menu(study)
    join = menu("join by", ["sum", "concat"])
    ticks = [
        widgets.Checkbox(description=str(layer), indent=False, layout={"display": "none"})
        for layer in range(1, MOST_LAYERS + 1)
    ]

    def distribution() -> pd.DataFrame:
        benchmark, vectors = selection.benchmark(), selection.vectors()
        sample = params.combinations_tried(benchmark.name, measure.value)
        sweep = (
            vectors,
            measure.value,
            sweep_choices(vectors.depth, params.sweep_sizes, sample, params.seed),
        )
        key = "sweep", *selection.key, measure.value, find_measure(measure.value).version
        return slowly(
            study,
            key,
            "Score the layer combinations",
            lambda: correlations(
                sweep_layers(*sweep, seed=params.seed, workers=params.workers), benchmark
            ),
            quick=study.inputs.memo.has(key) or not unswept(*sweep),
        )

    def ticked(depth: int) -> list[str]:
        if ticks[0].layout.display == "none":  # the first view
            ticks[depth - 1].value = True
        for layer, tick in enumerate(ticks):
            tick.layout.display = None if layer < depth else "none"
        return [tick.description for tick in ticks[:depth] if tick.value]

    def view() -> View:
        if selection.vectors().model.tells_senses:
            raise LscnbError("A sense encoder has one output, and no layers to choose.")
        layers = ticked(selection.vectors().depth)
        if not layers:
            raise LscnbError("Tick at least one layer.")
        table, choice = distribution(), str(parse_layers(f"{join.value}:{','.join(layers)}"))
        recipe = study.params.chosen_recipe().but(layers=choice, measure=measure.value)
        chosen_row = correlations(selection.scores(recipe).to_frame(choice), selection.benchmark())
        value, others = chosen_row["spearman"].iloc[0], table["spearman"].dropna()
        about = selection.about(recipe) | {"measure": label(measure.value)}
        about["chosen layers"] = about.pop("layers")  # the table has each row's own
        return View(
            f"{choice if ':' in choice else f'Layer {choice}'} gives Spearman {value:.3f}, above "
            f"{(others < value - 1e-9).mean():.0%} of {len(others):,} combinations.",
            lambda: choice_among(others, value, selection.model_menu.value),
            pd.concat([chosen_row, table]).drop_duplicates("layers"),
            about,
        )

    rows = [[selection.benchmark_menu, selection.model_menu, measure, join], ticks]
    return Explorer(study, "layers", rows, view)
