"""Puts together `found.words`: every word's verdict, its reason and its numbers."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from lscnb.discovery.explanation import OF_SENSE, PHRASE, TOPIC, WORD_CLASS
from lscnb.discovery.frequency_changes import FEWEST_EXPECTED
from lscnb.discovery.word_study import LARGEST_P
from lscnb.settings import Settings

CHANGED, NOT_PROVEN, NEW, VANISHED = "changed", "not proven", "new", "vanished"
NO_EVIDENCE, TOO_LITTLE = "no evidence", "too little evidence"
LISTED = CHANGED, NOT_PROVEN, PHRASE, WORD_CLASS, TOPIC  # the verdicts, in the order of the table
_TEXTS = ["kind", "from", "to", "when", "from_period", "to_period", "word_class", "caution"]
_YEARS = ["year", "earliest", "latest"]
_NUMBERS = [
    "before",
    "after",
    "from_before",
    "from_after",
    "shift",
    "error",
    "score",
    "p",
    "novelty",
]


def _q_values(p: pd.Series, tests: int) -> pd.Series:
    """Give Benjamini and Hochberg's q. Words that were screened and not tested count as p = 1."""
    tested = p.dropna()
    padded = np.concatenate([tested, np.ones(max(0, tests - len(tested)))])
    q = false_discovery_control(padded)[: len(tested)] if len(tested) else []
    return pd.Series(q, tested.index, dtype=float).reindex(p.index)


def verdicts(words: pd.DataFrame, false_discovery_rate: float) -> pd.Series:
    """Decide from each word's `kind`, `p` and `q`."""
    kinds, is_proven = words["kind"].fillna(""), words["q"] <= false_discovery_rate
    is_of_sense = kinds.isin(OF_SENSE)
    cases = {
        CHANGED: is_of_sense & is_proven,
        NOT_PROVEN: is_of_sense,
        **{kind: (kinds == kind) & is_proven for kind in (PHRASE, WORD_CLASS, TOPIC)},
        NO_EVIDENCE: words["p"].notna(),
    }
    return pd.Series(np.select(list(cases.values()), list(cases), TOO_LITTLE), words.index)


def _reasons(words: pd.DataFrame, settings: Settings, unit: str) -> np.ndarray:
    least, is_studied = 2 * settings.min_frequency, words["sampled"] > 0
    parts = "two groups" if settings.by else "two different times"
    cases = {
        "": words["verdict"].isin(LISTED),
        "it is not in the texts": words["occurrences"] == 0,
        "a small first sample showed little change, so it was not tested": words["screened"]
        & ~is_studied,
        f"it has under {least} occurrences": ~is_studied & (words["occurrences"] < least),
        "it was not reached": ~is_studied,
        f"it lacks {settings.min_usages} usages in each of {parts}": words["from_period"] == "",
        f"too few {unit}s use it to tell a change from their styles": words["p"].isna(),
        "chance could give the difference between its usages": words["p"] > LARGEST_P,
        "among so many words, chance could give the difference": words["kind"] != "",
    }
    return np.select(list(cases.values()), list(cases), "its usages differ only a little")


def _mark_new_and_vanished(words: pd.DataFrame, counts: pd.DataFrame, sizes: pd.Series) -> None:
    """A word is new or gone if one end of the texts lacks it against expectation."""
    is_open = ~words["verdict"].isin(LISTED)
    for verdict, step, said in ((VANISHED, -1, "last"), (NEW, 1, "first")):
        ordered = counts.iloc[:, ::step]
        expected = ordered.sum(axis=1) * sizes.iloc[::step].iloc[0] / sizes.sum()
        is_absent = is_open & (ordered.iloc[:, 0] == 0) & (expected >= FEWEST_EXPECTED / 2)
        words.loc[is_absent, "verdict"] = verdict
        period = (ordered > 0).idxmax(axis=1).astype(str)
        words.loc[is_absent, "reason"] = f"it is {said} used in " + period


def word_table(
    rows: Mapping[str, dict[str, Any]],
    counts: pd.DataFrame,
    sizes: pd.Series,
    settings: Settings,
    unit: str,
    screened: pd.Index,
) -> pd.DataFrame:
    """Make the table from the studied words' rows, and every word's `counts` by period."""
    words = pd.DataFrame(list(rows.values()), list(rows))
    words = words.reindex(counts.index, columns=[*_TEXTS, *_YEARS, *_NUMBERS, "sampled"])
    words = words.astype(dict.fromkeys(_TEXTS, object)).fillna(
        dict.fromkeys(_TEXTS, "") | {"sampled": 0}
    )
    words = words.astype(dict.fromkeys(_TEXTS, str) | dict.fromkeys(_YEARS, "Int64"))
    words = words.astype(dict.fromkeys(_NUMBERS, float) | {"sampled": int})
    words = words.assign(occurrences=counts.sum(axis=1), screened=counts.index.isin(screened))
    words["q"] = _q_values(words["p"], max(len(screened), len(rows)))
    words.insert(0, "verdict", verdicts(words, settings.false_discovery_rate))
    words.loc[words["screened"] & (words["sampled"] == 0), "verdict"] = NO_EVIDENCE
    words["reason"] = _reasons(words, settings, unit)
    grades = np.select([words["q"] <= 0.01, words["q"] <= 0.05], ["strong", "moderate"], "weak")
    words["evidence"] = np.where(words["verdict"].isin(set(LISTED) - {NOT_PROVEN}), grades, "")
    if not settings.by:
        _mark_new_and_vanished(words, counts, sizes)
    place = words["verdict"].map({verdict: number for number, verdict in enumerate(LISTED)})
    order = pd.DataFrame({"list": place, "score": -words["score"], "n": -words["occurrences"]})
    return words.loc[order.sort_values(list(order), kind="stable").index].rename_axis("lemma")
