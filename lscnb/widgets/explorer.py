"""What all explorers share: redrawing, slow work behind a button, plain errors, and saving."""

import html
import itertools
import logging
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import resources
from typing import Any, TypeVar

import ipywidgets as widgets
import matplotlib as mpl
import pandas as pd
from IPython import get_ipython
from matplotlib.figure import Figure

from lscnb.cache import writing
from lscnb.errors import LscnbError, LscnbWarning, NotApplicable, Unavailable, without_arguments
from lscnb.plots.charts import wrapped
from lscnb.plots.images import image, render_all
from lscnb.plots.style import house_style
from lscnb.progress import watching
from lscnb.report.templating import AS_TYPED, parts
from lscnb.study.session import Study

T = TypeVar("T")


@dataclass(frozen=True)
class View:
    """What an explorer shows, and saves. Any `picture` is shown in the figure's place."""

    summary: str
    figure: Callable[[], Figure]
    table: pd.DataFrame
    about: Mapping[str, object]  # the word, model and so on, which every saved file states
    details: str = ""  # HTML, beneath the picture
    sentences: pd.DataFrame | None = None  # those in `details`, if the table lacks them
    picture: str = ""


class Slow(Exception):
    """Raised by a view that needs slow work first. The label goes on the button."""

    def __init__(self, label: str, work: Callable[[], object]) -> None:
        self.label, self.work = label, work


_TRY_AGAIN = Slow("Try again", lambda: None)


def slowly(
    study: Study, key: tuple, label: str, work: Callable[[], T], *, quick: bool = False
) -> T:
    """The result of `work`, which is done once and, unless it is `quick`, only at a click."""
    if quick or study.inputs.memo.has(key):
        return study.inputs.memo.once(key, work)
    raise Slow(label, lambda: study.inputs.memo.once(key, work))


def offer(control: widgets.Dropdown, options: Iterable[Any], preferred: Any = None) -> Any:
    """Give a menu new options, keeping its value if they have it. Returns the value."""
    options, before = tuple(options), control.value
    if options != control.options:
        control.options = options
        values = [option[1] if isinstance(option, tuple) else option for option in options]
        control.value = next(value for value in (before, preferred, *values) if value in values)
    return control.value


def _is_headless() -> bool:
    """papermill and nbconvert tell the kernel that nobody is there to type."""
    kernel = getattr(get_ipython(), "kernel", None)
    return kernel is not None and not kernel.get_parent()["content"].get("allow_stdin", True)


def _paragraph(text: str, kind: str) -> str:
    return f'<p class="{kind} {AS_TYPED}">{html.escape(text)}</p>'


def _captioned_files(view: View) -> dict[str, bytes]:
    """Render a view's figure by format, with its settings and its summary written below it."""
    figure = view.figure()
    about = "; ".join(f"{name}: {value}" for name, value in view.about.items())
    lines = (wrapped(text, figure.get_figwidth() * 72) for text in (about, view.summary))
    with house_style(), mpl.rc_context({"savefig.bbox": "tight"}):
        figure.text(0.01, -0.02, "\n".join(lines), va="top", size=8.5)
        return render_all(figure, for_print=False)


class Explorer(widgets.VBox):
    """Calls `view` whenever one of the controls changes, and shows what it returns."""

    def __init__(
        self,
        study: Study,
        name: str,
        rows: Sequence[Sequence[Any]],
        view: Callable[[], View],
    ) -> None:
        self.study, self.name, self.view = study, name, view
        self.controls = {control.description: control for row in rows for control in row}
        self.shown: View | None = None
        self._slow: Slow | None = None
        self._busy = False
        self.message, self.picture, self.details = (widgets.HTML() for _ in range(3))
        self.start = widgets.Button(button_style="primary")
        self.bar = widgets.FloatProgress(max=1, style={"description_width": "initial"})
        self.save, self.saved = widgets.Button(description="Save figure and table"), widgets.Label()
        style = resources.files(__package__).joinpath("explorer.css").read_text(encoding="utf-8")
        super().__init__(
            [
                widgets.HTML(f"<style>{style}</style>"),
                *(widgets.HBox(row, layout={"flex_flow": "row wrap"}) for row in rows),
                *(self.message, self.start, self.bar, self.picture, self.details),
                widgets.HBox([self.save, self.saved]),
            ]
        )
        self.add_class("lscnb-explorer").add_class(f"explore-{name}")
        for control in self.controls.values():
            control.style.description_width = "initial"
            control.observe(self.redraw, "value")
        self.start.on_click(self._work)
        self.save.on_click(self._save)
        self._offer_buttons()
        if _is_headless():
            self.message.value = _paragraph("Run this cell in JupyterLab to explore.", "summary")
        else:
            self.redraw()

    def _offer_buttons(self) -> None:
        self.bar.layout.display = "none"
        self.start.layout.display = None if self._slow else "none"
        self.save.layout.display = None if self.shown else "none"
        if self._slow:
            self.start.description = self._slow.label

    def _report(self, label: str, done: float, total: float) -> None:
        self.bar.layout.display = None
        self.bar.description, self.bar.value = label, done / total if total else 0

    @contextmanager
    def _answering(self) -> Iterator[None]:
        """Show whatever goes wrong in the block, in place of a view that would be out of date."""
        self._busy, self._slow, self.saved.value = True, None, ""
        self.add_class("busy")
        try:
            with warnings.catch_warnings(record=True) as caught, watching(self._report):
                warnings.simplefilter("always", LscnbWarning)
                yield
            notes = [
                without_arguments(w.message) for w in caught if issubclass(w.category, LscnbWarning)
            ]
            self.details.value += str(parts.notes(dict.fromkeys(notes)))
        except Slow as slow:
            self._slow = slow
            self._clear("")
        except LscnbError as error:
            self.study.inputs.memo.forget_failures()
            text = without_arguments(error)
            if isinstance(error, Unavailable):  # which is worded as a reason, after "because"
                text = f"This cannot be shown, because {text}"
                self._slow = None if isinstance(error, NotApplicable) else _TRY_AGAIN
            self._clear(_paragraph(text, "error"))
        except Exception as error:
            logging.getLogger(__name__).exception("The explorer failed")
            self._clear(_paragraph(f"Something went wrong in lscnb: {error!r}.", "error"))
        finally:
            self._busy = False
            self.remove_class("busy")
            self._offer_buttons()

    def _clear(self, message: str) -> None:
        self.shown, self.message.value = None, message
        self.picture.value = self.details.value = ""

    def _show(self) -> None:
        view = self.view()
        self.picture.value = view.picture or image(view.figure(), view.summary)
        self.shown, self.details.value = view, view.details
        self.message.value = _paragraph(view.summary, "summary")

    def redraw(self, _: object = None) -> None:
        if not self._busy:  # a view may set the options of its own controls
            with self._answering():
                self._show()

    def _work(self, _: object) -> None:
        if slow := self._slow:
            self.start.layout.display = "none"
            self._report("Working", 0, 0)
            with self._answering():
                while slow:  # one click does for all the steps
                    slow.work()
                    try:
                        self._show()
                        slow = None
                    except Slow as following:
                        slow = following

    def _save(self, _: object) -> None:
        if view := self.shown:
            with self._answering():
                folder = self.study.params.folder / "saved"
                paths = (folder / f"{self.name}-{number}.csv" for number in itertools.count(1))
                path = next(path for path in paths if not path.exists())
                self.study.page.save_table(path, view.table.assign(**view.about))
                for kind, content in _captioned_files(view).items():
                    with writing(path.with_suffix(f".{kind}")) as scratch:
                        scratch.write_bytes(content)
                self.saved.value = f"Saved {path}, .png and .pdf"
                if view.sentences is not None and self.study.page.sentences:
                    path = path.with_stem(f"{path.stem}-sentences")
                    self.study.page.save_table(path, view.sentences.assign(**view.about))
                    self.saved.value += f", and {path.name}"
