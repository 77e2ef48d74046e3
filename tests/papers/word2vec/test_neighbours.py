import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from hypothesis import given, strategies as st
from scipy.stats import ortho_group

from lscnb import LscnbError
from lscnb.papers.word2vec import neighbours
from lscnb.papers.word2vec.analogies import analogy_accuracy, questions
from lscnb.papers.word2vec.neighbours import reliability
from lscnb.papers.word2vec.static_change import static_change


def keyed(words, vectors):
    model = KeyedVectors(len(vectors[0]))
    model.add_vectors(list(words), np.array(vectors, np.float32))
    model.expandos["count"] = np.full(len(model), 10)
    return model


def on_a_circle(**degrees):
    angles = np.radians(list(degrees.values()))
    return keyed(degrees, np.column_stack([np.cos(angles), np.sin(angles)]))


def test_a_worked_example_with_unequal_vocabularies():
    # Nearest first:  a: b c | b c    b: a c | c a    c: d b | b a    d, e: in one run only
    runs = [on_a_circle(a=0, b=10, c=50, d=60), on_a_circle(a=0, b=30, c=40, e=170)]
    assert reliability(runs, n=1) == pytest.approx(1 / 5)
    assert reliability(runs, n=2) == pytest.approx((2 + 2 + 1) / 5 / 2)
    support = neighbours.neighbour_support(neighbours.neighbour_lists(runs, "c", 2))
    assert support.to_dict() == {"b": 1, "d": 0.5, "a": 0.5}
    with pytest.raises(LscnbError, match="at least two"):
        reliability(runs[:1])


@given(st.integers(0, 10**6), st.integers(1, 5))
def test_against_gensims_most_similar(monkeypatch, seed, n):
    monkeypatch.setattr(neighbours, "BLOCK_CELLS", 200)
    rng = np.random.default_rng(seed)
    base = rng.normal(size=(30, 6))
    runs = []
    for _ in range(3):
        own = rng.permutation(30)[: rng.integers(4, 31)]
        runs.append(keyed(map(str, own), base[own] + rng.normal(0, 0.2, (len(own), 6))))
    shared = [
        set.intersection(
            *(
                {w for w, _ in run.most_similar(word, topn=n)} if word in run else set()
                for run in runs
            )
        )
        for word in {word for run in runs for word in run.index_to_key}
    ]
    assert reliability(runs, n) == pytest.approx(np.mean([len(own) for own in shared]) / n)


def test_analogies_against_gensim():
    words = list(dict.fromkeys(word for question in questions()[:300] for word in question))
    model = keyed(words, np.random.default_rng(0).normal(size=(len(words), 4)))
    accuracy, sections = model.evaluate_word_analogies(datapath("questions-words.txt"))
    asked = len(sections[-1]["correct"]) + len(sections[-1]["incorrect"])
    assert analogy_accuracy(model) == (pytest.approx(accuracy), asked) and accuracy > 0


def test_a_rotation_is_no_change_and_a_moved_word_is():
    words, before = [f"w{n}" for n in range(200)], np.random.default_rng(0).normal(size=(200, 8))
    after = before @ ortho_group.rvs(8, random_state=0)
    after[7] *= -1
    scores = static_change(keyed(words, before), keyed(words, after))
    assert scores["procrustes"].idxmax() == scores["overlap"].idxmax() == "w7"
    assert scores["procrustes"].drop("w7").max() < 0.01
