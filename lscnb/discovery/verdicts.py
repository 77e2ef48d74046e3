"""The one rule by which a word is called changed, and how sure that is."""

import pandas as pd
from scipy.stats import false_discovery_control

CHANGED, NEW, VANISHED, NO_EVIDENCE, TOO_LITTLE = (
    "changed",
    "new",
    "vanished",
    "no evidence",
    "too little evidence",
)
GRADES = ("strong", "moderate", "weak")
STRONG_Q, MODERATE_Q, LARGEST_P = 0.01, 0.05, 0.05  # the customary levels
LEAST_SHIFT = 0.02  # all words drift; chosen on half of MASC's words


def q_values(p: pd.Series) -> pd.Series:
    """Benjamini and Hochberg's, over all the tests that were made."""
    tested = p.dropna()
    q = false_discovery_control(tested) if len(tested) else []
    return pd.Series(q, tested.index, dtype=float).reindex(p.index)


def is_changed(tests: pd.DataFrame, false_discovery_rate: float) -> pd.Series:
    is_clear = (tests["p"] <= LARGEST_P) & (tests["q"] <= false_discovery_rate)
    return is_clear & (tests["shift"] >= LEAST_SHIFT)


def is_large(tests: pd.DataFrame) -> pd.Series:
    """Whether a shift is worth a look even if it is not proven."""
    return (tests["score"] >= LEAST_SHIFT) & ~(tests["p"] > LARGEST_P)


def grade(q: float) -> str:
    return GRADES[int(q > STRONG_Q) + int(q > MODERATE_Q)]


def why_unchanged(test: pd.Series, false_discovery_rate: float, unit: str) -> tuple[str, str]:
    """The verdict on a word that was compared and is not called changed, and its reason."""
    if pd.isna(test["p"]):
        return TOO_LITTLE, f"too few {unit}s use it to tell a change from their styles"
    if test["p"] > LARGEST_P:
        return NO_EVIDENCE, "chance could give the difference between its usages"
    if test["q"] > false_discovery_rate:
        return NO_EVIDENCE, "among so many words, chance could give the difference in its usages"
    return NO_EVIDENCE, "its usages differ, but only as little as most words' do"
