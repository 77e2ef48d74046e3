"""The explorers with which the notebooks end: controls wired to plots."""

from lscnb.widgets.annotator_explorer import explore_annotators
from lscnb.widgets.corpus_explorer import explore_own_corpus, label_senses
from lscnb.widgets.graph_explorer import explore_graphs
from lscnb.widgets.layer_explorer import explore_layers
from lscnb.widgets.score_explorer import explore_change
from lscnb.widgets.sentence_explorer import explore_sentences
from lscnb.widgets.verdict_explorer import explore_verdicts
from lscnb.widgets.word2vec_explorer import explore_reliability

__all__ = [
    "explore_annotators",
    "explore_change",
    "explore_graphs",
    "explore_layers",
    "explore_own_corpus",
    "explore_reliability",
    "explore_sentences",
    "explore_verdicts",
    "label_senses",
]
