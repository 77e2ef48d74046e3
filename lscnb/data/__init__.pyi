from .benchmark import Benchmark as Benchmark
from .catalogue import BENCHMARKS as BENCHMARKS
from .wug import write_wug as write_wug
