"""Scores that another system gave, in SemEval's answer format or as a table."""

from pathlib import Path

import pandas as pd

from lscnb.corpus.benchmark import Benchmark
from lscnb.corpus.gold import read_gold
from lscnb.errors import LscnbError, NotApplicable, count, some, warn
from lscnb.papers.benchmarks.catalogue import LANGUAGE_NAMES
from lscnb.text.lemmas import bare


def _file_for(path: Path, benchmark: Benchmark) -> Path:
    if path.is_file():
        return path
    language = LANGUAGE_NAMES.get(benchmark.language or "", "")
    for stem in filter(None, (benchmark.name.lower(), language.lower())):
        files = [file for file in sorted(path.rglob("*.*")) if file.stem.lower() == stem]
        graded = [file for file in files if file.parent.name != "task1"]  # SemEval's binary task
        if len(graded) > 1:
            raise LscnbError(f"{path} has several files for {benchmark.name}: {some(graded)}.")
        if graded:
            return graded[0]
    raise NotApplicable(f"{path.name} has no file named after {benchmark.name}")


def read_answers(path: Path, benchmark: Benchmark) -> pd.DataFrame:
    """A table of lemma, gold and score, from a file or from a folder with one for each benchmark.

    Examples
    --------
    >>> import pathlib
    >>> benchmark.gold.mul(2).to_csv("scores.txt", sep="\\t", header=False)
    >>> table = read_answers(pathlib.Path("scores.txt"), benchmark)
    >>> round(table["score"].corr(table["gold"]), 6).item()
    1.0
    """
    file, gold = _file_for(path, benchmark), benchmark.gold
    scores = read_gold(file).rename({bare(lemma): lemma for lemma in gold.index})
    if scores.index.has_duplicates:
        raise LscnbError(f"{file} scores {scores.index[scores.index.duplicated()][0]} twice.")
    words = gold.index.intersection(scores.index)
    if words.empty:
        raise NotApplicable(f"{file.name} has none of the words of {benchmark.name}")
    for kind, odd in (("missing", gold.index), ("extra", scores.index)):
        if len(odd := odd.difference(words)):
            warn(
                f"{file}, for {benchmark.name}: {count(len(odd), f'{kind} word')}: {some(odd, 50)}."
            )
    table = pd.DataFrame({"gold": gold[words], "score": scores[words]})
    return table.rename_axis("lemma").reset_index()
