"""The user's names for the senses that `discover` finds, in a sheet that outlives a rerun.

A row holds typical usages of its sense. Their text, and not the sense's number, says what the name
belongs to. Senses with one name are merged.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from lscnb.discovery.induction import OTHER
from lscnb.discovery.reading import Reader
from lscnb.discovery.sheets import has_users_text, marked, read_sheet, unmark
from lscnb.errors import LscnbError, some, warn
from lscnb.files.table_writer import write_table
from lscnb.measures.graded import unit

FORMAT = 2  # format 1 has no `examples`: it names its usages by their ids, in `anchors`
COLUMNS = ["word", "sense", "name", "hint", "anchors", "examples", "format"]
EXAMPLES, SEPARATOR = 5, " | "
_OURS = [column for column in COLUMNS if column != "name"]


def _joined(usages: pd.DataFrame) -> str:
    return SEPARATOR.join(marked(usages).str.replace("|", "/"))


class SenseNames:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.table = read_sheet(path, COLUMNS, ["word", "name", "anchors"])
        if (pd.to_numeric(self.table["format"], errors="coerce") > FORMAT).any():
            raise LscnbError(f"{path} was written by a later lscnb. Upgrade to read it.")

    def _in_format_1(self) -> pd.DataFrame:
        return self.table[(self.table["name"] != "") & (self.table["examples"] == "")]

    def ids_needed(self) -> set[str]:
        return {id for anchors in self._in_format_1()["anchors"] for id in anchors.split(SEPARATOR)}

    def migrate(self, usages: pd.DataFrame) -> None:
        """Give rows of format 1 the text of their usages, which are among these."""
        for number, row in self._in_format_1().iterrows():
            is_anchor = usages["id"].isin(row["anchors"].split(SEPARATOR))
            own = usages[is_anchor & (usages["lemma"] == row["word"])]
            self.table.loc[number, "examples"] = _joined(own)

    def _examples(self, lemma: str) -> pd.DataFrame:
        named = self.table[(self.table["word"] == lemma) & (self.table["name"] != "")]
        rows, unplaced = [], []
        for number, row in named.iterrows():
            spans = [span for text in row["examples"].split(SEPARATOR) if (span := unmark(text))]
            rows += [(lemma, *span, row["name"], number) for span in spans]
            if not spans:
                unplaced.append(f"{row['name']!r} (row {number})")
        if unplaced:
            warn(f"{self.path}: kept, but no usage of {lemma} is known for {some(unplaced)}.")
        return pd.DataFrame(rows, columns=["lemma", "context", "start", "end", "name", "row"])

    def apply(
        self, lemma: str, senses: np.ndarray, vectors: np.ndarray, reader: Reader, floor: float
    ) -> np.ndarray:
        """Each row's name goes to the sense nearest its examples. Rival names share that out."""
        examples, found = self._examples(lemma), sorted(set(senses) - {OTHER})
        if examples.empty or not found:
            return senses
        means = np.array([vectors[senses == sense].mean(axis=0) for sense in found])
        by_row = (
            pd.DataFrame(reader.of(examples)).groupby([examples["name"], examples["row"]]).mean()
        )
        claims: dict[str, list[tuple[str, np.ndarray]]] = {}
        for (name, row), mean in zip(by_row.index, unit(by_row.to_numpy()), strict=True):
            nearest = (unit(means) @ mean).argmax()
            if means[nearest] @ mean >= floor:
                claims.setdefault(found[nearest], []).append((name, mean))
            else:
                warn(f"{self.path}, row {row}: kept, but no sense of this run is like {name!r}.")
        named = senses.copy()
        for sense, rivals in claims.items():
            names, centres = zip(*rivals, strict=True)
            choices = (vectors[senses == sense] @ np.array(centres).T).argmax(axis=1)
            named[senses == sense] = [names[choice] for choice in choices]
        return named

    def write(self, usages: pd.DataFrame, hints: pd.Series) -> None:
        """Keep every row in which the user wrote, and add one for each sense that has no name."""
        kept = self.table[has_users_text(self.table, _OURS)].copy()
        kept.loc[(kept["name"] != "") & kept["word"].isin(usages["lemma"]), "sense"] = kept["name"]
        typical = usages[usages["sense"].str.isdigit()].sort_values("typicality", ascending=False)
        fresh = [
            (lemma, sense, "", hints[lemma, sense], SEPARATOR.join(own["id"]), _joined(own), "")
            for (lemma, sense), own in typical.groupby(["lemma", "sense"])
            .head(EXAMPLES)
            .groupby(["lemma", "sense"])
        ]
        table = pd.concat([kept, pd.DataFrame(fresh, columns=COLUMNS)]).fillna("")
        table = table.assign(format=FORMAT).sort_values(["word", "sense"], kind="stable")
        write_table(table, self.path)
