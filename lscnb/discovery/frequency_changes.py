"""The words that rose, fell, came or went, by the share of authors who use them."""

import numpy as np
import pandas as pd

from lscnb.corpus.concordance import usage_table
from lscnb.corpus.search import TOKEN
from lscnb.corpus.sources import source_columns
from lscnb.discovery.sides import sided_tokens
from lscnb.discovery.vocabulary import Vocabulary
from lscnb.senses.design import Design

CAME, WENT, ROSE, FELL, SPELLING = "came", "went", "rose", "fell", "spelling"
LEAST_Z = 4  # chance gives that to about one word in 16,000
EVENNESS = 0.6  # a word goes with a subject, so most authors use it less than the mean
LEAST_FACTOR = 2  # by which its rate moved; in a large corpus, any less is sure and dull
RARE = 1e-5  # added to both rates, so that the rarest words do not have the largest ratios
FEWEST_EXPECTED = 10  # occurrences where a word is absent; chance hides so many once in 22,000
FEWEST_AUTHORS = 3  # one book's jargon is no trend
COLUMNS = [
    "lemma",
    "kind",
    "from",
    "to",
    "before",
    "after",
    "counted_by",
    "z",
    "score",
    "occurrences",
    "also_written",
]


def excess_of_users(users: np.ndarray, sizes: pd.DataFrame) -> np.ndarray:
    """For each word, by how many standard deviations the second side has more users than is due.

    An author who wrote more is likelier to use any word. So each word gets the one rate that would
    give its number of users, and that says how many of them each side should have. The authors'
    rates vary around it by a gamma distribution, whose shape is EVENNESS.
    """
    bands = sizes.groupby(["side", np.log2(sizes["words"]).round(1)])["words"].agg(["mean", "size"])
    is_second, authors = bands.index.get_level_values(0) == 1, bands["size"].to_numpy()
    low, high = np.full(len(users), -25.0), np.full(len(users), 10.0)
    for _ in range(20):  # bisection of the rate's logarithm
        middle = (low + high) / 2
        expected = np.exp(middle)[:, None] * bands["mean"].to_numpy()
        chances = 1 - (1 + expected / EVENNESS) ** -EVENNESS
        is_low = chances @ authors < users.sum(axis=1)
        low, high = np.where(is_low, middle, low), np.where(is_low, high, middle)
    first, second = (
        (chances * (1 - chances)) @ (authors * side) for side in (~is_second, is_second)
    )
    variance = first * second / (first + second + 1e-9)
    return (users[:, 1] - chances @ (authors * is_second)) / np.sqrt(variance + 0.5)


def _contrast(vocabulary: Vocabulary, design: Design, sides: np.ndarray) -> pd.DataFrame:
    source, tables, unit = sided_tokens(vocabulary, design, sides)
    sizes = vocabulary.index.query(
        f"SELECT side, unit, count(*) AS words FROM {source} GROUP BY ALL", **tables
    )
    users = vocabulary.index.query(
        f"SELECT lemma, side, count(DISTINCT unit) AS users FROM {source} GROUP BY ALL", **tables
    )
    users = users.pivot(index="lemma", columns="side", values="users").reindex(columns=[0, 1])
    users = users[users.sum(axis=1) >= FEWEST_AUTHORS].fillna(0)
    shares = users / sizes["side"].value_counts().reindex([0, 1])

    def rates(counts: pd.DataFrame) -> pd.DataFrame:
        counts = counts.reindex(users.index, fill_value=0).to_numpy()
        tokens = vocabulary.index.tokens.to_numpy()
        by_side = {n: counts[:, sides == n].sum(axis=1) / tokens[sides == n].sum() for n in (0, 1)}
        return pd.DataFrame(by_side, users.index)

    compounds = vocabulary.compounds
    in_parts = pd.crosstab(compounds["lemma"], compounds["period"])
    solid = rates(vocabulary.counts)
    either = solid + rates(in_parts.reindex(columns=range(len(sides)), fill_value=0))
    z = pd.Series(excess_of_users(users.to_numpy(), sizes), users.index, dtype=float)
    has_risen = solid[1] > solid[0]
    kinds = has_risen.map({True: ROSE, False: FELL})
    kinds = kinds.mask(solid[0] == 0, CAME).mask(solid[1] == 0, WENT)
    table = pd.DataFrame(
        {
            "kind": kinds.where(either.max(axis=1) >= LEAST_FACTOR * either.min(axis=1), SPELLING),
            "from": design.name_of(sides, 0),
            "to": design.name_of(sides, 1),
            "before": shares[0],
            "after": shares[1],
            "counted_by": unit,
            "z": z,
            # Among few authors many words tie on z, so the size of the move counts too.
            "score": z.abs() * np.log((solid.max(axis=1) + RARE) / (solid.min(axis=1) + RARE)),
        }
    )
    has_moved = (solid.max(axis=1) >= LEAST_FACTOR * solid.min(axis=1)) & (has_risen == (z > 0))
    return table[has_moved & (z.abs() >= LEAST_Z)]


def _with_outermost_usage(
    table: pd.DataFrame, is_rising: pd.Series, words: Vocabulary
) -> pd.DataFrame:
    """The first usage of a word that rose, and the last of one that fell."""
    signs = is_rising.map({True: 1, False: -1}).set_axis(table["lemma"])
    wanted = (
        words.lemma_of.rename("lemma").reset_index().join(signs.rename("sign"), "lemma", "inner")
    )
    hits = words.index.query(
        f"""SELECT {TOKEN}, lemma FROM stored_tokens t JOIN wanted USING (type)
        JOIN ranks USING (document)
        QUALIFY row_number() OVER (PARTITION BY lemma ORDER BY sign * rank, sign * start) = 1""",
        wanted=wanted.astype({"sign": int}),
    )
    usages = usage_table(words.index, hits)
    shown = [column for column in source_columns(usages) if column not in table]
    return table.merge(usages[["lemma", *shown, "context", "start", "end"]], "left")


def frequency_changes(vocabulary: Vocabulary, design: Design) -> pd.DataFrame:
    """`before` and `after` are shares of authors. The best come first, and spellings last."""
    table = pd.concat([_contrast(vocabulary, design, sides) for sides in design.contrasts])
    if len(design.contrasts) > 1:
        table = table[table["z"] > 0]
    table = table.rename_axis("lemma").reset_index()
    order = pd.DataFrame(
        {"last": table["kind"] == SPELLING, "score": -table["score"], "": table["lemma"]}
    )
    table = table.loc[order.sort_values(list(order)).index].drop_duplicates("lemma")
    spellings = vocabulary.compounds.sort_values("written").value_counts(["lemma", "written"])
    commonest = spellings.reset_index().drop_duplicates("lemma").set_index("lemma")["written"]
    table["occurrences"] = table["lemma"].map(vocabulary.counts.sum(axis=1))
    table["also_written"] = table["lemma"].map(commonest).astype("str").fillna("")
    return _with_outermost_usage(table[COLUMNS], table["z"] > 0, vocabulary)


def absent_at_first(counts: pd.DataFrame, tokens: pd.Series) -> pd.DataFrame:
    """Each word's first period, and how often it would have occurred before, at its later rate."""
    first = (counts > 0).to_numpy().argmax(axis=1)
    before = (tokens.cumsum() - tokens).to_numpy()[first]
    occurrences = counts.sum(axis=1)
    expected = occurrences * before / (tokens.sum() - before)
    return pd.DataFrame(
        {"period": counts.columns[first], "occurrences": occurrences, "expected": expected}
    )


def new_and_vanished(
    counts: pd.DataFrame, tokens: pd.Series, changes: pd.DataFrame
) -> pd.DataFrame:
    """Those of the frequency changes whose word the first period lacks, or the last.

    `period` is a new word's first, and a vanished word's last.
    """
    tables = []
    for kind, step in (("new", 1), ("vanished", -1)):
        moved = changes[(step * changes["z"] > 0) & (changes["kind"] != SPELLING)]
        ordered = counts.loc[moved["lemma"]].iloc[:, ::step]
        table = absent_at_first(ordered, tokens[::step]).query("expected >= @FEWEST_EXPECTED")
        usages = moved.drop(columns=[*COLUMNS[1:], "period"], errors="ignore")
        tables.append(table.reset_index().assign(kind=kind).merge(usages))
    table = pd.concat(tables, ignore_index=True)
    return table[["lemma", "kind", *table.columns.drop(["lemma", "kind"])]]
