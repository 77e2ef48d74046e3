"""The table of a word's senses: each usage, its sense, and who decided that.

Every share, verdict, chart and file is made from this table. It has the columns of
`find_usages`, and these:

sense, sense_id   the name and the id of its sense, or one of `marks.NO_SENSE`
decided_by        "check", "label", "rule", "assistant" or "model"
assistant         the name of the language model that read it, if any did
checked_as        its answer, if it is in the random sample that was read
sorted_as         its sense without its own label or check, and what it was `sorted_by`
suggestion        its sense by the sorter alone, with that one's `confidence` and `typicality`
is_sampled        whether it was drawn, or is here only since it was judged
is_reprint        whether it repeats an earlier sentence
is_doubtful       whether it may be part of a name or a compound, or a form of another word
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lscnb.corpus.sources import documents_of
from lscnb.embedding.sense_folder import Thresholds
from lscnb.embedding.usage_encoder import Embedded
from lscnb.senses.induction import representatives, typicality
from lscnb.senses.marks import CANNOT_TELL, OTHER
from lscnb.senses.naming import distinct
from lscnb.senses.sorter import Evidence, sort_usages

BY_CHECK, BY_LABEL, BY_RULE, BY_ASSISTANT, BY_MODEL = "check", "label", "rule", "assistant", "model"
SOURCES = BY_CHECK, BY_LABEL, BY_RULE, BY_ASSISTANT  # each overrules the next, and all the model

Finder = Callable[[Embedded], np.ndarray]  # gives each usage an id, or OTHER
Namer = Callable[[pd.DataFrame], str]  # names the sense of some usages, given their `typicality`


@dataclass(frozen=True, eq=False)
class FoundSenses:
    """The senses of a sample that nobody has judged, each shown by a few of its usages."""

    names: dict[str, str]  # by id
    example_of: np.ndarray  # for each usage, an id or ""


def find_senses(word: Embedded, find: Finder, name: Namer) -> FoundSenses:
    """Find and name a word's senses. Neither step sees a date or an author."""
    blind = Embedded(word.rows[["lemma", "context", "start", "end"]], word.quantised)
    ids = find(blind)
    usages = blind.rows.assign(typicality=typicality(word.vectors, ids))
    names = {id: name(usages[ids == id]) for id in sorted(set(ids) - {OTHER}, key=int)}
    return FoundSenses(distinct(names), np.where(representatives(word.vectors, ids), ids, ""))


def sense_table(
    word: Embedded,
    names: Mapping[str, str],
    evidence: Evidence,
    thresholds: Thresholds,
    said: Mapping[str, pd.Series],
) -> pd.DataFrame:
    """Sort a word's usages, and let what was `said` by each of the SOURCES overrule the sorter.

    A source gives ids of senses, by row, for any of the usages.
    """
    usages = word.rows
    documents = documents_of(usages).factorize()[0]
    guesses = sort_usages(word.vectors, documents, evidence, thresholds).set_axis(usages.index)
    given = pd.DataFrame({source: said.get(source) for source in SOURCES}, usages.index, dtype="O")
    given = given.fillna("").assign(**{BY_MODEL: guesses["sorted_as"]})
    known = given.mask(given.isin(["", CANNOT_TELL]))
    ids = known.bfill(axis=1)
    decided_by = known.notna().idxmax(axis=1).astype(str)

    def named(column: pd.Series) -> pd.Series:
        return column.map(lambda id: names.get(id, id)).astype(str)

    return usages.assign(
        sense=named(ids[BY_CHECK]),
        sense_id=ids[BY_CHECK].astype(str),
        decided_by=decided_by,
        assistant="",
        is_sampled=True,
        labelled=given[BY_LABEL] != "",
        checked_as=named(given[BY_CHECK]),
        sorted_as=named(ids[BY_RULE]),
        sorted_by=known.drop(columns=[BY_CHECK, BY_LABEL]).notna().idxmax(axis=1).astype(str),
        suggestion=named(given[BY_MODEL]),
        confidence=guesses["confidence"].where(decided_by == BY_MODEL, 1.0),
        typicality=typicality(word.vectors, ids[BY_CHECK].to_numpy(object)),
    )


def table_as_found(word: Embedded, found: FoundSenses, thresholds: Thresholds) -> pd.DataFrame:
    """Make the table of a word that nobody has judged."""
    typical = {id: word.vectors[found.example_of == id] for id in found.names}
    evidence = Evidence(np.full(len(word), "", object), typical=typical)
    return sense_table(word, found.names, evidence, thresholds, {})
