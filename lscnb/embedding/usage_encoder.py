"""Turns words in passages into unit vectors and word classes, through the cache."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np
import pandas as pd

from lscnb import cache
from lscnb.embedding.chunks import Span, encode_all
from lscnb.embedding.layers import parse_layers
from lscnb.embedding.models import Model, resolve_model
from lscnb.embedding.recipe import default_recipe
from lscnb.embedding.store import VectorStore
from lscnb.embedding.word_classes import CLASSES, classify, layer_file
from lscnb.errors import LscnbError
from lscnb.settings import Settings
from lscnb.text.passages import window
from lscnb.text.spelling import in_modern_spelling

NO_CLASS = -1
_ARRAYS = ("vectors", "classes")


def to_bytes(vectors: np.ndarray) -> np.ndarray:
    """Quantise to one byte a dimension, which keeps the direction to a cosine of .9999."""
    return np.rint(127 * vectors / abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)


def windows(usages: pd.DataFrame) -> list[Span]:
    """Cut each usage down to a passage around its target."""
    spans = []
    for text, start, end in usages[["context", "start", "end"]].to_numpy().tolist():
        left, right = window(text, start, end)
        spans.append((text[left:right], start - left, end - left))
    return spans


def _modernised(spans: Sequence[Span], language: str | None) -> list[Span]:
    """Put spans into today's spelling, so that "Thür" and "Tür" get the same vector."""
    respell = functools.partial(in_modern_spelling, language=language)
    modern = {text: respell(text) for text in {text for text, _, _ in spans}}
    return [
        (text, start, end)
        if modern[text] == text
        else (modern[text], len(respell(text[:start])), len(respell(text[:end])))
        for text, start, end in spans
    ]


@dataclass(frozen=True, eq=False)
class Embedded:
    """Occurrences of words, each with its `word_class` and its vector."""

    rows: pd.DataFrame
    quantised: np.ndarray  # the vectors, at a byte a dimension

    def __len__(self) -> int:
        return len(self.rows)

    @functools.cached_property
    def vectors(self) -> np.ndarray:
        vectors = self.quantised.astype(np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def take(self, chosen: np.ndarray | pd.Series) -> "Embedded":
        """Select rows by a mask or by positions."""
        chosen = np.asarray(chosen)
        return Embedded(self.rows.iloc[chosen].reset_index(drop=True), self.quantised[chosen])

    def by_word(self) -> Iterator[tuple[str, "Embedded"]]:
        groups = self.rows.groupby("lemma", sort=False).indices
        return ((str(lemma), self.take(rows)) for lemma, rows in groups.items())


@dataclass(frozen=True)
class UsageEncoder:
    model: Model
    device: str = "auto"
    language: str | None = None

    @classmethod
    def of(cls, settings: Settings, language: str | None) -> "UsageEncoder":
        model = resolve_model(settings.model, language, settings.precision)
        return cls(model.on(settings.device), settings.device, language)

    @functools.cached_property
    def _class_layer(self) -> Path | None:
        return layer_file(self.model)

    @functools.cached_property
    def key(self) -> str:
        """What the vectors and classes depend on."""
        layer = self._class_layer and cache.file_key(self._class_layer)
        return cache.content_key(self.model.key, default_recipe(self.model.depth).layers, layer)

    @property
    def _store(self) -> VectorStore:
        return VectorStore(cache.folder("vectors", self.key))

    def _encode(self, spans: list[Span]) -> None:
        """Store each chunk as it is done, so that a killed run resumes."""
        layers = parse_layers(default_recipe(self.model.depth).layers, self.model.depth)
        deepest, with_middle = max(layers.numbers), bool(self._class_layer)
        for rows, block, _ in encode_all(
            self.model, self.device, spans, deepest, with_middle=with_middle
        ):
            vectors = layers.join(block[:, np.array(layers.numbers) - 1])
            classes = np.full(len(rows), NO_CLASS)
            if self._class_layer:
                vectors, classes = classify(self._class_layer, vectors)
            arrays = {"vectors": to_bytes(vectors), "classes": classes.astype(np.int8)}
            self._store.add((spans[row] for row in rows), arrays)

    def stored(self, rows: pd.DataFrame, spans: Sequence[Span]) -> Embedded:
        """Load the rows that have been embedded before. A class that they state is kept."""
        is_found, classes = np.zeros(len(rows), bool), np.full(len(rows), NO_CLASS)
        vectors = np.zeros((len(rows), 0), np.int8)
        for places, arrays in self._store.read(_modernised(spans, self.language), _ARRAYS):
            if not vectors.size:
                vectors = np.zeros((len(rows), arrays[0].shape[1]), np.int8)
            is_found[places] = True
            vectors[places], classes[places] = arrays
        found = pd.Series(np.array([*CLASSES, ""])[classes], rows.index, dtype=str)
        if "word_class" in rows:
            found = rows["word_class"].where(rows["word_class"].fillna("") != "", found)
        return Embedded(rows.assign(word_class=found), vectors).take(is_found)

    def embed(
        self,
        rows: pd.DataFrame,
        spans: Sequence[Span],
        beside: Callable[[np.ndarray], Sequence[Span]] = lambda lacking: (),
    ) -> Embedded:
        """Embed the spans. Words `beside` the lacking ones cost nothing more, and are stored."""
        if len(embedded := self.stored(rows, spans)) < len(rows):
            lacking = self._store.lacks(_modernised(spans, self.language), _ARRAYS)
            wanted = [*compress(spans, lacking), *beside(lacking)]
            self._encode(list(dict.fromkeys(_modernised(wanted, self.language))))
            embedded = self.stored(rows, spans)
        if len(embedded) < len(rows):
            raise LscnbError(f"{self._store.folder} does not keep what is written.")
        return embedded

    def embed_usages(self, usages: pd.DataFrame) -> Embedded:
        return self.embed(usages, windows(usages))
