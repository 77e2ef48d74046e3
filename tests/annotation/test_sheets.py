"""A sheet changes only what its reader changed in it, whatever it is named and however saved."""

import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import lscnb
from lscnb.annotation import repairs
from lscnb.annotation.lost_letters import SavedLetters
from lscnb.annotation.sheets import Sheets
from lscnb.errors import LscnbError, LscnbWarning, muted, recording


def read(path="labels.csv"):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def save(table, path, encoding="utf-8"):
    table.to_csv(path, index=False, encoding=encoding, errors="replace")


def labels_of(word):
    return word.judged.labels["sense"].map(word.judged.senses.name).to_dict()


def answers_of(word):
    answers = word.judged.all_answers(word.occurrences.hits.index)
    return {name: list(cells[cells != ""]) for name, cells in answers.items() if any(cells)}


@pytest.fixture
def sheets():
    return Sheets(Path("labels.csv"), Path("sense-names.csv"), "Ann", "en")


@pytest.fixture
def bank(open_bank):
    word = open_bank(checks_per_period=2)
    word.label([0, 1], "власть"), word.label([285, 286], "państwo")
    return word


@pytest.fixture
def checked(bank):
    """Six usages are drawn. The first reader has answered them, and Bo has not."""
    bank.write_sheets(["Bo"])
    save(read("labels-check.csv").assign(sense="власть"), "labels-check.csv")
    assert answers_of(bank) == {"first reader": ["власть"] * 6}
    return bank


@pytest.mark.parametrize(
    "name",
    ["labels-check-backup.csv", "labels-check-DESKTOP-4F2.csv", "labels-check (1).csv", "old.csv"],
)
def test_a_copy_is_no_reader_and_brings_back_no_answer(checked, open_bank, name):
    shutil.copy("labels-check.csv", name)
    checked.check(checked.check_sample().index[0], "państwo")
    assert sorted(answers_of(open_bank())["first reader"]) == ["państwo", *["власть"] * 5]
    assert list(answers_of(checked)) == ["first reader"] and checked.agreement() == ""


@pytest.mark.parametrize(
    "name", ["labels-check-Bo (1).csv", "Copy of labels-check-Bo.xlsx", "from Bo.tsv"]
)
def test_a_readers_sheet_comes_back_under_another_name(checked, open_bank, name):
    lscnb.write_table(read("labels-check-Bo.csv").assign(sense="państwo"), name)
    assert (
        answers_of(checked)["Bo"] == list(read("labels-check-Bo.csv")["sense"]) == ["państwo"] * 6
    )
    checked.undo()
    assert list(answers_of(open_bank())) == ["first reader"]


def test_a_sheet_that_was_handed_on_waits_for_the_name_of_its_reader(checked, sheets):
    save(read("labels-check-Bo.csv").assign(sense="państwo"), path := Path("labels-check-Cy.csv"))
    with pytest.warns(LscnbWarning, match="copy of labels-check-Bo.csv.*--reader NAME"):
        assert list(answers_of(checked)) == ["first reader"]
    with pytest.raises(LscnbError, match="Say whose"):
        repairs.take_in(sheets, path)
    repairs.take_in(sheets, path, "Cy")
    assert answers_of(checked) == {"first reader": ["власть"] * 6, "Cy": ["państwo"] * 6}
    assert set(read(path)["issued_to"]) == {"Cy"}


def test_a_copy_overrules_no_answer_until_it_is_taken_in(checked, sheets):
    issued = read("labels-check-Bo.csv")
    save(issued.assign(sense="państwo"), "labels-check-Bo (1).csv")
    assert answers_of(checked)["Bo"] == ["państwo"] * 6
    save(issued.assign(sense="other"), path := Path("labels-check-Bo (2).csv"))
    with pytest.warns(LscnbWarning, match=r"\(2\).csv has 6 answers that lscnb did not take"):
        assert answers_of(checked)["Bo"] == ["państwo"] * 6
    with pytest.warns(LscnbWarning, match="meanwhile become"):
        repairs.take_in(sheets, path, "Bo")
    assert answers_of(checked)["Bo"] == ["other"] * 6 and not path.exists()


def test_a_reader_is_removed_with_their_disagreements(checked, sheets, open_bank):
    save(read("labels-check-Bo.csv").assign(sense="państwo"), "labels-check-Bo.csv")
    checked.write_sheets()
    assert "2 readers" in checked.agreement()
    shutil.copy("labels-check-Bo.csv", "spare.csv")
    repairs.remove_reader(sheets, "Bo")
    assert open_bank().agreement() == "" and not Path("labels-check-Bo.csv").exists()
    assert set(open_bank().sorted()["checked_as"]) == {"", "власть"}


@pytest.mark.parametrize("encoding", ["cp1252", "cp1250", "cp1251", "mac_roman", "ascii", "gbk"])
def test_letters_that_a_save_lost_are_no_edit(checked, open_bank, sheets, encoding):
    before = sheets.store.version()
    for name in ("labels.csv", "labels-check.csv", "labels-check-Bo.csv", "sense-names.csv"):
        save(read(name), name, encoding)
    assert labels_of(open_bank()) == {0: "власть", 1: "власть", 285: "państwo", 286: "państwo"}
    assert sheets.store.version() == before and set(read("labels-check.csv")["sense"]) == {"власть"}


def test_a_typed_name_that_lost_letters_is_a_known_sense_or_is_not_used(bank):
    sheet = read().assign(sense=["państwo", "деньги и банк", "?", "państwo"])
    save(sheet, "labels.csv", "cp1252")
    with pytest.warns(LscnbWarning, match="row 3: kept, but not used: saving has lost letters"):
        assert labels_of(bank) == {0: "państwo", 1: "власть", 285: "cannot tell", 286: "państwo"}
    bank.label([0], "власть"), bank.label([2], "деньги")
    sheet = read()
    save(sheet.assign(sense=sheet["sense"].replace("państwo", "деньги")), "labels.csv", "cp1252")
    with muted(), recording() as notes:
        assert labels_of(bank)[286] == "państwo"
    assert any("could be 'власть' or 'деньги'" in note for note in notes)


def test_a_word_that_lost_its_letters_is_not_a_new_word(sheets):
    Path("labels.csv").write_text("word,sense,text\nвласть,power,Вся [[власть]] им.", "utf-8")
    Path("pinned.csv").write_text("word\nвласть", "utf-8")
    sheets.sync()
    save(read().assign(sense="rule"), "labels.csv", "cp1252")
    save(read("pinned.csv"), "pinned.csv", "cp1252")
    sheets.sync()
    assert sheets.store.read().words() == ["власть"]
    assert sheets.store.read().all("власть", "pin") == {"власть": True}
    assert read().loc[0, ["word", "sense", "text"]].tolist() == [
        "власть",
        "rule",
        "Вся [[власть]] им.",
    ]


@pytest.mark.parametrize(
    ("cell", "name", "is_lost"),
    [
        *[(cell, "państwo", True) for cell in ("pa?stwo", "panstwo", "pa_stwo", "pastwo")],
        ("paÅ„stwo", "państwo", True),
        ("??", "河岸", True),
        ("?", "河岸", False),
        ("银行", "河岸", False),
        ("сила", "дело", False),
        ("café", "cafe", False),
    ],
)
def test_what_saving_can_make_of_a_name(cell, name, is_lost):
    assert SavedLetters(frozenset(cell)).could_be(cell, name) == is_lost


@pytest.mark.parametrize(
    "columns", [["version"], ["version", "key", "document", "place", "format"]]
)
def test_a_stale_sheet_without_its_version_changes_nothing_until_it_is_taken_in(bank, columns):
    stale = read().drop(columns=columns)
    bank.label([0], "tilt")
    save(stale, "labels.csv")
    with pytest.warns(LscnbWarning, match='cannot show whom.*judgments "." --take "labels.csv"'):
        assert labels_of(bank)[0] == "tilt"
    assert read().equals(stale)
    command = [sys.executable, "-m", "lscnb", "judgments", ".", "--take", "labels.csv"]
    assert "bank: " in subprocess.check_output(command, text=True)
    assert labels_of(bank)[0] == "власть" and "version" in read()
    bank.undo()
    assert labels_of(bank)[0] == "tilt"


def test_a_sheet_of_which_only_some_columns_were_sorted_changes_nothing(bank):
    expected, sheet = labels_of(bank), read()
    sheet[["sense", "text"]] = sheet[["sense", "text"]].to_numpy()[::-1]
    save(sheet, "labels.csv")
    with pytest.warns(LscnbWarning, match="the texts have changed places"):
        assert labels_of(bank) == expected


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf\r\n", b",,\n"])
def test_an_empty_sheet_is_written_again(bank, open_bank, content):
    Path("labels.csv").write_bytes(content)
    assert len(labels_of(open_bank())) == len(read()) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,sense,text,format\nbank,a,A [[bank]].,3\nbank,b,My [[bank]].,9", "row 3: .* later"),
        ("word,meaning,text\nbank,a,A [[bank]].", "no column headed sense"),
        ("PK\3\4 half a workbook", "labels.csv"),
    ],
)
def test_a_sheet_that_cannot_be_read_is_named_and_left(open_bank, text, message):
    Path("labels.csv").write_text(text)
    with pytest.warns(LscnbWarning, match=message):
        bank = open_bank()
    bank.label([0], "river")
    assert Path("labels.csv").read_text() == text and labels_of(bank) == {0: "river"}


def test_while_excel_holds_a_sheet_one_copy_is_kept_and_the_texts_open(
    bank, open_bank, monkeypatch
):
    def replace(scratch, target, usual=Path.replace):
        if Path(target).name == "labels.csv":
            raise PermissionError(13, "Access is denied")
        return usual(scratch, target)

    save(read().assign(sense="tilt"), "labels.csv")
    with monkeypatch.context() as excel, pytest.warns(LscnbWarning, match="open elsewhere"):
        excel.setattr(Path, "replace", replace)
        bank.label([0], "river"), bank.label([5], "river")
        assert labels_of(open_bank()) == {
            0: "river",
            1: "tilt",
            285: "tilt",
            286: "tilt",
            5: "river",
        }
    assert len(list(Path("kept").iterdir())) == 1
    assert len(labels_of(open_bank())) == len(read()) == 5


def test_a_long_sheet_waits_for_the_next_opening_and_its_edits_count(bank, open_bank, monkeypatch):
    monkeypatch.setattr("lscnb.annotation.sheets.MOST_ROWS_AT_A_CLICK", {".csv": 3})
    bank.label([0, 9], "tilt")
    assert len(read()) == 4
    save(read().replace("państwo", "money"), "labels.csv")
    assert labels_of(open_bank()) == {0: "tilt", 9: "tilt", 1: "власть", 285: "money", 286: "money"}
    assert len(read()) == 5


def test_the_command_keeps_the_case_of_german_words_without_being_told_the_language():
    files = Path("labels.csv"), Path("sense-names.csv")
    german = Sheets(*files, "Ann", "de")
    german.sync(
        {german.labels: pd.DataFrame({"word": ["Bank"], "text": "Die [[Bank]].", "key": "u"})}
    )
    Sheets(*files, "Ann", None).sync()
    assert list(read()["word"]) == ["Bank"]
