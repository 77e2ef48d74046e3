"""A handful of senses per word, followed through the periods."""

import numpy as np
import pandas as pd

from lscnb.embedding.recipe import PAPER
from lscnb.embedding.vectors import Vectors
from lscnb.errors import warn
from lscnb.measures.graded import cosines
from lscnb.measures.scores import word_vectors
from lscnb.senses.clustering import correlation_clustering

OTHER = "other"

# The last layer's cosine that best separates pairs that people call related from the rest, as
# `calibrate` finds it. The validation notebook computes these again.
THRESHOLDS = {
    "google-bert/bert-base-uncased": 0.463,  # on en
    "google-bert/bert-base-german-cased": 0.683,  # on de
    "google-bert/bert-base-multilingual-cased": 0.512,  # on en
    "FacebookAI/xlm-roberta-base": 0.991,  # on en
}
UNRELATED_SHARE = 0.3  # of all pairs of one word's usages on en, those below BERT's threshold


def _similarity(vectors: Vectors, lemma: str) -> np.ndarray:
    """From the plain last layer, whatever the recipe: the thresholds belong to it."""
    return cosines(word_vectors(vectors.following(PAPER), lemma))


def calibrate(cosine: np.ndarray, related: np.ndarray) -> float:
    """The threshold that sorts the most pairs as people did."""
    order = np.argsort(cosine, kind="stable")
    gained = np.cumsum(np.where(related[order], -1, 1))
    return float(cosine[order][gained.argmax()])


def sense_threshold(vectors: Vectors) -> float:
    """The model's calibrated threshold or, with a warning, a guess from the usages at hand."""
    if vectors.model.source in THRESHOLDS:
        return THRESHOLDS[vectors.model.source]
    matrices = (_similarity(vectors, lemma) for lemma in vectors.lemmas)
    pairs = np.concatenate([matrix[np.triu_indices_from(matrix, 1)] for matrix in matrices])
    threshold = float(np.quantile(pairs, UNRELATED_SHARE))
    warn(
        "This model's sense threshold has not been calibrated on people's judgments. The least "
        f"similar 30% of pairs count as unrelated ({threshold:.3f}); sense_threshold "
        "overrides it."
    )
    return threshold


def induce_senses(
    vectors: Vectors, lemma: str, threshold: float, *, most: int = 5, least: int = 5, seed: int = 0
) -> pd.DataFrame:
    """The word's usages with their `sense`, and how `typical` of it each is.

    All periods are clustered together. The `most` largest clusters with `least` usages are the
    senses "1", "2", ..., and the rest are "other".
    """
    similarity = _similarity(vectors, lemma)
    labels = correlation_clustering(similarity - threshold, seed=seed)
    kept = (labels < most) & (np.bincount(labels)[labels] >= least)
    together = labels[:, None] == labels
    return vectors.usages_of(lemma).assign(
        sense=np.where(kept, (labels + 1).astype(str), OTHER),
        typical=(similarity * together).sum(axis=1) / together.sum(axis=1) * kept,
    )


def sense_counts(usages: pd.DataFrame) -> pd.DataFrame:
    """A row per period that has usages, and a column per sense: largest first, "other" last."""
    counts = pd.crosstab(usages["period"], usages["sense"])
    order = sorted(counts, key=lambda sense: (sense == OTHER, -counts[sense].sum()))
    return counts.loc[counts.sum(axis=1) > 0, order]


def sense_fates(counts: pd.DataFrame, *, present: int = 5, absent: int = 2) -> pd.Series:
    """Whether each sense is gained, lost, passing or kept.

    A sense is established in a period with `present` usages or more, and lacking with `absent`
    or fewer and under a twentieth of the period's usages. A period with fewer than twice
    `present` usages in all can show neither.
    """
    counts = counts[counts.sum(axis=1) >= 2 * present]
    fates = {}
    for sense in counts.columns.drop(OTHER, errors="ignore"):
        lacking = (counts[sense] <= absent) & (counts[sense] < counts.sum(axis=1) / 20)
        if not (counts[sense] >= present).any():
            fates[sense] = "too rare to tell"
        else:
            names = {(True, False): "gained", (False, True): "lost", (True, True): "passing"}
            fates[sense] = names.get((lacking.iloc[0], lacking.iloc[-1]), "kept")
    return pd.Series(fates, dtype=str, name="fate")
