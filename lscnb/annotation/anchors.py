"""Ties a judgment to its usage, so that it follows an edit and never moves to another text."""

import functools
import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import NamedTuple

import pandas as pd

from lscnb.cache import content_key
from lscnb.corpus.concordance import usage_table
from lscnb.corpus.index import Index
from lscnb.corpus.sources import descriptions, has_generated_id
from lscnb.embedding.chunks import Span
from lscnb.files.decoding import restored
from lscnb.files.table_writer import NOT_IN_XML
from lscnb.text.spelling import fold

SEPARATOR = " | "  # between the usages in one cell
SHARED_CONTEXT = 20  # letters that two cuts of one sentence must have in common
LEAST_LIKENESS = 0.85  # of a sentence before and after a correction
_MARKED = re.compile(r"(.*?)\[\[(?!\[)(.+?)\]\](.*)", re.DOTALL)


def mark(context: str, start: int, end: int) -> str:
    """Write a usage in one cell, as in "The [[car]] stopped."."""
    left, right = (re.sub(r"\[(?=\[)", "[ ", part) for part in (context[:start], context[end:]))
    return " ".join(NOT_IN_XML.sub(" ", f"{left}[[{context[start:end]}]]{right}").split())


def marked(usages: pd.DataFrame) -> pd.Series:
    spans = usages[["context", "start", "end"]].to_numpy()
    return pd.Series([mark(*span) for span in spans], usages.index, dtype=str)


def unmark(text: str) -> Span | None:
    if (match := _MARKED.fullmatch(text)) is None:
        return None
    left, target, right = match.groups()
    return left + target + right, len(left), len(left) + len(target)


def unmarked(texts: list[str]) -> pd.DataFrame:
    spans = [span for text in texts if (span := unmark(text))]
    return pd.DataFrame(spans, columns=["context", "start", "end"])


@functools.lru_cache(maxsize=100_000)
def identity(text: str) -> str:
    """Reduce a marked usage to its letters. Spacing, case, accents and punctuation do not count."""
    match = _MARKED.fullmatch(restored(text))
    return "|".join(re.sub(r"[\W_]+", "", fold(part)) for part in (match.groups() if match else []))


class Anchor(NamedTuple):
    """Where a usage was when it was judged. A row that was typed into a sheet has only some."""

    text: str
    date: str = ""
    document: str = ""
    place: int = 0  # in characters, within the document
    fingerprint: str = ""  # of the document's description, its opening and its size

    @property
    def key(self) -> str:
        where = (self.document, self.place) if self.document else self.date
        return "u" + content_key(identity(self.text), where)[:14]


def fingerprints(index: Index) -> pd.DataFrame:
    """Give each document hashes by which it can be known after it is renamed, moved or edited."""
    openings = index.query(
        "SELECT rank, arg_min(left(text, 60), start) AS text FROM stored_sentences "
        "JOIN ranks USING (document) GROUP BY rank"
    ).set_index("rank")["text"]
    about = descriptions(index.documents)
    parts = zip(
        about.to_numpy().tolist(), openings.reindex(about.index, fill_value=""), strict=True
    )
    starts = [f"f{content_key(*part)[:10]}" for part in parts]
    table = about[["date"]].assign(id=index.documents["id"], start=starts)
    return table.assign(whole=table["start"] + "-" + index.sizes.astype(str).to_numpy())


def anchors_of(index: Index, documents: pd.DataFrame, hits: pd.DataFrame) -> list[Anchor]:
    about = documents.iloc[hits["rank"]]
    columns = (
        marked(usage_table(index, hits)),
        about["date"],
        about["id"],
        hits["start"],
        about["whole"],
    )
    return [Anchor(t, d, i, int(p), f) for t, d, i, p, f in zip(*columns, strict=True)]


def _year(date: str) -> str:
    return "".join(re.findall(r"\d{4}", date)[:1])


def _possible_documents(anchor: Anchor, documents: pd.DataFrame) -> pd.Index:
    if not anchor.document:
        year = _year(anchor.date)
        return documents.index[documents["date"].str.contains(year) if year else slice(None)]
    is_same = documents["id"] == anchor.document
    if has_generated_id(anchor.document):  # a row of a table, which may have been sorted since
        is_alike = documents["start"] == anchor.fingerprint.partition("-")[0]
        return documents.index[is_alike & is_same if (is_alike & is_same).any() else is_alike]
    return documents.index[is_same if is_same.any() else documents["whole"] == anchor.fingerprint]


def _is_other_cut(one: str, other: str) -> bool:
    """Say whether two identities differ only in where their sentence begins and ends."""
    (left, target, right), (other_left, other_target, other_right) = (
        one.split("|"),
        other.split("|"),
    )
    short_left, long_left = sorted([left, other_left], key=len)
    short_right, long_right = sorted([right, other_right], key=len)
    agree = long_left.endswith(short_left) and long_right.startswith(short_right)
    return target == other_target and agree and len(short_left + short_right) >= SHARED_CONTEXT


def _edited(anchor: Anchor, present: pd.Series) -> pd.Index:
    wanted = identity(anchor.text)

    def fits(other: str) -> bool:
        is_near = (
            anchor.document
            and SequenceMatcher(None, wanted, other, False).ratio() >= LEAST_LIKENESS
        )
        return bool(wanted and other and (is_near or _is_other_cut(wanted, other)))

    return present.index[present.map(fits).astype(bool)]


def locate(
    index: Index, documents: pd.DataFrame, hits: pd.DataFrame, anchors: Mapping[str, Anchor]
) -> dict[str, int]:
    """Find the hit that each anchor stands for. One whose usage is gone is left out."""
    places = {anchor._replace(text="", place=0) for anchor in anchors.values()}
    ranks = {place: _possible_documents(place, documents) for place in places}
    hits = hits[hits["rank"].isin({rank for possible in ranks.values() for rank in possible})]
    present = marked(usage_table(index, hits)).map(identity) if len(hits) else pd.Series(dtype=str)
    in_place = {place: present[hits["rank"].isin(possible)] for place, possible in ranks.items()}
    found: dict[str, int] = {}
    for is_exact in (True, False):
        for key, anchor in ((key, a) for key, a in anchors.items() if key not in found):
            near = in_place[anchor._replace(text="", place=0)]
            if is_exact:
                rows = near.index[near.to_numpy() == identity(anchor.text)]
            else:
                rows = _edited(anchor, near[~near.index.isin(found.values())])
            if len(rows) == 1 or (is_exact and len(rows)):
                found[key] = int((hits["start"][rows] - anchor.place).abs().idxmin())
    return found
