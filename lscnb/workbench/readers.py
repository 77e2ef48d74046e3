"""Joins and compares the answers of one or more readers to the same random sample."""

import glob
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import krippendorff
import numpy as np
import pandas as pd

from lscnb.cache import slug
from lscnb.discovery.correction import CANNOT_TELL
from lscnb.discovery.induction import OTHER
from lscnb.errors import count, some, warn
from lscnb.files.keeping import locked
from lscnb.files.table_writer import ENDINGS, replace_table
from lscnb.workbench.check_sheet import CheckSheet
from lscnb.workbench.checking import DISPUTED, SKIPPED, counted, in_drawn_order
from lscnb.workbench.labels import as_rows
from lscnb.workbench.sheets import choose_sheet, read_sheet

RESAMPLES = 1000  # enough for an interval's ends to two decimals
SETTLING_FORMAT = 1
_ANSWER = "answer of "


@dataclass(frozen=True)
class Agreement:
    """Krippendorff's alpha between the readers' first answers, with a 95% interval."""

    readers: int
    usages: int  # that two readers or more answered
    agreed: int
    settled: int
    alpha: float
    low: float
    high: float

    def __str__(self) -> str:
        strength = (
            f"Krippendorff's alpha {self.alpha:.2f}, 95% interval {self.low:.2f} to {self.high:.2f}"
        )
        strength = "alpha is undefined" if np.isnan(self.alpha) else strength
        disputed = self.usages - self.agreed
        settled = f" They then settled {self.settled or 'none'} of the other {disputed}."
        return (
            f"{count(self.usages, 'usage')} had independent answers from {self.readers} readers, "
            f"who agreed on {self.agreed} ({strength}).{settled if disputed else ''}"
        )


def _alpha(counts: np.ndarray) -> float:
    """From a row for each usage, with the number of readers who gave each answer."""
    used = counts[:, counts.any(axis=0)]
    if used.shape[1] < 2:
        return np.nan
    return float(krippendorff.alpha(value_counts=used, level_of_measurement="nominal"))


@dataclass(frozen=True)
class Readers:
    """The sheets beside a sheet of labels: yours, each other reader's, and one for settling."""

    labels: Path
    reader: str = ""

    def _beside(self, ending: str) -> Path:
        return self.labels.with_stem(f"{self.labels.stem}-{ending}")

    @property
    def own(self) -> CheckSheet:
        return CheckSheet(self._beside("check"), self.reader)

    def sheet_of(self, reader: str) -> CheckSheet:
        return CheckSheet(self._beside(f"check-{slug(reader)}"), reader)

    @property
    def settling(self) -> Path:
        return choose_sheet(self._beside("settle"))

    def sheets(self) -> dict[str, CheckSheet]:
        """By the name that ends each one's file."""
        start = self._beside("check-").stem
        files = self.labels.parent.glob(f"{glob.escape(start)}*")
        others = {f.stem.removeprefix(start): f for f in sorted(files) if f.suffix in ENDINGS}
        return {"first reader": self.own} | {name: CheckSheet(f) for name, f in others.items()}

    def _settling_table(self) -> pd.DataFrame:
        columns = ["word", "sense", "text", "usage", "format"]
        return read_sheet(self.settling, columns, ["word", "sense", "usage"], SETTLING_FORMAT)

    def _first_answers(self, drawn: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
        """A column for each reader, and how each usage was settled.

        The sheet for settling keeps the answers as they were before the readers saw each other's.
        """
        table = self._settling_table()
        table = table[table["word"] == drawn["lemma"].iloc[0]].drop_duplicates("usage")
        table = (
            table.set_index("usage").reindex(drawn["usage"], fill_value="").set_axis(drawn.index)
        )
        answers = pd.DataFrame(
            {name: own.answers(drawn)[0]["sense"] for name, own in self.sheets().items()}
        )
        for name in answers:
            kept = table.get(_ANSWER + name, answers[name])
            answers[name] = kept.where(kept != "", answers[name])
        return answers, table["sense"]

    def disagreements(self, usages: pd.DataFrame) -> pd.DataFrame:
        """For one word: the usages with different answers, and any `sense` that settles them."""
        drawn = in_drawn_order(usages)
        answers, settled = self._first_answers(drawn)
        differ = answers.mask(answers == "").nunique(axis=1) > 1
        rows = as_rows(drawn[differ]).assign(sense=settled[differ], usage=drawn["usage"][differ])
        return (
            rows[["word", "sense", "text"]]
            .join(answers.add_prefix(_ANSWER))
            .join(rows[["date", "source", "usage"]])
        )

    def list_disagreements(self, usages: pd.DataFrame) -> None:
        with locked(self.labels):
            table, rows = self._settling_table(), self.disagreements(usages)
            is_new = ~(rows["word"] + rows["usage"]).isin(table["word"] + table["usage"])
            if is_new.any():
                both = pd.concat([table, rows[is_new]])[list(dict.fromkeys([*rows, *table]))]
                replace_table(both.fillna("").assign(format=SETTLING_FORMAT), self.settling)

    def rename(self, word: str, old: str, new: str) -> None:
        with locked(self.labels):
            for sheet in self.sheets().values():
                sheet.rename(word, old, new)
            if len(table := self._settling_table()):
                senses = [name for name in table if name == "sense" or name.startswith(_ANSWER)]
                table.loc[table["word"] == word, senses] = table[senses].replace(old, new)
                replace_table(table, self.settling)

    def agreement(self, usages: pd.DataFrame) -> Agreement | None:
        """For one word. None until two readers have answered the same usage."""
        answers, settled = self._first_answers(in_drawn_order(usages))
        answers = answers.mask(answers == "")
        answers = answers[answers.count(axis=1) > 1].dropna(axis=1, how="all")
        if answers.empty:
            return None
        counts = answers.apply(pd.Series.value_counts, axis=1).fillna(0).to_numpy(int)
        draws = np.random.default_rng(0).integers(len(counts), size=(RESAMPLES, len(counts)))
        alpha, differ = _alpha(counts), answers.nunique(axis=1) > 1
        resampled = [np.nan] if np.isnan(alpha) else [_alpha(counts[rows]) for rows in draws]
        low, high = pd.Series(resampled).quantile([0.025, 0.975])
        number_settled = int((settled[differ.index[differ]] != "").sum())
        return Agreement(
            answers.shape[1], len(answers), int((~differ).sum()), number_settled, alpha, low, high
        )

    def _names_unknown_senses(self, drawn: pd.DataFrame, senses: Collection[str]) -> bool:
        word, known = drawn["lemma"].iloc[0], {*senses, OTHER, CANNOT_TELL, ""}
        given = {sheet.path: sheet.answers(drawn)[0]["sense"] for sheet in self.sheets().values()}
        given[self.settling] = self._first_answers(drawn)[1]
        for path, answers in given.items():
            if unknown := sorted(set(answers) - known):
                warn(
                    f"{path} names the unknown sense {some(map(repr, unknown))} of {word}, so no "
                    f"check of {word} is used. Its senses are {some(sorted(senses))}. If you "
                    "renamed one, rename it in that sheet too, or call Workbench.rename. If it is "
                    "a further sense, define it or label a usage of it."
                )
                return True
        return False

    def checked(self, usages: pd.DataFrame, senses: Collection[str]) -> pd.DataFrame:
        """For one word: `checked_as` and `check_gap`, for the usages of the random sample."""
        result = pd.DataFrame({"checked_as": "", "check_gap": ""}, usages.index)
        if not self.own.path.exists():
            return result
        drawn, path = in_drawn_order(usages), self.own.path
        own, lost = self.own.answers(drawn)
        if lost:
            warn(
                f"{path}, row {some(lost, 20)}: kept, but used for no estimate, since these "
                "periods and texts lack that usage."
            )
        if self._names_unknown_senses(drawn, senses):
            return result
        is_counted = counted(drawn, own["sense"], own["draw"] == drawn["draw"])
        if len(spare := own["row"][~is_counted & (own["sense"] != "")]):
            warn(
                f"{path}, row {some(sorted(map(int, spare)))}: kept, but used for no estimate, "
                "since they were not drawn from these periods and texts. Answer the blank rows."
            )
        is_skipped = is_counted & (own["sense"] == "")
        if is_skipped.any():
            warn(
                f"{path}, row {some(sorted(map(int, filter(None, own['row'][is_skipped]))), 20)}: "
                f"{count(is_skipped.sum(), 'usage')} of the sample had no answer, which leaves a "
                f"gap and widens the intervals. Give each a sense, or '{CANNOT_TELL}'."
            )
        now = pd.DataFrame(
            {n: sheet.answers(drawn)[0]["sense"] for n, sheet in self.sheets().items()}
        )
        settled = self._first_answers(drawn)[1]
        is_disputed = (now.mask(now == "").nunique(axis=1) > 1) & (settled == "")
        answers = settled.where(settled != "", own["sense"]).mask(is_disputed, "")
        gaps = is_skipped.map({True: SKIPPED, False: ""}).mask(is_disputed, DISPUTED)
        result.update(pd.DataFrame({"checked_as": answers, "check_gap": gaps})[is_counted])
        return result
