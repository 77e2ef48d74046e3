"""A user's judged pairs, or usages labelled with senses, become training pairs."""

from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from lscnb.corpus.usages import SCHEMA, SourceRow, assemble, warn_of_findings
from lscnb.corpus.wug import read_wug
from lscnb.errors import LscnbError, NotApplicable, count, warn
from lscnb.files.table_reader import NoHeader, read_table
from lscnb.training.examples import Pair, Span, TrainingSet

FEWEST_OF_A_KIND = 50  # pairs of one sense, and pairs of two
MOST_USAGES_PAIRED = 100  # of one word at a time: all pairs of thousands would drown the rest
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


def _labelled_pairs(usages: pd.DataFrame, name: str) -> list[Pair]:
    columns = {str(column).lower(): column for column in usages}
    if "sense" not in columns:
        raise LscnbError(f"{name} has no column 'sense', which must name each usage's sense.")
    senses = usages[columns["sense"]].fillna("").astype(str).str.strip()
    if unlabelled := int((senses == "").sum()):
        warn(f"{name}: left out {count(unlabelled, 'usage')} with no sense.")
    labelled = usages.assign(sense=senses)[senses != ""].sample(frac=1, random_state=0)
    block = labelled.groupby("lemma", observed=True).cumcount() // MOST_USAGES_PAIRED
    pairs = []
    for _, group in labelled.groupby(["lemma", block], observed=True):
        tagged = zip(_spans(group), group["sense"], strict=True)
        for (first, first_sense), (second, second_sense) in combinations(tagged, 2):
            pairs.append(Pair(first, second, float(first_sense == second_sense)))
    return pairs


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
    if isinstance(source, pd.DataFrame):
        name = "the table"
        pairs = _labelled_pairs(_read_labelled(source), name)
    else:
        path = Path(source).expanduser().resolve()
        name = path.name
        if path.is_dir():
            pairs = _judged_pairs(path)
        else:
            pairs = _labelled_pairs(_read_labelled(path), name)
    same = sum(pair.likeness > 0.5 for pair in pairs)
    if min(same, len(pairs) - same) < FEWEST_OF_A_KIND:
        raise NotApplicable(
            f"{name} is too small to train on. It gives {count(same, 'pair')} of usages with the "
            f"same sense and {len(pairs) - same:,} with different senses, and training needs at "
            f"least {FEWEST_OF_A_KIND} of each."
        )
    return TrainingSet(name, SHARE, "supplied by the user", None, pairs=tuple(pairs))
