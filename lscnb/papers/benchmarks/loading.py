"""`load_benchmark`. It stands above `data` because two kinds of benchmark are made from corpora."""

from pathlib import Path

from lscnb.corpus.benchmark import Benchmark
from lscnb.corpus.names import distinct_name
from lscnb.corpus.wug import read_wug
from lscnb.files.download import fetch
from lscnb.papers.benchmarks.catalogue import BENCHMARKS, PLANTED, check_benchmark_name
from lscnb.papers.benchmarks.planted import planted_sotu
from lscnb.papers.benchmarks.semeval import is_semeval, read_semeval


def load_benchmark(
    name: str | Path, *, noise: bool = False, language: str | None = None
) -> Benchmark:
    """Load a benchmark, downloading it from its publisher if need be.

    Parameters
    ----------
    name
        A catalogue name, "planted", or a folder in the WUG or SemEval-2020 layout.
    noise
        Keep the usages that the gold clustering calls noise.
    language
        The language of a folder's texts. The catalogue knows its own.

    Examples
    --------
    >>> load_benchmark("planted").gold.between(0, 1).all().item()
    True
    """
    if isinstance(name, str) and name in BENCHMARKS:
        entry = BENCHMARKS[name]
        benchmark = read_wug(fetch(entry.source, entry.part), name, entry.language)
    elif name == PLANTED:
        benchmark = planted_sotu()
    else:
        folder = Path(check_benchmark_name(str(name))).expanduser().resolve()
        read = read_semeval if is_semeval(folder) else read_wug
        benchmark = read(folder, distinct_name(folder.name, [*BENCHMARKS, PLANTED]), language)
    return benchmark if noise else benchmark.without_noise()
