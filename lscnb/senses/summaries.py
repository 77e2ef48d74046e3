"""A word's verdict in plain words, the same in the terminal, the report and the explorer."""

import pandas as pd

from lscnb.senses.verdict import LISTED, NOT_PROVEN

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


def headline(word: pd.Series) -> str:
    """Say what kind of change a word had and when, or why it is not said to have had one."""
    if word["verdict"] not in LISTED:
        return f"{word['verdict']}: {word['reason']}"
    kind = word["kind"] if word["when"] else "other senses"  # groups have no order
    return "not proven: perhaps " * (word["verdict"] == NOT_PROVEN) + kind + _date(word)


def moves(word: pd.Series) -> list[tuple[str, str]]:
    """Give the sense that fell and the one that rose, each with its shares at the two ends."""
    sides = word[["from", "from_before", "from_after"]], word[["to", "before", "after"]]
    return [(name, f"{before:.0%} to {after:.0%}") for name, before, after in sides if name]


def summary(word: pd.Series) -> str:
    """Put the headline and the moves in one sentence."""
    said = " and ".join(f"“{name}” went from {shares}" for name, shares in moves(word))
    return f"{headline(word)}: {said}" if said else headline(word)


def details(word: pd.Series) -> str:
    """Say what was compared, how sure the verdict is, and what could reverse it."""
    said = []
    if word["verdict"] in LISTED:
        said.append(f"{word['from_period']} against {word['to_period']}")
        said.append(word["reason"] or f"{word['evidence']} evidence")
    return "; ".join(said + [f"caution: {word['caution']}"] * bool(word["caution"]))
