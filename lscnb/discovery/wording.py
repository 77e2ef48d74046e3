"""A word's result in plain words, the same in the terminal, the report and the explorers."""

import pandas as pd

from lscnb.discovery.explanation import Explanation
from lscnb.discovery.verdicts import CHANGED, NO_EVIDENCE

VAGUE_DATE = 30  # years; a wider range is given in place of one year


def from_to(word: pd.Series) -> str:
    if word["from"] == word["to"]:
        return f"still “{word['to']}”, in other company"
    return f"from “{word['from']}” to “{word['to']}”"


def date(word: pd.Series) -> str:
    if pd.isna(word["year"]):
        return f"by {word['when']}"
    if word["latest"] - word["earliest"] > VAGUE_DATE:
        return f"between {word['earliest']} and {word['latest']}"
    return f"around {word['year']} ({word['earliest']} to {word['latest']})"


def summary(word: pd.Series) -> str:
    """What happened to a word, and when; or why nothing is said to have."""
    if word["verdict"] == NO_EVIDENCE and pd.notna(word["from"]):
        return f"not proven: perhaps {from_to(word)}, {date(word)}"
    if word["verdict"] != CHANGED:
        return f"{word['verdict']}: {word['reason']}" if word["reason"] else word["verdict"]
    return f"{from_to(word)}, {date(word)}"


def how(explanation: Explanation, names: dict[str, str]) -> str:
    """The counts behind a change."""
    after, before = explanation.is_later.sum(), (~explanation.is_later).sum()
    start = explanation.dates.get("year", explanation.dates["when"])
    return "; ".join(
        f"“{names[sense]}” {move['fate']}: {move['before']} of {before} usages before {start}, "
        f"and {move['after']} of {after} from then on"
        for sense, move in explanation.moves.iterrows()
    )
