"""Lays cells out as the papers do: a column per benchmark, and ours above the published value."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from lscnb.embedding.models import DOWNLOAD_ADVICE, SENSE_ENCODERS
from lscnb.errors import NotApplicable
from lscnb.papers.benchmarks.catalogue import CHOSEN_ON
from lscnb.papers.evaluation.layer_choice import LAST_FOUR
from lscnb.papers.evaluation.published import averages
from lscnb.papers.evaluation.results import NOT_RUN, REDUCED, STORED, Result, described, finished
from lscnb.plots.style import label

STORED_MARK, NOTHING = "†", "–"
TUNED = f"Training choices used {' '.join(CHOSEN_ON)}."
SINGLE_LAYERS = (
    "The best is chosen among combinations only. Single layers are left out, so the last layer "
    "alone can be better."
)


def number(value: float, signed: bool = False) -> str:
    if pd.isna(value):
        return NOTHING
    return f"{round(value, 3) + 0:{'+' if signed else ''}.3f}"


def _ours(cell: Any) -> str:
    if cell.status == NOT_RUN:
        return NOT_RUN
    text = "undefined" if pd.isna(cell.value) else number(cell.value)
    return text + STORED_MARK * (cell.status == STORED)


def _lines(group: pd.DataFrame) -> Iterator[dict[str, str]]:
    cells, means = list(group.itertuples()), list(averages(group).itertuples())
    line = {"source": "ours"} | {cell.benchmark: _ours(cell) for cell in cells}
    if group["value"].notna().any() or not group["model"].str.startswith("sota").all():
        yield line | {
            k: v for m in means for k, v in (("average", number(m.value)), ("over", m.covers))
        }
    for source in ("published", "difference"):
        if group[source].notna().any():
            values = {c.benchmark: getattr(c, source) for c in cells}
            values["average"] = getattr(means[0], source) if means else math.nan
            yield {"source": source} | {
                k: number(v, source == "difference") for k, v in values.items()
            }


def grid(
    cells: pd.DataFrame, rows: Sequence[str], extra: pd.DataFrame | None = None
) -> pd.DataFrame:
    """For each value of `rows`: ours, the published value and the difference, by benchmark.

    `extra` holds further published cells, which follow the rows of their measure.

    Examples
    --------
    >>> grid(cells, ["measure"])
      measure source    toy
    0     APD   ours  1.000
    1     PRT   ours  0.800
    """
    benchmarks = list(cells["benchmark"].unique())
    if extra is not None:
        wanted = extra["benchmark"].isin(benchmarks) & extra["measure"].isin(cells["measure"])
        cells = pd.concat([cells, extra[wanted]], ignore_index=True)
    order = {name: {value: n for n, value in enumerate(cells[name].unique())} for name in rows}
    cells = cells.sort_values(list(rows), key=lambda column: column.map(order[column.name]))
    lines = [
        dict(zip(rows, map(label, key), strict=True)) | line
        for key, group in cells.groupby(list(rows), sort=False)
        for line in _lines(group)
    ]
    columns = [*rows, "source", *benchmarks, *(["average", "over"] if len(benchmarks) > 1 else [])]
    return pd.DataFrame(lines).reindex(columns=columns).fillna(NOTHING)


def by_layer(cells: pd.DataFrame) -> pd.DataFrame:
    """Table 4, turned so that the layers run across: only what ran, and the averages."""
    cells = cells[cells["status"] != NOT_RUN]
    if cells.empty:
        raise NotApplicable("no selected benchmark and model gave a result")
    means = averages(cells)
    means = means[means["covers"].str.contains(" ")]
    means = means.assign(benchmark="average", status="")
    lines = []
    for key, group in pd.concat([cells, means]).groupby(
        ["measure", "model", "benchmark"], sort=False
    ):
        head = dict(zip(["measure", "model", "benchmark"], map(label, key), strict=True))
        over = {"over": group["covers"].iloc[0]} if head["benchmark"] == "average" else {}
        ours = {cell.layers: _ours(cell) for cell in group.itertuples()}
        lines.append(head | {"source": "ours"} | ours | over)
        if group["published"].notna().any():
            values = dict(zip(group["layers"], group["published"].map(number), strict=True))
            lines.append(head | {"source": "published"} | values)
    order = {label(measure): n for n, measure in enumerate(cells["measure"].unique())}
    table = pd.DataFrame(lines).fillna(NOTHING)
    return table.sort_values("measure", key=lambda column: column.map(order), kind="stable")


def cell_notes(cells: pd.DataFrame) -> list[str]:
    """What a reader of these cells must be told: stored values, gaps and their reasons, copies.

    Examples
    --------
    >>> cell_notes(cells.assign(status="not run", reason="no connection"))
    ['Not run (BERT on toy): no connection.']
    >>> cell_notes(cells.assign(model="sense-base"))
    ['Trained for lscnb, and not in the paper: sense-base. Training choices used en no12 no23.']
    """
    notes = []
    if ours := [model for model in SENSE_ENCODERS if model in set(cells["model"])]:
        notes.append(f"Trained for lscnb, and not in the paper: {', '.join(ours)}. {TUNED}")
    if "layers" in cells and cells["layers"].eq(LAST_FOUR).any():
        notes.append(SINGLE_LAYERS)
    if (cells["status"] == STORED).any():
        notes.append(f"{STORED_MARK} Stored by an earlier run, and not computed by this one.")
    for reason, group in cells[cells["status"] == NOT_RUN].groupby("reason", sort=False):
        pairs = group[["model", "benchmark"]].drop_duplicates()
        by_model = pairs.groupby("model", sort=False)["benchmark"]
        which = "; ".join(f"{label(model)} on {' '.join(group)}" for model, group in by_model)
        notes.append(f"Not run ({which}): {reason.removesuffix(DOWNLOAD_ADVICE)}.")
    if others := " ".join(cells["benchmark"][cells["other_words"]].unique()):
        notes.append(
            f"Scored on other words than the paper's, so not in the averages here: {others}."
        )
    return notes + footnotes(cells[cells["status"] != NOT_RUN])


def footnotes(cells: pd.DataFrame | Sequence[Result]) -> list[str]:
    """Each line of the results' footnotes once. That on precision says where it applies."""
    cells = cells if isinstance(cells, pd.DataFrame) else described(cells)
    lines = cells.assign(footnote=cells["footnote"].str.split("\n")).explode("footnote")
    notes = [note for note in lines["footnote"].unique() if note and note != REDUCED]
    reduced = lines[lines["footnote"] == REDUCED].groupby("model", sort=False)["benchmark"]
    where = "; ".join(f"{label(model)} on {' '.join(group.unique())}" for model, group in reduced)
    return [*notes, f"{REDUCED[:-1]}: {where}."] if where else notes


def coverage(results: Iterable[Result]) -> str:
    """A note on which results an average is over."""
    models: dict[str, dict[str, None]] = {}
    for result, _ in finished(results):
        models.setdefault(result.model, {})[result.benchmark] = None
    over = "; ".join(f"{label(model)} on {' '.join(group)}" for model, group in models.items())
    return f"Over {over}."


def average_notes(results: Sequence[Result]) -> list[str]:
    """Which results an average is over, and their footnotes."""
    return [coverage(results), *footnotes(results)]


def two_sources(
    ours: pd.DataFrame, published: pd.DataFrame, keys: list[str], stored: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Each of our rows, followed by those with its keys: a `stored` study's, and the published.

    Examples
    --------
    >>> ours = pd.DataFrame({"texts": ["all"], "r@1": [0.3]})
    >>> two_sources(ours, ours.assign(**{"r@1": 0.4}), ["texts"])
      texts     source  r@1
    0   all       ours  0.3
    0   all  published  0.4
    """
    sources = {"ours": ours, f"stored study{STORED_MARK}": stored, "published": published}
    both = pd.concat(
        ours[keys].merge(table).assign(source=source)
        for source, table in sources.items()
        if table is not None
    )
    whole = ours.select_dtypes("integer").columns
    both = both.sort_index(kind="stable").astype(dict.fromkeys(whole, "Int64"))
    return both[[*keys, "source", *ours.columns.drop(keys)]]


def by_benchmark(table: pd.DataFrame, *, intervals: bool = False) -> pd.DataFrame:
    """Rows of system, benchmark and value become a row per system and a column per benchmark.

    Examples
    --------
    >>> values = {"system": ["a"], "benchmark": "en", "value": 0.5, "low": 0.25, "high": 0.75}
    >>> by_benchmark(pd.DataFrame(values), intervals=True)["en"].tolist()
    ['0.500 [0.25, 0.75]']
    """
    texts = table["value"].map(number)
    if intervals:
        ranges = [f" [{low:.2f}, {high:.2f}]" for low, high in table[["low", "high"]].to_numpy()]
        texts += pd.Series(ranges, table.index).where(table["low"].notna(), "")
    keys = [column for column in ("system", "source") if column in table]
    wide = table.assign(text=texts).pivot_table("text", keys, "benchmark", "first", sort=False)
    return wide.fillna(NOTHING).rename_axis(columns=None).reset_index()
