"""A word's result in plain words, the same in the terminal, the report and the explorer."""

import pandas as pd

from lscnb.discovery.explanation import OF_SENSE, PHRASE, TOPIC, WORD_CLASS
from lscnb.discovery.frequency_changes import SPELLING
from lscnb.discovery.word_study import OTHER_USAGES
from lscnb.discovery.word_table import LISTED, NOT_PROVEN

VAGUE_DATE = 30  # years; a wider range is given in place of one year


def years(*numbers: int) -> list[str]:
    """Write years, with their eras if any is before Christ."""
    if min(numbers) >= 0:
        return [str(number) for number in numbers]
    return [f"{-number} BC" if number < 0 else f"AD {number}" for number in numbers]


def _date(word: pd.Series) -> str:
    if pd.isna(word["year"]):
        return f", by {word['when']}" if word["when"] else ""
    year, earliest, latest = years(word["year"], word["earliest"], word["latest"])
    if word["latest"] - word["earliest"] > VAGUE_DATE:
        return f", between {earliest} and {latest}"
    return f", around {year} ({earliest} to {latest})"


def summary(word: pd.Series) -> str:
    """Say what happened to a word and when, or why nothing is said to have."""
    if word["verdict"] not in LISTED:
        return f"{word['verdict']}: {word['reason']}"
    old, new = word["from"], word["to"]
    if word["kind"] == TOPIC:
        text = "the same sense, on other topics"
    elif word["kind"] == PHRASE:
        has_fallen = new == OTHER_USAGES
        text = f"“{old}” became rarer" if has_fallen else f"“{new}” became commoner"
    elif word["when"]:
        text = f"from {old} to {new}" if word["kind"] == WORD_CLASS else f"from “{old}” to “{new}”"
    else:  # groups have no order
        text = f"“{old}” in {word['from_period']}, “{new}” in {word['to_period']}"
    return "not proven: perhaps " * (word["verdict"] == NOT_PROVEN) + text + _date(word)


def size(word: pd.Series) -> str:
    """Say which share moved, how far, and between which periods."""
    if not word["to"]:
        return f"{word['from_period']} against {word['to_period']}"
    name, before, after = word[["to", "before", "after"]]
    if word["kind"] == "lost sense" or name == OTHER_USAGES:
        name, before, after = word[["from", "from_before", "from_after"]]
    kind = f"{word['kind']}: " if word["kind"] in OF_SENSE else ""
    whole = f"uses of the {word['word_class']}" if word["word_class"] else "usages"
    return (
        f"{kind}“{name}” has {before:.0%} of {whole} in {word['from_period']}, and "
        f"{after:.0%} in {word['to_period']}"
    )


def details(word: pd.Series) -> str:
    """Say how much changed and how sure that is, for a word that is listed."""
    if word["verdict"] not in LISTED:
        return ""
    evidence = f"{word['evidence']} evidence" if word["evidence"] else NOT_PROVEN
    return f"{size(word)}; {evidence}" + (
        f"; caution: {word['caution']}" if word["caution"] else ""
    )


def _shares(row: pd.Series, of_what: str) -> str:
    return f"{row['before']:.0%} {of_what} in {row['from']}, {row['after']:.0%} in {row['to']}"


def frequency_change(row: pd.Series) -> str:
    if row["kind"] == SPELLING:
        return f"only its spelling changed: it is also written “{row['also_written']}”"
    return f"{row['kind']}: used by " + _shares(row, f"of {row['counted_by']}s")


def company_change(row: pd.Series) -> str:
    return f"“{row['phrase']}”: {_shares(row, 'of its usages')}"
