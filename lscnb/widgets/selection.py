"""The menus of benchmarks, models and measures, and what they stand for."""

from collections.abc import Iterable

import ipywidgets as widgets
import pandas as pd

from lscnb.corpus.benchmark import Benchmark
from lscnb.embedding.background import has_background
from lscnb.embedding.models import MODELS
from lscnb.embedding.recipe import Recipe
from lscnb.embedding.vectors import Vectors
from lscnb.errors import count
from lscnb.measures.graded import MEASURES, find_measure
from lscnb.measures.scores import change_scores
from lscnb.papers.benchmarks.catalogue import BENCHMARKS, PLANTED, is_at_hand
from lscnb.papers.graphs.annotators import cosine_annotator, judged_pairs
from lscnb.plots.style import label
from lscnb.study.params import short_name
from lscnb.study.session import Study
from lscnb.widgets.explorer import slowly

QUICK_PAIRS = 500_000  # of usages, over all words: more cannot be clustered at once


def menu(name: str, values: Iterable[str]) -> widgets.Dropdown:
    options = [(label(value), value) for value in dict.fromkeys(values)]
    return widgets.Dropdown(description=name, options=options)


def model_menu(study: Study) -> widgets.Dropdown:
    return menu("model", [*study.params.model_names, *MODELS])


def measure_menu(study: Study) -> widgets.Dropdown:
    return menu("measure", [*study.params.measures, *MEASURES])


class Selection:
    """A benchmark and a model. The params' own come first, and the catalogue's follow."""

    def __init__(self, study: Study) -> None:
        self.study = study
        names = [*map(short_name, study.params.benchmarks), PLANTED, *BENCHMARKS]
        self.benchmark_menu, self.model_menu = menu("benchmark", names), model_menu(study)

    @property
    def key(self) -> tuple[str, str]:
        return self.benchmark_menu.value, self.model_menu.value

    def about(self, recipe: Recipe, model: str | None = None) -> dict[str, str]:
        """Name the benchmark, the model and its vectors, for a saved file."""
        return {
            "benchmark": self.benchmark_menu.value,
            "model": label(model or self.model_menu.value),
            "layers": recipe.vector_label,
        }

    def benchmark(self) -> Benchmark:
        name = self.benchmark_menu.value
        return slowly(
            self.study,
            ("selected", name),
            f"Download {name}",
            lambda: self.study.inputs.benchmark(name),
            quick=is_at_hand(name),
        )

    def vectors(self, recipe: Recipe | None = None, model: str | None = None) -> Vectors:
        benchmark, model = self.benchmark(), model or self.model_menu.value
        recipe = recipe or self.study.params.chosen_recipe()
        key = "embedded", benchmark.name, model, recipe.standardise, recipe.lemmatise
        handle = self.study.inputs.handle(benchmark.usages, model, recipe)
        missing = (
            0
            if self.study.inputs.memo.has(key)
            else len(handle.missing(handle.lemmas, handle.depth))
        )
        text = f"Embed {count(missing, 'usage') if missing else 'a sample'} with {label(model)}"
        quick = not missing and (not recipe.standardise or has_background(handle.model))
        return slowly(self.study, key, text, handle.complete, quick=quick).following(recipe)

    def scores(self, recipe: Recipe) -> pd.Series:
        vectors = self.vectors(recipe)
        pairs = sum(len(rows) ** 2 for rows in vectors.rows.values())
        return slowly(
            self.study,
            ("scores", *self.key, recipe, find_measure(recipe.measure).version),
            f"Score {count(len(vectors.lemmas), 'word')} with {label(recipe.measure)}",
            lambda: change_scores(vectors, seed=self.study.params.seed),
            quick=pairs <= QUICK_PAIRS or not find_measure(recipe.measure).needs_pairs,
        )

    def judged(self, recipe: Recipe, model: str) -> pd.DataFrame:
        """The benchmark's judged pairs, with the model's `judgment` beside the `human` one."""
        benchmark, vectors = self.benchmark(), self.vectors(recipe, model)
        pairs = self.study.inputs.memo.once(
            ("pairs", benchmark.name),
            lambda: judged_pairs(benchmark, keep_undecided=self.study.params.keep_undecided),
        )
        return self.study.inputs.memo.once(
            ("judged", benchmark.name, model, recipe),
            lambda: pairs.assign(judgment=cosine_annotator(vectors)(pairs)),
        )


class RecipeControls:
    def __init__(self, recipe: Recipe) -> None:
        self.layers = widgets.Text(
            str(recipe.layers),
            description="layers",
            placeholder="8, sum:9-12, concat:4,5",
            continuous_update=False,
        )
        self.standardise = widgets.Checkbox(
            recipe.standardise, description="standardise", indent=False
        )
        self.lemmatise = widgets.Checkbox(recipe.lemmatise, description="lemmatise", indent=False)
        self.row = [self.layers, self.standardise, self.lemmatise]

    def recipe(self, measure: str = "apd") -> Recipe:
        layers = self.layers.value.strip() or "last"
        return Recipe(layers, self.standardise.value, self.lemmatise.value, measure)
