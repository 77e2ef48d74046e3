"""Sends usages through a model in chunks, on this machine or on a cluster."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lscnb.embedding.devices import device_kind
from lscnb.embedding.models import Model
from lscnb.parallel import on_cluster, run_all
from lscnb.progress import progress

if TYPE_CHECKING:
    from lscnb.embedding.encoder import Encoder

MOST_THREADS = 8  # beyond this, threads that each run a task wait for the interpreter
CHUNK = 256  # contexts embedded between two writes: the most that a killed run loses
TASKS, SMALLEST_TASK = 16, 8  # a small request is cut finer, so that it keeps several cores busy

Span = tuple[str, int, int]  # a context, and the start and end of the target in it

_loading = threading.Lock()  # transformers cannot load or tokenise in two threads at once
_one_pass = threading.Lock()  # two forward passes at once crash Apple's MPS


def _cut(spans: Sequence[Span]) -> tuple[list[list[int]], int]:
    """Split the rows into tasks, and say how many tasks make a chunk.

    The rows of one context stay together, so that it is run once.
    """
    by_context: dict[str, list[int]] = {}
    for row, (context, _, _) in enumerate(spans):
        by_context.setdefault(context, []).append(row)
    groups = list(by_context.values())
    size = min(CHUNK, max(SMALLEST_TASK, len(groups) // TASKS))
    firsts = range(0, len(groups), size)
    return [sorted(chain(*groups[first : first + size])) for first in firsts], CHUNK // size


def _load(model: Model, device: str) -> "Encoder":
    from lscnb.embedding.encoder import load_encoder  # torch takes seconds to import

    with _loading:
        return load_encoder(model, device)


def _encode(
    model: Model,
    device: str,
    spans: list[Span],
    depth: int,
    with_middle: bool,
    advance: Callable[[int], object] = int,
) -> tuple[np.ndarray, np.ndarray]:
    encoder = _load(model, device)
    with _loading:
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
def _cores_apart(device: str, tasks: int) -> Iterator[int | None]:
    """How many threads should each run a task of their own, if any should.

    That is a fifth quicker than sharing every product, and no thread waits for a busy core.
    """
    if on_cluster():
        yield None
        return
    import torch

    threads = torch.get_num_threads()
    is_worth_it = device_kind(device) == "cpu" and 1 < threads <= min(MOST_THREADS, tasks / 2)
    try:
        yield threads if is_worth_it else None
    finally:
        torch.set_num_threads(threads)


def _run(
    model: Model, device: str, tasks: list[list[Span]], depth: int, with_middle: bool
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield each task's result. On one machine, one copy of the model serves all the cores."""
    label = f"Embedding with {Path(model.source).name}"
    calls = ((model, device, spans, depth, with_middle) for spans in tasks)
    if not on_cluster():
        _load(model, device)  # in this thread, whose watcher then sees a download's progress
    with _cores_apart(device, len(tasks)) as threads:
        if on_cluster() or threads:
            yield from run_all(
                _encode_on_one_core,
                calls,
                total=len(tasks),
                label=label,
                workers=threads,
                threads=True,
            )
            return
    with progress(total=sum(map(len, tasks)), desc=label, unit=" usages") as bar:
        for call in calls:
            yield _encode(*call, bar.update)


def encode_all(
    model: Model, device: str, spans: Sequence[Span], depth: int, *, with_middle: bool = False
) -> Iterator[tuple[list[int], np.ndarray, np.ndarray]]:
    """For each chunk: its rows, their vectors, and whether the tokenizer erased each target."""
    if not spans:
        return
    tasks, per_chunk = _cut(spans)
    texts = [[spans[row] for row in rows] for rows in tasks]
    results = zip(tasks, _run(model, device, texts, depth, with_middle), strict=True)
    while chunk := list(islice(results, per_chunk)):
        parts = zip(*((rows, *result) for rows, result in chunk), strict=True)
        rows, vectors, erased = map(np.concatenate, parts)
        order = rows.argsort()
        yield rows[order].tolist(), vectors[order], erased[order]
