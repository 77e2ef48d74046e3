"""What a usage's sentence is about, by latent semantic analysis of the user's own texts.

An encoder cannot know that these authors write of wheels and horses with one kind of car, and of
porters and stations with another. The texts do.
"""

import functools
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from lscnb import cache
from lscnb.corpus.index import Index
from lscnb.measures.graded import unit
from lscnb.text.languages import has_content
from lscnb.text.lemmas import lemma_of
from lscnb.text.words import written_words

DIMENSIONS = 100
STRETCH = 150  # words, which are taken to be about one thing
MOST_STRETCHES, MOST_LEMMAS = 30_000, 20_000  # more take longer, and add little
FEWEST_STRETCHES = 5  # that hold a lemma, for it to have a topic

_STRETCHES = f"""
WITH placed AS (SELECT type, dense_rank() OVER (ORDER BY place // {STRETCH}) AS stretch
    FROM stored_tokens JOIN ranks USING (document) WHERE place // {STRETCH} % $1 = 0)
SELECT DISTINCT stretch, lemma FROM placed JOIN (FROM types WHERE has_content) USING (type)
ORDER BY ALL
"""


@functools.lru_cache(maxsize=1 << 16)
def _lemmas_in(text: str, language: str | None) -> set[str]:
    return {lemma_of(word, language) for word in written_words(text) if has_content(word, language)}


def _words_around(usages: pd.DataFrame, language: str | None) -> pd.DataFrame:
    """List the content words of each usage, whose position is its `stretch`, without its target."""
    rows = [
        (row, lemma)
        for row, (text, start, end) in enumerate(usages[["context", "start", "end"]].to_numpy())
        for lemma in sorted(_lemmas_in(f"{text[:start]} {text[end:]}", language))
    ]
    return pd.DataFrame(rows, columns=["stretch", "lemma"]).astype({"stretch": int, "lemma": str})


def _incidence(words: pd.DataFrame, lemmas: pd.Index, stretches: int) -> sparse.csr_array:
    columns = lemmas.get_indexer(words["lemma"])
    cells = words["stretch"][columns >= 0], columns[columns >= 0]
    return sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), (stretches, len(lemmas)))


def _learn(words: pd.DataFrame) -> dict[str, np.ndarray]:
    from sklearn.utils.extmath import randomized_svd

    spread = words["lemma"].value_counts().sort_index().nlargest(MOST_LEMMAS)
    spread = spread[spread >= FEWEST_STRETCHES]
    vectors = np.zeros((len(spread), 1))
    if len(spread):
        stretches = words["stretch"].max() + 1
        rarity = np.log(stretches / spread.to_numpy(np.float32))
        weighted = _incidence(words, spread.index, stretches).multiply(rarity).tocsr()
        *_, axes = randomized_svd(weighted, DIMENSIONS, n_iter=2, random_state=0)
        vectors = unit(axes.T) * rarity[:, None]
    return {"lemmas": cache.pack_json(list(spread.index)), "vectors": vectors.astype(np.float32)}


@dataclass(frozen=True, eq=False)
class Topics:
    """A vector for each of the commonest lemmas. The rarer a lemma, the longer its vector."""

    lemmas: pd.Index
    vectors: np.ndarray
    language: str | None

    @classmethod
    def _of(cls, learnt: dict[str, np.ndarray], language: str | None) -> "Topics":
        lemmas = cache.unpack_json(learnt["lemmas"])
        return cls(pd.Index(lemmas, dtype=str), learnt["vectors"], language)

    @classmethod
    def of_usages(cls, usages: pd.DataFrame, language: str | None) -> "Topics":
        return cls._of(_learn(_words_around(usages, language)), language)

    @classmethod
    def of_index(cls, index: Index) -> "Topics":
        def learn() -> dict[str, np.ndarray]:
            step = 1 + int(index.sizes.sum()) // (STRETCH * MOST_STRETCHES)
            return _learn(index.query(_STRETCHES, [step]))

        language, documents = index.corpus.language, sorted(index.documents["id"])
        path = cache.entry("index", "topics", index.shards.keys, documents, language, DIMENSIONS)
        return cls._of(cache.cached_arrays(path, learn), language)

    def around(self, usages: pd.DataFrame) -> np.ndarray:
        """Give each usage a unit vector, or zeros if none of its words has a topic."""
        words = _incidence(_words_around(usages, self.language), self.lemmas, len(usages))
        return unit(words @ self.vectors)
