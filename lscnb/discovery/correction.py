"""Corrects the share of a sense by a random sample that someone has read.

The sample is post-stratified: of the usages that were sorted into one sense, the share that truly
has another is taken to be as among those of them that were read.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

FEWEST_CHECKS = 10  # with fewer, one answer moves a share by more than most errors of sorting do
CANNOT_TELL = "cannot tell"
UNKNOWN = "?"  # stands for that answer, and for a drawn usage that was skipped or is in dispute
LEAST_RELIABILITY = 0.05  # so that a useless sorting divides by no zero


def sorted_and_read(usages: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Each usage's sense by the sorting; and by the reader, which is UNKNOWN, or "" if not drawn.

    Once there is a check, a label does not count as sorted, or labelling the checked usages would
    hide every error.
    """
    nothing = pd.Series("", usages.index)
    read = usages.get("checked_as", nothing).astype(object)
    read = read.mask((read == CANNOT_TELL) | (usages.get("check_gap", nothing) != ""), UNKNOWN)
    if (read != "").any() and "check" in usages:
        return usages["check"].where(usages["labelled"], usages["sense"]), read
    return usages["sense"], read


@dataclass(frozen=True)
class Checks:
    """Some usages as they were sorted; and which were drawn, with their answers and weights."""

    sorted_as: np.ndarray
    drawn: np.ndarray
    answers: np.ndarray
    weights: np.ndarray

    @classmethod
    def among(cls, sorted_as: np.ndarray, answers: np.ndarray, weights: np.ndarray) -> "Checks":
        drawn = np.flatnonzero(answers != "")
        return cls(sorted_as, drawn, answers[drawn], weights[drawn])

    def __len__(self) -> int:
        return len(self.drawn)

    def without_unknown(self) -> "Checks":
        known = self.answers != UNKNOWN
        return replace(
            self, drawn=self.drawn[known], answers=self.answers[known], weights=self.weights[known]
        )

    @property
    def are_enough(self) -> bool:
        return len(self.without_unknown()) >= min(FEWEST_CHECKS, len(self.sorted_as))

    def as_read(self) -> np.ndarray:
        """Each usage's sense, by the reader where that is known."""
        senses, known = self.sorted_as.copy(), self.without_unknown()
        senses[known.drawn] = known.answers
        return senses

    def reliability(self, sense: str) -> float:
        """About the squared correlation between `as_read` and the truth."""
        is_read, is_sorted = self.answers == sense, self.sorted_as[self.drawn] == sense
        is_constant = is_read.std() * is_sorted.std() == 0
        correlation = (
            (is_read == is_sorted).all() if is_constant else np.corrcoef(is_read, is_sorted)[0, 1]
        )
        read = len(self) / len(self.sorted_as)
        return max(LEAST_RELIABILITY, (read + (1 - read) * max(0, correlation)) ** 2)

    def estimate(self, is_sense: np.ndarray, sense: str) -> tuple[float, float]:
        """The share of all the usages, from that of the drawn ones; and its variance."""
        share = variance = 0.0
        for stratum in set(self.sorted_as):
            is_own, size = self.sorted_as[self.drawn] == stratum, (self.sorted_as == stratum).sum()
            part, weights = size / len(self.sorted_as), self.weights[is_own]
            if (
                not is_own.any()
            ):  # nothing shows that the sorting is wrong here, or that it is right
                share, variance = share + part * (stratum == sense), variance + part**2 / 4
                continue
            rate = np.average(is_sense[is_own], weights=weights)
            read = weights.sum() ** 2 / (weights**2).sum()
            # Half an answer is added on each side, since a few that agree do not prove a rate of 0.
            smoothed = (rate * read + 0.5) / (read + 1)
            share += part * rate
            variance += part**2 * smoothed * (1 - smoothed) / read * (1 - is_own.sum() / size)
        return min(1.0, share), variance
