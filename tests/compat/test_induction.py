from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from lscnb.senses.descriptions import context_words
from lscnb.senses.induction import calibrate, induce_senses, sense_counts, sense_fates
from lscnb.senses.names import apply_names

from lscnb import embed
from lscnb.compat.substitutes import substitutes
from lscnb.errors import InputWarning, Unavailable
from lscnb.senses import induction


def test_the_threshold_sorts_the_most_pairs_rightly():
    cosine, related = (
        np.array([0.9, 0.1, 0.5, 0.3, 0.6, 0.45, 0.2]),
        np.array([1, 0, 0, 1, 1, 0, 0], bool),
    )
    assert calibrate(cosine, related) == 0.5


def test_large_clusters_are_senses_and_the_rest_is_other(model, usages, monkeypatch):
    monkeypatch.setattr(
        induction, "word_vectors", lambda *_: np.eye(4)[[0] * 8 + [1] * 13 + [2, 2, 3]]
    )
    senses = induce_senses(embed(usages, model), "bank", 0.5)
    assert sense_counts(senses).to_dict("list") == {"1": [4, 9], "2": [8, 0], "other": [0, 3]}


def test_fates_follow_the_stated_counts():
    counts = pd.DataFrame(
        {
            "a": [50, 40, 45],
            "b": [2, 4, 5],
            "c": [9, 1, 0],
            "d": [0, 7, 0],
            "e": [0, 3, 4],
            "f": [3, 9, 20],
        }
    )
    assert sense_fates(counts).tolist() == [
        "kept",
        "gained",
        "lost",
        "passing",
        "too rare to tell",
        "kept",
    ]


@pytest.fixture
def senses(usages):
    bank = usages[usages["lemma"] == "bank"]
    return bank.assign(sense=["1"] * 12 + ["2"] * 6 + ["3"] * 6, typical=1.0)


def test_context_words_are_those_of_the_sense(senses, usages):
    described = set(context_words(senses, usages)["1"].split(", "))
    assert len(described) == 6 and described <= {
        "river",
        "boat",
        "fish",
        "shore",
        "stream",
        "wave",
        "sail",
        "deep",
    }


def test_names_merge_senses_and_follow_them_when_numbers_change(senses):
    path, hints = Path("names.csv"), {"bank": pd.Series()}
    apply_names(senses, hints, path)
    pd.read_csv(path).assign(name=["shore", "money", "money"]).to_csv(path, sep=";", index=False)
    renumbered = senses.assign(sense=senses["sense"].map({"1": "3", "2": "1", "3": "2"}))
    for _ in range(2):
        assert (
            apply_names(renumbered, hints, path)["sense"].tolist()
            == ["shore"] * 12 + ["money"] * 12
        )
    with pytest.warns(InputWarning, match="'shore'"):
        apply_names(senses[12:], hints, path)
    assert apply_names(senses, hints, path)["sense"].iloc[0] == "shore"


def test_a_model_without_its_word_predictor_gives_no_substitutes(model, usages):
    with pytest.raises(Unavailable, match="predicts words"):
        substitutes(usages[:1], embed(usages, model).model)


@pytest.mark.hub
def test_substitutes_are_those_of_the_fill_mask_pipeline():
    from transformers import pipeline

    from lscnb.embedding.models import resolve_model

    usage = pd.DataFrame({"context": ["The aeroplane landed at noon."], "start": 4, "end": 13})
    filled = pipeline("fill-mask", "FacebookAI/xlm-roberta-base")(
        "The <mask> landed at noon.", top_k=10
    )
    expected = [own["token_str"].strip().lower() for own in filled]
    assert substitutes(usage, resolve_model("xlmr")) == [[w for w in expected if w.isalpha()]]
