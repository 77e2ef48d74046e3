"""The package's exceptions and warnings, and the wording they share."""

import difflib
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar


class LscnbError(Exception):
    """Something the user can put right; the message says what and where."""


class Unavailable(LscnbError):
    """A model, data set or service cannot be had here. Studies report it as "not run"."""


class NotApplicable(Unavailable):
    """There is nothing to compute, as when a benchmark has no judgments. Not an error if strict."""


class LscnbWarning(UserWarning):
    """The work went on, but not quite as asked."""


class InputWarning(LscnbWarning):
    """Input was repaired, left out, or read in one of several possible ways."""


class TooFewUsagesWarning(LscnbWarning):
    """A word has too few usages in a period for a score, or for a trustworthy one."""


class NewModelWarning(LscnbWarning):
    """Words that were judged beside one model are now sorted with another."""


class ConvergenceWarning(LscnbWarning):
    """Clustering stopped at its iteration limit."""


class UndefinedResultWarning(LscnbWarning):
    """A statistic has no value for these data, and is NaN."""


# The standard library's filters are global, and so cannot serve two threads.
_records: ContextVar[tuple[list[str], ...]] = ContextVar("records", default=())
_is_muted = ContextVar("is_muted", default=False)


def warn(message: str, category: type[LscnbWarning] = InputWarning) -> None:
    for record in _records.get():
        record.append(message)
    if not _is_muted.get():
        warnings.warn(message, category, stacklevel=3)


@contextmanager
def recording() -> Iterator[list[str]]:
    """Yield a list that receives the block's warnings, which are still given."""
    messages: list[str] = []
    token = _records.set((*_records.get(), messages))
    try:
        yield messages
    finally:
        _records.reset(token)


@contextmanager
def muted() -> Iterator[None]:
    """Give none of the block's warnings. Only a recording inside the block hears them."""
    tokens = _is_muted.set(True), _records.set(())
    try:
        yield
    finally:
        _is_muted.reset(tokens[0])
        _records.reset(tokens[1])


def some(items: Iterable[object], limit: int = 8, between: str = ", ") -> str:
    """List the first few items and count the rest."""
    names = [str(item) for item in items]
    rest = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return between.join(names[:limit]) + rest


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def leave_out(name: str, noun: str, faults: Sequence[LscnbError], sound: int) -> None:
    """Name the rows or files that cannot be used. If they are half or more, refuse the whole."""
    if faults and len(faults) >= sound:
        others = f" {count(len(faults) - 1, f'other {noun}')} failed too." if faults[1:] else ""
        raise LscnbError(f"{faults[0]}{others}")
    if faults:
        warn(f"{name}: left out {count(len(faults), noun)}. {some(faults, 20, ' ')}")


def nearest(name: str, valid: Iterable[str], cutoff: float = 0.5) -> str | None:
    matches = difflib.get_close_matches(name.lower(), list(valid), n=1, cutoff=cutoff)
    return matches[0] if matches else None


def unknown(kind: str, name: object, valid: Iterable[str]) -> LscnbError:
    """The error for a name that is not among `valid`, with the nearest one that is."""
    valid = list(valid)
    match = nearest(str(name), valid)
    hint = f"Did you mean {match!r}?" if match else f"Choose from {some(valid, 20)}."
    return LscnbError(f"Unknown {kind} {name!r}. {hint}")


def without_arguments(message: object) -> str:
    """Make a sentence of a message, without the advice that only a programmer could follow."""
    text = re.sub(r" Or give \w+=.*", "", str(message))
    return text if text.endswith((".", "?")) else f"{text}."
