"""r@1 for two models of 100,000 words, beside gensim's most_similar on a sample of the words.

Usage: python perf/neighbours.py
"""

import resource
import time

import numpy as np
from gensim.models import KeyedVectors

from lscnb.papers.word2vec.neighbours import reliability

WORDS, SAMPLE = 100_000, 100

models = []
for seed in range(2):
    models.append(KeyedVectors(200))
    vectors = np.random.default_rng(seed).standard_normal((WORDS, 200), np.float32)
    models[-1].add_vectors([f"w{number}" for number in range(WORDS)], vectors)

start = time.process_time()
reliability(models)
ours, start = time.process_time() - start, time.process_time()
for model in models:
    for word in model.index_to_key[:SAMPLE]:
        model.most_similar(word, topn=1)
baseline = (time.process_time() - start) * WORDS / SAMPLE
memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
print(
    f"{ours:.0f} s of CPU, {baseline / ours:.1f} times less than most_similar; peak {memory:.2f} GB"
)
