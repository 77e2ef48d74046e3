"""A table as LaTeX, ready for a paper. Whatever a cell holds stays text."""

import re
from collections.abc import Sequence

import pandas as pd

from lscnb.report.markup import cell_texts, table_text

ROWS_ON_A_PAGE = 40  # a float cannot break, and LaTeX would cut off the rest
# Only with graphicx, so that a document that loads booktabs alone still compiles.
_SHRINK_TO_FIT = (
    r"\ifdefined\resizebox\ifdim\wd0>\linewidth"
    r"\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi\usebox0"
)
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


def _latex_text(text: str) -> str:
    return "".join(_LATEX.get(char, char) for char in text)


def _best_cells(table: pd.DataFrame, within: Sequence[str]) -> set[tuple[int, int]]:
    """The row and column of each column's highest value. Published ones do not compete."""
    table = table.reset_index(drop=True)
    ours = table[table["source"] == "ours"] if "source" in table else table
    groups = [rivals for _, rivals in ours.groupby(list(within))] if within else [ours]
    best = set()
    for rivals in (group for group in groups if len(group) > 1):
        for place, (_, column) in enumerate(rivals.items()):
            values = cell_texts(column).str.extract(r"^(-?\d\.\d{3})", expand=False).astype(float)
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
    header, rows, numeric = table_text(table)
    cells = [list(map(_latex_text, row)) for row in rows]
    for row, column in () if best_within is None else _best_cells(table, best_within):
        cells[row][column] = rf"\textbf{{{cells[row][column]}}}"
    escaped = pd.DataFrame(cells, columns=list(map(_latex_text, header)))
    sides = "".join("r" if is_number else "l" for is_number in numeric)
    tables = []
    for first in range(0, max(1, len(escaped)), ROWS_ON_A_PAGE):
        text = "Continued." if first else _latex_text(" ".join([caption, *notes]))
        style = escaped[first : first + ROWS_ON_A_PAGE].style.hide()
        lines = [
            r"\begin{table*}\centering\small",
            rf"\sbox0{{{style.to_latex(column_format=sides, hrules=True).strip()}}}",
            _SHRINK_TO_FIT,
            rf"\caption{{{text}}}",
        ]
        if name and not first:
            lines.append(rf"\label{{tab:{re.sub('[^A-Za-z0-9]+', '-', name)}}}")
        tables.append("\n".join([*lines, "\\end{table*}\n"]))
    return "\n".join(tables)
