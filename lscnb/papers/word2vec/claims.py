"""Tests the claims of Hellrich and Hahn (2016) on the tables of a study."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from lscnb.errors import NotApplicable
from lscnb.papers.word2vec.run_summaries import ROW

Verdict = tuple[str, str, str]  # the claim, whether it holds, and the evidence

_NEGATIVE = "training", "negative", "hierarchical"
_CONTINUOUS = "protocol", "continuous", "independent"
_SAME_SAMPLE = "texts", "same sample", "between samples"


def _verdict(claim: str, holds: bool, evidence: str, *, tested: bool = True) -> Verdict:
    if not tested:
        return claim, "not tested", "no analogy could be asked"
    return claim, "holds" if holds else "does not hold", evidence


def _is_higher(claim: str, gaps: pd.Series, share: float = 1) -> Verdict:
    """The claim holds if the gaps are positive on average, and this share of them not negative."""
    gaps = gaps.dropna()
    evidence = (
        f"{gaps.name} is higher in {(gaps > 0).sum()} of {len(gaps)} comparisons; "
        f"the mean difference is {gaps.mean():+.3f}"
    )
    holds = gaps.mean() > 0 and (gaps >= 0).mean() >= share
    return _verdict(claim, holds, evidence, tested=len(gaps) > 0)


def _on_protocols(table: pd.DataFrame) -> Iterator[Verdict]:
    rows = table.set_index(ROW)

    def gaps(column: str, level: str, one: str, other: str) -> pd.Series:
        return rows[column].xs(one, level=level) - rows[column].xs(other, level=level)

    spread, best = np.ptp(rows.filter(like="r@"), axis=1).max(), rows["r@1"].max()
    gain = gaps("accuracy", *_CONTINUOUS).mean()
    yield _verdict(
        "Reliability hardly depends on n",
        spread <= 0.1,
        f"r@1 to r@5 differ by up to {spread:.3f} (limit 0.1)",
    )
    yield _is_higher(
        "Negative sampling is more reliable than hierarchical softmax", gaps("r@1", *_NEGATIVE)
    )
    yield _is_higher("Negative sampling is more accurate", gaps("accuracy", *_NEGATIVE))
    yield _is_higher(
        "Continuous training is mostly more reliable than independent",
        gaps("r@1", *_CONTINUOUS),
        share=0.75,
    )
    yield _verdict(
        "Continuous training is no more accurate",
        gain <= 0.02,
        f"the mean difference in accuracy is {gain:+.3f} (limit +0.02)",
        tested=pd.notna(gain),
    )
    yield _is_higher(
        "Runs on one sample agree more than runs on different samples", gaps("r@1", *_SAME_SAMPLE)
    )
    yield _verdict(
        "Even the best setting often changes a word's nearest neighbour",
        best < 0.75,
        f"the highest r@1 is {best:.3f} (limit 0.75)",
    )


def _on_frequency(table: pd.DataFrame) -> Iterator[Verdict]:
    means = table.pivot(index="percentile", columns="training", values="r@1")
    lead = means["negative"] - means["hierarchical"]
    rare, common = lead.loc[:80].mean(), lead.loc[89:].mean()
    yield _verdict(
        "Negative sampling leads most among words of low and middle frequency",
        rare > max(common, 0),
        f"its lead in r@1 is {rare:+.3f} up to percentile 80, and {common:+.3f} from 89",
    )


def _on_synsets(table: pd.DataFrame) -> Iterator[Verdict]:
    means = table.pivot(index="synsets", columns="training", values="r@1").loc[1:]
    negative, hierarchical = (means.max() - means.min())[["negative", "hierarchical"]]
    yield _verdict(
        "Ambiguity matters less with negative sampling",
        negative < hierarchical,
        f"r@1 spans {negative:.3f} with it, and {hierarchical:.3f} with hierarchical softmax",
    )


def _on_epochs(table: pd.DataFrame) -> Iterator[Verdict]:
    means = table.query("training == 'negative'").set_index("epochs")
    rises, accuracy = means["r@1"].diff().dropna() > 0, means["accuracy"].dropna()
    peak = accuracy.idxmax() if len(accuracy) else None
    yield _verdict(
        "Negative sampling grows more reliable with each epoch",
        rises.all() and len(rises) > 0,
        f"r@1 rises in {rises.sum()} of {len(rises)} steps",
    )
    yield _verdict(
        "Accuracy is highest after two epochs",
        peak == 2,
        f"with negative sampling it is highest after epoch {peak}",
        tested=peak is not None,
    )


_TESTS = {
    "protocols": _on_protocols,
    "by-frequency": _on_frequency,
    "by-synsets": _on_synsets,
    "by-epoch": _on_epochs,
}


def judge_claims(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Give a row for each claim that these tables bear on, with its verdict and the evidence.

    The tables are named "protocols" (the paper's Table 1), "by-frequency", "by-synsets" and
    "by-epoch" (its Figures 2 to 4). Any may be missing.

    Examples
    --------
    >>> published = lscnb.papers.evaluation.hellrich_hahn()
    >>> judge_claims({"protocols": published})["here"].value_counts().to_dict()
    {'holds': 7}
    """
    rows = [row for kind, test in _TESTS.items() if kind in tables for row in test(tables[kind])]
    if not rows:
        raise NotApplicable("none of the experiments gave a result")
    return pd.DataFrame(rows, columns=["claim", "here", "evidence"])
