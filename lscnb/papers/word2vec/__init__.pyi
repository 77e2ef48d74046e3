from .claims import judge_claims as judge_claims
from .neighbours import (
    agreement as agreement,
    neighbour_lists as neighbour_lists,
    neighbour_support as neighbour_support,
)
from .protocols import (
    CHANGED_WORDS as CHANGED_WORDS,
    TABLE_1 as TABLE_1,
    change_runs as change_runs,
    documents_in as documents_in,
    protocol_runs as protocol_runs,
    shuffled_periods as shuffled_periods,
    text_runs as text_runs,
)
from .run_summaries import (
    ROW as ROW,
    change_repeatability as change_repeatability,
    mean_reliability as mean_reliability,
    reliability_by_word as reliability_by_word,
    summarise_each as summarise_each,
    summarise_runs as summarise_runs,
)
from .skipgram import METHODS as METHODS, load as load, train_all as train_all
from .wordnet import find_wordnet as find_wordnet, synset_counts as synset_counts
