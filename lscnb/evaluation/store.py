"""The results store: small CSV files that accumulate over runs, each with a JSON description.

A result is keyed by its kind, data set, model, settings and the data's fingerprint, and is only
ever replaced by a result with the same key.
"""

import io
import json
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pandas as pd

from lscnb.cache import content_key, slug, write_text
from lscnb.data.export import to_csv, unguard
from lscnb.errors import LscnbError

FORMAT = 1
REASONS = "not-run.json"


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


def _is_text(column: pd.Series) -> bool:
    return not pd.api.types.is_numeric_dtype(column)


def _parse(text: str, text_columns: list[str]) -> pd.DataFrame:
    table = pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False, skip_blank_lines=False)
    return table.apply(lambda c: c.map(unguard) if c.name in text_columns else pd.to_numeric(c))


@dataclass(frozen=True)
class Store:
    folder: Path

    def _stem(self, key: Key) -> Path:
        name = f"{key.kind}-{content_key(key.settings)[:6]}"
        return self.folder / slug(key.data) / slug(key.model) / name

    def save(self, key: Key, table: pd.DataFrame, provenance: Provenance) -> pd.DataFrame:
        """Store a table, and return it as it will be read back."""
        self.note_reason(key, None)
        stem = self._stem(key)
        path = stem.with_name(f"{stem.name}-{provenance.fingerprint}.csv")
        text = to_csv(table, float_format="%.7g")
        text_columns = [str(name) for name, column in table.items() if _is_text(column)]
        description = {"format": FORMAT, "key": asdict(key), "text_columns": text_columns}
        description["provenance"] = asdict(provenance)
        newest = self._descriptions(key)[:1]
        same = path.exists() and path.read_bytes() == text.encode()
        if not (
            same
            and newest
            and content_key(newest[0][1] | {"saved": 0}) == content_key(description | {"saved": 0})
        ):
            description["saved"] = datetime.now(UTC).isoformat(timespec="milliseconds")
            write_text(path, text)
            write_text(path.with_suffix(".json"), json.dumps(description, indent=1) + "\n")
        return _parse(text, text_columns)

    def _reasons(self) -> dict[str, str]:
        path = self.folder / REASONS
        try:
            return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        except ValueError as error:
            raise LscnbError(f"{path} is damaged. Restore it, or delete it.") from error

    def reason(self, key: Key) -> str | None:
        """Why the latest run that tried this could not compute it."""
        return self._reasons().get(f"{key.data}/{key.model}/{key.kind}")

    def note_reason(self, key: Key, reason: str | None) -> None:
        if reason != self.reason(key):
            reasons = self._reasons() | {f"{key.data}/{key.model}/{key.kind}": reason}
            kept = {name: text for name, text in sorted(reasons.items()) if text}
            write_text(self.folder / REASONS, json.dumps(kept, indent=1) + "\n")

    def _descriptions(self, key: Key) -> list[tuple[Path, dict[str, Any]]]:
        """The entries for any fingerprint, newest first."""
        stem, found = self._stem(key), []
        for path in stem.parent.glob(f"{stem.name}-*.json"):
            try:
                description = json.loads(path.read_text(encoding="utf-8"))
                version, _ = description["format"], description["saved"]
            except (ValueError, KeyError, TypeError) as error:
                raise _damaged(path) from error
            if version > FORMAT:
                raise LscnbError(f"{path} was written by a later lscnb. Upgrade to read it.")
            found.append((path, description))
        return sorted(found, key=lambda entry: entry[1]["saved"], reverse=True)

    def load(
        self, key: Key, fingerprint: str | None = None
    ) -> tuple[pd.DataFrame, Provenance] | None:
        """The result for this version of the data or, if the data is not at hand, the newest."""
        for path, description in self._descriptions(key):
            provenance = Provenance(**description["provenance"])
            if fingerprint in (None, provenance.fingerprint):
                try:
                    text = path.with_suffix(".csv").read_bytes().decode()
                    return _parse(text, description["text_columns"]), provenance
                except (OSError, ValueError) as error:
                    raise _damaged(path.with_suffix(".csv")) from error
        return None


def _damaged(path: Path) -> LscnbError:
    return LscnbError(f"{path} is damaged. Restore it, or delete it with its CSV or JSON twin.")
