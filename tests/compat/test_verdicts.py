import numpy as np
import pandas as pd
import pytest
from lscnb.evaluation.verdicts import carried_by, judge, source_column
from lscnb.measures.shift import measure_shift

from lscnb.errors import Unavailable

PERIOD = np.repeat([0, 1], 40)


def word(rng, new=0, source=None):
    """Every word drifts; `new` of the later usages have another sense altogether."""
    vectors = np.eye(12)[0] + rng.normal(0, 0.15, (80, 12))
    vectors[40:, 1] += rng.uniform(0.2, 0.4)
    vectors[80 - new :, :3] += [-1, 0, 1]
    return measure_shift(vectors, PERIOD, np.arange(80) if source is None else source, 2, least=8)


def test_drift_that_all_words_share_is_no_change():
    rng = np.random.default_rng(0)
    controls = {f"c{n}": word(rng) for n in range(30)}
    shifts = {f"w{n}": word(rng) for n in range(20)} | {"new": word(rng, 30), "rare": None}
    table = judge(shifts, controls, pd.Series(80, [*shifts, *controls]), 0.1)
    assert (table["low"].dropna() > 0).all()  # "differs at all" would flag every word
    assert table["verdict"].to_dict() == dict.fromkeys(shifts, "no evidence") | {
        "new": "changed",
        "rare": "too few usages",
    }
    with pytest.raises(Unavailable, match="control words"):
        judge(shifts, {}, pd.Series(80, list(shifts)), 0.1)


def test_controls_are_those_of_similar_frequency():
    rng = np.random.default_rng(0)
    controls = {f"c{n}": word(rng, 30 * (n < 30)) for n in range(60)}
    frequency = pd.Series([10] * 30 + [1000] * 30 + [12, 900], [*controls, "rare", "common"])
    table = judge(dict.fromkeys(["rare", "common"], word(rng, 30)), controls, frequency, 0.1)
    assert table["verdict"].to_dict() == {"common": "changed", "rare": "no evidence"}


def test_a_source_that_carries_the_result_is_named():
    rng, names = np.random.default_rng(0), [f"d{n}" for n in range(80)]
    assert carried_by(word(rng, 20, np.arange(80) // 10), 0.04, names) in ("d6", "d7")
    assert carried_by(word(rng, 20), 0.04, names) == ""


def test_authors_are_resampled_only_where_there_are_enough():
    usages = pd.DataFrame(
        {"period": list("111222"), "Author": list("abcdef"), "document": list("uvwxyz")}
    )
    assert source_column(usages) == "Author"
    assert source_column(usages.assign(Author=list("aabdef"))) == "document"
    assert source_column(usages[["period"]]) == "id"
