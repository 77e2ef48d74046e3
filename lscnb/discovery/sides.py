"""The tokens of the two sides of a comparison, for the changes that are found by counting."""

import numpy as np
import pandas as pd

from lscnb.discovery.vocabulary import Vocabulary
from lscnb.senses.design import MIDDLE, Design, with_units

STRETCH = 2000  # words that stand in for an author where documents are too few: a short speech
FEWEST_AT_AN_END = 8  # with fewer, even a word that all of them took up could be chance


def sided_tokens(
    vocabulary: Vocabulary, design: Design, sides: np.ndarray
) -> tuple[str, dict[str, pd.DataFrame], str]:
    """A subquery of the studied tokens with their `lemma`, `side` and `unit`.

    With it come the tables that it needs, and the name of the unit.
    """
    documents = vocabulary.index.documents
    units = with_units(documents)
    units = units.assign(id=documents["id"], side=sides[units["period"]])
    units = units[units["side"] != MIDDLE]
    # One author who wrote at both ends is one voice at each, so there may be fewer than in a test.
    is_enough = units.groupby("side")[["author", "document"]].nunique().min() >= FEWEST_AT_AN_END
    choices = ["author", "document"] if design.unit_name == "author" else ["document"]
    name = next((choice for choice in choices if is_enough[choice]), f"{STRETCH:,}-word part")
    unit = f"units.{name}" if name in choices else f"place // {STRETCH}"
    source = f"""(
        SELECT place, sentence, after, type, lemma, side, {unit} AS unit
        FROM stored_tokens t JOIN studied USING (type) JOIN units ON units.id = t.document
        WHERE sentence NOT IN (FROM reprints)
    )"""
    studied = vocabulary.lemma_of.rename("lemma").reset_index()
    return source, {"studied": studied, "units": units}, name
