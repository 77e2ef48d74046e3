"""Which column of a table names its authors."""

import re

import pandas as pd

from lscnb.errors import LscnbError

AUTHOR_NAMES = "author authors writer speaker speaker_name rep_name creator byline artist username"

# Not a comma, which stands within a name such as "Renn, Tobias".
_BETWEEN_AUTHORS = re.compile(r"\s*[;|]\s*|\s+(?:and|&)\s+")


def listed_authors(cell: str) -> list[str]:
    return _BETWEEN_AUTHORS.split(cell)


def _by_plain_name(table: pd.DataFrame) -> dict[str, str]:
    return {str(column).casefold().replace(" ", "_"): column for column in table}


def author_column(name: str, table: pd.DataFrame, header: str | None) -> str | None:
    """The column that has this header, or else a usual one."""
    columns = _by_plain_name(table)
    wanted = [header.casefold().replace(" ", "_")] if header else AUTHOR_NAMES.split()
    found = next((columns[plain] for plain in wanted if plain in columns), None)
    if header and not found:
        raise LscnbError(f"{name} has no column {header!r} with authors in it.")
    return found


def with_authors(name: str, table: pd.DataFrame, header: str | None) -> pd.DataFrame:
    """Copy the `author_column` to the column `author`."""
    found = author_column(name, table, header)
    if not found or found.casefold() == "author":
        return table
    return table.assign(**{_by_plain_name(table).get("author", "author"): table[found]})
