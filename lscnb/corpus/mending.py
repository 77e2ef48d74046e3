"""Joins the words that print broke at the end of a line."""

import functools
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import regex

from lscnb import cache
from lscnb.corpus.documents import Corpus
from lscnb.corpus.versions import (
    Paragraphs,
    VersionedReader,
    Versions,
    batches,
    read_batches,
    versions_of,
)
from lscnb.errors import recording
from lscnb.progress import progress
from lscnb.text.lexicons import is_known
from lscnb.text.spelling import lower
from lscnb.text.words import UNSPACED_SCRIPTS, tokenise

# Not before a conjunction, as in "pre- and post-war".
_BREAK = regex.compile(
    r"\b(?P<head>\p{L}++)(?:(?P<hyphen>[-=¬⸗\xad])\s(?!(?:and|or|to|und|oder|et|ou)\b)|\n)"
    r"(?P<tail>\p{Ll}+)"
)
_BREAK_MARKS = ("\n", "- ", "= ", "¬ ", "⸗ ", "\xad ")
_LINE_END_IN_UNSPACED = regex.compile(f"(?<=[{UNSPACED_SCRIPTS}])\n(?=[{UNSPACED_SCRIPTS}])")


def mend(text: str, occurs: Callable[[str], bool], language: str, always: bool = False) -> str:
    """`occurs` tells a word that the corpus has unbroken. `always` trusts every hyphen."""

    def joined(broken: regex.Match[str]) -> str:
        head, tail = lower(broken["head"]), lower(broken["tail"])
        if not broken["hyphen"] and occurs(head) and occurs(tail):
            return broken[0]
        is_word = (always and broken["hyphen"]) or occurs(head + tail)
        # The dictionary alone would make one word of "well-known" and of "any one".
        if not (is_known(head, language) and is_known(tail, language)):
            is_word = is_word or is_known(head + tail, language)
        return broken["head"] + broken["tail"] if is_word else broken[0].replace("-\n", "-")

    return _BREAK.sub(joined, _LINE_END_IN_UNSPACED.sub("", text)).replace("\n", " ")


def _may_be_broken(text: str) -> bool:
    """Tagged text is left alone, since it must keep its offsets."""
    return type(text) is str and any(mark in text for mark in _BREAK_MARKS)


def _survey(paragraphs: Paragraphs) -> dict[str, Any]:
    """The words that some documents have `whole`, and those that each one's mending asks about."""
    chunks: set[str] = set()
    asked: dict[str, set[str]] = defaultdict(set)
    for id, text in paragraphs:
        if _may_be_broken(text):
            for broken in _BREAK.finditer(text):
                head, tail = lower(broken["head"]), lower(broken["tail"])
                asked[id] |= {head, tail, head + tail}
            text = _BREAK.sub(" ", text)
        chunks.update(text.split())
    whole = {word for chunk in chunks for word in tokenise(chunk)}
    return {"whole": sorted(whole), "asked": {id: sorted(parts) for id, parts in asked.items()}}


@dataclass(frozen=True)
class _Mending:
    corpus: Corpus
    language: str
    always: bool

    @functools.cached_property
    def _surveyed(self) -> tuple[set[str], Versions]:
        """The corpus's whole words. A text's version holds those of them on which it depends."""
        versions = dict(versions_of(self.corpus))
        runs = {cache.entry("index", "spelling", [*run.items()]): run for run in batches(versions)}
        whole: set[str] = set()
        asked: dict[str, list[str]] = {}
        for survey in self._surveys(runs):
            whole.update(survey["whole"])
            asked |= survey["asked"]
        for id, (version, size) in versions.items():
            confirmed = [word for word in asked.get(id, []) if word in whole]
            language = self.language if id in asked else None
            versions[id] = cache.content_key(version, confirmed, language, self.always), size
        return whole, versions

    def _surveys(self, runs: dict[Path, Versions]) -> Iterator[dict[str, Any]]:
        missing = {}
        for path, run in runs.items():
            if survey := cache.load_json(path):
                yield survey
            else:
                missing[path] = run
        by_batch = zip(missing, read_batches(self.corpus.reader, missing.values()), strict=True)
        with recording() as faults:
            for path, paragraphs in progress(by_batch, total=len(missing), desc="Reading"):
                yield (survey := _survey(paragraphs))
                if not faults:  # or the warning would not be given the next time
                    cache.save_json(path, survey)

    def versions(self) -> Versions:
        return self._surveyed[1]

    def _occurs(self, word: str) -> bool:
        return word in self._surveyed[0]

    def read(self, ids: Collection[str]) -> Paragraphs:
        for id, text in self.corpus.reader(ids):
            is_broken = _may_be_broken(text)
            yield id, mend(text, self._occurs, self.language, self.always) if is_broken else text


def mended(corpus: Corpus, *, always: bool = False) -> Corpus:
    """The corpus's reader leaves a newline wherever a line of a paragraph ends."""
    mending = _Mending(corpus, corpus.language or "en", always)
    return replace(corpus, reader=VersionedReader(mending.read, mending.versions))
