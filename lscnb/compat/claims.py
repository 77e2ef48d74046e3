"""The claims of Hellrich and Hahn (2016), each put to the numbers at hand."""

import pandas as pd

from lscnb.word2vec.run_summaries import RANKS, ROW

Claim = dict[str, str]


def _claim(claim: str, holds: bool | None, evidence: str) -> Claim:
    if holds is None:
        return {"claim": claim, "here": "not tested", "evidence": "no analogy could be asked"}
    return {"claim": claim, "here": "holds" if holds else "does not hold", "evidence": evidence}


def _higher(claim: str, gaps: pd.Series, share: float = 1) -> Claim:
    """Holds if the gaps are positive on average, and this share of them is not negative."""
    gaps = gaps.dropna()
    return _claim(
        claim,
        gaps.mean() > 0 and (gaps >= 0).mean() >= share if len(gaps) else None,
        f"{gaps.name} is higher in {(gaps > 0).sum()} of {len(gaps)} comparisons; "
        f"the mean difference is {gaps.mean():+.3f}",
    )


def of_table(table: pd.DataFrame) -> list[Claim]:
    rows = table.set_index(ROW)

    def gap(level: str, one: str, other: str, column: str = "r@1") -> pd.Series:
        return rows[column].xs(one, level=level) - rows[column].xs(other, level=level)

    spread = (rows[RANKS].max(axis=1) - rows[RANKS].min(axis=1)).max()
    gain = gap("protocol", "continuous", "independent", "accuracy").mean()
    return [
        _claim(
            "Reliability hardly depends on n",
            spread <= 0.1,
            f"r@1 to r@5 differ by up to {spread:.3f} (limit 0.1)",
        ),
        _higher(
            "Negative sampling is more reliable than hierarchical softmax",
            gap("training", "negative", "hierarchical"),
        ),
        _higher(
            "Negative sampling is more accurate",
            gap("training", "negative", "hierarchical", "accuracy"),
        ),
        _higher(
            "Continuous training is mostly more reliable than independent",
            gap("protocol", "continuous", "independent"),
            share=0.75,  # as in the published table
        ),
        _claim(
            "Continuous training is no more accurate",
            None if pd.isna(gain) else gain <= 0.02,
            f"the mean difference in accuracy is {gain:+.3f} (limit +0.02)",
        ),
        _higher(
            "Runs on one sample agree more than runs on different samples",
            gap("texts", "same sample", "between samples"),
        ),
        _claim(
            "Even the best setting often changes a word's nearest neighbour",
            rows["r@1"].max() < 0.75,
            f"the highest r@1 is {rows['r@1'].max():.3f} (limit 0.75)",
        ),
    ]


def of_frequency(means: pd.DataFrame) -> list[Claim]:
    table = means.pivot(index="percentile", columns="training", values="r@1")
    lead = table["negative"] - table["hierarchical"]
    rare, common = lead.loc[:80].mean(), lead.loc[89:].mean()
    return [
        _claim(
            "Negative sampling leads most among words of low and middle frequency",
            rare > max(common, 0),
            f"its lead in r@1 is {rare:+.3f} up to percentile 80, and {common:+.3f} from 89",
        )
    ]


def of_ambiguity(means: pd.DataFrame) -> list[Claim]:
    table = means.pivot(index="synsets", columns="training", values="r@1").loc[1:]
    negative, hierarchical = (table.max() - table.min())[["negative", "hierarchical"]]
    return [
        _claim(
            "Ambiguity matters less with negative sampling",
            negative < hierarchical,
            f"r@1 spans {negative:.3f} with it, and {hierarchical:.3f} with hierarchical softmax",
        )
    ]


def of_epochs(means: pd.DataFrame) -> list[Claim]:
    epochs = means[means["training"] == "negative"].set_index("epochs")
    rises, accuracy = epochs["r@1"].diff().dropna() > 0, epochs["accuracy"].dropna()
    peak = accuracy.idxmax() if len(accuracy) else None
    return [
        _claim(
            "Negative sampling grows more reliable with each epoch",
            rises.all() and len(rises) > 0,
            f"r@1 rises in {rises.sum()} of {len(rises)} steps",
        ),
        _claim(
            "Accuracy is highest after two epochs",
            None if peak is None else peak == 2,
            f"with negative sampling it is highest after epoch {peak}",
        ),
    ]
