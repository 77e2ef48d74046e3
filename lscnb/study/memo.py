"""Remembers slow work for as long as a notebook's kernel lives."""

from collections.abc import Callable
from typing import Any, TypeVar

from lscnb.errors import Unavailable

T = TypeVar("T")


class Memo:
    def __init__(self) -> None:
        self._done: dict[tuple, Any] = {}

    def once(self, key: tuple, load: Callable[[], T]) -> T:
        """Load something, or learn that it cannot be had, only once."""
        if key not in self._done:
            try:
                self._done[key] = load()
            except Unavailable as error:
                self._done[key] = error
        if isinstance(self._done[key], Unavailable):
            raise self._done[key]
        return self._done[key]

    def has(self, key: tuple) -> bool:
        return key in self._done

    def forget_failures(self) -> None:
        """Let what could not be had be tried again, as after a lost connection."""
        self._done = {k: v for k, v in self._done.items() if not isinstance(v, Unavailable)}
