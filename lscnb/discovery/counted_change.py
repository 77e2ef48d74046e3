"""Change that shows in plain counts of neighbouring words. It needs no model, and takes seconds."""

import numpy as np
from scipy import linalg, sparse, special
from sklearn.utils.extmath import randomized_svd

from lscnb.discovery.breaks import centred
from lscnb.discovery.index import Index
from lscnb.discovery.shift import shift
from lscnb.discovery.vocabulary import has_content

KNOWN_WORDS = 12_000  # the commonest; all others are one unknown word
DIMENSIONS = 80
MOST_COUNTED = 6_000_000  # places from which the neighbours' own vectors are learnt
SUBJECT_REACH = 6  # words on either side
MOST_COMPARED = 200  # usages on each side
MOST_TESTED = 400  # usages of all times
FEWEST_DOCUMENTS = 10  # with fewer, the test's approximation fails
MOST_FREEDOM = 200  # a tail is never taken to be lighter than with so many degrees
TAUGHT_BY = 20  # usages on each side of each word, from which the weights of contexts are learnt
BACKGROUND = 500  # usages of any word, which a word's own are told from
SHARPNESS = 8  # cosines are multiplied by this, and then give a density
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


class _Neighbours:
    """A usage as the vectors of the two words on either side, and the sum of the content words."""

    def __init__(self, index: Index, language: str | None, rng: np.random.Generator) -> None:
        codes, forms = index.forms.str.lower().factorize()
        commonest = np.argsort(-np.bincount(codes[index.words]), kind="stable")[:KNOWN_WORDS]
        ranks = np.full(len(forms), len(commonest), np.int32)
        ranks[commonest] = np.arange(len(commonest))
        self.words = ranks[codes][index.words]
        self.vectors = _word_vectors(self.words, len(commonest) + 1, rng)
        is_content = [has_content(form, language) for form in forms[commonest]]
        self.subjects = self.vectors * np.array([*is_content, False])[:, None]

    def __call__(self, places: np.ndarray) -> np.ndarray:
        offsets = [*range(-SUBJECT_REACH, 0), *range(1, SUBJECT_REACH + 1)]
        beside, near = (
            self.words.take(places[:, None] + own, mode="clip") for own in ([-2, -1, 1, 2], offsets)
        )
        subject = _unit(self.subjects[near].sum(axis=1))
        return np.hstack([self.vectors[beside].reshape(len(places), -1), subject])


def _means(vectors: np.ndarray, groups: np.ndarray) -> np.ndarray:
    members = sparse.csr_array((np.ones(len(groups), np.float32), (groups, range(len(groups)))))
    return members @ vectors / members.sum(axis=1).clip(min=1)[:, None]


def _telling_directions(contexts: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Fisher's discriminants: the features of a context that say which word stands in it."""
    means = _means(contexts, words)
    between = means.T @ (means * np.bincount(words)[:, None]) / len(words)
    total = contexts.T @ contexts / len(words) + 1e-4 * np.eye(contexts.shape[1])
    shares, directions = linalg.eigh(between, total)
    return (directions * shares)[:, -DIMENSIONS:].astype(np.float32)


class Contexts:
    """Usages as unit vectors of their neighbours, without what is usual in their period."""

    def __init__(self, index: Index, sides: dict[str, Sides], language: str | None, seed: int):
        rng = np.random.default_rng(seed)
        self._index, self._neighbours = index, _Neighbours(index, language, rng)
        by_word = [np.concatenate([side[:TAUGHT_BY] for side in own]) for own in sides.values()]
        places = np.concatenate(by_word)
        contexts, periods = self._neighbours(places), index.at(places, "period")
        self._usual = np.zeros((index.about["period"].max() + 1, contexts.shape[1]), np.float32)
        self._usual[: periods.max() + 1] = _means(contexts, periods)
        contexts -= self._usual[periods]
        words = np.repeat(range(len(by_word)), [len(own) for own in by_word])
        self._directions = _telling_directions(contexts, words)
        self._background = self._vectors(rng.choice(places, BACKGROUND))

    def _vectors(self, places: np.ndarray) -> np.ndarray:
        usual = self._usual[self._index.at(places, "period")]
        return _unit((self._neighbours(places) - usual) @ self._directions)

    def _fits(self, vectors: np.ndarray, is_later: np.ndarray, writers: np.ndarray) -> np.ndarray:
        """From -1 to 1, how well each context suits the early usages, and the late ones.

        It compares the density of other writers' usages of the word with that of any word's.
        """
        is_other = writers[:, None] != writers
        alike = np.exp(SHARPNESS * vectors @ vectors.T) * is_other
        chance = np.exp(SHARPNESS * vectors @ self._background.T).mean(axis=1)
        densities = [
            alike[:, side].sum(axis=1) / is_other[:, side].sum(axis=1).clip(min=1)
            for side in (~is_later, is_later)
        ]
        return np.tanh(np.log((np.array(densities) + 1) / chance))

    def drift(self, places: np.ndarray) -> float:
        """The p of a word's contexts moving steadily with time, from usages of all periods."""
        places = places[:MOST_TESTED]
        return steady_move(self._vectors(places), self._index.at(places, "document"))

    def compare(self, sides: Sides) -> tuple[dict[str, float], Sides]:
        """A word's scores of change, and its sides with the usages first that would show it.

        `novelty` is how much worse its late contexts suit its early usages than the early ones do.
        """
        earlier, later = (side[:MOST_COMPARED] for side in sides)
        places = np.concatenate([earlier, later])
        is_later = np.arange(len(places)) >= len(earlier)
        vectors, writers = self._vectors(places), self._index.at(places, "writer")
        suits_early, suits_late = self._fits(vectors, is_later, writers)
        moved = shift(vectors, is_later, writers) - NOISE / np.sqrt(len(earlier) * len(later))
        earliness = suits_early - suits_late
        ordered = _by_thirds(earlier, -earliness[~is_later]), _by_thirds(later, earliness[is_later])
        return {"novelty": _fall(suits_early, is_later), "shift": moved}, ordered


def steady_move(vectors: np.ndarray, documents: np.ndarray) -> float:
    """The p that documents which are near in time have like vectors. `documents` are in time order.

    The statistic is a quadratic form in the documents' ranks. With those dealt at random, it is
    close to a chi-squared variable with the same three moments.
    """
    _, ranks, sizes = np.unique(documents, return_inverse=True, return_counts=True)
    if len(sizes) < FEWEST_DOCUMENTS:
        return 1.0
    means = _means(vectors, ranks) * sizes[:, None].astype(np.float32) ** 0.25
    means -= means.mean(axis=0)
    alike = means @ means.T
    np.fill_diagonal(alike, 0)  # a document is like itself, whatever its date
    alike = centred(alike)
    times = np.arange(len(sizes)) - (len(sizes) - 1) / 2
    excess = times @ alike @ times / times.var(ddof=1) - np.trace(alike)
    second, third = float((alike**2).sum()), float((alike @ alike * alike).sum())
    if not second:
        return 1.0
    freedom = min(second**3 / max(third, 1e-12) ** 2, MOST_FREEDOM)
    return float(special.chdtrc(freedom, max(0, freedom + excess * np.sqrt(freedom / second))))


def _fall(values: np.ndarray, is_later: np.ndarray) -> float:
    """From the earlier mean to the later one, less one standard error."""
    earlier, later = values[~is_later], values[is_later]
    error = np.sqrt(earlier.var() / len(earlier) + later.var() / len(later))
    return float(earlier.mean() - later.mean() - error)


def _by_thirds(places: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The third with the lowest keys, and then the next. Each stays spread over the writers."""
    thirds = keys.argsort().argsort() * 3 // len(keys)
    return places[thirds.argsort(kind="stable")]
