"""Keeps the vector of every word that was read, by its passage and its place in that.

The key is the passage's text, so other periods, groups and edits of a corpus reuse what was read.
"""

import functools
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lscnb import cache
from lscnb.embedding.chunks import Span

NO_CLASS = -1


def span_keys(spans: Iterable[Span]) -> np.ndarray:
    keys = (cache.stable_hash(f"{start} {end} {text}") for text, start, end in spans)
    return np.fromiter(keys, np.int64)


def to_bytes(vectors: np.ndarray) -> np.ndarray:
    """Only direction counts, and one byte a dimension keeps that to a cosine of .9999."""
    return np.rint(127 * vectors / abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)


@functools.lru_cache(maxsize=1 << 14)
def _keys_in(path: Path) -> np.ndarray:
    """A file is written once, under a name of its own."""
    arrays = cache.load_arrays(path, ["keys"])
    return arrays["keys"] if arrays else np.empty(0, np.int64)


@dataclass(frozen=True)
class PassageStore:
    folder: Path

    def add(self, keys: np.ndarray, vectors: np.ndarray, classes: np.ndarray) -> None:
        arrays = {"keys": keys, "vectors": to_bytes(vectors), "classes": classes.astype(np.int8)}
        cache.save_arrays(self.folder / f"{uuid.uuid4().hex}.safetensors", arrays)

    def _find(self, wanted: np.ndarray) -> Iterator[tuple[Path, np.ndarray, np.ndarray]]:
        """Yield each file that has any of the sorted keys, a mask of its rows, and their places."""
        for path in sorted(self.folder.glob("*.safetensors")) if len(wanted) else []:
            rows = wanted.searchsorted(_keys_in(path)).clip(max=len(wanted) - 1)
            if (is_wanted := wanted[rows] == _keys_in(path)).any():
                yield path, is_wanted, rows[is_wanted]

    def holds(self, keys: np.ndarray) -> np.ndarray:
        wanted, positions = np.unique(keys, return_inverse=True)
        is_found = np.zeros(len(wanted), bool)
        for _, _, rows in self._find(wanted):
            is_found[rows] = True
        return is_found[positions]

    def load(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Which of the keys were found, their vectors as bytes, and their classes."""
        wanted, positions = np.unique(keys, return_inverse=True)
        is_found, classes = np.zeros(len(wanted), bool), np.full(len(wanted), NO_CLASS)
        vectors = np.zeros((len(wanted), 0), np.int8)
        for path, is_wanted, rows in self._find(wanted):
            if (arrays := cache.load_arrays(path)) is None:
                path.unlink(missing_ok=True)  # it is damaged, and its passages are read again
                continue
            if not vectors.size:
                vectors = np.zeros((len(wanted), arrays["vectors"].shape[1]), np.int8)
            is_found[rows] = True
            vectors[rows] = arrays["vectors"][is_wanted]
            classes[rows] = arrays["classes"][is_wanted]
        return is_found[positions], vectors[positions], classes[positions]
