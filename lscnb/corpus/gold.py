"""Gold scores: a WUG statistics table, a table with a header, or SemEval's `word TAB score`."""

import math
import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from lscnb.errors import LscnbError, some, warn
from lscnb.files.decoding import find_encoding
from lscnb.files.delimited import Dialect
from lscnb.files.table_reader import (
    MAX_FIELD,
    NoHeader,
    Record,
    Schema,
    clean,
    read_number,
    read_table,
)

SCHEMA = Schema(
    names={
        "lemma": "lemma lexeme word target target_word",
        "graded": "change_graded graded gold score change",
        "compare": "compare",
        "binary": "change_binary binary",
        "grouping": "grouping",
    },
    needs=[("lemma", "graded"), ("lemma", "compare"), ("lemma", "binary")],
)
_SUMMARY = re.compile(r"(Grand [Tt]otal|Total|TOTAL|Sum|SUM|Mean|Average|Summe|Gesamt):?")
_HEADERLESS = re.compile(
    r"""
    "?(?P<lemma>[^\t"]+?)"?
    \s*[\t;,\ ]\s*
    "?(?P<graded>[-−]?\d*[.,]?\d+(?:e[-+]?\d+)? | nan | n/?a)"?
    """,
    re.VERBOSE | re.IGNORECASE,
)


def _headerless_rows(path: Path) -> list[tuple[int, Record]] | None:
    lines = Dialect(path, find_encoding(path), MAX_FIELD).lines()
    rows = []
    for number, line in enumerate(lines, 1):
        if match := _HEADERLESS.fullmatch(line.strip()):
            rows.append((number, match.groupdict()))
        elif line.strip() and rows:
            raise LscnbError(f"{path}, row {number}: expected a word, a tab and a number.")
        elif line.strip():
            return None
    return rows or None


def _rows(path: Path, columns: Mapping[str, str] | None) -> list[tuple[int, Record]]:
    try:
        table = read_table(path, SCHEMA, columns=columns)
    except NoHeader:
        if not columns and (rows := _headerless_rows(path)):
            return rows
        raise
    return list(table)


def read_scores(
    path: Path, grouping: str | None = None, columns: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """Columns `graded`, `compare` and `binary` by lemma, NaN where the file has none.

    A table of several period pairs is narrowed to `grouping`. COMPARE measures relatedness, so
    its negative stands in where there is no graded score.
    """
    rows = _rows(path, columns)
    while len(rows) > 1 and _SUMMARY.fullmatch(name := clean(rows[-1][1]["lemma"])):
        warn(f"{path}, row {rows.pop()[0]}: {name!r} is taken for a summary, and left out.")
    if len(pairs := {record.get("grouping") for _, record in rows}) > 1 and grouping in pairs:
        rows = [row for row in rows if row[1]["grouping"] == grouping]
    scores: dict[str, list[float]] = {}
    for number, record in rows:
        lemma = clean(record["lemma"])
        if not lemma or lemma in scores:
            cause = f"{lemma!r} has a score already" if lemma else "the word is empty"
            raise LscnbError(f"{path}, row {number}: {cause}.")
        scores[lemma] = []
        for role in ("graded", "compare", "binary"):
            cell = record.get(role, "").strip()
            try:
                value = math.nan if cell.lower() in ("", "na", "n/a") else read_number(cell)
                if math.isinf(value):
                    raise ValueError
            except ValueError:
                raise LscnbError(f"{path}, row {number}: {cell[:30]!r} is not a number.") from None
            scores[lemma].append(value)
    table = pd.DataFrame(scores, index=["graded", "compare", "binary"], dtype=float).T
    if table["graded"].isna().all():
        table["graded"] = -table["compare"]
    return table.rename_axis("lemma")


def read_gold(path: str | Path, *, columns: Mapping[str, str] | None = None) -> pd.Series:
    """Read gold scores as a Series by lemma, where higher means more change.

    `columns` names the headers that are not recognised, as in ``{"graded": "LSC"}``. The roles are
    lemma, graded, binary, and compare for a score of relatedness.

    Examples
    --------
    >>> lscnb.write_table(pd.DataFrame({"lemma": ["plane"], "change_graded": [0.9]}), "gold.csv")
    >>> read_gold("gold.csv").to_dict()
    {'plane': 0.9}
    """
    scores = read_scores(Path(path).expanduser(), columns=columns)
    column = "binary" if scores["graded"].isna().all() else "graded"
    gold = scores[column].dropna().rename("gold")
    if gold.empty:
        raise LscnbError(f"{path} holds no scores.")
    if len(gold) < len(scores):
        warn(f"{path}: left out {some(scores.index.difference(gold.index))}, for lack of a score.")
    return gold
