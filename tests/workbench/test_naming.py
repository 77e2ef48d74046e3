from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lscnb
from lscnb.discovery import keep_edits
from lscnb.errors import LscnbWarning
from lscnb.measures import unit
from lscnb.workbench.naming import same_sense
from lscnb.workbench.sheets import marked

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


def test_a_name_that_was_typed_under_sense_is_taken_as_one(discover):
    sheet = named(discover(), "river", "money")
    sheet.assign(sense=sheet["name"], name="").to_csv(SHEET, index=False)
    assert commonest(discover()) == ["river", "money"]


def test_a_name_never_moves_to_a_sense_that_is_merely_the_nearest():
    vigour, fuel = np.eye(40)[:2] + np.eye(40)[2] * 1.5
    usages = unit(
        np.repeat([vigour, fuel], 50, axis=0) + np.random.default_rng(0).normal(0, 0.1, (100, 40))
    )
    senses = np.repeat(["1", "2"], 50)
    assert same_sense(usages[-5:], usages[:-5], senses[:-5]) == "2"
    assert same_sense(usages[-5:], usages[:50], senses[:50]) is None
    assert same_sense(usages[-5:], usages[:-5], np.repeat("1", 95)) is None


def corrected(usages, sense):
    """The user moves the first usage to this sense, in the exported concordance."""
    table = usages.assign(**{"found as": usages["sense"]})
    table.loc[table.index[0], "sense"] = sense
    table.to_csv("concordance.csv", index=False)
    assert keep_edits(Path("concordance.csv"), Path("labels.csv")) == 1


@pytest.mark.filterwarnings("ignore:.*in none of the periods")
def test_a_correction_follows_its_sense_and_not_the_senses_number(discover):
    options = {"labels": "labels.csv", "per_period": 200, "max_senses": 2, "sense_likeness": 0.6}
    first = discover(periods=["1840-1859", "1900-1959"], **options)
    corrected(first, commonest(first)[1])
    second = discover(periods=["1840-1899", "1900-1919"], **options)
    assert commonest(first) == commonest(second)[::-1] == ["2", "1"]
    assert second.set_index("id")["sense"][first["id"].iloc[0]] == "2"


def test_a_bare_number_in_an_old_sheet_of_labels_is_kept_and_not_applied(discover):
    usages = discover()
    old = pd.DataFrame({"word": "bank", "sense": "7", "text": marked(usages[:1]), "format": 1})
    old.to_csv("labels.csv", index=False)
    with pytest.warns(LscnbWarning, match="labels.csv, row 2: kept, but not used"):
        assert discover(labels="labels.csv")["sense"].equals(usages["sense"])
