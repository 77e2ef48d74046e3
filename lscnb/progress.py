"""Progress bars: text on stderr, or reports to a widget."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any

from tqdm import tqdm

Report = Callable[[str, float, float], None]

_watcher: ContextVar[Report | None] = ContextVar("watcher", default=None)


class _Watched(tqdm):
    def __init__(self, report: Report, *arguments: Any, **options: Any) -> None:
        self.report = report
        super().__init__(*arguments, **options)

    def refresh(self, *_: Any, **__: Any) -> None:
        """Report without tqdm's lock, which a report that raises would never release."""
        self.report(self.desc, self.n, self.total or 0)


@contextmanager
def watching(report: Report) -> Iterator[None]:
    """Within the block, progress goes to `report(label, done, total)` and not to stderr."""
    token = _watcher.set(report)
    try:
        yield
    finally:
        _watcher.reset(token)


def silently() -> AbstractContextManager[None]:
    """For work that is one step of a longer task, which has its own progress bar."""
    return watching(lambda *_: None)


def announce(text: str) -> None:
    """Give the user an early result. A watcher gets it with -1 done."""
    if report := _watcher.get():
        report(text, -1, 0)
    else:
        tqdm.write(text, file=sys.stderr)


def progress(items: Iterable[Any] | None = None, **options: Any) -> tqdm:
    """A text progress bar on stderr that stays silent for quick work and is sparing in logs."""
    if report := _watcher.get():
        return _Watched(report, items, delay=0.3, mininterval=0.2, file=io.StringIO(), **options)
    interval = 0.2 if sys.stderr.isatty() else 5
    return tqdm(items, delay=2, mininterval=interval, leave=False, **options)
