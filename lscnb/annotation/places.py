"""Ties a judgment to its usage, so that it follows an edit and never moves to another usage.

An anchor's fingerprint has that of its document, and marks of the usage within it. A mark is a
hash of some evidence, such as the sentence and its neighbours, and of which one the usage is among
how many with the same evidence. So it fits only while none of those has come or gone.
"""

import difflib
import re
import threading
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import pandas as pd

from lscnb.annotation.anchors import Anchor, identity, is_correction, is_other_cut, marked
from lscnb.annotation.earlier_anchors import EarlierAnchors, Usage
from lscnb.annotation.fingerprints import Fingerprints, Match, short_hash, size_of, year_of
from lscnb.corpus.concordance import usage_table

_FINGERPRINT = re.compile(r"g([\da-f.]+-[\da-f.]*-\d+)-([\da-f.]+)-([\da-f.]+)")
_SURROUNDINGS = """
SELECT * FROM (
    SELECT sentence, wording, lag(wording, 1, 0) OVER text AS before,
        lead(wording, 1, 0) OVER text AS after, row_number() OVER text AS number,
        count(*) OVER (PARTITION BY document) AS length
    FROM stored_sentences SEMI JOIN wanted USING (document)
    WINDOW text AS (PARTITION BY document ORDER BY start)
) SEMI JOIN hits USING (sentence)
"""
_ALONE, _SLOTS = 4, (5, 6)  # the marks of a sentence with no copy, and of where a sentence stands


class _Text(NamedTuple):
    """The usages of one document."""

    usages: dict[int, Usage]  # by row
    rows: dict[tuple[int, str], int]  # by each mark and its place in the fingerprint


def _numbered(evidence: list[str]) -> list[str]:
    sizes, met, marks = Counter(evidence), Counter[str](), []
    for item in evidence:
        met[item] += 1
        marks.append(item and short_hash(f"{item} {met[item]} of {sizes[item]}", 3))
    return marks


def _marks(usages: list[Usage]) -> list[tuple[str, ...]]:
    """Give the marks of one document's usages, the surest first."""
    copies = Counter(usage.identity for usage in usages)
    evidence = []
    for usage in usages:
        text, before, after = usage.identity, usage.before, usage.after
        copy = f"{text} {copies[text]}"
        evidence.append(
            [
                f"{text} {before} {after}",
                f"{copy} {before}" if before else "",
                f"{copy} {after}" if after else "",
                f"{copy} {usage.slot}",
                text if copies[text] == 1 else "",
                f"{before} {after}",
                usage.slot,
            ]
        )
    return list(zip(*(_numbered(list(kind)) for kind in zip(*evidence, strict=True)), strict=True))


class Places:
    """Makes the anchors of one word's hits, and finds the hits that anchors stand for."""

    def __init__(self, fingerprints: Fingerprints, hits: pd.DataFrame) -> None:
        self._fingerprints, self._index, self._hits = fingerprints, fingerprints.index, hits
        self._texts: dict[str, _Text] = {}
        self._marks: dict[int, tuple[str, ...]] = {}
        self._found: dict[Anchor, tuple[int, ...]] = {}
        self._earlier: EarlierAnchors | None = None
        self._lock = threading.RLock()

    def _read(self, ids: Iterable[str]) -> None:
        if not (new := {*ids} - self._texts.keys()):
            return
        is_wanted = self._index.documents["id"].isin(new).to_numpy()
        hits = self._hits[is_wanted[self._hits["rank"]]].sort_values("start")
        by_document: dict[str, dict[int, Usage]] = {}
        if len(hits):
            wanted = pd.DataFrame({"document": [*new]})
            around = self._index.query(_SURROUNDINGS, wanted=wanted, hits=hits[["sentence"]])
            around = around.set_index("sentence").loc[hits["sentence"]].to_numpy().tolist()
            documents = self._index.documents["id"].to_numpy()[hits["rank"]]
            columns = documents, hits["start"], marked(usage_table(self._index, hits)), around
            for row, id, place, text, (*wordings, number, length) in zip(
                hits.index, *columns, strict=True
            ):
                own, before, after = (
                    f"{wording % 2**24:x}" * bool(wording) for wording in wordings
                )
                usage = Usage(
                    id, place, text, identity(text), own, before, after, f"{number}/{length}"
                )
                by_document.setdefault(id, {})[row] = usage
        for id in new:
            usages = by_document.get(id, {})
            marks = dict(zip(usages, _marks(list(usages.values())), strict=True))
            rows = {mark: row for row in marks for mark in enumerate(marks[row]) if mark[1]}
            self._marks |= marks
            self._texts[id] = _Text(usages, rows)

    def anchors(self, rows: Collection[int]) -> list[Anchor]:
        with self._lock:
            about = self._index.documents.iloc[self._hits["rank"].loc[list(rows)]]
            self._read(ids := set(about["id"]))
            documents, anchors = self._fingerprints.of(ids), []
            for row, id, date in zip(rows, about["id"], about["date"], strict=True):
                usage = self._texts[id].usages[row]
                marks = f"{'.'.join(self._marks[row])}-{usage.before}.{usage.after}"
                anchors.append(
                    Anchor(usage.text, date, id, usage.place, f"g{documents[id]}-{marks}")
                )
            return anchors

    def _in_document(self, anchor: Anchor, id: str, is_sure: bool) -> int | None:
        document, marks, neighbours = _parts(anchor)
        usages, rows = self._texts[id]
        found = [rows.get(mark) for mark in enumerate(marks.split("."))]
        for row in found[: _ALONE + is_sure]:
            if row is not None:
                return row
        wanted = identity(anchor.text)
        for row in (row for row in found[_SLOTS[0] :] if row is not None):
            is_neighbour = usages[row].wording in neighbours.split(".")
            if not is_neighbour and is_correction(wanted, usages[row].identity):
                return row
        if is_sure and self._fingerprints.table["size"][id] == size_of(document):
            cuts = [row for row in usages if is_other_cut(wanted, usages[row].identity)]
            is_recut = len(cuts) == 1 and usages[cuts[0]].place == anchor.place
            return cuts[0] if is_recut else None
        return None

    def _in_documents(self, anchor: Anchor, match: Match) -> tuple[int, ...]:
        found = {id: self._in_document(anchor, id, match.is_sure) for id in match.documents}
        rows = {id: row for id, row in found.items() if row is not None}
        if len(rows) > 1:
            return (rows[anchor.document],) if anchor.document in rows else ()
        return tuple(rows.values())

    def _matches(self, anchors: Iterable[Anchor]) -> dict[Anchor, Match]:
        documents = {anchor: parts[0] for anchor in anchors if (parts := _parts(anchor))}
        matches = self._fingerprints.find(set(documents.values()))
        return {anchor: matches[document] for anchor, document in documents.items()}

    def _earlier_anchors(self) -> EarlierAnchors:
        if self._earlier is None:
            self._read(ids := set(self._index.documents["id"]))
            usages = {row: usage for id in ids for row, usage in self._texts[id].usages.items()}
            self._earlier = EarlierAnchors(self._fingerprints, usages)
        return self._earlier

    def locate(self, anchors: Mapping[str, Anchor]) -> dict[str, tuple[int, ...]]:
        """Give each key its row, unless that is gone or in doubt.

        An anchor that names no document stands for every copy of its sentence.
        """
        with self._lock:
            if new := {anchor for anchor in anchors.values() if anchor not in self._found}:
                matches = self._matches(new)
                self._read(id for match in matches.values() for id in match.documents)
                self._found |= {a: self._in_documents(a, match) for a, match in matches.items()}
                self._found |= {a: self._earlier_anchors().locate(a) for a in new - matches.keys()}
            found = {key: self._found[anchor] for key, anchor in anchors.items()}
            if self._earlier:
                found = self._earlier.without_rivals(anchors, found)
            return {key: rows for key, rows in found.items() if rows}

    def is_left_out(self, anchor: Anchor) -> bool:
        """Say whether an anchor's document is there, but not among the chosen periods or texts."""
        with self._lock:
            match, ranks = self._matches([anchor]).get(anchor), self._fingerprints.table["rank"]
        ids = match.documents if match else [anchor.document]
        return any(ranks.get(id) == -1 for id in ids)

    def likely_rows(self, anchor: Anchor, most: int) -> list[int]:
        """List the copies of an anchor's sentence, and the most similar of its document or year."""
        with self._lock:
            match = self._matches([anchor]).get(anchor, Match())
            everywhere = self._earlier_anchors()
        table, usages = self._fingerprints.table, everywhere.usages
        ids = {*match.documents, anchor.document}
        ids |= set() if match.documents else {*table.index[table["year"] == year_of(anchor.date)]}
        wanted = identity(anchor.text)
        near = {usage.identity for usage in usages.values() if usage.document in ids}
        texts = dict.fromkeys([wanted, *difflib.get_close_matches(wanted, near, most, 0.7)])
        rows = [row for text in texts for row in everywhere.copies.get(text, [])]
        return sorted(rows, key=lambda row: usages[row].document not in ids)[:most]


def _parts(anchor: Anchor) -> tuple[str, ...]:
    """Give the document's fingerprint, the usage's marks and its neighbours, if there are any."""
    return match.groups() if (match := _FINGERPRINT.fullmatch(anchor.fingerprint)) else ()
