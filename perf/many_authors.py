"""The time and memory of each query of a scan, as the number of authors grows.

Usage: python perf/many_authors.py TABLE [AUTHORS ...]

TABLE is a CSV file of English texts with the columns year and text. They are cut into passages of
100 words, each with its own author. Nothing is embedded. Each size runs in a new process, and the
baseline is the first: a last column of 1 is linear growth.
"""

import os
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

from lscnb.corpus.concordance import usage_table
from lscnb.corpus.opening import open_corpus
from lscnb.corpus.search import find_all
from lscnb.discovery.company_changes import company_changes
from lscnb.discovery.embedded_corpus import EmbeddedCorpus
from lscnb.discovery.frequency_changes import frequency_changes
from lscnb.embedding.usage_encoder import Embedded, UsageEncoder
from lscnb.settings import Settings

WORDS = 100


def passages(table: Path, authors: int) -> pd.DataFrame:
    """If the texts are too short, they are cut again at other places."""
    texts = [(year, text.split()) for year, text in pd.read_csv(table)[["year", "text"]].to_numpy()]
    rows: list[tuple[int, str]] = []
    for offset in range(0, WORDS, 37):
        cut = [
            (year, " ".join(words[first : first + WORDS]))
            for year, words in texts
            for first in range(offset, len(words) - WORDS, WORDS)
        ]
        rows += [cut[i] for i in np.random.default_rng(0).permutation(len(cut))]
        if len(rows) >= authors:
            break
    chosen = pd.DataFrame(rows[:authors], columns=["year", "text"])
    return chosen.assign(author=[f"author {number}" for number in chosen.index])


def without_a_model(self, rows, spans, beside) -> Embedded:
    beside(np.ones(len(rows), bool))
    return Embedded(rows, np.zeros((len(rows), 1), np.int8))


def steps(path: Path) -> Iterator[str]:
    """Do a scan's work but for the encoder's, and name each step when it is done."""
    first, middle, last = pd.read_csv(path, usecols=["year"])["year"].quantile([0, 0.5, 1])
    periods = [f"{first:.0f}-{middle // 1:.0f}", f"{middle // 1 + 1:.0f}-{last:.0f}"]
    settings = Settings.checked({"periods": periods, "language": "en"})
    texts = EmbeddedCorpus(open_corpus(path, settings), settings)
    index = texts.index
    yield "read and index"
    vocabulary, design = texts.vocabulary, texts.design
    vocabulary.forms()
    commonest = vocabulary.counts.sum(axis=1).nlargest(40).index
    yield "count the words"
    frequency_changes(vocabulary, design)
    yield "frequencies"
    company_changes(vocabulary, design)
    yield "company"
    counts = vocabulary.counts.loc[texts.common_words].to_numpy()
    drawn = texts.draw(texts.common_words, design.sides_of_words(counts, 12), 12)
    yield "draw for screening"
    UsageEncoder.embed = without_a_model
    texts.skim(drawn)
    yield "fetch its passages"
    hits = find_all(index, dict.fromkeys(commonest, ()))
    yield "find the 40 commonest words"
    usage_table(index, texts.sample(hits))
    yield "sample them"


def measure(path: Path) -> pd.Series:
    def used() -> float:
        return time.process_time() + sum(os.times()[2:4])

    figures, before = {}, used()
    for name in steps(path):
        figures[name], before = used() - before, used()
    figures["all"] = sum(figures.values())
    figures["peak memory, GB"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return pd.Series(figures)


def write_passages(table: Path, authors: int, path: Path) -> None:
    passages(table, authors).to_csv(path, index=False)


def in_new_process(*call: object) -> pd.Series:
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(*call).result()


def main(table: str, *sizes: str) -> None:
    figures = pd.DataFrame()
    for authors in map(int, sizes or (5000, 20_000, 100_000)):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["LSCNB_CACHE"], path = folder, Path(folder, "passages.csv")
            in_new_process(write_passages, Path(table), authors, path)
            figures[authors] = in_new_process(measure, path)
    each = figures / figures.columns
    figures["for an author, last to first"] = each.iloc[:, -1] / each.iloc[:, 0]
    print("Processor seconds, by the number of authors", figures.round(2).to_string(), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
