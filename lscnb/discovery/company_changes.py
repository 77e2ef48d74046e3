"""The words whose neighbours changed, from every occurrence, with each author counted once."""

from typing import Any

import numpy as np
import pandas as pd

from lscnb.discovery.design import Design
from lscnb.discovery.frequency_changes import FEWEST_AUTHORS
from lscnb.discovery.sides import sided_tokens
from lscnb.discovery.vocabulary import Vocabulary
from lscnb.measures.proportions import share_difference_p

LEAST_MOVE = 0.05  # of a word's usages, with the errors taken off; less is not seen in reading
LARGEST_P = 0.001  # with LEAST_MOVE, shuffled dates then list no word of sotu
COLUMNS = ["lemma", "phrase", "from", "to", "before", "after", "score", "p"]

# A neighbour is the next content word, if at most one other word stands between.
_SHARES = """
WITH sided AS MATERIALIZED (FROM {source}),
pairs AS MATERIALIZED (
    SELECT side, unit, lemma AS head, lead(lemma) OVER next AS tail,
        lead(place) OVER next - place - 1 AS between_them
    FROM sided WINDOW next AS (PARTITION BY sentence ORDER BY place)
    QUALIFY lead(place) OVER next <= place + 2 AND after IN (' ', '')
),
usages AS (SELECT lemma, side, unit, count(*) AS usages FROM sided GROUP BY ALL),
met AS (
    SELECT head AS lemma, tail AS neighbour, true AS follows, side, unit, count(*) AS met,
        sum(between_them) AS apart
    FROM pairs GROUP BY ALL
    UNION ALL SELECT tail, head, false, side, unit, count(*), sum(between_them)
    FROM pairs GROUP BY ALL
),
authors AS (
    SELECT lemma, list(unit::VARCHAR || side ORDER BY side, unit) AS units,
        list(side ORDER BY side, unit) AS sides,
        list(usages ORDER BY side, unit) AS sizes,
        count(*) FILTER (side = 0) AS authors0, count(*) FILTER (side = 1) AS authors1
    FROM usages GROUP BY lemma HAVING least(authors0, authors1) >= $1
),
summed AS (
    SELECT lemma, neighbour, follows, if(sum(apart) > sum(met) / 2, ' … ', ' ') AS gap,
        list(unit::VARCHAR || side) AS met_by, list(met) AS times,
        coalesce(sum(met / usages) FILTER (side = 0), 0) AS sum0,
        coalesce(sum(met / usages) FILTER (side = 1), 0) AS sum1,
        coalesce(sum((met / usages) ** 2) FILTER (side = 0), 0) AS squares0,
        coalesce(sum((met / usages) ** 2) FILTER (side = 1), 0) AS squares1
    FROM met JOIN usages USING (lemma, side, unit) GROUP BY ALL HAVING count(*) >= $1
)
SELECT * EXCLUDE (sum0, sum1, squares0, squares1, units, sides, sizes, met_by, times),
    sum0 / authors0 AS before, sum1 / authors1 AS after, authors0 + authors1 AS n,
    -- The spread between all the word's authors, as it would be if the sides did not differ.
    sqrt(greatest(0, (squares0 + squares1) / n - ((sum0 + sum1) / n) ** 2)
        * (1 / authors0 + 1 / authors1)) AS error,
    if(abs(after - before) - 2 * error >= $2, (units, sides, sizes, met_by, times), NULL) AS counts
FROM summed JOIN authors USING (lemma)
QUALIFY counts IS NOT NULL
    OR rank() OVER (PARTITION BY lemma ORDER BY round(abs(after - before) - 2 * error, 9) DESC) = 1
"""


def _p_value(counts: Any) -> float:
    units, sides, sizes, met_by, times = counts.values() if isinstance(counts, dict) else counts
    hits = pd.Series(times, met_by).reindex(units, fill_value=0).to_numpy()
    return share_difference_p(hits, np.array(sizes), np.array(sides) == 1)


def _contrast(vocabulary: Vocabulary, design: Design, sides: np.ndarray) -> pd.DataFrame:
    source, tables, _ = sided_tokens(vocabulary, design, sides)
    sql = _SHARES.format(source=source)
    pairs = vocabulary.index.query(sql, [FEWEST_AUTHORS, LEAST_MOVE], **tables)
    moved = pairs["after"] - pairs["before"]
    moved = moved.abs() if len(design.contrasts) == 1 else moved
    lemma, neighbour, gap = (pairs[name].astype(str) for name in ("lemma", "neighbour", "gap"))
    return pairs.assign(
        phrase=(lemma + gap + neighbour).where(pairs["follows"], neighbour + gap + lemma),
        score=(moved - 2 * pairs["error"]).round(9),  # DuckDB adds in no fixed order
        **{"from": design.name_of(sides, 0), "to": design.name_of(sides, 1)},
    )


def company_changes(vocabulary: Vocabulary, design: Design) -> tuple[pd.DataFrame, pd.Series]:
    """List the words for which one neighbour's share clearly moved, and give every word's move."""
    pairs = pd.concat([_contrast(vocabulary, design, sides) for sides in design.contrasts])
    pairs = pairs.sort_values(["score", "phrase", "lemma"], ascending=[False, True, True])
    best = pairs.drop_duplicates("lemma")
    large = best[(best["score"] >= LEAST_MOVE) & best["counts"].notna()]
    large = large.assign(p=[_p_value(counts) for counts in large["counts"]])
    listed = large[large["p"] <= LARGEST_P].drop_duplicates("phrase").reset_index(drop=True)
    return listed[COLUMNS], best.set_index("lemma")["score"]
