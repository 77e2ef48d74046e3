"""What the index knows of a search's surroundings: the words beside its hits, and near misses."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lscnb.corpus.index import Index
from lscnb.text.spelling import lower

NEAREST_FORMS = 8


def neighbours(index: Index, hits: pd.DataFrame, offsets: Sequence[int]) -> pd.DataFrame:
    """The words at these distances before (negative) and after each `hit`, within its sentence."""
    distances = np.array(offsets)
    ends = np.where(distances < 0, hits[["place"]], hits[["last"]])
    wanted = pd.DataFrame(
        {
            "hit": hits.index.repeat(len(distances)),
            "distance": np.tile(distances, len(hits)),
            "place": (ends + distances).ravel(),
            "sentence": hits["sentence"].to_numpy().repeat(len(distances)),
        }
    )
    return index.query(
        """SELECT hit, distance, lower, lemma, has_content
        FROM read_parquet(?, hive_partitioning = false)
        JOIN wanted USING (place, sentence) JOIN types USING (type)""",
        [index.shards.files("tokens", hits["place"])],
        wanted=wanted,
    )


def nearest_forms(index: Index, typed: str) -> list[str]:
    """Words of the corpus that are spelt most like one that it lacks."""
    return index.query(
        """SELECT lower, jaro_winkler_similarity(lower, $1) AS likeness FROM types
        GROUP BY lower HAVING likeness > 0.6
        ORDER BY likeness + 0.01 * ln(sum(occurrences)) DESC, lower LIMIT $2""",
        [lower(typed.strip('"“”'), index.corpus.language), NEAREST_FORMS],
    )["lower"].tolist()
