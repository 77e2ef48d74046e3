"""Picks from a word's usages: concordances, earliest attestations and typical quotations."""

import pandas as pd

from lscnb.corpus.sources import find_column, source_columns
from lscnb.corpus.usages import language_of
from lscnb.discovery.findings import most_typical
from lscnb.errors import unknown
from lscnb.senses.marks import NO_SENSE
from lscnb.senses.table import BY_ASSISTANT, BY_CHECK, BY_LABEL
from lscnb.text.dates import parse_all
from lscnb.text.languages import sort_keys
from lscnb.text.words import tokenise

ORDERS = ("date", "left word", "right word")
FIRST, TYPICAL = "a first use", "typical"
FIRST_USES, TYPICAL_USES = 3, 2  # of each sense; and of each sense in each period
MANY_READ = 10  # usages of a period


def in_order_of_time(usages: pd.DataFrame) -> pd.DataFrame:
    """Sort by date, where that is known, and not only by period."""
    dates = usages[find_column(usages, "date", "period")].astype(str)
    distinct = list(dates.unique())
    times = parse_all(distinct, day_first=True) or parse_all(distinct, day_first=False) or {}
    rank_of = {date: rank for rank, date in enumerate(sorted(times, key=times.__getitem__))}
    keys = usages[["period"]].assign(date=dates.map(rank_of)).reset_index(drop=True)
    return usages.iloc[keys.sort_values(["date", "period"], kind="stable").index]


def concordance(usages: pd.DataFrame, order: str = "date") -> pd.DataFrame:
    """Sort usages by "date", "left word" or "right word", as their language sorts.

    Examples
    --------
    >>> table = pd.DataFrame({"word": "car", "year": 1900, "text": ["A tram car.", "A motor car."]})
    >>> concordance(lscnb.read_usages(table), order="left word")["context"].tolist()
    ['A motor car.', 'A tram car.']
    """
    if order not in ORDERS:
        raise unknown("order", order, ORDERS)
    if order == "date":
        return in_order_of_time(usages)
    spans = usages[["context", "start", "end"]].to_numpy()
    sides = [
        tokenise(t[:a])[::-1] if order == "left word" else tokenise(t[b:]) for t, a, b in spans
    ]
    keys = sort_keys([" ".join(words) for words in sides], language_of(usages))
    return usages.iloc[sorted(range(len(usages)), key=keys.__getitem__)]


def with_reading_notes(usages: pd.DataFrame) -> pd.DataFrame:
    """Add a `note` to each usage whose sense nobody has confirmed by reading it."""
    is_read = usages.get("decided_by", pd.Series("", usages.index)).isin(["label", "check"])
    return usages.assign(note=is_read.map({True: "", False: "not read"}))


def quotations(usages: pd.DataFrame, *, is_whole: bool = True) -> pd.DataFrame:
    """Pick each sense's typical usages in each period, and its first ones if `is_whole`.

    A usage that nobody has read is not taken from a period where many were read, and none of those
    has its sense.
    """
    is_fairly_read = usages["decided_by"].isin([BY_CHECK, BY_ASSISTANT])  # labels are chosen
    is_read = is_fairly_read | (usages["decided_by"] == BY_LABEL)
    read_in_period = is_fairly_read.groupby(usages["period"], observed=True).transform("sum")
    is_seen = is_read.groupby([usages["sense"], usages["period"]], observed=True).transform("any")
    is_present = is_seen | (read_in_period < MANY_READ)
    usages = usages[is_present & ~usages["sense"].isin(NO_SENSE) & ~usages["is_reprint"]]
    usages = in_order_of_time(with_reading_notes(usages))
    usages = usages.drop_duplicates(["sense", "context"])  # a sentence may have the word twice
    merit = usages["typicality"] + usages["confidence"] + (usages["note"] == "") / 4
    typical = most_typical(usages.assign(typicality=merit), ["sense", "period"], TYPICAL_USES)
    is_first = (usages.groupby("sense").cumcount() < FIRST_USES) & is_whole
    chosen = usages.assign(quoted_as=is_first.map({True: FIRST, False: TYPICAL}))
    chosen = chosen[is_first | usages.index.isin(typical.index)]
    chosen = chosen.sort_values("quoted_as", kind="stable").drop_duplicates("context")
    return chosen.sort_values("sense", kind="stable")


def cited(usages: pd.DataFrame) -> pd.DataFrame:
    """Keep only the columns that a reader needs: the sense, the source and the sentence."""
    columns = [
        "sense",
        "quoted_as",
        "note",
        *source_columns(usages),
        "chapter",
        "context",
        "start",
        "end",
    ]
    return usages[[column for column in columns if column in usages]]
