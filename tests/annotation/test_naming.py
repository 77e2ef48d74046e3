from pathlib import Path

import pandas as pd
import pytest

from lscnb.annotation.anchors import marked
from lscnb.annotation.offers import take_corrections
from lscnb.errors import LscnbWarning

SHEET = Path("sense-names.csv")


@pytest.fixture
def discover(open_bank):
    def call(**settings):
        usual = {"periods": ["1840-1899", "1900-1959"], "words": ["bank"], "usages_per_period": 20}
        return open_bank(**usual | settings).bench.discover().usages

    return call


def commonest(usages, column="name"):
    return usages.groupby("period")[column].agg(lambda cells: cells.mode()[0]).tolist()


def named(usages, *names):
    sheet = pd.read_csv(SHEET, dtype=str, keep_default_na=False)
    name_of = dict(zip(commonest(usages, "sense"), names, strict=True))
    return sheet.assign(name=sheet["sense"].map(name_of).fillna(""))


def test_names_outlive_a_sorted_sheet_another_sample_and_other_periods(discover):
    named(discover(), "river", "money")[::-1].to_csv(SHEET, index=False, sep=";")
    assert commonest(discover(seed=5, periods=30)) == ["river"] * 2 + ["money"] * 3


def test_senses_with_one_name_are_merged(discover):
    named(discover(), "same", "same").to_csv(SHEET, index=False)
    assert commonest(discover()) == ["same", "same"]


def test_an_unnamed_sense_keeps_its_usages_when_another_word_is_discovered(discover):
    before = discover()
    named(before, "river", "").to_csv(SHEET, index=False)
    discover(words=["stock"])
    assert commonest(discover()) == ["river", commonest(before)[1]]


def test_a_name_never_moves_to_a_sense_that_is_merely_the_nearest(discover):
    named(discover(), "river", "money").to_csv(SHEET, index=False)
    with pytest.warns(LscnbWarning, match="none of the periods"):
        assert "money" not in commonest(discover(periods=["1840-1869", "1870-1899"]))
    assert commonest(discover()) == ["river", "money"]


def test_a_correction_in_the_concordance_changes_that_usage_alone(discover, open_bank):
    first = discover()
    table = first.assign(**{"found as": first["sense"]})
    table.loc[0, "sense"] = commonest(first, "sense")[1]
    Path("tables").mkdir(), table.to_csv("tables/concordance.csv", index=False)
    take_corrections(open_bank().record.sheets, Path("tables/concordance.csv"))
    second = discover()
    assert second["name"][0] == commonest(first)[1] and commonest(second) == commonest(first)


def test_a_bare_number_in_an_old_sheet_of_labels_is_kept_and_not_applied(discover):
    usages = discover()
    old = pd.DataFrame({"word": "bank", "sense": "7", "text": marked(usages[:1]), "format": 1})
    old.to_csv("labels.csv", index=False)
    with pytest.warns(LscnbWarning, match="labels.csv, row 2: kept, but not used"):
        assert discover()["sense"].equals(usages["sense"])
