"""The runs behind each experiment: which text, which settings, which seeds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lscnb.corpus.documents import Corpus
from lscnb.corpus.reader import CORPORA, read_corpus
from lscnb.errors import LscnbError, NotApplicable
from lscnb.papers.word2vec.google_books import VERSIONS, fetch_google_books
from lscnb.papers.word2vec.ngrams import (
    Ngrams,
    Years,
    ngram_files,
    ngrams_of_corpus,
    ngrams_of_files,
)
from lscnb.papers.word2vec.skipgram import Run, Settings
from lscnb.papers.word2vec.texts import all_ngrams, running_text, sampled_ngrams

Row = tuple[str, str, str]  # protocol, training, texts

TABLE_1: list[Row] = [
    (protocol, method, texts)
    for protocol in ("independent", "continuous")
    for method in ("negative", "hierarchical")
    for texts in ("all texts", "same sample", "between samples")
    if (protocol, texts) != ("continuous", "all texts")
]
# Reported to have changed in the 20th century, as Kulkarni et al. (2015) list them.
CHANGED_WORDS = [
    *("card", "sleep", "parent", "address", "gay", "mouse", "king", "checked", "check", "actually"),
    *("supposed", "guess", "cell", "headed", "ass", "mail", "toilet", "cock", "bloody", "nice"),
    "guy",
]


@dataclass(frozen=True)
class Design:
    """`sampled` lists the periods of continuous training; the last is the one judged."""

    whole: Years
    sampled: tuple[Years, ...]
    sample_size: int
    whole_settings: Settings
    sample_settings: Settings
    text_settings: Settings
    seeds: tuple[int, ...]


@dataclass(frozen=True)
class Material:
    """5-grams, and the running text behind them if there is any."""

    ngrams: Ngrams
    corpus: Corpus | None

    def running(self) -> Corpus:
        if self.corpus is None:
            raise NotApplicable("n-gram files have no documents to resample or shuffle")
        return self.corpus


def load_material(name: str, design: Design) -> Material:
    """From Google Books, a folder of its 5-gram files, or anything that `read_corpus` reads."""
    periods = sorted({design.whole, *design.sampled})
    if name in VERSIONS:
        return Material(ngrams_of_files(fetch_google_books(VERSIONS[name], periods), periods), None)
    if name not in CORPORA and (files := ngram_files(Path(name).expanduser())):
        return Material(ngrams_of_files(files, periods), None)
    corpus = read_corpus(name)
    return Material(ngrams_of_corpus(corpus, periods), corpus)


def protocol_runs(ngrams: Ngrams, design: Design, row: Row) -> list[Run]:
    """The replicates of one row of the paper's Table 1.

    Examples
    --------
    >>> same = protocol_runs(ngrams, design, ("independent", "negative", "same sample"))
    >>> len({run.seed for run in same}), len({run.texts for run in same})
    (3, 1)
    """
    protocol, method, texts = row
    if texts == "all texts":
        text, settings = (
            all_ngrams(ngrams, design.whole),
            replace(design.whole_settings, method=method),
        )
        return [Run((text,), settings, seed, keep_epochs=True) for seed in design.seeds]
    periods = design.sampled if protocol == "continuous" else design.sampled[-1:]
    runs = []
    for seed in design.seeds:
        draw = design.seeds[0] if texts == "same sample" else seed
        samples = tuple(sampled_ngrams(ngrams, p, design.sample_size, draw) for p in periods)
        runs.append(Run(samples, replace(design.sample_settings, method=method), seed))
    return runs


def documents_in(corpus: Corpus, period: Years) -> list[str]:
    """The ids of the documents from a span of years."""
    ids = corpus.documents["id"][corpus.years().between(*period)].tolist()
    if not ids:
        raise LscnbError(f"{corpus.name} has no text from {period[0]}-{period[1]}.")
    return ids


def text_runs(
    corpus: Corpus, design: Design, method: str, ids: Sequence[str], *, resample: bool = False
) -> list[Run]:
    """Replicates on running text; with `resample`, each on its own bootstrap of the documents.

    Examples
    --------
    >>> ids = lscnb.papers.word2vec.documents_in(corpus, (1840, 1899))
    >>> len({run.texts for run in text_runs(corpus, design, "ppmi", ids, resample=True)})
    3
    """
    runs = []
    for seed in design.seeds:
        drawn = np.random.default_rng(seed).choice(ids, len(ids)).tolist() if resample else ids
        runs.append(
            Run((running_text(corpus, drawn),), replace(design.text_settings, method=method), seed)
        )
    return runs


def shuffled_periods(
    earlier: list[str], later: list[str], seed: int
) -> tuple[list[str], list[str]]:
    """Two groups of the same sizes, each with its fair share of both periods' documents.

    Examples
    --------
    >>> shuffled_periods(["old"] * 2, ["new"] * 2, seed=0)
    (['old', 'new'], ['old', 'new'])
    """
    rng = np.random.default_rng(seed)
    old, new = rng.permutation(earlier).tolist(), rng.permutation(later).tolist()
    kept = round(len(old) ** 2 / (len(old) + len(new)))
    moved = len(old) - kept
    return old[:kept] + new[:moved], old[kept:] + new[moved:]


def change_runs(
    corpus: Corpus, design: Design, earlier: Years, methods: Sequence[str]
) -> dict[tuple[str, str, int], list[Run]]:
    """Replicates on an earlier period and the design's whole one, and on both shuffled together.

    They are keyed as `change_repeatability` takes them.
    """
    real = documents_in(corpus, earlier), documents_in(corpus, design.whole)
    splits = {"real": real, "shuffled": shuffled_periods(*real, design.seeds[0])}
    return {
        (method, periods, side): text_runs(corpus, design, method, ids)
        for method in methods
        for periods, groups in splits.items()
        for side, ids in enumerate(groups)
    }
