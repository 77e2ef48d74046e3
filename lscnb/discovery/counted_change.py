"""Change that shows in plain counts of neighbouring words. It needs no model, and takes seconds."""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from lscnb.discovery.index import Index
from lscnb.discovery.shift import shift
from lscnb.discovery.vocabulary import has_content
from lscnb.progress import progress

KNOWN_WORDS = 12_000  # the commonest; all others are one unknown word
DIMENSIONS = 80
MOST_COUNTED = 6_000_000  # places from which the neighbours' own vectors are learnt
SUBJECT_REACH = 6  # words on either side
MOST_COMPARED = 200  # usages on each side
NOISE = 0.25  # about two standard errors of a shift, times the number of usages on a side

# The places of a word's earliest usages and of its latest, each spread over the writers.
Sides = tuple[np.ndarray, np.ndarray]


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)


def _word_vectors(words: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """Words are alike if they have like neighbours: positive PMI, reduced by SVD."""
    places = rng.permutation(len(words))[:MOST_COUNTED]
    blocks = []
    for offset in (-2, -1, 1, 2):
        pairs = words[places], words.take(places + offset, mode="wrap")
        counts = sparse.csr_array((np.ones(len(places), np.float32), pairs), (size, size)).tocoo()
        by_chance = counts.sum(axis=1)[counts.row] * counts.sum(axis=0)[counts.col] / len(places)
        counts.data = np.log(counts.data / (by_chance + 0.1)).clip(min=0)
        blocks.append(counts)
    left, weights, _ = randomized_svd(
        sparse.hstack(blocks).tocsr(), min(DIMENSIONS, size), n_iter=3, random_state=0
    )
    vectors = _unit(left * np.sqrt(weights))
    return _unit(vectors - vectors.mean(axis=0)).astype(np.float32)


class _Contexts:
    """Two views of a usage: the `frame` of its two neighbours, and the `subject` around it."""

    def __init__(self, index: Index, language: str | None, rng: np.random.Generator) -> None:
        codes, forms = index.forms.str.lower().factorize()
        commonest = np.argsort(-np.bincount(codes[index.words]), kind="stable")[:KNOWN_WORDS]
        ranks = np.full(len(forms), len(commonest), np.int32)
        ranks[commonest] = np.arange(len(commonest))
        self.words = ranks[codes][index.words]
        self.vectors = _word_vectors(self.words, len(commonest) + 1, rng)
        is_content = [has_content(form, language) for form in forms[commonest]]
        self.subjects = self.vectors * np.array([*is_content, False])[:, None]

    def frame(self, places: np.ndarray) -> np.ndarray:
        neighbours = self.words.take(places[:, None] + [-1, 1], mode="clip")
        return _unit(self.vectors[neighbours].reshape(len(places), -1))

    def subject(self, places: np.ndarray) -> np.ndarray:
        offsets = [*range(-SUBJECT_REACH, 0), *range(1, SUBJECT_REACH + 1)]
        near = self.words.take(places[:, None] + offsets, mode="clip")
        return _unit(self.subjects[near].sum(axis=1))


def _means(vectors: np.ndarray, groups: np.ndarray, size: int) -> np.ndarray:
    members = np.eye(size, dtype=np.float32)[groups].T
    return members @ vectors / members.sum(axis=1, keepdims=True).clip(min=1)


def counted_change(
    index: Index, sides: dict[str, Sides], language: str | None, seed: int
) -> pd.DataFrame:
    """Each word's shift in `frame` and in `subject`, beyond that of the language as a whole."""
    rng = np.random.default_rng(seed)
    contexts = _Contexts(index, language, rng)
    views = {"frame": contexts.frame, "subject": contexts.subject}
    periods, writers = (index.about[name].to_numpy() for name in ("period", "writer"))
    sample = np.concatenate([side[:10] for own in sides.values() for side in own])
    sample_periods = periods[index.sentences_at(sample)]
    usual = {
        name: _means(view(sample), sample_periods, periods.max() + 1)
        for name, view in views.items()
    }
    rows = {}
    for lemma, own in progress(sides.items(), desc="Comparing neighbours", unit=" words"):
        earlier, later = (side[:MOST_COMPARED] for side in own)
        places = np.concatenate([earlier, later])
        is_later, sentences = np.arange(len(places)) >= len(earlier), index.sentences_at(places)
        noise = NOISE / np.sqrt(len(earlier) * len(later))
        rows[lemma] = {
            name: shift(
                view(places) - usual[name][periods[sentences]], is_later, writers[sentences]
            )
            - noise
            for name, view in views.items()
        }
    return pd.DataFrame.from_dict(rows, orient="index")
