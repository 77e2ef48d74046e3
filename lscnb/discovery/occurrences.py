"""Draws occurrences from the index, and has the encoder read their passages."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lscnb.corpus.concordance import stated_classes
from lscnb.corpus.index import Index
from lscnb.corpus.passages import window
from lscnb.corpus.search import TOKEN
from lscnb.data.languages import may_be_name
from lscnb.discovery.design import MIDDLE, with_units
from lscnb.discovery.reading import Reader, Reading
from lscnb.discovery.sampling import cover, salt, spread
from lscnb.discovery.vocabulary import Vocabulary
from lscnb.embedding.chunks import Span

CANDIDATES = 10  # times a quota; choosing among more saves little reading
FREE_USAGES = 3  # times a quota: a common word's further usages in the passages that are read

# A token is no sample of its word if it is part of a name or a compound, or in a reprint.
_USAGES = """
SELECT {columns} FROM stored_tokens t
JOIN studied USING (type) JOIN ranks USING (document) JOIN cells USING (lemma, period)
WHERE before != '-' AND after != '-' AND (opens OR NOT is_capital)
    AND place NOT IN (SELECT place FROM compounds UNION ALL SELECT place + 1 FROM compounds)
    AND sentence NOT IN (FROM reprints) AND {condition}
"""


@dataclass(frozen=True, eq=False)
class Occurrences:
    vocabulary: Vocabulary
    reader: Reader

    def _with_units(self, rows: pd.DataFrame) -> pd.DataFrame:
        units = with_units(self.vocabulary.index.documents).iloc[rows["rank"]]
        return rows.assign(**units.set_axis(rows.index))

    def _usages(self, columns: str, condition: str, **tables: pd.DataFrame) -> pd.DataFrame:
        vocabulary, index = self.vocabulary, self.vocabulary.index
        forms = index.types["form"][vocabulary.lemma_of.index]
        is_capital = forms.map(lambda form: may_be_name(form, index.corpus.language))
        studied = pd.DataFrame({"lemma": vocabulary.lemma_of, "is_capital": is_capital})
        studied["is_capital"] &= not vocabulary.names
        sql = _USAGES.format(columns=columns, condition=condition)
        tables |= {"studied": studied.reset_index(), "compounds": vocabulary.compounds}
        return self._with_units(index.query(sql, **tables))

    def draw(
        self, groups: pd.DataFrame, quota: int, seed: int | str, besides: Collection[int] = ()
    ) -> pd.DataFrame:
        """About `quota` usages of each word in each group of periods, not from passages `besides`.

        `groups` is a table of lemmas by periods. Each holds a group's number, or MIDDLE for none.
        """
        counts = self.vocabulary.counts.loc[groups.index].to_numpy()
        cells = pd.DataFrame(
            {
                "lemma": groups.index.repeat(groups.shape[1]).astype(str),
                "period": np.tile(np.arange(groups.shape[1]), len(groups)),
                "cell": (
                    groups.to_numpy() + groups.shape[1] * np.arange(len(groups))[:, None]
                ).ravel(),
                "size": counts.ravel(),
            }
        )[groups.to_numpy().ravel() != MIDDLE]
        # All words draw from the front of one random order, so that they share passages.
        cells["chance"] = (
            CANDIDATES * quota / cells.groupby("cell")["size"].transform("sum").clip(1)
        )
        candidates = self._usages(
            "passage, cell, rank, start",
            f"xor(passage, {salt(seed)}) < chance * 2 ** 63 AND passage NOT IN (FROM besides)",
            cells=cells,
            besides=_passages(besides),
        )
        chosen = _passages(cover(candidates, quota, seed))
        rows = self._usages(
            f"{TOKEN}, lemma, cell", "passage IN (FROM chosen)", cells=cells, chosen=chosen
        )
        rows = rows.sort_values(["rank", "start"]).drop_duplicates(["passage", "cell"])
        return spread(rows, FREE_USAGES * quota, seed).drop(columns="cell").reset_index(drop=True)

    def sample(self, hits: pd.DataFrame, per_period: int, seed: int) -> pd.DataFrame:
        """Of a search's hits, so many in each period, spread over the authors, without reprints."""
        index = self.vocabulary.index
        reprints = index.query(
            "FROM reprints SEMI JOIN hits USING (sentence)", hits=hits[["sentence"]]
        )
        rows = self._with_units(hits[~hits["sentence"].isin(reprints["sentence"])])
        rows["cell"] = rows.groupby(["lemma", "period"]).ngroup()
        return spread(rows, per_period, seed).drop(columns="cell").reset_index(drop=True)

    def read(self, rows: pd.DataFrame) -> Reading:
        return read_hits(self.vocabulary.index, self.reader, rows)


def _passages(hashes: Collection[int]) -> pd.DataFrame:
    return pd.DataFrame({"passage": np.array(list(hashes), np.int64)})


def _spans(index: Index, hits: pd.DataFrame) -> list[Span]:
    """Each token in its passage. A phrase that runs past the passage gets one of its own."""
    sentences = index.sentences(hits["sentence"])
    names = ["start", "end", "passage_start", "passage_end"]
    bounds = (hits[names].to_numpy() - sentences[["start"]].to_numpy()).tolist()
    passages: dict[str, str] = {}  # so that a passage is in memory once
    spans = []
    for text, (start, end, left, right) in zip(sentences["text"], bounds, strict=True):
        if start < left or end > right:
            left, right = window(text, start, end)
        passage = passages.setdefault(text[left:right], text[left:right])
        spans.append((passage, start - left, end - left))
    return spans


def words_in(index: Index, passages: Collection[int]) -> pd.DataFrame:
    """The content words of some passages, as hits."""
    return index.query(
        f"""SELECT {TOKEN}, lemma FROM stored_tokens t SEMI JOIN chosen USING (passage)
        JOIN (FROM types WHERE has_content) USING (type) JOIN ranks USING (document)""",
        chosen=_passages(passages),
    )


def _with_stated_classes(hits: pd.DataFrame) -> pd.DataFrame:
    return hits.assign(word_class=stated_classes(hits)).reset_index(drop=True)


def stored_hits(index: Index, reader: Reader, hits: pd.DataFrame) -> Reading:
    """Those of the hits that have been read before."""
    return reader.stored(_with_stated_classes(hits), _spans(index, hits))


def read_hits(index: Index, reader: Reader, hits: pd.DataFrame) -> Reading:
    rows, spans = _with_stated_classes(hits), _spans(index, hits)
    if len(reading := reader.stored(rows, spans)) == len(rows):
        return reading
    unread = rows["passage"][~rows["place"].isin(reading.rows["place"])].unique()
    return reader.read(rows, spans, _spans(index, words_in(index, unread)))
