"""Tells the results that this run computed from those that earlier runs stored."""

import re
from collections.abc import Sequence

import pandas as pd

from lscnb.papers.evaluation.results import COMPUTED, NOT_SELECTED, STORED, Result
from lscnb.plots.style import label
from lscnb.report.grids import STORED_MARK

_ORIGIN = re.compile(
    r"Computed by this run: .*? stored by earlier runs\."
    rf"|({STORED_MARK} |All of this was )?[Ss]tored by [\w ]+, and not computed by this one\."
)


def origins(results: Sequence[Result]) -> list[str]:
    """Give a note on what this run computed, if any of the results is a stored one.

    Examples
    --------
    >>> origins(results)
    []
    >>> origins([*results, lscnb.papers.evaluation.Result("de", "bert", "apd", None, "stored")])
    ['Computed by this run: BERT on toy. All else was stored by earlier runs.']
    """
    if not any(result.status == STORED for result in results):
        return []
    computed: dict[str, dict[str, None]] = {}
    for result in (result for result in results if result.status == COMPUTED):
        computed.setdefault(result.model, {})[result.benchmark] = None
    if not computed:
        return ["All of this was stored by earlier runs, and not computed by this one."]
    which = "; ".join(f"{label(model)} on {' '.join(names)}" for model, names in computed.items())
    if again := {
        r.measure
        for r in results
        if r.status == STORED and r.benchmark in computed.get(r.model, {})
    }:
        which += f", except with {' and '.join(sorted(map(label, again)))}"
    return [f"Computed by this run: {which}. All else was stored by earlier runs."]


def without_origins(notes: Sequence[str]) -> list[str]:
    """Reword notes for a page that only reads stored results, where there is no "this run"."""
    kept = (_ORIGIN.sub("", note).strip() for note in notes)
    return [note.replace(NOT_SELECTED, "not computed yet") for note in kept if note]


def first_computed(cells: pd.DataFrame, keys: Sequence[str] = (), rows: int = 8) -> pd.DataFrame:
    """List the first cells that this run computed. If any were published, list only those.

    Examples
    --------
    >>> first_computed(cells)
      benchmark model measure  ours
    0       toy  BERT     APD   1.0
    1       toy  BERT     PRT   0.8
    """
    fresh = cells[cells["status"] == COMPUTED].dropna(subset="value")
    fresh = (fresh.dropna(subset="published") if fresh["published"].count() else fresh).head(rows)
    table = fresh[["benchmark", "model", "measure", *keys, "value", "published", "difference"]]
    table = table.assign(model=table["model"].map(label), measure=table["measure"].map(label))
    table = table.dropna(axis="columns", how="all").rename(columns={"value": "ours"})
    return table.round(3).replace(-0.0, 0.0).reset_index(drop=True)
