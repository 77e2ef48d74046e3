from .altered_corpora import (
    with_planted_senses as with_planted_senses,
    with_shuffled_authors as with_shuffled_authors,
    with_shuffled_dates as with_shuffled_dates,
)
from .annotator_scores import (
    HUMANS as HUMANS,
    RECORDED_GPT4 as RECORDED_GPT4,
    agreement_cells as agreement_cells,
    annotator_cells as annotator_cells,
    score_annotator as score_annotator,
)
from .answers import read_answers as read_answers
from .comparisons import as_cells as as_cells, compare as compare, judge_rankings as judge_rankings
from .layer_choice import (
    choose_on_other_words as choose_on_other_words,
    combination_cells as combination_cells,
    correlations as correlations,
    describe_sweep as describe_sweep,
    layer_cells as layer_cells,
    spread as spread,
    worth_of_choosing as worth_of_choosing,
)
from .leaderboard import (
    correlations_of as correlations_of,
    differences_from as differences_from,
    side_by_side as side_by_side,
)
from .published import (
    averages as averages,
    beside_published as beside_published,
    hellrich_hahn as hellrich_hahn,
    periti_tahmasebi as periti_tahmasebi,
)
from .results import Result as Result, correlate as correlate, finished as finished
from .statistics import beside_gold as beside_gold, human_agreement as human_agreement
from .validation_scores import (
    CHOSEN_ON as CHOSEN_ON,
    error_rates as error_rates,
    stacked as stacked,
    with_definitions as with_definitions,
    with_gold_senses as with_gold_senses,
)
