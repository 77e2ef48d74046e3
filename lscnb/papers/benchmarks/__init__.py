"""The benchmarks of the first paper, and a synthetic one."""

from lscnb.corpus.benchmark import Benchmark
from lscnb.corpus.wug import write_wug
from lscnb.papers.benchmarks.catalogue import BENCHMARKS, PLANTED

__all__ = ["BENCHMARKS", "PLANTED", "Benchmark", "write_wug"]
