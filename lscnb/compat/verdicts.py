"""Did a word change more than comparable words did?

Everything drifts between two periods, so "differs at all" is the wrong question. A word's shift
is set against those of control words of similar frequency.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import stats

from lscnb.compat.shift import Shift, interval, measure_shift
from lscnb.data.periods import periods_of
from lscnb.embedding.vectors import Vectors
from lscnb.errors import Unavailable
from lscnb.measures.scores import word_vectors
from lscnb.progress import progress

CHANGED, NO_EVIDENCE, TOO_FEW = "changed", "no evidence", "too few usages"
FEWEST_CONTROLS, NEAREST_CONTROLS = 10, 30
FEWEST_AUTHORS = 3  # in every period, for authors and not documents to be resampled


def find_column(usages: pd.DataFrame, *names: str) -> str | None:
    """The first of these columns that the table has, in any case."""
    present = {str(column).casefold(): column for column in usages}
    return next((present[name.casefold()] for name in names if name.casefold() in present), None)


def source_column(usages: pd.DataFrame) -> str:
    """What is resampled whole: authors if there are enough, else documents, else usages."""
    document = find_column(usages, "document", "doc", "doc_id", "file", "source", "title")
    for column in filter(None, (find_column(usages, "author"), document)):
        known = usages[usages[column] != ""].groupby("period", observed=True)[column].nunique()
        if len(known) == usages["period"].nunique() and known.min() >= FEWEST_AUTHORS:
            return column
    return "id"


@dataclass(frozen=True)
class Method:
    """`source` is the column that is resampled, and `least` the usages needed on each side."""

    source: str = "id"
    least: int = 8
    seed: int = 0

    def sources(self, usages: pd.DataFrame) -> tuple[np.ndarray, pd.Index]:
        """A usage of unknown source stands with its document, or alone."""
        fallback = usages["document" if "document" in usages else "id"]
        return pd.factorize(usages[self.source].where(usages[self.source] != "", fallback))

    def shift(self, usages: pd.DataFrame, vectors: np.ndarray, periods: list[str]) -> Shift | None:
        period = pd.Index(periods).get_indexer(usages["period"].astype(str))
        source = self.sources(usages)[0]
        return measure_shift(
            vectors, period, source, len(periods), least=self.least, seed=self.seed
        )

    def shifts(self, vectors: Vectors) -> dict[str, Shift | None]:
        periods = periods_of(vectors.usages)
        return {
            lemma: self.shift(vectors.usages_of(lemma), word_vectors(vectors, lemma), periods)
            for lemma in progress(vectors.lemmas, desc="Resampling", unit=" words")
        }


def judge(
    shifts: dict[str, Shift | None],
    controls: dict[str, Shift | None],
    frequency: pd.Series,
    false_discovery_rate: float,
) -> pd.DataFrame:
    """A row per word: its verdict, its shift with a 95% interval, and the controls' median.

    z is the shift less that median, over the controls' spread and the word's own standard error
    combined. `q` is its one-sided p-value, adjusted by Benjamini and Hochberg's method.
    """
    usual = pd.Series({word: s.value for word, s in controls.items() if s}, dtype=float)
    if len(usual) < FEWEST_CONTROLS:
        raise Unavailable(
            f"there are {len(usual)} control words with enough usages, and "
            f"{FEWEST_CONTROLS} are needed"
        )
    rows = {}
    for word, shift in shifts.items():
        if shift is not None:
            gaps = np.log(frequency[usual.index] / frequency[word]).abs()
            near = usual[gaps.nsmallest(NEAREST_CONTROLS).index]
            spread = np.hypot(
                stats.median_abs_deviation(near, scale="normal"), np.nanstd(shift.resampled)
            )
            z = (shift.value - near.median()) / max(spread, 1e-12)
            rows[word] = (
                shift.value,
                *interval(shift.resampled),
                near.median(),
                z,
                stats.t.sf(z, len(near) - 1),
            )
    table = pd.DataFrame(
        list(rows.values()),
        index=list(rows),
        columns=["shift", "low", "high", "controls", "z", "q"],
        dtype=float,
    )
    if len(table):
        table["q"] = stats.false_discovery_control(table["q"])
    table = with_verdicts(table.reindex(list(shifts)), false_discovery_rate)
    table = table[["verdict", *table.columns.drop("verdict")]]
    return table.sort_values("z", ascending=False, kind="stable").rename_axis("lemma")


def with_verdicts(table: pd.DataFrame, false_discovery_rate: float) -> pd.DataFrame:
    cases = [table["q"].isna(), table["q"] <= false_discovery_rate]
    return table.assign(verdict=np.select(cases, [TOO_FEW, CHANGED], NO_EVIDENCE))


def carried_by(shift: Shift, usual: float, names: Sequence[str]) -> str:
    """The one source without which over half of the excess over the controls is gone, if any."""
    left = np.nan_to_num(shift.without_source, nan=-np.inf)
    carried = shift.value > usual and left.min() - usual < (shift.value - usual) / 2
    return str(names[left.argmin()]) if carried else ""


def within_groups(
    vectors: Vectors, lemma: str, method: Method, break_at: int, column: str
) -> pd.DataFrame:
    """The shift across the word's break, within each group that has enough usages on both sides."""
    usages, own = vectors.usages_of(lemma), word_vectors(vectors, lemma)
    later = usages["period"].astype(str).isin(periods_of(vectors.usages)[break_at:])
    sides = usages.assign(period=later.map({False: "before", True: "after"}))
    source = "document" if "document" in usages else "id"
    within = replace(method, source=source) if column == method.source else method
    rows = []
    for group, places in usages.groupby(column).indices.items():
        if shift := within.shift(sides.iloc[places], own[places], ["before", "after"]):
            rows.append((group, len(places), shift.value, *interval(shift.resampled)))
    return pd.DataFrame(rows, columns=[column, "usages", "shift", "low", "high"])
