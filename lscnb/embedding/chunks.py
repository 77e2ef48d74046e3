"""Sends usages through a model in chunks, on this machine or on a cluster."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

import numpy as np

from lscnb.embedding.devices import device_kind
from lscnb.embedding.models import Model
from lscnb.parallel import on_cluster, run_all
from lscnb.progress import progress

MOST_THREADS = 8  # beyond this, threads that each run a chunk wait for the interpreter
CHUNK = 256  # contexts embedded between two writes: the most that a killed run loses

Span = tuple[str, int, int]  # a context, and the start and end of the target in it

_loading = threading.Lock()  # transformers cannot load or tokenise in two threads at once
_one_pass = threading.Lock()  # two forward passes at once crash Apple's MPS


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
    model: Model,
    device: str,
    spans: list[Span],
    depth: int,
    with_middle: bool,
    advance: Callable[[int], object] = int,
) -> tuple[np.ndarray, np.ndarray]:
    from lscnb.embedding.encoder import load_encoder  # torch takes seconds to import

    with _loading:
        encoder = load_encoder(model, device)
        tokens = encoder.tokenise(spans)
    with _one_pass if encoder.network.device.type == "mps" else nullcontext():
        vectors = encoder.encode(tokens, depth, advance, with_middle)
    return vectors, np.array([usage.erased for usage in tokens])


def _encode_on_one_core(
    model: Model, device: str, spans: list[Span], depth: int, with_middle: bool
) -> tuple[np.ndarray, np.ndarray]:
    import torch

    torch.set_num_threads(1)
    return _encode(model, device, spans, depth, with_middle)


@contextmanager
def _cores_apart(device: str, chunks: int) -> Iterator[int | None]:
    """How many threads should each run a chunk of their own, if any should.

    That is a fifth quicker than sharing every product, and no thread waits for a busy core.
    """
    if on_cluster():
        yield None
        return
    import torch

    threads = torch.get_num_threads()
    is_worth_it = device_kind(device) == "cpu" and 1 < threads <= min(MOST_THREADS, chunks / 2)
    try:
        yield threads if is_worth_it else None
    finally:
        torch.set_num_threads(threads)


def encode_all(
    model: Model, device: str, spans: Sequence[Span], depth: int, *, with_middle: bool = False
) -> Iterator[tuple[list[int], np.ndarray, np.ndarray]]:
    """For each chunk: its rows, their vectors, and whether the tokenizer erased each target.

    On one machine, one copy of the model serves all the cores.
    """
    if not spans:
        return
    chunks, label = _chunks(spans), f"Embedding with {Path(model.source).name}"
    tasks = ((model, device, [spans[row] for row in rows], depth, with_middle) for rows in chunks)
    with _cores_apart(device, len(chunks)) as threads:
        if on_cluster() or threads:
            results = run_all(
                _encode_on_one_core,
                tasks,
                total=len(chunks),
                label=label,
                workers=threads,
                threads=True,
            )
            yield from ((rows, *result) for rows, result in zip(chunks, results, strict=True))
            return
    with progress(total=len(spans), desc=label, unit=" usages") as bar:
        for rows, task in zip(chunks, tasks, strict=True):
            yield rows, *_encode(*task, bar.update)
