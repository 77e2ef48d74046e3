"""Filters on a word's usages, and rules: a filter with the sense that its usages have or lack."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import pandas as pd

from lscnb.corpus.choices import has_value
from lscnb.corpus.index import Index
from lscnb.corpus.search import find, written_forms
from lscnb.corpus.sources import column_named
from lscnb.errors import LscnbError, muted, some, unknown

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


def _in_period(index: Index, name: str) -> pd.Series:
    """Mark the documents of a period, or of a span that is no longer one of the periods."""
    documents = index.documents
    if name not in index.periods:
        with muted(), suppress(LscnbError):
            return documents["id"].isin(index.corpus.in_periods([name]).documents["id"])
    return has_value(documents["period" if name in index.periods else "date"], [name])


def _documents_with(index: Index, name: str, value: Any) -> pd.Series:
    if name == "period":
        return _in_period(index, str(value))
    column = column_named(index.documents, name.removeprefix(COLUMN))
    return has_value(index.documents[column], [str(value)])


def matching(index: Index, hits: pd.DataFrame, filters: Filters) -> pd.Series:
    """Mark the hits that pass all filters. `near` is a search that the sentence must match."""
    fits = pd.Series(True, hits.index)
    for name, value in filters.items():
        if name == "near":
            fits &= hits["sentence"].isin(find(index, value)["sentence"])
        elif name == "form":
            fits &= written_forms(index, hits) == value.lower()
        elif name in ("first_year", "last_year"):
            fits &= _within_years(index, name, value).to_numpy()[hits["rank"]]
        elif name == "period" or name.startswith(COLUMN):
            fits &= _documents_with(index, name, value).to_numpy()[hits["rank"]]
        else:
            raise unknown("filter", name, ["near", "form", "first_year", "last_year", "period"])
    return fits


def unmet(index: Index, filters: Filters) -> list[str]:
    """List the filters whose column, value or period no text has any longer."""

    def is_met(name: str) -> bool:
        with suppress(LscnbError):
            return bool(_documents_with(index, name, filters[name]).any())
        return False

    return [n for n in filters if (n == "period" or n.startswith(COLUMN)) and not is_met(n)]


def likely_columns(index: Index, filters: Filters) -> list[str]:
    """List the columns that hold the value of the first unmet filter, as a renamed one would."""
    values = [str(filters[name]) for name in unmet(index, filters)[:1]]
    metadata = index.documents.drop(columns=["year", "period"]) if values else pd.DataFrame()
    return [str(name) for name, cells in metadata.items() if has_value(cells, values).any()]


def with_column(index: Index, filters: Filters, column: str) -> Filters:
    """Put a column in the place of the first unmet filter's."""
    if column not in (likely := likely_columns(index, filters)):
        hint = f"Choose from {some(likely)}." if likely else "Remove the rule, and make a new one."
        raise LscnbError(f"The column {column!r} cannot take the place of the rule's. {hint}")
    old = unmet(index, filters)[0]
    return {COLUMN + column if name == old else name: value for name, value in filters.items()}


def is_first_year(filters: Filters, never: bool) -> bool:
    """Say whether a rule only gives the year before which a sense does not occur."""
    return never and list(filters) == ["last_year"]


def supersedes(rule: Mapping[str, Any], old: Mapping[str, Any]) -> bool:
    """Say whether a new rule repeats an old one, or gives its sense another first year."""
    are_first_years = all(is_first_year(r["filters"], r["never"]) for r in (rule, old))
    return rule == old or (are_first_years and rule["sense"] == old["sense"])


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
