"""What the store holds at one time.

A judgment sets the value of a key, such as one usage's label. The newest row for a key holds.
"""

from bisect import bisect_right
from typing import Any, NamedTuple


class Row(NamedTuple):
    number: int
    value: Any  # None takes the judgment back
    origin: str  # the sheet and cell that it was read from


class Judgments:
    """All that has been said so far. A *version* is the number of the last row at some time.

    Each version has a checksum of all rows up to it, which tells it from any other store's.
    """

    def __init__(self, identity: str, earlier: "Judgments | None" = None) -> None:
        self.identity = identity
        self.version: int = earlier.version if earlier else 0
        self.checksums: dict[int, int] = dict(earlier.checksums) if earlier else {}
        self._rows: dict[tuple[str, str], dict[str, tuple[Row, ...]]]
        self._rows = dict(earlier._rows) if earlier else {}
        self._copied: set[tuple[str, str]] = set()  # the rest is shared with the earlier ones

    def add(self, word: str, kind: str, key: str, row: Row) -> None:
        if (word, kind) not in self._copied:
            self._copied.add((word, kind))
            self._rows[word, kind] = dict(self._rows.get((word, kind), {}))
        rows = self._rows[word, kind]
        rows[key] = *rows.pop(key, ()), row
        self.version = row.number

    def history(self, word: str, kind: str, key: str) -> tuple[Row, ...]:
        return self._rows.get((word, kind), {}).get(key, ())

    def get(self, word: str, kind: str, key: str, version: int | None = None) -> Any:
        rows = self.history(word, kind, key)
        if version is not None:
            rows = rows[: bisect_right(rows, version, key=lambda row: row.number)]
        return rows[-1].value if rows else None

    def all(self, word: str, kind: str, version: int | None = None) -> dict[str, Any]:
        """Give the values that hold, with the newest last."""
        values = (
            (key, rows[-1].value if version is None else self.get(word, kind, key, version))
            for key, rows in self._rows.get((word, kind), {}).items()
        )
        return {key: value for key, value in values if value is not None}

    def topics(self) -> list[tuple[str, str]]:
        """List each word and kind that has a value."""
        return [
            topic
            for topic, keys in self._rows.items()
            if any(rows[-1].value is not None for rows in keys.values())
        ]

    def words(self, kind: str | None = None) -> list[str]:
        """List the words that have a value of a kind or, without one, have ever had any."""
        if kind is None:
            return list(dict.fromkeys(word for word, _ in self._rows))
        return [word for word, its_kind in self.topics() if its_kind == kind]

    def kinds(self, word: str) -> list[str]:
        return [kind for its_word, kind in self.topics() if its_word == word]

    def version_of(self, word: str, *kinds: str) -> int:
        """Give the version that last changed a word's judgments, of some kinds or of any."""
        newest = (
            keys[next(reversed(keys))][-1].number
            for (its_word, kind), keys in self._rows.items()
            if its_word == word and (not kinds or kind in kinds)
        )
        return max(newest, default=0)

    def since(self, version: int) -> list[tuple[str, str, str]]:
        """List the word, kind and key of all that has been set after a version, oldest first."""
        last = {
            rows[-1].number: (*topic, key)
            for topic, keys in self._rows.items()
            for key, rows in keys.items()
        }
        return [last[number] for number in sorted(last) if number > version]
