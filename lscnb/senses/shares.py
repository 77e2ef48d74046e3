"""The share of each sense in a period or any other group, with an interval.

A random sample that someone has read corrects the shares by post-stratification: of the unread
usages that were sorted into one sense, the share that truly has another is taken to be as among
those of them that were read.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lscnb.corpus.sources import column_named, documents_of
from lscnb.errors import TooFewUsagesWarning, some, warn
from lscnb.measures.proportions import effective_size, wilson
from lscnb.senses.marks import CANNOT_TELL, NOT_COUNTED

FEWEST_CHECKS = 10  # with fewer, one answer moves a share by more than most errors of sorting do
LEAST_RELIABILITY = 0.05  # so that a useless sorting divides by no zero


def draw_weights(usages: pd.DataFrame, is_drawn: np.ndarray) -> np.ndarray:
    """Say how many usages each drawn one stands for. Each period has a draw of its own."""
    periods = usages["period"].to_numpy() if "period" in usages else np.zeros(len(usages))
    return 1 / pd.Series(is_drawn).groupby(periods).transform("mean").clip(lower=1e-12).to_numpy()


@dataclass(frozen=True)
class _Group:
    """The usages of one word in one period or other group."""

    senses: np.ndarray  # as the user said, and otherwise as sorted
    is_known: np.ndarray  # whether the user said
    strata: np.ndarray  # as sorted without a usage's own label
    sources: np.ndarray  # of those; a rule, the assistant and the encoder err in their own ways
    answers: np.ndarray  # empty where a usage was not drawn
    weights: np.ndarray
    documents: np.ndarray

    @property
    def is_corrected(self) -> bool:
        answered = np.sum((self.answers != "") & (self.answers != CANNOT_TELL))
        return bool(answered >= min(FEWEST_CHECKS, len(self.senses)))

    def _reliability(self, sense: str) -> float:
        """Estimate the squared correlation between `senses` and the truth."""
        drawn = self.answers != ""
        is_read, is_sorted = self.answers[drawn] == sense, self.strata[drawn] == sense
        is_constant = is_read.std() * is_sorted.std() == 0
        same = (
            (is_read == is_sorted).all() if is_constant else np.corrcoef(is_read, is_sorted)[0, 1]
        )
        return max(LEAST_RELIABILITY, (drawn.mean() + (1 - drawn.mean()) * max(0, same)) ** 2)

    def _estimate(self, sense: str, unknown_counts_as: bool | None) -> tuple[float, float]:
        """Estimate the share and its variance. With None, unknown answers are left out."""
        is_unknown = self.answers == CANNOT_TELL
        is_drawn = (self.answers != "") & ~(is_unknown & (unknown_counts_as is None))
        is_sense = np.where(is_unknown, bool(unknown_counts_as), self.answers == sense)
        is_open = ~self.is_known & ~is_drawn
        known = np.where(self.is_known, self.senses == sense, is_drawn & is_sense)
        share, variance = known.mean(), 0.0
        for stratum, source in set(zip(self.strata[is_open], self.sources[is_open], strict=True)):
            is_in = (self.strata == stratum) & (self.sources == source)
            part, read = np.mean(is_open & is_in), is_drawn & is_in
            if not read.any():  # nothing shows that the sorting is wrong here, or that it is right
                share, variance = share + part * (stratum == sense), variance + part**2 / 4
                continue
            weights = self.weights[read]
            rate, size = (
                np.average(is_sense[read], weights=weights),
                weights.sum() ** 2 / (weights**2).sum(),
            )
            # Half an answer is added on each side, since a few that agree do not prove a rate of 0.
            smoothed = (rate * size + 0.5) / (size + 1)
            spread = part**2 / size + part / len(self.senses)
            share, variance = share + part * rate, variance + smoothed * (1 - smoothed) * spread
        return min(1.0, share), variance

    def _bound(self, sense: str, size: float, *, upper: bool) -> float:
        """Give one end of a share's interval, with each unknown answer counted toward that end."""
        share, variance = self._estimate(sense, upper)
        drawn = np.sum(self.answers != "")
        smoothed = (share * drawn + 0.5) / (drawn + 1)
        return float(wilson(share, 1 / (1 / size + variance / (smoothed * (1 - smoothed))))[upper])

    def share(self, sense: str) -> tuple[float, float, float, float]:
        """Give the share, its interval, and the number of independent usages that it is worth."""
        is_sense = self.senses == sense
        share, size = is_sense.mean(), effective_size(is_sense, self.documents)
        low, high = wilson(share, size)
        if not (self.answers != "").any():
            return share, low, high, size
        true_size = effective_size(is_sense, self.documents, self._reliability(sense))
        bounds = [self._bound(sense, true_size, upper=upper) for upper in (False, True)]
        if not self.is_corrected:
            return share, min(low, bounds[0]), max(high, bounds[1]), size
        share, variance = self._estimate(sense, None)
        size = 1 / (1 / true_size + 4 * variance)
        return share, min(share, bounds[0]), max(share, bounds[1]), size


def _arrays(usages: pd.DataFrame) -> list[np.ndarray]:
    senses = usages["sense"].to_numpy(object)
    answers = (
        usages["checked_as"].to_numpy(object)
        if "checked_as" in usages
        else np.full(len(senses), "")
    )
    is_checked = (answers != "") & (answers != CANNOT_TELL)
    is_known = is_checked | np.asarray(usages.get("labelled", False))
    strata = usages.get("sorted_as", usages["sense"]).to_numpy(object)
    sources = np.asarray(usages.get("sorted_by", np.full(len(senses), "")), object)
    is_alone = "independent_unit" in usages and (usages["independent_unit"] == "usage").all()
    documents = np.arange(len(usages)) if is_alone else documents_of(usages).factorize()[0]
    weights = draw_weights(usages, answers != "")
    senses = np.where(is_checked, answers, senses)
    return [senses, is_known, strata, sources, answers, weights, documents]


def counted(usages: pd.DataFrame) -> pd.DataFrame:
    """Leave out reprints, what was marked as not counted, and what was judged outside a sample."""
    is_fair = np.asarray(usages.get("is_sampled", True)) & ~np.asarray(
        usages.get("is_reprint", False)
    )
    return usages[is_fair & (usages["sense"] != NOT_COUNTED)]


def sense_shares(usages: pd.DataFrame, by: str = "period") -> pd.DataFrame:
    """Give a row per word, group and sense: its `usages`, its `share`, and a 95% interval.

    The interval is Wilson's, widened where the usages of one document go together. If a random
    sample has been read, and its senses are in `checked_as`, intervals allow for the errors of
    sorting that it shows. With ten such answers a group's shares are `corrected`, and then differ
    from the `uncorrected` share of its usages. A row that `is_reprint` is not counted.

    Examples
    --------
    >>> usages = pd.DataFrame({"lemma": "car", "id": range(4), "period": "1900"})
    >>> usages["sense"] = ["motor", "motor", "motor", "rail"]
    >>> sense_shares(usages)[["sense", "share", "low", "high"]].round(2)
       sense  share   low  high
    0  motor   0.75  0.30  0.95
    1   rail   0.25  0.05  0.70
    """
    column, rows = column_named(usages, by), []
    for lemma, word in counted(usages).groupby("lemma", sort=False, observed=True):
        *arrays, documents = _arrays(word)
        senses = sorted(set(arrays[0]) - {""})
        for value, places in word.groupby(column, observed=True, dropna=False).indices.items():
            numbers = np.unique(documents[places], return_inverse=True)[1]
            group = _Group(*(array[places] for array in arrays), numbers)  # type: ignore[call-arg]
            checked = np.sum(group.answers != ""), group.is_corrected
            for sense in senses:
                is_sense = group.senses == sense
                tally = is_sense.sum(), is_sense.mean()
                rows.append((lemma, value, sense, *tally, *group.share(sense), *checked))
    names = ["lemma", column, "sense", "usages", "uncorrected", "share", "low", "high", "worth"]
    table = pd.DataFrame(rows, columns=[*names, "checked", "corrected"])
    if len(few := table[(table["checked"] > 0) & ~table["corrected"].astype(bool)]):
        warn(
            f"Too few usages of {some(few['lemma'].unique())} have been checked in "
            f"{some(few[column].unique())}, so those shares are not corrected. That takes "
            f"{FEWEST_CHECKS} answers in each.",
            TooFewUsagesWarning,
        )
    return table.astype({column: usages[column].dtype})


def table_shares(table: pd.DataFrame, by: str = "period") -> pd.DataFrame:
    """Give `sense_shares` of a table of senses, with ids in `sense` and names in `name`."""
    shares, ids = sense_shares(table, by), table[["lemma", "sense", "sense_id"]].drop_duplicates()
    shares = shares.merge(ids, "left", ["lemma", "sense"])
    return shares.assign(name=shares["sense"], sense=shares.pop("sense_id"))
