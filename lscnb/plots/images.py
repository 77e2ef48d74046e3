"""A figure as a file's bytes, or as HTML."""

import base64
import html
import io
import warnings

from IPython.display import HTML
from matplotlib.figure import Figure
from matplotlib.text import Text

from lscnb.errors import warn
from lscnb.plots.style import house_style
from lscnb.senses.naming import is_quotation

PRINT_DPI = 300
QUOTES = "Quotes the texts"  # marks a PNG that a report without sentences must leave out
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def _quotes(figure: Figure) -> bool:
    return any(is_quotation(" ".join(text.get_text().split())) for text in figure.findobj(Text))


def render(figure: Figure, kind: str, *, for_print: bool = False) -> bytes:
    """A figure as "png", "pdf" or "svg", with the same bytes for the same figure."""
    buffer = io.BytesIO()
    with house_style(), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        metadata = {QUOTES: "yes"} if kind == "png" and _quotes(figure) else _UNDATED.get(kind)
        figure.savefig(buffer, format=kind, dpi=PRINT_DPI if for_print else None, metadata=metadata)
    if any("missing from" in str(warning.message) for warning in caught):
        warn(
            "No installed font has all the characters of a figure. For Chinese, install "
            "Noto Sans CJK."
        )
    return buffer.getvalue()


def render_all(figure: Figure, *, for_print: bool) -> dict[str, bytes]:
    """Give a figure as PNG and PDF. One for print has a finer PNG, and an SVG too."""
    kinds = ["png", "pdf", "svg"] if for_print else ["png", "pdf"]
    return {kind: render(figure, kind, for_print=for_print) for kind in kinds}


def embedded(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def image(figure: Figure, description: str, png: bytes | None = None) -> str:
    """A figure as an HTML image."""
    source = embedded(png or render(figure, "png"), "image/png")
    return (
        f'<img alt="{html.escape(description)}" src="{source}" '
        f'width="{figure.get_figwidth() * 96:.0f}">'
    )


def shown(figure: Figure, description: str = "A figure") -> HTML:
    """A figure in the house style, for a notebook's cell to end in."""
    return HTML(image(figure, description))
