import pandas as pd
import pytest
from scipy.stats import binomtest

import lscnb
from lscnb.discovery import sense_shares

USAGES = pd.DataFrame({"lemma": "car", "id": range(40), "period": "1900"}).assign(
    sense=["motor"] * 10 + ["rail"] * 30
)


def test_independent_usages_get_wilsons_interval():
    motor = sense_shares(USAGES).iloc[0]
    expected = binomtest(10, 40).proportion_ci(method="wilson")
    assert (motor["share"], motor["low"], motor["high"]) == pytest.approx((0.25, *expected))


def test_a_sense_from_one_document_of_four_is_worth_about_one_usage_of_four():
    motor = sense_shares(USAGES.assign(document=USAGES["id"] // 10)).iloc[0]
    expected = binomtest(1, 4).proportion_ci(method="wilson")
    assert (motor["low"], motor["high"]) == pytest.approx(expected, abs=0.05)


def test_shares_by_any_column():
    table = sense_shares(USAGES.assign(Genre=["news", "novel"] * 5 + ["novel"] * 30), "genre")
    assert table["share"].tolist() == pytest.approx([1, 0, 5 / 35, 30 / 35])
    with pytest.raises(lscnb.LscnbError, match="Did you mean 'period'"):
        sense_shares(USAGES, "perod")
