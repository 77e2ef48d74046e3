"""A whole benchmark on a GPU, beside padding every usage to the model's full length on that GPU.

Usage: python perf/cuda.py [BENCHMARK] [MODEL]

Vectors are checked against transformers' own forward pass in single precision.
"""

import os
import sys
import tempfile
import time

import numpy as np
import torch
from embedding import plain
from scipy.stats import spearmanr

import lscnb
from lscnb.embedding.encoder import load_encoder
from lscnb.embedding.models import resolve_model
from lscnb.measures.change import unit

PADDED, BATCH = 1024, 64


def main(name: str = "en", model: str = "bert") -> None:
    benchmark = lscnb.load_benchmark(name)
    usages, word = benchmark.usages, benchmark.most_changed()
    encoder = load_encoder(resolve_model(model, benchmark.language), "cuda")
    tokens = encoder.tokenise(usages[["context", "start", "end"]].to_numpy().tolist())
    own = [tokens[row] for row in np.flatnonzero(usages["lemma"] == word)]
    expected = np.concatenate([plain(encoder, [usage], len(usage.ids)) for usage in own])

    start = time.perf_counter()
    for first in range(0, PADDED, BATCH):
        plain(encoder, tokens[first : first + BATCH], encoder.max_length)
    baseline = PADDED / (time.perf_counter() - start)
    print(f"{torch.cuda.get_device_name()}, padded: {baseline:.0f} usages a second")

    for precision in ("float32", "auto", "bfloat16"):
        with tempfile.TemporaryDirectory() as os.environ["LSCNB_CACHE"]:
            options = {"device": "cuda", "precision": precision}
            lscnb.embed(usages[:BATCH].assign(lemma="loading"), model, **options)
            start = time.perf_counter()
            vectors = lscnb.embed(usages, model, **options)
            seconds = time.perf_counter() - start
            cosines = (unit(vectors.of(word).astype(float)) * unit(expected.astype(float))).sum(2)
            scores = lscnb.change_scores(vectors, "apd")
        print(
            f"{precision}: {len(usages):,} usages in {seconds:.1f} s, "
            f"{len(usages) / seconds / baseline:.1f} times the baseline; "
            f"lowest cosine {cosines.min():.6f}; "
            f"APD's Spearman {spearmanr(scores, benchmark.gold[scores.index])[0]:.4f}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
