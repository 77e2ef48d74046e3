"""A table as HTML or Markdown. Whatever a cell holds stays text."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from lscnb.corpus.sources import references
from lscnb.plots.style import label
from lscnb.report.grids import NOTHING, number
from lscnb.report.templating import parts

MOST_STYLED = 500  # rows; a long concordance would be a third larger with a style in every cell
_SPAN = ["context", "start", "end"]
_NAMED = ["model", "measure", "training"]
_NUMERIC = re.compile(rf"[+-]?[\d,]*\.?\d+(?:[†%]| \[.*\])?|{NOTHING}|not run|undefined|")


def cell_texts(column: pd.Series) -> pd.Series:
    if column.name in _NAMED:
        return column.map(label)
    if pd.api.types.is_float_dtype(column):
        return column.map(number)
    size = pd.api.types.is_integer_dtype(column) and column.name not in ("year", "row")
    return column.astype(object).map(
        lambda v: NOTHING if pd.isna(v) else f"{v:,}" if size else " ".join(str(v).split())
    )


def table_text(table: pd.DataFrame) -> tuple[list[str], list[list[str]], list[bool]]:
    """The header, the rows, and which columns hold numbers."""
    columns = [cell_texts(column).tolist() for _, column in table.items()]
    numeric = [all(_NUMERIC.fullmatch(cell) for cell in column) for column in columns]
    return [str(name) for name in table], [list(row) for row in zip(*columns, strict=True)], numeric


def as_quotations(usages: pd.DataFrame) -> list[dict[str, Any]]:
    """Give usages the form that the template for quotations takes."""
    return usages.filter([*_SPAN, "note"]).assign(reference=references(usages)).to_dict("records")


def _coverage(table: pd.DataFrame) -> str:
    """The column `over` as a note, since it would make a wide table far wider."""
    said = table[table["over"] != NOTHING].drop_duplicates(["model", "over"])
    models = said.groupby("over", sort=False)["model"].agg(", ".join)
    return f"Averages are over {'; '.join(f'{over} ({who})' for over, who in models.items())}."


def to_html(table: pd.DataFrame, caption: str = "", notes: Iterable[str] = ()) -> str:
    """A table with the columns context, start and end shows them as one marked sentence."""
    if {"over", "model"} <= set(table.columns):
        table, notes = table.drop(columns="over"), [_coverage(table), *notes]
    has_sentences = set(_SPAN) <= set(table.columns)
    header, rows, numeric = table_text(table.drop(columns=_SPAN) if has_sentences else table)
    if has_sentences:
        header, numeric, rows = [*header, "usage"], [*numeric, False], rows or [[]] * len(table)
        spans = table[_SPAN].to_numpy()
        rows = [[*row, parts.marked(*span)] for row, span in zip(rows, spans, strict=True)]
    sides = ["right" if is_number else "left" for is_number in numeric]
    return str(parts.table(header, rows, sides * (len(rows) < MOST_STYLED), caption, notes))


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$&~]", r"\\\g<0>", text)


def to_markdown(table: pd.DataFrame, caption: str, notes: Sequence[str] = ()) -> str:
    header, rows, numeric = table_text(table)
    lines = [f"| {' | '.join(map(markdown_text, row))} |" for row in [header, *rows]]
    lines.insert(1, f"| {' | '.join('---:' if is_number else '---' for is_number in numeric)} |")
    return (
        "\n\n".join([markdown_text(caption), "\n".join(lines), *map(markdown_text, notes)]) + "\n"
    )
