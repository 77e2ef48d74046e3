"""The solver's loss and time on human usage graphs, beside the gold clusterings' loss.

Usage: python perf/correlation_clustering.py [BENCHMARK ...]
"""

import sys
import time

import numpy as np

import lscnb
from lscnb.papers.graphs.clustering import clustering_loss, correlation_clustering
from lscnb.papers.graphs.graphs import human_graph


def timed(weights: np.ndarray) -> tuple[float, float]:
    start = time.thread_time()
    labels = correlation_clustering(weights)
    return time.thread_time() - start, clustering_loss(weights, labels)


def main(names: list[str]) -> None:
    timed(np.ones((3, 3)))  # compiles
    for name in names:
        benchmark = lscnb.load_benchmark(name)
        graphs = [human_graph(benchmark, lemma) for lemma in benchmark.usages["lemma"].unique()]
        seconds, ours = np.array([timed(graph.weights) for graph in graphs]).T
        gold = np.array([clustering_loss(graph.weights, graph.senses) for graph in graphs])
        print(
            f"{name}: {len(graphs)} graphs; loss below gold's in {(ours < gold).sum()}, above in "
            f"{(ours > gold).sum()}, {ours.sum() / gold.sum():.3f} of it in all; "
            f"{seconds.mean():.2f} s on average, {seconds.max():.2f} s at most"
        )
    rng = np.random.default_rng(0)
    planted = rng.integers(5, size=2000)
    noise = rng.normal(size=(2000, 2000))
    dense = np.where(planted[:, None] == planted, 0.5, -0.5) + noise + noise.T
    seconds, loss = timed(dense)
    print(
        f"dense, 2,000 usages: {seconds:.1f} s, {loss / clustering_loss(dense, planted):.3f} of "
        "the planted loss"
    )


if __name__ == "__main__":
    main(sys.argv[1:] or ["en", "de", "sv"])
