"""What releases 0.4.0 and 0.5.0 stored counts as it did there. See write_store.py."""

import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from lscnb.annotation import repairs
from lscnb.annotation.sheets import Sheets
from lscnb.errors import LscnbError, LscnbWarning, muted
from lscnb.workbench import open_workbench


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def unpack(version):
    with zipfile.ZipFile(Path(__file__).with_name(f"{version}.zip")) as archive:
        archive.extractall()


def labels_of(word):
    return word.judged.labels["sense"].map(word.judged.senses.name).to_dict()


def sheets_in(folder):
    return Sheets(Path(folder, "labels.csv"), Path(folder, "sense-names.csv"), "Ann", "en")


@pytest.fixture
def open_bank(corpus_folder, sense_encoder):
    shutil.copytree(corpus_folder, "letters")

    def call(folder="."):
        settings = {"periods": ["1840-1899", "1900-1959"], "language": "en", "model": sense_encoder}
        return open_workbench("letters", folder, **settings).word("bank")

    return call


def test_the_first_store_has_its_rules_readers_and_history(open_bank):
    unpack("0.5.0")
    bank = open_bank()
    assert list(bank.rules()["rule"]) == ["every usage with “shore” in its sentence is “river”"]
    assert "agreed on 38" in bank.agreement() and "settled all of the other 2" in bank.agreement()
    assert bank.undo(redo=True) == "labelling 1 usage “money”" and labels_of(bank)[3] == "money"


def test_a_sheet_that_was_sent_before_the_upgrade_is_read_after_it(open_bank):
    unpack("0.5.0")
    sent = read("labels-check-Cy.csv")
    bank = open_bank()
    sent.assign(sense="money").to_csv("labels-check-Cy.csv", index=False)
    assert "3 readers" in bank.agreement()


def test_a_copy_that_the_release_never_saw_is_no_reader(open_bank):
    unpack("0.5.0")
    shutil.copy("labels-check.csv", "labels-check-spare.csv")
    with pytest.warns(LscnbWarning, match="labels-check-spare.csv .* cannot show whom"):
        assert "2 readers" in open_bank().agreement()


@pytest.mark.parametrize(
    ("repair", "readers"), [(repairs.remove_reader, 2), (repairs.keep_reader, 3)]
)
def test_an_invented_reader_is_pointed_out(open_bank, repair, readers):
    unpack("0.5.0")
    with pytest.warns(LscnbWarning, match="“spare” may be only a copy.*--remove-reader"):
        assert "3 readers" in open_bank("copied").agreement()
    repair(sheets_in("copied"), "spare")
    assert f"{readers} readers" in open_bank("copied").agreement()


def test_what_came_from_before_the_store_is_no_step_to_undo(open_bank):
    unpack("0.4.0")
    bank = open_bank()
    bank.label([9], "river"), bank.undo()
    with pytest.raises(LscnbError, match="nothing to undo"):
        bank.undo()
    assert "settled all of the other 2" in bank.agreement()


def test_the_params_examples_do_not_become_labels(open_bank):
    unpack("0.4.0")
    sheet = read("labels.csv")
    sheet.loc[:1, ["reader", "suggestion"]] = "the examples in the params", "river"
    sheet.loc[1, "sense"] = "money"  # which made it the user's own
    sheet.to_csv("labels.csv", index=False)
    assert labels_of(open_bank()) == {1: "money", 2: "river"} | dict.fromkeys(
        [285, 286, 287], "money"
    )


def test_a_copy_from_before_the_store_is_no_reader(open_bank):
    unpack("0.4.0")
    shutil.copy("labels-check.csv", "labels-check-spare.csv")
    with muted():
        assert "2 readers" in open_bank().agreement()


def test_the_first_stores_labels_get_anchors_that_tell_copies_apart(open_bank):
    unpack("0.5.0")
    expected, text = labels_of(open_bank()), Path("letters/letter-1840.txt")
    lines = text.read_text().splitlines()
    text.write_text("\n".join(["A preface.", *lines, lines[1]]))
    assert labels_of(open_bank()).items() >= {(row, expected[row]) for row in (0, 1, 2)}
