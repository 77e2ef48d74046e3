"""`embed`, and the handle on its result."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, groupby

import numpy as np
import pandas as pd

from lscnb import cache
from lscnb.corpus.usages import check_spans, language_of
from lscnb.embedding.background import background_statistics
from lscnb.embedding.chunks import Span, encode_all
from lscnb.embedding.layers import LayerChoice, parse_layers
from lscnb.embedding.models import Model, resolve_model
from lscnb.embedding.recipe import PAPER, Recipe, find_recipe
from lscnb.embedding.store import VectorStore
from lscnb.errors import LscnbError, count, some, warn
from lscnb.settings import DEFAULT_ENCODER
from lscnb.text.lemmas import bare


@dataclass(frozen=True, eq=False)
class Vectors:
    """A table of usages, and their vectors, which are read from the cache one word at a time."""

    usages: pd.DataFrame = field(repr=False)
    model: Model
    device: str = "auto"
    recipe: Recipe = PAPER

    @property
    def depth(self) -> int:
        return self.model.depth

    @property
    def lemmas(self) -> list[str]:
        return list(self.rows)

    @functools.cached_property
    def rows(self) -> dict[str, np.ndarray]:
        """The positions of each word's usages in the table."""
        groups = self.usages.groupby("lemma", sort=False, observed=True).indices
        return {str(lemma): np.asarray(rows) for lemma, rows in groups.items()}

    @functools.cached_property
    def _columns(self) -> list[np.ndarray]:
        return [self.usages[name].to_numpy() for name in ("context", "start", "end")]

    def _rows_of(self, lemma: str) -> np.ndarray:
        if lemma not in self.rows:
            raise LscnbError(f"There are no usages of {lemma!r}; there are of {some(self.rows)}.")
        return self.rows[lemma]

    def usages_of(self, lemma: str) -> pd.DataFrame:
        return self.usages.iloc[self._rows_of(lemma)]

    def subset(self, usages: pd.DataFrame) -> "Vectors":
        """The same model's vectors for some of the usages."""
        return replace(self, usages=usages)

    def following(self, recipe: Recipe) -> "Vectors":
        """The same usages under another recipe. What that needs is embedded when asked for."""
        return self if recipe == self.recipe else replace(self, recipe=recipe)

    def key(self, lemma: str) -> str:
        """A hash of what the word's vectors depend on, for caching what is made of them."""
        return cache.content_key(self.model.key, self.recipe.standardise, self._spans(lemma))

    def of(self, lemma: str, layers: Sequence[int] | None = None) -> np.ndarray:
        """The word's vectors, in the order of `usages_of`: shape (usages, layers, width).

        `layers` count from 1, and default to all.
        """
        vectors = np.empty(0)
        for places, block in self.blocks(lemma, layers or range(1, self.depth + 1)):
            if not vectors.size:
                vectors = np.empty((len(self.rows[lemma]), *block.shape[1:]), np.float32)
            vectors[places] = block
        return vectors

    def store(self, lemma: str) -> VectorStore:
        """The word's store, which has an array for each layer, named by its number."""
        return VectorStore(cache.folder("vectors", self.model.key, cache.content_key(lemma)))

    def blocks(self, lemma: str, layers: Sequence[int]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The word's vectors a file at a time, with their places among its usages.

        What the cache has lost is embedded again.
        """
        if not all(1 <= layer <= self.depth for layer in layers):
            raise LscnbError(f"The model has layers 1 to {self.depth}, not {some(layers)}.")
        store, spans = self.store(lemma), self._spans(lemma)
        is_unread = np.ones(len(spans), bool)
        for attempt in range(3):  # a file that seemed to hold the rest may prove damaged too
            if attempt:
                self.fill([lemma], self.depth)
            unread = np.flatnonzero(is_unread)
            for places, arrays in store.read([spans[i] for i in unread], list(map(str, layers))):
                is_unread[unread[places]] = False
                yield unread[places], self._treated(np.stack(arrays, axis=1), layers)
            if not is_unread.any():
                return
        raise LscnbError(f"{store.folder} does not keep what is written.")

    def _spans(self, lemma: str) -> list[Span]:
        """What the model reads for each of the word's usages."""
        rows = self._rows_of(lemma)
        spans = zip(*(column[rows].tolist() for column in self._columns), strict=True)
        if not self.recipe.lemmatise:
            return list(spans)
        word = bare(lemma)
        return [(text[:s] + word + text[e:], s, s + len(word)) for text, s, e in spans]

    def _treated(self, block: np.ndarray, layers: Sequence[int]) -> np.ndarray:
        if self.recipe.standardise:
            mean, deviation = background_statistics(self.model, self.device)
            block -= mean[np.array(layers) - 1]
            block /= deviation[np.array(layers) - 1]
        return block

    def missing(self, lemmas: Iterable[str], depth: int) -> list[tuple[str, Span]]:
        """The distinct usages that the cache lacks, each with its lemma."""
        result = []
        for lemma in lemmas:
            spans = list(dict.fromkeys(self._spans(lemma)))
            is_lacking = self.store(lemma).lacks(spans, [str(depth)])
            result += [(lemma, span) for span in compress(spans, is_lacking)]
        return result

    def fill(self, lemmas: Iterable[str], depth: int) -> None:
        """Embed what the cache lacks of these words, down to this layer."""
        missing = self.missing(lemmas, depth)
        spans = [span for _, span in missing]
        for rows, vectors, erased in encode_all(self.model, self.device, spans, depth):
            for lemma, group in groupby(enumerate(rows), key=lambda item: missing[item[1]][0]):
                own = [place for place, _ in group]
                layers = {str(layer + 1): vectors[own, layer] for layer in range(depth)}
                own_spans = (spans[rows[place]] for place in own)
                self.store(lemma).add(own_spans, {"erased": erased[own], **layers})

    def complete(self, depth: int | None = None) -> "Vectors":
        """Embed all that is missing, and warn of targets that the tokenizer drops."""
        self.fill(self.lemmas, depth or self.depth)
        if self.recipe.standardise:
            background_statistics(self.model, self.device)
        dropped = []
        for lemma, rows in self.rows.items():
            is_erased = np.zeros(len(rows), bool)
            for places, (erased,) in self.store(lemma).read(self._spans(lemma), ["erased"]):
                is_erased[places] = erased
            dropped += [f"{lemma} (row {row})" for row in self.usages.index[rows[is_erased]]]
        if dropped:
            warn(
                f"The tokenizer drops the target of {count(len(dropped), 'usage')} or does not "
                f"know it, so its vector comes from the context alone: {some(dropped)}."
            )
        return self


def open_vectors(usages: pd.DataFrame, model: Model, device: str, recipe: Recipe) -> Vectors:
    """A handle on vectors that may not have been computed yet."""
    parse_layers(recipe.layers, model.depth)
    return Vectors(
        usages.assign(lemma=usages["lemma"].astype(str)), model.on(device), device, recipe
    )


def embed(
    usages: pd.DataFrame,
    model: str = DEFAULT_ENCODER,
    *,
    language: str | None = None,
    recipe: str | Recipe = "paper",
    layers: LayerChoice | None = None,
    standardise: bool | None = None,
    lemmatise: bool | None = None,
    device: str = "auto",
    precision: str = "auto",
) -> Vectors:
    """Give each usage one vector per layer: the mean of the sub-words of its target.

    Parameters
    ----------
    usages
        A table with the columns lemma, context, start and end, as `read_usages` returns.
    model
        A catalogue name, a Hugging Face hub id or a folder. A model laid out like XL-LEXEME gets
        that model's treatment: the target is marked, and all tokens are averaged.
    language
        Picks the monolingual model behind "bert". By default, the table's language column.
    recipe
        "paper" or "recommended": the defaults of the next three, and of `change_scores`.
    layers
        The layers that will be scored. The model stops at the deepest of them.
    standardise
        Scale each dimension by its mean and deviation in a fixed background sample.
    lemmatise
        Put the lemma in the target's place, so that inflection and spelling do not count.
    device
        "cpu", "cuda", "mps", or "auto" for the fastest that is present.
    precision
        "auto" is half precision on CUDA, "int8" for a sense encoder on an x86 processor,
        and otherwise "float32". "bfloat16" can be asked for too.

    Examples
    --------
    >>> table = pd.DataFrame({"word": ["bank"], "year": [1850], "sentence": ["By the bank."]})
    >>> embed(lscnb.read_usages(table), model).of("bank").shape  # usages, layers, width
    (1, 4, 32)
    """
    check_spans(usages)
    chosen = find_recipe(recipe).but(layers=layers, standardise=standardise, lemmatise=lemmatise)
    resolved = resolve_model(model, language or language_of(usages), precision)
    deepest = max(parse_layers(chosen.layers, resolved.depth).numbers)
    return open_vectors(usages, resolved, device, chosen).complete(deepest)
