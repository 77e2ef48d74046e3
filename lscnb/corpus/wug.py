"""Reads and writes the folder layout of Word Usage Graphs (Schlechtweg et al., 2021)."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from statistics import mode

import pandas as pd

from lscnb.cache import write_text
from lscnb.corpus import usages as usage_tables
from lscnb.corpus.benchmark import CLUSTER_COLUMNS, JUDGMENT_COLUMNS, NOISE, Benchmark
from lscnb.corpus.gold import read_scores
from lscnb.corpus.usages import SourceRow
from lscnb.errors import LscnbError, count, warn
from lscnb.files.decoding import find_encoding
from lscnb.files.table_reader import Schema, Table, clean, read_number, read_table
from lscnb.files.table_writer import GUARD_COLUMN, guard, unguard
from lscnb.text.offsets import SUSPECT
from lscnb.text.periods import periods_of

JUDGMENTS = Schema(
    names={
        "identifier1": "identifier1 id1",
        "identifier2": "identifier2 id2",
        "annotator": "annotator",
        "judgment": "judgment judgement",
    },
    needs=[("identifier1", "identifier2", "judgment")],
)
SENSES = Schema({"id": "identifier_sense identifier"}, [("id",)])
CLUSTERS = Schema({"id": "identifier id", "cluster": "cluster sense"}, [("id", "cluster")])

# Tokenised and tagged copies of the context: large, and of no use here.
_DERIVED = re.compile(r"context_|indexes_target_")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
_EMPTY = " "  # as the DURel annotation tool wants an empty cell


def _tables_in(*folders: Path) -> dict[str, Path]:
    """The CSV and TSV files by name; the first folder that has a name wins."""
    files = (file for folder in reversed(folders) for file in sorted(folder.glob("[!.]*.[ct]sv")))
    return {clean(file.stem): file for file in files}


def _number(table: Table, row: int, cell: str) -> float:
    try:
        return read_number(cell) if cell.strip() else math.nan
    except ValueError:
        raise table.error(row, f"{cell[:30]!r} is not a number") from None


def _use_rows(path: Path) -> list[SourceRow]:
    table = read_table(path, usage_tables.SCHEMA, guarded=False)
    rows = []
    for number, record in table:
        record = {name: cell for name, cell in record.items() if not _DERIVED.match(name)}
        record |= {
            name: unguard(record[name]) for name in ("lemma", "id", "period") if name in record
        }
        # DURel allows no further column, so `write_wug` puts the mark in the description.
        if record.get("description") == GUARD_COLUMN:
            record |= {"description": "", GUARD_COLUMN: "1"}
        if record.get(GUARD_COLUMN) == "1":
            record["context"] = record["context"][1:]
        rows.append(SourceRow(table, number, record))
    return rows


def _ids_by_name(rows: list[SourceRow]) -> dict[str, str]:
    """Older releases name a usage in their judgments by the annotation system's number."""
    return {
        clean(row.record[column]): clean(row.record.get("id", ""))
        for column in ("identifier_system", "id")
        for row in rows
        if row.record.get(column)
    }


def _known(table: Table, row: int, name: str, ids: dict[str, str]) -> str:
    found = ids.get(name) or ids.get(clean(name))
    if found is None:
        raise table.error(row, f"no usage of this word has the identifier {name!r}")
    return found


def _sense_ids(files: dict[str, Path]) -> set[str]:
    """In a usage-sense graph, such as DWUG LA, these stand in the judgments beside usages."""
    table = read_table(files["senses"], SENSES) if "senses" in files else ()
    return {clean(record["id"]) for _, record in table}


def _judgments(path: Path, lemma: str, ids: dict[str, str], senses: set[str]) -> Iterator[tuple]:
    table = read_table(path, JUDGMENTS)
    for row, record in table:
        names = record["identifier1"], record["identifier2"]
        if senses.intersection(map(clean, names)):
            continue
        pair = (_known(table, row, name, ids) for name in names)
        annotator = record.get("annotator", "").strip() or "unknown"
        yield lemma, *pair, annotator, _number(table, row, record["judgment"])


def _clusters(path: Path, lemma: str, ids: dict[str, str], senses: set[str]) -> Iterator[tuple]:
    table = read_table(path, CLUSTERS)
    clusters = dict.fromkeys(ids.values(), NOISE)
    for row, record in table:
        cluster = _number(table, row, record["cluster"])
        if not cluster.is_integer() or abs(cluster) > 10**9:
            raise table.error(row, f"the cluster {record['cluster']!r} is not a whole number")
        if clean(record["id"]) not in senses:
            clusters[_known(table, row, record["id"], ids)] = int(cluster)
    return ((lemma, id, cluster) for id, cluster in clusters.items())


def _scores(folder: Path, usages: pd.DataFrame) -> pd.DataFrame:
    path = _tables_in(folder / "stats" / "opt", folder / "stats").get("stats_groupings")
    if path is None:
        return pd.DataFrame(columns=["graded", "compare", "binary"], dtype=float)
    periods = periods_of(usages)
    return read_scores(path, f"{periods[0]}_{periods[-1]}")


def _note(folder: Path) -> str:
    path = folder / "COPY.txt"
    return clean(path.read_text(find_encoding(path))) if path.exists() else ""


def read_wug(folder: Path, name: str, language: str | None) -> Benchmark:
    """Read a folder whole, noise included."""
    cluster_files = _tables_in(folder / "clusters" / "opt", folder / "clusters")
    rows: list[SourceRow] = []
    judgments: list[tuple] = []
    clusters: list[tuple] = []
    words = {clean(path.name): path for path in folder.glob("data/[!.]*") if path.is_dir()}
    for word, word_folder in sorted(words.items()):
        files = _tables_in(word_folder)
        if "uses" not in files:
            raise LscnbError(f"{word_folder} has no uses.csv or uses.tsv.")
        word_rows = _use_rows(files["uses"])
        if not word_rows:
            raise LscnbError(f"{files['uses']} has a header but no usages.")
        lemma = mode(clean(row.record.get("lemma", word)) for row in word_rows)
        ids = _ids_by_name(word_rows)
        rows += word_rows
        senses = _sense_ids(files) - ids.keys()
        if "judgments" in files:
            judgments += _judgments(files["judgments"], lemma, ids, senses)
        if word in cluster_files:
            clusters += _clusters(cluster_files[word], lemma, ids, senses)
    if not rows:
        raise LscnbError(f"{folder} is not in the WUG layout: it has no data/WORD/uses.csv.")

    reading = usage_tables.assemble(name, rows, language)
    usage_tables.warn_of_findings(name, reading, skip=[SUSPECT])
    held = set(zip(reading.usages["lemma"], reading.usages["id"], strict=True))
    usable = [j for j in judgments if {j[:2], (j[0], j[2])} <= held and math.isfinite(j[4])]
    if len(usable) < len(judgments):
        lost = count(len(judgments) - len(usable), "judgment")
        warn(f"{name}: left out {lost} with no value, or of a usage that was left out.")
    scores = _scores(folder, reading.usages)
    return Benchmark(
        name,
        reading.usages,
        pd.DataFrame(usable, columns=JUDGMENT_COLUMNS),
        pd.DataFrame([c for c in clusters if c[:2] in held], columns=CLUSTER_COLUMNS),
        scores["graded"].dropna().rename("gold"),
        scores["binary"].dropna().astype(int),
        reading.findings,
        _note(folder),
        scores["compare"].dropna(),
    )


def file_names(lemmas: list[str]) -> dict[str, str]:
    """A name for each lemma that is safe and distinct on any file system."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for lemma in lemmas:
        name = re.sub(r"[^\w-]", "_", lemma)[:60]
        while name.casefold() in taken or _WINDOWS_DEVICE.fullmatch(name):
            name += "_"
        names[lemma] = name
        taken.add(name.casefold())
    return names


def _write(path: Path, table: pd.DataFrame) -> None:
    lines = [table.columns, *table.itertuples(index=False)]
    cells = ([re.sub(r"[\t\r\n]", " ", str(cell)) for cell in line] for line in lines)
    write_text(path, "".join("\t".join(line) + "\n" for line in cells))


def _uses_table(usages: pd.DataFrame) -> pd.DataFrame:
    contexts = usages["context"].map(guard)
    shift = (contexts != usages["context"]).astype(int)
    start, end = ((usages[name] + shift).astype(str) for name in ("start", "end"))
    labels = usages.reindex(columns=["lemma", "pos", "date", "period", "id"]).astype(object)
    labels = labels.fillna(_EMPTY).astype(str).replace("", _EMPTY).map(guard)
    return labels.rename(columns={"period": "grouping", "id": "identifier"}).assign(
        description=shift.map({0: _EMPTY, 1: GUARD_COLUMN}),
        context=contexts,
        indexes_target_token=start + ":" + end,
        indexes_target_sentence="0:" + contexts.str.len().astype(str),
    )


def write_wug(benchmark: Benchmark, folder: str | Path) -> None:
    """Write unquoted, tab-separated files, as DURel and other tools expect. Tabs become spaces.

    Examples
    --------
    >>> write_wug(benchmark, "copy")
    >>> len(lscnb.load_benchmark("copy").usages) == len(benchmark.usages)
    True
    """
    folder = Path(folder)
    for lemma, name in file_names(list(benchmark.usages["lemma"].unique())).items():
        usages, judgments, clusters = (
            table[table["lemma"] == lemma]
            for table in (benchmark.usages, benchmark.judgments, benchmark.clusters)
        )
        _write(folder / "data" / name / "uses.csv", _uses_table(usages))
        if len(judgments):
            table = judgments[JUDGMENT_COLUMNS[1:]].assign(comment=_EMPTY, lemma=lemma)
            _write(folder / "data" / name / "judgments.csv", table.map(guard))
        if len(clusters):
            table = clusters[["id", "cluster"]].rename(columns={"id": "identifier"})
            _write(folder / "clusters" / "opt" / f"{name}.csv", table.map(guard))
    if len(benchmark.gold):
        scores = pd.DataFrame({"change_graded": benchmark.gold, "change_binary": benchmark.binary})
        scores = scores.rename_axis("lemma").reset_index()
        _write(folder / "stats" / "opt" / "stats_groupings.csv", scores.map(guard))
    if benchmark.note:
        write_text(folder / "COPY.txt", benchmark.note + "\n")
