"""Puts together `found.words`: each word's own verdict, and how it stands among the others."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from lscnb.discovery.frequency_changes import FEWEST_EXPECTED
from lscnb.senses.verdict import CHANGED, LISTED, NO_EVIDENCE, NOT_PROVEN, TOO_LITTLE, WORD_CLASS
from lscnb.settings import Settings

NEW, VANISHED = "new", "vanished"
STRONG_P, MODERATE_P = 0.001, 0.01
_TEXTS = ["verdict", "kind", "from", "to", "when", "from_period", "to_period", "word_class"]
_TEXTS += ["reason", "caution", "forms"]
_YEARS = ["year", "earliest", "latest"]
_NUMBERS = ["before", "after", "from_before", "from_after", "shift", "error", "score", "p"]
_NUMBERS += ["novelty"]


def _explain_unstudied(words: pd.DataFrame, settings: Settings) -> None:
    least, is_unstudied = 2 * settings.min_frequency, words["verdict"] == ""
    cases = {
        "no usage of it is counted": words["occurrences"] == 0,
        "a small first sample showed little change, so it was not tested": words["screened"],
    }
    reasons = np.select(list(cases.values()), list(cases), f"it has under {least} occurrences")
    words["reason"] = words["reason"].mask(is_unstudied, reasons)
    is_screened = words["screened"] & (words["occurrences"] > 0)
    verdicts = np.where(is_screened, NO_EVIDENCE, TOO_LITTLE)
    words["verdict"] = words["verdict"].mask(is_unstudied, verdicts)


def _mark_new_and_vanished(words: pd.DataFrame, counts: pd.DataFrame, sizes: pd.Series) -> None:
    """Mark the words that the first or the last period lacks, though it should have them."""
    is_open = ~words["verdict"].isin(LISTED)
    for verdict, step, said in ((VANISHED, -1, "last"), (NEW, 1, "first")):
        ordered = counts.iloc[:, ::step]
        expected = ordered.sum(axis=1) * sizes.iloc[::step].iloc[0] / sizes.sum()
        is_absent = is_open & (ordered.iloc[:, 0] == 0) & (expected >= FEWEST_EXPECTED / 2)
        words.loc[is_absent, "verdict"] = verdict
        period = (ordered > 0).idxmax(axis=1).astype(str)
        words.loc[is_absent, "reason"] = f"it is {said} used in " + period


def word_rows(
    rows: Mapping[str, dict[str, Any]],
    counts: pd.DataFrame,
    sizes: pd.Series,
    settings: Settings,
    screened: pd.Index | tuple = (),
) -> pd.DataFrame:
    """Make a row for each word of `counts`, from the `rows` of those that were studied."""
    words = pd.DataFrame(list(rows.values()), list(rows))
    words = words.reindex(counts.index, columns=[*_TEXTS, *_YEARS, *_NUMBERS, "sampled"])
    words[_TEXTS] = words[_TEXTS].astype(object).fillna("").astype(str)
    words = words.astype(dict.fromkeys(_YEARS, "Int64") | dict.fromkeys(_NUMBERS, float))
    words["sampled"] = words["sampled"].fillna(0).astype(int)
    words = words.assign(occurrences=counts.sum(axis=1), screened=counts.index.isin(screened))
    _explain_unstudied(words, settings)
    grades = {"strong": words["p"] <= STRONG_P, "moderate": words["p"] <= MODERATE_P}
    evidence = np.select(list(grades.values()), list(grades), "weak")
    words["evidence"] = np.where(words["verdict"].isin([CHANGED, WORD_CLASS]), evidence, "")
    if not settings.by:
        _mark_new_and_vanished(words, counts, sizes)
    return words.rename_axis("lemma")


def ranked(words: pd.DataFrame, false_discovery_rate: float) -> pd.DataFrame:
    """Add Benjamini and Hochberg's `q` and whether a word `stands_out`, and put the best first.

    Words that were screened and not tested count as p = 1.
    """
    p = words["p"][words["screened"] | (words["sampled"] > 0)]
    q = pd.Series(false_discovery_control(p.fillna(1)) if len(p) else [], p.index, float)
    words = words.assign(q=q.where(p.notna()))
    words["stands_out"] = (words["q"] <= false_discovery_rate) & words["verdict"].isin(LISTED)
    lists = [
        (words["verdict"] == CHANGED) & words["stands_out"],
        words["verdict"].isin([CHANGED, NOT_PROVEN]),
        words["verdict"] == WORD_CLASS,
    ]
    order = pd.DataFrame({"list": np.select(lists, [0, 1, 2], 3), "score": -words["score"]})
    order["rarity"] = -words["occurrences"]
    return words.loc[order.sort_values([*order, "lemma"]).index]


def standing(words: pd.DataFrame, word: str) -> str:
    """Say how a word that changed by its own test stands among all that were tested with it."""
    row, tested = words.loc[word], (words["screened"] | (words["sampled"] > 0)).sum()
    if tested < 2 or row["verdict"] not in (CHANGED, WORD_CLASS):
        return ""
    said = "it stands out" if row["stands_out"] else "chance could give such a result"
    return f"among {tested:,} words, {said} (q = {row['q']:.2g})"
