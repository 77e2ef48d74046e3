"""A corpus together with an encoder: draws samples from the index, and embeds their passages."""

import functools
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lscnb.corpus.concordance import stated_classes
from lscnb.corpus.documents import Corpus
from lscnb.corpus.index import Index, open_index
from lscnb.corpus.search import TOKEN
from lscnb.discovery.design import MIDDLE, Design, make_design, with_units
from lscnb.discovery.sampling import cover, salt, spread
from lscnb.discovery.substitutes import Substitutes
from lscnb.discovery.vocabulary import Vocabulary, open_vocabulary
from lscnb.embedding.chunks import Span
from lscnb.embedding.usage_encoder import Embedded, UsageEncoder
from lscnb.embedding.word_classes import NAME, OTHER_CLASS
from lscnb.settings import Settings
from lscnb.text.languages import may_be_name
from lscnb.text.passages import window

SAMPLE = 144  # usages of a word that is studied
SCREENED = 12  # usages of every word at each end
SUBSTITUTES, SUBSTITUTE_USAGES = 3000, 5  # the commonest words, by which senses are named
POOL = 10  # times a quota; choosing among more saves little embedding
FREE_USAGES = 3  # times a quota: a common word's further usages in the passages that are embedded

# A token is no sample of its word if it is part of a name or a compound, or in a reprint.
_USAGES = """
SELECT {columns} FROM stored_tokens t
JOIN studied USING (type) JOIN ranks USING (document) JOIN cells USING (lemma, period)
WHERE before NOT IN ('-', '- ') AND after NOT IN ('-', '- ') AND (opens OR NOT is_capital)
    AND sentence NOT IN (FROM reprints) AND {condition}
"""


def _passages(hashes: Collection[int]) -> pd.DataFrame:
    return pd.DataFrame({"passage": np.array(list(hashes), np.int64)})


def _unless_most(is_unwanted: pd.Series, lemmas: pd.Series) -> pd.Series:
    """Keep a word's odd usages if they are most of it, as when someone asks for a name."""
    return ~is_unwanted | (is_unwanted.groupby(lemmas).transform("mean") > 0.7)


def is_another_word(rows: pd.DataFrame) -> pd.Series:
    """Mark a shared form, such as "lives", in a class that the word's other forms hardly have."""
    certain = rows[~rows["is_shared"]]
    shares = certain.groupby("lemma")["word_class"].value_counts(normalize=True)
    keys = pd.MultiIndex.from_frame(rows[["lemma", "word_class"]])
    is_rare = shares.reindex(keys, fill_value=0).to_numpy() < 0.1
    is_known = rows["lemma"].map(certain["lemma"].value_counts()) >= 10
    return rows["is_shared"] & is_rare & is_known


@dataclass(frozen=True, eq=False)
class EmbeddedCorpus:
    corpus: Corpus
    settings: Settings

    @functools.cached_property
    def index(self) -> Index:
        return open_index(self.corpus)

    @functools.cached_property
    def encoder(self) -> UsageEncoder:
        return UsageEncoder.of(self.settings, self.corpus.language)

    @functools.cached_property
    def design(self) -> Design:
        return make_design(self.index.documents, self.index.tokens, self.settings)

    @functools.cached_property
    def vocabulary(self) -> Vocabulary:
        return open_vocabulary(self.index, self.settings.also_scan)

    @functools.cached_property
    def _units(self) -> pd.DataFrame:
        return with_units(self.index.documents)

    def _with_units(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(**self._units.iloc[rows["rank"]].set_axis(rows.index))

    def _is_capitalised(self, types: pd.Series) -> pd.Series:
        is_name = types.map(lambda type: may_be_name(type, self.corpus.language)).astype(bool)
        return is_name & ("names" not in self.settings.also_scan)

    def _usages(self, columns: str, condition: str, **tables: pd.DataFrame) -> pd.DataFrame:
        studied = self.vocabulary.lemma_of.rename("lemma").reset_index()
        studied["is_capital"] = self._is_capitalised(studied["type"])
        sql = _USAGES.format(columns=columns, condition=condition)
        return self._with_units(self.index.query(sql, studied=studied, **tables))

    def draw(self, words: pd.Index, sides: np.ndarray, quota: int) -> pd.DataFrame:
        """Draw about `quota` usages of each word on each `side`, from few passages.

        `sides` has a number for each word and period, or MIDDLE for a period that is left out.
        """
        seed, is_taken = self.settings.seed, sides != MIDDLE
        places, periods = np.nonzero(is_taken)
        cells = pd.DataFrame(
            {
                "lemma": words[places].astype("string"),
                "period": periods,
                "side": sides[is_taken],
                "cell": sides[is_taken] + sides.shape[1] * places,
                "size": self.vocabulary.counts.loc[words].to_numpy()[is_taken],
            }
        )
        # All words draw from the front of one random order, so that they share passages.
        cells["chance"] = POOL * quota / cells.groupby("cell")["size"].transform("sum").clip(1)
        is_drawn = f"xor(passage, {salt(seed)}) < chance * 2 ** 63"
        pool = self._usages("passage, cell, rank, start", is_drawn, cells=cells)
        chosen = _passages(cover(pool, quota, seed))
        columns = f"{TOKEN}, lemma, side, cell"
        rows = self._usages(columns, "passage IN (FROM chosen)", cells=cells, chosen=chosen)
        rows = rows.sort_values(["rank", "start"]).drop_duplicates(["passage", "cell"])
        rows = spread(rows, seed).groupby("cell").head(FREE_USAGES * quota)
        return rows.drop(columns=["cell", "turn"]).reset_index(drop=True)

    @functools.cached_property
    def common_words(self) -> pd.Index:
        counts = self.vocabulary.counts.sum(axis=1)
        return counts.index[counts >= 2 * self.settings.min_frequency]

    @functools.cached_property
    def screening_draw(self) -> pd.DataFrame:
        quota = max(SCREENED, self.settings.min_usages)
        counts = self.vocabulary.counts.loc[self.common_words].to_numpy()
        return self.draw(self.common_words, self.design.sides_of_words(counts, quota), quota)

    @functools.cached_property
    def substitutes(self) -> Substitutes:
        counts = self.vocabulary.counts.sum(axis=1)
        commonest = counts[counts >= SUBSTITUTE_USAGES].nlargest(SUBSTITUTES).index
        everywhere = np.zeros((len(commonest), len(self.index.periods)), int)
        return Substitutes(self.embed(self.draw(commonest, everywhere, SUBSTITUTE_USAGES)))

    def sample(self, hits: pd.DataFrame, size: int | None = None) -> pd.DataFrame:
        """Sample each word's hits evenly across periods and authors, without reprints.

        A word's sample does not depend on the other words. The two ends get a double share.
        """
        hits = hits[~self.index.is_reprint(hits)].assign(hit=lambda table: table.index)
        is_part = hits["is_hyphenated"]
        hits = hits[~is_part | is_part.groupby(hits["lemma"]).transform("all")]
        is_name = self._is_capitalised(hits["type"]) & ~hits["opens"]
        rows = self._with_units(hits[_unless_most(is_name, hits["lemma"])])
        rows = spread(
            rows.assign(cell=rows.groupby(["lemma", "period"]).ngroup()), self.settings.seed
        )
        turns = rows.groupby("cell").cumcount()
        if isinstance(per_period := self.settings.usages_per_period, int) and not size:
            rows = rows[turns < per_period]
        else:
            turns *= np.where(self.design.sides[rows["period"]] == MIDDLE, 2, 1)
            size = size or max(SAMPLE, 3 * self.settings.min_usages * (self.design.sides.max() + 1))
            rows = rows.loc[turns.sort_values(kind="stable").index].groupby("lemma").head(size)
        return rows.drop(columns=["cell", "turn"]).sort_index().reset_index(drop=True)

    def _spans(self, hits: pd.DataFrame) -> list[Span]:
        """Put each hit in its passage. A marked usage, or a phrase that runs past, gets its own."""
        sentences = self.index.sentences(hits["sentence"])
        names = ["start", "end", "passage_start", "passage_end"]
        bounds = (hits[names].to_numpy() - sentences[["start"]].to_numpy()).tolist()
        is_marked = hits["id"] != "" if "id" in hits else [False] * len(hits)
        passages: dict[str, str] = {}  # so that a passage is in memory once
        spans = []
        for text, (start, end, left, right), marked in zip(
            sentences["text"], bounds, is_marked, strict=True
        ):
            if marked or start < left or end > right:
                left, right = window(text, start, end := min(end, len(text)))
            passage = passages.setdefault(text[left:right], text[left:right])
            spans.append((passage, start - left, end - left))
        return spans

    def stored(self, hits: pd.DataFrame) -> Embedded:
        """Load those of the hits that have been embedded before."""
        rows = hits.assign(word_class=stated_classes(hits)).reset_index(drop=True)
        return self.encoder.stored(rows, self._spans(hits))

    def embed(self, hits: pd.DataFrame) -> Embedded:
        """Embed the hits, and store the other content words of their passages as well."""
        rows = hits.assign(word_class=stated_classes(hits)).reset_index(drop=True)
        spans = self._spans(rows)

        def beside(lacking: np.ndarray) -> list[Span]:
            others = self.index.query(
                f"""SELECT {TOKEN} FROM stored_tokens t SEMI JOIN chosen USING (passage)
                JOIN (FROM types WHERE has_content) USING (type) JOIN ranks USING (document)""",
                chosen=_passages(rows["passage"][lacking].unique()),
            )
            texts = {text for text, _, _ in spans}
            return [span for span in self._spans(others) if span[0] in texts]

        return self.encoder.embed(rows, spans, beside)

    def without_other_words(self, embedded: Embedded) -> Embedded:
        """Leave out what the encoder takes for names, function words or forms of other words."""
        rows, also = embedded.rows, self.settings.also_scan
        unwanted = [NAME] * ("names" not in also) + [OTHER_CLASS] * ("function-words" not in also)
        is_odd = rows["word_class"].isin(unwanted)
        if "is_shared" in rows:
            is_odd = (is_odd | is_another_word(rows)) & (rows["id"] == "")
        return embedded.take(_unless_most(is_odd, rows["lemma"]))
