"""Embedding, beside padding every usage to 512 tokens and beside plain matrix products.

Usage: python perf/embedding.py [BENCHMARK] [MODEL] [USAGES]

The padded baseline is timed on the first few usages of the sample. Its cost is the same for any.
"""

import os
import sys
import tempfile
import time

import numpy as np
import torch

import lscnb
from lscnb.embedding.encoder import Encoder, load_encoder
from lscnb.embedding.models import resolve_model
from lscnb.embedding.tokens import Tokens
from lscnb.measures.graded import unit

PADDED, CHECKED, BATCH = 16, 100, 8


def plain(encoder: Encoder, tokens: list[Tokens], length: int) -> np.ndarray:
    """transformers' own forward pass over a batch that is padded to this length."""
    ids = torch.full((len(tokens), length), encoder.tokenizer.pad_token_id)
    mask = torch.zeros_like(ids)
    for row, usage in enumerate(tokens):
        ids[row, : len(usage.ids)], mask[row, : len(usage.ids)] = torch.tensor(usage.ids), 1
    with torch.inference_mode():
        layers = encoder.network(ids, attention_mask=mask, output_hidden_states=True).hidden_states
    states = torch.stack(layers[1:], dim=2)
    return np.array([states[row, usage.pooled].mean(0) for row, usage in enumerate(tokens)])


def product_rate(multiply, width: int) -> float:
    left, right = torch.randn(2048, width), torch.randn(4 * width, width)
    multiply(left, right)
    start, done = time.perf_counter(), 0
    while time.perf_counter() - start < 2:
        multiply(left, right)
        done += 2 * left.numel() * len(right)
    return done / (time.perf_counter() - start)


def main(benchmark: str = "en", model: str = "bert", size: str = "400") -> None:
    usages = lscnb.load_benchmark(benchmark).usages
    language = usages["language"].iloc[0]
    usages = usages.sample(int(size), random_state=0).assign(lemma="sample")
    encoder = load_encoder(resolve_model(model, language), "cpu")
    tokens = encoder.tokenise(usages[["context", "start", "end"]].to_numpy().tolist())
    config, real = encoder.network.config, sum(map(len, {usage.ids for usage in tokens}))
    per_token = 2 * (4 * config.hidden_size**2 + 2 * config.hidden_size * config.intermediate_size)
    expected = np.concatenate([plain(encoder, [u], len(u.ids)) for u in tokens[:CHECKED]])

    start = time.perf_counter()
    for first in range(0, PADDED, BATCH):
        plain(encoder, tokens[first : first + BATCH], 512)
    baseline = PADDED / (time.perf_counter() - start)
    rates = {
        "torch.matmul": product_rate(lambda a, b: a @ b.T, config.hidden_size),
        "NumPy": product_rate(lambda a, b: a.numpy() @ b.numpy().T, config.hidden_size),
    }
    print(f"padded to 512: {baseline:.2f} usages a second")
    print(*(f"{name}: {rate / 1e9:.0f} GFLOP/s" for name, rate in rates.items()), sep="\n")

    for precision, layers in (("auto", "last"), ("auto", "8"), ("bfloat16", "last")):
        with tempfile.TemporaryDirectory() as os.environ["LSCNB_CACHE"]:
            options = {"device": "cpu", "precision": precision, "layers": layers}
            lscnb.embed(usages[:1].assign(lemma="loading"), model, **options)
            start = time.perf_counter()
            vectors = lscnb.embed(usages, model, **options)
            seconds = time.perf_counter() - start
            depth = vectors.depth if layers == "last" else int(layers)
            found = vectors.of("sample", range(1, depth + 1))[:CHECKED].astype(float)
        cosines = (unit(found) * unit(expected[:, :depth].astype(float))).sum(axis=2)
        # The deepest layer projects every token, and does the rest for the targets alone.
        done = real * ((depth - 1) * per_token + 6 * config.hidden_size**2) / seconds
        shares = ", ".join(f"{done / rate:.0%} of {name}" for name, rate in rates.items())
        print(
            f"{precision}, to layer {depth}: {real / seconds:.0f} tokens a second, "
            f"{len(usages) / seconds / baseline:.1f} times the baseline, {shares}; "
            f"lowest cosine {cosines.min():.6f}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
