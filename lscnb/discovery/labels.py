"""The sheet that holds a user's labels. Clicks in the widget and edits by hand both end here.

A label is tied to its marked sentence and to nothing else, so it outlives any sample, model or
order of rows. A row in which the user wrote anything is never removed.
"""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from lscnb.data.usages import read_usages
from lscnb.discovery.induction import OTHER
from lscnb.discovery.sheets import has_users_text, identity, marked, read_sheet, unmark
from lscnb.discovery.texts import find_column, writers_of
from lscnb.errors import LscnbError
from lscnb.files.table_writer import write_table

FORMAT = 1
COLUMNS = ["word", "sense", "text", "suggestion", "confidence", "date", "source", "format"]
_OURS = [column for column in COLUMNS if column != "sense"]


def _keys(words: pd.Series, texts: pd.Series) -> pd.Series:
    return words.astype(str).str.casefold() + " " + texts.map(identity).astype(str)


def _as_rows(usages: pd.DataFrame) -> pd.DataFrame:
    date = usages[find_column(usages, "date", "period")].astype(str)
    rows = {"word": usages["lemma"], "text": marked(usages), "date": date}
    return pd.DataFrame(rows | {"source": writers_of(usages)})


@dataclass(frozen=True)
class LabelSheet:
    """Every method reads the file afresh, so that it never overwrites an edit by hand."""

    path: Path

    def _read(self) -> pd.DataFrame:
        table = read_sheet(self.path, COLUMNS, ["word", "sense", "text"])
        if (pd.to_numeric(table["format"], errors="coerce") > FORMAT).any():
            raise LscnbError(f"{self.path} was written by a later lscnb. Upgrade to read it.")
        return table

    def _write(self, table: pd.DataFrame) -> None:
        columns = list(dict.fromkeys([*COLUMNS, *table]))
        write_table(table.reindex(columns=columns).fillna("").assign(format=FORMAT), self.path)

    def labels(self) -> pd.DataFrame:
        """The labelled rows as usages, with their `sense` and `row`, indexed by their identity."""
        table = self._read()
        table = table[table["sense"] != ""]
        labels: dict[str, tuple] = {}
        for (row, label), key in zip(
            table.iterrows(), _keys(table["word"], table["text"]), strict=True
        ):
            if not (span := unmark(label["text"])) or not label["word"]:
                raise LscnbError(
                    f"{self.path}, row {row}: a label needs its word, and a text in which that "
                    "is marked as in 'The [[car]] stopped.'"
                )
            *_, sense, other_row = labels.setdefault(
                key, (label["word"], *span, label["sense"], row)
            )
            if sense != label["sense"]:
                raise LscnbError(
                    f"{self.path}, rows {other_row} and {row}: one usage is labelled both "
                    f"{sense!r} and {label['sense']!r}. Empty one of the two."
                )
        columns = ["lemma", "context", "start", "end", "sense", "row"]
        table = pd.DataFrame(list(labels.values()), list(labels), columns)
        return table.astype({"start": int, "end": int})

    def match(self, usages: pd.DataFrame) -> tuple[pd.Series, pd.DataFrame]:
        """Each usage's label, or ""; and these words' labels whose sentences are not among them."""
        labels, keys = self.labels(), _keys(usages["lemma"], marked(usages))
        is_gone = labels["lemma"].isin(usages["lemma"]) & ~labels.index.isin(keys)
        return keys.map(labels["sense"]).astype(str).fillna(""), labels[is_gone]

    def write_labels(self, usages: pd.DataFrame) -> None:
        """Record the `sense` of these usages. An empty one takes a label back."""
        table, rows = self._read(), _as_rows(usages).assign(sense=usages["sense"])
        old, new = _keys(table["word"], table["text"]), _keys(rows["word"], rows["text"])
        table["sense"] = (
            old.map(dict(zip(new, rows["sense"], strict=True))).astype(str).fillna(table["sense"])
        )
        self._write(pd.concat([table, rows[~new.isin(old) & ~new.duplicated()]]))

    def rename(self, word: str, old: str, new: str) -> None:
        table = self._read()
        table.loc[(table["word"] == word) & (table["sense"] == old), "sense"] = new
        self._write(table)

    def offer(self, usages: pd.DataFrame) -> None:
        """List sorted usages for labelling, least certain first, after the user's own rows."""
        table = self._read()
        kept = table[has_users_text(table, _OURS) | ~table["word"].isin(usages["lemma"])]
        waiting = usages[~usages["labelled"]].sort_values(["lemma", "confidence"], kind="stable")
        rows = _as_rows(waiting).assign(
            suggestion=waiting["sense"], confidence=waiting["confidence"].round(2)
        )
        keys = _keys(rows["word"], rows["text"])
        is_new = ~keys.isin(_keys(kept["word"], kept["text"])) & ~keys.duplicated()
        self._write(pd.concat([kept, rows[is_new]]))


def keep_edits(concordance: Path, labels: Path) -> int:
    """Copy the senses that a user changed in an exported concordance to their sheet of labels.

    Call it before that file is written again. It returns the number of labels.

    Examples
    --------
    >>> from pathlib import Path
    >>> edited = benchmark.usages[:2].assign(**{"sense": ["1", "river"], "found as": "1"})
    >>> lscnb.write_table(edited, "concordance.csv")
    >>> keep_edits(Path("concordance.csv"), Path("labels.csv"))
    1
    """
    if not concordance.exists():
        return 0
    table = read_sheet(concordance, ["lemma", "sense", "found as"], ["lemma", "sense"])
    if table["sense"].equals(table["found as"]):
        return 0
    usages = read_usages(concordance)
    if "sense" not in usages:
        return 0
    senses = usages["sense"].str.strip()
    if "found as" in usages:
        is_edited = (senses != usages["found as"]) & (senses != "")
    else:  # release 0.1.0 wrote no such column
        is_edited = ~senses.str.isdigit() & ~senses.isin([OTHER, ""])
    if is_edited.any():
        LabelSheet(labels).write_labels(usages.assign(sense=senses)[is_edited])
    return int(is_edited.sum())
