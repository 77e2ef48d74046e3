"""Opens the texts that the page names or uploads, and says what was read."""

import re
from pathlib import Path, PureWindowsPath
from typing import Any

import pandas as pd

from lscnb.corpus.choices import in_periods
from lscnb.corpus.documents import Corpus
from lscnb.corpus.index import open_index
from lscnb.corpus.language import with_language
from lscnb.corpus.opening import holds_usages
from lscnb.corpus.reader import read_corpus
from lscnb.data.usages import COLUMNS
from lscnb.discovery.settings import Settings
from lscnb.errors import LscnbError, count
from lscnb.files import keeping
from lscnb.study.own_texts import OwnTexts
from lscnb.study.params import Params, check_params, run_name
from lscnb.study.session import make_study
from lscnb.workbench.library import Library

LARGEST_UPLOAD = 2 * 10**9  # bytes; a larger file is quicker to name by its path
SHOWN_DOCUMENTS = 8


def chosen_params(first: Params, choice: dict[str, Any]) -> Params:
    """Other texts have other sheets, and none of the first texts' settings."""
    source = str(choice.get("source") or "").strip().strip("\"'")
    values = first.model_dump()
    if source and source != (first.corpus or first.usages):
        values = first.model_dump(
            include={
                "out",
                "models",
                "device",
                "precision",
                "seed",
                "reader",
                "candidates",
                "usages_per_period",
                "min_frequency",
            }
        )
        values["name"] = run_name(source)
        if first.out and (first.corpus or first.usages):
            values["out"] = str(first.folder / values["name"])
    if "columns" in choice:
        roles = {role: header for role, header in choice["columns"].items() if header}
        spans = choice["periods"].replace(",", " ").split()
        is_length = len(spans) == 1 and spans[0].isdigit()
        values |= {
            "columns": [f"{role}={header}" for role, header in roles.items()],
            "language": choice["language"].strip() or None,
            "periods": [] if is_length else spans,
            "period_years": int(spans[0]) if is_length else None,
        }
    if source and not (values.get("corpus") or values.get("usages")):
        reading = check_params(values, "The texts").reading_options
        values["usages" if holds_usages(source, **reading) else "corpus"] = source
    return check_params(values, "The texts")


def _as_corpus(usages: pd.DataFrame) -> Corpus:
    """A table of usages is explored as a corpus of its sentences."""
    rows = usages.drop_duplicates(["context", "period"])
    about = rows.drop(columns=[*COLUMNS, "sense", "date", "year", "language"], errors="ignore")
    table = about.assign(text=rows["context"], date=rows["period"].astype(str))
    language = usages["language"].iloc[0] if "language" in usages else None
    return in_periods(with_language(read_corpus(table, language=language)), None)


def open_library(params: Params) -> Library:
    own = OwnTexts(make_study("explore", params, tracked=False), fingerprinted=False)
    texts = own.selected()
    corpus = texts if isinstance(texts, Corpus) else _as_corpus(texts)
    settings = {key: value for key, value in own.settings(corpus).items() if hasattr(Settings, key)}
    return Library(open_index(corpus), own.empty_workbench(corpus), Settings(**settings))


def describe(library: Library, params: Params) -> dict[str, Any]:
    corpus, documents = library.index.corpus, library.documents
    sizes = documents.groupby("period", observed=True)["words"].agg(documents="size", words="sum")
    shown = documents.iloc[:: max(1, len(documents) // SHOWN_DOCUMENTS)].drop(
        columns=["period", "year"]
    )
    words = count(documents["words"].sum(), "word")
    return {
        "source": params.corpus or params.usages,
        "name": corpus.name,
        "size": f"{count(len(documents), 'document')} and {words}",
        "dates": f"Dates are from {corpus.dated_by}.",
        "language": corpus.language or "",
        "periods": library.index.periods,
        "hasYears": bool(documents["year"].notna().all()),
        "sizes": as_rows(sizes.reset_index()),
        "documents": as_rows(shown.iloc[:SHOWN_DOCUMENTS, :7]),
        "roles": corpus.roles,
        "headers": list(dict.fromkeys([*corpus.roles.values(), *corpus.documents.columns[4:]])),
        "columns": library.columns,
        "folder": str(params.folder),
    }


def as_rows(table: pd.DataFrame) -> list[list[str]]:
    """The header, and then the rows."""
    cells = table.astype(object).map(
        lambda cell: f"{cell:,}" if isinstance(cell, int) else str(cell)
    )
    return [list(map(str, table)), *cells.to_numpy().tolist()]


def receive(folder: Path, name: str, offset: int, size: int, content: bytes) -> Path:
    """One piece of an upload. The file appears when it is whole, and an earlier one is kept."""
    if size > LARGEST_UPLOAD:
        raise LscnbError(f"{name} is over {LARGEST_UPLOAD // 10**9} GB. Type its path instead.")
    path = folder / "uploads" / re.sub(r"^\.+", "_", PureWindowsPath(name).name or "texts")
    partial = path.with_name(f".{path.name}.partial")
    path.parent.mkdir(parents=True, exist_ok=True)
    with partial.open("ab" if offset else "wb") as file:
        file.write(content)
    if offset + len(content) >= size:
        with keeping.locked(path):
            if path.exists() and path.read_bytes() != partial.read_bytes():
                keeping.set_aside(path)
            partial.replace(path)
    return path
