from .altered_corpora import (
    with_planted_senses as with_planted_senses,
    with_shuffled_authors as with_shuffled_authors,
    with_shuffled_dates as with_shuffled_dates,
)
from .annotator_scores import (
    HUMANS as HUMANS,
    RECORDED_ASSISTANT as RECORDED_ASSISTANT,
    RECORDED_GPT4 as RECORDED_GPT4,
    agreement_cells as agreement_cells,
    annotator_cells as annotator_cells,
    annotator_table as annotator_table,
    score_annotator as score_annotator,
    score_on_sample as score_on_sample,
)
from .answers import read_answers as read_answers
from .comparisons import as_cells as as_cells, compare as compare, judge_rankings as judge_rankings
from .layer_choice import (
    choose_on_other_words as choose_on_other_words,
    combination_cells as combination_cells,
    correlations as correlations,
    describe_sweep as describe_sweep,
    judge_layers as judge_layers,
    layer_cells as layer_cells,
    of_measures as of_measures,
    spread as spread,
    spreads as spreads,
    worth_of_choosing as worth_of_choosing,
)
from .leaderboard import (
    against_compare as against_compare,
    binary_change as binary_change,
    correlations_of as correlations_of,
    describe_split as describe_split,
    differences_from as differences_from,
    published_systems as published_systems,
    side_by_side as side_by_side,
    split_words as split_words,
    with_best_layer as with_best_layer,
)
from .published import (
    averages as averages,
    beside_published as beside_published,
    comparable as comparable,
    hellrich_hahn as hellrich_hahn,
    periti_tahmasebi as periti_tahmasebi,
)
from .recipes import (
    rank_recipes as rank_recipes,
    recipe_gains as recipe_gains,
    score_recipes as score_recipes,
)
from .results import (
    Result as Result,
    correlate as correlate,
    finished as finished,
    with_values as with_values,
)
from .statistics import beside_gold as beside_gold, human_agreement as human_agreement
from .validation_scores import (
    CHOSEN_ON as CHOSEN_ON,
    beside_xl_lexeme as beside_xl_lexeme,
    error_rates as error_rates,
    error_table as error_table,
    score_sorting as score_sorting,
    sense_agreement as sense_agreement,
    stacked as stacked,
    with_definitions as with_definitions,
    with_few_labels as with_few_labels,
    with_gold_senses as with_gold_senses,
)
