"""Remembers what a user's files held, so that unchanged files are not opened again."""

from collections.abc import Callable, Collection
from pathlib import Path

import numpy as np

import lscnb
from lscnb import cache
from lscnb.corpus.documents import Corpus
from lscnb.corpus.text_files import METHOD
from lscnb.corpus.text_folders import files_that_count
from lscnb.corpus.versions import Paragraphs, VersionedReader, Versions, versions_of
from lscnb.errors import LscnbError, muted


class _Files:
    """A corpus's files, as they are now: an edit is noticed even in a corpus that is open."""

    def __init__(self, paths: list[Path], options: object, read: Callable[[], Corpus]) -> None:
        self.paths, self.options, self.read = paths, options, read
        self.stamps: list[tuple] = []
        self.key = ""
        self.corpus: Corpus | None = None
        self.known_versions: Versions | None = None

    def _stamps(self) -> list[tuple]:
        stamps = []
        for path, is_read in (file for top in self.paths for file in files_that_count(top)):
            status = path.stat() if is_read and path.is_file() else None
            stamps.append((path, status and (status.st_size, status.st_ctime_ns, status.st_mtime)))
        return stamps

    def refresh(self) -> None:
        if (stamps := self._stamps()) != self.stamps or not self.key:
            contents = [(str(path), stamp and _content(path)) for path, stamp in stamps]
            self.key = cache.content_key(contents, self.options, METHOD, lscnb.__version__)
            self.stamps, self.corpus, self.known_versions = stamps, None, None

    def _opened(self) -> Corpus:
        if self.corpus is None:
            with muted():  # its warnings were given when the corpus was first read
                self.corpus = self.read()
        return self.corpus

    def check_unchanged(self) -> None:
        if self._stamps() != self.stamps:
            raise LscnbError(f"{self.paths[0]} changed while it was being read. Try again.")

    def paragraphs(self, ids: Collection[str]) -> Paragraphs:
        self.refresh()
        yield from self._opened().reader(ids)
        self.check_unchanged()

    def versions(self) -> Versions:
        def compute() -> Versions:
            versions = versions_of(self._opened())
            self.check_unchanged()
            return versions

        self.refresh()
        if self.known_versions is None:
            path = cache.entry("index", "versions", self.key)
            self.known_versions = cache.cached_json(path, compute, with_warnings=True)
        return self.known_versions


def _content(path: Path) -> str:
    try:
        return cache.file_key(path)
    except OSError:  # the reader names the file and the cause
        return "unreadable"


def remembered(paths: list[Path], options: object, read: Callable[[], Corpus]) -> Corpus:
    """What `read` returns, and its warnings. It is called again only when a text is needed."""
    files = _Files(paths, options, read)

    def describe() -> dict[str, np.ndarray]:
        corpus = files.corpus = read()
        files.check_unchanged()
        about = {name: getattr(corpus, name) for name in Corpus.DESCRIPTION}
        documents = cache.pack_table(corpus.documents)
        return {"about": cache.pack_json(about), "documents": documents}

    def reopen() -> Corpus | None:
        files.refresh()
        return None if files.key == key else remembered(paths, options, read)

    files.refresh()
    path = cache.entry("index", "documents", key := files.key)
    stored = cache.cached_arrays(path, describe, with_warnings=True)
    return Corpus(
        documents=cache.unpack_table(stored["documents"]),
        reader=VersionedReader(files.paragraphs, files.versions),
        reopen=reopen,
        **cache.unpack_json(stored["about"]),
    )
