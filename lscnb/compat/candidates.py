"""Proposes words that may have changed, from count-based vectors of the whole vocabulary."""

import numpy as np
import pandas as pd

from lscnb.corpus.documents import Corpus
from lscnb.errors import LscnbError
from lscnb.word2vec.skipgram import Run, Settings, load, train_all
from lscnb.word2vec.static_change import static_change
from lscnb.word2vec.texts import running_text

FREQUENCY_BANDS = 10


def split_documents(corpus: Corpus, seed: int) -> tuple[Corpus, Corpus]:
    """Halve each period's documents: one half to propose words, the other to test them."""
    documents = corpus.documents
    sizes = documents.groupby("period", observed=True).size()
    if sizes.min() < 4:
        raise LscnbError(
            f"Proposing words needs four documents in each period, and {sizes.idxmin()} has "
            f"{sizes.min()}. Name the words, or use longer periods."
        )
    turn = documents.sample(frac=1, random_state=seed).groupby("period", observed=True).cumcount()
    proposes = (turn % 2 == 1).sort_index()
    return corpus.select(proposes), corpus.select(~proposes)


def propose(
    corpus: Corpus, min_count: int, *, seed: int = 0, workers: int | None = None
) -> pd.Series:
    """Word forms by how far they moved between the earlier and the later half of the periods.

    Rare words always seem to move more, so a distance is standardised among words of like
    frequency.
    """
    number = corpus.documents["period"].cat.remove_unused_categories().cat.codes
    later = number >= (number.max() + 1) // 2
    settings = Settings(method="ppmi", dimensions=100, min_count=min(10, min_count))
    runs = [
        Run((running_text(corpus, corpus.documents["id"][side].tolist()),), settings, seed)
        for side in (~later, later)
    ]
    train_all(runs, workers)
    scores = static_change(load(runs[0]), load(runs[1]), min_count)
    bands = np.clip(len(scores) // 50, 1, FREQUENCY_BANDS)
    by_band = scores["procrustes"].groupby(pd.qcut(scores["count"].rank(method="first"), bands))
    standardised = (scores["procrustes"] - by_band.transform("mean")) / by_band.transform("std")
    return standardised.sort_values(ascending=False, kind="stable")
