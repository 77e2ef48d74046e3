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


def motor(usages, by="period"):
    return sense_shares(usages, by).query("sense == 'motor'")


def test_a_checked_sample_corrects_the_share_and_widens_its_interval():
    read = ["motor"] * 2 + [""] * 8 + ["motor"] * 2 + ["rail"] * 6 + [""] * 22
    plain, checked = (motor(USAGES.assign(checked_as=own)).iloc[0] for own in ("", read))
    assert checked["share"] == pytest.approx(10 / 40 + 30 / 40 * 2 / 8)
    assert checked["high"] - checked["low"] > plain["high"] - plain["low"]


def test_when_all_were_read_the_interval_is_that_of_the_true_share():
    usages = USAGES[9:29].assign(checked_as=["motor"] * 10 + ["rail"] * 10)
    expected = binomtest(10, 20).proportion_ci(method="wilson")
    assert tuple(motor(usages).iloc[0][["share", "low", "high"]]) == pytest.approx((0.5, *expected))


def test_too_few_checks_correct_nothing_and_say_so():
    with pytest.warns(lscnb.LscnbWarning, match="Too few usages of car have been checked"):
        table = sense_shares(USAGES.assign(checked_as=["motor"] + [""] * 38 + ["rail"]))
    assert table["share"].tolist() == [0.25, 0.75] and not table["corrected"].any()


def simulated(share, recall, size, per_document, trials, seed=0):
    """Each period is a trial, in which 20 usages are read. Documents differ in their shares."""
    rng, total = np.random.default_rng(seed), trials * size
    documents = np.arange(total) // per_document
    is_motor = rng.random(total) < rng.beta(4 * share, 4 - 4 * share, total)[documents]
    is_sorted_so = rng.random(total) < np.where(is_motor, recall, 0.05)
    is_read = rng.permuted(np.tile(np.arange(size) < 20, (trials, 1)), axis=1).ravel()
    usages = pd.DataFrame({"lemma": "car", "id": range(total), "document": documents})
    return usages.assign(
        period=np.arange(total) // size,
        sense=np.where(is_sorted_so, "motor", "rail"),
        checked_as=np.where(is_read, np.where(is_motor, "motor", "rail"), ""),
    )


def coverage(table, share):
    return ((table["low"] <= share) & (share <= table["high"])).mean()


@pytest.mark.parametrize("recall", [0.95, 0.6, 0.2])
@pytest.mark.parametrize(("size", "per_document"), [(20, 1), (200, 1), (200, 10), (2000, 20)])
def test_corrected_intervals_cover_the_truth_and_are_not_needlessly_wide(
    size, per_document, recall
):
    covered = []
    for share in (0.1, 0.5, 0.8):
        table = sense_shares(simulated(share, recall, size, per_document, trials=100))
        assert table.groupby("period")["share"].sum().to_numpy() == pytest.approx(1)
        table = table.query("sense == 'motor'")
        covered.append(coverage(table, share))
        # Never much wider than the twenty readings would give with no sorting at all.
        alone = np.ptp(binomtest(round(20 * share), 20).proportion_ci(method="wilson"))
        assert (table["high"] - table["low"]).mean() < 1.35 * alone
    assert np.mean(covered) >= 0.93


def test_groups_are_corrected_by_the_same_rule():
    usages = simulated(0.5, 0.3, 100, 1, trials=400)
    table = motor(usages.assign(party=usages["period"] // 2), by="party")
    assert table["corrected"].all() and coverage(table, 0.5) >= 0.93


def test_shares_by_any_column():
    table = sense_shares(USAGES.assign(Genre=["news", "novel"] * 5 + ["novel"] * 30), "genre")
    assert table["share"].tolist() == pytest.approx([1, 0, 5 / 35, 30 / 35])
    with pytest.raises(lscnb.LscnbError, match="Did you mean 'period'"):
        sense_shares(USAGES, "perod")


def test_the_encoders_errors_do_not_count_against_a_rule():
    usages = pd.DataFrame({"lemma": "plant", "id": range(40), "period": "2000"})
    usages["sense"] = ["nuclear"] * 10 + ["factory"] * 30
    usages["sorted_by"] = ["rule"] * 4 + ["model"] * 36
    usages["checked_as"] = [""] * 8 + ["factory"] * 10 + [""] * 22
    assert sense_shares(usages).set_index("sense")["share"]["nuclear"] == pytest.approx(0.1)
