"""Counted 5-grams per period, from Google Books files or cut from running text."""

import gzip
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import pandas as pd

from lscnb import cache
from lscnb.corpus.documents import Corpus
from lscnb.errors import LscnbError, count, some, warn
from lscnb.files.streams import blocks
from lscnb.progress import progress
from lscnb.text.patterns import plain_sentences, plain_words

N = 5
LONGEST_LINE = 1 << 20

Years = tuple[int, int]  # first and last


def corpus_sentences(corpus: Corpus) -> Iterator[tuple[str, list[str]]]:
    """Each sentence as (document id, lower-cased words)."""
    for id, paragraph in corpus.paragraphs():
        for sentence in plain_sentences(paragraph):
            if words := plain_words(sentence):
                yield id, words


def _lines(path: Path) -> Iterator[bytes]:
    rest = b""
    for block in blocks(path):
        *lines, rest = (rest + block).split(b"\n")
        if len(rest) > LONGEST_LINE:
            raise LscnbError(
                f"{path} is not an n-gram file: a line is over {LONGEST_LINE:,} bytes."
            )
        yield from lines
    yield rest


def _parse(line: bytes) -> tuple[str, list[tuple[int, int]]]:
    """The n-gram and its (year, matches), from a line of version 2 or 3. Raises ValueError."""
    ngram, *cells = line.decode("utf-8-sig").rstrip("\r").split("\t")
    entries = [cell.split(",") for cell in cells] if cells and "," in cells[0] else [cells]
    counts = [(int(year), int(matches)) for year, matches, _ in entries]
    if not ngram.strip() or any(matches < 0 for _, matches in counts):
        raise ValueError
    return ngram, counts


def read_ngram_file(path: Path) -> Iterator[tuple[str, int, int]]:
    """Yield lower-cased (n-gram, year, matches), without tagged n-grams. Warn of bad lines."""
    sound = malformed = first_malformed = 0
    for number, line in enumerate(_lines(path), 1):
        if not line.strip():
            continue
        try:
            ngram, counts = _parse(line)
        except ValueError:
            malformed, first_malformed = malformed + 1, first_malformed or number
            continue
        sound += 1
        if "_" not in ngram:
            ngram = " ".join(ngram.lower().split())
            yield from ((ngram, year, matches) for year, matches in counts)
    if malformed and not sound:
        raise LscnbError(f"{path}, line {first_malformed}: not a Google Books n-gram file.")
    if malformed:
        lines = count(malformed, "malformed line")
        warn(f"{path.name}: left out {lines}, first at line {first_malformed}.")


@dataclass(frozen=True)
class Ngrams:
    """The 5-grams of some periods, in cached files of `n-gram TAB count`."""

    fingerprint: str
    files: dict[Years, Path]
    per_year: pd.Series

    def total(self, period: Years) -> int:
        return int(self.per_year.loc[period[0] : period[1]].sum())

    def counted(self, period: Years) -> Iterator[tuple[str, int]]:
        with gzip.open(self.files[period], "rt", encoding="utf-8", newline="\n") as lines:
            for line in lines:
                ngram, _, matches = line.rpartition("\t")
                yield ngram, int(matches)


def _split_by_period(
    entries: Iterable[tuple[str, int, int]], paths: dict[Years, Path]
) -> Counter[int]:
    per_year: Counter[int] = Counter()
    with ExitStack() as stack:
        files_of: dict[int, list] = {}
        for (first, last), path in paths.items():
            scratch = stack.enter_context(cache.writing(path))
            file = stack.enter_context(gzip.open(scratch, "wt", 1, encoding="utf-8", newline="\n"))
            for year in range(first, last + 1):
                files_of.setdefault(year, []).append(file)
        for ngram, year, matches in entries:
            per_year[year] += matches
            for file in files_of.get(year, ()):
                file.write(f"{ngram}\t{matches}\n")
    return per_year


def _cached(
    name: str, fingerprint: str, entries: Iterable[tuple[str, int, int]], periods: Sequence[Years]
) -> Ngrams:
    """Read `entries`, a lazy stream, once; unless the cache has all the periods intact."""
    paths = {p: cache.folder("ngrams", f"{fingerprint}-{p[0]}-{p[1]}.gz") for p in sorted(periods)}
    index = cache.entry("ngrams", fingerprint, list(paths))

    def checksums() -> list[str]:
        return [cache.file_key(path) if path.exists() else "" for path in paths.values()]

    stored = cache.load_arrays(index)
    if stored is None or cache.unpack_json(stored["index"])[0] != checksums():
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            per_year = _split_by_period(entries, paths)
        notes = [str(warning.message) for warning in caught]
        stored = {"index": cache.pack_json([checksums(), sorted(per_year.items()), notes])}
        cache.save_arrays(index, stored)
    _, years, notes = cache.unpack_json(stored["index"])
    for note in notes:
        warn(note)
    sizes = pd.Series(dict(years), name="ngrams", dtype=int).rename_axis("year")
    ngrams = Ngrams(fingerprint, paths, sizes)
    if empty := [f"{first}-{last}" for first, last in paths if not ngrams.total((first, last))]:
        raise LscnbError(f"{name} has no 5-grams from {some(empty)}.")
    return ngrams


def _cut(corpus: Corpus) -> Iterator[tuple[str, int, int]]:
    year_of = dict(zip(corpus.documents["id"], corpus.years(), strict=True))
    for id, words in corpus_sentences(corpus):
        for first in range(len(words) - N + 1):
            yield " ".join(words[first : first + N]), year_of[id], 1


def ngrams_of_corpus(corpus: Corpus, periods: Sequence[Years]) -> Ngrams:
    """Cut running text into 5-grams. As in Google's data, none crosses a sentence's end."""
    return _cached(corpus.name, corpus.fingerprint, _cut(corpus), periods)


def ngram_files(folder: Path) -> list[Path]:
    """Google's 5-gram files in a folder, known by their names."""
    patterns = ("*5gram*", "5-[0-9]*")
    return sorted({p for pattern in patterns for p in folder.glob(pattern) if p.suffix != ".part"})


def ngrams_of_files(files: Sequence[Path], periods: Sequence[Years]) -> Ngrams:
    """Read Google Books files of version 2 or 3, plain or gzipped."""
    entries = chain.from_iterable(map(read_ngram_file, progress(files, desc="Reading n-grams")))
    fingerprint = cache.content_key([cache.file_key(path) for path in files])[:12]
    return _cached(files[0].parent.name, fingerprint, entries, periods)
