"""Graded change: a benchmark's words, scored and set against gold."""

import ipywidgets as widgets

from lscnb.embedding.recipe import Recipe
from lscnb.papers.evaluation.statistics import beside_gold, spearman, spearman_interval
from lscnb.plots.score_plots import word_against_gold
from lscnb.plots.style import label
from lscnb.report.markup import to_html
from lscnb.study.session import Study
from lscnb.widgets.explorer import Explorer, View, offer
from lscnb.widgets.selection import RecipeControls, Selection, measure_menu


def explore_change(study: Study, recipe: Recipe | None = None) -> Explorer:
    """A benchmark's words, scored and set against gold. `recipe` sets the controls at first."""
    selection, measure = Selection(study), measure_menu(study)
    options, word = (
        RecipeControls(recipe or study.params.chosen_recipe()),
        widgets.Dropdown(description="word"),
    )
    measure.value = recipe.measure if recipe else measure.value

    def view() -> View:
        benchmark, recipe = selection.benchmark(), options.recipe(measure.value)
        table = beside_gold(selection.scores(recipe), benchmark)
        lemma = offer(word, sorted(table["lemma"]), benchmark.most_changed())
        low, high = spearman_interval(table["score"], table["gold"], study.params.seed)
        usages = benchmark.usages[benchmark.usages["lemma"] == lemma]
        usages = usages.sample(frac=1, random_state=0).groupby("period", observed=True).head(20)
        # Alternate the periods, so that the first few rows show both.
        usages = usages.assign(turn=usages.groupby("period", observed=True).cumcount())
        shown = usages.sort_values(["turn", "period"])[["period", "context", "start", "end"]]
        return View(
            f"Spearman {spearman(table['score'], table['gold']):.3f} over {len(table)} words "
            f"(95% interval {low:.2f} to {high:.2f}).",
            lambda: word_against_gold(table, lemma, selection.model_menu.value, measure.value),
            table,
            {"chosen word": lemma, "measure": label(measure.value)} | selection.about(recipe),
            to_html(shown, f"Some usages of {lemma}", filter(None, [benchmark.note])),
            shown,
        )

    rows = [[selection.benchmark_menu, selection.model_menu, measure, word], options.row]
    return Explorer(study, "change", rows, view)
