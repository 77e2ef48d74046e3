"""Studies words that nobody has judged: samples each, finds its senses, and measures its shift."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lscnb.discovery.embedded_corpus import EmbeddedCorpus
from lscnb.embedding.usage_encoder import Embedded
from lscnb.measures.shift import Comparison, novelty
from lscnb.parallel import one_thread
from lscnb.senses.naming import as_pairs
from lscnb.senses.sorter import thresholds_of
from lscnb.senses.table import FoundSenses, table_as_found
from lscnb.senses.verdict import Verdict, judge

ERRORS = 2  # standard errors that are taken off a shift, to rank words
MOST_MEASURED = 1000  # usages; shift takes time by their square, and hardly changes with more


@dataclass(frozen=True, eq=False)
class WordResult:
    row: dict[str, Any]  # of `found.words`
    table: pd.DataFrame  # of senses


def _shift(word: Embedded, verdict: Verdict) -> dict[str, float]:
    """Measure how far the usages that were tested moved."""
    if verdict.sides.empty:
        return {}
    rows = verdict.sides.index[:: -(-len(verdict.sides) // MOST_MEASURED)]
    vectors = word.vectors[word.rows.index.get_indexer(rows)]
    sides, units = verdict.sides[rows].to_numpy(), verdict.units[rows].to_numpy()
    moved = Comparison(vectors, verdict.positions.loc[rows].to_numpy(), units)
    return {
        "shift": moved.shift,
        "error": moved.error,
        "score": moved.shift - ERRORS * moved.error,
        "novelty": novelty(vectors[sides >= 0], sides[sides >= 0] == 1, units[sides >= 0]),
    }


def result_of(texts: EmbeddedCorpus, word: Embedded, table: pd.DataFrame) -> WordResult:
    """Judge a word's table. Its vectors only rank it among other words."""
    with one_thread():
        verdict = judge(table, texts.design, texts.settings)
        return WordResult(verdict.row | _shift(word, verdict), table)


def _study(texts: EmbeddedCorpus, word: Embedded) -> WordResult:
    found = texts.senses_of(word)
    if not texts.settings.report_sentences:
        found = FoundSenses(as_pairs(found.names, texts.corpus.language), found.example_of)
    table = table_as_found(word, found, thresholds_of(texts.encoder))
    return result_of(texts, word, table.assign(example_of=np.array(found.example_of, str)))


def study_words(texts: EmbeddedCorpus, hits: pd.DataFrame) -> Iterator[tuple[str, WordResult]]:
    """Study each word that has hits. Its result does not depend on the other words."""
    if len(hits):
        for lemma, word in texts.read(texts.sample(hits)).by_word():
            yield lemma, _study(texts, word)
