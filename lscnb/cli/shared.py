"""The arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand

from lscnb.errors import LscnbError

Usages = Annotated[Path, Argument(help="A CSV, TSV, xlsx, JSON Lines or Parquet file of usages.")]
Model = Annotated[
    str, Option(help="bert, mbert, xlmr, xl-lexeme, sense-small, sense-base, a hub id or a folder.")
]
RecipeName = Annotated[str | None, Option(help="paper (APD on the last layer) or recommended.")]
Layers = Annotated[str | None, Option(help="12, last, upper-half, sum:9-12 or concat:4,5,6,11.")]
Standardise = Annotated[bool | None, Option(help="Scale dimensions by a background sample.")]
Lemmatise = Annotated[bool | None, Option(help="Put the lemma in the target's place.")]
Precision = Annotated[str, Option(help="auto, float32 or bfloat16.")]
Measure = Annotated[
    str | None, Option(help="apd, prt, ap_jsd, widid, amd, amd10, samd or FILE:FUNCTION.")
]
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
                option = argument if argument in lists - {"--column", "--set"} else None
            elif option and spread[-1] != option:
                spread.append(option)
            spread.append(argument)
        return super().parse_args(ctx, spread)
