import pandas as pd

from lscnb.discovery import wording


def test_a_date_before_christ_has_its_era():
    word = pd.Series({"year": -100, "earliest": -281, "latest": 50})
    assert wording.date(word) == "between 281 BC and AD 50"
