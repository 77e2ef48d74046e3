import numpy as np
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


@pytest.mark.parametrize("documents", [3, 5, 12])
def test_intervals_cover_the_truth_when_few_documents_differ(documents):
    rng = np.random.default_rng(0)
    is_motor = rng.random((300, documents, 20)) < rng.beta(1.2, 1.8, (300, documents, 1))
    period, document, _ = np.indices(is_motor.shape).reshape(3, -1)
    usages = pd.DataFrame({"lemma": "car", "id": 0, "period": period, "document": document})
    motor = sense_shares(usages.assign(sense=is_motor.ravel())).query("sense == True")
    assert ((motor["low"] <= 0.4) & (motor["high"] >= 0.4)).mean() > 0.93


def test_a_checked_sample_corrects_the_share_and_widens_its_interval():
    read = ["motor"] * 2 + [""] * 8 + ["motor"] * 2 + ["rail"] * 6 + [""] * 22
    plain, checked = (sense_shares(USAGES.assign(checked_as=own)).iloc[0] for own in ("", read))
    assert checked["share"] == pytest.approx(10 / 40 + 2 / 10)
    assert checked["high"] - checked["low"] > plain["high"] - plain["low"]


def test_corrected_intervals_cover_the_truth_when_the_sorting_is_biased():
    rng = np.random.default_rng(0)
    truth = np.where(rng.random(60_000) < 0.5, "motor", "rail")
    usages = pd.DataFrame({"lemma": "car", "id": range(60_000), "period": np.arange(60_000) // 200})
    usages["sense"] = np.where(rng.random(60_000) < 0.3, "rail", truth)
    usages["checked_as"] = np.where(usages["id"] % 10 == 0, truth, "")
    motor = sense_shares(usages).query("sense == 'motor'")
    assert ((motor["low"] <= 0.5) & (motor["high"] >= 0.5)).mean() > 0.92


def test_shares_by_any_column():
    table = sense_shares(USAGES.assign(Genre=["news", "novel"] * 5 + ["novel"] * 30), "genre")
    assert table["share"].tolist() == pytest.approx([1, 0, 5 / 35, 30 / 35])
    with pytest.raises(lscnb.LscnbError, match="Did you mean 'period'"):
        sense_shares(USAGES, "perod")
