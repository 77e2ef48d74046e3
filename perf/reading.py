"""Time and memory for finding usages in a corpus, and in ten copies of it.

Usage: python perf/reading.py FOLDER   (a folder of dated text files, such as ELTeC's)

The baseline reads the same files and splits them at white space.
"""

import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import lscnb
from lscnb.corpus.concordance import search_corpus
from lscnb.files.streams import blocks

WORDS = ["gay", "awful", "train", "car", "give up"]


def measure(source: Path, copies: int) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        for copy in range(copies):
            for number, (id, year) in enumerate(
                lscnb.read_corpus(source).documents[["id", "year"]].to_numpy()
            ):
                Path(scratch, f"{year}-copy{copy}-text{number}.txt").symlink_to(source / id)
        start = time.process_time()
        found = search_corpus(lscnb.read_corpus(scratch, language="en").in_periods(20), WORDS)
        ours, start = time.process_time() - start, time.process_time()
        for path in Path(scratch).iterdir():
            for block in blocks(path):
                block.decode(errors="ignore").split()
        baseline = time.process_time() - start
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return (
        f"{found.tokens.sum() / 1e6:.0f}M tokens: {ours:.0f} s, {ours / baseline:.1f} times the "
        f"baseline; peak memory {memory:.0f} MB"
    )


if __name__ == "__main__":
    for copies in (1, 10):
        with ProcessPoolExecutor(1) as fresh:
            print(fresh.submit(measure, Path(sys.argv[1]).resolve(), copies).result(), flush=True)
