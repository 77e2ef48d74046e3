"""The store of judgments: one SQLite file to which rows are only ever added.

A judgment sets the value of a key, such as one usage's label. The newest row for a key holds, and
undoing a step adds rows that restore the earlier values.
"""

import getpass
import json
import secrets
import sqlite3
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from lscnb.errors import LscnbError

FORMAT = 1
_SCHEMA = [
    "CREATE TABLE about (identity TEXT NOT NULL)",
    """CREATE TABLE steps (
        step INTEGER PRIMARY KEY, time TEXT, reader TEXT, word TEXT, action TEXT, reverts INTEGER
    )""",
    """CREATE TABLE judgments (
        number INTEGER PRIMARY KEY, step INTEGER, word TEXT, kind TEXT, key TEXT, value TEXT,
        origin TEXT
    )""",
    f"PRAGMA user_version = {FORMAT}",
]


def login_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # a container's user may have no name
        return "unnamed"


class Row(NamedTuple):
    number: int
    value: Any  # None takes the judgment back
    origin: str  # the sheet and cell that it was read from


class Judgments:
    """All that has been said so far. A *version* is the number of the last row at some time."""

    def __init__(self, database: sqlite3.Connection) -> None:
        [(self.identity,)] = database.execute("SELECT identity FROM about")
        self.version, self._rows = 0, dict[tuple[str, str], dict[str, list[Row]]]()
        query = "SELECT number, word, kind, key, value, origin FROM judgments ORDER BY number"
        for number, word, kind, key, value, origin in database.execute(query):
            self._add(word, kind, key, Row(number, json.loads(value), origin))

    def _add(self, word: str, kind: str, key: str, row: Row) -> None:
        self._rows.setdefault((word, kind), {}).setdefault(key, []).append(row)
        self.version = row.number

    def history(self, word: str, kind: str, key: str) -> list[Row]:
        return self._rows.get((word, kind), {}).get(key, [])

    def get(self, word: str, kind: str, key: str, version: int | None = None) -> Any:
        rows = self.history(word, kind, key)
        last = self.version if version is None else version
        place = bisect_right(rows, last, key=lambda row: row.number)
        return rows[place - 1].value if place else None

    def all(self, word: str, kind: str, version: int | None = None) -> dict[str, Any]:
        """Give the values that hold, with the newest last."""
        rows = self._rows.get((word, kind), {})
        keys = sorted(rows, key=lambda key: rows[key][-1].number)
        values = {key: self.get(word, kind, key, version) for key in keys}
        return {key: value for key, value in values.items() if value is not None}

    def words(self, kind: str) -> list[str]:
        return [word for word, its_kind in self._rows if its_kind == kind and self.all(word, kind)]

    def kinds(self, word: str) -> list[str]:
        return [kind for its_word, kind in self._rows if its_word == word]


class Step(Judgments):
    """The judgments within a transaction, to which one action adds its rows."""

    def __init__(self, database: sqlite3.Connection, reader: str, action: str) -> None:
        super().__init__(database)
        self._database, self.reader, self.action = database, reader, action
        self.first_version = self.version
        self.reverts: int | None = None
        self._steps: dict[tuple[str, str], int | None] = {}

    def set(self, word: str, kind: str, key: str, value: Any, origin: str = "") -> None:
        if value == self.get(word, kind, key) and not origin:
            return
        if (word, self.reader) not in self._steps:
            time = datetime.now(UTC).isoformat(timespec="seconds")
            step = time, self.reader, word, self.action, self.reverts
            added = self._database.execute("INSERT INTO steps VALUES (NULL, ?, ?, ?, ?, ?)", step)
            self._steps[word, self.reader] = added.lastrowid
        row = self._steps[word, self.reader], word, kind, key, json.dumps(value), origin
        added = self._database.execute("INSERT INTO judgments VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)
        self._add(word, kind, key, Row(added.lastrowid or 0, value, origin))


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


@dataclass(frozen=True)
class Store:
    path: Path
    reader: str  # who is judging

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, 60, isolation_level=None)) as database:
                database.execute("BEGIN IMMEDIATE")
                [(version,)] = database.execute("PRAGMA user_version")
                if version > FORMAT:
                    raise LscnbError(f"{self.path} is from a later lscnb. Upgrade to read it.")
                if not version:
                    for statement in _SCHEMA:
                        database.execute(statement)
                    database.execute("INSERT INTO about VALUES (?)", [f"v{secrets.token_hex(3)}"])
                yield database
                database.execute("COMMIT")
        except (OSError, sqlite3.Error) as error:
            raise LscnbError(f"Cannot use the judgments in {self.path}: {error}.") from error

    def read(self) -> Judgments:
        with self._transaction() as database:
            return Judgments(database)

    def version(self) -> int:
        with self._transaction() as database:
            return database.execute("SELECT coalesce(max(number), 0) FROM judgments").fetchone()[0]

    @contextmanager
    def step(self, action: str) -> Iterator[Step]:
        """Save all of the block's judgments or none. A step without an `action` has no undo."""
        with self._transaction() as database:
            yield Step(database, self.reader, action)

    def pending(self, word: str) -> tuple[str, str]:
        """Name the actions that undo and redo would take back."""
        with self._transaction() as database:
            undo, redo = (stack[-1][1] if stack else "" for stack in _stacks(database, word))
        return undo, redo

    def revert(self, word: str, *, redo: bool = False) -> str:
        """Undo or redo the word's last step, and name its action."""
        with self._transaction() as database:
            if not (stack := _stacks(database, word)[redo]):
                raise LscnbError(f"There is nothing to {'redo' if redo else 'undo'} for {word}.")
            step = Step(database, self.reader, "redo" if redo else "undo")
            step.reverts, action = stack[-1]
            query = "SELECT kind, key, min(number) FROM judgments WHERE step = ? GROUP BY 1, 2"
            for kind, key, first in database.execute(query, [step.reverts]).fetchall():
                step.set(word, kind, key, step.get(word, kind, key, first - 1), step.action)
        return action
