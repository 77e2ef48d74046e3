from pathlib import Path

import pandas as pd
import pytest

import lscnb
from lscnb.errors import LscnbWarning

SHEET = Path("sense-names.csv")


@pytest.fixture
def discover(corpus_folder, sense_encoder):
    def call(**options):
        usual = {"periods": ["1840-1899", "1900-1959"], "words": ["bank"], "per_period": 20}
        usual |= {"model": sense_encoder, "language": "en", "sense_names": SHEET}
        return lscnb.discover(corpus_folder, **usual | options).usages

    return call


def commonest(usages):
    return usages.groupby("period")["sense"].agg(lambda own: own.mode()[0]).tolist()


def named(usages, *names):
    sheet = pd.read_csv(SHEET, dtype=str, keep_default_na=False)
    name_of = dict(zip(commonest(usages), names, strict=True))
    return sheet.assign(name=sheet["sense"].map(name_of).fillna(""))


def test_names_outlive_a_sorted_sheet_another_sample_and_other_periods(discover):
    named(discover(), "river", "money")[::-1].to_csv(SHEET, index=False, sep=";")
    assert commonest(discover(seed=5, periods=30)) == ["river"] * 2 + ["money"] * 3


def test_senses_with_one_name_are_merged(discover):
    named(discover(), "same", "same").to_csv(SHEET, index=False)
    assert commonest(discover()) == ["same", "same"]


def test_a_name_whose_sense_is_gone_is_kept_for_a_later_run(discover):
    named(discover(), "river", "money").to_csv(SHEET, index=False)
    with pytest.warns(LscnbWarning) as caught:
        discover(periods=["1840-1869", "1870-1899"])
    assert "kept, but no sense of this run is like 'money'" in str(caught[-1].message)
    discover(words=["stock"])
    assert commonest(discover()) == ["river", "money"]


def test_a_sheet_of_format_1_is_migrated(discover):
    old_columns = ["word", "sense", "name", "hint", "anchors"]
    named(discover(), "river", "money")[old_columns].to_csv(SHEET, index=False)
    assert commonest(discover(seed=5)) == ["river", "money"]
    assert pd.read_csv(SHEET)["examples"].str.contains("[[bank]]", regex=False).all()
