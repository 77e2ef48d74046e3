"""Filters on a word's usages, and rules: a filter with the sense that its usages have or lack."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from lscnb.corpus.choices import has_value
from lscnb.corpus.index import Index
from lscnb.corpus.search import find, written_forms
from lscnb.corpus.sources import column_named
from lscnb.errors import LscnbError, unknown

COLUMN = "column:"  # before the name of a column of metadata, which could be any word
Filters = Mapping[str, Any]


def _within_years(index: Index, name: str, value: Any) -> pd.Series:
    try:
        year = int(value)
    except ValueError:
        raise LscnbError(f"{value!r} is not a year.") from None
    times, dates = index.corpus.times(), index.documents["date"]
    if name == "first_year":
        return dates.isin([date for date, when in times.items() if when.year >= year])
    return dates.isin([date for date, when in times.items() if when.last_year <= year])


def matching(index: Index, hits: pd.DataFrame, filters: Filters) -> pd.Series:
    """Mark the hits that pass all filters. `near` is a search that the sentence must match."""
    fits, documents = pd.Series(True, hits.index), index.documents
    for name, value in filters.items():
        if name == "near":
            fits &= hits["sentence"].isin(find(index, value)["sentence"])
        elif name == "form":
            fits &= written_forms(index, hits) == value.lower()
        elif name in ("first_year", "last_year"):
            fits &= _within_years(index, name, value).to_numpy()[hits["rank"]]
        elif name == "period" or name.startswith(COLUMN):
            cells = documents[column_named(documents, name.removeprefix(COLUMN))]
            fits &= has_value(cells, [str(value)]).to_numpy()[hits["rank"]]
        else:
            raise unknown("filter", name, ["near", "form", "first_year", "last_year", "period"])
    return fits


def describe_rule(filters: Filters, sense: str, never: bool) -> str:
    """Put a rule in words, such as "no usage up to 1889 is “motor car”"."""
    wordings = {"near": "with “{}” in its sentence", "form": "written “{}”", "period": "in {}"}
    wordings |= {"first_year": "from {}", "last_year": "up to {}"}
    parts = [
        wordings[name].format(value)
        if name in wordings
        else f"whose {name.removeprefix(COLUMN)} is {value}"
        for name, value in filters.items()
    ]
    return " ".join(["no usage" if never else "every usage", *parts, f"is “{sense}”"])
