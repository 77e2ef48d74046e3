import numpy as np
import pytest
from scipy.spatial.distance import cdist

from lscnb import LscnbError, change_scores, embed
from lscnb.embedding.layers import layer_combinations, parse_layers, single_layers
from lscnb.errors import InputWarning, TooFewUsagesWarning, UndefinedResultWarning
from lscnb.measures import scores, sweep
from lscnb.measures.graded import MEASURES
from lscnb.measures.sweep import sweep_layers


@pytest.mark.parametrize(
    ("choice", "read"),
    [
        (12, "12"),
        ("last", "12"),
        ("upper-half", "sum:7,8,9,10,11,12"),
        ("middle", "sum:5,6,7,8"),
        ("sum:9-12", "sum:9,10,11,12"),
        ("concat: 11,4-5", "concat:4,5,11"),
    ],
)
def test_layers_are_read(choice, read):
    assert str(parse_layers(choice, 12)) == read


@pytest.mark.parametrize(
    "choice", [0, 13, -1, "9-12", "sum:", "sum:4,4", "sum:5-3", "mean:1,2", 1.5]
)
def test_wrong_layers_are_refused(choice):
    with pytest.raises(LscnbError):
        parse_layers(choice, 12)


def test_the_papers_number_of_combinations():
    assert len(set(layer_combinations(12))) == 1562
    assert len(layer_combinations(3)) == 8


@pytest.mark.parametrize(
    ("layers", "join"),
    [
        ("last", lambda v: v[:, 3]),
        (1, lambda v: v[:, 0]),
        ("sum:2-3", lambda v: v[:, 1] + v[:, 2]),
        ("concat:1,4", lambda v: np.hstack([v[:, 0], v[:, 3]])),
    ],
)
def test_scores_use_the_layers_asked_for(model, usages, layers, join):
    vectors = embed(usages, model)
    own = join(vectors.of("bank"))
    expected = cdist(own[:12], own[12:], "cosine").mean()
    assert change_scores(vectors, layers=layers)["bank"] == pytest.approx(expected, rel=1e-5)


def test_a_function_of_ones_own_gets_the_earlier_period_first(model, usages):
    vectors = embed(usages.drop(index=range(5))[::-1], model)
    assert change_scores(vectors, lambda earlier, later: len(later) - len(earlier))["bank"] == 5
    with pytest.warns(UndefinedResultWarning):
        change_scores(vectors, lambda earlier, later: np.nan)


def test_thin_periods_are_named(model, usages):
    vectors = embed(usages.drop(index=[*range(12), *range(24, 35)]), model)
    with pytest.warns(TooFewUsagesWarning) as caught:
        assert list(change_scores(vectors).index) == ["stock", "post"]
    assert [str(w.message).split(": ")[1] for w in caught] == ["bank.", "stock."]


def test_pairwise_measures_sample_large_words_and_say_so(model, usages, monkeypatch):
    vectors = embed(usages, model)
    whole = change_scores(vectors, "amd")
    monkeypatch.setattr(scores, "MAX_PAIRED", 5)
    with pytest.warns(InputWarning, match="a sample of 5 usages"):
        assert not change_scores(vectors, "amd").equals(whole)


@pytest.mark.filterwarnings("ignore::lscnb.errors.ConvergenceWarning")
@pytest.mark.parametrize("measure", MEASURES)
def test_the_sweep_equals_the_plain_definition(make_model, usages, measure):
    repeated = usages.iloc[[*range(72), 0, 30]]  # identical usages make ties
    vectors = embed(repeated, make_model(7))
    choices = [*single_layers(7)[::3], *layer_combinations(7, sample=15, seed=1)]
    swept = sweep_layers(vectors, measure, choices, workers=1)
    for choice in choices:
        plain = change_scores(vectors, measure, layers=choice)
        np.testing.assert_allclose(swept[str(choice)], plain, rtol=1e-6)


def test_a_sweep_resumes_and_is_the_same_on_two_workers(model, usages, tmp_path, monkeypatch):
    vectors, choices = embed(usages, model), layer_combinations(4)
    whole = sweep_layers(vectors, "widid", choices, workers=2)
    next(tmp_path.glob("cache/*/sweeps/*")).unlink()
    calls, score = [], sweep.score_combinations
    monkeypatch.setattr(sweep, "score_combinations", lambda *a: calls.append(1) or score(*a))
    assert sweep_layers(vectors, "widid", choices, workers=1).equals(whole) and len(calls) == 1


@pytest.mark.parametrize("measure", ["apd", "prt"])
def test_reading_in_blocks_equals_reading_whole(model, usages, monkeypatch, measure):
    monkeypatch.setattr("lscnb.embedding.chunks.CHUNK", 5)
    middle = usages["period"].mask(usages.index % 5 == 0, "1900")
    vectors = embed(usages.assign(period=middle).iloc[[*range(72), 1, 1]], model)
    ways = measure, MEASURES[measure].function
    np.testing.assert_allclose(*(change_scores(vectors, m, periods=[1850, 2000]) for m in ways))


def test_amd_warns_of_words_of_very_unequal_size(model, usages):
    vectors = embed(usages.drop(index=[*range(9), *range(12, 22)]), model)
    change_scores(vectors, "apd")
    with pytest.warns(InputWarning, match="from 5 to 24 usages"):
        change_scores(vectors, recipe="recommended")
