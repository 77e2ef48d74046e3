"""Trains skip-gram models that repeat exactly and resume after an interruption."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

import numpy as np

from lscnb import cache
from lscnb.errors import LscnbError, Unavailable
from lscnb.measures.graded import unit
from lscnb.papers.word2vec.counting import ppmi_svd
from lscnb.papers.word2vec.texts import read_sentences
from lscnb.parallel import run_all

if TYPE_CHECKING:
    from gensim.models import KeyedVectors, Word2Vec

METHODS = ("negative", "hierarchical", "ppmi")

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Settings:
    """The defaults are those of Hellrich and Hahn (2016)."""

    method: str = "negative"
    learning_rate: float = 0.025
    downsampling: float = 1e-3
    dimensions: int = 200
    window: int = 4
    min_count: int = 10
    negatives: int = 5
    max_epochs: int = 10
    convergence: float = 0.9999


@dataclass(frozen=True)
class Run:
    """One model. With several texts, each is trained from the vectors of the one before."""

    texts: tuple[Path, ...]
    settings: Settings
    seed: int
    keep_epochs: bool = False

    @property
    def previous(self) -> Run | None:
        return Run(self.texts[:-1], self.settings, self.seed) if len(self.texts) > 1 else None

    def path(self, stage: int | str = "final") -> Path:
        names = [text.name for text in self.texts]
        return cache.entry("word2vec", names, asdict(self.settings), self.seed, stage)

    def is_cached(self) -> bool:
        final = cache.load_arrays(self.path())
        epochs = range(1, final["epoch"][0] + 1) if final and self.keep_epochs else []
        return final is not None and all(cache.load_arrays(self.path(e)) for e in epochs)


def _vocabulary(run: Run, inherited: Sequence[str]) -> tuple[dict[str, int], int]:
    """Counts of the frequent words and of all inherited ones, commonest first; and all tokens."""
    counts: Counter[str] = Counter()
    for sentence in read_sentences(run.texts[-1]):
        counts.update(sentence)
    kept = {word: n for word, n in counts.items() if n >= run.settings.min_count}
    if len(kept) < 2:
        raise LscnbError(
            f"A training text of {counts.total():,} words has fewer than two that occur "
            f"{run.settings.min_count} times. Use more text, or a lower minimum count."
        )
    kept |= {word: max(1, counts[word]) for word in inherited}
    return dict(sorted(kept.items(), key=lambda item: (-item[1], item[0]))), counts.total()


def _arrays(counts: dict[str, int], vectors: np.ndarray, epoch: int) -> Arrays:
    return {
        "words": cache.pack_json(list(counts)),
        "counts": np.array(list(counts.values())),
        "vectors": vectors.astype(np.float32),
        "epoch": np.array([epoch]),
    }


def _gensim() -> ModuleType:
    try:
        import gensim.models
    except ImportError:
        raise Unavailable("word2vec needs gensim, which needs Python 3.13 or older") from None
    return gensim.models


def _new_model(run: Run, counts: dict[str, int], before: KeyedVectors | None) -> Word2Vec:
    settings, hierarchical = run.settings, run.settings.method == "hierarchical"
    model = _gensim().Word2Vec(
        sg=1,
        hs=int(hierarchical),
        negative=0 if hierarchical else settings.negatives,
        vector_size=settings.dimensions,
        window=settings.window,
        alpha=settings.learning_rate,
        # With 0, and no negative samples, gensim leaves its random state unset. 0.99 drops nothing.
        sample=settings.downsampling or 0.99,
        min_count=1,
        sorted_vocab=0,
        seed=run.seed,
        workers=1,  # gensim repeats a run only with one
    )
    model.build_vocab_from_freq(counts)
    if before is not None:
        model.wv.vectors[[model.wv.key_to_index[w] for w in before.index_to_key]] = before.vectors
    return model


@contextmanager
def _ascii_path(path: Path) -> Iterator[str]:
    """On Windows gensim opens only such paths. The cache's own names are ASCII."""
    if str(path).isascii():
        yield str(path)
    else:
        with chdir(path.parent):
            yield path.name


def _skip_gram(run: Run) -> Arrays:
    before = load(run.previous) if run.previous else None
    counts, tokens = _vocabulary(run, before.index_to_key if before is not None else [])
    model = _new_model(run, counts, before)
    vectors, output = model.wv.vectors, model.syn1 if model.hs else model.syn1neg
    done = 0
    if checkpoint := cache.load_arrays(run.path("checkpoint")):
        kept = (cache.load_arrays(run.path(e)) for e in range(1, checkpoint["epoch"][0] + 1))
        if not run.keep_epochs or all(kept):
            vectors[:], output[:] = checkpoint["vectors"], checkpoint["output"]
            done = int(checkpoint["epoch"][0])
    while True:
        done, old = done + 1, unit(vectors)
        # Seeded by epoch, so that a resumed run equals an unbroken one.
        model.random = np.random.RandomState([run.seed, len(run.texts), done])
        # One call an epoch, as in the paper's code: the learning rate starts again each time.
        with _ascii_path(run.texts[-1]) as path:
            model.train(corpus_file=path, total_words=tokens, epochs=1)
        result = _arrays(counts, vectors, done)
        if run.keep_epochs:
            cache.save_arrays(run.path(done), result)
        steadiness = (old * unit(vectors)).sum(axis=1).mean(dtype=float)
        if done >= run.settings.max_epochs or steadiness >= run.settings.convergence:
            return result
        cache.save_arrays(run.path("checkpoint"), result | {"output": output})


def _train(run: Run) -> None:
    settings = run.settings
    if settings.method == "ppmi":
        counts, _ = _vocabulary(run, [])
        text = read_sentences(run.texts[-1])
        options = settings.window, settings.downsampling, settings.dimensions, run.seed
        result = _arrays(counts, ppmi_svd(text, counts, *options), 0)
    else:
        result = _skip_gram(run)
    cache.save_arrays(run.path(), result)
    run.path("checkpoint").unlink(missing_ok=True)


def _train_into(cache_folder: str, run: Run) -> None:
    if not all(text.exists() for text in run.texts):
        raise LscnbError(f"To train word2vec, workers need the cache {cache_folder} at that path.")
    os.environ["LSCNB_CACHE"] = cache_folder  # a worker may have started under another
    _train(run)


def train_all(runs: Sequence[Run], workers: int | None = None) -> None:
    """Train, side by side, those of the runs that the cache lacks."""
    waiting = [run for run in dict.fromkeys(runs) if not run.is_cached()]
    waiting.sort(key=lambda run: -sum(text.stat().st_size for text in run.texts))
    tasks = [(str(cache.cache_folder()), run) for run in waiting]
    list(
        run_all(
            _train_into, tasks, total=len(tasks), label="Training word vectors", workers=workers
        )
    )


def _stored(run: Run, stage: int | str) -> Arrays:
    arrays = cache.load_arrays(run.path(stage))
    if arrays is None:
        _train(run)
        arrays = cache.load_arrays(run.path(stage))
    if arrays is None:
        raise LscnbError(f"This run keeps no vectors of epoch {stage}.")
    return arrays


def epochs_trained(run: Run) -> int:
    return int(_stored(run, "final")["epoch"][0])


def load(run: Run, epoch: int | None = None) -> KeyedVectors:
    """A run's vectors, trained if need be. A run that converged early stays as it ended."""
    arrays = _stored(run, "final" if epoch is None or epoch >= epochs_trained(run) else epoch)
    keyed = _gensim().KeyedVectors(arrays["vectors"].shape[1])
    keyed.add_vectors(cache.unpack_json(arrays["words"]), arrays["vectors"])
    keyed.expandos["count"] = arrays["counts"]
    return keyed
