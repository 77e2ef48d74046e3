"""The share of each sense in a period or any other group, with an interval."""

import numpy as np
import pandas as pd

from lscnb.discovery.texts import documents_of, find_column
from lscnb.errors import unknown

Z = 1.959964  # for 95%


def _effective_size(hits: np.ndarray, sizes: np.ndarray) -> float:
    """How many independent usages these documents' usages are worth."""
    size, share = sizes.sum(), hits.sum() / sizes.sum()
    spread = ((hits - share * sizes) ** 2).sum()
    if spread < 1e-9:  # nothing shows how alike a document's usages are, so assume the worst
        return size**2 / (sizes**2).sum()
    variance = spread / size**2 * len(sizes) / (len(sizes) - 1) * (size - 1) / size
    return min(size, share * (1 - share) / variance)


def _wilson(share: float, size: float) -> tuple[float, float]:
    centre = (share + Z**2 / (2 * size)) / (1 + Z**2 / size)
    reach = Z * np.sqrt(share * (1 - share) / size + Z**2 / (4 * size**2)) / (1 + Z**2 / size)
    return max(0.0, min(share, centre - reach)), min(1.0, max(share, centre + reach))


def sense_shares(usages: pd.DataFrame, by: str = "period") -> pd.DataFrame:
    """A row per word, group and sense: its usages, its share, and a 95% interval of that.

    The interval is Wilson's, widened where the usages of one document go together.

    Examples
    --------
    >>> usages = pd.DataFrame({"lemma": "car", "id": range(4), "period": "1900"})
    >>> usages["sense"] = ["motor", "motor", "motor", "rail"]
    >>> sense_shares(usages)[["sense", "share", "low", "high"]].round(2)
       sense  share   low  high
    0  motor   0.75  0.30  0.95
    1   rail   0.25  0.05  0.70
    """
    if not (column := find_column(usages, by)):
        raise unknown("column", by, map(str, usages.columns))
    rows = []
    for lemma, own in usages.groupby("lemma", sort=False, observed=True):
        sense_codes, senses = pd.factorize(own["sense"], sort=True)
        documents = documents_of(own).factorize()[0]
        for group, places in own.groupby(column, observed=True, dropna=False).indices.items():
            _, document_codes = np.unique(documents[places], return_inverse=True)
            sizes = np.bincount(document_codes)
            for code, sense in enumerate(senses):
                hits = np.bincount(document_codes, sense_codes[places] == code)
                share = hits.sum() / len(places)
                interval = _wilson(share, _effective_size(hits, sizes))
                rows.append((lemma, group, sense, int(hits.sum()), share, *interval))
    table = pd.DataFrame(rows, columns=["lemma", column, "sense", "usages", "share", "low", "high"])
    return table.astype({column: usages[column].dtype})
