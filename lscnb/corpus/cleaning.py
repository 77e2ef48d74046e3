"""The repairs that a user can ask for, of a corpus or of usages."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from lscnb.corpus.documents import Corpus, ParagraphSource
from lscnb.corpus.mending import mend
from lscnb.corpus.versions import transformed
from lscnb.errors import count, warn

LONG_S, HYPHENS, DUPLICATES, AS_WRITTEN = REPAIRS = (
    "long-s",
    "hyphens",
    "duplicates",
    "as-written",
)
SHORTEST_DUPLICATE = 60  # characters: shorter passages repeat by chance


def _with_round_s(text: str) -> str:
    return text.replace("ſ", "s").replace("ﬅ", "st")


def _repaired(reader: ParagraphSource, ids: Collection[str]) -> Iterator[tuple[str, str]]:
    return ((id, _with_round_s(text)) for id, text in reader(ids))


def _clean_text(text: str, repairs: Collection[str]) -> str:
    text = _with_round_s(text) if LONG_S in repairs else text
    return mend(text, lambda word: False, "", always=True) if HYPHENS in repairs else text


def _first_printings(corpus: Corpus, ids: Collection[str]) -> Iterator[tuple[str, str]]:
    """A paragraph that is repeated stays only in the earliest document that has it."""
    rank_of = {id: rank for rank, id in enumerate(corpus.documents["id"])}
    earliest: dict[int, int] = {}
    for id, text in corpus.paragraphs():
        key = hash(text.lower())
        earliest[key] = min(rank_of[id], earliest.get(key, len(rank_of)))
    repeats = 0
    for id, text in corpus.reader(ids):
        key = hash(text.lower())
        if len(text) < SHORTEST_DUPLICATE or earliest.get(key) == rank_of[id]:
            earliest.pop(key, None)
            yield id, text
        else:
            repeats += 1
    if repeats:
        warn(f"Left out {count(repeats, 'paragraph')} that had occurred before.")


def clean_corpus(corpus: Corpus, repairs: Collection[str]) -> Corpus:
    if LONG_S in repairs:
        read = partial(_repaired, corpus.reader)
        corpus = replace(corpus, reader=transformed(corpus, read, LONG_S))
    if DUPLICATES in repairs:
        corpus = replace(corpus, reader=partial(_first_printings, corpus))
    return corpus


def clean_usages(usages: pd.DataFrame, repairs: Collection[str]) -> pd.DataFrame:
    parts = [
        [_clean_text(part, repairs) for part in (text[:start], text[start:end], text[end:])]
        for text, start, end in usages[["context", "start", "end"]].to_numpy()
    ]
    cleaned = usages.assign(
        context=["".join(pieces) for pieces in parts],
        start=[len(left) for left, _, _ in parts],
        end=[len(left + target) for left, target, _ in parts],
    )
    by_date = cleaned.sort_values("period", kind="stable") if "period" in cleaned else cleaned
    repeated = by_date.duplicated(["lemma", "context", "start"]) & (DUPLICATES in repairs)
    if repeated.any():
        warn(f"Left out {count(int(repeated.sum()), 'usage')} that had occurred before.")
    return cleaned[~repeated.reindex(cleaned.index)]
