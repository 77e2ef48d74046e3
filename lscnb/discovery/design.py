"""What is compared with what: the two ends of time or some groups, and the units of a test."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from lscnb.corpus.sources import documents_of, find_column, writers_of
from lscnb.errors import count, warn

END_SHARE = 0.15  # of a corpus's words; an end takes periods until it has this much
FEWEST_UNITS = 10  # with fewer, no test of a whole vocabulary can pass
MIDDLE = -1

Unit = Literal["author", "document", "usage"]


def with_units(texts: pd.DataFrame) -> pd.DataFrame:
    """Numbers for the `period`, the `document` and the `author` of documents or of usages."""
    periods = texts["period"].cat.remove_unused_categories().cat.codes.astype(int)
    documents = pd.DataFrame({"name": documents_of(texts), "period": periods})
    return pd.DataFrame(
        {
            "period": periods,
            "document": documents.groupby(["name", "period"]).ngroup(),
            "author": writers_of(texts).factorize(sort=True)[0],
        }
    )


def origins_of(rows: pd.DataFrame) -> np.ndarray:
    return np.array([rows["author"], rows["document"]])


def units_of(origins: np.ndarray, sides: np.ndarray, unit: Unit) -> tuple[np.ndarray, np.ndarray]:
    """Each usage's unit, and the stratum within which that is shuffled.

    An author who wrote on two sides cannot be moved whole, so their documents change places.
    """
    authors, documents = origins
    if unit != "author":
        return documents if unit == "document" else np.arange(len(sides)), np.zeros_like(sides)
    by_side = [np.unique(authors[sides == side]) for side in range(sides.max() + 1)]
    names, numbers = np.unique(np.concatenate([authors[:0], *by_side]), return_counts=True)
    spans = np.isin(authors, names[numbers > 1])
    return np.where(spans, -1 - documents, authors), np.where(spans, authors, -1)


@dataclass(frozen=True, eq=False)
class Design:
    """A period's *side* is 0 at the early end, 1 at the late one, or MIDDLE. A group is its own."""

    periods: list[str]
    by: str | None  # the column whose groups stand in for periods
    sides: np.ndarray
    unit: Unit  # what is shuffled in a test
    ranking_unit: Unit  # a smaller one, if the texts have too few of those
    has_authors: bool

    @property
    def unit_name(self) -> str:
        return "document" if self.unit == "author" and not self.has_authors else self.unit

    def sides_of(self, counts: np.ndarray, least: int) -> np.ndarray:
        """For a word with these counts by period. An end where it is rare reaches further in."""
        if self.by or counts.sum() < 2 * least:
            return self.sides
        last = len(counts) - 1
        enough_early = int((counts.cumsum() >= least).argmax())
        enough_late = last - int((counts[::-1].cumsum() >= least).argmax())
        if enough_early >= enough_late:
            return self.sides
        early = min(max(enough_early, (self.sides == 0).sum() - 1), enough_late - 1)
        late = max(min(enough_late, int(self.sides.argmax())), early + 1)
        periods = np.arange(last + 1)
        return np.where(periods <= early, 0, np.where(periods >= late, 1, MIDDLE))

    def positions(self, sides: np.ndarray) -> np.ndarray:
        """A point for each period, such that any two sides are 1 apart. The middle lies between."""
        if self.by:
            return np.eye(len(sides)) / np.sqrt(2)
        early, late = (sides == 0).sum() - 1, sides.argmax()
        return np.interp(range(len(sides)), [early, late], [0, 1])[:, None]

    def name_of(self, sides: np.ndarray, side: int) -> str:
        """Such as "1790-1899", for the periods 1790-1849 and 1850-1899."""
        first, *others = (p for p, own in zip(self.periods, sides, strict=True) if own == side)
        if self.by or not others:
            return ", ".join([first, *others]) if len(others) < 2 else "the other groups"
        years = [*first.split("-"), *others[-1].split("-")]
        is_years = all(len(year) == 4 and year.isdigit() for year in years)
        return f"{years[0]}-{years[-1]}" if is_years else f"{first} to {others[-1]}"

    @functools.cached_property
    def contrasts(self) -> list[np.ndarray]:
        """Ways to make two sides: the ends, or each of several groups against the rest."""
        if self.sides.max() == 1:
            return [self.sides]
        return [(self.sides == side).astype(int) for side in self.sides]


def _ends(sizes: np.ndarray) -> np.ndarray:
    early, late = (
        min(int((own.cumsum() < END_SHARE * sizes.sum()).sum()) + 1, len(sizes) // 2)
        for own in (sizes, sizes[::-1])
    )
    return np.array([0] * early + [MIDDLE] * (len(sizes) - early - late) + [1] * late)


def _units_from(unit: Unit) -> Iterator[Unit]:
    smaller: list[Unit] = ["author", "document", "usage"]
    return iter(smaller[smaller.index(unit) :])


def make_design(texts: pd.DataFrame, sizes: pd.Series, by: str | None, unit: Unit) -> Design:
    """For documents or usages. `sizes` are those of the periods."""
    sides = np.arange(len(sizes)) if by else _ends(sizes.to_numpy())
    rows = with_units(texts)
    if by and unit == "author" and rows["author"].nunique() == len(sizes):
        unit = "document"  # the authors are the groups
    numbers = {
        own: len(set(units_of(origins_of(rows), sides[rows["period"]], own)[0]))
        for own in _units_from(unit)
    }
    enough: list[Unit] = [own for own, number in numbers.items() if number >= FEWEST_UNITS]
    ranking_unit: Unit = enough[0] if enough else "usage"
    has_authors = bool(find_column(texts, "author", "writer", "speaker"))
    design = Design([str(p) for p in sizes.index], by, sides, unit, ranking_unit, has_authors)
    if ranking_unit != unit:
        warn(
            f"The texts have only {count(numbers[unit], design.unit_name)}, whose style may pass "
            f"for a change. Words are ranked by comparing {ranking_unit}s, and few or none can be "
            f"proven. If {ranking_unit}s are independent here, give unit='{ranking_unit}', or set "
            f"independent_unit={ranking_unit}."
        )
    return design
