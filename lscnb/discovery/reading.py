"""Turns usages into unit vectors, with one model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

import numpy as np
import pandas as pd

from lscnb import cache
from lscnb.embedding.chunks import Span, encode_all
from lscnb.embedding.layers import parse_layers
from lscnb.embedding.models import Model, resolve_model
from lscnb.embedding.recipe import PAPER, Recipe, default_recipe
from lscnb.embedding.vectors import open_vectors
from lscnb.measures.graded import unit
from lscnb.measures.scores import word_vectors
from lscnb.progress import progress, silently

DEFAULT_ENCODER = "sense-small"
BLOCK = 500  # passages in one cache entry


@dataclass(frozen=True)
class Reader:
    model: Model
    device: str = "auto"
    recipe: Recipe = PAPER

    @property
    def key(self) -> tuple[str, str]:
        return self.model.key, str(self.recipe.layers)

    def of(self, usages: pd.DataFrame) -> np.ndarray:
        """A row per usage. What has been embedded before, in any sample, comes from the cache."""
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

    def in_blocks(self, spans: Sequence[Span], label: str) -> Iterator[np.ndarray]:
        """For a scan, whose thousands of words would make too many files if each had its own."""
        passages = [list(own) for _, own in groupby(spans, key=lambda span: span[0])]
        with progress(total=len(passages), desc=label, unit=" passages") as bar:
            for first in range(0, len(passages), BLOCK):
                block = [span for own in passages[first : first + BLOCK] for span in own]
                path = cache.entry("scans", self.key, block)
                yield from cache.cached_arrays(path, partial(self._encode, block))["vectors"]
                bar.update(min(BLOCK, len(passages) - first))


def open_reader(
    model: str, language: str | None, device: str, precision: str, recipe: Recipe | None = None
) -> Reader:
    """A recipe is for plain models. A sense encoder has one right way to be read."""
    resolved = resolve_model(model, language, precision).on(device)
    if resolved.tells_senses:
        return Reader(resolved, device)
    return Reader(resolved, device, recipe or default_recipe(resolved.depth))
