"""Knows a document again after it was renamed, moved, described otherwise or edited."""

import functools
import hashlib
import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import pandas as pd

from lscnb.corpus.index import Index
from lscnb.corpus.sources import descriptions, has_generated_id

_CONTENTS = """
WITH shared AS (
    SELECT wording FROM stored_sentences GROUP BY wording
    HAVING min(hash(document)) != max(hash(document))
), own AS (
    SELECT document, min(hash, 5) AS sample FROM (
        SELECT DISTINCT document, wording % 4294967296 AS hash
        FROM stored_sentences ANTI JOIN shared USING (wording)
    ) GROUP BY document
)
FROM (
    SELECT document, sum(wording)::VARCHAR AS whole, sum(words)::BIGINT AS size, count(*) AS length
    FROM stored_sentences GROUP BY document
) LEFT JOIN own USING (document)
"""
_BY_CONTENT = 4  # the first so many marks show that a document's text is unchanged


def short_hash(text: str, size: int = 4) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=size).hexdigest()


def year_of(date: str) -> str:
    return "".join(re.findall(r"\d{4}", date)[:1])


class Match(NamedTuple):
    documents: tuple[str, ...] = ()  # several if nothing tells them apart
    is_sure: bool = False  # their text shows it, and not only a name or a description


class Fingerprints:
    """A fingerprint has marks, of which the first that still fits one document names it.

    Then come the hashes of a few sentences that only this document had, and its size in words.
    """

    def __init__(self, index: Index) -> None:
        self.index = index
        self._matches: dict[str, Match] = {}

    @functools.cached_property
    def table(self) -> pd.DataFrame:
        """Describe all stored documents. One that the settings leave out has the `rank` -1."""
        documents = self.index.documents
        about = descriptions(documents).set_axis(documents["id"])
        cells = documents.drop(columns=["id", "period"]).astype(object).fillna("").astype(str)
        about["metadata"] = ["\t".join(row) for row in cells.to_numpy().tolist()]
        about["year"] = about["date"].map(year_of)
        table = self.index.query(_CONTENTS).set_index("document").join(about)
        table[about.columns] = table[about.columns].fillna("")
        ranks = pd.Series(range(len(about)), about.index)
        return table.assign(rank=ranks.reindex(table.index, fill_value=-1))

    def is_row(self, id: str) -> bool:
        """Say whether a document is known only by its number, which sorting a table changes."""
        is_usage = self.index.corpus.targets is not None
        return bool(re.search(r" \d+(#\d+)?$", id)) if is_usage else has_generated_id(id)

    @functools.cached_property
    def _marks(self) -> dict[str, list[str]]:
        table = self.table
        id, whole, year = table.index.to_series(), table["whole"], table["year"]
        is_row, is_shown = id.map(self.is_row).astype(bool), table["rank"] >= 0

        def number(evidence: pd.Series) -> pd.Series:
            return evidence.map(evidence.value_counts())

        # One sentence alone may well be another author's too.
        text = whole.where(table["length"] > 1, whole + year + table["author"])
        described, copies = whole + table["metadata"], number(whole)
        row = whole + id + " of " + copies.astype(str) + year.where(copies > 1, "")
        description = table["author"] + "\t" + table["title"] + "\t" + table["date"]
        evidence = [
            text.where(number(text) == 1),
            (whole + id).where(~is_row),
            (described + " of " + number(described).astype(str)).where(is_shown),
            row.where(is_row),
            id.where(~is_row, id + f" of {len(table)} " + year),
            description.where(is_shown & (number(description) == 1)),
        ]
        marks = ([cell and short_hash(cell) for cell in cells.fillna("")] for cells in evidence)
        return dict(zip(table.index, map(list, zip(*marks, strict=True)), strict=True))

    @functools.cached_property
    def _holders(self) -> dict[tuple[int, str], list[str]]:
        holders: dict[tuple[int, str], list[str]] = {}
        for id, marks in self._marks.items():
            for mark in (mark for mark in enumerate(marks) if mark[1]):
                holders.setdefault(mark, []).append(id)
        return holders

    def of(self, ids: Collection[str]) -> dict[str, str]:
        about, fingerprints = self.table.loc[list(ids)], {}
        for id, sample, size in zip(about.index, about["sample"], about["size"], strict=True):
            hashes = [f"{hash:x}" for hash in (sample if hasattr(sample, "__len__") else [])]
            fingerprints[id] = f"{'.'.join(self._marks[id])}-{'.'.join(hashes)}-{size}"
        return fingerprints

    def _marked(self, fingerprint: str) -> list[list[str]]:
        marks = enumerate(fingerprint.partition("-")[0].split("."))
        return [self._holders.get(mark, []) for mark in marks]

    def _find_edited(self, fingerprint: str, holders: dict[int, list[str]]) -> Match:
        sample, size = _sample(fingerprint), size_of(fingerprint)
        held = Counter(id for hash in sample for id in holders.get(hash, []))
        most = max(held.values(), default=0)
        if most > max(1, len(sample) / 2):
            return Match(tuple(id for id in held if held[id] == most), True)
        named = [id for ids in self._marked(fingerprint)[_BY_CONTENT:] for id in ids]
        if confirmed := [id for id in named if held[id]]:
            return Match((confirmed[0],), True)
        alike = [id for id in named if abs(self.table["size"][id] - size) <= max(2, size / 10)]
        return Match(tuple(alike[:1]))

    def find(self, fingerprints: Collection[str]) -> dict[str, Match]:
        """Say which document each of these fingerprints now stands for."""
        edited = []
        for fingerprint in {*fingerprints} - self._matches.keys():
            if same := next(filter(None, self._marked(fingerprint)[:_BY_CONTENT]), None):
                self._matches[fingerprint] = Match(tuple(same), True)
            else:
                edited.append(fingerprint)
        if edited:
            hashes = {hash for fingerprint in edited for hash in _sample(fingerprint)}
            found = self.index.query(
                "SELECT DISTINCT hash, document FROM stored_sentences "
                "JOIN wanted ON wording % 4294967296 = hash",
                wanted=pd.DataFrame({"hash": sorted(hashes)}, dtype="int64"),
            )
            holders = found.groupby("hash")["document"].agg(list).to_dict()
            self._matches |= {mark: self._find_edited(mark, holders) for mark in edited}
        return {fingerprint: self._matches[fingerprint] for fingerprint in fingerprints}


def _sample(fingerprint: str) -> list[int]:
    return [int(hash, 16) for hash in fingerprint.split("-")[1].split(".") if hash]


def size_of(fingerprint: str) -> int:
    return int(fingerprint.rpartition("-")[2])
