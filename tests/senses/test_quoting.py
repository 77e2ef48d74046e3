import pandas as pd
import pytest

from lscnb.senses.naming import as_pairs, by_quotation


def name(*texts, word="care", language="en"):
    usages = pd.DataFrame({"context": texts, "typicality": 0.9})
    usages["start"] = usages["context"].str.index(word)
    return by_quotation(usages.assign(end=usages["start"] + len(word)), language)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "It is said that he shall take care that the laws be kept.",
            "that he shall take [care] that the laws",
        ),
        ("Listen: health care costs; and more besides.", "health [care] costs"),
        ("Good [sic] care (of it).", "[care]"),
    ],
)
def test_a_quotation_keeps_to_its_clause(text, expected):
    assert name(text) == expected


def test_of_equally_typical_usages_the_telling_one_is_quoted():
    assert name("And so I care.", "Doctors give medical care.") == "Doctors give medical [care]"


def test_pairs_keep_a_telling_neighbour_and_stay_distinct():
    names = {"1": "of good health [care] for all", "2": "poor health [care] in", "3": "my own name"}
    expected = {"1": "health [care]", "2": "health [care] (2)", "3": "my own name"}
    assert as_pairs(names, "en") == expected
