"""Picks from sorted usages: concordances, earliest attestations and typical quotations."""

import pandas as pd

from lscnb.corpus.sources import find_column, source_columns
from lscnb.data.dates import parse_all
from lscnb.data.words import tokenise
from lscnb.discovery.findings import most_typical
from lscnb.discovery.induction import OTHER
from lscnb.errors import unknown
from lscnb.workbench.checking import as_read
from lscnb.workbench.labels import in_labelling_order

ORDERS = ("least certain", "date", "left word", "right word")
SURE = 0.8  # a round figure; below this confidence, a quotation is marked as doubtful


def _in_order_of_time(usages: pd.DataFrame) -> pd.DataFrame:
    """By date, where that is known, and not only by period."""
    dates = usages[find_column(usages, "date", "period")].astype(str)
    distinct = list(dates.unique())
    times = parse_all(distinct, day_first=True) or parse_all(distinct, day_first=False) or {}
    rank_of = {date: rank for rank, date in enumerate(sorted(times, key=times.__getitem__))}
    keys = usages[["period"]].assign(date=dates.map(rank_of)).reset_index(drop=True)
    return usages.iloc[keys.sort_values(["period", "date"], kind="stable").index]


def concordance(usages: pd.DataFrame, search: str = "", order: str = "date") -> pd.DataFrame:
    """Those of the usages whose sentence or source holds `search`, in an order.

    The order is "date", "left word", "right word" or "least certain".

    Examples
    --------
    >>> table = pd.DataFrame({"word": "car", "year": 1900, "text": ["A tram car.", "A motor car."]})
    >>> concordance(lscnb.read_usages(table), order="left word")["context"].tolist()
    ['A motor car.', 'A tram car.']
    """
    if order not in ORDERS:
        raise unknown("order", order, ORDERS)
    searched = usages[["context", *source_columns(usages)]].astype(str)
    has_it = searched.apply(lambda column: column.str.contains(search, case=False, regex=False))
    usages = usages[has_it.any(axis=1)]
    spans = usages[["context", "start", "end"]].to_numpy()
    if order == "least certain":
        return in_labelling_order(usages)
    if order == "left word":
        keys = [tokenise(text[:start])[::-1] for text, start, _ in spans]
    elif order == "right word":
        keys = [tokenise(text[end:]) for text, _, end in spans]
    else:
        return _in_order_of_time(usages)
    return usages.iloc[sorted(range(len(usages)), key=keys.__getitem__)]


def cited(usages: pd.DataFrame) -> pd.DataFrame:
    """Only the columns that a reader needs: the sense, the source and the sentence."""
    present = [find_column(usages, name) for name in ("sense", "confidence", "doubt", "place")]
    *about, place = present
    columns = [*about, *source_columns(usages), place, "context", "start", "end"]
    return usages[[column for column in columns if column]]


def _doubts(is_sure: pd.Series) -> pd.Series:
    return is_sure.map({True: "", False: "doubtful"})


def earliest(usages: pd.DataFrame, number: int = 3, confidence: float = SURE) -> pd.DataFrame:
    """The first sure usages of each sense, and any earlier ones, whose `doubt` is "doubtful".

    Examples
    --------
    >>> usages = pd.DataFrame({"period": [1850, 1900, 1910], "confidence": [0.5, 0.9, 1.0]})
    >>> earliest(usages.assign(lemma="car", sense="motor"), 1)[["period", "doubt"]].values.tolist()
    [[1850, 'doubtful'], [1900, '']]
    """
    usages = as_read(usages)
    usages = _in_order_of_time(usages[usages["sense"] != OTHER])
    is_sure = usages["confidence"] >= confidence
    by_sense = is_sure.groupby([usages["lemma"], usages["sense"]])
    is_early = by_sense.cumsum() - is_sure < by_sense.transform("sum").clip(upper=number)
    usages = usages.assign(doubt=_doubts(is_sure))
    first = usages[is_early | (by_sense.cumcount() < number)]
    return first.sort_values(["lemma", "sense"], kind="stable")


def typical(usages: pd.DataFrame, number: int = 2) -> pd.DataFrame:
    """Whole, typical sentences of each sense in each period. Labels are hard, and come last."""
    usages = as_read(usages)
    usages = usages[(usages["sense"] != OTHER) & (usages["confidence"] > 0.5)]
    merit = usages.get("typicality", 0) + usages["confidence"] - usages["labelled"] / 2
    usages = usages.assign(typicality=merit, doubt=_doubts(usages["confidence"] >= SURE))
    return most_typical(usages, ["lemma", "sense", "period"], number)
