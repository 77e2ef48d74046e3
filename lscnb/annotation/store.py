"""The store of judgments: one SQLite file to which rows are only ever added, and a copy of it.

Undoing a step adds rows that restore the earlier values.
"""

import getpass
import json
import secrets
import shutil
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from lscnb.annotation.judgments import Judgments as Judgments, Row
from lscnb.cache import file_key, writing
from lscnb.errors import LscnbError, warn
from lscnb.files import keeping

FORMAT = 2
LARGE = 5_000_000  # bytes; a larger store is copied once a minute, and not after every step
_FORMAT_1 = [
    "CREATE TABLE about (identity TEXT NOT NULL)",
    """CREATE TABLE steps (
        step INTEGER PRIMARY KEY, time TEXT, reader TEXT, word TEXT, action TEXT, reverts INTEGER
    )""",
    """CREATE TABLE judgments (
        number INTEGER PRIMARY KEY, step INTEGER, word TEXT, kind TEXT, key TEXT, value TEXT,
        origin TEXT
    )""",
]
_FORMAT_2 = ["ALTER TABLE judgments ADD checksum INTEGER", "CREATE INDEX by_word ON steps (word)"]
_ROWS = """SELECT checksum, number, judgments.word, kind, key, value, origin, steps.*
    FROM judgments LEFT JOIN steps USING (step) WHERE number > ? ORDER BY number"""
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class StoreLost(LscnbError):
    """The store is missing, empty or damaged. `Store.restore` puts its copy in its place."""


def login_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # a container's user may have no name
        return "unnamed"


def _checksum_at(database: sqlite3.Connection, version: int) -> int | None:
    if version == 0:
        return zlib.crc32(repr(database.execute("SELECT identity FROM about").fetchall()).encode())
    row = database.execute("SELECT checksum FROM judgments WHERE number = ?", [version]).fetchone()
    return row and row[0]


def _version(database: sqlite3.Connection) -> int:
    return database.execute("SELECT coalesce(max(number), 0) FROM judgments").fetchone()[0]


def _rows(database: sqlite3.Connection, after: int) -> Iterator[tuple[int, tuple]]:
    """Yield each later row, after the checksum that it should have."""
    checksum = _checksum_at(database, after) or 0
    for row in database.execute(_ROWS, [after]).fetchall():
        checksum = zlib.crc32("\t".join(map(str, row[1:])).encode(), checksum)
        yield checksum, row


def _checked_rows(database: sqlite3.Connection, after: int) -> Iterator[tuple]:
    checks = "PRAGMA quick_check", "SELECT iif(count(*) = count(number), 'ok', '') FROM judgments"
    if not after and any(database.execute(check).fetchall() != [("ok",)] for check in checks):
        raise sqlite3.DatabaseError("the tables are not sound")
    for checksum, row in _rows(database, after):
        if checksum != row[0]:
            raise sqlite3.DatabaseError(f"row {row[1]} is not as it was written")
        yield row


def _write_checksums(database: sqlite3.Connection, after: int) -> None:
    checksums = [(checksum, row[1]) for checksum, row in _rows(database, after)]
    database.executemany("UPDATE judgments SET checksum = ? WHERE number = ?", checksums)


class Step(Judgments):
    """The judgments within a transaction, to which one action adds its rows."""

    def __init__(
        self, earlier: Judgments, database: sqlite3.Connection, reader: str, action: str
    ) -> None:
        super().__init__(earlier.identity, earlier)
        self._database, self.reader, self.action = database, reader, action
        self.first_version = self.version
        self.reverts: int | None = None
        self._steps: dict[tuple[str, str, str], int | None] = {}

    def set(self, word: str, kind: str, key: str, value: Any, origin: str = "") -> None:
        if value == self.get(word, kind, key) and not origin:
            return
        if (step := (self.reader, word, self.action)) not in self._steps:
            now = datetime.now(UTC).isoformat(timespec="seconds")
            query = "INSERT INTO steps VALUES (NULL, ?, ?, ?, ?, ?)"
            self._steps[step] = self._database.execute(query, [now, *step, self.reverts]).lastrowid
        row = self._steps[step], word, kind, key, json.dumps(value), origin
        query = "INSERT INTO judgments VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL)"
        number = self._database.execute(query, row).lastrowid or 0
        self.add(word, kind, key, Row(number, value, origin))


def _stacks(database: sqlite3.Connection, word: str) -> tuple[list[tuple], list[tuple]]:
    """List the steps that can be undone, and those that can be redone, with their actions."""
    done: list[tuple] = []
    undone: list[tuple] = []
    query = "SELECT step, action, reverts FROM steps WHERE word = ? AND action != '' ORDER BY step"
    for step, action, reverts in database.execute(query, [word]):
        if reverts is None:
            done.append((step, action))
            undone.clear()
        else:
            source, target = (done, undone) if done and done[-1][0] == reverts else (undone, done)
            target.append((step, source.pop()[1]))
    return done, undone


class Store:
    """A store that `is_read_only` is read into memory once, and its file is never written."""

    def __init__(self, path: Path, reader: str, *, is_read_only: bool = False) -> None:
        self.path, self.reader = path, reader  # the reader is who is judging
        self.copy = path.with_name(f"{path.name}.bak")
        self.is_read_only = is_read_only or not keeping.can_write(path)
        self._in_memory: bytes | None = None
        self._latest: Judgments | None = None

    def _lost(self, fault: str) -> StoreLost:
        offer = "It has no copy. To save the names, labels and checks that the sheets show"
        if self.copy.exists():
            made = datetime.fromtimestamp(self.copy.stat().st_mtime)
            offer = f"To go on from its copy of {made:%Y-%m-%d, %H:%M}"
        return StoreLost(
            f"{self.path}, which holds your judgments, {fault}. {offer}, run: "
            f"{command_for(self.path)} --restore"
        )

    def _connect(self) -> sqlite3.Connection:
        if not self.is_read_only:
            if self.copy.exists() and not self.path.exists():
                raise self._lost("is missing")
            self.path.parent.mkdir(parents=True, exist_ok=True)
            return sqlite3.connect(self.path, 60, isolation_level=None)
        database = sqlite3.connect(":memory:", isolation_level=None)
        if self._in_memory:
            database.deserialize(self._in_memory)
        elif self.path.exists():
            address = f"{self.path.absolute().as_uri()}?mode=ro"
            with closing(sqlite3.connect(address, 60, uri=True)) as stored:
                stored.backup(database)
        return database

    def _bring_up_to_date(self, database: sqlite3.Connection) -> None:
        [(format,)] = database.execute("PRAGMA user_version")
        if format > FORMAT:
            raise LscnbError(f"{self.path} is from a later lscnb. Upgrade to read it.")
        if format < 1:
            if self.copy.exists():
                raise self._lost("is empty")
            for statement in _FORMAT_1:
                database.execute(statement)
            database.execute("INSERT INTO about VALUES (?)", [f"v{secrets.token_hex(3)}"])
        if format < 2:
            for statement in [*_FORMAT_2, f"PRAGMA user_version = {FORMAT}"]:
                database.execute(statement)
            _write_checksums(database, 0)

    @contextmanager
    def _transaction(self, *, writes: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            with closing(self._connect()) as database:
                writes |= database.execute("PRAGMA user_version").fetchone() != (FORMAT,)
                database.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                self._bring_up_to_date(database)
                yield database
                database.execute("COMMIT")
                if writes and self.is_read_only:
                    self._in_memory = database.serialize()
        except (sqlite3.Error, json.JSONDecodeError, UnicodeDecodeError) as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) % 256 in _DAMAGE:
                raise self._lost("is damaged") from error
            raise LscnbError(f"Cannot use the judgments in {self.path}: {error}.") from error
        except OSError as error:
            raise LscnbError(f"Cannot use the judgments in {self.path}: {error}.") from error

    def _read(self, database: sqlite3.Connection) -> Judgments:
        """Read only the rows that are new since the last time, unless the file was replaced."""
        known = self._latest
        if known and known.checksums[known.version] != _checksum_at(database, known.version):
            known = None
        if known and known.version == _version(database):
            return known
        about = database.execute("SELECT identity FROM about").fetchone()
        judgments = Judgments(str(about and about[0]), known)
        judgments.checksums[0] = _checksum_at(database, 0) or 0
        for row in _checked_rows(database, judgments.version):
            checksum, number, word, kind, key, value, origin = row[:7]
            judgments.add(word, kind, key, Row(number, json.loads(value), origin))
            judgments.checksums[number] = checksum
        self._latest = judgments
        return judgments

    def read(self) -> Judgments:
        """Give the same object for as long as nothing is added."""
        with self._transaction() as database:
            return self._read(database)

    def version(self) -> int:
        return self.read().version

    @contextmanager
    def _step(self, action: str) -> Iterator[tuple[Step, sqlite3.Connection]]:
        with self._transaction(writes=True) as database:
            yield (step := Step(self._read(database), database, self.reader, action)), database
            _write_checksums(database, step.first_version)
        if step.version > step.first_version:
            self.keep_copy(is_due=False)

    def check_writable(self) -> None:
        if self.is_read_only:
            raise LscnbError(f"{self.path.parent} is read-only. To make judgments, work in a copy.")

    @contextmanager
    def step(self, action: str, *, is_derived: bool = False) -> Iterator[Step]:
        """Save all of the block's judgments or none. A step without an `action` has no undo.

        A read-only store takes a step that `is_derived` from its folder, and keeps it in memory.
        """
        if not is_derived:
            self.check_writable()
        with self._step(action) as (step, _):
            yield step

    def pending(self, word: str) -> tuple[str, str]:
        """Name the actions that undo and redo would take back."""
        with self._transaction() as database:
            undo, redo = (stack[-1][1] if stack else "" for stack in _stacks(database, word))
        return undo, redo

    def revert(self, word: str, *, redo: bool = False) -> str:
        """Undo or redo the word's last step, and name its action."""
        self.check_writable()
        with self._step("redo" if redo else "undo") as (step, database):
            if not (stack := _stacks(database, word)[redo]):
                raise LscnbError(f"There is nothing to {'redo' if redo else 'undo'} for {word}.")
            step.reverts, action = stack[-1]
            query = "SELECT kind, key, min(number) FROM judgments WHERE step = ? GROUP BY 1, 2"
            for kind, key, first in database.execute(query, [step.reverts]).fetchall():
                step.set(word, kind, key, step.get(word, kind, key, first - 1), step.action)
        return action

    def _copy_needs_renewing(self, database: sqlite3.Connection) -> bool:
        """Say whether the backup is out of date. One with rows of its own is renamed and kept."""
        with suppress(sqlite3.Error), closing(sqlite3.connect(self.copy)) as copy:
            version = _version(copy)
            if _checksum_at(copy, version) == _checksum_at(database, version):
                return version < _version(database)
            copy.close()
            self.copy.replace(self.path.with_stem(f"{self.path.stem} ({file_key(self.copy)[:6]})"))
        return True

    def keep_copy(self, *, is_due: bool = True) -> None:
        """Renew the copy, unless the store is damaged. A failure must not fail a saved step."""
        if self.is_read_only:
            return
        try:
            with self._transaction() as database:  # which keeps other programs from writing
                if not self.copy.exists():
                    is_due = _version(database) > 0
                elif self.path.stat().st_size < LARGE:
                    is_due = self._copy_needs_renewing(database)
                else:
                    is_due |= abs(time.time() - self.copy.stat().st_mtime) > 60
                    is_due = is_due and self._copy_needs_renewing(database)
                if is_due:
                    with writing(self.copy) as scratch, closing(sqlite3.connect(scratch)) as copy:
                        database.backup(copy)
                        list(_checked_rows(copy, 0))
        except LscnbError as error:
            warn(f"The copy of your judgments was not renewed. {error}")

    def restore(self) -> None:
        """Move a lost store to `kept`, and put its copy in its place, if that is sound."""
        self.check_writable()
        self._latest = None
        with suppress(StoreLost):
            self.read()
            raise LscnbError(f"{self.path} is sound, and needs no restoring.")
        keeping.remove(self.path)
        with suppress(StoreLost):
            if Store(self.copy, self.reader, is_read_only=True).version():
                with writing(self.path) as scratch:
                    shutil.copyfile(self.copy, scratch)
                return
        keeping.remove(self.copy)


def command_for(store: Path) -> str:
    """Give the command that looks after a store."""
    place = store.parent if store.name == "judgments.sqlite" else store
    return f'lscnb judgments "{place}"'
