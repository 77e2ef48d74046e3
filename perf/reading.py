"""How long questions take on the index, beside another checkout of lscnb.

Usage: python perf/reading.py CORPUS CHECKOUT
       python perf/reading.py CORPUS --copies 10

Each step runs in a new process, on an empty cache. CORPUS is in English. With --copies, its texts
are repeated that many times, each time with other sentences, and there is no baseline.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import lscnb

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


if __name__ == "__main__":
    source = Path(sys.argv[1]).resolve()
    if sys.argv[2] == "--copies":
        with tempfile.TemporaryDirectory() as folder:
            write_copies(source, int(sys.argv[3]), Path(folder))
            measure("This checkout", Path(folder), [FIRST_USE, QUESTIONS + EXPLORER])
    else:
        measure("This checkout", source, [FIRST_USE, QUESTIONS + EXPLORER])
        measure("The other", source, [FIRST_USE, QUESTIONS], Path(sys.argv[2]))
