"""Tells whether a document's text has changed, and groups documents so that an edit touches few."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from lscnb.cache import content_key, stable_hash
from lscnb.corpus.documents import Corpus, Excerpt, ParagraphSource
from lscnb.files.tagged import TaggedText

BATCH = 2_000_000  # characters on average: about a second of work, and few enough files to open

# By document id, in the order of reading: a hash that changes with the text, and its rough length.
Versions = dict[str, tuple[str, int]]
Paragraphs = Iterator[tuple[str, str]]


@dataclass(frozen=True)
class VersionedReader:
    """A corpus's reader that knows its documents' versions without reading them again."""

    read: ParagraphSource
    versions: Callable[[], Versions]

    def __call__(self, ids: Collection[str]) -> Paragraphs:
        return self.read(ids)


def with_tags(paragraph: str) -> str:
    """A paragraph together with any lemmas and word classes that its file states."""
    is_tagged = isinstance(paragraph, TaggedText | Excerpt)
    return f"{paragraph}{vars(paragraph)}" if is_tagged else paragraph


def versions_of(corpus: Corpus) -> Versions:
    """They may also cover documents that have since been left out of the corpus."""
    if isinstance(corpus.reader, VersionedReader):
        return corpus.reader.versions()
    versions: Versions = {}
    for id, text in corpus.paragraphs():
        before, size = versions.get(id, ("", 0))
        digest = hashlib.blake2b(f"{before}{with_tags(text)}".encode(), digest_size=16)
        versions[id] = digest.hexdigest(), size + len(text)
    return versions


def transformed(corpus: Corpus, read: ParagraphSource, how: object) -> VersionedReader:
    """For a reader that changes each document by itself, in the way that `how` identifies."""

    def versions() -> Versions:
        return {id: (content_key(v, how), size) for id, (v, size) in versions_of(corpus).items()}

    return VersionedReader(read, versions)


def batches(versions: Versions) -> list[Versions]:
    """Runs of documents. A document's own id decides whether a run ends there."""
    runs: list[Versions] = [{}]
    for id, (version, size) in versions.items():
        runs[-1][id] = version, size
        if stable_hash(id) % BATCH < size:
            runs.append({})
    return [run for run in runs if run]


def read_batches(reader: ParagraphSource, wanted: Iterable[Versions]) -> Iterator[Paragraphs]:
    """The paragraphs of each batch in turn, from one pass. Finish each before taking the next."""
    wanted = list(wanted)
    number_of = {id: number for number, batch in enumerate(wanted) for id in batch}
    done, everything = 0, reader(set(number_of)) if number_of else ()
    for number, paragraphs in groupby(everything, key=lambda pair: number_of[pair[0]]):
        yield from (iter(()) for _ in range(done, number))  # batches of empty documents
        yield paragraphs
        done = number + 1
    yield from (iter(()) for _ in range(done, len(wanted)))
