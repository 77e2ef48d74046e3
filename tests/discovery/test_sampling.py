from collections import Counter

import numpy as np
from hypothesis import given, strategies as st

from lscnb.discovery.sampling import Balanced, balanced_order, lot


def sample(writers, size, order):
    balanced = Balanced(size)
    for number in order:
        balanced.offer(lot(0, str(number)), writers[number], number)
    return balanced.items()


@given(st.lists(st.sampled_from("aaaabc"), max_size=60), st.integers(1, 12), st.randoms())
def test_it_equals_dealing_from_all_the_items_in_any_order(writers, size, rng):
    by_lot = sorted(range(len(writers)), key=lambda number: lot(0, str(number)))
    turn = {n: sum(writers[m] == writers[n] for m in by_lot[:i]) for i, n in enumerate(by_lot)}
    order = rng.sample(range(len(writers)), len(writers))
    assert sample(writers, size, order) == sorted(by_lot, key=turn.get)[:size]


def test_a_prolific_writer_gets_no_more_than_the_others():
    writers = ["prolific"] * 500 + list("abcd") * 5
    taken = Counter(writers[number] for number in sample(writers, 20, range(520)))
    assert set(taken.values()) == {4}


@given(st.lists(st.integers(0, 3), max_size=40), st.integers(0, 9))
def test_items_at_hand_are_dealt_one_from_each_writer_in_turn(writers, seed):
    order = balanced_order(np.array(writers, dtype=int), np.random.default_rng(seed)).tolist()
    dealt = [writers[place] for place in order]
    turns = [dealt[:n].count(writer) for n, writer in enumerate(dealt)]
    assert sorted(order) == list(range(len(writers))) and turns == sorted(turns)
