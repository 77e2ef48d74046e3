"""A model's judgments of pairs, beside the gold ones."""

import pandas as pd

from lscnb.papers.evaluation.statistics import spearman
from lscnb.plots.graph_plots import judgments_by_gold
from lscnb.report.markup import to_html
from lscnb.study.session import Study
from lscnb.widgets.explorer import Explorer, View
from lscnb.widgets.selection import RecipeControls, Selection


def explore_annotators(study: Study) -> Explorer:
    """A model's judgments against the gold ones, with the pairs that it gets most wrong."""
    selection, options = Selection(study), RecipeControls(study.params.chosen_recipe())

    def view() -> View:
        model, usages = selection.model_menu.value, selection.benchmark().usages
        judged = selection.judged(options.recipe(), model)
        gaps = (judged["judgment"].rank() - judged["human"].rank()).abs()
        worst = judged.loc[gaps.nlargest(5).index].assign(pair=lambda t: range(1, len(t) + 1))
        sides = [
            worst.merge(usages, left_on=["lemma", side], right_on=["lemma", "id"])
            for side in ("identifier1", "identifier2")
        ]
        shown = pd.concat(sides).sort_values("pair", kind="stable")
        shown = shown.rename(columns={"human": "gold", "judgment": "cosine"})
        shown = shown[["pair", "lemma", "gold", "cosine", "context", "start", "end"]]
        return View(
            f"WiC: Spearman {spearman(judged['judgment'], judged['human']):.3f} over "
            f"{len(judged):,} pairs.",
            lambda: judgments_by_gold(judged, model),
            judged,
            selection.about(options.recipe()),
            to_html(shown.drop(columns="lemma"), "The pairs on which they disagree most"),
            shown,
        )

    rows = [[selection.benchmark_menu, selection.model_menu], options.row]
    return Explorer(study, "annotators", rows, view)
