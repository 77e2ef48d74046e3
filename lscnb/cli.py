"""The command line. Results go to stdout; progress, warnings and errors to stderr."""

import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

import lscnb
from lscnb.embedding.models import DEFAULT_MODEL
from lscnb.errors import LscnbError, LscnbWarning, count, some, warn

if TYPE_CHECKING:
    import pandas as pd

    from lscnb.embedding.recipe import Recipe

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Usages = Annotated[Path, Argument(help="A CSV, TSV, xlsx, JSON Lines or Parquet file of usages.")]
Model = Annotated[
    str, Option(help="bert, mbert, xlmr, xl-lexeme, sense-small, sense-base, a hub id or a folder.")
]
RecipeName = Annotated[str | None, Option(help="paper (APD on the last layer) or recommended.")]
Layers = Annotated[str | None, Option(help="12, last, upper-half, sum:9-12 or concat:4,5,6,11.")]
Standardise = Annotated[bool | None, Option(help="Scale dimensions by a background sample.")]
Lemmatise = Annotated[bool | None, Option(help="Put the lemma in the target's place.")]
Precision = Annotated[str, Option(help="auto, float32 or bfloat16.")]
Measure = Annotated[str | None, Option(help="apd, prt, ap_jsd, widid, amd or samd.")]
Language = Annotated[str | None, Option(help="The language of the texts, such as en or de.")]
Device = Annotated[str, Option(help="auto, cpu, cuda or mps.")]
Columns = Annotated[
    list[str] | None, Option("--column", metavar="ROLE=HEADER", help="Such as period=Jahr.")
]
Encoding = Annotated[str | None, Option(help="The file's encoding, if the guess is wrong.")]
Sheet = Annotated[str | None, Option(help="The sheet of a workbook.")]
DayFirst = Annotated[
    bool | None, Option("--day-first/--month-first", help="How to read 01/02/1850.")
]


def _print_table(table: "pd.DataFrame") -> None:
    from lscnb.data.export import to_csv

    sys.stdout.write(to_csv(table, float_format="%.6g"))


def _roles(columns: list[str] | None) -> dict[str, str]:
    if malformed := [column for column in columns or [] if "=" not in column]:
        raise LscnbError(f"--column takes ROLE=HEADER, not {malformed[0]!r}.")
    return dict(column.split("=", 1) for column in columns or [])


def _scores(
    usages: "pd.DataFrame", model: str, recipe: "Recipe", periods: Any = None, **options: Any
) -> "pd.Series":
    """Check all that can be checked, since embedding may take minutes; then score."""
    from lscnb.data.periods import period_sides

    compared = usages[period_sides(usages, periods) >= 0]
    if outside := sorted(set(usages["lemma"]) - set(compared["lemma"])):
        warn(f"Not scored, for lack of usages in both periods: {some(outside, 50)}.")
    vectors = lscnb.embed(compared, model, recipe=recipe, **options)
    return lscnb.change_scores(vectors, periods=periods)


def _recipe(name: str | None, **parts: Any) -> "Recipe":
    from lscnb.embedding.layers import parse_layers
    from lscnb.embedding.recipe import choose_recipe
    from lscnb.measures.change import find_measure

    chosen = choose_recipe(name, **parts)
    find_measure(chosen.measure)
    parse_layers(chosen.layers)
    return chosen


def _print_version(asked: bool) -> None:
    if asked:
        print(lscnb.__version__)
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Study how words change meaning."""


@app.command()
def run(
    params: Annotated[str, Argument(help="A params file, or the name of one: quick, paper.")],
    only: Annotated[list[str] | None, Option(help="A notebook's name or number.")] = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Override a param.")
    ] = None,
    recipe: RecipeName = None,
    out: Annotated[str | None, Option(help="The folder to write. [default: runs/NAME]")] = None,
    strict: Annotated[bool, Option("--strict", help='Fail rather than say "not run".')] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="List what is cached and what is to do, and stop.")
    ] = False,
) -> None:
    """Run a study's notebooks, and write its tables, figures and report."""
    from lscnb.study.files import parse_settings

    flags = {"out": out, "strict": strict, "recipe": recipe}
    overrides = parse_settings(settings or []) | {k: value for k, value in flags.items() if value}
    if dry_run:
        from lscnb.study.plan import describe_plan

        print(describe_plan(params, overrides, only or []))
    else:
        from lscnb.study.run import run_study

        print(run_study(params, overrides, only or []))


@app.command()
def report(
    folder: Annotated[Path, Argument(help="A run's folder, such as runs/quick.")],
    sentences: Annotated[bool, Option(help="Whether to show usage sentences.")] = True,
) -> None:
    """Write a finished run's report again."""
    from lscnb.study.report import write_report

    print(write_report(folder, sentences=sentences))


@app.command()
def score(
    usages: Usages,
    model: Model = DEFAULT_MODEL,
    recipe: RecipeName = None,
    layers: Layers = None,
    measure: Measure = None,
    standardise: Standardise = None,
    lemmatise: Lemmatise = None,
    periods: Annotated[
        tuple[str, str] | None,
        Option(help="Two periods or spans of years. [default: the first and last]"),
    ] = None,
    language: Language = None,
    device: Device = "auto",
    precision: Precision = "auto",
    columns: Columns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    day_first: DayFirst = None,
) -> None:
    """Score how much each word in a file of usages changed."""
    from lscnb.data.periods import period_sides
    from lscnb.embedding.models import resolve_model
    from lscnb.embedding.recipe import default_recipe, is_left_open
    from lscnb.embedding.vectors import language_of

    table = lscnb.read_usages(
        usages,
        language=language,
        columns=_roles(columns),
        encoding=encoding,
        sheet=sheet,
        day_first=day_first,
    )
    side = period_sides(table, periods)
    parts = {
        "layers": layers,
        "measure": measure,
        "standardise": standardise,
        "lemmatise": lemmatise,
    }
    if is_left_open(recipe, parts):
        chosen = default_recipe(resolve_model(model, language_of(table)).depth)
    else:
        chosen = _recipe(recipe, **parts)
    result = _scores(table, model, chosen, periods, device=device, precision=precision).to_frame()
    for number, name in enumerate(["earlier_usages", "later_usages"]):
        result[name] = table["lemma"][side == number].value_counts()
    _print_table(result.sort_values("score", ascending=False, kind="stable").reset_index())


@app.command()
def evaluate(
    benchmark: Annotated[str, Argument(help="A name such as en or planted, or a folder.")],
    model: Model = DEFAULT_MODEL,
    recipe: RecipeName = None,
    layers: Layers = None,
    measure: Measure = None,
    standardise: Standardise = None,
    lemmatise: Lemmatise = None,
    language: Language = None,
    device: Device = "auto",
    precision: Precision = "auto",
) -> None:
    """Correlate change scores with a benchmark's gold scores."""
    from lscnb.evaluation.published import beside_published
    from lscnb.evaluation.results import COMPUTED, Result, correlate
    from lscnb.evaluation.statistics import beside_gold, words_with_gold

    chosen = _recipe(
        recipe, layers=layers, measure=measure, standardise=standardise, lemmatise=lemmatise
    )
    bench = lscnb.load_benchmark(benchmark, language=language)
    usages = bench.usages
    words = words_with_gold(usages.set_index("lemma").index.unique(), bench)
    usages = usages[usages["lemma"].isin(words)]
    scores = _scores(usages, model, chosen, device=device, precision=precision)
    result = Result(bench.name, model, chosen.measure, beside_gold(scores, bench), COMPUTED)
    cells = correlate([result], chosen.vector_label)
    cells = beside_published(cells, 1, 4).rename(columns={"value": "spearman"})
    if bench.note:
        print(bench.note, file=sys.stderr)
    columns = "benchmark model measure layers spearman low high words published"
    _print_table(cells[columns.split()])


@app.command()
def check(
    usages: Usages,
    repair: Annotated[Path | None, Option(help="Write the repaired usages here.")] = None,
    language: Language = None,
    columns: Columns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    day_first: DayFirst = None,
) -> None:
    """Show how a file of usages, or a benchmark's folder, is read, and every suspect row."""
    from lscnb.data.usages import Reading, check_usages

    if repair and repair.resolve() == usages.resolve():
        raise LscnbError("--repair would overwrite the file that it reads. Name another.")
    if usages.is_dir():
        bench = lscnb.load_benchmark(usages, noise=True, language=language)
        reading = Reading(
            bench.usages, bench.audit, [f"Read with {count(len(bench.judgments), 'judgment')}."]
        )
    else:
        reading = check_usages(
            usages,
            language=language,
            columns=_roles(columns),
            encoding=encoding,
            sheet=sheet,
            day_first=day_first,
        )
    table, findings = reading.usages, reading.findings
    sizes = table.groupby(["lemma", "period"], observed=True).size().unstack(fill_value=0)
    print(*reading.description, sep="\n")
    print(
        f"{count(len(table), 'usage')} of {count(len(sizes), 'word')} in "
        f"{count(sizes.shape[1], 'period')}:"
    )
    print(sizes.to_string(max_cols=12))
    print(f"\n{count(len(findings), 'row')} to look at" + (":" if len(findings) else "."))
    if len(findings):
        print(findings.drop(columns="file").to_string(index=False))
    if repair:
        lscnb.write_table(table, repair)


@app.command()
def init(folder: Annotated[Path, Argument(help="Where to put them.")]) -> None:
    """Copy the notebooks and params files into a folder, to edit."""
    from lscnb.study.files import copy_templates

    print(f"Copied {count(copy_templates(folder), 'file')} into {folder}.")


cache_app = typer.Typer(help="Show what the cache holds, or clear it.", rich_markup_mode=None)
app.add_typer(cache_app, name="cache")
PAID_FOR = "answers"  # a language model's


@cache_app.callback(invoke_without_command=True)
def show_cache(context: typer.Context) -> None:
    from lscnb import cache

    if context.invoked_subcommand is None:
        held = cache.contents()
        print(cache.cache_folder())
        total = sum(files for files, _ in held.values()), sum(size for _, size in held.values())
        for kind, (files, size) in (held | {"total": total}).items():
            print(f"{kind:<12}{count(files, 'file'):>14}{size / 1e6:>12,.1f} MB")


@cache_app.command()
def clear(
    kinds: Annotated[
        list[str] | None, Argument(help="Such as vectors. [default: all but an LLM's answers]")
    ] = None,
) -> None:
    """Delete cached work. Results, downloaded data and models stay."""
    from lscnb import cache

    held = cache.contents()
    if absent := [kind for kind in kinds or [] if kind not in held]:
        raise LscnbError(f"The cache has no {absent[0]!r}. It has: {some(held, 20) or 'nothing'}.")
    cleared = list(dict.fromkeys(kinds or (kind for kind in held if kind != PAID_FOR)))
    for kind in cleared:
        cache.clear(kind)
    print(f"Cleared {sum(held[kind][1] for kind in cleared) / 1e6:,.1f} MB.")
    if PAID_FOR in held and not kinds:
        print(f"Kept {PAID_FOR}, which may have been paid for; name them to clear them.")


def main() -> None:
    shown: set[str] = set()
    usual = warnings.showwarning

    def show(message: Any, category: type[Warning], *rest: Any) -> None:
        if not issubclass(category, LscnbWarning):
            usual(message, category, *rest)
        elif str(message) not in shown:
            shown.add(str(message))
            print(f"Warning: {message}", file=sys.stderr)

    warnings.showwarning = show  # type: ignore[assignment]
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app()
    except LscnbError as error:
        sys.exit(f"Error: {error}")
