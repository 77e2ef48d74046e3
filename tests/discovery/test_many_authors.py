"""The counted lists on a corpus in which every text has its own author."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

from lscnb.corpus.opening import open_corpus
from lscnb.discovery.company_changes import company_changes
from lscnb.discovery.embedded_corpus import EmbeddedCorpus
from lscnb.discovery.frequency_changes import frequency_changes
from lscnb.measures.proportions import rate_difference_p, share_difference_p
from lscnb.settings import Settings

AUTHORS = 4000
NOUNS = """
    acorn apple arrow badge barn basket beach berry blade board boat bottle branch bread brick
    bridge broom button cabin candle canoe castle chain chair cherry cloud coach copper cotton
    crown desert donkey dragon eagle engine garden glove grape hammer harbour helmet honey horse
    island jacket kettle kitchen ladder lamp lemon letter lion marble market meadow mirror monkey
    needle ocean onion orange paper pearl pencil pepper pigeon pillow planet pocket potato rabbit
    ribbon river rocket saddle shadow sheep shovel silver spider sugar table temple thunder tiger
    timber tower tunnel turtle valley velvet village wagon walnut water whale wheat window winter
    wool
"""
FILLERS = NOUNS.split()


def test_every_author_uses_a_word_that_has_many_neighbours(monkeypatch):
    monkeypatch.setattr("lscnb.corpus.index.MEMORY_LIMIT", "200MB")
    rng, is_late = np.random.default_rng(0), np.arange(AUTHORS) >= AUTHORS // 2
    has_motor = rng.random(AUTHORS) < np.where(is_late, 0.6, 0.1)
    texts = [
        " ".join(f"A {a} car {b}." for a, b in rng.choice(FILLERS, (2, 2)))
        + f" A motor car in it {number}." * int(motor)
        for number, motor in enumerate(has_motor)
    ]
    table = pd.DataFrame({"text": texts, "year": 1900 + is_late, "author": range(AUTHORS)})
    settings = Settings(language="en")
    corpus = EmbeddedCorpus(open_corpus(table, settings), settings)
    listed, moves = company_changes(corpus.vocabulary, corpus.design)

    sentences = pd.Series([text.replace(". ", ".|").split("|") for text in texts]).explode()
    shares = sentences.str.contains("motor").groupby(level=0).mean()
    expected = shares.groupby(is_late[shares.index]).mean().tolist()
    assert listed["phrase"][0] == "motor car" and moves.idxmax() == "car"
    assert len(listed) <= 2  # 200 pairs that did not move, each listed with a chance of 0.001
    assert listed[["before", "after"]].iloc[0].tolist() == pytest.approx(expected)
    assert frequency_changes(corpus.vocabulary, corpus.design)["lemma"].tolist() == ["motor"]


def plain_p(null, observed):
    return np.mean(abs(null) >= abs(observed) - 1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_drawing_equal_authors_together_gives_the_p_of_drawing_each(seed):
    rng, is_later = np.random.default_rng(seed), np.arange(40) >= 15
    sizes = 1 + rng.poisson(np.where(is_later, 4, 1 + seed))
    hits = rng.binomial(sizes, rng.beta(2 + is_later, 6))
    shares, contrast = hits / sizes, np.where(is_later, 1 / 25, -1 / 15)
    shuffled = rng.permuted(np.tile(shares, (20_000, 1)), axis=1)
    drawn = rng.binomial(sizes, shares.mean(), (20_000, 40)) / sizes
    expected = max(plain_p(null @ contrast, shares @ contrast) for null in (shuffled, drawn))
    assert share_difference_p(hits, sizes, is_later) == pytest.approx(expected, abs=0.03)

    sides = np.vstack([is_later, rng.permuted(np.tile(is_later, (20_000, 1)), axis=1)])
    gaps = sides @ hits / (sides @ sizes) - ~sides @ hits / (~sides @ sizes)
    expected = plain_p(gaps, gaps[0])
    assert rate_difference_p(hits, sizes, is_later) == pytest.approx(expected, abs=0.025)


@pytest.mark.parametrize("test", [share_difference_p, rate_difference_p])
def test_a_hundred_thousand_authors_take_little_memory(test):
    rng, is_later = np.random.default_rng(0), np.arange(100_000) % 2 == 1
    sizes = 1 + rng.poisson(3, len(is_later))
    hits = rng.binomial(sizes, 0.1 + 0.01 * is_later)
    tracemalloc.start()
    try:
        assert test(hits, sizes, is_later) < 0.001 and tracemalloc.get_traced_memory()[1] < 1e8
    finally:
        tracemalloc.stop()
