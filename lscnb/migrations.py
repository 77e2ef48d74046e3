"""Brings what an earlier release stored to today's format."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from lscnb.errors import warn

_RENAMED_PARAMS = {"compare_by": "by", "limit_to": "where", "period_years": "periods"}
# Each with the default that it had.
_REMOVED_PARAMS = {"controls": None, "sense_present": 5, "sense_absent": 2}


def params(values: dict[str, Any]) -> dict[str, Any]:
    """Rename and drop the params of format 1, wherever they are given."""
    values = dict(values)
    for old, new in _RENAMED_PARAMS.items():
        if (value := values.pop(old, None)) not in (None, "", [], "null"):
            values[new] = value
    for name, default in _REMOVED_PARAMS.items():
        if str(values.pop(name, default)) != str(default) and default:
            warn(f"The param {name} is no longer used. Remove it.")
    return values


def sheet(table: pd.DataFrame, cell: str) -> pd.DataFrame:
    """Read a sheet from before format 5. Before format 4, its rows have no version."""
    if table.empty:
        return table
    is_old = table["version"] == ""
    if {"reader", "suggestion"} <= {*table}:  # 0.4.0 listed the params' examples among the labels
        is_listed = table["reader"] == "the examples in the params"
        table.loc[is_listed & (table[cell] == table["suggestion"]), cell] = ""
        table.loc[is_listed, "reader"] = ""
    if cell == "pinned":  # all rows were pins
        table["pinned"] = table["pinned"].mask(is_old & (table["key"] == ""), "yes")
    if cell == "name":  # format 2 repeats a name in `sense`
        is_name = (table["name"] == "") & ~table["sense"].str.fullmatch(r"\d*")
        table["name"] = table["name"].mask(is_name, table["sense"])
        table["hint"] = table["hint"].str.replace("; near.*", "", regex=True)
    return table


def store_entry(path: Path) -> dict[str, Any]:
    """Read a result of store format 1, which had a CSV and a JSON file for each."""
    old = json.loads(path.read_text(encoding="utf-8"))
    return {
        "kind": old["key"]["kind"],
        "settings": old["key"]["settings"],
        **{name: old[name] for name in ("provenance", "saved", "text_columns")},
        "csv": path.with_suffix(".csv").read_bytes().decode().removesuffix("\n").split("\n"),
    }


def manifest(content: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Read a manifest of format 1. Release 0.1.0 listed no files, so all of its outputs count."""
    if content.get("format", 1) != 1 or not content:
        return content
    outputs = [
        path
        for name in ("tables", "figures", "graphs", "records")
        for path in folder.glob(f"{name}/*")
    ]
    unlisted = [path.relative_to(folder).as_posix() for path in outputs if path.is_file()]
    files = content.get("files") or {
        "": [*unlisted, *(f"{stem}.ipynb" for stem in content["steps"])]
    }
    return content | {"params": params(content["params"]), "files": files}
