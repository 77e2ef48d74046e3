"""Sentences on whether the papers' conclusions hold, for the notebooks and the stored report."""

import pandas as pd

from lscnb.papers.evaluation.published import published_means
from lscnb.plots.style import label

SIZE_MATTERS = "In studies much smaller than the paper's, verdicts change with size and settings."


def ranking_steps(tests: pd.DataFrame) -> str:
    """Give the verdict on each step of a ranking, from the table of `judge_rankings`.

    Examples
    --------
    >>> test = {"above": ["APD"], "below": "PRT", "here": "holds", "difference": 0.1}
    >>> ranking_steps(pd.DataFrame(test))
    'APD over PRT: holds (+0.10 in correlation).'
    """
    return " ".join(
        f"{test.above} over {test.below}: {test.here} ({test.difference:+.2f} in correlation)."
        for test in tests.itertuples()
    )


def published_ranking(cells: pd.DataFrame) -> str:
    """Say how the paper's own values rank APD and PRT on the cells of Table 1 that ran.

    Examples
    --------
    >>> published_ranking(cells)  # the paper has none of these
    ''
    """
    means = published_means(cells, ["apd", "prt"])
    if means.empty:
        return ""
    has_run = cells.dropna(subset="value")["model"].eq("xl-lexeme").any()
    return (
        f"The paper's ranking includes XL-LEXEME{'' if has_run else ', which was not run here'}. "
        "On the models and benchmarks that were tested here, its own published values "
        f"put {label(str(means.idxmax()))} ahead: they average "
        f"{means['apd']:.2f} for APD and {means['prt']:.2f} for PRT."
    )
