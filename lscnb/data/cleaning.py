"""Optional repairs for text from old print, and the removal of editors' marks."""

import hashlib
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import pandas as pd
import regex

from lscnb.data.corpus import Corpus, Reader
from lscnb.errors import LscnbError, count, some, warn
from lscnb.files.paragraphs import tidy

LONG_S, HYPHENS, DUPLICATES = REPAIRS = ("long-s", "hyphens", "duplicates")
SHORTEST_DUPLICATE = 60  # characters: shorter passages repeat by chance

# Not before a conjunction, as in "pre- and post-war".
_BROKEN_WORD = regex.compile(r"(?<=\p{L})[-¬⸗\xad] (?!(?:and|or|to|und|oder)\b)(?=\p{Ll})|\xad")
_BROKEN_LINE = regex.compile(r"\p{L}[-¬⸗\xad]$")
MARKS_WITHIN = 300  # paragraphs
_LIKELY_MARKS = [
    r"｜?《[\p{Hiragana}\p{Katakana}ー]+》|［＃[^］]*］",  # Aozora Bunko's ruby and notes
    r"PageV\d+P\d+|~~|^# (?=\p{Arabic})|\bms\d+\b(?= \p{Arabic})",  # OpenITI's pages and lines
    r"</?(?:div|span|br|font|body|html|s|pb|lb|hi)(?: [^<>]*)?/?>",
    r"\[(?:Illustration|Footnote|Sidenote|[Pp]age|Pg|p\.) ?[^\]]{0,200}\]",
]


def _without(pattern: regex.Pattern, reader: Reader, ids: Collection[str]) -> Iterator[tuple]:
    for id, text in reader(ids):
        if kept := tidy(pattern.sub("", text)) if pattern.search(text) else text:
            yield id, kept


def remove_marks(corpus: Corpus, pattern: str | None) -> Corpus:
    if not pattern:
        return corpus
    try:
        compiled = regex.compile(pattern)
    except regex.error as error:
        raise LscnbError(f"remove={pattern!r} is not a regular expression: {error}.") from None
    return replace(corpus, reader=partial(_without, compiled, corpus.reader))


def warn_of_marks(corpus: Corpus) -> None:
    """Look through the first paragraphs for what is probably not text."""
    opening = [text for _, text in islice(corpus.paragraphs(), MARKS_WITHIN)]
    for pattern in _LIKELY_MARKS:
        if marks := [mark for text in opening for mark in regex.findall(pattern, text)]:
            quoted = some((repr(mark[:40]) for mark in dict.fromkeys(marks)), 4)
            warn(
                f"{corpus.name} has marks that are read as text, such as {quoted}. To take them "
                f"out, set remove to this pattern: {pattern}"
            )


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


def _cleaned(
    reader: Reader, repairs: Collection[str], ids: Collection[str]
) -> Iterator[tuple[str, str]]:
    seen: set[bytes] = set()
    repeats = 0
    for id, text in _rejoined(reader(ids)) if HYPHENS in repairs else reader(ids):
        text = clean_text(text, repairs)
        if DUPLICATES in repairs and len(text) >= SHORTEST_DUPLICATE:
            key = hashlib.blake2b(text.lower().encode(), digest_size=12).digest()
            if key in seen:
                repeats += 1
                continue
            seen.add(key)
        yield id, text
    if repeats:
        warn(f"Left out {count(repeats, 'paragraph')} that had occurred before.")


def clean_corpus(corpus: Corpus, repairs: Collection[str]) -> Corpus:
    return replace(corpus, reader=partial(_cleaned, corpus.reader, repairs)) if repairs else corpus


def clean_usages(usages: pd.DataFrame, repairs: Collection[str]) -> pd.DataFrame:
    parts = [
        [clean_text(part, repairs) for part in (text[:start], text[start:end], text[end:])]
        for text, start, end in usages[["context", "start", "end"]].to_numpy()
    ]
    cleaned = usages.assign(
        context=["".join(own) for own in parts],
        start=[len(left) for left, _, _ in parts],
        end=[len(left + target) for left, target, _ in parts],
    )
    repeated = cleaned.duplicated(["lemma", "context", "start"]) & (DUPLICATES in repairs)
    if repeated.any():
        warn(f"Left out {count(int(repeated.sum()), 'usage')} that had occurred before.")
    return cleaned[~repeated]
