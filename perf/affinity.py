"""Affinity propagation on each word of a benchmark, beside scikit-learn's.

Usage: python perf/affinity.py [BENCHMARK] [MODEL]
"""

import sys
import time

import numpy as np
from sklearn.cluster import AffinityPropagation
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

import lscnb
from lscnb.measures.affinity import DAMPING, affinity_propagation
from lscnb.measures.graded import cosines
from lscnb.measures.scores import word_vectors


def main(benchmark: str = "en", model: str = "bert") -> None:
    vectors = lscnb.embed(lscnb.load_benchmark(benchmark).usages, model)
    matrices = [cosines(word_vectors(vectors, lemma)) for lemma in vectors.lemmas]
    baseline = AffinityPropagation(affinity="precomputed", damping=DAMPING, random_state=0)
    solvers = {"lscnb": lambda s: affinity_propagation(s).labels, "sklearn": baseline.fit_predict}
    labels, seconds = {}, {}
    with threadpool_limits(1):
        for name, solve in solvers.items():
            solve(matrices[0])  # compiles
            start = time.process_time()
            labels[name] = [solve(matrix) for matrix in matrices]
            seconds[name] = (time.process_time() - start) / len(matrices)
            print(f"{name}: {seconds[name] * 1000:.1f} ms a word")
    same = sum(adjusted_rand_score(*pair) == 1 for pair in zip(*labels.values(), strict=True))
    print(f"{np.mean([len(matrix) for matrix in matrices]):.0f} usages a word on average")
    print(f"{seconds['sklearn'] / seconds['lscnb']:.1f} times faster")
    print(f"the same partition for {same} of {len(matrices)} words")


if __name__ == "__main__":
    main(*sys.argv[1:])
