"""How a usage becomes one vector, and how two periods' vectors are compared."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from lscnb.embedding.layers import LayerChoice
from lscnb.errors import unknown


@dataclass(frozen=True)
class Recipe:
    layers: LayerChoice = "last"
    standardise: bool = False
    lemmatise: bool = False  # put the lemma in the target's place before embedding
    measure: str = "apd"

    def __str__(self) -> str:
        return f"{self.measure}, {self.vector_label}"

    def but(self, **parts: Any) -> "Recipe":
        """With those of the parts that are not None replaced."""
        return replace(self, **{name: part for name, part in parts.items() if part is not None})

    @property
    def treatments(self) -> list[str]:
        """What is done to the vectors beyond the paper's settings, in words."""
        applied = {"standardised": self.standardise, "lemma for target": self.lemmatise}
        return [name for name, is_applied in applied.items() if is_applied]

    @property
    def vector_label(self) -> str:
        return ", ".join([str(self.layers), *self.treatments])


PAPER = Recipe()
# Chosen on en, no12 and no23 in the recipe notebook. Revising it would spoil its test on the rest.
RECOMMENDED = Recipe("upper-half", measure="amd")
RECIPES = {"paper": PAPER, "recommended": RECOMMENDED}


def default_recipe(depth: int) -> Recipe:
    """Choose for a user's texts. AMD is left out, since a word's number of usages biases it."""
    return RECOMMENDED.but(measure="apd") if depth == 12 else PAPER


def is_left_open(name: str | None, parts: Mapping[str, Any]) -> bool:
    return name is None and all(part is None for part in parts.values())


def choose_recipe(name: str | None, default: Recipe = PAPER, **parts: Any) -> Recipe:
    """The named recipe with any parts replaced. Parts without a name change the paper's."""
    return default if is_left_open(name, parts) else find_recipe(name or PAPER).but(**parts)


def find_recipe(recipe: str | Recipe) -> Recipe:
    if isinstance(recipe, Recipe):
        return recipe
    if recipe not in RECIPES:
        raise unknown("recipe", recipe, RECIPES)
    return RECIPES[recipe]
