import numpy as np
import pandas as pd
import pytest

import lscnb
from lscnb.discovery import collocate_changes, collocates
from lscnb.workbench import concordance

TEXTS = {
    "1850": ["The railway car left."] * 4 + ["Railway, and then a very long way to the car."],
    "1950": ["Her motor car and the motors."] * 3,
}
USAGES = pd.DataFrame(
    [("car", period, text) for period, texts in TEXTS.items() for text in texts],
    columns=["lemma", "period", "context"],
)
COUNTS = pd.DataFrame({"1850": [11, 0, 100], "1950": [2, 6, 50]}, ["railway", "motor", "the"])


@pytest.fixture
def cars():
    return lscnb.read_usages(USAGES, language="en")


def test_log_dice_of_a_worked_example(cars):
    table = collocates(cars, COUNTS)
    assert table["collocate"].tolist() == ["railway", "motor"]
    expected = 14 + np.log2([2 * 4 / (5 + 11), 2 * 3 / (3 + 6)])
    assert table["logDice"].tolist() == pytest.approx(expected)


def test_what_rose_and_what_fell(cars):
    changes = collocate_changes(cars, COUNTS).set_index("collocate")["change"]
    assert changes.to_dict() == {"motor": "rose", "railway": "fell"}


def test_a_concordance_is_sorted_by_a_neighbour(cars):
    assert concordance(cars, order="right word").index.tolist() == [4, 5, 6, 7, 0, 1, 2, 3]
    assert concordance(cars, order="left word").index.tolist() == [5, 6, 7, 0, 1, 2, 3, 4]


def test_a_new_collocate_rose_though_its_logdice_is_negative():
    contexts = ["The car stood."] * 3 + ["The car needs petrol."] * 3
    usages = pd.DataFrame({"period": ["1850"] * 3 + ["1950"] * 3, "context": contexts})
    usages = usages.assign(lemma="car", start=4, end=7, language="en")
    counts = pd.DataFrame({"1850": {"petrol": 10**6}, "1950": {"petrol": 10**6}})
    petrol = collocate_changes(usages, counts).set_index("collocate").loc["petrol"]
    assert petrol["1950"] < 0 and petrol["change"] == "rose"
