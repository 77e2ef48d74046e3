import numpy as np
from hypothesis import given, strategies as st

from lscnb.measures.dating import date_change


@given(st.lists(st.floats(0, 1), min_size=8, max_size=30, unique=True))
def test_the_date_is_the_step_up_with_the_least_squared_error(values):
    values, years = np.sort(values), np.arange(len(values))

    def error(first):
        return values[:first].var() * first + values[first:].var() * (len(values) - first)

    date = date_change(values, years, years, least=2, seed=0)
    assert error(date.first) <= min(map(error, range(2, len(values) - 1))) + 1e-9
    assert date.earliest < date.first <= date.latest


def test_too_few_usages_on_a_side_give_no_date():
    years = np.array([1900] * 7 + [1950] * 50)
    assert date_change((years > 1900) * 1.0, years, np.arange(57), least=8, seed=0) is None


def test_a_change_is_dated_by_its_first_usage_and_its_range_spans_a_gap():
    years = np.array([*range(1900, 1920), *range(2012, 2024)])
    date = date_change((years > 2000) * 1.0, years, years, least=8, seed=0)
    assert (date.first, date.earliest, date.latest) == (2012, 1919, 2012)
