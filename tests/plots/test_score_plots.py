import pandas as pd

from lscnb import plots
from lscnb.embedding import NAMED, Recipe
from lscnb.papers import evaluation

WORDS = pd.DataFrame(
    {"lemma": ["plane", "tip", "bag"], "gold": [0.9, 0.6, 0.2], "score": [5, 3, 4]}
)
RESULTS = [evaluation.Result("toy", "bert", "apd", WORDS, "computed")]


def test_each_word_stands_at_its_gold_and_its_score():
    [axes] = plots.against_gold(RESULTS).axes
    assert axes.collections[0].get_offsets().tolist() == WORDS[["gold", "score"]].values.tolist()


def test_ours_is_drawn_against_the_published_value():
    cells = evaluation.beside_published(evaluation.correlate(RESULTS, "last"), 1)
    match, _ = plots.against_published(cells.assign(published=0.9)).axes
    assert match.collections[0].get_offsets().round(3).tolist() == [[0.9, 0.5]]


def test_a_gain_is_drawn_with_its_interval():
    gain = pd.DataFrame(
        [{"benchmark": "en", "model": "bert", "difference": 0.1, "low": 0, "high": 0.2}]
    )
    [axes] = plots.gains(gain).axes
    assert axes.collections[0].get_segments()[0][:, 0].tolist() == [0, 0.2]


def test_a_grid_of_recipes_frames_the_one_that_is_named():
    recipes = pd.DataFrame([vars(Recipe(name)) for name in NAMED]).assign(average=0.4)
    [axes] = plots.recipe_grid(recipes, Recipe(list(NAMED)[2])).axes
    assert axes.patches[0].get_xy() == (2, 0)
