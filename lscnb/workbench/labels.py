"""The sheet that holds a user's labels. Clicks in the widget and edits by hand both end here.

A label is tied to its marked sentence and to nothing else, so it outlives any sample, model or
order of rows. A row in which the user wrote anything is never removed.

A sense that `discover` numbered has another number in the next run. So a label that points at one
also holds, in `like`, some typical usages of that sense.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import pandas as pd

from lscnb.corpus.sources import find_column, references
from lscnb.errors import LscnbError
from lscnb.files.keeping import locked
from lscnb.files.table_writer import replace_table
from lscnb.workbench.sheets import (
    choose_sheet,
    has_users_text,
    identity,
    marked,
    read_sheet,
    unmark,
)

FORMAT = 3  # format 1 has no `like`; format 2 has no `reader` or `scope`, and no draw of a check
ONE_USAGE = "this usage"  # the scope of a correction, from which the sorting does not learn
FROM_EXAMPLES = "the examples in the params"  # as a reader
SHARED_CONTEXT = 20  # letters that two cuts of one sentence must have in common


def usage_keys(words: pd.Series, texts: pd.Series) -> pd.Series:
    return words.astype(str).str.casefold() + "|" + texts.map(identity).astype(str)


def _is_same_usage(key: str, other: str) -> bool:
    """Whether two marked texts differ only in where their sentence was taken to begin and end."""
    (word, left, target, right), other_parts = key.rsplit("|", 3), other.rsplit("|", 3)
    if [word, target] != other_parts[::2]:
        return False
    short_left, long_left = sorted([left, other_parts[1]], key=len)
    short_right, long_right = sorted([right, other_parts[3]], key=len)
    agree = long_left.endswith(short_left) and long_right.startswith(short_right)
    return agree and len(short_left + short_right) >= SHARED_CONTEXT


def followed_keys(stored: pd.Series, present: pd.Series) -> pd.Series:
    """A stored key that no usage has becomes that of the one usage that it can only mean."""
    known, taken = set(present), set(stored)
    words = {key.partition("|")[0] for key in known}

    def follow(key: str) -> str:
        if key in known or key.count("|") < 3 or key.partition("|")[0] not in words:
            return key
        fitting = [other for other in known if _is_same_usage(key, other)]
        if len(fitting) != 1 or fitting[0] in taken:
            return key
        taken.add(fitting[0])
        return fitting[0]

    return stored.map(follow).astype(str)


def as_rows(usages: pd.DataFrame) -> pd.DataFrame:
    date = usages[find_column(usages, "date", "period")].astype(str)
    rows = {"word": usages["lemma"], "text": marked(usages), "date": date}
    return pd.DataFrame(rows | {"source": references(usages)})


@dataclass(frozen=True)
class LabelSheet:
    """Every method reads the file afresh, so that it never overwrites an edit by hand."""

    COLUMNS: ClassVar[tuple[str, ...]] = (
        *("word", "sense", "text", "suggestion", "confidence", "date", "source", "reader"),
        *("scope", "like", "format"),
    )

    path: Path
    reader: str = ""  # who makes the judgments that are written

    @property
    def ours(self) -> list[str]:
        return [column for column in self.COLUMNS if column != "sense"]

    def __post_init__(self) -> None:
        object.__setattr__(self, "path", choose_sheet(self.path))

    def _read(self) -> pd.DataFrame:
        return read_sheet(self.path, self.COLUMNS, ["word", "sense", "text"], FORMAT)

    def _write(self, table: pd.DataFrame) -> None:
        columns = list(dict.fromkeys([*self.COLUMNS, *table]))
        replace_table(table.reindex(columns=columns).fillna("").assign(format=FORMAT), self.path)

    def labels(self) -> pd.DataFrame:
        """The labelled rows as usages, by identity, with `sense`, `scope`, `like` and `row`."""
        table = self._read()
        table = table[table["sense"] != ""]
        labels: dict[str, tuple] = {}
        for (row, label), key in zip(
            table.iterrows(), usage_keys(table["word"], table["text"]), strict=True
        ):
            if not (span := unmark(label["text"])) or not label["word"]:
                raise LscnbError(
                    f"{self.path}, row {row}: a label needs its word, and a text in which that "
                    "is marked as in 'The [[car]] stopped.'"
                )
            *_, sense, other_row = labels.setdefault(
                key,
                (
                    label["word"],
                    *span,
                    *label[["reader", "suggestion", "scope", "like", "sense"]],
                    row,
                ),
            )
            if sense != label["sense"]:
                raise LscnbError(
                    f"{self.path}, rows {other_row} and {row}: one usage is labelled both "
                    f"{sense!r} and {label['sense']!r}. Empty one of the two."
                )
        columns = [
            "lemma",
            "context",
            "start",
            "end",
            "reader",
            "suggestion",
            "scope",
            "like",
            "sense",
            "row",
        ]
        table = pd.DataFrame(list(labels.values()), list(labels), columns)
        return table.astype({"start": int, "end": int})

    def labels_for(self, usages: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Each usage's row of `labels`; and these words' labels whose sentences are not there."""
        labels, keys = self.labels(), usage_keys(usages["lemma"], marked(usages))
        labels.index = followed_keys(labels.index.to_series(), keys)
        is_gone = labels["lemma"].isin(usages["lemma"]) & ~labels.index.isin(keys)
        own = (
            labels[["sense", "reader", "suggestion", "scope", "like", "row"]]
            .astype(str)
            .reindex(keys, fill_value="")
        )
        return own.set_axis(usages.index), labels[is_gone]

    def match(self, usages: pd.DataFrame) -> tuple[pd.Series, pd.DataFrame]:
        """As `labels_for`, with only the senses that the user named."""
        own, gone = self.labels_for(usages)
        return own["sense"].where(own["like"] == "", ""), gone[gone["like"] == ""]

    def write_labels(self, usages: pd.DataFrame) -> None:
        """Record the `sense` of these usages. An empty one takes a label back."""
        usages = usages.reset_index(drop=True)
        rows = as_rows(usages).assign(sense=usages["sense"], reader=self.reader)
        rows = rows.assign(**{name: usages.get(name, "") for name in ("like", "scope")})
        rows = rows.join(usages.filter(["suggestion"]))
        new = usage_keys(rows["word"], rows["text"])
        with locked(self.path):
            table = self._read()
            old = followed_keys(usage_keys(table["word"], table["text"]), new)
            for column in rows.columns.drop(["word", "text", "date", "source"]):
                given = old.map(dict(zip(new, rows[column], strict=True)))
                table[column] = given.astype(str).fillna(table[column])
            self._write(pd.concat([table, rows[~new.isin(old) & ~new.duplicated()]]))

    def rename(self, word: str, old: str, new: str) -> None:
        with locked(self.path):
            table = self._read()
            is_renamed = (table["word"].str.casefold() == word.casefold()) & (table["sense"] == old)
            if is_renamed.any():
                self._write(table.assign(sense=table["sense"].mask(is_renamed, new)))

    def offer(self, usages: pd.DataFrame) -> None:
        """List sorted usages for labelling, after the user's own rows."""
        waiting = in_labelling_order(usages[~usages["labelled"]])
        rows = as_rows(waiting).assign(
            suggestion=waiting["sense"],
            confidence=waiting["confidence"].round(2),
            reader=self.reader,
        )
        keys, words = usage_keys(rows["word"], rows["text"]), usages["lemma"]
        with locked(self.path):
            table = self._read()
            kept = table[has_users_text(table, self.ours) | ~table["word"].isin(words)]
            is_new = ~keys.isin(usage_keys(kept["word"], kept["text"])) & ~keys.duplicated()
            self._write(pd.concat([kept, rows[is_new]]))


def in_labelling_order(usages: pd.DataFrame) -> pd.DataFrame:
    """The least certain usage of each sense in each period, then the next of each, and so on."""
    doubtful_first = usages.sort_values("confidence", kind="stable")
    within_sense = doubtful_first.groupby(["lemma", "sense", "period"], observed=True).cumcount()
    spread = doubtful_first.iloc[within_sense.to_numpy().argsort(kind="stable")]
    turns = spread.assign(turn=spread.groupby(["lemma", "sense"]).cumcount())
    return turns.sort_values(["labelled", "lemma", "turn"], kind="stable").drop(columns="turn")
