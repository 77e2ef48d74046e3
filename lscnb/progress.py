"""Progress bars: text on stderr, or reports to a widget."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, cast

from tqdm import tqdm

Report = Callable[[str, float, float], None]

_watcher: ContextVar[Report | None] = ContextVar("watcher", default=None)
_is_silent = ContextVar("is_silent", default=False)


class _Watched(tqdm):
    def __init__(self, report: Report, *arguments: Any, **options: Any) -> None:
        self.report = report
        super().__init__(*arguments, **options)

    def refresh(self, *_: Any, **__: Any) -> None:
        """Report without tqdm's lock, which a report that raises would never release."""
        if not self.disable:
            self.report(self.desc, self.n, self.total or 0)


@contextmanager
def watching(report: Report) -> Iterator[None]:
    """Within the block, progress goes to `report(label, done, total)` and not to stderr."""
    token = _watcher.set(report)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def silently() -> Iterator[None]:
    """Show no bars but a download's, for one step of a longer task that has its own."""
    token = _is_silent.set(True)
    try:
        yield
    finally:
        _is_silent.reset(token)


def announce(text: str) -> None:
    """Give the user an early result. A watcher gets it with -1 done."""
    if report := _watcher.get():
        report(text, -1, 0)
    else:
        tqdm.write(text, file=sys.stderr)


def _bar(report: Report | None, items: Iterable[Any] | None, **options: Any) -> tqdm:
    if report:
        return _Watched(report, items, delay=0.3, mininterval=0.2, file=io.StringIO(), **options)
    interval = 0.2 if sys.stderr.isatty() else 5
    return tqdm(items, delay=2, mininterval=interval, leave=False, **options)


def progress(items: Iterable[Any] | None = None, **options: Any) -> tqdm:
    """A text progress bar on stderr that stays silent for quick work and is sparing in logs."""
    return _bar((lambda *_: None) if _is_silent.get() else _watcher.get(), items, **options)


def download_progress(name: str) -> Callable[..., tqdm]:
    """What huggingface_hub takes as its `tqdm_class`. It may ask for two bars, and one is shown."""
    watcher, bars = _watcher.get(), list[tqdm]()

    def report(label: str, done: float, total: float) -> None:
        with suppress(Exception):  # a watcher stops work by raising, but a download would be lost
            cast(Report, watcher)(label, done, total)

    def make_bar(total: int | None = None, initial: int = 0, **_: Any) -> tqdm:
        label = f"Downloading {name}" + (f" ({total / 1e6:,.0f} MB)" if total else "")
        options = {"total": total, "initial": initial, "unit": "B", "unit_scale": True}
        bars.append(_bar(watcher and report, None, desc=label, disable=bool(bars), **options))
        return bars[-1]

    return make_bar
