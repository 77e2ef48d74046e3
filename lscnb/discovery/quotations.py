"""Picks from sorted usages: concordances, earliest attestations, and the sorting's accuracy."""

import pandas as pd
from scipy.stats import binomtest

from lscnb.data.words import tokenise
from lscnb.discovery.findings import source_columns
from lscnb.discovery.induction import OTHER
from lscnb.discovery.texts import find_column
from lscnb.errors import unknown

ORDERS = ("least certain", "date", "left word", "right word")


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
        return usages.sort_values(["labelled", "confidence"], kind="stable")
    if order == "left word":
        keys = [tokenise(text[:start])[::-1] for text, start, _ in spans]
    elif order == "right word":
        keys = [tokenise(text[end:]) for text, _, end in spans]
    else:
        return usages.sort_values("period", kind="stable")
    return usages.iloc[sorted(range(len(usages)), key=keys.__getitem__)]


def cited(usages: pd.DataFrame) -> pd.DataFrame:
    """Only the columns that a reader needs: the sense, the source and the sentence.

    Examples
    --------
    >>> list(cited(benchmark.usages[["lemma", "period", "id", "context", "start", "end"]]))
    ['period', 'id', 'context', 'start', 'end']
    """
    present = [find_column(usages, name) for name in ("sense", "confidence", "place")]
    sense, confidence, place = present
    columns = [sense, confidence, *source_columns(usages), place, "context", "start", "end"]
    return usages[[column for column in columns if column]]


def earliest(usages: pd.DataFrame, number: int = 3, confidence: float = 0.8) -> pd.DataFrame:
    """The first usages of each sense that are sorted with some confidence, to read and confirm.

    Examples
    --------
    >>> usages = pd.DataFrame({"period": [1850, 1900, 1910], "confidence": [0.5, 0.9, 1.0]})
    >>> earliest(usages.assign(lemma="car", sense="motor"), 1)["period"].tolist()
    [1900]
    """
    sure = usages[(usages["confidence"] >= confidence) & (usages["sense"] != OTHER)]
    first = sure.sort_values("period", kind="stable").groupby(["lemma", "sense"]).head(number)
    return first.sort_values(["lemma", "sense"], kind="stable")


def sorting_accuracy(usages: pd.DataFrame) -> str:
    """In words, how often `assign_senses` gets a labelled usage right without its own label.

    Examples
    --------
    >>> usages = pd.DataFrame({"sense": list("aabb"), "check": list("aaba"), "labelled": True})
    >>> sorting_accuracy(usages)
    '3 of 4 labelled usages are sorted correctly when left out in turn
    (75%; 95% interval 30% to 95%).'
    """
    labelled = usages[usages["labelled"]]
    if labelled.empty:
        return "No usage is labelled, so the accuracy of the sorting is not known."
    right = int((labelled["sense"] == labelled["check"]).sum())
    low, high = binomtest(right, len(labelled)).proportion_ci(method="wilson")
    return (
        f"{right} of {len(labelled)} labelled usages are sorted correctly when left out in turn "
        f"({right / len(labelled):.0%}; 95% interval {low:.0%} to {high:.0%})."
    )
