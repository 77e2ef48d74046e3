"""A corpus together with its encoders: draws samples from the index, and embeds them."""

import functools
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lscnb.corpus.concordance import stated_classes, usage_table
from lscnb.corpus.documents import Corpus
from lscnb.corpus.index import Index, open_index
from lscnb.corpus.search import TOKEN
from lscnb.discovery.sampling import cover, salt, spread
from lscnb.discovery.vocabulary import Vocabulary, open_vocabulary
from lscnb.embedding.chunks import Span
from lscnb.embedding.usage_encoder import Embedded, UsageEncoder
from lscnb.embedding.word_classes import NAME, OTHER_CLASS
from lscnb.senses.design import MIDDLE, Design, make_design, with_units
from lscnb.senses.induction import cluster
from lscnb.senses.naming import by_quotation
from lscnb.senses.sorter import thresholds_of
from lscnb.senses.table import FoundSenses, find_senses
from lscnb.settings import QUICK_ENCODER, Settings
from lscnb.text.languages import may_be_name

SAMPLE = 120  # usages of a word whose senses are found
SLOW_ENCODERS = "sense-large", "sense-large-2"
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
    def screener(self) -> UsageEncoder:
        """What reads the whole vocabulary. The quick encoder ranks words as well as a large one."""
        if self.settings.model not in SLOW_ENCODERS:
            return self.encoder
        quick = self.settings.model_copy(update={"model": QUICK_ENCODER})
        return UsageEncoder.of(quick, self.corpus.language)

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
        forms = types.astype(str).str.replace(r"\t.*", "", regex=True)
        is_name = forms.map(lambda form: may_be_name(form, self.corpus.language)).astype(bool)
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

    def sample(self, hits: pd.DataFrame, size: int | None = None) -> pd.DataFrame:
        """Sample each word's hits evenly across periods and authors, without reprints.

        A word's sample does not depend on the other words, and a larger `size` only adds to it. The
        two ends get a double share.
        """
        rows = self._with_units(hits[~self.index.is_reprint(hits)])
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
        return hits.loc[rows.index.sort_values()]

    def _is_odd(self, classes: pd.Series) -> pd.Series:
        """Mark what the encoder takes for names and function words, unless those are studied."""
        odd = {"names": NAME, "function-words": OTHER_CLASS}
        return classes.isin([odd[kind] for kind in odd if kind not in self.settings.also_scan])

    def read(self, hits: pd.DataFrame, is_reprint: pd.Series | bool = False) -> Embedded:
        """Embed hits for a table of senses, each in the middle of a passage of its own."""
        usages = usage_table(self.index, hits).assign(place=hits["start"], is_reprint=is_reprint)
        embedded = self.encoder.embed_usages(usages)
        rows = embedded.rows.set_axis(hits.index)
        is_name = self._is_capitalised(hits["type"]) & ~hits["opens"]
        rows["is_doubtful"] = is_name | hits["is_hyphenated"] | hits["is_shared"]
        rows["is_doubtful"] |= self._is_odd(rows["word_class"])
        rows["is_doubtful"] &= hits["id"] == ""  # whoever marked a usage in a table meant it
        if self.settings.independent_unit == "usage":
            rows["independent_unit"] = "usage"
        return Embedded(rows, embedded.quantised)

    def senses_of(self, sample: Embedded) -> FoundSenses:
        """Find a word's senses by clustering, and name them by quotations."""
        likeness = thresholds_of(self.encoder).likeness
        return find_senses(
            sample,
            lambda word: cluster(word.vectors, likeness, self.settings),
            functools.partial(by_quotation, language=self.corpus.language),
        )

    def _passage_spans(self, hits: pd.DataFrame) -> list[Span]:
        sentences = self.index.sentences(hits["sentence"])
        names = ["start", "end", "passage_start", "passage_end"]
        bounds = (hits[names].to_numpy() - sentences[["start"]].to_numpy()).tolist()
        passages: dict[str, str] = {}  # so that a passage is in memory once
        return [
            (passages.setdefault(text[left:right], text[left:right]), start - left, end - left)
            for text, (start, end, left, right) in zip(sentences["text"], bounds, strict=True)
        ]

    def skim(self, drawn: pd.DataFrame) -> Embedded:
        """Embed what `draw` gave with the screener, and leave out names and function words.

        The other content words of those passages are stored too, for later draws.
        """
        rows = drawn.assign(word_class=stated_classes(drawn))
        spans = self._passage_spans(rows)

        def beside(lacking: np.ndarray) -> list[Span]:
            others = self.index.query(
                f"""SELECT {TOKEN} FROM stored_tokens t SEMI JOIN chosen USING (passage)
                JOIN (FROM types WHERE has_content) USING (type) JOIN ranks USING (document)""",
                chosen=_passages(rows["passage"][lacking].unique()),
            )
            texts = {text for text, _, _ in spans}
            return [span for span in self._passage_spans(others) if span[0] in texts]

        embedded = self.screener.embed(rows, spans, beside)
        return embedded.take(~self._is_odd(embedded.rows["word_class"]))
