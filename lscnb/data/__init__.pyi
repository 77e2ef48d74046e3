from .benchmark import Benchmark as Benchmark
from .catalogue import BENCHMARKS as BENCHMARKS
from .corpus import Corpus as Corpus
from .wug import write_wug as write_wug
