"""What a run would have to download and compute, and roughly how long that would take."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import comb

import numpy as np
import pandas as pd

from lscnb.data.benchmark import Benchmark
from lscnb.data.catalogue import BENCHMARKS, is_at_hand, load_benchmark
from lscnb.data.corpus_reader import ELTEC
from lscnb.discovery.settings import Settings
from lscnb.embedding.layers import sweep_choices
from lscnb.embedding.models import is_downloaded, model_source, resolve_model
from lscnb.embedding.vectors import Vectors, open_vectors
from lscnb.errors import Unavailable, count
from lscnb.files.download import find_data
from lscnb.measures.graded import find_measure
from lscnb.measures.sweep import unswept
from lscnb.study.cached_work import is_cached
from lscnb.study.experiments import design_of
from lscnb.study.params import Params, short_name
from lscnb.study.params_file import find_params, load_params
from lscnb.study.templates import find_notebooks, notebook_name
from lscnb.word2vec.google_books import VERSIONS

CACHED, DOWNLOAD, COMPUTE, NOT_RUN = "cached", "download", "compute", "not run"
WITHOUT_BENCHMARKS = {"word2vec", "own-corpus", "workbench"}

# Costs in floating-point operations, so that one timed matrix product scales them to a machine.
LAYER_AND_TOKEN = 1.6e7  # of a base model
CLUSTERED_PAIR = 2e4
TRAINED_WORD = 3e3  # per dimension and epoch
NOTEBOOK_SECONDS = 15  # starting a kernel, and drawing
BYTES_PER_TOKEN, TOKENS_PER_USAGE = 4.5, 50
DEMONSTRATED_TOKENS = 20_000  # to embed so many costs as much as the sense-encoders notebook
SCANNED_TOKENS = 500_000  # at the default min_frequency; a higher one leaves fewer words
TYPICAL_USAGES = 150  # of a word in a benchmark that is not here yet


@dataclass(frozen=True)
class Step:
    what: str
    state: str
    detail: str = ""
    operations: float = 0
    notebook: str = ""  # by default, the first that reads the benchmarks


def operations_per_second() -> float:
    """This machine's rate of plain matrix products."""
    left, right = np.ones((1024, 768), np.float32), np.ones((768, 3072), np.float32)
    times = []
    for _ in range(5):
        start = time.perf_counter()
        left @ right
        times.append(time.perf_counter() - start)
    return 2 * left.size * right.shape[1] / min(times)


def _embedding(what: str, usages: int, tokens: float, depth: int = 12) -> Step:
    return Step(what, COMPUTE, f"embed {count(usages, 'usage')}", tokens * depth * LAYER_AND_TOKEN)


def _cost_in_layers(model: str, vectors: Vectors | None) -> int:
    if model == "sense-small":
        return 3  # twelve layers of half the width
    return vectors.depth if vectors and not vectors.model.tells_senses else 12


def _sweeps(params: Params, name: str, sizes: pd.Series, vectors: Vectors | None) -> Iterator[Step]:
    depth = vectors.depth if vectors else 12
    for measure in params.measures:
        sample, words = params.combinations_tried(name, measure), list(sizes.index)
        choices = sample or 2 * sum(comb(depth, size) for size in params.sweep_sizes)
        if vectors:
            words = unswept(
                vectors, measure, sweep_choices(depth, params.sweep_sizes, sample, params.seed)
            )
        cost = CLUSTERED_PAIR if find_measure(measure).needs_pairs else CLUSTERED_PAIR / 100
        detail = f"{measure}: {count(len(words), 'word')}"
        yield Step(
            "", COMPUTE if words else CACHED, detail, (sizes[words] ** 2).sum() * choices * cost
        )


def _pair(
    params: Params, name: str, benchmark: Benchmark | None, model: str, sweep: bool
) -> Iterator[Step]:
    what = f"{short_name(model)} on {short_name(name)}"
    language = benchmark.language if benchmark else BENCHMARKS[name].language
    try:
        source = model_source(model, language or params.language)
    except Unavailable as error:
        yield Step(what, NOT_RUN, str(error))
        return
    vectors = None
    if not is_downloaded(source):
        yield Step(source, DOWNLOAD, "a model, from huggingface.co")
    elif benchmark:
        resolved = resolve_model(source, precision=params.precision)
        vectors = open_vectors(benchmark.usages, resolved, params.device, params.chosen_recipe())
    if benchmark:
        sizes, contexts = (
            benchmark.usages["lemma"].value_counts(),
            list(benchmark.usages["context"]),
        )
        if vectors:
            contexts = [span[0] for _, span in vectors.missing(vectors.lemmas, vectors.depth)]
        tokens = sum(len(text.encode()) for text in set(contexts)) / BYTES_PER_TOKEN
        step = _embedding(what, len(contexts), tokens, _cost_in_layers(model, vectors))
        yield step if contexts else Step(what, CACHED, count(sizes.sum(), "usage"))
    else:
        sizes = pd.Series([TYPICAL_USAGES] * BENCHMARKS[name].targets)
        yield _embedding(what, sizes.sum(), sizes.sum() * TOKENS_PER_USAGE)
    if sweep and model in params.layered_models:
        waiting = [step for step in _sweeps(params, name, sizes, vectors) if step.state != CACHED]
        detail, cost = "; ".join(s.detail for s in waiting), sum(s.operations for s in waiting)
        state = COMPUTE if waiting else CACHED
        yield Step(f"layer sweeps of {what}", state, detail, cost, "layers")


def _benchmarks(params: Params, sweep: bool) -> Iterator[Step]:
    for name in params.benchmarks:
        benchmark = load_benchmark(name, language=params.language) if is_at_hand(name) else None
        if benchmark is None:
            yield Step(name, DOWNLOAD, BENCHMARKS[name].source.url)
        for model in params.models:
            yield from _pair(params, name, benchmark, model, sweep)


def _word2vec(params: Params, corpus: str) -> Iterator[Step]:
    if corpus in VERSIONS:
        yield Step(corpus, DOWNLOAD, "whatever is still lacking of tens of gigabytes")
    elif corpus == "eltec" and not find_data(ELTEC.name):
        yield Step(corpus, DOWNLOAD, ELTEC.url)
    # Four rows of the table train on one sample and four on each period's. All texts are guessed.
    samples = params.w2v_replicates * (4 + 4 * len(design_of(params).sampled) + 12)
    words = samples * 5 * params.w2v_sample_size * params.w2v_max_epochs
    cost = words * params.w2v_dimensions * TRAINED_WORD
    what = f"word2vec on {short_name(corpus)}"
    yield Step(what, COMPUTE, "less any models in the cache", cost, "word2vec")


def _own_texts(params: Params, source: str) -> Iterator[Step]:
    if source == "eltec" and not find_data(ELTEC.name):
        yield Step(source, DOWNLOAD, ELTEC.url)
    settings = Settings(per_period=params.sample_per_period)
    periods = len(params.periods) or 5
    usages = (len(params.words) or params.candidates) * periods * settings.sample_size(periods)
    tokens: float = usages * TOKENS_PER_USAGE
    if not (params.words or params.usages):
        tokens += SCANNED_TOKENS * settings.min_frequency / params.min_frequency
    layers = _cost_in_layers((params.sense_encoders or params.models)[0], None)
    cost = tokens * layers * LAYER_AND_TOKEN
    what = f"own texts: {short_name(source)}"
    yield Step(what, COMPUTE, f"embed about {tokens:,.0f} tokens", cost, "own-corpus")


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def _steps(params: Params, notebooks: Sequence[str]) -> list[Step]:
    steps: list[Step] = []
    if set(notebooks) - WITHOUT_BENCHMARKS:
        steps += _benchmarks(params, sweep="layers" in notebooks)
    for notebook, source, plan in (
        ("word2vec", params.w2v_corpus, _word2vec),
        ("own-corpus", params.corpus or params.usages, _own_texts),
    ):
        if notebook in notebooks and source:
            is_done = is_cached(notebook, params)
            steps += [Step(notebook, CACHED, "from before")] if is_done else plan(params, source)
    return list(dict.fromkeys(steps))


def estimate_seconds(params: Params, notebooks: Sequence[str]) -> dict[str, float]:
    """Roughly how long each of these notebooks will take, without the downloads."""
    seconds = dict.fromkeys(notebooks, float(NOTEBOOK_SECONDS))
    first = next((name for name in notebooks if name not in WITHOUT_BENCHMARKS), "")
    rate = operations_per_second()
    for step in _steps(params, notebooks):
        if step.operations:
            seconds[step.notebook or first] += step.operations / rate
    if "sense-encoders" in seconds:
        seconds["sense-encoders"] += DEMONSTRATED_TOKENS * 12 * LAYER_AND_TOKEN / rate
    return seconds


def describe_plan(name: str, overrides: dict, only: Sequence[str] = ()) -> str:
    """Reads what is on this machine. It downloads, embeds and writes nothing."""
    params = load_params(name, overrides)
    paths = find_notebooks(find_params(name), only or params.notebooks)
    notebooks = [notebook_name(path) for path in paths]
    steps, rate = _steps(params, notebooks), operations_per_second()
    width = max((len(step.what) for step in steps), default=0)
    lines = [
        f"{step.state:<8}  {step.what:<{width}}  "
        f"{duration(step.operations / rate) if step.operations else '':>7}  {step.detail}".rstrip()
        for step in steps
    ]
    total = sum(step.operations for step in steps) / rate + NOTEBOOK_SECONDS * len(notebooks)
    lines.append(f"Roughly {duration(total)} on this machine's CPU, without the downloads.")
    if {"validation", "recipe"}.intersection(notebooks):
        lines.append("The validation and recipe notebooks can add as much embedding again.")
    return "\n".join(lines)
