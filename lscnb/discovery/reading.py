"""Turns words in passages into unit vectors and word classes, with one model."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from lscnb import cache
from lscnb.corpus.passages import window
from lscnb.data.lemmas import bare, in_modern_spelling
from lscnb.embedding.background import background_statistics
from lscnb.embedding.chunks import Span, encode_all
from lscnb.embedding.layers import parse_layers
from lscnb.embedding.models import Model, resolve_model
from lscnb.embedding.passage_store import NO_CLASS, PassageStore, span_keys
from lscnb.embedding.recipe import PAPER, Recipe, default_recipe
from lscnb.embedding.vectors import open_vectors
from lscnb.embedding.word_classes import CLASSES, classify, layer_file
from lscnb.errors import LscnbError
from lscnb.measures.graded import unit
from lscnb.measures.scores import word_vectors


def windows(usages: pd.DataFrame) -> list[Span]:
    """Each usage, cut down to a passage around its target."""
    spans = []
    for text, start, end in usages[["context", "start", "end"]].to_numpy().tolist():
        left, right = window(text, start, end)
        spans.append((text[left:right], start - left, end - left))
    return spans


def _modernised(spans: Sequence[Span], language: str | None) -> list[Span]:
    """An encoder takes "Thür" and "Tür" for two words, so a spelling reform would be a change."""
    respell = functools.partial(in_modern_spelling, language=language)
    modern = {text: respell(text) for text in {text for text, _, _ in spans}}
    return [
        (text, start, end)
        if modern[text] == text
        else (modern[text], len(respell(text[:start])), len(respell(text[:end])))
        for text, start, end in spans
    ]


@dataclass(frozen=True, eq=False)
class Reading:
    """Some occurrences of words, each with its `lemma`, `word_class`, `period` and `passage`."""

    rows: pd.DataFrame
    stored: np.ndarray  # their vectors, as bytes

    def __len__(self) -> int:
        return len(self.rows)

    @functools.cached_property
    def vectors(self) -> np.ndarray:
        return unit(self.stored.astype(np.float32))

    def take(self, chosen: np.ndarray | pd.Series) -> "Reading":
        """By a mask or by positions."""
        chosen = np.asarray(chosen)
        return Reading(self.rows.iloc[chosen].reset_index(drop=True), self.stored[chosen])

    def assign(self, **columns: object) -> "Reading":
        return replace(self, rows=self.rows.assign(**columns))

    def by_word(self) -> Iterable[tuple[str, "Reading"]]:
        groups = self.rows.groupby("lemma", sort=False).indices
        return ((str(lemma), self.take(rows)) for lemma, rows in groups.items())


def joined(readings: Iterable[Reading]) -> Reading:
    first, *others = readings
    filled = [own for own in (first, *others) if len(own)] or [first]
    rows = pd.concat([own.rows for own in filled], ignore_index=True)
    return Reading(rows, np.concatenate([own.stored for own in filled]))


@dataclass(frozen=True)
class Reader:
    model: Model
    device: str = "auto"
    recipe: Recipe = PAPER
    language: str | None = None

    @property
    def _class_layer(self) -> Path | None:
        return layer_file(self.model)

    @property
    def store(self) -> PassageStore:
        layer = self._class_layer and cache.file_key(self._class_layer)
        key = cache.content_key(self.model.key, self.recipe.vector_label, layer)
        return PassageStore(cache.folder("passages", key))

    def of(self, usages: pd.DataFrame) -> np.ndarray:
        """A row per usage, read with its whole context, as `embed` does."""
        vectors = open_vectors(usages, self.model, self.device, self.recipe).complete()
        by_word = [word_vectors(vectors, lemma) for lemma in vectors.lemmas]
        order = np.argsort(np.concatenate(list(vectors.rows.values())))
        return unit(np.concatenate(by_word))[order].astype(np.float32)

    def _encode(self, spans: list[Span]) -> None:
        """Store each chunk as it is done, so that a killed reading resumes."""
        layers, class_layer = parse_layers(self.recipe.layers, self.model.depth), self._class_layer
        store, deepest = self.store, max(layers.numbers)
        chunks = encode_all(self.model, self.device, spans, deepest, with_middle=bool(class_layer))
        for rows, block, _ in chunks:
            if self.recipe.standardise:
                mean, deviation = background_statistics(self.model, self.device)
                block = (block - mean[:deepest]) / deviation[:deepest]
            vectors = layers.join(block[:, np.array(layers.numbers) - 1])
            classes = np.full(len(rows), NO_CLASS)
            if class_layer:
                vectors, classes = classify(class_layer, vectors)
            store.add(span_keys(spans[row] for row in rows), vectors, classes)

    def _as_read(self, rows: pd.DataFrame, spans: Sequence[Span]) -> Sequence[Span]:
        spans = _modernised(spans, self.language)
        if not self.recipe.lemmatise:
            return spans
        words = zip(map(bare, rows["lemma"]), spans, strict=True)
        return [(text[:a] + word + text[b:], a, a + len(word)) for word, (text, a, b) in words]

    def stored(self, rows: pd.DataFrame, spans: Sequence[Span]) -> Reading:
        """Those of the rows that have been read before. A class that they state is kept."""
        is_found, vectors, classes = self.store.load(span_keys(self._as_read(rows, spans)))
        found = pd.Series(np.array([*CLASSES, ""])[classes], rows.index, dtype=str)
        if "word_class" in rows:
            found = rows["word_class"].where(rows["word_class"].fillna("") != "", found)
        return Reading(rows.assign(word_class=found), vectors).take(is_found)

    def read(
        self, rows: pd.DataFrame, spans: Sequence[Span], beside: Sequence[Span] = ()
    ) -> Reading:
        """The words `beside` these cost nothing more, and are stored for later questions."""
        wanted, beside = self._as_read(rows, spans), _modernised(beside, self.language)
        for _ in range(2):  # a file that seemed to hold some may prove damaged
            is_held = self.store.holds(span_keys(wanted))
            missing = [span for span, held in zip(wanted, is_held, strict=True) if not held]
            passages = {text for text, _, _ in missing}
            self._encode(list(dict.fromkeys([*missing, *(s for s in beside if s[0] in passages)])))
            if len(reading := self.stored(rows, spans)) == len(rows):
                return reading
        raise LscnbError(f"{self.store.folder} does not keep what is written.")

    def read_usages(self, usages: pd.DataFrame) -> Reading:
        return self.read(usages, windows(usages))


def open_reader(
    model: str, language: str | None, device: str, precision: str, recipe: Recipe | None = None
) -> Reader:
    """A recipe is for plain models. A sense encoder has one right way to be read."""
    resolved = resolve_model(model, language, precision).on(device)
    recipe = PAPER if resolved.tells_senses else recipe or default_recipe(resolved.depth)
    return Reader(resolved, device, recipe, language)
