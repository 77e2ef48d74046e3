"""The commands that score words: `score` and `evaluate`."""

import sys
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import lscnb
from lscnb.cli.shared import (
    TABLE_FLAGS,
    Layers,
    Lemmatise,
    Measure,
    RecipeName,
    Standardise,
    Usages,
    with_flags,
)
from lscnb.errors import some, warn
from lscnb.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

    from lscnb.embedding.recipe import Recipe


def _print_table(table: "pd.DataFrame") -> None:
    from lscnb.files.table_writer import to_csv

    sys.stdout.write(to_csv(table, float_format="%.6g"))


def _scores(
    usages: "pd.DataFrame", settings: Settings, recipe: "Recipe", periods: Any = None
) -> "pd.Series":
    """Check all that can be checked, since embedding may take minutes; then score."""
    from lscnb.text.periods import period_sides

    compared = usages[period_sides(usages, periods) >= 0]
    if outside := sorted(set(usages["lemma"]) - set(compared["lemma"])):
        warn(f"Not scored, for lack of usages in both periods: {some(outside, 50)}.")
    options = settings.model_dump(include={"model", "device", "precision"})
    vectors = lscnb.embed(compared, recipe=recipe, **options)
    return lscnb.change_scores(vectors, periods=periods)


def _recipe(name: str | None, **parts: Any) -> "Recipe":
    from lscnb.embedding.layers import parse_layers
    from lscnb.embedding.recipe import choose_recipe
    from lscnb.measures.graded import find_measure

    chosen = choose_recipe(name, **parts)
    find_measure(chosen.measure)
    parse_layers(chosen.layers)
    return chosen


@with_flags("model", "device", "precision", *TABLE_FLAGS)
def score(
    usages: Usages,
    recipe: RecipeName = None,
    layers: Layers = None,
    measure: Measure = None,
    standardise: Standardise = None,
    lemmatise: Lemmatise = None,
    periods: Annotated[
        tuple[str, str] | None,
        Option(help="The two periods or spans of years to compare. [default: the first and last]"),
    ] = None,
    *,
    flags: dict[str, Any],
) -> None:
    """Score how much each word in a file of usages changed."""
    from lscnb.corpus.usages import language_of
    from lscnb.embedding.models import resolve_model
    from lscnb.embedding.recipe import default_recipe, is_left_open
    from lscnb.text.periods import period_sides

    settings = Settings.checked(flags)
    table = lscnb.read_usages(usages, **settings.model_dump(include={*TABLE_FLAGS}))
    side = period_sides(table, periods)
    parts = {
        "layers": layers,
        "measure": measure,
        "standardise": standardise,
        "lemmatise": lemmatise,
    }
    if is_left_open(recipe, parts):
        chosen = default_recipe(resolve_model(settings.model, language_of(table)).depth)
    else:
        chosen = _recipe(recipe, **parts)
    result = _scores(table, settings, chosen, periods).to_frame()
    for number, name in enumerate(["earlier_usages", "later_usages"]):
        result[name] = table["lemma"][side == number].value_counts()
    _print_table(result.sort_values("score", ascending=False, kind="stable").reset_index())


@with_flags("model", "device", "precision", "language")
def evaluate(
    benchmark: Annotated[
        str, Argument(help="A benchmark's name, such as en, or a folder with your own.")
    ],
    recipe: RecipeName = None,
    layers: Layers = None,
    measure: Measure = None,
    standardise: Standardise = None,
    lemmatise: Lemmatise = None,
    *,
    flags: dict[str, Any],
) -> None:
    """Correlate change scores with a benchmark's gold scores."""
    from lscnb.papers.evaluation.published import beside_published
    from lscnb.papers.evaluation.results import COMPUTED, Result, correlate
    from lscnb.papers.evaluation.statistics import beside_gold, words_with_gold

    chosen = _recipe(
        recipe, layers=layers, measure=measure, standardise=standardise, lemmatise=lemmatise
    )
    settings = Settings.checked(flags)
    bench = lscnb.load_benchmark(benchmark, language=settings.language)
    usages = bench.usages
    words = words_with_gold(usages.set_index("lemma").index.unique(), bench)
    usages = usages[usages["lemma"].isin(words)]
    scores = _scores(usages, settings, chosen)
    result = Result(
        bench.name, settings.model, chosen.measure, beside_gold(scores, bench), COMPUTED
    )
    cells = correlate([result], chosen.vector_label)
    cells = beside_published(cells, 1, 4).rename(columns={"value": "spearman"})
    if bench.note:
        print(bench.note, file=sys.stderr)
    columns = "benchmark model measure layers spearman low high words published"
    _print_table(cells[columns.split()])
