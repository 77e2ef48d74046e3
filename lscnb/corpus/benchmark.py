"""Usages with the answers that people, or a construction, gave for them."""

import functools
import math
from dataclasses import dataclass, field, replace

import pandas as pd

from lscnb.cache import content_key
from lscnb.corpus.usages import COLUMNS, FINDING_COLUMNS
from lscnb.errors import unknown
from lscnb.files.table_reader import clean
from lscnb.text.lemmas import bare

JUDGMENT_COLUMNS = ["lemma", "identifier1", "identifier2", "annotator", "judgment"]
CLUSTER_COLUMNS = ["lemma", "id", "cluster"]
NOISE = -1


def _no_rows(columns: list[str]) -> pd.DataFrame:
    return field(default_factory=lambda: pd.DataFrame(columns=columns), repr=False)


def _no_scores() -> pd.Series:
    return field(default_factory=lambda: pd.Series(dtype=float), repr=False)


@dataclass(frozen=True, eq=False)
class Benchmark:
    """A part that the benchmark lacks is an empty table.

    Attributes
    ----------
    judgments
        One row per annotator and pair, from 1 (unrelated) to 4 (identical); 0 is "cannot decide".
    clusters
        The gold sense of each usage; -1 is noise.
    gold, binary
        Graded and binary change by lemma. Higher is more change.
    audit
        The usages whose target was repaired or looks suspect.
    note
        What a reader of any result from this benchmark should know.
    compare
        The mean judgment of each word's pairs across the periods. Lower is more change.
    """

    name: str
    usages: pd.DataFrame = field(repr=False)
    judgments: pd.DataFrame = _no_rows(JUDGMENT_COLUMNS)
    clusters: pd.DataFrame = _no_rows(CLUSTER_COLUMNS)
    gold: pd.Series = _no_scores()
    binary: pd.Series = _no_scores()
    audit: pd.DataFrame = _no_rows(FINDING_COLUMNS)
    note: str = ""
    compare: pd.Series = _no_scores()

    @property
    def language(self) -> str | None:
        return self.usages["language"].iloc[0] if "language" in self.usages else None

    @property
    def notes(self) -> list[str]:
        """The note, if there is one, as the footnotes of a table or figure."""
        return [self.note] if self.note else []

    @functools.cached_property
    def fingerprint(self) -> str:
        """A hash of everything that a result can depend on."""
        parts = (self.usages[COLUMNS], self.judgments, self.clusters, self.gold.reset_index())
        return content_key([[values.tolist() for _, values in p.items()] for p in parts])[:12]

    def most_changed(self) -> str:
        """The word with the highest gold score or, with no gold, the first."""
        lemmas = self.usages["lemma"].unique()
        return str(self.gold.reindex(lemmas).fillna(-math.inf).idxmax())

    def find_word(self, word: str) -> str:
        """The lemma that a word stands for: "plane" finds "plane_nn"."""
        lemmas = list(self.usages["lemma"].unique())
        for lemma in sorted(lemmas, key=lambda lemma: lemma != clean(word)):
            if clean(word) in (lemma, bare(lemma)):
                return lemma
        raise unknown(f"word of {self.name}:", word, lemmas)

    def without_noise(self) -> "Benchmark":
        """Leave out the usages in gold cluster -1, and the judgments that involve them."""
        is_noise = self.clusters["cluster"] == NOISE
        noise = pd.MultiIndex.from_frame(self.clusters.loc[is_noise, ["lemma", "id"]])

        def without(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
            for column in columns:
                table = table[~pd.MultiIndex.from_frame(table[["lemma", column]]).isin(noise)]
            return table.reset_index(drop=True)

        return replace(
            self,
            usages=without(self.usages, "id"),
            clusters=without(self.clusters, "id"),
            judgments=without(self.judgments, "identifier1", "identifier2"),
        )
