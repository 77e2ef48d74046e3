"""How long questions take on the index, beside another checkout of lscnb.

Usage: python perf/reading.py CORPUS CHECKOUT
       python perf/reading.py CORPUS --copies 10
       python perf/reading.py CORPUS --repeats 10000

Each step runs in a new process, on an empty cache. CORPUS is in English. With --copies, its texts
are repeated that many times, each time with other sentences, and there is no baseline. With
--repeats, so many of its sentences are each printed again with slips, and then four times as many.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import pandas as pd

import lscnb
from lscnb.corpus.repeats import find_repeats
from lscnb.text.words import sentences

TIMED = """
import resource, sys, time
start = time.perf_counter()
import lscnb
corpus = lscnb.read_corpus(sys.argv[1], language="en")
def lap(name):
    global start
    print(f"  {name}: {time.perf_counter() - start:.2f} s")
    start = time.perf_counter()
def find(query):
    return lscnb.find_usages(corpus, [query], periods=20)
%s
print(f"  peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
"""
FIRST_USE = "lscnb.corpus.open_index(corpus).counts; find('energy'); lap('index, and find a word')"
QUESTIONS = """
find("energy"); lap("start, open and find a word")
find("space"); lap("a further word")
find("human right"); lap("a phrase")
"""
EXPLORER = """
bench = lscnb.workbench.open_workbench(corpus, ".")
bench.word("war").occurrences.collocates(); lap("open the workbench")
word = bench.word("climate"); word.usages(word.rows()[:25]); lap("a word's concordance")
word.occurrences.collocates(); lap("its collocates")
"""


def measure(title: str, corpus: Path, steps: list[str], code: Path | None = None) -> None:
    print(title, flush=True)
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"LSCNB_CACHE": cache, "PYTHONPATH": str(code or "")}
        for step in steps:
            command = [sys.executable, "-W", "ignore", "-c", TIMED % step, corpus]
            subprocess.run(command, env=env, cwd=cache, check=True, stderr=subprocess.DEVNULL)


def write_copies(source: Path, copies: int, folder: Path) -> None:
    corpus = lscnb.read_corpus(source, language="en")
    years, names = corpus.documents.set_index("id")["year"], {}
    for id, text in corpus.paragraphs():
        name = names.setdefault(id, f"{years[id]} text{len(names) // 10}")
        for copy in range(copies):
            with (folder / f"{name}-copy{copy}.txt").open("a", encoding="utf-8") as file:
                print(text.replace(". ", f" v{copy}. "), file=file)


def measure_repeats(source: Path, number: int) -> None:
    """Print the processor time of finding repeats, and the share found at each rate of slips."""
    draw, rates = random.Random(0), [0.01, 0.03, 0.05, 0.08]
    texts = (s for _, text in lscnb.read_corpus(source).paragraphs() for s in sentences(text))
    originals = list(islice((text for text in texts if len(text.split()) >= 12), number))
    rows = [(1900, "\n\n".join(originals))]
    for year, rate in enumerate(rates, 1901):
        spoilt = (
            "".join(draw.choice("ceilnu") if c.islower() and draw.random() < rate else c for c in s)
            for s in originals[year - 1901 :: len(rates)]
        )
        rows.append((year, "\n\n".join(spoilt)))
    table = pd.DataFrame(rows, columns=["year", "text"])
    index = lscnb.corpus.open_index(lscnb.read_corpus(table, language="en", clean="as-written"))
    start = time.process_time()
    find_repeats(index.query, "en")
    seconds = time.process_time() - start
    found = index.sql(
        "SELECT avg(is_reprint::INT) AS share FROM sentences GROUP BY document ORDER BY document"
    )
    shares = dict(zip([0, *rates], found["share"].round(3), strict=True))
    print(f"{2 * len(originals):,} sentences: {seconds:.1f} s; found, by rate of slips: {shares}")


if __name__ == "__main__":
    source = Path(sys.argv[1]).resolve()
    if sys.argv[2] == "--repeats":
        for times in (1, 4):
            measure_repeats(source, times * int(sys.argv[3]))
    elif sys.argv[2] == "--copies":
        with tempfile.TemporaryDirectory() as folder:
            write_copies(source, int(sys.argv[3]), Path(folder))
            measure("This checkout", Path(folder), [FIRST_USE, QUESTIONS + EXPLORER])
    else:
        measure("This checkout", source, [FIRST_USE, QUESTIONS + EXPLORER])
        measure("The other", source, [FIRST_USE, QUESTIONS], Path(sys.argv[2]))
