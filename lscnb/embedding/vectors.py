"""`embed`, and the handle on its result."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np
import pandas as pd

from lscnb.cache import content_key
from lscnb.corpus.usages import check_spans, language_of
from lscnb.embedding.background import background_statistics
from lscnb.embedding.chunks import Span, encode_all
from lscnb.embedding.layers import LayerChoice, parse_layers
from lscnb.embedding.models import Model, resolve_model
from lscnb.embedding.recipe import PAPER, Recipe, find_recipe
from lscnb.embedding.shards import list_shards, usage_keys, word_folder, write_shard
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
        return content_key(self.model.key, self.recipe.standardise, self._spans(lemma))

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

    def blocks(self, lemma: str, layers: Sequence[int]) -> Iterator[tuple[list[int], np.ndarray]]:
        """The word's vectors a shard at a time, with their places among its usages.

        What the cache has lost is embedded again.
        """
        if not all(1 <= layer <= self.depth for layer in layers):
            raise LscnbError(f"The model has layers 1 to {self.depth}, not {some(layers)}.")
        unread: dict[bytes, list[int]] = {}
        for place, key in enumerate(usage_keys(self._spans(lemma))):
            unread.setdefault(key, []).append(place)
        yield from self._read(lemma, unread, layers)
        for _ in range(2):  # a shard that seemed to hold the rest may prove damaged too
            if unread:
                self.fill([lemma], self.depth)
                yield from self._read(lemma, unread, layers)
        if unread:
            raise LscnbError(f"{word_folder(self.model, lemma)} does not keep what is written.")

    def _spans(self, lemma: str) -> list[Span]:
        """What the model reads for each of the word's usages."""
        rows = self._rows_of(lemma)
        spans = zip(*(column[rows].tolist() for column in self._columns), strict=True)
        if not self.recipe.lemmatise:
            return list(spans)
        word = bare(lemma)
        return [(text[:s] + word + text[e:], s, s + len(word)) for text, s, e in spans]

    def _read(
        self, lemma: str, unread: dict[bytes, list[int]], layers: Sequence[int]
    ) -> Iterator[tuple[list[int], np.ndarray]]:
        """Yield what the cache has, and take it out of `unread`."""
        for shard in list_shards(word_folder(self.model, lemma), max(layers)):
            held = [key for key in shard.rows if key in unread]
            if held and (arrays := shard.read(layers)) is not None:
                rows = [shard.rows[key] for key in held for _ in unread[key]]
                block = np.stack([array[rows] for array in arrays], axis=1)
                if self.recipe.standardise:
                    mean, deviation = background_statistics(self.model, self.device)
                    block -= mean[np.array(layers) - 1]
                    block /= deviation[np.array(layers) - 1]
                yield [place for key in held for place in unread.pop(key)], block

    def missing(self, lemmas: Iterable[str], depth: int) -> list[tuple[str, Span]]:
        """The distinct usages that the cache lacks, each with its lemma."""
        result = []
        for lemma in lemmas:
            shards = list_shards(word_folder(self.model, lemma), depth)
            stored = {key for shard in shards for key in shard.rows}
            spans = list(dict.fromkeys(self._spans(lemma)))
            keys = usage_keys(spans)
            result += [(lemma, s) for s, key in zip(spans, keys, strict=True) if key not in stored]
        return result

    def fill(self, lemmas: Iterable[str], depth: int) -> None:
        """Embed what the cache lacks of these words, down to this layer."""
        missing = self.missing(lemmas, depth)
        spans = [span for _, span in missing]
        for rows, vectors, erased in encode_all(self.model, self.device, spans, depth):
            for lemma, group in groupby(enumerate(rows), key=lambda item: missing[item[1]][0]):
                in_group = [place for place, _ in group]
                keys = usage_keys(spans[rows[place]] for place in in_group)
                write_shard(
                    word_folder(self.model, lemma), keys, vectors[in_group], erased[in_group]
                )

    def complete(self, depth: int | None = None) -> "Vectors":
        """Embed all that is missing, and warn of targets that the tokenizer drops."""
        self.fill(self.lemmas, depth or self.depth)
        if self.recipe.standardise:
            background_statistics(self.model, self.device)
        dropped = []
        for lemma in self.lemmas:
            shards = list_shards(word_folder(self.model, lemma), 1)
            if erased := set().union(*(shard.erased for shard in shards)):
                lost = [key in erased for key in usage_keys(self._spans(lemma))]
                dropped += [f"{lemma} (row {row})" for row in self.usages_of(lemma).index[lost]]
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
