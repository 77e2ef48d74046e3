"""The arguments and options that several commands take."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand

from lscnb.embedding.models import MODELS
from lscnb.settings import Settings

_ONE_AT_A_TIME = {"--column", "--set", "--clean", "--where"}

Usages = Annotated[Path, Argument(help="A CSV, TSV, xlsx, JSON Lines or Parquet file of usages.")]
Model = Annotated[
    str,
    Option(
        help=f"The model that turns usages into vectors: {', '.join(MODELS)}, a Hugging Face id "
        "or a folder."
    ),
]
RecipeName = Annotated[
    str | None,
    Option(
        help="A named choice of layers and measure: paper (average pairwise distance on the "
        "last layer) or recommended."
    ),
]
Layers = Annotated[
    str | None,
    Option(
        help="The layers that make up a vector, such as 12, last, upper-half, sum:9-12 or "
        "concat:4,5,6,11. Overrides the recipe."
    ),
]
Standardise = Annotated[
    bool | None,
    Option(help="Standardise each dimension of the vectors, using a sample of other words."),
]
Lemmatise = Annotated[
    bool | None, Option(help="Replace the target word by its lemma before the model reads it.")
]
Precision = Annotated[
    str, Option(help="The type of number that the model runs in: auto, float32, bfloat16 or int8.")
]
Measure = Annotated[
    str | None,
    Option(
        help="How change is measured: apd, prt, ap_jsd, widid, amd, amd10, samd, or a function "
        "of your own as FILE:FUNCTION."
    ),
]
Language = Annotated[str | None, Option(help="The language of the texts, such as en or de.")]
Device = Annotated[str, Option(help="Where the model runs: auto, cpu, cuda or mps.")]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column",
        metavar="ROLE=HEADER",
        help="Say what a column of your table holds, such as period=Jahr. Can be repeated.",
    ),
]
Encoding = Annotated[str | None, Option(help="The file's encoding, if the guess is wrong.")]
Sheet = Annotated[str | None, Option(help="Which sheet of a workbook to read.")]
DayFirst = Annotated[
    bool | None,
    Option("--day-first/--month-first", help="Whether 01/02/1850 is in February or January."),
]
Metadata = Annotated[str | None, Option(help="A table with each file's date and author.")]
DatesFrom = Annotated[
    str | None,
    Option(
        help="Take each document's date from its file's name or from its folder: name or folder."
    ),
]
Remove = Annotated[
    str | None, Option(help="A regular expression for marks in a corpus that are not text.")
]
Clean = Annotated[
    list[str] | None,
    Option(help="long-s, hyphens, duplicates; or as-written, to take nothing out. Repeatable."),
]
Periods = Annotated[
    list[str] | None,
    Option(
        metavar="SPAN ...",
        help="The periods to compare, such as 1850-1899 1900-1949, or a length in years. "
        "[default: up to five, chosen from the dates]",
    ),
]
Words = Annotated[
    list[str] | None,
    Option(
        metavar="WORD ...",
        help="Study only these words or phrases. '\"cars\"' is that form alone, 'car|auto' is "
        "either, * stands for any letters, and go/went lists a word's forms. "
        "[default: scan the whole vocabulary]",
    ),
]
By = Annotated[
    str | None,
    Option(metavar="COLUMN", help="Compare the groups of this column, in place of periods."),
]
Where = Annotated[
    list[str] | None,
    Option(
        metavar="COLUMN=VALUE,...",
        help="Use only documents with one of these values, such as party=Whig. Can be repeated.",
    ),
]
Out = Annotated[str | None, Option(help="The folder to write. [default: runs/NAME]")]
Seed = Annotated[int, Option(min=0, help="The seed of all random choices.")]
Overrides = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="KEY=VALUE",
        help="Set any param, such as word_pages=10. Can be repeated.",
    ),
]


# Each of these is a field of `Settings`, and takes its default from there.
_FLAGS = {
    "periods": Periods,
    "words": Words,
    "by": By,
    "where": Where,
    "language": Language,
    "model": Model,
    "seed": Seed,
    "device": Device,
    "precision": Precision,
    "columns": Columns,
    "encoding": Encoding,
    "sheet": Sheet,
    "day_first": DayFirst,
    "dates_from": DatesFrom,
    "remove": Remove,
    "metadata": Metadata,
    "clean": Clean,
}
ALL_FLAGS = tuple(_FLAGS)
TABLE_FLAGS = "language", "columns", "encoding", "sheet", "day_first"


def with_flags(*names: str) -> Callable[[Callable], Callable]:
    """Give a command flags for these settings. Those that are used arrive in its `flags`."""

    def decorate(command: Callable) -> Callable:
        defaults = {name: Settings.model_fields[name].default for name in names}
        defaults = {n: None if isinstance(v, list | dict) else v for n, v in defaults.items()}

        @functools.wraps(command)
        def run(**arguments: Any) -> None:
            flags = {name: v for name in names if (v := arguments.pop(name)) != defaults[name]}
            for name in flags.keys() & {"periods", "words"}:
                flags[name] = [part for listed in flags[name] for part in listed.split(",")]
            command(**arguments, flags=flags)

        kind = inspect.Parameter.KEYWORD_ONLY
        kept = [p for p in inspect.signature(command).parameters.values() if p.name != "flags"]
        added = [
            inspect.Parameter(n, kind, default=defaults[n], annotation=_FLAGS[n]) for n in names
        ]
        run.__signature__ = inspect.Signature(kept + added)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in kept + added}
        return run

    return decorate


class TakesLists(TyperCommand):
    """A command in which `--words car wire` means `--words car --words wire`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        lists = {name for param in self.params if param.multiple for name in param.opts}
        spread: list[str] = []
        option = None
        for argument in args:
            if argument.startswith("--"):
                option = argument if argument in lists - _ONE_AT_A_TIME else None
            elif option and spread[-1] != option:
                spread.append(option)
            spread.append(argument)
        return super().parse_args(ctx, spread)
