"""How long questions take on the index, beside an earlier release that has none.

Usage: python perf/reading.py CORPUS RELEASE   (RELEASE is a folder with the code of lscnb 0.3.0)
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
COUNT_TODAY = "lscnb.corpus.open_index(corpus).counts"
COUNT_BEFORE = "from lscnb.discovery.vocabulary import count_words; count_words(corpus)"
FIRST_USE = "; find('energy'); lap('count all words and find one')"
QUESTIONS = """
find("energy"); lap("start, open and find a word")
find("space"); lap("a further word")
find("human right"); lap("a phrase")
"""
EXPLORER = """
from lscnb.study.params import Params
from lscnb.explorer.desk import Desk
desk = Desk(Params(corpus=sys.argv[1], language="en"), print, scans=False)
desk._prepare = lambda library: library.index.counts
desk.open(desk.start()["choice"]); desk.collocates("war"); lap("open the explorer")
desk.word("climate"); desk.lines("climate", {}, "date", 0); lap("its frequency and concordance")
desk.collocates("climate"); lap("its collocates")
print(f"  peak memory so far: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
"""
# The encoder's time follows the number of passages. `least` keeps the words the same.
FIRST_DRAW = """
from dataclasses import replace
from lscnb.discovery.scan import first_draw
library = desk._library
settings = replace(library.settings, min_frequency={least})
rows = first_draw(library.occurrences, library.design, settings)
lap(f"choose {{rows['passage'].nunique()}} passages for {{rows['lemma'].nunique()}} words")
"""
SENSES = """
desk.senses("war"); lap("load the encoder and read a first word")
desk.senses("climate"); lap("the senses of a word that was never read")
desk._lookups.cache_clear(); desk.senses("climate"); lap("stored senses")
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
        copies = int(sys.argv[3])
        questions = QUESTIONS + EXPLORER + FIRST_DRAW.format(least=30 * copies)
        with tempfile.TemporaryDirectory() as folder:
            write_copies(source, copies, Path(folder))
            measure("The index", Path(folder), [COUNT_TODAY + FIRST_USE, questions])
    else:
        questions = QUESTIONS + EXPLORER + FIRST_DRAW.format(least=30) + SENSES
        measure("The index", source, [COUNT_TODAY + FIRST_USE, questions])
        measure("The release", source, [COUNT_BEFORE + FIRST_USE, QUESTIONS], Path(sys.argv[2]))
