"""Optional repairs for text from old print, and the removal of editors' marks."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

import pandas as pd
import regex

from lscnb.corpus.documents import Corpus, ParagraphSource
from lscnb.corpus.versions import transformed
from lscnb.errors import LscnbError, count, unknown, warn
from lscnb.files.decoding import restored
from lscnb.files.paragraphs import tidy

LONG_S, HYPHENS, DUPLICATES = REPAIRS = ("long-s", "hyphens", "duplicates")
SHORTEST_DUPLICATE = 60  # characters: shorter passages repeat by chance

# Not before a conjunction, as in "pre- and post-war".
_BROKEN_WORD = regex.compile(r"(?<=\p{L})[-¬⸗\xad] (?!(?:and|or|to|und|oder)\b)(?=\p{Ll})|\xad")
_BLOCK_TAG = regex.compile(r"(?i)</?(?:\w+:)?(?:br|p|div|li|t[dhr]|h\d|title|sec)\b")
_BROKEN_LINE = regex.compile(r"\p{L}[-¬⸗\xad]$")


def _without(
    pattern: regex.Pattern, reader: ParagraphSource, ids: Collection[str]
) -> Iterator[tuple]:
    """The pattern sees the ends of a paragraph's lines as spaces."""
    for id, text in reader(ids):
        if marks := list(pattern.finditer(text.replace("\n", " "))):
            kept, done = "", 0
            for mark in marks:
                kept += text[done : mark.start()] + " " * bool(_BLOCK_TAG.match(mark[0]))
                done = mark.end()
            kept += text[done:]
            text = "\n".join(filter(None, map(tidy, kept.split("\n"))))
        if text:
            yield id, text


def remove_marks(corpus: Corpus, pattern: str | None) -> Corpus:
    if not pattern:
        return corpus
    try:
        compiled = regex.compile(pattern)
    except regex.error as error:
        raise LscnbError(f"remove={pattern!r} is not a regular expression: {error}.") from None
    return replace(
        corpus, reader=transformed(corpus, partial(_without, compiled, corpus.reader), pattern)
    )


def _restored(reader: ParagraphSource, ids: Collection[str]) -> Iterator[tuple[str, str]]:
    return ((id, restored(text) if type(text) is str else text) for id, text in reader(ids))


def with_characters_restored(corpus: Corpus) -> Corpus:
    """Tagged text is left alone, since it must keep its offsets."""
    return replace(corpus, reader=transformed(corpus, partial(_restored, corpus.reader), "ftfy"))


def clean_text(text: str, repairs: Collection[str]) -> str:
    if LONG_S in repairs:
        text = text.replace("ſ", "s").replace("ﬅ", "st")
    return _BROKEN_WORD.sub("", text) if HYPHENS in repairs else text


def _rejoined(paragraphs: Iterator[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Join a line that ends in the middle of a word to the next one."""
    held = None
    for id, text in paragraphs:
        if held and held[0] == id:
            text = f"{held[1]} {text}"
        elif held:
            yield held
        held = (id, text) if _BROKEN_LINE.search(text[-2:]) else None
        if held is None:
            yield id, text
    if held:
        yield held


def _repaired(
    reader: ParagraphSource, repairs: Collection[str], ids: Collection[str]
) -> Iterator[tuple[str, str]]:
    paragraphs = _rejoined(reader(ids)) if HYPHENS in repairs else reader(ids)
    return ((id, clean_text(text, repairs)) for id, text in paragraphs)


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
    if wrong := [repair for repair in repairs if repair not in REPAIRS]:
        raise unknown("repair", wrong[0], REPAIRS)
    if {LONG_S, HYPHENS} & {*repairs}:
        read = partial(_repaired, corpus.reader, repairs)
        corpus = replace(corpus, reader=transformed(corpus, read, sorted(repairs)))
    if DUPLICATES in repairs:
        corpus = replace(corpus, reader=partial(_first_printings, corpus))
    return corpus


def clean_usages(usages: pd.DataFrame, repairs: Collection[str]) -> pd.DataFrame:
    parts = [
        [clean_text(part, repairs) for part in (text[:start], text[start:end], text[end:])]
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
