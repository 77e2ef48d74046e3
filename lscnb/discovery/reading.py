"""Turns usages into unit vectors, with one model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from lscnb import cache
from lscnb.data.words import word_spans
from lscnb.discovery.vocabulary import has_content, may_be_name
from lscnb.embedding.chunks import Span, encode_all
from lscnb.embedding.layers import parse_layers
from lscnb.embedding.models import Model, resolve_model
from lscnb.embedding.recipe import PAPER, Recipe, default_recipe
from lscnb.embedding.vectors import open_vectors
from lscnb.measures.graded import unit
from lscnb.measures.scores import word_vectors
from lscnb.progress import progress, silently

BLOCK = 200  # windows in one cache entry
REACH = 8  # words on either side of the target


def window(context: str, start: int, end: int) -> Span:
    """A usage cut down to the words near its target.

    That halves the work, and keeps the long sentences of old texts from counting as a change.
    """
    spans = word_spans(context)
    before = [first for first, last in spans if last <= start]
    after = [last for first, last in spans if first >= end]
    left = before[-REACH] if len(before) > REACH else 0
    right = after[REACH - 1] if len(after) > REACH else len(context)
    return context[left:right], start - left, end - left


def windows(usages: pd.DataFrame) -> list[Span]:
    return [window(*span) for span in usages[["context", "start", "end"]].to_numpy().tolist()]


def other_words(target: Span, language: str | None) -> list[Span]:
    """The content words beside a target."""
    text, start, end = target
    return [
        (text, first, last)
        for first, last in word_spans(text)
        if (last <= start or first >= end)
        and has_content(text[first:last], language)
        and not may_be_name(text[first:last], language)
    ]


@dataclass(frozen=True, eq=False)
class Reading:
    """The words of some windows: each one's `window` by number, and how it is `written`."""

    words: pd.DataFrame
    vectors: np.ndarray

    @property
    def targets(self) -> np.ndarray:
        """The vector of each window's own word."""
        return self.vectors[~self.words["window"].duplicated().to_numpy()].astype(np.float32)


@dataclass(frozen=True)
class Reader:
    model: Model
    device: str = "auto"
    recipe: Recipe = PAPER
    language: str | None = None

    @property
    def key(self) -> tuple[str, str]:
        return self.model.key, str(self.recipe.layers)

    def of(self, usages: pd.DataFrame) -> np.ndarray:
        """A row per usage, read whole. What has been embedded before comes from the cache."""
        vectors = open_vectors(usages, self.model, self.device, self.recipe).complete()
        by_word = [word_vectors(vectors, lemma) for lemma in vectors.lemmas]
        order = np.argsort(np.concatenate(list(vectors.rows.values())))
        return unit(np.concatenate(by_word))[order].astype(np.float32)

    def _encode(self, spans: list[Span]) -> dict[str, np.ndarray]:
        layers = parse_layers(self.recipe.layers, self.model.depth)
        found: dict[int, np.ndarray] = {}
        with silently():
            for rows, block, _ in encode_all(self.model, self.device, spans, max(layers.numbers)):
                joined = layers.join(block[:, np.array(layers.numbers) - 1])
                found |= dict(zip(rows, unit(joined), strict=True))
        return {"vectors": np.array([found[row] for row in range(len(spans))], dtype=np.float16)}

    def read(self, targets: Sequence[Span], label: str = "") -> Reading:
        """One pass over a window gives vectors for its target and for all its other words."""
        by_window = [[target, *other_words(target, self.language)] for target in targets]
        blocks = []
        with progress(total=len(targets), desc=label, unit=" usages", disable=not label) as bar:
            for first in range(0, len(targets), BLOCK):
                spans = [span for own in by_window[first : first + BLOCK] for span in own]
                path = cache.entry("scans", self.key, spans)
                blocks.append(cache.cached_arrays(path, partial(self._encode, spans))["vectors"])
                bar.update(min(BLOCK, len(targets) - first))
        rows = [(n, text[a:b]) for n, own in enumerate(by_window) for text, a, b in own]
        return Reading(pd.DataFrame(rows, columns=["window", "written"]), np.concatenate(blocks))


def open_reader(
    model: str, language: str | None, device: str, precision: str, recipe: Recipe | None = None
) -> Reader:
    """A recipe is for plain models. A sense encoder has one right way to be read."""
    resolved = resolve_model(model, language, precision).on(device)
    recipe = PAPER if resolved.tells_senses else recipe or default_recipe(resolved.depth)
    return Reader(resolved, device, recipe, language)
