"""A word's result in plain words, the same in the terminal, the report and the explorer."""

from collections.abc import Mapping, Sequence

import pandas as pd

from lscnb.discovery.explanation import NEW_CLASS, Explanation
from lscnb.discovery.frequency_changes import SPELLING
from lscnb.discovery.verdicts import CHANGED

VAGUE_DATE = 30  # years; a wider range is given in place of one year


def small(number: float) -> str:
    """A p or a q, which is never 0."""
    return "below 0.001" if number < 0.001 else f"{number:.2g}"


def years(*numbers: int) -> list[str]:
    """With their eras, if any is before Christ."""
    if min(numbers) >= 0:
        return [str(number) for number in numbers]
    return [f"{-number} BC" if number < 0 else f"AD {number}" for number in numbers]


def date(word: pd.Series) -> str:
    if pd.isna(word["year"]):
        return f"by {word['when']}"
    year, earliest, latest = years(word["year"], word["earliest"], word["latest"])
    if word["latest"] - word["earliest"] > VAGUE_DATE:
        return f"between {earliest} and {latest}"
    return f"around {year} ({earliest} to {latest})"


def from_to(word: pd.Series) -> str:
    """Periods give a date. Groups have none, and are named."""
    if pd.isna(word["when"]):
        return f"“{word['from']}” in {word['from_period']}, “{word['to']}” in {word['to_period']}"
    return f"from “{word['from']}” to “{word['to']}”, {date(word)}"


def size(word: pd.Series) -> str:
    """How much changed, in terms that a reader can picture."""
    if pd.isna(word["after"]):
        return "within one sense"
    if word["kind"] == NEW_CLASS:
        whole = f"as {word['word_class'].split()[-1]}"
    else:
        whole = f"of the {word['word_class']}" if word["word_class"] else ""
    return f"{word['before']:.0%} to {word['after']:.0%} of usages {whole}".strip()


def summary(word: pd.Series) -> str:
    """What happened to a word, and when; or why nothing is said to have."""
    if word["verdict"] == CHANGED:
        return from_to(word)
    if pd.notna(word["from"]):
        return f"not proven: perhaps {from_to(word)}"
    return f"{word['verdict']}: {word['reason']}" if word["reason"] else word["verdict"]


def how(moved: Explanation, names: Mapping[str, str], periods: Sequence[str]) -> str:
    """The counts behind a change."""
    before, after = moved.shares["before"].sum(), moved.shares["after"].sum()
    return "; ".join(
        f"“{names[sense]}” {own['fate']}: {own['before']} of {before} usages in {periods[0]}, "
        f"and {own['after']} of {after} in {periods[1]}"
        for sense, own in moved.shares[moved.shares["fate"] != ""].iterrows()
    )


def _shares(row: pd.Series, of_what: str) -> str:
    return f"{row['before']:.0%} {of_what} in {row['from']}, {row['after']:.0%} in {row['to']}"


def frequency_change(row: pd.Series, unit: str) -> str:
    if row["kind"] == SPELLING:
        return f"only its spelling changed: it is also written “{row['also_written']}”"
    return f"{row['kind']}: used by {_shares(row, f'of {unit}s')}"


def company_change(row: pd.Series) -> str:
    return f"“{row['phrase']}”: {_shares(row, 'of its usages')}"
