"""Keeps the sheets, in which a scholar can work with a spreadsheet, in step with the store.

A file's edits are taken only if its rows show whom it was issued to, and from which version. Any
other file is left as it is, with a notice, until the user takes it in on purpose.
"""

import functools
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from lscnb.annotation import conflict_copies
from lscnb.annotation.judgments import Judgments
from lscnb.annotation.origins import origin_of
from lscnb.annotation.readers import READER, doubtful_readers, readers_of
from lscnb.annotation.refreshing import refreshed
from lscnb.annotation.senses import CHECK, LABEL, SETTLEMENT
from lscnb.annotation.sheet_files import SheetFile, file_stamp, read_cells, word_key
from lscnb.annotation.sheet_kinds import NameSheet, PinSheet, Sheet, UsageSheet
from lscnb.annotation.stamps import Stamp, code
from lscnb.annotation.store import Step, Store, command_for
from lscnb.cache import slug
from lscnb.errors import LscnbError, count, muted, warn
from lscnb.files import keeping
from lscnb.files.table_writer import ENDINGS, replace_table
from lscnb.text.spelling import NOUNS_CAPITALISED

ME = "me"  # the first reader, in a command
LARGEST_STRAY = 5_000_000  # bytes; a larger table is opened only if it is named like a sheet
# Rewriting a longer sheet would hold up a click. It waits until the texts are next opened.
MOST_ROWS_AT_A_CLICK = {".csv": 5000, ".tsv": 5000, ".xlsx": 500}


class Notice(NamedTuple):
    """Something that waits for the user: a `file` to take in, or a `reader` to remove or keep."""

    text: str
    command: str = ""  # which says how to deal with it outside the explorer
    file: str = ""
    reader: str = ""
    asks_reader: bool = False  # the file has checks, and cannot show whose


@dataclass
class _Seen:
    stamp: tuple[int, int] | None  # of the file, when it was read or written
    file: SheetFile | None = None  # only if it may be rewritten
    notice: Notice | None = None
    shows: int | None = None  # the checksum of the store that it was last compared with


@dataclass(frozen=True)
class Sheets:
    """The store and the sheets beside one sheet of labels."""

    labels_file: Path
    names_file: Path
    reader: str
    language: str | None
    sentences: bool = True  # whether the sheets may show those that nobody has judged
    _seen: dict[Path, _Seen] = field(default_factory=dict, compare=False, repr=False)
    _told: set[str] = field(default_factory=set, compare=False, repr=False)

    def _beside(self, ending: str) -> Path:
        return self.labels_file.with_stem(f"{self.labels_file.stem}-{ending}")

    @functools.cached_property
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

    @property
    def pins(self) -> PinSheet:
        return PinSheet(self.labels_file.with_name("pinned.csv"))

    def checks(self, reader: str = "") -> UsageSheet:
        """Give the user's own sheet of checks, or another reader's."""
        suffix = f"-{slug(reader)}" if reader else ""
        return UsageSheet(self._beside(f"check{suffix}"), CHECK + suffix, reader)

    def word_key(self, word: str) -> str:
        return word_key(word, self.language)

    def _sheets(self, judgments: Judgments) -> list[Sheet]:
        readers = (judgments.get("", READER, name) or name for name in readers_of(judgments))
        checks = map(self.checks, ["", *readers])
        return [self.names, self.labels, *checks, self.settlements, self.pins]

    def _tables(self) -> list[Path]:
        """List the files that could be sheets, the names first, since the others use them."""
        folder, twins = self.labels_file.parent, map(self.names_file.with_suffix, ENDINGS)
        others = {
            path.name.removesuffix("-judgments.sqlite")
            for path in folder.glob("*-judgments.sqlite")
            if path != self.store.path
        }
        paths = [
            path
            for path in sorted(folder.glob("[!.~]*"), key=lambda path: len(path.name))
            if path.suffix.lower() in (*ENDINGS, ".ods")
            and not others & {path.stem, re.sub("-(check|settle).*", "", path.stem)}
        ]
        return [path for path in dict.fromkeys([*twins, *paths]) if path.is_file()]

    def stamps(self) -> list[tuple]:
        paths = [*self._tables(), *conflict_copies.copies_of(self.store)]
        return [(path, file_stamp(path)) for path in paths]

    def by_name(self, path: Path) -> Sheet | None:
        """Give the sheet that a file's name suggests, which may be that of an unknown reader."""
        name = re.escape(self._beside("check").stem)
        if match := re.search(rf"{name}(?:-([\w-]+))?", path.stem):
            return self.checks(match[1] or "")
        sheets = self.names, self.settlements, self.labels, self.pins
        return next((sheet for sheet in sheets if sheet.path.stem in path.stem), None)

    def by_stamps(self, cells: pd.DataFrame, judgments: Judgments) -> Sheet | None:
        kinds = Counter(Stamp.read(cell).kind for cell in cells.get("version", []))
        sheets = {code(sheet.kind): sheet for sheet in self._sheets(judgments)}
        return next((sheets[kind] for kind, _ in kinds.most_common() if kind in sheets), None)

    def _tell(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            warn(message)

    def _notice(self, path: Path, fault: str, *, asks_reader: bool = False) -> Notice:
        options = f" --language {self.language}" * (self.language in NOUNS_CAPITALISED)
        options += f" --reader NAME (the name is {ME} if they are your own)" * asks_reader
        how = f'{command_for(self.store.path)} --take "{path.name}"{options}'
        text = f"{path} {fault}. If they should not count, delete the file."
        return Notice(text, f"To take them in, run: {how}", path.name, asks_reader=asks_reader)

    def _look_at(self, step: Step, path: Path) -> _Seen:
        """Read a file, and take the edits that it can answer for."""
        seen, named = _Seen(file_stamp(path)), self.by_name(path)
        if not named and path.stat().st_size > LARGEST_STRAY:
            return seen
        with muted():  # what an odd encoding did to the cells is found by comparing them
            cells, code_page = read_cells(path)
        stamped = self.by_stamps(cells, step)
        if not (sheet := stamped or named):
            return seen
        file = SheetFile.of(sheet, path, cells, self.language, code_page)
        readers_before = readers_of(step)
        origin = origin_of(file, step, named, is_stamped=bool(stamped))
        step.action = "" if origin.is_import else f"the edits in {path.name}"
        file.take(step, origin.shown, self.reader)
        step.action = ""
        if origin.is_import:
            file.take_first_answers(step)
        is_new_reader = origin.is_import or slug(sheet.reader) not in readers_before
        if origin.is_issued and sheet.reader and is_new_reader:
            step.set("", READER, slug(sheet.reader), sheet.reader)
        if origin.fault:
            seen.notice = self._notice(path, origin.fault, asks_reader=sheet.kind.startswith(CHECK))
        elif origin.is_issued:
            seen.file = file
        elif named and named.path.stem == path.stem:  # it has no news, and can make way
            seen.file = SheetFile(named, path, {}, self.language)
        return seen

    def _look_at_store(self, step: Step, path: Path) -> _Seen:
        seen, theirs = _Seen(file_stamp(path)), Store(path, self.reader, is_read_only=True).read()
        lacking = theirs.since(conflict_copies.parting(step, theirs))
        if lacking and (theirs.identity == step.identity or path.name.startswith("judgments")):
            held = count(len(lacking), "judgment")
            seen.notice = self._notice(path, f"is a copy of the store, with {held} of its own")
        return seen

    def take_edits(self) -> None:
        stamps = dict(self.stamps())
        for path in self._seen.keys() - stamps.keys():
            del self._seen[path]
        changed = [p for p in stamps if p not in self._seen or self._seen[p].stamp != stamps[p]]
        if not changed:
            return
        seen = {}
        with self.store.step("", is_derived=True) as step:
            for path in changed:
                look = self._look_at_store if ".sqlite" in path.suffixes else self._look_at
                try:
                    seen[path] = look(step, path)
                except (LscnbError, OSError) as error:
                    seen[path], named = _Seen(stamps[path]), self.by_name(path)
                    if named and (named.path.stem == path.stem or named.kind.startswith(CHECK)):
                        seen[path].notice = Notice(f"{error} Nothing was taken from it.")
        self._seen.update(seen)

    def _files(self, judgments: Judgments) -> Iterator[tuple[Sheet, Path]]:
        """List each sheet with its file, or with each if it was saved in several formats."""
        for sheet in self._sheets(judgments):
            twins = [path for path in map(sheet.path.with_suffix, ENDINGS) if path.exists()]
            yield from ((sheet, path) for path in twins or [sheet.path])

    def _refresh(self, sheet: Sheet, path: Path, offer: pd.DataFrame | None) -> None:
        judgments, empty = self.store.read(), SheetFile(sheet, path, {}, self.language)
        seen = self._seen.setdefault(path, _Seen(None, empty))
        shows = judgments.checksums[judgments.version]
        if (file := seen.file) is None:
            return
        is_long = len(file.rows) > MOST_ROWS_AT_A_CLICK[path.suffix] and seen.shows is not None
        if offer is None and (seen.shows == shows or is_long):
            return
        file.sheet = sheet
        shown, faulty = refreshed(file, judgments, offer, sentences=self.sentences)
        rows = [*shown, *faulty]
        if rows != list(file.rows.values()) or file.code_page:
            if file_stamp(path) != seen.stamp:  # it was saved just now, and is read the next time
                return
            if not self.sentences and path.suffix != ".xlsx" and path.exists():
                keeping.note_written(path)  # a kept copy would have the sentences, and no more
            replace_table(pd.DataFrame(rows, columns=None if rows else sheet.needed), path)
            numbered, spoilt = dict(enumerate(rows, 2)), set(range(len(shown) + 2, len(rows) + 2))
            seen.file = SheetFile(sheet, path, numbered, self.language, faulty=spoilt)
            seen.stamp = None if faulty and offer is not None else file_stamp(path)
        seen.shows = shows

    def notices(self) -> list[Notice]:
        """List what waits for the user, as of the last `sync`."""
        how = command_for(self.store.path)
        readers = [
            Notice(
                f"The reader “{reader}” may be only a copy of a sheet, since {doubt}.",
                f'If so, run: {how} --remove-reader "{reader}". If not, run it with --keep-reader.',
                reader=reader,
            )
            for reader, doubt in doubtful_readers(self.store.read()).items()
        ]
        return [seen.notice for seen in list(self._seen.values()) if seen.notice] + readers

    def sync(self, offers: Mapping[Sheet, pd.DataFrame] | None = None) -> None:
        """Take every sheet's edits into the store, and then bring every sheet up to date."""
        offers = offers if offers and self.sentences else {}
        by_kind = {sheet.kind: offer for sheet, offer in offers.items()}
        is_read_only = self.store.is_read_only
        if not self._seen:
            self.store.read()  # which fails if the store is lost
            self.store.keep_copy()
        with nullcontext() if is_read_only else keeping.locked(self.labels_file):
            self.take_edits()
            for sheet in offers if not is_read_only else []:
                self.record_reader(sheet.reader)
            for sheet, path in self._files(self.store.read()) if not is_read_only else []:
                try:
                    self._refresh(sheet, path, by_kind.get(sheet.kind))
                except LscnbError as error:
                    self._tell(f"{error} Is it open elsewhere? Your judgments are saved.")
        for notice in self.notices():
            self._tell(f"{notice.text} {notice.command}".strip())

    def record_reader(self, name: str) -> None:
        if name:
            with self.store.step("") as step:
                step.set("", READER, slug(name), name)

    def path_of(self, name: str) -> Path:
        """Find the file that a notice names."""
        if not (paths := [path for path, _ in self.stamps() if path.name == name]):
            raise LscnbError(f"{name} is no longer in {self.labels_file.parent}.")
        return paths[0]

    def accept(self, file: SheetFile) -> None:
        """Let a file be rewritten, now that its edits were taken on purpose."""
        self._seen[file.path] = _Seen(file_stamp(file.path), file)

    def forget(self) -> None:
        """Have every file read again, and its notice given again."""
        self._seen.clear()
        self._told.clear()
