"""Turns the w2v_ params into a design, and keeps its results in the store."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

import pandas as pd

from lscnb.errors import NotApplicable
from lscnb.papers.evaluation.results import STORED
from lscnb.papers.word2vec.protocols import Design, Material, load_material
from lscnb.papers.word2vec.skipgram import Settings
from lscnb.study.params import Params, short_name, years
from lscnb.study.session import Study
from lscnb.study.store import Key

_SETTINGS = {
    "w2v_corpus": "corpus",
    "w2v_whole_period": "all texts are those of",
    "w2v_sample_period": "samples are judged on",
    "w2v_first_year": "continuous training starts in",
    "w2v_sample_size": "5-grams in a sample",
    "w2v_dimensions": "dimensions",
    "w2v_max_epochs": "most epochs",
    "w2v_whole_downsampling": "downsampling of all texts",
    "w2v_sample_learning_rate": "learning rate on samples",
}


def design_of(params: Params) -> Design:
    shared = Settings(
        dimensions=params.w2v_dimensions,
        window=params.w2v_window,
        min_count=params.w2v_min_count,
        negatives=params.w2v_negatives,
        max_epochs=params.w2v_max_epochs,
        convergence=params.w2v_convergence,
    )
    judged, step = years(params.w2v_sample_period), params.w2v_period_years
    starts = range(params.w2v_first_year, judged[0], step)
    return Design(
        years(params.w2v_whole_period),
        (*((year, min(year + step, judged[0]) - 1) for year in starts), judged),
        params.w2v_sample_size,
        replace(
            shared,
            learning_rate=params.w2v_whole_learning_rate,
            downsampling=params.w2v_whole_downsampling,
        ),
        replace(
            shared,
            learning_rate=params.w2v_sample_learning_rate,
            downsampling=params.w2v_sample_downsampling,
        ),
        replace(
            shared,
            learning_rate=params.w2v_text_learning_rate,
            downsampling=params.w2v_text_downsampling,
        ),
        tuple(range(params.seed, params.seed + params.w2v_replicates)),
    )


class Experiments:
    """The word2vec experiments of a study: their design, their texts and their stored tables."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.design = design_of(study.params)
        self.corpus = short_name(study.params.w2v_corpus or "no corpus")
        self.tables: dict[str, pd.DataFrame] = {}  # those that `table` has given, by their kind

    @property
    def is_the_papers(self) -> bool:
        """Whether this is the paper's own corpus and settings, and not a scaled study."""
        papers_design = design_of(Params(seed=self.study.params.seed))
        return self.corpus == "google-books-2" and self.design == papers_design

    def settings(self) -> pd.DataFrame:
        """Tabulate the main settings: this study's, those of any stored one, and the paper's."""
        ledger, studies = self.study.ledger, {"this study": self.study.params}
        if ledger.earlier:
            studies["stored study†"] = ledger.grid
        studies["the paper"] = Params(w2v_corpus="google-books-2")
        columns = {
            name: {text: short_name(str(getattr(params, key))) for key, text in _SETTINGS.items()}
            for name, params in studies.items()
        }
        return pd.DataFrame(columns)

    def material(self) -> Material:
        source, inputs = self.study.params.w2v_corpus, self.study.inputs
        if source is None:
            raise NotApplicable("the params name no w2v_corpus")
        material = inputs.memo.once(("ngrams",), lambda: load_material(source, self.design))
        inputs.used(self.corpus, material.ngrams.fingerprint)
        return material

    def table(
        self, kind: str, compute: Callable[[Material], pd.DataFrame], **settings: Any
    ) -> tuple[pd.DataFrame, list[str]]:
        """A computed or stored table, with its notes. Raises Unavailable if there is neither."""
        result = self.study.ledger.result(
            Key(kind, self.corpus, "word2vec", asdict(self.design) | settings),
            lambda: (self.material().ngrams.fingerprint, ""),
            lambda: compute(self.material()),
        )
        if result.table is None:
            self.study.page.record.not_run.pop(f"word2vec on {self.corpus}")  # the caller names it
            raise NotApplicable(result.reason)  # a strict run that had to fail has done so
        self.tables[kind], notes = result.table, []
        if not self.is_the_papers:
            notes.append(
                f"A scaled study on {self.corpus}, and no reproduction of the published numbers."
            )
        if result.status == STORED:
            notes.append("Stored by an earlier run, and not computed by this one.")
        return result.table, notes

    def stored_study(self) -> dict[str, pd.DataFrame]:
        """The same kinds of table from the word2vec study in `stored_results`, if that is set."""
        ledger = self.study.ledger
        if ledger.earlier is None:
            return {}
        corpus, design = str(ledger.grid.w2v_corpus), asdict(design_of(ledger.grid))
        found = {k: ledger.earlier.load(Key(k, corpus, "word2vec", design)) for k in self.tables}
        return {kind: stored[0] for kind, stored in found.items() if stored}
