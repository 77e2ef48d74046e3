"""Finds what is probably not text near the start of a corpus's documents."""

from collections import Counter

import regex

from lscnb.corpus.documents import Corpus
from lscnb.errors import some, warn
from lscnb.files.decoding import restored

DOCUMENTS_SAMPLED, PARAGRAPHS_SAMPLED = 12, 60
LONGEST_SAMPLED = 10_000  # characters of a paragraph
FEWEST_HEADS = 3
_LIKELY_MARKS = [
    r"｜?《[\p{Hiragana}\p{Katakana}ー]+》|［＃[^］]*］",  # Aozora Bunko's ruby and notes
    r"PageV\d+P\d+|~~|^# (?=\p{Arabic})|\bms\d+\b(?= \p{Arabic})",  # OpenITI's pages and lines
    r"</?[a-zA-Z][\w:-]*(?: [\w:-]+=[^<>]*)?/?>",
    r"\[(?:Illustration|Footnote|Sidenote|[Pp]age|Pg|p\.) ?[^\]]{0,200}\]",
    r"\[(?:Verse|(?:Pre-|Post-)?Chorus|Bridge|Intro|Outro|Hook|Refrain|Applause|Laughter)[^\]]*\]",
    r"^\[\p{Lu}[^\]]{0,40}\]$",
    r"\$(?![\d\s])[^$]{0,80}[\\^_][^$]{0,80}(?<!\s)\$(?!\w)",  # LaTeX, and not two prices
    r"(?<!\p{L})©(?:.{0,100}[Aa]ll rights reserved\.?|(?: ?[\p{Lu}\d&][\w&,.-]*)+$)",
    r"(?<=\S)[_/](?:[A-Z]{2}[A-Z\d$]{0,3}|[.,:])(?= \S+[_/][A-Z.,:]|(?<=[.,:])$)",  # key_NN
]
_LINK = r"(?:https?://|www\.)[^\s()<>—]*\w"
MOST_LINKS = 0.25  # of the characters; a few are harmless, since each is one token
# An editor's letters belong to the word, so only their brackets should go.
_SUPPLIED = regex.compile(r"\p{L}+\[\p{L}+\]\p{L}*|\[\p{L}+\]\p{L}+")
_BRACKETS_IN_WORDS = (
    r"(?<=\p{L})\[(?=\p{L}+\])|\[(?=\p{L}+\]\p{L})|(?<=\p{L}\[\p{L}+)\]|(?<=\[\p{L}+)\](?=\p{L})"
)
_CAPITALS = r"\p{Lu}{2,}(?:[ ,'’]+\p{Lu}{2,})+"
_RUNNING_HEAD = regex.compile(rf"\b\d{{1,4}} ({_CAPITALS})|({_CAPITALS})\.? \d{{1,4}}\b")


def _sample(corpus: Corpus) -> dict[str, list[str]]:
    ids = list(corpus.documents["id"])
    chosen = {*ids[:: max(1, len(ids) // DOCUMENTS_SAMPLED)], ids[-1]}
    sample: dict[str, list[str]] = {}
    for id, text in corpus.reader(chosen):
        if len(sample.setdefault(id, [])) < PARAGRAPHS_SAMPLED:
            sample[id].append(text[:LONGEST_SAMPLED].replace("\n", " "))
    return sample


def _running_heads(texts: list[str]) -> list[str]:
    heads = Counter("".join(head) for text in texts for head in _RUNNING_HEAD.findall(text))
    often = (head for head, number in heads.most_common(5) if number >= FEWEST_HEADS)
    return [rf"\d+ {head}\.?|{head}\.? \d+" for head in often]


def _warn_of_restoring(name: str, texts: list[str]) -> None:
    words = (word for text in texts if restored(text) != text for word in text.split())
    changes = dict.fromkeys(f"{w!r} as {restored(w)!r}" for w in words if restored(w) != w)
    if changes:
        warn(
            f"{name} has HTML entities or a garbled encoding, and is read with {some(changes, 3)}. "
            "Quotations show the restored characters."
        )


def find_marks(corpus: Corpus) -> str | None:
    """Give a pattern for the marks that the texts have, and say that they are taken out."""
    sample = _sample(corpus)
    texts = [text for paragraphs in sample.values() for text in paragraphs]
    _warn_of_restoring(corpus.name, texts)
    texts = [restored(text) for text in texts]
    links = sum(len(link) for text in texts for link in regex.findall(_LINK, text))
    has_many_links = links > MOST_LINKS * sum(map(len, texts))
    found = {
        pattern: marks
        for pattern in [*_LIKELY_MARKS, *_running_heads(texts), *[_LINK] * has_many_links]
        if (marks := [mark for text in texts for mark in regex.findall(pattern, text)])
    }
    if supplied := [word for text in texts for word in _SUPPLIED.findall(text)]:
        found[_BRACKETS_IN_WORDS] = supplied
    if found:
        quoted = some(dict.fromkeys(repr(m[:40]) for seen in found.values() for m in seen[:2]), 6)
        warn(
            f"{corpus.name}: took out marks that are not text, such as {quoted}. To choose them "
            f"yourself, set remove. This pattern was used: {'|'.join(found)}"
        )
    return "|".join(found) or None
