"""lscnb.plots.tables of release 0.1.0, whose LaTeX now has a module of its own."""

from lscnb.report.latex import to_latex
from lscnb.report.markup import AS_TYPED, markdown_text, marked, notes_html, to_html, to_markdown

__all__ = [
    "AS_TYPED",
    "marked",
    "markdown_text",
    "notes_html",
    "to_html",
    "to_latex",
    "to_markdown",
]
