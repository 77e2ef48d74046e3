"""Finds what is probably not text, or not one text, near the start of a corpus's documents."""

from collections import Counter

import regex

from lscnb.corpus.documents import Corpus
from lscnb.data.languages import chinese_script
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
    r"(?:https?://|www\.)\S*\w",
    r"\$(?![\d\s])[^$]{0,80}[\\^_][^$]{0,80}(?<!\s)\$(?!\w)",  # LaTeX, and not two prices
    r"(?<!\p{L})©(?:.{0,100}[Aa]ll rights reserved\.?|(?: ?[\p{Lu}\d&][\w&,.-]*)+$)",
    r"(?<=\S)[_/](?:[A-Z]{2}[A-Z\d$]{0,3}|[.,:])(?= \S+[_/][A-Z.,:]|(?<=[.,:])$)",  # key_NN
]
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


def _only_in(text: str, script: str) -> list[str]:
    characters = Counter(regex.findall(r"\p{Han}", text))
    return [own for own, _ in characters.most_common() if chinese_script(own) == script]


def _warn_of_two_scripts(name: str, sample: dict[str, list[str]]) -> None:
    scripts = {}
    for id, paragraphs in sample.items():
        text = "".join(paragraphs)
        old, new = _only_in(text, "traditional"), _only_in(text, "simplified")
        if len(old) != len(new) and not regex.search(r"\p{Hiragana}|\p{Hangul}", text):
            is_old = len(old) > len(new)
            scripts[is_old] = f"{id} ({''.join((old if is_old else new)[:4])})"
    if len(scripts) == 2:
        warn(
            f"{name} has traditional characters, as in {scripts[True]}, and simplified ones, as in "
            f"{scripts[False]}. A word counts as two in the two scripts, and a scan leaves out the "
            "rarer one. So convert the texts to one, or list both forms, as in 经济/經濟."
        )


def _warn_of_restoring(name: str, texts: list[str]) -> None:
    words = (word for text in texts if restored(text) != text for word in text.split())
    changes = dict.fromkeys(f"{w!r} as {restored(w)!r}" for w in words if restored(w) != w)
    if changes:
        warn(
            f"{name} has HTML entities or a garbled encoding, and is read with {some(changes, 3)}. "
            "Quotations show the restored characters."
        )


def warn_of_marks(corpus: Corpus, *, is_restored: bool) -> None:
    sample = _sample(corpus)
    _warn_of_two_scripts(corpus.name, sample)
    texts = [text for paragraphs in sample.values() for text in paragraphs]
    if is_restored:
        _warn_of_restoring(corpus.name, texts)
        texts = [restored(text) for text in texts]
    found = {
        pattern: marks
        for pattern in [*_LIKELY_MARKS, *_running_heads(texts)]
        if (marks := [mark for text in texts for mark in regex.findall(pattern, text)])
    }
    if supplied := [word for text in texts for word in _SUPPLIED.findall(text)]:
        found[_BRACKETS_IN_WORDS] = supplied
    if found:
        quoted = some(dict.fromkeys(repr(m[:40]) for own in found.values() for m in own[:2]), 6)
        warn(
            f"{corpus.name} has marks that are read as text, such as {quoted}. To take them "
            f"out, set remove to this pattern: {'|'.join(found)}"
        )
