"""Takes a word's table of senses to its shares, a test, a date and a verdict."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lscnb.corpus.sources import writers_of, years_of
from lscnb.errors import count, muted
from lscnb.measures.dating import date_change
from lscnb.measures.shuffling import shuffled_p
from lscnb.senses.design import Design, Ends, origins_of, units_of, with_units
from lscnb.senses.marks import CANNOT_TELL, NO_SENSE, UNSORTED
from lscnb.senses.shares import counted, sense_shares
from lscnb.senses.table import BY_MODEL
from lscnb.settings import Settings, Unit

CHANGED, NOT_PROVEN, WORD_CLASS = LISTED = "changed", "not proven", "word class"
NO_EVIDENCE, TOO_LITTLE = "no evidence", "too little evidence"
NEW_SENSE, LOST_SENSE, SHIFT = "new sense", "lost sense", "shift between senses"
LEAST_MOVE = 0.2  # in a sense's share: about two standard errors, with 40 usages at each end
LARGEST_P = 0.05
RARE = 0.05  # a share at which a few usages may well be errors of sorting
FEWEST_YEARS = 5  # with fewer distinct years, a change is dated by its period
_ROUNDING = 1e-9
_ENOUGH = LEAST_MOVE - _ROUNDING  # 0.7 - 0.5 falls just short of 0.2 in floating point


@dataclass(frozen=True, eq=False)
class Verdict:
    row: dict[str, Any]  # of `found.words`
    # Of the usages that were tested, by their rows in the table:
    positions: pd.DataFrame
    sides: pd.Series
    units: pd.Series


@dataclass(frozen=True, eq=False)
class _Contrast:
    """The counted usages of one word, at the two ends that are compared and between them."""

    usages: pd.DataFrame
    ends: Ends
    design: Design
    settings: Settings

    @functools.cached_property
    def senses(self) -> np.ndarray:
        return self.usages["sense"].to_numpy(str)

    @functools.cached_property
    def classes(self) -> np.ndarray:
        return self.usages["word_class"].to_numpy(str)

    @functools.cached_property
    def shares(self) -> pd.DataFrame:
        """Each sense's share at the ends 0 and 1: the mean of the chart's, weighted by usages."""
        ends = {}
        for side in (0, 1):
            with muted():
                shares = sense_shares(self.usages[self.ends.sides == side])
            sizes = shares.groupby("period", observed=True)["usages"].transform("sum")
            parts = shares["share"] * sizes / (self.ends.sides == side).sum()
            ends[side] = parts.groupby(shares["sense"]).sum()
        return pd.DataFrame(ends).fillna(0).clip(upper=1)

    @functools.cached_property
    def moves(self) -> pd.Series:
        return (self.shares[1] - self.shares[0]).drop(list(NO_SENSE), errors="ignore")

    @property
    def between(self) -> str:
        return "between {} and {}".format(*self.ends.names)

    def has_enough(self, rows: np.ndarray, at: Callable = min) -> bool:
        """Say whether these usages are enough at both ends or, with `max`, at either."""
        size = at((self.ends.sides[rows] == side).sum() for side in (0, 1))
        return size >= max(1, self.settings.min_usages // 2)

    @functools.cached_property
    def plain(self) -> np.ndarray:
        """The usages that are sorted and surely this word. A name has few such at either end."""
        is_sorted = self.senses != UNSORTED
        is_doubtful = self.usages["is_doubtful"] & (self.usages["decided_by"] == BY_MODEL)
        choices = is_sorted & ~is_doubtful.to_numpy(), is_sorted
        usable = (rows for rows in choices if self.has_enough(rows, at=max))
        return next(usable, np.ones(len(self.senses), bool))

    def class_of(self, sense: str) -> str:
        classes = pd.Series(self.classes[self.senses == sense]).mode()
        return classes[0] if len(classes) else ""

    def in_class(self, word_class: str) -> np.ndarray:
        return self.plain & (self.classes == word_class)

    def holds(self, sense: str, rows: np.ndarray, part: float = 1) -> bool:
        """Say whether a sense's move, or a `part` of it, is there in these usages alone."""
        if not self.has_enough(rows):
            return False
        is_sense = (self.senses == sense) * np.sign(self.moves[sense])
        early, late = self.ends.sides == 0, self.ends.sides == 1
        whole = is_sense[late].mean() - is_sense[early].mean()
        move = is_sense[rows & late].mean() - is_sense[rows & early].mean()
        return move >= part * min(whole, LEAST_MOVE) - _ROUNDING

    def sole_writer(self, sense: str, rows: np.ndarray) -> str:
        """Name the writer, if any, without whom a sense has less than half of its move."""
        writers = writers_of(self.usages).to_numpy(str)
        for writer in pd.Series(writers[rows & (self.ends.sides >= 0)]).value_counts().index[:5]:
            others = rows & (writers != writer)
            if self.has_enough(others) and not self.holds(sense, others, part=0.5):
                return writer
        return ""

    def objection(self, sense: str) -> str:
        """Say what explains a sense's move, other than a change of sense."""
        if not self.holds(sense, self.senses != UNSORTED):
            return "the difference lies in usages that are unsorted"
        if not self.holds(sense, self.plain):
            return "the difference lies in names, compounds or forms that another word shares"
        if writer := self.sole_writer(sense, self.plain):
            return f"the difference lies in the texts of {writer}"
        return "" if self.holds(sense, self.in_class(self.class_of(sense))) else WORD_CLASS

    @functools.cached_property
    def origins(self) -> pd.DataFrame:
        return with_units(self.usages)

    def units(self, rows: np.ndarray, unit: Unit) -> tuple[np.ndarray, np.ndarray]:
        return units_of(origins_of(self.origins)[:, rows], self.ends.sides[rows], unit)

    @functools.cached_property
    def marks(self) -> pd.DataFrame:
        """A column for each sense, with 1 for the plain usages that have it."""
        return pd.get_dummies(self.senses[self.plain]).astype(float)

    @functools.cached_property
    def marks_in_class(self) -> pd.DataFrame:
        """The marks less their mean in each word class, so that a move of classes leaves none."""
        return self.marks - self.marks.groupby(self.classes[self.plain]).transform("mean")

    def moves_of(self, marks: pd.DataFrame) -> pd.Series:
        sides = self.ends.sides[self.plain]
        moves = marks[sides == 1].mean() - marks[sides == 0].mean()
        return moves.reindex(self.moves.index, fill_value=0)

    def p(self, values: np.ndarray) -> float:
        units = self.units(self.plain, self.design.unit)
        return shuffled_p(values, self.ends.positions[self.plain], *units, self.settings.seed)

    def test(self, marks: pd.DataFrame) -> tuple[float, str]:
        """Give p, or say why there can be none."""
        p = self.p(marks.to_numpy())
        # The positions themselves are the clearest change that these units could show.
        if p > LARGEST_P and self.p(self.ends.positions[self.plain]) > LARGEST_P:
            authors = self.origins[self.design.unit_name.replace("usage", "document")]
            users = count(authors[self.plain].nunique(), self.design.unit_name)
            return np.nan, f"it has only {users}, too few for any test to tell a change from style"
        return p, ""

    def pair(self, lead: str) -> dict[str, Any]:
        """Describe a sense that moved, and the one that moved most the other way."""
        # Among the plain usages, so that a name such as "Head Start" is not taken for a sense.
        against = -np.sign(self.moves[lead]) * self.moves_of(self.marks)
        against = against[-np.sign(self.moves[lead]) * self.moves > RARE]
        other = str(against.idxmax()) if len(against) else ""
        old, new = (other, lead) if self.moves[lead] > 0 else (lead, other)
        row: dict[str, Any] = {"from": old, "to": new, "kind": SHIFT}
        if old:
            row["from_before"], row["from_after"] = self.shares.loc[old]
            if row["from_after"] <= RARE and -self.moves[old] >= _ENOUGH:
                row["kind"] = LOST_SENSE
        if new:
            row["before"], row["after"] = self.shares.loc[new]
            if row["before"] <= RARE and self.moves[new] >= _ENOUGH:
                row["kind"] = NEW_SENSE
        return row

    def date(self, lead: str, rows: np.ndarray) -> dict[str, Any]:
        """Give `when`; and, if years are known, `year`, `earliest` and `latest`."""
        years, periods = years_of(self.usages[rows]), self.usages["period"][rows]
        in_years = years is not None and years.nunique() >= FEWEST_YEARS
        times = years if in_years and years is not None else periods.cat.codes
        lateness = (self.senses[rows] == lead) * np.sign(self.moves[lead])
        units, _ = self.units(rows, self.design.ranking_unit)
        least, seed = self.settings.min_usages, self.settings.seed
        if (date := date_change(lateness, times.to_numpy(), units, least, seed)) is None:
            return {"when": str(periods.max())}
        dates = {"year": date.first, "earliest": date.earliest, "latest": date.latest}
        return {"when": str(periods[times == date.first].iloc[0])} | (dates if in_years else {})

    def cautions(self, lead: str) -> Iterator[str]:
        """Say what could reverse the verdict. Without a `lead`, that is that no sense moved."""
        for side, name in enumerate(self.ends.names):
            usages = self.usages[self.ends.sides == side]
            writers = writers_of(usages).value_counts(normalize=True)
            if lead and writers.iloc[0] > 0.5 and writers.index[0] != name:
                yield f"{writers.iloc[0]:.0%} of the usages in {name} are from {writers.index[0]}"
            answers = usages["checked_as"][usages["checked_as"] != ""]
            unknown = self.shares[side].drop(self.moves.index).sum()
            unknown += (answers == CANNOT_TELL).sum() / max(1, len(answers))
            # The moves if all of those had one sense, for each sense in turn.
            moves = self.moves + (unknown if side else -unknown)
            if lead:
                is_reversed = moves[lead] * np.sign(self.moves[lead]) < _ENOUGH
            else:
                is_reversed = moves.abs().max() >= _ENOUGH > self.moves.abs().max()
            if unknown and is_reversed:
                yield (
                    f"{min(1, unknown):.0%} of the usages in {name} have no known sense, which "
                    "could reverse this verdict"
                )


def _weigh_lead(contrast: _Contrast, lead: str, verdict: str) -> tuple[dict[str, Any], np.ndarray]:
    """Test whether the move of a sense earns a verdict, which is CHANGED or WORD_CLASS."""
    word_class, rows, marks = "", contrast.plain, contrast.marks
    if verdict == CHANGED:
        word_class = contrast.class_of(lead)
        rows, marks = contrast.in_class(word_class), contrast.marks_in_class
    p, obstacle = contrast.test(marks)
    row = {"p": p, "word_class": word_class, "caution": "; ".join(contrast.cautions(lead))}
    if p > LARGEST_P:
        reason = (
            f"a sense's share differs {contrast.between}, but chance could give that (p = {p:.2f})"
        )
        return row | {"verdict": NO_EVIDENCE, "reason": reason}, rows
    if obstacle and verdict == WORD_CLASS:
        return row | {"verdict": TOO_LITTLE, "reason": obstacle}, rows
    row |= contrast.pair(lead)
    row |= {} if contrast.design.by else contrast.date(lead, rows)
    row |= {"kind": WORD_CLASS} if verdict == WORD_CLASS else {}
    return row | {"verdict": NOT_PROVEN if obstacle else verdict, "reason": obstacle}, rows


def _weigh(contrast: _Contrast) -> tuple[dict[str, Any], np.ndarray]:
    """Give the verdict's row, and a mask of the usages among which its leading sense moved."""
    sizes = contrast.moves.abs().sort_values(ascending=False, kind="stable")
    objections = {s: contrast.objection(s) for s in sizes.index[sizes >= _ENOUGH]}
    results = []
    if changes := [sense for sense in objections if not objections[sense]]:
        lead = contrast.moves_of(contrast.marks_in_class)[changes].abs().idxmax()
        results.append(_weigh_lead(contrast, str(lead), CHANGED))
    of_classes = [sense for sense in objections if objections[sense] == WORD_CLASS]
    if of_classes and not any(row["verdict"] in LISTED for row, _ in results):
        results.append(_weigh_lead(contrast, of_classes[0], WORD_CLASS))
    if results:
        return results[-1]

    stable = f"no sense's share differs by {100 * LEAST_MOVE:.0f} points {contrast.between}"
    if len(sizes) < 2:
        stable = "only one sense was found" if len(sizes) else "no sense was found"
    p, _ = contrast.test(contrast.marks)
    row = {"verdict": NO_EVIDENCE, "reason": next(iter(objections.values()), stable), "p": p}
    return row | {"caution": "; ".join(contrast.cautions(""))}, contrast.plain


def judge(table: pd.DataFrame, design: Design, settings: Settings) -> Verdict:
    """Say whether a word changed in sense, from which to which, when, and how sure that is.

    The answer depends on this word's table alone.
    """
    usages = counted(table)
    ends = design.ends_of(usages, settings.min_usages)
    if not ends.names:
        parts = "two groups" if design.by else "two different times"
        reason = f"it lacks {settings.min_usages} usages in each of {parts}"
        row = {"verdict": TOO_LITTLE, "reason": reason, "sampled": len(usages)}
        return Verdict(row, pd.DataFrame(), pd.Series(), pd.Series())
    contrast = _Contrast(usages, ends, design, settings)
    row, rows = _weigh(contrast)
    row |= {"from_period": ends.names[0], "to_period": ends.names[1], "sampled": len(usages)}
    tested, (units, _) = usages.index[rows], contrast.units(rows, design.ranking_unit)
    positions = pd.DataFrame(ends.positions[rows], tested)
    return Verdict(row, positions, pd.Series(ends.sides[rows], tested), pd.Series(units, tested))
