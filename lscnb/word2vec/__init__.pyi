from . import claims as claims
from .neighbours import neighbour_lists as neighbour_lists, neighbour_support as neighbour_support
from .protocols import (
    TABLE_1 as TABLE_1,
    documents_in as documents_in,
    protocol_runs as protocol_runs,
    shuffled_periods as shuffled_periods,
    text_runs as text_runs,
)
from .run_summaries import (
    CHANGED_WORDS as CHANGED_WORDS,
    ROW as ROW,
    change_repeatability as change_repeatability,
    mean_by as mean_by,
    summarise_runs as summarise_runs,
    word_reliability as word_reliability,
)
from .skipgram import METHODS as METHODS, load as load, train_all as train_all
from .wordnet import find_wordnet as find_wordnet, synset_counts as synset_counts
