"""A table as HTML, Markdown or LaTeX. Whatever a cell holds stays text."""

import html
import re
from collections.abc import Iterable, Sequence

import pandas as pd

from lscnb.plots.style import label
from lscnb.report.grids import NOTHING, number

_NAMED = ["model", "measure", "training"]
_NUMERIC = re.compile(rf"[+-]?[\d,]*\.?\d+(?:[†%]| \[.*\])?|{NOTHING}|not run|undefined|")
_LATEX = {char: "\\" + char for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "†": r"\dag{}",
    "α": r"$\alpha$",
    "±": r"$\pm$",
}
# These classes keep Jupyter from typesetting what stands between two dollar signs.
AS_TYPED = "lscnb tex2jax_ignore mathjax_ignore"


def _cells(column: pd.Series) -> pd.Series:
    if column.name in _NAMED:
        return column.map(label)
    if pd.api.types.is_float_dtype(column):
        return column.map(number)
    size = pd.api.types.is_integer_dtype(column) and column.name not in ("year", "row")
    return column.astype(object).map(
        lambda v: NOTHING if pd.isna(v) else f"{v:,}" if size else " ".join(str(v).split())
    )


def _text(table: pd.DataFrame) -> tuple[list[str], list[list[str]], list[bool]]:
    """The header, the rows, and which columns hold numbers."""
    columns = [_cells(column).tolist() for _, column in table.items()]
    numeric = [all(_NUMERIC.fullmatch(cell) for cell in column) for column in columns]
    return [str(name) for name in table], [list(row) for row in zip(*columns, strict=True)], numeric


def marked(context: str, start: int, end: int) -> str:
    """A usage as HTML, with its target marked."""
    left, target, right = (
        html.escape(p) for p in (context[:start], context[start:end], context[end:])
    )
    return f"{left}<mark>{target}</mark>{right}"


def to_html(table: pd.DataFrame, caption: str = "", notes: Iterable[str] = ()) -> str:
    """A table with the columns context, start and end shows them as one marked sentence."""
    sentences = None
    if {"context", "start", "end"} <= set(table.columns):
        sentences = [marked(*row) for row in table[["context", "start", "end"]].to_numpy()]
        table = table.drop(columns=["context", "start", "end"])
    header, rows, numeric = _text(table)
    rows = [[html.escape(cell) for cell in row] for row in rows] or [[] for _ in table.index]
    if sentences is not None:
        header, numeric = [*header, "usage"], [*numeric, False]
        rows = [[*row, text] for row, text in zip(rows, sentences, strict=True)]

    def line(tag: str, cells: Sequence[str], source: str = "") -> str:
        sides = ("right" if is_number else "left" for is_number in numeric)
        inner = (
            f'<{tag} style="text-align:{s}">{c}</{tag}>' for s, c in zip(sides, cells, strict=True)
        )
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


def notes_html(notes: Iterable[str]) -> str:
    return "".join(f'<p class="note"><small>{html.escape(note)}</small></p>' for note in notes)


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$&~]", r"\\\g<0>", text)


def to_markdown(table: pd.DataFrame, caption: str, notes: Sequence[str] = ()) -> str:
    header, rows, numeric = _text(table)
    lines = [f"| {' | '.join(map(markdown_text, row))} |" for row in [header, *rows]]
    lines.insert(1, f"| {' | '.join('---:' if is_number else '---' for is_number in numeric)} |")
    return (
        "\n\n".join([markdown_text(caption), "\n".join(lines), *map(markdown_text, notes)]) + "\n"
    )


def _latex_text(text: str) -> str:
    return "".join(_LATEX.get(char, char) for char in text)


def _best_cells(table: pd.DataFrame, within: Sequence[str]) -> set[tuple[int, int]]:
    """The row and column of each column's highest value. Published ones do not compete."""
    table = table.reset_index(drop=True)
    ours = table[table["source"] == "ours"] if "source" in table else table
    groups = [own for _, own in ours.groupby(list(within))] if within else [ours]
    best = set()
    for own in (group for group in groups if len(group) > 1):
        for place, (_, column) in enumerate(own.items()):
            values = _cells(column).str.extract(r"^(-?\d\.\d{3})", expand=False).astype(float)
            best |= {(row, place) for row in values.index[values == values.max()]}
    return best


def to_latex(
    table: pd.DataFrame,
    caption: str,
    notes: Sequence[str] = (),
    name: str = "",
    best_within: Sequence[str] | None = None,
) -> str:
    """Needs the booktabs package. See `Page.table` for `best_within`."""
    header, rows, numeric = _text(table)
    cells = [list(map(_latex_text, row)) for row in rows]
    for row, column in () if best_within is None else _best_cells(table, best_within):
        cells[row][column] = rf"\textbf{{{cells[row][column]}}}"
    head, *body = (" & ".join(row) + r" \\" for row in [map(_latex_text, header), *cells])
    label_line = [rf"\label{{tab:{re.sub('[^A-Za-z0-9]+', '-', name)}}}"] if name else []
    return "\n".join(
        [
            r"\begin{table*}\centering\small",
            rf"\begin{{tabular}}{{{''.join('r' if is_number else 'l' for is_number in numeric)}}}",
            *(r"\toprule", head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"),
            rf"\caption{{{_latex_text(' '.join([caption, *notes]))}}}",
            *label_line,
            "\\end{table*}\n",
        ]
    )
