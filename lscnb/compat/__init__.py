"""Keeps the import paths and functions of earlier releases working. Nothing here gains a feature.

Python asks `find_spec` for a module of lscnb only when there is no such file.
"""

import sys
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "data.cleaning": "corpus.cleaning",
    "data.concordance": "corpus.concordance",
    "data.controls": "compat.controls",
    "data.corpora": "corpus.reader",
    "data.corpus": "corpus.documents",
    "data.corpus_reader": "corpus.reader",
    "data.dating": "corpus.dating",
    "data.delimited": "files.delimited",
    "data.download": "files.download",
    "data.export": "files.table_writer",
    "data.files": "compat.data_files",
    "data.folders": "compat.folders",
    "data.google_books": "word2vec.google_books",
    "data.marks": "corpus.marks",
    "data.mending": "corpus.mending",
    "data.ngrams": "word2vec.ngrams",
    "data.opening": "corpus.opening",
    "data.overview": "corpus.overview",
    "data.passages": "compat.passages",
    "data.planted": "corpus.planted",
    "data.records": "files.typed_formats",
    "data.semeval": "corpus.semeval",
    "data.tables": "files.table_reader",
    "data.text_files": "corpus.text_files",
    "data.text_folders": "corpus.text_folders",
    "data.text_tables": "corpus.text_tables",
    "data.wordnet": "word2vec.wordnet",
    "discovery.checking": "workbench.checking",
    "discovery.labels": "compat.labels",
    "discovery.naming": "workbench.naming",
    "discovery.quotations": "workbench.quotations",
    "discovery.sheets": "workbench.sheets",
    "discovery.sorting": "workbench.sorting",
    "discovery.sources": "corpus.sources",
    "discovery.texts": "corpus.choices",
    "discovery.trends": "workbench.trends",
    "discovery.workbench": "workbench.bench",
    "embedding.encoding": "embedding.chunks",
    "embedding.substitutes": "compat.substitutes",
    "evaluation.annotators": "evaluation.annotator_scores",
    "evaluation.claims": "compat.claims",
    "evaluation.layers": "evaluation.layer_choice",
    "evaluation.recipes": "compat.recipes",
    "evaluation.reliability": "compat.reliability",
    "evaluation.store": "study.store",
    "evaluation.validation": "compat.validation",
    "evaluation.verdicts": "compat.verdicts",
    "measures.change": "measures.graded",
    "measures.shift": "compat.shift",
    "plots.change": "plots.score_plots",
    "plots.graphs": "plots.graph_plots",
    "plots.grids": "report.grids",
    "plots.layers": "plots.layer_plots",
    "plots.live_graph": "report.interactive_graph",
    "plots.reliability": "plots.word2vec_plots",
    "plots.tables": "compat.tables",
    "plots.timelines": "compat.timelines",
    "senses.descriptions": "compat.descriptions",
    "senses.induction": "compat.induction",
    "senses.names": "compat.sense_names",
    "study.context": "compat.study_context",
    "study.files": "compat.study_files",
    "study.index": "report.index",
    "study.measured": "compat.measured",
    "study.notebook": "compat.start",
    "study.own_corpus": "compat.own_corpus",
    "study.page": "report.page",
    "study.report": "report.html_report",
    "study.word2vec": "compat.study_word2vec",
    "widgets.annotators": "widgets.annotator_explorer",
    "widgets.change": "widgets.score_explorer",
    "widgets.graphs": "widgets.graph_explorer",
    "widgets.labelling": "widgets.corpus_explorer",
    "widgets.layers": "widgets.layer_explorer",
    "widgets.own_corpus": "widgets.corpus_explorer",
    "widgets.reliability": "widgets.word2vec_explorer",
    "widgets.sentences": "widgets.sentence_explorer",
    "widgets.verdicts": "widgets.verdict_explorer",
    "word2vec.candidates": "compat.candidates",
    "word2vec.change": "word2vec.static_change",
    "word2vec.claims": "compat.claims",
    "word2vec.training": "word2vec.skipgram",
}

# By sub-package: the modules here that hold names which it once exported.
ONCE_EXPORTED = {
    "lscnb.evaluation": {
        "recipes": ["ALL", "gains", "rank_recipes", "score_recipes"],
        "scoring": [
            *("binary_scores", "score_senses", "score_sorting"),
            *("split_for_choosing", "with_few_labels"),
        ],
    },
    "lscnb.word2vec": {"reliability": ["CHANGED_WORDS", "mean_by", "word_reliability"]},
}


class _Alias(Loader):
    def exec_module(self, module: ModuleType) -> None:
        new_name = MOVED[module.__name__.removeprefix("lscnb.")]
        sys.modules[module.__name__] = import_module(f"lscnb.{new_name}")


def find_spec(name: str) -> ModuleSpec | None:
    return ModuleSpec(name, _Alias()) if name.removeprefix("lscnb.") in MOVED else None


def find_name(package: str, name: str) -> object:
    if find_spec(f"{package}.{name}"):
        return import_module(f"{package}.{name}")
    for module, names in ONCE_EXPORTED[package].items():
        if name in names:
            return getattr(import_module(f"lscnb.compat.{module}"), name)
    raise AttributeError(f"module {package!r} has no attribute {name!r}")
