"""Puts together `found.words`: every word's verdict, its reason and its numbers."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lscnb.discovery import verdicts
from lscnb.discovery.design import Design
from lscnb.discovery.examination import Examined
from lscnb.discovery.explanation import NEW_CLASS
from lscnb.discovery.frequency_changes import FEWEST_EXPECTED
from lscnb.discovery.scan import Sample
from lscnb.discovery.settings import Settings

COLUMNS = [
    *("verdict", "shift", "p", "q", "when", "agreement", "how", "caution", "kind", "from", "to"),
    *("year", "earliest", "latest", "evidence", "reason", "novelty", "occurrences", "sampled"),
    *("forms", "scan", "p_neighbours", "score", "error", "word_class", "before", "after"),
    *("from_period", "to_period", "read"),
]
_TEXTS = ["when", "how", "caution", "kind", "from", "to", "evidence", "from_period", "to_period"]


def _mark_new_and_vanished(
    words: pd.DataFrame, counts: pd.DataFrame, tokens: pd.Series | None
) -> None:
    """A word is new or gone if one end of the texts lacks it against expectation."""
    sizes = np.ones(counts.shape[1]) if tokens is None else tokens.to_numpy()
    is_open = words["from"].isna()
    for verdict, step, said in ((verdicts.VANISHED, -1, "last"), (verdicts.NEW, 1, "first")):
        own = counts.iloc[:, ::step]
        expected = own.sum(axis=1) * sizes[::step][0] / sizes.sum()
        is_absent = is_open & (own.iloc[:, 0] == 0) & (expected >= FEWEST_EXPECTED / 2)
        words.loc[is_absent, "verdict"] = verdict
        words.loc[is_absent, "reason"] = f"it is {said} used in " + (own > 0).idxmax(axis=1).astype(
            str
        )


def _ranked(words: pd.DataFrame) -> pd.DataFrame:
    """Changes of sense, proven or not, then those of word class, then all else; each by score."""
    is_listed = words["from"].notna()
    order = pd.DataFrame(
        {
            "list": (words["kind"] == NEW_CLASS).astype(int).where(is_listed, 2),
            "has_no_senses": words["sampled"] == 0,
            "score": -words["score"],
            "occurrences": -words["occurrences"],
        }
    )
    return words.loc[order.sort_values(list(order), kind="stable").index]


def word_table(
    sample: Sample,
    tests: pd.DataFrame,
    examined: Mapping[str, Examined],
    tokens: pd.Series | None,
    design: Design,
    settings: Settings,
) -> pd.DataFrame:
    lemmas = sample.counts.index
    words = tests.reindex(index=lemmas, columns=COLUMNS).astype(dict.fromkeys(_TEXTS, object))
    words.update(
        pd.DataFrame({lemma: own.change for lemma, own in examined.items()}).T.infer_objects()
    )
    sampled = pd.Series({lemma: len(own.usages) for lemma, own in examined.items()})
    words = words.assign(
        verdict=verdicts.TOO_LITTLE,
        reason="too few of its usages can be compared",
        occurrences=sample.counts.sum(axis=1),
        sampled=sampled.reindex(lemmas, fill_value=0),
        read=sample.reading.rows["lemma"].value_counts().reindex(lemmas, fill_value=0),
        forms=sample.forms.reindex(lemmas, fill_value=""),
        scan=np.nan if sample.first_shifts is None else sample.first_shifts,
    )
    if sample.vocabulary is not None:
        is_rare = (words["read"] == 0) & (words["occurrences"] < 2 * settings.min_frequency)
        words.loc[is_rare, "reason"] = (
            f"it is too rare to read, at under {2 * settings.min_frequency} occurrences"
        )
    rate, changed = settings.false_discovery_rate, tests.index[tests["is_changed"]]
    for lemma, test in tests.drop(changed).iterrows():
        why = verdicts.why_unchanged(test, rate, design.unit_name)
        words.at[lemma, "verdict"], words.at[lemma, "reason"] = why
    words.loc[changed, ["verdict", "reason"]] = verdicts.CHANGED, ""
    words.loc[changed, "evidence"] = tests["q"][changed].map(verdicts.grade)
    if not design.by:
        _mark_new_and_vanished(words, sample.counts, tokens)
    years = dict.fromkeys(["year", "earliest", "latest"], "Int64")
    return _ranked(words).astype(years).rename_axis("lemma")
