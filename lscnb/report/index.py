"""The index page of the tracked figures and tables."""

import csv
import json
from pathlib import Path
from typing import TypeVar

import pandas as pd

from lscnb.cache import write_text
from lscnb.papers.evaluation.published import count_matches
from lscnb.report.markup import markdown_text, table_text, to_markdown
from lscnb.report.origins import without_origins

T = TypeVar("T")

_INTRODUCTION = """# Tables and figures

`lscnb run paper` writes this page and all that it lists. [Results](../docs/results.md) discusses
them. Each table is also here as CSV and LaTeX, and each figure as PDF. All are drawn from
[the store](store), and [results.csv](results.csv) lists every computed cell of the first paper.
"""
_ONE_WORD = ("projection-", "sense-shares-", "usage-graphs-")  # many, so linked and not shown
_GROUPS = {
    ("periti-", "layer-"): "Periti and Tahmasebi (2024)",
    ("hellrich-",): "Hellrich and Hahn (2016)",
    _ONE_WORD: "Each benchmark's most changed word",
    ("",): "Further results",
}


def _read(path: Path) -> dict:
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def figure_file(folder: Path, name: str) -> Path | None:
    """A figure is a picture, or a live graph."""
    paths = (folder / f"{name}.{ending}" for ending in ("png", "html"))
    return next((path for path in paths if path.exists()), None)


def read_captions(folder: Path) -> dict[str, str]:
    """Any notes on a figure follow its caption, each on a line of its own."""
    captions = _read(folder / "store" / "captions.json")
    return {name: text for name, text in captions.items() if figure_file(folder, name)}


def list_figure(folder: Path, name: str, caption: str) -> None:
    captions = read_captions(folder) | {name: caption}
    write_text(folder / "store" / "captions.json", json.dumps(captions, indent=1, sort_keys=True))


def read_tables(folder: Path) -> dict[str, tuple[pd.DataFrame, str, list[str]]]:
    """Give each tracked table as it was shown, with its caption and notes."""
    tables = {}
    for name, entry in _read(folder / "store" / "tables.json").items():
        header, *rows = (line.split("\t") for line in entry["rows"])
        tables[name] = pd.DataFrame(rows, columns=header), entry["caption"], entry["notes"]
    return tables


def list_table(
    folder: Path, name: str, table: pd.DataFrame, caption: str, notes: list[str]
) -> None:
    header, rows, _ = table_text(table)
    entry = {"caption": caption, "notes": notes, "rows": list(map("\t".join, [header, *rows]))}
    path = folder / "store" / "tables.json"
    write_text(path, json.dumps(_read(path) | {name: entry}, indent=1, sort_keys=True))


def _matches(folder: Path) -> str:
    table_1 = folder / "tables" / "periti-table-1.csv"
    cells = csv.DictReader(table_1.read_text("utf-8").splitlines() if table_1.exists() else [])
    on_other_words = {cell["benchmark"] for cell in cells if cell.get("other_words") == "True"}
    caption = "The first paper's cells, without its averages, and how near ours come."
    return to_markdown(count_matches(folder / "results.csv", on_other_words), caption)


def _figure(path: Path, caption: str) -> str:
    caption = markdown_text(" ".join(without_origins(caption.split("\n"))))
    if path.name.startswith(_ONE_WORD) or path.suffix != ".png":
        return f"- [{path.stem}]({path.name}): {caption}"
    return f"\n![{path.stem}]({path.name})\n\n{caption}"


def _place(name: str) -> tuple[bool, str]:
    """A paper's tables come before its figures, but those of the layers follow Table 4."""
    stem = Path(name).stem.replace("layer-", "periti-table-4-")
    return "-figure-" in stem, stem


def grouped(entries: dict[str, T]) -> dict[str, list[T]]:
    """Entries by the name of their file become lists by the title of their part."""
    waiting, groups = {name: entries[name] for name in sorted(entries, key=_place)}, {}
    for prefixes, title in _GROUPS.items():
        if listed := [waiting.pop(name) for name in list(waiting) if name.startswith(prefixes)]:
            groups[title] = listed
    return groups


def write_index(folder: Path) -> None:
    entries = {
        name: f"- [{markdown_text(caption)}](tables/{name}.md)"
        for name, (_, caption, _) in read_tables(folder).items()
    }
    for name, caption in read_captions(folder).items():
        if path := figure_file(folder, name):
            entries[path.name] = _figure(path, caption)
    lines = [_INTRODUCTION]
    if (folder / "results.csv").exists():
        lines += ["## Matches\n", _matches(folder)]
    for title, listed in grouped(entries).items():
        lines += [f"## {title}\n", *listed, ""]
    path = folder / "README.md"
    is_users = path.exists() and "`lscnb run paper` writes" not in path.read_text(
        "utf-8", "replace"
    )
    write_text(folder / "index.md" if is_users else path, "\n".join(lines))
