"""The benchmarks of the first paper, and a synthetic one."""

from lscnb.corpus.benchmark import Benchmark
from lscnb.corpus.wug import write_wug
from lscnb.papers.benchmarks.catalogue import BENCHMARKS

__all__ = ["BENCHMARKS", "Benchmark", "write_wug"]
