"""What a run would have to download and compute."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lscnb.corpus.benchmark import Benchmark
from lscnb.corpus.reader import ELTEC
from lscnb.embedding.layers import sweep_choices
from lscnb.embedding.models import is_downloaded, model_source, resolve_model
from lscnb.embedding.vectors import Vectors, open_vectors
from lscnb.errors import Unavailable, count
from lscnb.files.download import find_data
from lscnb.measures.sweep import unswept
from lscnb.papers.benchmarks.catalogue import BENCHMARKS, is_at_hand
from lscnb.papers.benchmarks.loading import load_benchmark
from lscnb.papers.word2vec.google_books import VERSIONS
from lscnb.study.params import Params, short_name
from lscnb.study.params_file import find_params, load_params
from lscnb.study.templates import find_notebooks, notebook_name

CACHED, DOWNLOAD, COMPUTE, NOT_RUN = "cached", "download", "compute", "not run"
WITHOUT_BENCHMARKS = {"word2vec", "own-corpus", "workbench"}


class Step(NamedTuple):
    what: str
    state: str
    detail: str = ""


def _sweeps(params: Params, name: str, what: str, vectors: Vectors | None) -> Step:
    waiting = []
    for measure in params.measures:
        sample = params.combinations_tried(name, measure)
        if vectors is None:
            waiting.append(f"{measure}: all words")
            continue
        choices = sweep_choices(vectors.depth, params.sweep_sizes, sample, params.seed)
        if words := unswept(vectors, measure, choices):
            waiting.append(f"{measure}: {count(len(words), 'word')}")
    return Step(f"layer sweeps of {what}", COMPUTE if waiting else CACHED, "; ".join(waiting))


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
    if vectors is None:
        yield Step(what, COMPUTE, "embed all usages")
    elif missing := vectors.missing(vectors.lemmas, vectors.depth):
        yield Step(what, COMPUTE, f"embed {count(len(missing), 'usage')}")
    else:
        yield Step(what, CACHED, count(len(vectors.usages), "usage"))
    if sweep and model in params.layered_models:
        yield _sweeps(params, name, what, vectors)


def _benchmarks(params: Params, sweep: bool) -> Iterator[Step]:
    for name in params.benchmarks:
        benchmark = load_benchmark(name, language=params.language) if is_at_hand(name) else None
        if benchmark is None:
            yield Step(name, DOWNLOAD, BENCHMARKS[name].source.url)
        for model in params.models:
            yield from _pair(params, name, benchmark, model, sweep)


def _steps(params: Params, notebooks: Sequence[str]) -> Iterator[Step]:
    if set(notebooks) - WITHOUT_BENCHMARKS:
        yield from _benchmarks(params, sweep="layers" in notebooks)
    sources = {"word2vec": params.w2v_corpus, "own-corpus": params.source}
    for notebook, source in sources.items():
        if notebook not in notebooks or not source:
            continue
        if source in VERSIONS:
            yield Step(source, DOWNLOAD, "whatever is still lacking of tens of gigabytes")
        elif source == "eltec" and not find_data(ELTEC.name):
            yield Step(source, DOWNLOAD, ELTEC.url)
        yield Step(f"{notebook} on {short_name(source)}", COMPUTE, "whatever the cache lacks")


def describe_plan(name: str, overrides: dict, only: Sequence[str] = ()) -> str:
    """Reads what is on this machine. It downloads, embeds and writes nothing."""
    params = load_params(name, overrides)
    paths = find_notebooks(find_params(name), only or params.notebooks)
    steps = dict.fromkeys(_steps(params, [notebook_name(path) for path in paths]))
    width = max((len(step.what) for step in steps), default=0)
    return "\n".join(f"{s.state:<8}  {s.what:<{width}}  {s.detail}".rstrip() for s in steps)
