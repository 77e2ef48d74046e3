"""Builds those shards of a corpus's index that the cache lacks."""

import functools
import math
from collections import Counter
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from lscnb import cache
from lscnb.corpus import shards
from lscnb.corpus.documents import Corpus
from lscnb.corpus.shards import Paragraph
from lscnb.corpus.versions import BATCH, Paragraphs, Versions, batches, read_batches, with_tags
from lscnb.corpus.word_types import describe_hyphenated, describe_types
from lscnb.parallel import release_workers, run_all

LARGEST_SHARD = 2 * BATCH  # characters, which bounds a worker's memory
DESCRIBED = "types", "hyphenated"  # the tables that depend on the language
# Their next releases may read otherwise.
_LIBRARIES = ("lemminflect", "opencc", "simplemma", "spacy-lookups-data", "stopwordsiso")


def shard_file(key: str, table: str) -> Path:
    return cache.folder("index", f"shards-{shards.FORMAT}", f"{key}.{table}.parquet")


def _checksums(key: str) -> list[str]:
    return [cache.file_key(shard_file(key, table)) for table in shards.SCHEMAS]


def _is_intact(key: str) -> bool:
    try:
        return cache.load_json(cache.entry("index", "checksums", key)) == _checksums(key)
    except OSError:
        return False


def _save(key: str, contents: dict[str, bytes]) -> None:
    for table, content in contents.items():
        with cache.writing(shard_file(key, table)) as scratch:
            scratch.write_bytes(content)
    cache.save_json(cache.entry("index", "checksums", key), _checksums(key))


def _pieces(paragraphs: Paragraphs) -> Iterator[list[Paragraph]]:
    """The paragraphs of one batch, as the contents of one shard or more."""
    offsets: Counter[str] = Counter()
    held: list[Paragraph] = []
    size = 0
    for document, text in paragraphs:
        if size > LARGEST_SHARD:
            yield held
            held, size = [], 0
        held.append((document, offsets[document], text))
        offsets[document] += len(text) + 1
        size += len(text)
    yield held


def build_shards(corpus: Corpus, versions: Versions) -> list[str]:
    """The keys of the corpus's shards. Each is saved as it is done, so a killed build resumes."""
    method = shards.FORMAT, *map(metadata.version, ("icu4py", "opencc", "rensa"))
    runs = {
        cache.entry("index", "batch", [*run.items()], method): run
        for run in batches(versions) or [{}]
    }
    keys = {path: cache.load_json(path) for path in runs}
    missing = [
        path for path, listed in keys.items() if not listed or not all(map(_is_intact, listed))
    ]

    def tasks() -> Iterator[tuple]:
        by_batch = read_batches(corpus.reader, [runs[path] for path in missing])
        for path, paragraphs in zip(missing, by_batch, strict=True):
            keys[path] = []
            for piece in _pieces(paragraphs):
                texts = [(id, offset, with_tags(text)) for id, offset, text in piece]
                keys[path].append(key := cache.content_key(texts, method))
                if not _is_intact(key):
                    yield key, piece

    sizes = [sum(size for _, size in runs[path].values()) for path in missing]
    is_large = (
        sum(sizes) >= 2 * LARGEST_SHARD
    )  # or starting processes would cost more than it saves
    made = run_all(
        shards.make_shard,
        tasks(),
        total=sum(math.ceil((size + 1) / LARGEST_SHARD) for size in sizes),
        label="Indexing",
        workers=None if is_large else 1,
    )
    for key, contents in made:
        _save(key, contents)
        for table in DESCRIBED:  # now, while the workers go on
            described_file(key, table, corpus.language)
    if is_large:
        release_workers()
    # Only now is it known that no file was edited during the reading.
    for path in missing:
        cache.save_json(path, keys[path])
    return list(dict.fromkeys(key for listed in keys.values() for key in listed))


def described_file(key: str, table: str, language: str | None) -> Path:
    """Give a shard's "types" or "hyphenated" with their lemmas in a language."""
    describe = describe_types if table == "types" else describe_hyphenated
    name = cache.content_key(key, table, language, shards.FORMAT, _library_versions())
    write = functools.partial(describe, shard_file(key, table), language)
    return cache.cached_file("index/lemmas", name, write)


@functools.cache
def _library_versions() -> list[str]:
    return [metadata.version(name) for name in _LIBRARIES]
