"""What a user said of the senses that `discover` finds, carried over to another run.

A sense's number means nothing in the next run. So a name, or a correction, is stored with typical
usages of its sense, and goes only to a sense for which those are typical again.
"""

from collections.abc import Callable, Collection
from pathlib import Path

import numpy as np
import pandas as pd

from lscnb.discovery.findings import Discovery
from lscnb.discovery.induction import OTHER
from lscnb.errors import LscnbError, some, warn
from lscnb.files.keeping import locked
from lscnb.files.table_writer import replace_table
from lscnb.measures.graded import unit
from lscnb.workbench.sheets import (
    EXAMPLES,
    SEPARATOR,
    choose_sheet,
    has_users_text,
    in_one_cell,
    read_sheet,
    usages_in,
)

FORMAT = 3  # format 1 has no `examples`, but ids in `anchors`; format 2 repeats `name` in `sense`
COLUMNS = ["word", "sense", "name", "hint", "anchors", "examples", "format"]
_OURS = [column for column in COLUMNS if column != "name"]
SAME_SENSE = 0.9  # the least cosine between the mean of a sense and that of its examples
# A sense that also holds another meaning has usages much further from the examples.
FURTHER = 0.08

Embed = Callable[[pd.DataFrame], np.ndarray]


def same_sense(examples: np.ndarray, vectors: np.ndarray, senses: np.ndarray) -> str | None:
    """The sense that these typical usages clearly stand for, if there is one."""
    means = {s: unit(vectors[senses == s].mean(axis=0)) for s in sorted(set(senses) - {OTHER})}
    centre = unit(examples.mean(axis=0))
    cosines = {sense: mean @ centre for sense, mean in means.items()}
    nearest = max(cosines, key=cosines.__getitem__, default=None)
    if nearest is None or cosines[nearest] < SAME_SENSE:
        return None
    members = vectors[senses == nearest]
    own, theirs = (np.quantile(members @ mean, 0.2) for mean in (means[nearest], centre))
    return nearest if own - theirs <= FURTHER else None


def with_labels(
    lemma: str,
    senses: np.ndarray,
    vectors: np.ndarray,
    labels: pd.DataFrame,
    embed: Embed,
    sheet: Path,
) -> np.ndarray:
    """Apply the rows that `LabelSheet.labels_for` gives."""
    labelled = senses.copy()
    for (label, like), rows in labels.groupby(["sense", "like"]).indices.items():
        examples = usages_in(like, lemma)
        if len(examples):
            sense = same_sense(embed(examples), vectors, senses)
        else:
            sense = None if label.isdigit() else label
        if sense:
            labelled[rows] = sense
        elif label:
            warn(
                f"{sheet}, row {some(labels['row'].iloc[rows])}: kept, but not used, since no "
                f"sense of this run is known to be the sense {label!r} of {lemma} that was meant. "
                "Write a name there."
            )
    return labelled


class SenseNames:
    """The sheet of the user's names. Senses with one name are merged."""

    def __init__(self, path: Path) -> None:
        self.path = choose_sheet(path)
        self.migrated: dict[str, str] = {}  # the examples of rows of format 1, by word and anchors
        self.table = self._read()

    def _read(self) -> pd.DataFrame:
        table = read_sheet(self.path, COLUMNS, ["word", "name", "anchors"], FORMAT)
        is_in_wrong_column = (table["name"] == "") & ~table["sense"].str.fullmatch(r"\d*")
        table.loc[is_in_wrong_column, "name"] = table["sense"]
        if (numbers := table.index[table["name"].str.isdigit()]).size:
            raise LscnbError(f"{self.path}, row {numbers[0]}: a name must not be a mere number.")
        migrated = (table["word"] + table["anchors"]).map(self.migrated).astype(str).fillna("")
        return table.assign(examples=table["examples"].where(table["examples"] != "", migrated))

    def _in_format_1(self) -> pd.DataFrame:
        return self.table[(self.table["name"] != "") & (self.table["examples"] == "")]

    def words_to_migrate(self) -> list[str]:
        return list(self._in_format_1()["word"].unique())

    def migrate(self, usages: pd.DataFrame) -> None:
        """Give rows of format 1 the text of their usages, which are among these."""
        for word, anchors in self._in_format_1()[["word", "anchors"]].to_numpy():
            is_anchor = usages["id"].isin(anchors.split(SEPARATOR)) & (usages["lemma"] == word)
            self.migrated[word + anchors] = in_one_cell(usages[is_anchor])
        self.table = self._read()

    def apply(
        self, lemma: str, senses: np.ndarray, vectors: np.ndarray, embed: Embed
    ) -> np.ndarray:
        """Each row's name goes to the sense that it was given to. Rival names share that out."""
        is_own = self._rows_of(self.table, lemma)
        claims: dict[str, list[tuple[str, np.ndarray]]] = {}
        for number, row in self.table[is_own & (self.table["name"] != "")].iterrows():
            usages = usages_in(row["examples"], lemma)
            examples = embed(usages) if len(usages) else None
            if examples is not None and (sense := same_sense(examples, vectors, senses)):
                claims.setdefault(sense, []).append((row["name"], unit(examples.mean(axis=0))))
            else:
                warn(
                    f"{self.path}, row {number}: kept, but no sense of this run is like "
                    f"{row['name']!r}."
                )
        named = senses.copy()
        for sense, rivals in claims.items():
            names, centres = zip(*rivals, strict=True)
            choices = (vectors[senses == sense] @ np.array(centres).T).argmax(axis=1)
            named[senses == sense] = [names[choice] for choice in choices]
        return named

    def _rows_of(self, table: pd.DataFrame, lemma: str) -> pd.Series:
        return table["word"].str.casefold() == lemma.casefold()

    def examples(self, lemma: str) -> pd.DataFrame:
        """Typical usages of a word's senses, with their `sense`. None, unless the user named one.

        A sense that they left without a name keeps the one that it was found under.
        """
        rows = self.table[self._rows_of(self.table, lemma)]
        rows = rows if (rows["name"] != "").any() else rows[:0]
        names = rows["name"].where(
            rows["name"] != "", rows["hint"].str.replace("; near.*", "", regex=True)
        )
        tables = [
            usages_in(cell, lemma).assign(sense=name)
            for cell, name in zip(rows["examples"], names, strict=True)
        ]
        return pd.concat([usages_in("", lemma).assign(sense=""), *tables], ignore_index=True)

    def _replace(self, table: pd.DataFrame) -> None:
        table = table.fillna("").assign(format=FORMAT)
        replace_table(table.sort_values(["word", "sense"], kind="stable"), self.path)
        self.table = self._read()

    def name(self, examples: pd.DataFrame, replacing: Collection[str] = ()) -> None:
        """Name one word's senses by typical usages, in place of unnamed ones and `replacing`."""
        lemma = examples["lemma"].iloc[0]
        rows = [
            (lemma, "", name, "", "", in_one_cell(own), "")
            for name, own in examples.groupby("sense")
        ]
        with locked(self.path):
            table = self._read()
            is_replaced = ~has_users_text(table, _OURS) | table["name"].isin(replacing)
            kept = table[~(self._rows_of(table, lemma) & is_replaced)]
            self._replace(pd.concat([kept, pd.DataFrame(rows, columns=COLUMNS)]))

    def rename(self, lemma: str, old: str, new: str) -> None:
        with locked(self.path):
            table = self._read()
            if (is_renamed := self._rows_of(table, lemma) & (table["name"] == old)).any():
                self._replace(table.assign(name=table["name"].mask(is_renamed, new)))

    def write(self, found: Discovery) -> None:
        """Keep every row in which the user wrote, and add one for each sense that has no name."""
        usages, about = found.usages, found.senses.groupby(["lemma", "sense"]).first()
        hints = (about["name"] + "; near " + about["company"]).to_dict()
        typical = usages[usages["sense"].str.isdigit()].sort_values("typicality", ascending=False)
        examples = typical.groupby(["lemma", "sense"]).head(EXAMPLES).groupby(["lemma", "sense"])
        fresh = [
            (lemma, sense, "", hints[lemma, sense], SEPARATOR.join(own["id"]), in_one_cell(own), "")
            for (lemma, sense), own in examples
        ]
        with locked(self.path):
            table = self._read()  # afresh, since the user may have saved it during the run
            kept = table[has_users_text(table, _OURS)].assign(sense="")  # its number is out of date
            self._replace(pd.concat([kept, pd.DataFrame(fresh, columns=COLUMNS)]))
