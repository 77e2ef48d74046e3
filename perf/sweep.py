"""APD and PRT for all layer combinations, beside loops that rebuild the vectors for each.

Usage: python perf/sweep.py [BENCHMARK] [MODEL] [MEASURE ...]

The loops are timed on a sample of the combinations, and scaled up. Further measures are swept
whole, without a baseline. All times are wall-clock, from cached vectors.
"""

import resource
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from unittest import mock

import numpy as np
from scipy.spatial.distance import cdist, cosine

import lscnb
from lscnb import cache
from lscnb.embedding.layers import layer_combinations
from lscnb.measures.graded import apd, prt
from lscnb.measures.sweep import sweep_layers
from lscnb.text.periods import period_sides

SAMPLE = 12
LOOPS = {
    "the definitions, with SciPy": lambda a, b: (
        cdist(a, b, "cosine").mean(),
        cosine(a.mean(0), b.mean(0)),
    ),
    "lscnb's own apd and prt": lambda a, b: (apd(a, b), prt(a, b)),
}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(benchmark: str = "en", model: str = "bert", *others: str) -> None:
    vectors = lscnb.embed(lscnb.load_benchmark(benchmark).usages, model)
    choices = layer_combinations(vectors.depth)

    def sweep(*measures: str) -> float:
        with (
            tempfile.TemporaryDirectory() as empty,
            mock.patch.object(cache, "entry", lambda *key: Path(empty, cache.content_key(key))),
        ):
            return seconds(lambda: [sweep_layers(vectors, name, choices) for name in measures])

    def loop(score: Callable, lemma: str) -> float:
        own, later = vectors.of(lemma), period_sides(vectors.usages_of(lemma)).to_numpy() == 1
        sample = layer_combinations(vectors.depth, sample=SAMPLE, seed=len(own))
        joined = (choice.join(own[:, np.array(choice.numbers) - 1]) for choice in sample)
        return seconds(lambda: [score(v[~later], v[later]) for v in joined])

    fast = sweep("apd", "prt")
    print(f"APD and PRT, {len(choices):,} combinations: {fast:.1f} s")
    for name, score in LOOPS.items():
        plain = sum(loop(score, lemma) for lemma in vectors.lemmas) * len(choices) / SAMPLE
        print(f"a loop over {name}: {plain:.0f} s, {plain / fast:.0f} times as long")
    if others:
        print(f"{' and '.join(others)}: {sweep(*others):.0f} s")
    print(
        "peak memory of this process: "
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
