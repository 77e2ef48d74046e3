"""A figure as a file's bytes, or as HTML."""

import base64
import html
import io
import warnings
from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from lscnb.errors import warn
from lscnb.plots.style import house_style

_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def render(figure: Figure, kind: str) -> bytes:
    """A figure as "png", "pdf" or "svg", with the same bytes for the same figure."""
    buffer = io.BytesIO()
    with house_style(), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure.savefig(buffer, format=kind, metadata=_UNDATED.get(kind))
    if any("missing from" in str(warning.message) for warning in caught):
        warn(
            "No installed font has all the characters of a figure. For Chinese, install "
            "Noto Sans CJK."
        )
    return buffer.getvalue()


def embedded(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _links(figure: Figure) -> Iterator[str]:
    """A link over each point that has one. The figure must have been drawn."""
    for points in (own for axes in figure.axes for own in axes.collections):
        for point, url in zip(np.asarray(points.get_offsets()), points.get_urls(), strict=False):
            if url:
                x, y = (points.get_offset_transform() - figure.transFigure).transform(point)
                yield (
                    f'<a class="point" href="{html.escape(url)}" title="Show these usages" '
                    f'style="left:{x:.1%};top:{1 - y:.1%}"></a>'
                )


def image(figure: Figure, description: str, png: bytes | None = None) -> str:
    """A figure as an HTML image."""
    source = embedded(png or render(figure, "png"), "image/png")
    return (
        f'<span class="picture"><img alt="{html.escape(description)}" src="{source}" '
        f'width="{figure.get_figwidth() * 96:.0f}">{"".join(_links(figure))}</span>'
    )
