"""A user's judged pairs, or usages labelled with senses, become a training set."""

from dataclasses import replace
from math import comb
from pathlib import Path

import numpy as np
import pandas as pd

from lscnb.corpus.usages import SCHEMA, SourceRow, assemble, warn_of_findings
from lscnb.corpus.wug import read_wug
from lscnb.errors import LscnbError, NotApplicable, count, warn
from lscnb.files.table_reader import NoHeader, read_table
from lscnb.text.lemmas import bare
from lscnb.training.examples import LabelledWord, Pair, Span, TrainingSet

FEWEST_OF_A_KIND = 50  # pairs of one sense, and pairs of two
SHARE = 4


def _spans(usages: pd.DataFrame) -> list[Span]:
    return [tuple(row) for row in usages[["context", "start", "end"]].to_numpy().tolist()]


def _judged_pairs(folder: Path) -> list[Pair]:
    benchmark = read_wug(folder, folder.name, None).without_noise()
    usages, judgments = benchmark.usages, benchmark.judgments
    span = dict(zip(zip(usages["lemma"], usages["id"], strict=True), _spans(usages), strict=True))
    values: dict[tuple[str, ...], list[float]] = {}
    for lemma, first, second, _, judgment in judgments.itertuples(index=False):
        if judgment and first != second:  # 0 is "cannot decide"
            values.setdefault((lemma, *sorted([first, second])), []).append(judgment)
    return [
        Pair(span[lemma, first], span[lemma, second], (float(np.median(judged)) - 1) / 3)
        for (lemma, first, second), judged in values.items()
    ]


def _labelled_words(usages: pd.DataFrame, name: str) -> list[LabelledWord]:
    usages = usages.rename(columns=lambda column: str(column).lower())
    if "sense" not in usages:
        raise LscnbError(f"{name} has no column 'sense', which must name each usage's sense.")
    for column in ("sense", "definition", "language"):
        cells = usages.get(column, pd.Series("", usages.index))
        usages[column] = cells.fillna("").astype(str).str.strip()
    if unlabelled := int((usages["sense"] == "").sum()):
        warn(f"{name}: left out {count(unlabelled, 'usage')} with no sense.")
    words = []
    for _, word in usages[usages["sense"] != ""].groupby(["language", "lemma"], observed=True):
        senses = word.groupby("sense")
        definitions = senses["definition"].max()
        defined = (f"{bare(word['lemma'].iloc[0])}: " + definitions) if all(definitions) else ()
        spans = tuple(tuple(_spans(sense)) for _, sense in senses)
        words.append(LabelledWord(spans, tuple(defined), word["language"].iloc[0]))
    return words


def _kinds_of_pairs(data: TrainingSet) -> tuple[int, int]:
    """Count the pairs of usages that have one sense, and those that have two."""
    sizes = [[len(sense) for sense in word.senses] for word in data.words]
    same = sum(comb(size, 2) for word in sizes for size in word)
    same += sum(pair.likeness > 0.5 for pair in data.pairs)
    return same, len(data.pairs) + sum(comb(sum(word), 2) for word in sizes) - same


def _read_labelled(source: Path | pd.DataFrame) -> pd.DataFrame:
    """Training has no use for dates, so a table need have none."""
    needs = [[role for role in roles if role != "period"] for roles in SCHEMA.needs]
    try:
        table = read_table(source, replace(SCHEMA, needs=needs))
    except NoHeader:
        raise LscnbError(
            f"{getattr(source, 'name', 'The table')} needs columns that are headed word, text "
            "and sense."
        ) from None
    rows = [SourceRow(table, number, record | {"period": "1"}) for number, record in table]
    reading = assemble(table.name, rows, None)
    warn_of_findings(table.name, reading)
    return reading.usages


def load_own(source: str | Path | pd.DataFrame) -> TrainingSet:
    """From a folder in the WUG layout, or a table of usages with a column `sense`."""
    table = source if isinstance(source, pd.DataFrame) else Path(source).expanduser().resolve()
    name = table.name if isinstance(table, Path) else "the table"
    data = TrainingSet(name, SHARE, "supplied by the user", None)
    if isinstance(table, Path) and table.is_dir():
        data = replace(data, pairs=tuple(_judged_pairs(table)))
    else:
        data = replace(data, words=tuple(_labelled_words(_read_labelled(table), name)))
    same, different = _kinds_of_pairs(data)
    if min(same, different) < FEWEST_OF_A_KIND:
        raise NotApplicable(
            f"{name} is too small to train on. It gives {count(same, 'pair')} of usages with the "
            f"same sense and {different:,} with different senses, and training needs at "
            f"least {FEWEST_OF_A_KIND} of each."
        )
    return data
