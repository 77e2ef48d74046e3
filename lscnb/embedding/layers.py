"""Which layers of a model make up a vector, and how they are joined."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from lscnb.errors import LscnbError

_SPELLING = re.compile(r"(sum|concat):(\d{1,3}(?:-\d{1,3})?(?:,\d{1,3}(?:-\d{1,3})?)*)")

# Sums that mean the same in a model of any depth.
NAMED: dict[str, Callable[[range], range]] = {
    "last": lambda layers: layers[-1:],
    "last-four": lambda layers: layers[-4:],
    "upper-half": lambda layers: layers[len(layers) // 2 :],
    "middle": lambda layers: layers[len(layers) // 3 : len(layers) - len(layers) // 3],
    "all": lambda layers: layers,
}


@dataclass(frozen=True)
class Layers:
    """Layers counted from 1, summed or concatenated."""

    numbers: tuple[int, ...]
    concatenated: bool = False

    def __str__(self) -> str:
        listed = ",".join(map(str, self.numbers))
        if len(self.numbers) == 1:
            return listed
        return f"{'concat' if self.concatenated else 'sum'}:{listed}"

    def join(self, vectors: np.ndarray) -> np.ndarray:
        """(usages, these layers, width) becomes (usages, features), in double precision."""
        if self.concatenated:
            return vectors.reshape(len(vectors), -1).astype(float)
        return vectors.sum(axis=1, dtype=float)


LayerChoice = int | str | Layers


def parse_layers(choice: LayerChoice, depth: int | None = None) -> Layers:
    """Read 12, "last", "sum:9-12" or "concat:4,5,6,11". Without `depth`, check the spelling."""
    text = str(choice).lower().replace(" ", "").replace("–", "-")
    numbers: list[int] = []
    if text in NAMED:
        numbers = list(NAMED[text](range(1, (depth or 12) + 1)))
    elif re.fullmatch(r"\d{1,3}", text):
        numbers = [int(text)]
    elif match := _SPELLING.fullmatch(text):
        spans = [[int(end) for end in part.split("-")] for part in match[2].split(",")]
        if all(span[0] <= span[-1] for span in spans):
            numbers = [n for span in spans for n in range(span[0], span[-1] + 1)]
    if not numbers or len(set(numbers)) < len(numbers):
        raise LscnbError(
            f"Cannot read the layers {choice!r}. Write 12, sum:9-12 or concat:4,5,6,11, "
            f"naming no layer twice, or one of {', '.join(NAMED)}."
        )
    if min(numbers) < 1 or (depth and max(numbers) > depth):
        limit = f", and the model has {depth}" if depth else ""
        raise LscnbError(f"There is no such layer as in {choice!r}: layers count from 1{limit}.")
    return Layers(tuple(sorted(numbers)), text.startswith("concat") and len(numbers) > 1)


def single_layers(depth: int) -> list[Layers]:
    """Each layer of a model, as a choice of its own.

    Examples
    --------
    >>> [str(choice) for choice in single_layers(3)]
    ['1', '2', '3']
    """
    return [Layers((layer,)) for layer in range(1, depth + 1)]


def last_four(depth: int) -> Layers:
    return parse_layers("last-four", depth)


def sweep_choices(depth: int, sizes: Sequence[int], sample: int | None, seed: int) -> list[Layers]:
    """A study's combinations, with the sum of the last four whether or not it was drawn.

    Examples
    --------
    >>> [str(choice) for choice in sweep_choices(5, [5], sample=None, seed=0)]
    ['sum:1,2,3,4,5', 'concat:1,2,3,4,5', 'sum:2,3,4,5']
    """
    return [*layer_combinations(depth, sizes, sample=sample, seed=seed), last_four(depth)]


def layer_combinations(
    depth: int, sizes: Sequence[int] = (2, 3, 4), *, sample: int | None = None, seed: int = 0
) -> list[Layers]:
    """Every subset of these sizes, summed and concatenated; or a seeded sample of them."""
    subsets = (s for size in sorted(set(sizes)) for s in combinations(range(1, depth + 1), size))
    every = [Layers(subset, concatenated) for subset in subsets for concatenated in (False, True)]
    if sample is None or sample >= len(every):
        return every
    return [every[i] for i in sorted(np.random.default_rng(seed).permutation(len(every))[:sample])]
