"""APD over a million usages with synthetic vectors: its memory, beside holding them all.

Usage: python perf/million.py [WORDS]

It writes 3 GB to a temporary folder. One word is the worst case.
"""

import os
import resource
import sys
import tempfile
import time

import numpy as np
import pandas as pd

import lscnb
from lscnb.embedding.chunks import CHUNK
from lscnb.embedding.models import Model
from lscnb.embedding.vectors import Vectors

USAGES, WIDTH = 1_000_000, 768


def main(words: str = "1") -> None:
    rows = np.arange(USAGES)
    usages = pd.DataFrame(
        {
            "lemma": (rows * int(words) // USAGES).astype(str),
            "period": np.where(rows % 2, "2000", "1900"),
            "context": [f"{row} {'a word of some usual length, ' * 6}" for row in rows],
            "start": 0,
            "end": 1,
        }
    )
    vectors = Vectors(usages, Model("synthetic", "synthetic", depth=1, local=True))
    noise = np.random.default_rng(0).normal(1, 1, (CHUNK, WIDTH)).astype(np.float32)
    with tempfile.TemporaryDirectory() as os.environ["LSCNB_CACHE"]:
        for (lemma, _), own in usages.groupby(["lemma", rows // CHUNK]):
            spans = zip(own["context"], own["start"], own["end"], strict=True)
            vectors.store(lemma).add(spans, {"1": noise[: len(own)]})
        start = time.perf_counter()
        scores = lscnb.change_scores(vectors, "apd")
        seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print(f"mean APD {scores.mean():.3f} (0.5 is expected) in {seconds:.0f} s")
    print(f"peak memory {peak:.2f} GB; the vectors alone are {USAGES * WIDTH * 4 / 1e9:.2f} GB")


if __name__ == "__main__":
    main(*sys.argv[1:])
