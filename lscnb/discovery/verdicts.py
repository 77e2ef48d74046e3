"""The one rule by which a word is called changed, and how sure that is."""

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

CHANGED, NEW, VANISHED, NO_EVIDENCE, TOO_LITTLE, NOT_EXAMINED = VERDICTS = (
    "changed",
    "new",
    "vanished",
    "no evidence",
    "too little evidence",
    "not examined",
)
STRONG, MODERATE, WEAK = GRADES = ("strong", "moderate", "weak")
STRONG_Q, MODERATE_Q = 0.005, 0.05
STRONG_P, MODERATE_P, LARGEST_P = 0.001, 0.01, 0.05
LEAST_SIZE = 0.03  # all words drift; chosen on en, no12 and no23


def q_values(p: pd.Series, scanned: int = 0) -> pd.Series:
    """Benjamini and Hochberg's. A scanned word that was no lead counts as a test that failed.

    That allows for the scan's having chosen the leads on the same texts.
    """
    tested = p.dropna()
    padded = np.pad(tested, (0, max(0, scanned - len(tested))), constant_values=1)
    q = false_discovery_control(padded)[: len(tested)] if len(tested) else []
    return pd.Series(q, tested.index, dtype=float).reindex(p.index)


def either(p: pd.Series, other: pd.Series) -> pd.Series:
    """The p of one of two tests passing, by Bonferroni's rule, where a word has had both."""
    other = other.reindex(p.index)
    return (2 * np.minimum(p, other)).clip(upper=1).where(other.notna(), p)


def size(words: pd.DataFrame) -> pd.Series:
    """How large each word's change is: the mean of its shift and its novelty."""
    return words.reindex(columns=["shift", "novelty"]).mean(axis=1)


def is_changed(words: pd.DataFrame, false_discovery_rate: float) -> pd.Series:
    is_clear = (words["p"] <= LARGEST_P) & (words["q"] <= false_discovery_rate)
    return is_clear & (size(words) >= LEAST_SIZE)


def stands_out(words: pd.DataFrame) -> pd.Series:
    """Whether a word would be called changed, with some confidence, if it were the only one."""
    return (words["p"] <= MODERATE_P) & (size(words) >= LEAST_SIZE)


def grade(p: float, q: float, has_caution: bool) -> str:
    """The encoder's p must bear out q, which may rest on the counts. A caution costs a grade."""
    doubt = max(int(q > STRONG_Q) + int(q > MODERATE_Q), int(p > STRONG_P) + int(p > MODERATE_P))
    return GRADES[min(2, doubt + has_caution)]


def why_unchanged(word: pd.Series, false_discovery_rate: float) -> tuple[str, str]:
    """The verdict on a word that is not called changed, and its reason."""
    if pd.isna(word["p"]):
        return TOO_LITTLE, "too few usages or documents to compare two times"
    if word["p"] > LARGEST_P or word["q"] > false_discovery_rate:
        return NO_EVIDENCE, "chance could give the difference between its earlier and later usages"
    return NO_EVIDENCE, "its earlier and later usages differ, but only as little as most words' do"
