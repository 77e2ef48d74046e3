import numpy as np
import pandas as pd
from hypothesis import given, strategies as st

from lscnb.discovery.sampling import cover, spread
from lscnb.senses.design import MIDDLE, Design

OCCURRENCES = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 4)), min_size=1, max_size=80)


def table(occurrences):
    """From pairs of a passage and a cell. Four authors wrote the passages in turn."""
    rows = pd.DataFrame(occurrences, columns=["passage", "cell"])
    return rows.assign(author=rows["passage"] % 4, rank=rows["passage"], start=range(len(rows)))


@given(OCCURRENCES, st.integers(1, 9), st.integers(0, 9))
def test_a_sample_takes_turns_between_authors_whatever_the_rows_order(occurrences, most, seed):
    rows = table(occurrences)
    sample = spread(rows, seed).groupby("cell").head(most)
    assert set(sample.index) == set(spread(rows[::-1], seed).groupby("cell").head(most).index)
    for cell, members in rows.groupby("cell"):
        available = members["author"].value_counts()
        taken = sample["author"][sample["cell"] == cell].value_counts()
        taken = taken.reindex(available.index, fill_value=0)
        assert taken.sum() == min(most, len(members))
        assert (taken[taken < available] >= taken.max() - 1).all()


@given(OCCURRENCES, st.integers(1, 9), st.integers(0, 9))
def test_the_chosen_passages_fill_every_cell_that_can_be_filled(occurrences, quota, seed):
    rows = table(occurrences)
    chosen = cover(rows, quota, seed)
    assert len(set(chosen)) == len(chosen)
    for _, passages in rows.groupby("cell")["passage"]:
        assert len(set(passages) & set(chosen)) >= min(quota, passages.nunique())


def test_passages_that_serve_many_words_are_preferred():
    lonely = [(100 + number, number % 8) for number in range(400)]
    crowded = [(passage, cell) for passage in range(4) for cell in range(8)]
    assert np.sort(cover(table(lonely + crowded), 4, seed=0)).tolist() == [0, 1, 2, 3]


def test_a_word_that_an_end_lacks_is_screened_over_the_years_that_it_has():
    sides = np.array([0, MIDDLE, MIDDLE, 1, 1])
    design = Design([*"abcde"], None, sides, "author", "author", True, 40)
    counts = np.array([[50] * 5, [0, 0, 50, 50, 50], [0, 0, 0, 50, 50], [50, 50, 50, 5, 0]])
    assert design.sides_of_words(counts, 12).tolist() == [
        sides.tolist(),
        [0, 0, 0, 1, 1],
        [0, 0, 0, 0, 1],
        [0, MIDDLE, 1, 1, 1],
    ]
