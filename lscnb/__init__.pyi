from . import (
    corpus as corpus,
    data as data,
    discovery as discovery,
    embedding as embedding,
    evaluation as evaluation,
    measures as measures,
    plots as plots,
    report as report,
    senses as senses,
    training as training,
    widgets as widgets,
    word2vec as word2vec,
    workbench as workbench,
)
from .corpus.benchmarks import load_benchmark as load_benchmark
from .corpus.concordance import find_usages as find_usages
from .corpus.planted import plant as plant
from .corpus.reader import read_corpus as read_corpus
from .data.gold import read_gold as read_gold
from .data.usages import read_usages as read_usages
from .embedding.vectors import embed as embed
from .errors import (
    LscnbError as LscnbError,
    LscnbWarning as LscnbWarning,
    NotApplicable as NotApplicable,
)
from .files.table_writer import write_table as write_table
from .measures.scores import change_scores as change_scores
from .senses.clustering import correlation_clustering as correlation_clustering
from .word2vec.neighbours import reliability as reliability
from .workbench.concepts import find_similar as find_similar
from .workbench.discovering import discover as discover
from .workbench.sorting import assign_senses as assign_senses

__version__: str
