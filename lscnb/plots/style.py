"""The house style: fonts, colours, names, and grids of panels."""

import functools
import math
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle
from typing import Any, ParamSpec, TypeVar

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lscnb.embedding.models import MODELS
from lscnb.errors import NotApplicable
from lscnb.measures.graded import MEASURES

P = ParamSpec("P")
F = TypeVar("F", bound=Figure)

_drawing = threading.RLock()  # Matplotlib has one set of settings for all threads

# Okabe and Ito's palette, which people with any common colour blindness can tell apart.
PALETTE = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442"]
GREY, INK = "#B0B0B0", "#222222"
# From Paul Tol's palette, which is as safe.
_LATER_MODELS = ["#117733", "#AA4499", "#999933", "#44AA99", "#CC6677"]
_OTHER_MODELS = ["#332288", "#882255"]
MARKERS = "o^sDvP"

_CJK_FONTS = [
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans SC", "WenQuanYi Micro Hei"),
    *("PingFang SC", "Hiragino Sans GB", "Microsoft YaHei", "SimHei", "Arial Unicode MS"),
]
_LABELS = {name: entry.label for name, entry in (MODELS | MEASURES).items()} | {
    "sota-supervised": "state of the art, supervised",
    "sota-unsupervised": "state of the art, unsupervised",
    "gpt-4": "GPT-4 (authors' recorded answers)",
    "assistant": "the assistant (recorded answers)",
    "human-agreement": "people (Krippendorff's α)",
    "data": "the counts",
    "wic": "WiC",
    "wsi_ari": "ARI",
    "wsi_purity": "inverse purity",
    "wsi_true_purity": "purity",
    "gcd": "GCD",
    "negative": "negative sampling",
    "hierarchical": "hierarchical softmax",
    "ppmi": "PPMI-SVD",
    "best-combination": "best combination",
    "sum-last-4": "sum of the last four",
    "last": "last layer",
}


def label(name: object) -> str:
    """How a model, measure or method is written for readers."""
    return _LABELS.get(str(name), str(name))


def sense_colour(id: str) -> str:
    """A sense's id is its number. Usages of no sense are grey."""
    if not id.isdigit():
        return GREY if id == "other" else "#666666"
    colours = PALETTE + _LATER_MODELS
    return colours[(int(id) - 1) % len(colours)]


def model_colour(model: str) -> str:
    if model in MODELS:
        return dict(zip(MODELS, cycle(PALETTE[:6] + _LATER_MODELS)))[model]
    return _OTHER_MODELS[zlib.crc32(model.encode()) % len(_OTHER_MODELS)]


@functools.cache
def _fonts() -> list[str]:
    """DejaVu Sans, which has Latin, Greek and Cyrillic, then an installed font with Chinese."""

    def installed() -> list[str]:
        return [name for name in _CJK_FONTS if name in font_manager.get_font_names()]

    if not installed():  # Matplotlib's list of fonts may be older than the font
        for path in font_manager.findSystemFonts():
            if "CJK" in path or "wqy" in path:
                font_manager.fontManager.addfont(path)
    return ["DejaVu Sans", *installed()[:1]]


@contextmanager
def house_style() -> Iterator[None]:
    settings: dict[Any, Any] = {
        "font.family": _fonts(),
        "font.size": 9,
        "text.parse_math": False,  # a "$" in someone's word is a dollar sign
        "axes.titlesize": 9.5,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "figure.labelsize": 9.5,
        "legend.frameon": False,
        "savefig.dpi": 130,
        "savefig.facecolor": "white",
        "pdf.fonttype": 42,
        "svg.hashsalt": "lscnb",
    }
    with _drawing, mpl.rc_context(settings):
        yield


def styled(draw: Callable[P, F]) -> Callable[P, F]:
    @functools.wraps(draw)
    def in_style(*args: P.args, **kwargs: P.kwargs) -> F:
        with house_style():
            return draw(*args, **kwargs)

    return in_style


def panels(
    number: int, columns: int = 4, size: tuple[float, float] = (2.7, 2.3), **shared: Any
) -> tuple[Figure, list[Axes]]:
    """A figure with this many panels, each about `size` inches."""
    if number == 0:
        raise NotApplicable("there are no results to draw")
    columns = min(number, columns)
    rows = math.ceil(number / columns)
    inches = max(size[0] * columns + 0.5, 5.5), size[1] * rows + 0.7
    figure = Figure(figsize=inches, layout="constrained")
    axes = list(np.ravel(figure.subplots(rows, columns, squeeze=False, **shared)))
    for spare in axes[number:]:
        spare.remove()
    return figure, axes[:number]


def shared_legend(figure: Figure, columns: int = 5, side: str = "upper") -> None:
    """One legend outside all panels, with each label once."""
    entries = {
        text: handle
        for axes in figure.axes
        for handle, text in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    place: Any = f"outside {side} center"
    figure.legend(entries.values(), entries, loc=place, ncols=columns)
