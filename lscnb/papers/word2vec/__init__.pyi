from .neighbours import (
    agreement as agreement,
    neighbour_lists as neighbour_lists,
    neighbour_support as neighbour_support,
)
from .protocols import (
    TABLE_1 as TABLE_1,
    documents_in as documents_in,
    protocol_runs as protocol_runs,
    shuffled_periods as shuffled_periods,
    text_runs as text_runs,
)
from .run_summaries import (
    ROW as ROW,
    change_repeatability as change_repeatability,
    summarise_runs as summarise_runs,
)
from .skipgram import METHODS as METHODS, load as load, train_all as train_all
from .wordnet import find_wordnet as find_wordnet, synset_counts as synset_counts
