"""The words whose neighbours changed, from every occurrence, with each author counted once."""

import numpy as np
import pandas as pd
from scipy.special import ndtr

from lscnb.discovery.design import Design
from lscnb.discovery.frequency_changes import FEWEST_AUTHORS
from lscnb.discovery.measuring import ERRORS
from lscnb.discovery.sides import sided_tokens
from lscnb.discovery.vocabulary import Vocabulary

LEAST_MOVE = 0.05  # of a word's usages, with the errors taken off; less is not seen in reading
LARGEST_P = 0.001  # with LEAST_MOVE, shuffled dates then list no word of sotu
COLUMNS = ["lemma", "phrase", "from", "to", "before", "after", "score", "p"]

# A neighbour is the next content word, if at most one other word stands between.
_SHARES = """
WITH own AS MATERIALIZED (FROM {source}),
pairs AS MATERIALIZED (
    SELECT side, unit, lemma AS head, lead(lemma) OVER next AS tail,
        lead(place) OVER next - place - 1 AS between_them
    FROM own WINDOW next AS (PARTITION BY sentence ORDER BY place)
    QUALIFY lead(place) OVER next <= place + 2 AND after IN (' ', '')
),
usages AS (SELECT lemma, side, unit, count(*) AS usages FROM own GROUP BY ALL),
met AS (
    SELECT head AS lemma, tail AS neighbour, true AS follows, side, unit, count(*) AS met,
        sum(between_them) AS apart
    FROM pairs GROUP BY ALL
    UNION ALL SELECT tail, head, false, side, unit, count(*), sum(between_them)
    FROM pairs GROUP BY ALL
),
summed AS (
    SELECT lemma, neighbour, follows, if(sum(apart) > sum(met) / 2, ' … ', ' ') AS gap,
        coalesce(sum(met / usages) FILTER (side = 0), 0) AS sum0,
        coalesce(sum(met / usages) FILTER (side = 1), 0) AS sum1,
        coalesce(sum((met / usages) ** 2) FILTER (side = 0), 0) AS squares0,
        coalesce(sum((met / usages) ** 2) FILTER (side = 1), 0) AS squares1
    FROM met JOIN usages USING (lemma, side, unit) GROUP BY ALL HAVING count(*) >= $1
)
FROM summed JOIN (
    SELECT lemma, count(*) FILTER (side = 0) AS authors0, count(*) FILTER (side = 1) AS authors1
    FROM usages GROUP BY ALL HAVING least(authors0, authors1) >= $1
) USING (lemma)
"""


def _contrast(vocabulary: Vocabulary, design: Design, sides: np.ndarray) -> pd.DataFrame:
    source, tables, _ = sided_tokens(vocabulary, design, sides)
    pairs = vocabulary.index.query(_SHARES.format(source=source), [FEWEST_AUTHORS], **tables)
    before, after = (pairs[f"sum{n}"] / pairs[f"authors{n}"] for n in (0, 1))
    # The spread between all the word's authors, as it would be if the sides did not differ.
    authors = pairs["authors0"] + pairs["authors1"]
    mean = (pairs["sum0"] + pairs["sum1"]) / authors
    variance = ((pairs["squares0"] + pairs["squares1"]) / authors - mean**2).clip(lower=1e-12)
    error = np.sqrt(variance * (1 / pairs["authors0"] + 1 / pairs["authors1"]))
    moved = (after - before).abs() if len(design.contrasts) == 1 else after - before
    lemma, neighbour, gap = (pairs[name].astype(str) for name in ("lemma", "neighbour", "gap"))
    return pd.DataFrame(
        {
            "lemma": lemma,
            "phrase": (lemma + gap + neighbour).where(pairs["follows"], neighbour + gap + lemma),
            "from": design.name_of(sides, 0),
            "to": design.name_of(sides, 1),
            "before": before,
            "after": after,
            "score": (moved - ERRORS * error).round(9),  # DuckDB adds in no fixed order
            "p": 2 * ndtr(-moved / error),
        }
    )


def company_changes(vocabulary: Vocabulary, design: Design) -> tuple[pd.DataFrame, pd.Series]:
    """For each listed word, the neighbour whose share of its usages moved most.

    The second result is every word's p that any neighbour moved, by Bonferroni's rule.
    """
    pairs = pd.concat([_contrast(vocabulary, design, sides) for sides in design.contrasts])
    by_word = pairs.groupby("lemma")["p"]
    listed = pairs[(pairs["score"] >= LEAST_MOVE) & (pairs["p"] <= LARGEST_P)]
    listed = listed.sort_values(["score", "phrase", "lemma"], ascending=[False, True, True])
    best = listed.drop_duplicates("lemma").drop_duplicates("phrase").reset_index(drop=True)
    return best[COLUMNS], (by_word.min() * by_word.size()).clip(upper=1)
