"""The results store: a JSON file for each data set and model, which accumulates over runs.

A result is keyed by its kind, data set, model, settings and the data's fingerprint, and is only
ever replaced by a result with the same key. Its table is kept as lines of CSV, so that a changed
value shows as one changed line.
"""

import io
import json
import shutil
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from lscnb import cache, migrations
from lscnb.cache import content_key, slug, write_text
from lscnb.errors import LscnbError
from lscnb.files.table_writer import to_csv, unguard

FORMAT = 2
REASONS = "not-run.json"

Entry = dict[str, Any]  # kind, settings, provenance, saved, text_columns and csv


@dataclass(frozen=True)
class Key:
    kind: str
    data: str
    model: str
    settings: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Provenance:
    fingerprint: str
    model: str = ""  # source and revision
    footnote: str = ""
    warnings: list[str] = field(default_factory=list)


def _damaged(path: Path) -> LscnbError:
    return LscnbError(f"{path} is damaged. Restore it, or delete it.")


def _read_json(path: Path) -> Any:
    try:
        content = json.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise _damaged(path) from error
    if not isinstance(content, dict):
        raise _damaged(path)
    if content.get("format", FORMAT) > FORMAT:
        raise LscnbError(f"{path} was written by a later lscnb. Upgrade to read it.")
    return content


def _table(entry: Entry) -> pd.DataFrame:
    text = io.StringIO("\n".join(entry["csv"]) + "\n")
    table = pd.read_csv(text, dtype=str, keep_default_na=False, skip_blank_lines=False)
    texts = entry["text_columns"]
    return table.apply(lambda c: c.map(unguard) if c.name in texts else pd.to_numeric(c))


def _lines(csv: str) -> list[str]:
    return csv.removesuffix("\n").split("\n")


def _identity(entry: Entry) -> tuple[str, str, str]:
    return entry["kind"], content_key(entry["settings"]), entry["provenance"]["fingerprint"]


def _entries(path: Path) -> list[Entry]:
    """Those in a file and any that are still in format 1, newest first."""
    try:
        entries = [migrations.store_entry(old) for old in path.with_suffix("").glob("*.json")]
        entries += _read_json(path)["results"] if path.exists() else []
        return sorted(entries, key=lambda entry: entry["saved"], reverse=True)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise _damaged(path) from error


def _write(path: Path, newest_first: list[Entry]) -> None:
    """Write format 2, and only then remove what format 1 held of the same results."""
    latest = {_identity(entry): entry for entry in reversed(newest_first)}
    content = {"format": FORMAT, "results": [latest[identity] for identity in sorted(latest)]}
    write_text(path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")
    shutil.rmtree(path.with_suffix(""), ignore_errors=True)


def _lock(path: Path) -> FileLock:
    """Two runs may share a store. The lock lies in the cache, so that it is never committed."""
    return FileLock(cache.folder("locks", content_key(str(path.resolve()))))


@dataclass(frozen=True)
class Store:
    folder: Path

    def _path(self, key: Key) -> Path:
        return self.folder / slug(key.data) / f"{slug(key.model)}.json"

    def save(self, key: Key, table: pd.DataFrame, provenance: Provenance) -> pd.DataFrame:
        """Store a table, and return it as it will be read back."""
        self.note_reason(key, None)
        texts = [name for name in table if not pd.api.types.is_numeric_dtype(table[name])]
        entry = {
            "kind": key.kind,
            "settings": key.settings,
            "provenance": asdict(provenance),
            "saved": datetime.now(UTC).isoformat(timespec="microseconds"),
            "text_columns": list(map(str, texts)),
            "csv": _lines(to_csv(table, float_format="%.7g")),
        }
        path = self._path(key)
        with _lock(path):
            entries = _entries(path)
            newest = next((e for e in entries if _identity(e)[:2] == _identity(entry)[:2]), {})
            if content_key(newest | {"saved": ""}) != content_key(entry | {"saved": ""}):
                _write(path, [entry, *entries])
        return _table(entry)

    def load(
        self, key: Key, fingerprint: str | None = None
    ) -> tuple[pd.DataFrame, Provenance] | None:
        """The result for this version of the data or, if the data is not at hand, the newest."""
        path = self._path(key)
        try:
            for entry in _entries(path):
                *wanted, own_fingerprint = _identity(entry)
                is_wanted = wanted == [key.kind, content_key(key.settings)]
                if is_wanted and fingerprint in (None, own_fingerprint):
                    return _table(entry), Provenance(**entry["provenance"])
        except (KeyError, TypeError, ValueError) as error:
            raise _damaged(path) from error
        return None

    def migrate(self) -> None:
        """Rewrite in format 2 whatever is still in format 1."""
        for folder in {path.parent for path in self.folder.glob("*/*/*.json")}:
            path = folder.with_suffix(".json")
            with _lock(path):
                _write(path, _entries(path))

    def _reasons(self) -> dict[str, str]:
        path = self.folder / REASONS
        return _read_json(path) if path.exists() else {}

    def reason(self, key: Key) -> str | None:
        """Why the latest run that tried this could not compute it."""
        return self._reasons().get(f"{key.data}/{key.model}/{key.kind}")

    def note_reason(self, key: Key, reason: str | None) -> None:
        if reason != self.reason(key):
            reasons = self._reasons() | {f"{key.data}/{key.model}/{key.kind}": reason}
            kept = {name: text for name, text in sorted(reasons.items()) if text}
            write_text(self.folder / REASONS, json.dumps(kept, indent=1) + "\n")
