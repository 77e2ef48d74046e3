"""Sends usages through a model in chunks, on this machine or on a cluster."""

import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from lscnb.embedding.models import Model
from lscnb.parallel import on_cluster, run_all
from lscnb.progress import progress

CHUNK = 512  # contexts embedded between two writes: the most that a killed run loses

Span = tuple[str, int, int]  # a context, and the start and end of the target in it

_loading = threading.Lock()  # transformers cannot load in two threads at once


def _chunks(spans: Sequence[Span]) -> list[list[int]]:
    """Split the rows, keeping those of one context together so that it is run once."""
    by_context: dict[str, list[int]] = {}
    for row, (context, _, _) in enumerate(spans):
        by_context.setdefault(context, []).append(row)
    groups = list(by_context.values())
    return [
        sorted(row for group in groups[first : first + CHUNK] for row in group)
        for first in range(0, len(groups), CHUNK)
    ]


def _encode(
    model: Model, device: str, spans: list[Span], depth: int, advance: Callable[[int], object] = int
) -> tuple[np.ndarray, np.ndarray]:
    from lscnb.embedding.encoder import load_encoder  # torch takes seconds to import

    with _loading:
        encoder = load_encoder(model, device)
    tokens = encoder.tokenise(spans)
    return encoder.encode(tokens, depth, advance), np.array([usage.erased for usage in tokens])


def _encode_on_one_core(
    model: Model, device: str, spans: list[Span], depth: int
) -> tuple[np.ndarray, np.ndarray]:
    import torch

    torch.set_num_threads(1)
    return _encode(model, device, spans, depth)


def encode_all(
    model: Model, device: str, spans: Sequence[Span], depth: int
) -> Iterator[tuple[list[int], np.ndarray, np.ndarray]]:
    """For each chunk: its rows, their vectors, and whether the tokenizer erased each target.

    On one machine torch spreads a chunk over the cores, and one copy of the model serves them.
    """
    if not spans:
        return
    chunks, label = _chunks(spans), f"Embedding with {Path(model.source).name}"
    tasks = ((model, device, [spans[row] for row in rows], depth) for rows in chunks)
    if on_cluster():
        results = run_all(_encode_on_one_core, tasks, total=len(chunks), label=label)
        yield from ((rows, *result) for rows, result in zip(chunks, results, strict=True))
        return
    with progress(total=len(spans), desc=label, unit=" usages") as bar:
        for rows, task in zip(chunks, tasks, strict=True):
            yield rows, *_encode(*task, bar.update)
