"""Samples that are spread over the writers, drawn in one pass and in bounded memory."""

import hashlib
from collections import Counter
from operator import itemgetter
from typing import Generic, TypeVar

import numpy as np

T = TypeVar("T")


def lot(seed: int, text: str) -> int:
    """A random number that depends on nothing but the seed and the text."""
    return int.from_bytes(hashlib.blake2b(f"{seed} {text}".encode(), digest_size=7).digest())


class Balanced(Generic[T]):
    """Takes one item from each writer, then a second from each, and so on, by their lots."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._held: list[tuple[int, str, T]] = []

    def offer(self, item_lot: int, writer: str, item: T) -> None:
        self._held.append((item_lot, writer, item))
        if len(self._held) > 2 * self.size:
            self._prune()

    def _prune(self) -> None:
        taken: Counter[str] = Counter()
        turns = []
        for entry in sorted(self._held, key=itemgetter(0)):
            turns.append((taken[entry[1]], entry))
            taken[entry[1]] += 1
        self._held = [entry for _, entry in sorted(turns, key=itemgetter(0))[: self.size]]

    def items(self) -> list[T]:
        """In the order of taking, so that the first few are balanced too."""
        self._prune()
        return [item for _, _, item in self._held]


def balanced_order(writers: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The same order for items that are all at hand: their positions, from their writers."""
    shuffled = rng.permutation(len(writers))
    by_writer = shuffled[writers[shuffled].argsort(kind="stable")]
    turns = np.empty(len(writers), dtype=int)
    turns[by_writer] = np.arange(len(writers)) - writers[by_writer].searchsorted(writers[by_writer])
    return shuffled[turns[shuffled].argsort(kind="stable")]
