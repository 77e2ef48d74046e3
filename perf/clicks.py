"""How long one label takes beside many judgments: to be saved, and to show in the word's shares.

Usage: python perf/clicks.py [JUDGMENTS [WORDS [MODEL]]]

The judgments are labels, spread evenly over some words of made-up texts, and the click is on the
first word. The baseline is the same click beside 20 labels. Times are in processor seconds.
"""

import itertools
import random
import statistics
import sys
import tempfile
import time

import pandas as pd

import lscnb
from lscnb.workbench import open_workbench

CLICKS = 5
FILLING = "river boat fish shore stream wave loan cash debt coin price fund the of and by"


def made_up(words: list[str], usages: int) -> pd.DataFrame:
    rng, filling = random.Random(0), FILLING.split()

    def sentence(word: str) -> str:
        return " ".join([*rng.sample(filling, 8), word, *rng.sample(filling, 8)]).capitalize() + "."

    lines = [sentence(word) for _ in range(usages) for word in words]
    texts = [" ".join(lines[first : first + 100]) for first in range(0, len(lines), 100)]
    return pd.DataFrame({"year": [1800 + n % 200 for n in range(len(texts))], "text": texts})


def click(word, row: int) -> tuple[float, float]:
    start = time.process_time()
    word.label([row], "third")
    saved = time.process_time()
    word.shares()
    return saved - start, time.process_time() - start


def report(name: str, word) -> float:
    word.shares()  # which reads the usages
    saved, shown = zip(*(click(word, row) for row in range(CLICKS)), strict=True)
    print(f"{name}: saved in {statistics.median(saved):.2f} s,", end=" ")
    print(f"shown in {statistics.median(shown):.2f} s", flush=True)
    return statistics.median(shown)


def main(judgments: str = "50000", words: str = "10", model: str = "sense-small-2") -> None:
    endings = itertools.product("aeiou", "bklmnprtvz", "aeiou")
    names = ["".join(["bank", *ending]) for ending in itertools.islice(endings, int(words))]
    each = int(judgments) // len(names)
    corpus = lscnb.read_corpus(made_up(names, each), language="en")
    with tempfile.TemporaryDirectory() as folder:
        bench = open_workbench(corpus, folder, periods=100, model=model)
        word = bench.word(names[0])
        word.label(range(10), "first"), word.label(range(10, 20), "second")
        baseline = report("beside 20", word)
        for name in names:
            bench.word(name).label(range(each // 2), "first")
            bench.word(name).label(range(each // 2, each), "second")
        start = time.process_time()
        bench = open_workbench(corpus, folder, periods=100, model=model)
        print(f"opened again in {time.process_time() - start:.1f} s")
        shown = report(f"beside {each * len(names):,}", bench.word(names[0]))
        print(f"{shown / baseline:.1f} times the baseline")


if __name__ == "__main__":
    main(*sys.argv[1:])
