"""A table as HTML or Markdown. Whatever a cell holds stays text."""

import html
import re
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from lscnb.plots.images import embedded
from lscnb.plots.style import label
from lscnb.report.grids import NOTHING, number

MOST_STYLED = 500  # rows
_NAMED = ["model", "measure", "training"]
_NUMERIC = re.compile(rf"[+-]?[\d,]*\.?\d+(?:[†%]| \[.*\])?|{NOTHING}|not run|undefined|")
# These classes keep Jupyter from typesetting what stands between two dollar signs.
AS_TYPED = "lscnb tex2jax_ignore mathjax_ignore"


class Html(str):
    """Markup that a notebook's cell can end in. It holds no usage's sentence."""

    def _repr_html_(self) -> tuple[str, dict[str, bool]]:
        return str(self), {"lscnb": True}

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text("HTML")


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


def marked(context: str, start: int, end: int) -> str:
    """A usage as HTML, with its target marked."""
    left, target, right = (
        html.escape(p, quote=False) for p in (context[:start], context[start:end], context[end:])
    )
    return f"{left}<mark>{target}</mark>{right}"


def _coverage(table: pd.DataFrame) -> str:
    """The column `over` as a note, since it would make a wide table far wider."""
    said = table[table["over"] != NOTHING].drop_duplicates(["model", "over"])
    models = said.groupby("over", sort=False)["model"].agg(", ".join)
    return f"Averages are over {'; '.join(f'{over} ({who})' for over, who in models.items())}."


def to_html(table: pd.DataFrame, caption: str = "", notes: Iterable[str] = ()) -> str:
    """A table with the columns context, start and end shows them as one marked sentence."""
    if {"over", "model"} <= set(table.columns):
        table, notes = table.drop(columns="over"), [_coverage(table), *notes]
    sentences = None
    if {"context", "start", "end"} <= set(table.columns):
        sentences = [marked(*row) for row in table[["context", "start", "end"]].to_numpy()]
        table = table.drop(columns=["context", "start", "end"])
    header, rows, numeric = table_text(table)
    rows = [[html.escape(cell) for cell in row] for row in rows] or [[] for _ in table.index]
    if sentences is not None:
        header, numeric = [*header, "usage"], [*numeric, False]
        rows = [[*row, text] for row, text in zip(rows, sentences, strict=True)]

    # A long concordance would be a third larger with a style in every cell.
    sides = ["right" if is_number else "left" for is_number in numeric]
    styles = [f' style="text-align:{side}"' if len(rows) < MOST_STYLED else "" for side in sides]

    def line(tag: str, cells: Sequence[str], source: str = "") -> str:
        inner = (f"<{tag}{style}>{cell}</{tag}>" for style, cell in zip(styles, cells, strict=True))
        kind = f' class="{source}"' if source in ("published", "difference") else ""
        return f"<tr{kind}>{''.join(inner)}</tr>"

    source = header.index("source") if "source" in header else None
    body = "".join(line("td", row, "" if source is None else row[source]) for row in rows)
    kind = "" if sentences is None else " sentences"
    return (
        f'<figure class="{AS_TYPED}{kind}"><figcaption>{html.escape(caption)}</figcaption>'
        f'<div class="scroll"><table><thead>{line("th", [html.escape(h) for h in header])}</thead>'
        f"<tbody>{body}</tbody></table></div>{notes_html(notes)}</figure>"
    )


def pdf_link(name: str, content: bytes) -> str:
    return (
        f'<a class="download" download="{html.escape(name)}.pdf" '
        f'href="{embedded(content, "application/pdf")}">Download this figure (PDF)</a>'
    )


def notes_html(notes: Iterable[str]) -> str:
    return "".join(f'<p class="note"><small>{html.escape(note)}</small></p>' for note in notes)


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$&~]", r"\\\g<0>", text)


def to_markdown(table: pd.DataFrame, caption: str, notes: Sequence[str] = ()) -> str:
    header, rows, numeric = table_text(table)
    lines = [f"| {' | '.join(map(markdown_text, row))} |" for row in [header, *rows]]
    lines.insert(1, f"| {' | '.join('---:' if is_number else '---' for is_number in numeric)} |")
    return (
        "\n\n".join([markdown_text(caption), "\n".join(lines), *map(markdown_text, notes)]) + "\n"
    )
