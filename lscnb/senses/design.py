"""What is compared with what: the two ends of time or some groups, and the units of a test."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from lscnb.corpus.sources import documents_of, find_column, writers_of, years_of
from lscnb.errors import count, warn
from lscnb.settings import Settings, Unit

END_SHARE = 0.15  # of a corpus's words; an end takes periods until it has this much
FEWEST_UNITS = 10  # with fewer, no test of a whole vocabulary can pass
WORD_END_SHARE, WORD_END_SIZE = 0.2, 24  # an end of a word reaches in until it has either
MIDDLE = -1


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
class Ends:
    """The two parts of one word's sample that are compared. Without any, it has no `names`."""

    sides: np.ndarray  # of each usage
    positions: np.ndarray
    names: tuple[str, ...] = ()


def _joined(periods: list[str]) -> str:
    """Write "1790-1899" for the periods 1790-1849 and 1850-1899."""
    years = [*periods[0].split("-"), *periods[-1].split("-")]
    if len(periods) == 1:
        return periods[0]
    is_years = all(len(year) == 4 and year.isdigit() for year in years)
    return f"{years[0]}-{years[-1]}" if is_years else f"{periods[0]} to {periods[-1]}"


def _cuts(times: np.ndarray, least: int) -> tuple[int, int] | None:
    """Find the last time of the early end, and the first of the late one."""
    ordered = np.sort(times)
    for size in (max(least, min(WORD_END_SIZE, int(WORD_END_SHARE * len(times)))), least):
        if size <= len(times) and ordered[size - 1] < ordered[-size]:
            return ordered[size - 1], ordered[-size]
    return None


def _between(times: np.ndarray, cuts: tuple[int, int]) -> tuple[np.ndarray, np.ndarray, list]:
    """Give each time its side and its position from 0 to 1, and each end its first and last."""
    sides = np.select([times <= cuts[0], times >= cuts[1]], [0, 1], MIDDLE)
    spans = [(times[sides == side].min(), times[sides == side].max()) for side in (0, 1)]
    return sides, np.interp(times, cuts, [0, 1])[:, None], spans


@dataclass(frozen=True, eq=False)
class Design:
    """A period's *side* is 0 at the early end, 1 at the late one, or MIDDLE. A group is its own."""

    periods: list[str]
    by: str | None  # the column whose groups stand in for periods
    sides: np.ndarray
    unit: Unit  # what is shuffled in a test
    ranking_unit: Unit  # a smaller one, if the texts have too few of those
    has_authors: bool
    units: int

    @property
    def unit_name(self) -> str:
        return "document" if self.unit == "author" and not self.has_authors else self.unit

    @property
    def positions(self) -> np.ndarray:
        """A point for each period, such that any two sides are 1 apart. The middle lies between."""
        if self.by:
            return np.eye(len(self.sides)) / np.sqrt(2)
        early, late = (self.sides == 0).sum() - 1, self.sides.argmax()
        return np.interp(range(len(self.sides)), [early, late], [0, 1])[:, None]

    def sides_of_words(self, counts: np.ndarray, least: int) -> np.ndarray:
        """Give each word its sides. An end that has too few of its usages reaches further in."""
        if self.by:
            return np.tile(self.sides, (len(counts), 1))
        before = counts.cumsum(axis=1) - counts
        after = counts.sum(axis=1, keepdims=True) - before - counts
        return np.where(np.minimum(before, after) < least, before > after, self.sides)

    def _farthest_groups(self, groups: np.ndarray, senses: np.ndarray, least: int) -> Ends:
        shares = pd.crosstab(groups, senses, normalize="index")
        pairs = list(combinations(np.flatnonzero(np.bincount(groups) >= least), 2))
        if not pairs:
            return Ends(np.full(len(groups), MIDDLE), self.positions[groups])
        first, second = max(pairs, key=lambda p: abs(shares.loc[p[0]] - shares.loc[p[1]]).sum())
        sides = np.select([groups == first, groups == second], [0, 1], MIDDLE)
        return Ends(sides, self.positions[groups], (self.periods[first], self.periods[second]))

    def _ends_in_periods(self, periods: np.ndarray, least: int) -> Ends | None:
        if not (cuts := _cuts(periods, least)):
            return None
        early, late = np.flatnonzero(self.sides == 0)[-1], np.flatnonzero(self.sides == 1)[0]
        widest = max(cuts[0], early), min(cuts[1], late)
        sides, positions, spans = _between(periods, widest if widest[0] < widest[1] else cuts)
        return Ends(sides, positions, tuple(_joined(self.periods[a : b + 1]) for a, b in spans))

    def ends_of(self, usages: pd.DataFrame, least: int) -> Ends:
        """Take a word's first and last periods or, if it is nearly all in one, its years."""
        periods = pd.Index(self.periods).get_indexer(usages["period"].astype(str))
        if self.by and len(usages):
            return self._farthest_groups(periods, usages["sense"].to_numpy(str), least)
        if ends := self._ends_in_periods(periods, least):
            return ends
        if (years := years_of(usages)) is not None and (cuts := _cuts(years.to_numpy(), least)):
            sides, positions, spans = _between(years.to_numpy(), cuts)
            return Ends(sides, positions, tuple("-".join(map(str, sorted({*s}))) for s in spans))
        return Ends(np.full(len(periods), MIDDLE), periods[:, None])

    def name_of(self, sides: np.ndarray, side: int) -> str:
        periods = [period for period, its in zip(self.periods, sides, strict=True) if its == side]
        if self.by:
            return ", ".join(periods) if len(periods) < 3 else "the other groups"
        return _joined(periods)

    def warn_of_few_units(self) -> None:
        if self.ranking_unit != self.unit:
            smaller = self.ranking_unit
            warn(
                f"The texts have only {count(self.units, self.unit_name)}, whose style may pass "
                f"for a change. Words are ranked by comparing {smaller}s, and few or none can be "
                f"proven. Or give independent_unit={smaller}, if {smaller}s are independent here."
            )

    @functools.cached_property
    def contrasts(self) -> list[np.ndarray]:
        """Ways to make two sides: the ends, or each of several groups against the rest."""
        if self.sides.max() == 1:
            return [self.sides]
        return [(self.sides == side).astype(int) for side in self.sides]


def _ends(sizes: np.ndarray) -> np.ndarray:
    early, late = (
        min(int((ordered.cumsum() < END_SHARE * sizes.sum()).sum()) + 1, max(1, len(sizes) // 2))
        for ordered in (sizes, sizes[::-1])
    )
    return np.array([0] * early + [MIDDLE] * (len(sizes) - early - late) + [1] * late)[: len(sizes)]


def _units_from(unit: Unit) -> Iterator[Unit]:
    smaller: list[Unit] = ["author", "document", "usage"]
    return iter(smaller[smaller.index(unit) :])


def make_design(texts: pd.DataFrame, sizes: pd.Series, settings: Settings) -> Design:
    """Design the comparison of some documents, given the `sizes` of their periods."""
    by, unit = settings.by, settings.independent_unit
    sides = np.arange(len(sizes)) if by else _ends(sizes.to_numpy())
    rows = with_units(texts)
    if by and unit == "author" and rows["author"].nunique() == len(sizes):
        unit = "document"  # the authors are the groups
    numbers = {
        choice: len(set(units_of(origins_of(rows), sides[rows["period"]], choice)[0]))
        for choice in _units_from(unit)
    }
    enough: list[Unit] = [choice for choice, number in numbers.items() if number >= FEWEST_UNITS]
    ranking_unit: Unit = enough[0] if enough else "usage"
    has_authors = bool(find_column(texts, "author", "writer", "speaker"))
    periods = [str(period) for period in sizes.index]
    return Design(periods, by, sides, unit, ranking_unit, has_authors, numbers[unit])
