"""The words whose neighbours changed, from every occurrence, with each author counted once."""

import numpy as np
import pandas as pd

from lscnb.discovery.frequency_changes import FEWEST_AUTHORS
from lscnb.discovery.sides import sided_tokens
from lscnb.discovery.vocabulary import Vocabulary
from lscnb.measures.proportions import share_difference_p
from lscnb.senses.design import Design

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
usages AS MATERIALIZED (SELECT lemma, side, unit, count(*) AS usages FROM sided GROUP BY ALL),
met AS MATERIALIZED (
    SELECT head AS lemma, tail AS neighbour, true AS follows, side, unit, count(*) AS met,
        sum(between_them) AS apart
    FROM pairs GROUP BY ALL
    UNION ALL SELECT tail, head, false, side, unit, count(*), sum(between_them)
    FROM pairs GROUP BY ALL
),
authors AS (
    SELECT lemma, count(*) FILTER (side = 0) AS authors0, count(*) FILTER (side = 1) AS authors1
    FROM usages GROUP BY lemma HAVING least(authors0, authors1) >= $fewest
),
summed AS (
    SELECT lemma, neighbour, follows, if(sum(apart) > sum(met) / 2, ' … ', ' ') AS gap,
        sum((1 - side) * met / usages) AS sum0, sum(side * met / usages) AS sum1,
        sum((met / usages) ** 2) AS squares
    FROM met JOIN usages USING (lemma, side, unit) GROUP BY ALL HAVING count(*) >= $fewest
),
scored AS (
    SELECT lemma, neighbour, follows,
        if(follows, lemma || gap || neighbour, neighbour || gap || lemma) AS phrase,
        sum0 / authors0 AS before, sum1 / authors1 AS after, authors0 + authors1 AS n,
        -- The spread between all the word's authors, as it would be if the sides did not differ.
        sqrt(greatest(0, squares / n - ((sum0 + sum1) / n) ** 2) * (1 / authors0 + 1 / authors1))
            AS error,
        -- It is rounded because DuckDB adds in no fixed order.
        round(if($rises_only, after - before, abs(after - before)) - 2 * error, 9) AS score
    FROM summed JOIN authors USING (lemma)
),
best AS MATERIALIZED (
    FROM scored QUALIFY row_number() OVER (PARTITION BY lemma ORDER BY score DESC, phrase) = 1
),
large AS (SELECT lemma, neighbour, follows FROM best WHERE score >= $least),
-- How many authors used the word so often, and so often beside its one best neighbour.
tallies AS (
    SELECT lemma, side, usages, coalesce(met, 0) AS met, count(*) AS authors
    FROM usages SEMI JOIN large USING (lemma)
    LEFT JOIN (FROM met SEMI JOIN large USING (lemma, neighbour, follows)) USING (lemma, side, unit)
    GROUP BY ALL
)
SELECT lemma, phrase, before, after, score, tally FROM best LEFT JOIN (
    SELECT lemma, flatten(list([met, usages, side, authors])) AS tally FROM tallies GROUP BY lemma
) USING (lemma)
"""


def _p_value(tally: np.ndarray) -> float:
    rows = tally.reshape(-1, 4)
    hits, sizes, sides = rows[:, :3].repeat(rows[:, 3], axis=0).T
    return share_difference_p(hits, sizes, sides == 1)


def _contrast(vocabulary: Vocabulary, design: Design, sides: np.ndarray) -> pd.DataFrame:
    """Give each word's neighbour whose share moved most."""
    source, tables, _ = sided_tokens(vocabulary, design, sides)
    limits = {"fewest": FEWEST_AUTHORS, "least": LEAST_MOVE}
    parameters = limits | {"rises_only": len(design.contrasts) > 1}
    pairs = vocabulary.index.query(_SHARES.format(source=source), parameters, **tables)
    return pairs.assign(**{"from": design.name_of(sides, 0), "to": design.name_of(sides, 1)})


def company_changes(vocabulary: Vocabulary, design: Design) -> tuple[pd.DataFrame, pd.Series]:
    """List the words for which one neighbour's share clearly moved, and give every word's move."""
    pairs = pd.concat([_contrast(vocabulary, design, sides) for sides in design.contrasts])
    pairs = pairs.sort_values(["score", "phrase", "lemma"], ascending=[False, True, True])
    best = pairs.drop_duplicates("lemma")
    large = best[best["score"] >= LEAST_MOVE]
    large = large.assign(p=[_p_value(tally) for tally in large["tally"]])
    listed = large[large["p"] <= LARGEST_P].drop_duplicates("phrase").reset_index(drop=True)
    return listed[COLUMNS], best.set_index("lemma")["score"]
