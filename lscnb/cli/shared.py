"""The arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand

from lscnb.embedding.models import MODELS, SENSE_ENCODERS
from lscnb.errors import LscnbError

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
    str, Option(help="The floating-point type that the model runs in: auto, float32 or bfloat16.")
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
    Option(help="A repair for old print: long-s, hyphens or duplicates. Can be repeated."),
]
Periods = Annotated[
    list[str] | None,
    Option(
        metavar="SPAN ...",
        help="The periods to compare, such as 1850-1899 1900-1949. "
        "[default: up to five, chosen from the dates]",
    ),
]
Encoder = Annotated[
    str,
    Option(
        help=f"The sense encoder: {', '.join(SENSE_ENCODERS)} (all for non-commercial use), "
        "or a folder from lscnb train."
    ),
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


def column_roles(columns: list[str] | None) -> dict[str, str]:
    if malformed := [column for column in columns or [] if "=" not in column]:
        raise LscnbError(f"--column takes ROLE=HEADER, not {malformed[0]!r}.")
    return dict(column.split("=", 1) for column in columns or [])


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
