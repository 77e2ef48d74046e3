"""The folder layout of SemEval-2020 Task 1: corpus1/, corpus2/ and truth/."""

from pathlib import Path

import pandas as pd

from lscnb.corpus.benchmark import Benchmark
from lscnb.corpus.concordance import find_usages
from lscnb.corpus.gold import read_gold
from lscnb.corpus.reader import read_corpus

PER_PERIOD = 100  # as many as the task's annotators saw


def is_semeval(folder: Path) -> bool:
    return (folder / "truth" / "graded.txt").exists()


def read_semeval(folder: Path, name: str, language: str | None) -> Benchmark:
    gold = read_gold(folder / "truth" / "graded.txt")
    path = folder / "truth" / "binary.txt"
    binary = read_gold(path).astype(int) if path.exists() else pd.Series(dtype=int)
    corpus = read_corpus(folder, language=language)
    usages = find_usages(corpus, list(gold.index), per_period=PER_PERIOD)
    note = f"{name}: up to {PER_PERIOD} usages per word and period, sampled from the corpora."
    return Benchmark(name, usages, gold=gold, binary=binary.rename("binary"), note=note)
