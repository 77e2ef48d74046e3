from .graph_plots import sense_bars as sense_bars, usage_graphs as usage_graphs
from .images import shown as shown
from .layer_plots import curves as curves, distributions as distributions, heatmaps as heatmaps
from .score_plots import (
    against_gold as against_gold,
    against_published as against_published,
    gains as gains,
    intervals as intervals,
    projection as projection,
    recipe_grid as recipe_grid,
)
from .sense_plots import (
    accuracy_by_labels as accuracy_by_labels,
    frequency_curve as frequency_curve,
    group_curves as group_curves,
    sense_timeline as sense_timeline,
)
from .style import label as label
from .word2vec_plots import (
    by_epoch as by_epoch,
    by_frequency as by_frequency,
    by_synsets as by_synsets,
    change_against_control as change_against_control,
    corpus_size as corpus_size,
)
