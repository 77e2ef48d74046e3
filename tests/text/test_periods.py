import pandas as pd
import pytest

from lscnb import LscnbError
from lscnb.errors import InputWarning
from lscnb.text.dates import period_label
from lscnb.text.periods import order_periods, period_sides


@pytest.mark.parametrize(
    "ordered",
    [
        ["200 BC", "-44", "AD 14", "950", "c. 1200", "1850"],
        ["18th century", "1810s", "1850–99", "1900-1950"],
        ["1850-12-31", "1 March 1851", "Dec 1851", "18520101", "1853-02-01T10:00:00"],
        ["31/12/1850", "02/01/1851", "01/02/1851"],
        ["12/31/1850", "01/02/1851", "02/01/1851"],
        ["02.01.1851", "01.02.1851"],
        ["period2", "period10"],
        ["old", "modern"],
        ["pre-1900", "post-1900"],
        ["early", "middle", "late"],
        ["A", "B"],
    ],
)
def test_periods_are_ordered_by_time(ordered):
    assert order_periods(ordered[::-1]) == order_periods(sorted(ordered)) == ordered


def test_labels_without_an_order_say_so():
    with pytest.warns(InputWarning, match="taken as met: Tudor, Stuart"):
        assert order_periods(["Tudor", "Stuart"]) == ["Tudor", "Stuart"]


def test_ambiguous_dates_need_to_be_settled():
    dates = ["01/02/1851", "02/01/1851"]
    with pytest.raises(LscnbError, match="day/month or month/day"):
        order_periods(dates)
    assert order_periods(dates, day_first=False) == dates
    assert order_periods(dates, day_first=True) == dates[::-1]


def test_years_as_spreadsheets_write_them():
    assert {period_label(cell) for cell in ("1850.0", "1850,00", "1,850", "1850")} == {"1850"}


def test_choosing_two_of_many_periods():
    usages = pd.DataFrame({"period": [2000, 950, 1850, 1860]})
    with pytest.warns(InputWarning, match="first and last are compared: 950 and 2000"):
        assert period_sides(usages).tolist() == [1, 0, -1, -1]
    assert period_sides(usages, (2000, 1850)).tolist() == [1, -1, 0, -1]
    assert period_sides(usages, ("1800-1899", "2000")).tolist() == [1, -1, 0, 0]
    with pytest.raises(LscnbError, match="overlap in 1850"):
        period_sides(usages, ("1800-1899", "1850"))


def test_named_periods_are_never_put_in_a_guessed_order():
    labels = ["Middle English", "Early Modern English"]
    with pytest.warns(InputWarning, match="taken as met: Middle English, Early Modern"):
        assert order_periods(labels) == labels
    assert order_periods(["Late Modern", "Early Modern"]) == ["Early Modern", "Late Modern"]
    with pytest.warns(InputWarning):
        assert period_sides(pd.DataFrame({"period": labels[::-1]}), labels).tolist() == [1, 0]


def test_a_century_among_years_is_placed_or_refused():
    assert order_periods(["1678", "19. Jh."]) == ["1678", "19. Jh."]
    with pytest.raises(LscnbError, match="'late 19th c.' cannot be placed"):
        order_periods(["1678", "late 19th c."])


@pytest.mark.parametrize("cell", ["1262304000", "1262304000.5", "1262304000123"])
def test_a_unix_time_is_a_day(cell):
    assert period_label(cell) == "2010-01-01"
