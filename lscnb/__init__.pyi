from . import (
    corpus as corpus,
    discovery as discovery,
    embedding as embedding,
    measures as measures,
    plots as plots,
    report as report,
    training as training,
    widgets as widgets,
    workbench as workbench,
)
from .annotation.assigning import assign_senses as assign_senses
from .corpus.concordance import find_usages as find_usages
from .corpus.gold import read_gold as read_gold
from .corpus.reader import read_corpus as read_corpus
from .corpus.usages import read_usages as read_usages
from .discovery.scan import discover as discover
from .discovery.similar import find_similar as find_similar
from .embedding.vectors import embed as embed
from .errors import (
    LscnbError as LscnbError,
    LscnbWarning as LscnbWarning,
    NotApplicable as NotApplicable,
)
from .files.table_writer import write_table as write_table
from .measures.scores import change_scores as change_scores
from .papers.benchmarks.loading import load_benchmark as load_benchmark
from .papers.benchmarks.planted import plant as plant

__version__: str
