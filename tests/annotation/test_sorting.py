import random

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import lscnb
from lscnb.annotation.topics import Topics
from lscnb.embedding.sense_folder import Thresholds
from lscnb.errors import LscnbWarning
from lscnb.measures.graded import unit
from lscnb.senses.sorter import Evidence, sort_usages


def sort(vectors, labels, documents=None, tells_senses=False, **evidence):
    """Only for a sense encoder can a usage be too far from every sense."""
    thresholds = Thresholds() if tells_senses else Thresholds(stray=-1, member=-1)
    documents = np.arange(len(labels)) if documents is None else np.array(documents)
    evidence = Evidence(np.array(labels, object), **evidence)
    return sort_usages(vectors, documents, evidence, thresholds)["sorted_as"].tolist()


@pytest.fixture
def banks(make_labelled):
    usages = lscnb.read_usages(make_labelled(random.Random(5))).query("lemma == 'bank'")
    is_example = usages.groupby("sense").cumcount() < 3
    return usages.assign(gold=usages["sense"], sense=usages["sense"].where(is_example, ""))


def test_three_labels_a_sense_sort_the_rest(banks, sense_encoder):
    result = lscnb.assign_senses(banks, model=sense_encoder)
    assert (result["sense"] == result["gold"]).mean() > 0.9
    assert result.index.equals(banks.index) and result["labelled"].sum() == 12
    assert result["confidence"].between(0, 1).all()


def test_a_label_stays_even_if_the_model_disagrees(banks, sense_encoder):
    row = banks.query("gold == 'war' and sense == ''").index[0]
    banks.loc[row, "sense"] = "farm"
    result = lscnb.assign_senses(banks, model=sense_encoder)
    assert result.loc[row, ["sense", "sorted_as"]].tolist() == ["farm", "war"]


def test_usages_that_fit_no_sense_are_other(banks, sense_encoder):
    result = lscnb.assign_senses(banks.replace({"sense": {"war": ""}}), model=sense_encoder)
    assert result.query("gold == 'war'")["sense"].mode()[0] == "other"


def test_each_usage_goes_to_the_mean_with_the_least_cosine_distance():
    vectors = unit(np.random.default_rng(0).normal(size=(50, 5)))
    labels = np.array([*"aaabbcc", *[""] * 43], dtype=object)
    means = [vectors[labels == sense].mean(axis=0) for sense in "abc"]
    expected = ["abc"[nearest] for nearest in cdist(vectors, means, "cosine").argmin(axis=1)]
    assert sort(vectors, labels)[7:] == expected[7:]


def test_definitions_and_labels_are_weighed_together():
    rng, axes = np.random.default_rng(0), np.eye(8)
    vectors = unit(axes[np.arange(30) % 3] + rng.normal(scale=0.1, size=(30, 8)))
    labels = np.array(["labelled", *[""] * 29], dtype=object)
    defined = {"defined": unit(axes[1] + axes[7])}  # as real ones, far from every usage
    senses = sort(vectors, labels, tells_senses=True, definitions=defined)
    assert senses[3:] == ["labelled", "defined", "other"] * 9


def test_labelling_doubtful_usages_does_not_move_a_sense_away_from_its_definition():
    degrees = np.array([*[0] * 5, *[90] * 5, *[40] * 5, 60])
    vectors = np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    labels = np.array([*[""] * 10, *["a"] * 5, ""], dtype=object)
    # The mean of a is at 20 degrees. From its labels alone it would be at 40, nearer to 60 than b.
    assert sort(vectors, labels, definitions=dict(zip("ab", np.eye(2), strict=True)))[-1] == "b"


@pytest.mark.parametrize(
    ("senses", "definitions", "message"),
    [
        ({"war": "Farm"}, None, "'farm' .row .*'Farm' .row .*Spell them alike"),
        ({}, {"bank": {"tilt": ""}}, "'tilt' of bank has no example and no definition"),
        ({}, {"bnak": {"tilt": "to lean"}}, "Did you mean 'bank'"),
        ({}, {"bank": "a slope"}, "definitions are given by word"),
        ({}, {"bank": {"tilt": "to lean"}}, "was not trained on definitions"),
        (dict.fromkeys(["water", "money", "farm", "war"], ""), None, "No usage of bank has a"),
    ],
)
def test_a_mistake_is_explained(banks, sense_encoder, senses, definitions, message):
    with pytest.raises(lscnb.LscnbError, match=message):
        lscnb.assign_senses(banks.replace({"sense": senses}), definitions, model=sense_encoder)


def test_a_likely_typo_in_a_name_is_pointed_out(banks, sense_encoder):
    with pytest.warns(LscnbWarning, match="If they are one sense"):
        lscnb.assign_senses(banks.replace({"sense": {"war": "monney"}}), model=sense_encoder)


def test_a_document_settles_a_usage_that_could_be_either():
    vectors = unit(np.array([[1, 0], [0, 1], [0.1, 1], [0.1, 1], [1, 0.9]]))
    labels, documents = ["a", "b", "", "", ""], [0, 1, 2, 2, 2]
    assert [sort(vectors, labels, documents, by_document=by)[-1] for by in (False, True)] == [*"ab"]


@pytest.mark.parametrize(("degrees", "expected"), [(40, "b"), (10, "unsorted")])
def test_a_barred_usage_has_another_sense_only_if_it_is_near_that(degrees, expected):
    angles = np.radians([0, 90, degrees])
    vectors, barred = np.column_stack([np.cos(angles), np.sin(angles)]), np.arange(3) == 2
    assert sort(vectors, ["a", "b", ""], tells_senses=True, barred={"a": barred})[-1] == expected


def test_a_rules_sense_takes_only_the_usages_that_are_clearly_nearer():
    angles = np.radians([0, 20, 11, 19])
    vectors, ruled = np.column_stack([np.cos(angles), np.sin(angles)]), np.array(["", "b", "", ""])
    assert sort(vectors, ["a", "", "", ""], ruled=ruled.astype(object))[2:] == ["a", "b"]


def test_a_labelled_usage_is_judged_without_its_own_label():
    vectors = unit(np.random.default_rng(0).normal(size=(12, 4)))
    labels = [*"aaaabbbbcccc"]
    alone = [sort(vectors, [*labels[:n], "", *labels[n + 1 :]])[n] for n in range(12)]
    assert sort(vectors, labels) == alone


def test_a_topic_settles_a_usage_that_could_be_either():
    vectors, topics = unit(np.array([[1, 0], [0, 1], [1, 0.95]])), np.eye(2)[[0, 1, 1]]
    assert [sort(vectors, ["a", "b", ""], topics=given)[-1] for given in (None, topics)] == [*"ab"]


def test_topics_take_no_usage_from_a_sense_without_labels():
    vectors = unit(np.array([[1, 0, 0], [0, 1, 0], [0.95, 0, 1]]))
    evidence = {"typical": {"found": np.eye(3)[[2]]}, "topics": np.eye(2)[[0, 1, 0]]}
    assert sort(vectors, ["a", "b", ""], **evidence)[-1] == "found"


def test_words_that_keep_company_in_the_texts_share_a_topic(monkeypatch):
    monkeypatch.setattr("lscnb.annotation.topics.DIMENSIONS", 2)

    def cars(texts):
        return pd.DataFrame({"context": [f"car {text}" for text in texts], "start": 0, "end": 3})

    topics = Topics.of_usages(cars(["porter station"] * 9 + ["petrol wheel"] * 6), "en")
    porter, station, wheel = topics.around(cars(["porter", "station", "wheel"]))
    assert [porter @ station, porter @ wheel] == pytest.approx([1, 0], abs=1e-5)
