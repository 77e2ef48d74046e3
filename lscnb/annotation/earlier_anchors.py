"""Finds the usages of anchors that have no marks: typed rows, and those of earlier releases.

Release 0.5.0 gave a document's size, and a hash of its description and opening. Before that, and
in a typed row, there is only the sentence and perhaps a date.
"""

import functools
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from lscnb.annotation.anchors import Anchor, identity, is_correction, is_other_cut
from lscnb.annotation.fingerprints import Fingerprints, year_of
from lscnb.cache import content_key
from lscnb.corpus.sources import whole_id


class Usage(NamedTuple):
    document: str
    place: int
    text: str
    identity: str
    wording: str  # a hash of its sentence, as are the next two of its neighbours
    before: str
    after: str
    slot: str  # which sentence it is, of how many


class _Document(NamedTuple):
    year: str
    start: str
    size: int


class EarlierAnchors:
    def __init__(self, fingerprints: Fingerprints, usages: Mapping[int, Usage]) -> None:
        self._fingerprints, self.usages = fingerprints, usages
        self.copies: dict[str, list[int]] = {}  # by identity
        self._in_document: dict[str, list[int]] = {}
        for row in sorted(usages):
            self.copies.setdefault(usages[row].identity, []).append(row)
            self._in_document.setdefault(usages[row].document, []).append(row)

    @functools.cached_property
    def _documents(self) -> dict[str, _Document]:
        openings = self._fingerprints.index.query(
            "SELECT document, arg_min(left(text, 60), start) AS opening FROM stored_sentences "
            "GROUP BY document"
        )
        table = self._fingerprints.table.join(openings.set_index("document"))
        cells = table[["year", "size", "opening", "author", "title", "date"]].to_numpy().tolist()
        return {
            id: _Document(year, "f" + content_key(description, opening)[:10], size)
            for id, (year, size, opening, *description) in zip(table.index, cells, strict=True)
        }

    def _of_sentence(self, anchor: Anchor) -> list[int]:
        """Find every copy of a sentence, since a label of release 0.4.0 held for all."""
        wanted, year = identity(anchor.text), year_of(anchor.date)

        def is_of_year(row: int) -> bool:
            return year in ("", self._documents[self.usages[row].document].year)

        if copies := self.copies.get(wanted, []):
            return copies if any(map(is_of_year, copies)) else []
        cuts = [rows for other, rows in self.copies.items() if is_other_cut(wanted, other)]
        cuts = [rows for rows in cuts if any(map(is_of_year, rows))]
        return cuts[0] if len(cuts) == 1 else []

    def _of_usage(self, anchor: Anchor) -> list[int]:
        wanted, year, documents = identity(anchor.text), year_of(anchor.date), self._documents
        start, _, size = anchor.fingerprint.partition("-")
        is_named = not self._fingerprints.is_row(anchor.document)
        copies = {row: self.usages[row] for row in self.copies.get(wanted, [])}
        unmoved = {
            row: documents[usage.document]
            for row, usage in copies.items()
            if usage.place == anchor.place and size in ("", str(documents[usage.document].size))
        }
        if unmoved and (size or not is_named):  # the text is as it was, whatever its description
            rows = [row for row in unmoved if unmoved[row].start == start]
            rows = rows or [row for row in unmoved if unmoved[row].year == year]
            own = [row for row in rows if self.usages[row].document == anchor.document]
            return own or rows

        def is_its(id: str) -> bool:
            is_in_row = documents[id].year == year and str(documents[id].size) == size
            return documents[id].start == start or id == anchor.document and (is_named or is_in_row)

        if rows := [row for row, usage in copies.items() if is_its(usage.document)]:
            if not size.isdigit():
                return [row for row in rows if row in unmoved] or rows
            lost = int(size) - documents[copies[rows[0]].document].size
            is_deleted = lost > 1 and abs(lost - len(anchor.text.split())) < 2  # and this is a copy
            return [] if is_deleted else rows
        id = anchor.document
        if id not in documents or not is_its(id) or not size.isdigit():
            return []
        if abs(documents[id].size - int(size)) > 2:  # a sentence may have been deleted
            return []
        others = {row: self.usages[row].identity for row in self._in_document.get(id, [])}
        return [r for r, o in others.items() if is_correction(wanted, o) or is_other_cut(wanted, o)]

    @functools.cached_property
    def _in_sifted(self) -> dict[str, list[int]]:
        """The rows of each text that has lost labels or notes, which earlier releases kept."""
        rows: dict[str, list[int]] = {
            id: [] for id, *_ in self._fingerprints.index.corpus.taken_out
        }
        for id, own in self._in_document.items():
            rows.get(whole_id(id), []).extend(own)
        return rows

    def _of_sifted(self, anchor: Anchor) -> list[int]:
        """Such a text has another size now, and perhaps a document for each speaker."""
        wanted, year = identity(anchor.text), year_of(anchor.date)
        usages = {row: self.usages[row] for row in self._in_sifted.get(anchor.document, [])}
        return [
            row
            for row, usage in usages.items()
            if self._documents[usage.document].year == year
            and (usage.identity == wanted or is_other_cut(wanted, usage.identity))
        ]

    def locate(self, anchor: Anchor) -> tuple[int, ...]:
        if not anchor.document:
            return tuple(self._of_sentence(anchor))
        rows = self._of_usage(anchor) or self._of_sifted(anchor)
        return tuple(rows) if len(rows) == 1 else ()

    def without_rivals(
        self, anchors: Mapping[str, Anchor], found: dict[str, tuple[int, ...]]
    ) -> dict[str, tuple[int, ...]]:
        """Drop the matches where two usages of one document now lead to the same row."""
        places = {
            key: (found[key], anchor.document, anchor.fingerprint, anchor.place)
            for key, anchor in anchors.items()
            if anchor.fingerprint.startswith("f")
        }
        claims = Counter(place[:3] for place in set(places.values()))
        return found | {key: () for key, place in places.items() if claims[place[:3]] > 1}
