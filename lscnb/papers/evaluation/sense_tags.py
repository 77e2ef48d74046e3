"""Which words differ between two groups of texts, by the senses that people tagged in them."""

import zlib
from pathlib import Path

import pandas as pd

from lscnb.errors import Unavailable
from lscnb.files.download import data_folder, find_data

FEWEST_TAGGED = 30  # usages of a lemma in each register


def _distance(counts: pd.DataFrame) -> float:
    """Half the squared distance between two columns' shares, without the bias of small samples."""
    sizes = counts.sum()
    within = (counts * (counts - 1)).sum() / (sizes * (sizes - 1))
    return within.mean() - (counts / sizes).prod(axis=1).sum()


def _masc_folder() -> Path:
    if not (folder := find_data("masc")):
        raise Unavailable(f"MASC with its sense tags is not in {data_folder() / 'masc'}")
    return folder


def masc() -> tuple[pd.DataFrame, pd.DataFrame]:
    """MASC's texts; and each common lemma's `distance` between the registers, and its `half`.

    The senses were tagged by crowd workers (Yuan et al., 2016).
    """
    texts, tags = (pd.read_csv(_masc_folder() / f"{name}.csv.gz") for name in ("texts", "senses"))
    tags = tags.merge(texts[["id", "register"]]).assign(
        lemma=lambda table: table["lemma"].str.lower()
    )
    counts = tags.value_counts(["lemma", "sense", "register"]).unstack(fill_value=0)
    common = counts[counts.groupby("lemma").transform("sum").min(axis=1) >= FEWEST_TAGGED]
    gold = common.groupby("lemma").apply(_distance).to_frame("distance")
    halves = [
        "for reporting" if zlib.crc32(lemma.encode()) % 2 else "for choosing"
        for lemma in gold.index
    ]
    return texts, gold.assign(half=halves)
