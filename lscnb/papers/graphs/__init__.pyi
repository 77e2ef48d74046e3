from .annotators import (
    cosine_annotator as cosine_annotator,
    judged_pairs as judged_pairs,
    pairs_within as pairs_within,
    recorded_assistant as recorded_assistant,
    recorded_gpt4 as recorded_gpt4,
    sense_annotator as sense_annotator,
)
from .clustering import correlation_clustering as correlation_clustering
from .graphs import (
    human_graph as human_graph,
    layout as layout,
    matched as matched,
    model_graphs as model_graphs,
    model_labelled as model_labelled,
    sense_shares as sense_shares,
    sorted_graphs as sorted_graphs,
    typical_usages as typical_usages,
    write_graphml as write_graphml,
)
from .llm import Endpoint as Endpoint, llm_annotator as llm_annotator
