"""Keeps the sheets, in which a scholar can work with a spreadsheet, in step with the store.

Each row carries the version of the store that it was written from. So reading a sheet back takes
only the cells that were changed, however long it was open meanwhile.
"""

import glob
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from lscnb import migrations
from lscnb.annotation.senses import CHECK, LABEL, SETTLEMENT
from lscnb.annotation.sheet_kinds import Cells, NameSheet, PinSheet, Sheet, UsageSheet
from lscnb.annotation.store import Judgments, Step, Store
from lscnb.cache import slug
from lscnb.errors import LscnbError, some, warn
from lscnb.files import keeping
from lscnb.files.table_reader import NoHeader, Schema, clean, read_table
from lscnb.files.table_writer import ENDINGS, replace_table
from lscnb.text.spelling import NOUNS_CAPITALISED

FORMAT = 4
_BOOKKEEPING = ("key", "version", "format")
_FILLED_BY_LSCNB = {"suggestion", "confidence", "choose_from", "period", "order", "drawn_from"}
_FILLED_BY_LSCNB |= {"chance", "reader", "usage", "scope", "like", *_BOOKKEEPING}


def _read(sheet: Sheet, path: Path) -> pd.DataFrame:
    """Read all columns as text, indexed by row number. A file that is not there is empty."""
    columns = [*sheet.columns, *_BOOKKEEPING]
    try:
        schema = Schema({column: column for column in columns}, [sheet.needed])
        records = dict(read_table(path, schema)) if path.exists() else {}
    except NoHeader as error:  # its advice, to choose another column, does not apply to a sheet
        lacking = some(column for column in sheet.needed if column not in error.roles)
        raise LscnbError(f"{path} has no column headed {lacking}. Put the header back.") from error
    table = pd.DataFrame(list(records.values()), list(records), dtype=str).fillna("").map(clean)
    table = table.reindex(
        columns=list(dict.fromkeys([*sheet.needed, *table, *columns])), fill_value=""
    )
    if len(later := table.index[pd.to_numeric(table["format"], errors="coerce") > FORMAT]):
        raise LscnbError(f"{path}, row {later[0]}: this is from a later lscnb. Upgrade to read it.")
    return migrations.sheet(table.astype(str), sheet.cell)


def _version(row: Cells, judgments: Judgments) -> int:
    """A row that was typed in, or is from another store, counts as blank when it was written."""
    identity, _, number = row["version"].partition("-")
    return int(number) if identity == judgments.identity and number.isdigit() else 0


@dataclass(frozen=True)
class Sheets:
    """The store and the sheets beside one sheet of labels."""

    labels_file: Path
    names_file: Path
    reader: str
    language: str | None

    def _beside(self, ending: str) -> Path:
        return self.labels_file.with_stem(f"{self.labels_file.stem}-{ending}")

    @property
    def store(self) -> Store:
        prefix = "" if self.labels_file.stem == "labels" else f"{self.labels_file.stem}-"
        return Store(self.labels_file.with_name(f"{prefix}judgments.sqlite"), self.reader)

    @property
    def labels(self) -> UsageSheet:
        return UsageSheet(self.labels_file, LABEL)

    @property
    def names(self) -> NameSheet:
        return NameSheet(self.names_file)

    @property
    def settlements(self) -> UsageSheet:
        return UsageSheet(self._beside("settle"), SETTLEMENT)

    def checks(self, reader: str = "") -> UsageSheet:
        """Give the user's own sheet of checks, or another reader's."""
        suffix = f"-{slug(reader)}" if reader else ""
        return UsageSheet(self._beside(f"check{suffix}"), CHECK + suffix, reader)

    def word_key(self, word: str) -> str:
        """A search ignores case, except in German and within quotation marks."""
        return word if self.language in NOUNS_CAPITALISED or '"' in word else word.lower()

    def _sheets(self) -> Iterator[Sheet]:
        start = self._beside("check-").stem
        files = self.labels_file.parent.glob(f"{glob.escape(start)}*")
        readers = {file.stem.removeprefix(start) for file in files if file.suffix in ENDINGS}
        yield self.names
        yield self.labels
        yield from map(self.checks, ["", *sorted(readers)])
        yield self.settlements
        yield PinSheet(self.labels_file.with_name("pinned.csv"))

    def _files(self) -> Iterator[tuple[Sheet, Path]]:
        """A sheet may have been saved in a second format. Each copy is read and kept up to date."""
        for sheet in self._sheets():
            copies = [path for path in map(sheet.path.with_suffix, ENDINGS) if path.exists()]
            yield from ((sheet, path) for path in copies or [sheet.path])

    def stamps(self) -> list[tuple]:
        return [(p, p.stat().st_mtime_ns, p.stat().st_size) for _, p in self._files() if p.exists()]

    def _take_edit(
        self, step: Step, sheet: Sheet, path: Path, row: Cells, rows: list[Cells]
    ) -> None:
        word, key, typed = self.word_key(row["word"]), sheet.key(row), row[sheet.cell]
        version, origin = _version(row, step), f"{path.name} {row['version']} "
        written = sheet.shown(step, word, key, version)
        taken = [
            r.origin for r in step.history(word, sheet.kind, key) if r.origin.startswith(origin)
        ]
        before = taken[-1].removeprefix(origin) if taken else written
        if typed == before:
            return
        now = sheet.shown(step, word, key, step.first_version)
        newest = step.history(word, sheet.kind, key)[-1:]
        was_changed = newest and newest[0].number > version or sheet.kind == NameSheet.kind
        step.reader = sheet.reader or row.get("reader") or self.reader
        step.set(word, sheet.kind, key, sheet.apply(step, word, key, row, rows), origin + typed)
        if was_changed and now not in (before, typed, "") and row["version"] + "".join(taken):
            warn(
                f"{path}: the sheet says {typed!r} for {row.get('text') or word!r}, which had "
                f"meanwhile become {now!r}. The sheet's holds. Both are kept, and Undo goes back."
            )

    def _take_edits(self, sheet: Sheet, path: Path, table: pd.DataFrame) -> set[int]:
        """Store the edited cells. Returns the rows that could not be used."""
        rows, faulty = table.to_dict("index"), set()
        by_word: dict[str, list[Cells]] = {}
        for row in rows.values():
            by_word.setdefault(row["word"], []).append(row)
        with self.store.step(f"the edits in {path.name}") as step:
            for number, row in rows.items():
                try:
                    self._take_edit(step, sheet, path, row, by_word[row["word"]])
                    if isinstance(sheet, UsageSheet):
                        sheet.keep_first_answers(
                            step, self.word_key(row["word"]), sheet.key(row), row
                        )
                except LscnbError as error:
                    warn(f"{path}, row {number}: kept, but not used: {str(error).rstrip('.')}.")
                    faulty.add(number)
        return faulty

    def _refreshed(
        self, sheet: Sheet, table: pd.DataFrame, faulty: set[int], offer: pd.DataFrame | None
    ) -> pd.DataFrame:
        """Show what the store now holds. An `offer` replaces its words' rows that are unused."""
        judgments = self.store.read()
        listed = pd.DataFrame(list(sheet.listed(judgments)), dtype=str)
        table = table.assign(key=[sheet.key(row) for row in table.to_dict("records")])
        kept = table.loc[sorted(faulty)]
        table = table.drop(kept.index)
        if offer is not None:
            notes = table.drop(columns=[*sheet.columns, *_FILLED_BY_LSCNB], errors="ignore")
            is_used = (notes != "").any(axis=1) | (table[sheet.cell] != "")
            table = table[is_used | ~table["word"].isin(offer["word"])]
        table = pd.concat([table, offer, listed], ignore_index=True).fillna("").astype(str)
        words = table["word"].map(self.word_key)
        table = table[~table.assign(word=words).duplicated(["word", "key"])]
        shown = [sheet.shown(judgments, words[n], key) for n, key in table["key"].items()]
        written = [
            sheet.shown(judgments, words[n], row["key"], _version(row, judgments))
            for n, row in table.to_dict("index").items()
        ]
        is_stale = (table[sheet.cell] != shown) | (table[sheet.cell] != written)
        is_stale |= ~table["version"].str.startswith(judgments.identity)
        version = table["version"].mask(is_stale, f"{judgments.identity}-{judgments.version}")
        table = table.assign(**{sheet.cell: shown}, version=version, format=str(FORMAT))
        return pd.concat([table, kept]).fillna("")

    def sync(self, offers: Mapping[Sheet, pd.DataFrame] | None = None) -> None:
        """Take every sheet's edits into the store, and then bring every sheet up to date."""
        offers = offers or {}
        with keeping.locked(self.labels_file):
            files = dict.fromkeys(self._files())
            listed = {sheet.kind for sheet, _ in files}
            files |= {(sheet, sheet.path): None for sheet in offers if sheet.kind not in listed}
            tables = {(sheet, path): _read(sheet, path) for sheet, path in files}
            faulty = {file: self._take_edits(*file, table) for file, table in tables.items()}
            by_kind = {sheet.kind: offer for sheet, offer in offers.items()}
            for (sheet, path), table in tables.items():
                fresh = self._refreshed(sheet, table, faulty[sheet, path], by_kind.get(sheet.kind))
                if fresh.to_numpy().tolist() != table.to_numpy().tolist():
                    replace_table(fresh, path)
