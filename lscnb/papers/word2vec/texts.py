"""Training texts: cached files with a sentence or a 5-gram on each line."""

import random
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import repeat
from pathlib import Path

import numpy as np

from lscnb import cache
from lscnb.corpus.documents import Corpus
from lscnb.papers.word2vec.ngrams import Ngrams, Years, corpus_sentences

LONGEST_SENTENCE = 10_000  # gensim drops what follows, and does not say so
LINES_IN_MEMORY = 5_000_000


def _write_shuffled(lines: Iterable[str], total: int, path: Path, seed: object) -> None:
    """Shuffle in bounded memory: deal the lines into piles on disk, then shuffle each pile."""
    rng = random.Random(str(seed))
    with ExitStack() as stack:
        piles = [
            stack.enter_context(tempfile.TemporaryFile(dir=path.parent))
            for _ in range(min(500, total // LINES_IN_MEMORY + 1))
        ]
        for line in lines:
            piles[int(rng.random() * len(piles))].write(f"{line}\n".encode())
        with path.open("wb") as file:
            for pile in piles:
                pile.seek(0)
                shuffled = pile.readlines()
                rng.shuffle(shuffled)
                file.writelines(shuffled)


def all_ngrams(ngrams: Ngrams, period: Years) -> Path:
    """Every 5-gram as often as it occurs, in one fixed random order."""

    def write(path: Path) -> None:
        lines = (line for ngram, n in ngrams.counted(period) for line in repeat(ngram, n))
        _write_shuffled(lines, ngrams.total(period), path, period)

    return cache.cached_file("texts", cache.content_key("all", ngrams.fingerprint, period), write)


def draw(
    counted: Iterable[tuple[str, int]], total: int, size: int, seed: Sequence[int]
) -> Iterator[str]:
    """Draw with replacement, each item in proportion to its count, in one pass."""
    tickets = iter(np.sort(np.random.default_rng(seed).integers(total, size=size)))
    ticket, reached = int(next(tickets)), 0
    for item, matches in counted:
        reached += matches
        while ticket < reached:
            yield item
            ticket = int(next(tickets, total))


def sampled_ngrams(ngrams: Ngrams, period: Years, size: int, seed: int) -> Path:
    def write(path: Path) -> None:
        own_seed = [seed, *map(abs, period)]
        lines = draw(ngrams.counted(period), ngrams.total(period), size, own_seed)
        _write_shuffled(lines, size, path, own_seed)

    key = cache.content_key("sample", ngrams.fingerprint, period, size, seed)
    return cache.cached_file("texts", key, write)


def running_text(corpus: Corpus, ids: Sequence[str]) -> Path:
    """The sentences of these documents, shuffled. An id that is listed twice counts twice."""
    times = Counter(ids)

    def lines() -> Iterator[str]:
        for id, words in corpus_sentences(corpus.select(corpus.documents["id"].isin(times))):
            for first in range(0, len(words), LONGEST_SENTENCE):
                yield from repeat(" ".join(words[first : first + LONGEST_SENTENCE]), times[id])

    def write(path: Path) -> None:
        _write_shuffled(lines(), sum(1 for _ in lines()), path, "running")

    key = cache.content_key("running", corpus.fingerprint, sorted(ids))
    return cache.cached_file("texts", key, write)


def read_sentences(path: Path) -> Iterator[list[str]]:
    with path.open(encoding="utf-8", newline="\n") as lines:
        yield from (line.split() for line in lines)
