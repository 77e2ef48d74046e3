"""Finds the sentences that repeat one another, though a price or a slip of OCR may differ.

MinHash proposes pairs, their edit distance narrows those down, and the words that differ decide.
Each sentence is compared with a bounded number of others, so the time grows with the corpus and no
faster, apart from sorting.
"""

import functools
import sys
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist
from rensa import RMinHash
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from lscnb.text.variants import are_variants

FEWEST_WORDS = 6  # many people may write the same shorter sentence
SHINGLE = 5  # letters
# Two sentences that share 60% of their shingles agree in some band 9 times in 10.
BANDS, ROWS = 16, 4
# The share of letters that may differ. In a short sentence one word is much, so half of that may,
# and with few letters only an exact repeat counts.
MOST_DIFFERENT, SHORT, FEWEST_LETTERS = 0.12, 12, 45
NEIGHBOURS = 2  # with which a sentence is compared, in each band
PAIRS_AT_ONCE = 500_000
BAND_NAMES = [f"band{number}" for number in range(BANDS)]

Query = Callable[..., pd.DataFrame]  # of SQL on the stored tables, and further ones by name

_ODD = np.uint64(0x9E3779B97F4A7C15)  # mixes the bits of a hash
# A short sentence is a repeat if it stands in the same place beside a long one that is.
_SHORT_ONES = f"""
WITH placed AS (
    SELECT s.sentence, s.wording, words, coalesce(family, 0) AS passage,
        CASE WHEN words >= {FEWEST_WORDS} THEN {{'passage': passage, 'at': s.sentence}} END AS long,
        document, start
    FROM stored_sentences s LEFT JOIN grouped g USING (sentence)
    WHERE document IN (SELECT document FROM stored_sentences SEMI JOIN grouped USING (sentence))
), beside AS (
    SELECT sentence, wording, words, unnest([
        last_value(long IGNORE NULLS) OVER (PARTITION BY document ORDER BY start),
        last_value(long IGNORE NULLS) OVER (PARTITION BY document ORDER BY start DESC)
    ]) AS long
    FROM placed
)
SELECT sentence AS one,
    min(sentence) OVER (PARTITION BY wording, long.passage, long.at - sentence) AS other
FROM beside WHERE words < {FEWEST_WORDS} AND long.passage != 0 QUALIFY one != other
"""


@functools.cache
def _is_letter() -> np.ndarray:
    return np.strings.isalpha(np.arange(sys.maxunicode + 1, dtype=np.uint32).view("U1"))


def signatures(texts: Sequence[str]) -> np.ndarray:
    """Give each sentence a key for each band. Case, digits, spaces and punctuation do not count."""
    if not texts:
        return np.zeros((0, BANDS), np.int32)
    lines = "".join(text.replace("\n", " ") + "\n" for text in texts)
    codes = np.frombuffer(lines.lower().encode("utf-32-le"), np.uint32)
    codes = codes[_is_letter()[codes] | (codes == ord("\n"))]
    offsets = np.concatenate([[0], np.flatnonzero(codes == ord("\n")) + 1])
    shingles = np.zeros(len(codes), np.uint64)
    is_inside = np.ones(len(codes), bool)  # so that no shingle reaches into the next sentence
    for step in range(SHINGLE):
        following = np.roll(codes, -step)
        is_inside &= following != ord("\n")
        shingles = (shingles + following * is_inside) * _ODD
    shingles ^= shingles >> np.uint64(29)
    digests = RMinHash.digest_matrix_from_flat_token_hashes(
        shingles, offsets.astype(np.uint64), BANDS * ROWS, 0
    )
    keys = np.zeros((len(texts), BANDS), np.uint64)
    for row in np.array(digests.to_rows(), np.uint64).reshape(-1, ROWS, BANDS).swapaxes(0, 1):
        keys = (keys + row) * _ODD
    return (keys >> np.uint64(33)).astype(np.int32)


def _proposals(query: Query) -> pd.DataFrame:
    """Pair each wording with its neighbours by length, among those that share a band's key."""
    pairs = []
    for band in BAND_NAMES:
        rows = query(
            f"""SELECT {band} AS key, wording, any_value(size) AS size FROM stored_signatures
            WHERE {band} IN (SELECT {band} FROM stored_signatures GROUP BY ALL HAVING count(*) > 1)
            GROUP BY ALL ORDER BY key, size, wording"""
        )
        keys, wordings, sizes = (rows[name].to_numpy() for name in ("key", "wording", "size"))
        for step in range(1, NEIGHBOURS + 1):
            is_near = sizes[:-step] >= (1 - 2 * MOST_DIFFERENT) * sizes[step:]
            both = np.column_stack([wordings[:-step], wordings[step:]])
            pairs.append(both[is_near & (keys[:-step] == keys[step:])])
    return pd.DataFrame(np.concatenate(pairs), columns=["one", "other"]).drop_duplicates()


def _confirmed(query: Query, pairs: pd.DataFrame, language: str | None) -> Iterator[pd.DataFrame]:
    for first in range(0, len(pairs) + 1, PAIRS_AT_ONCE):
        some = pairs.iloc[first : first + PAIRS_AT_ONCE]
        sentences = query(
            r"""SELECT wording, any_value(words) AS words, any_value(text) AS text,
                regexp_replace(lower(any_value(text)), '\PL+', '', 'g') AS letters
            FROM stored_sentences SEMI JOIN wanted USING (wording) GROUP BY wording""",
            wanted=pd.DataFrame({"wording": pd.unique(some.to_numpy().ravel())}),
        )
        one, other = (sentences.set_index("wording").loc[some[name]] for name in some)
        texts = one["letters"].tolist(), other["letters"].tolist()
        distances = cpdist(*texts, scorer=Levenshtein.normalized_distance, score_cutoff=0.2)
        words, letters = one["words"].to_numpy(), one["letters"].str.len().to_numpy()
        is_long = (words >= SHORT) & (letters >= words)  # and no row of numbers
        allowed = np.where(is_long, MOST_DIFFERENT, MOST_DIFFERENT / 2)
        is_alike = (distances <= allowed) & (is_long | (letters >= FEWEST_LETTERS))
        unsure = is_alike & (distances > 0)
        both = zip(one["text"][unsure], other["text"][unsure], strict=True)
        is_alike[unsure] = [are_variants(*pair, language) for pair in both]
        yield some[is_alike]


def _groups(pairs: pd.DataFrame) -> pd.DataFrame:
    """Give each `member` of the pairs the least `leader` that a chain of pairs links it to."""
    members, ends = np.unique(pairs.to_numpy(np.int64), return_inverse=True)
    links = coo_array((np.ones(len(pairs)), ends.reshape(-1, 2).T), shape=(len(members),) * 2)
    groups = pd.Series(members).groupby(connected_components(links, directed=False)[1])
    return pd.DataFrame({"member": members, "leader": groups.transform("min")})


def find_repeats(query: Query, language: str | None) -> pd.DataFrame:
    """Give each `sentence` that has a repeat the number of its `family`."""
    long = query(
        """SELECT sentence, coalesce(leader, wording) AS family
        FROM stored_signatures LEFT JOIN alike ON member = wording
        QUALIFY count(*) OVER (PARTITION BY family) > 1""",
        alike=_groups(pd.concat(_confirmed(query, _proposals(query), language))),
    )
    short = _groups(query(_SHORT_ONES, grouped=long)).set_axis(long.columns, axis=1)
    return pd.concat([long, short], ignore_index=True).astype(np.int64)
