"""Judgments are never lost, whatever happens to their sheets and their texts."""

import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, strategies as st

import lscnb
from lscnb.annotation import repairs
from lscnb.annotation.anchors import mark, unmark
from lscnb.annotation.readers import readers_of
from lscnb.annotation.sheets import Sheets
from lscnb.annotation.store import StoreLost
from lscnb.errors import LscnbWarning, muted

# Another process saves one judgment, and is killed in the middle of a second.
OTHER_PROCESS = """
import os, signal, sys
from functools import partial
from pathlib import Path
from lscnb.annotation.store import Store
store, key = Store(Path("judgments.sqlite"), "Bo"), sys.argv[1]
for sense in sys.argv[2:]:
    with store.step("a label") as step:
        step.set("bank", "label", key, step.get("bank", "label", key) | {"sense": sense})
        if sense == "never saved":
            os.kill(os.getpid(), signal.SIGKILL)
"""


def read(path="labels.csv"):
    reader = (
        partial(pd.read_excel, engine="calamine") if str(path).endswith("xlsx") else pd.read_csv
    )
    return reader(path, dtype=str, keep_default_na=False)


def labels_of(word):
    return word.judged.labels["sense"].map(word.judged.senses.name).to_dict()


def texts_of(word):
    return word.sorted().query("labelled").set_index("context")["sense"].to_dict()


@pytest.fixture
def bank(open_bank):
    word = open_bank()
    word.label([0, 1, 2], "river"), word.label([285, 286, 287], "money")
    return word


SENSES = ["river", "money", "власть", "państwo"]


class Machine:
    """Does what users and their programs do, and keeps the labels in a dictionary by sentence."""

    def __init__(self, rng, open_bank, monkeypatch):
        self.rng, self.open_bank, self.monkeypatch = rng, open_bank, monkeypatch
        self.tabs = [open_bank(checks_per_period=1), open_bank(checks_per_period=1)]
        self.expected, self.in_spreadsheet, self.answers_of_bo = {}, None, 0
        for sense in SENSES:
            self.click(sense)
        self.word.add_rule("river", near="shore")
        self.word.write_sheets(["Bo"])
        self.word.check(self.word.check_sample().index[0], "river")
        self.sent = read("labels-check-Bo.csv")

    @property
    def word(self):
        return self.rng.choice(self.tabs)

    def check(self):
        word = self.word
        labels = labels_of(word)
        sentences = word.judged.every.usages(list(labels))["context"]
        assert dict(zip(sentences, labels.values(), strict=True)) == self.expected
        assert readers_of(word.judged.stored) == {"Bo": self.answers_of_bo}
        assert {*word.judged.senses.names.values()} == {*SENSES} and len(word.rules()) == 1

    def click(self, sense=None):
        word, row, sense = self.word, self.rng.randrange(24), sense or self.rng.choice(SENSES)
        word.label([row], sense)
        self.expected[word.judged.every.usages([row])["context"][row]] = sense

    def click_while_excel_holds_the_sheet(self):
        def replace(scratch, target, usual=Path.replace):
            if Path(target).name == "labels.csv":
                raise PermissionError(13, "Access is denied")
            return usual(scratch, target)

        with self.monkeypatch.context() as excel:
            excel.setattr(Path, "replace", replace)
            self.click(), self.reopen()

    def open_the_sheet(self):
        self.word.record.sync()
        self.in_spreadsheet = read()

    def edit_and_save_it(self):
        if self.in_spreadsheet is None:
            self.open_the_sheet()
        sheet, self.in_spreadsheet = self.in_spreadsheet, None
        line, sense = self.rng.choice(sheet.index[:30]), self.rng.choice(SENSES)
        sentence = unmark(sheet["text"][line])[0]
        is_there = any(sentence in path.read_text() for path in Path("letters").iterdir())
        if sheet["sense"][line] != sense and is_there:
            self.expected[sentence] = sheet.loc[line, "sense"] = sense
        if self.rng.random() < 0.3:
            lscnb.write_table(sheet, "labels.xlsx")
        else:
            encoding = self.rng.choice(["utf-8", "cp1252"])
            sheet.to_csv("labels.csv", index=False, encoding=encoding, errors="replace")

    def spoil_the_sheet(self):
        stale = read() if self.in_spreadsheet is None else self.in_spreadsheet
        stale.drop(columns="version").assign(sense="tilt").to_csv("labels.csv", index=False)
        self.check()
        Path("labels.csv").write_text("")

    def copy_a_sheet(self):
        name = self.rng.choice(["labels", "labels-check", "labels-check-Bo", "sense-names"])
        ending = self.rng.choice(["-backup", " (conflicted copy)", "-DESKTOP-1"])
        shutil.copy(f"{name}.csv", f"{name}{ending}.csv")

    def get_bos_answers(self):
        self.sent.assign(sense="money").to_csv("labels-check-Bo (1).csv", index=False)
        self.answers_of_bo = len(self.sent)

    def kill_a_writer(self):
        word = self.word
        row, key = self.rng.choice(list(word.judged.keys("label").items()))
        id = word.judged.senses.find("money")
        subprocess.run([sys.executable, "-c", OTHER_PROCESS, key, id, "never saved"])
        self.expected[word.judged.every.usages([row])["context"][row]] = "money"

    def lose_the_store(self):
        store = Path("judgments.sqlite")
        content = self.rng.choice([None, b"", store.read_bytes().replace(b"sense", b"sensa")])
        store.unlink() if content is None else store.write_bytes(content)
        with pytest.raises(StoreLost):
            self.open_bank()
        repairs.restore(Sheets(Path("labels.csv"), Path("sense-names.csv"), "Ann", "en"))

    def edit_the_texts(self):
        one, other = self.rng.sample(sorted(Path("letters").iterdir())[:3], 2)
        lines, other_text = one.read_text().splitlines(), other.read_text()
        self.expected.pop(lines.pop(self.rng.randrange(12)), None)
        other.write_text("\n".join([f"A preface, no. {self.rng.random()}.", *lines]))
        one.write_text(other_text)
        self.tabs = [self.open_bank(), self.open_bank()]

    def reopen(self):
        self.tabs[0] = self.open_bank()


@pytest.mark.parametrize("seed", range(2))
def test_any_mix_of_clicks_sheets_kills_and_edited_texts_equals_a_dictionary(
    open_bank, monkeypatch, seed
):
    rng = random.Random(seed)
    with muted():
        machine = Machine(rng, open_bank, monkeypatch)
        actions = [
            *[machine.click, machine.edit_and_save_it] * 3,
            *(machine.click_while_excel_holds_the_sheet, machine.open_the_sheet, machine.reopen),
            *(machine.spoil_the_sheet, machine.copy_a_sheet, machine.get_bos_answers),
            *(machine.kill_a_writer, machine.lose_the_store, machine.edit_the_texts),
        ]
        for action in rng.sample(actions * 2, 2 * len(actions)):
            action()
            machine.check()


def test_clicks_outlive_the_saving_of_a_sheet_that_was_open_meanwhile(bank):
    sheet = read()
    bank.label(range(10, 30), "river")
    sheet.loc[0, "sense"] = "tilt"
    sheet.to_csv("labels.csv", index=False)
    assert len(labels_of(bank)) == len(read()) == 26 and labels_of(bank)[0] == "tilt"


def test_a_clash_keeps_both_and_says_so(bank):
    sheet = read()
    bank.label([0], "money")
    sheet.assign(sense=["tilt", *sheet["sense"][1:]]).to_csv("labels.csv", index=False)
    with pytest.warns(LscnbWarning, match="says 'tilt'.*meanwhile become 'money'"):
        assert labels_of(bank)[0] == "tilt"
    bank.undo()
    assert labels_of(bank)[0] == "money"


def test_every_step_is_a_row_with_its_reader_and_time(open_bank):
    bank = open_bank(reader="Ann")
    bank.label([0], "river"), bank.undo()
    with closing(sqlite3.connect("judgments.sqlite")) as database:
        steps = database.execute(
            "SELECT reader, action, time > '2020' FROM steps WHERE word != ''"
        ).fetchall()
    assert steps == [("Ann", "labelling 1 usage “river”", 1), ("Ann", "undo", 1)]


def test_labels_outlive_other_periods_another_model_and_edited_texts(bank, open_bank, model):
    expected, first = texts_of(bank), Path("letters/letter-1840.txt")
    first.write_text(f"A new bank opening.\n{first.read_text()}")
    Path("letters/letter-1801.txt").write_text("The oldest bank.")
    Path("letters/letter-1955.txt").rename("letters/renamed-1955.txt")
    assert texts_of(open_bank(periods=25, model=model)) == expected and len(expected) == 6


def test_a_label_never_moves_to_a_like_sentence_of_another_text(open_bank):
    sentence = "The state of the bank is strong and sound"
    Path("letters/clinton-1998.txt").write_text(f"{sentence}.")
    Path("letters/biden-2022.txt").write_text(f"Because of you, {sentence.lower()}.")
    bank = open_bank()
    bank.label([288], "first"), bank.label([289], "second")
    assert labels_of(bank) == {288: "first", 289: "second"}
    bank.label([289], "")
    Path("letters/clinton-1998.txt").unlink()
    with pytest.warns(LscnbWarning, match="lack 1 labelled sentence of bank"):
        assert texts_of(open_bank()) == {}
    assert read()["sense"].tolist().count("first") == 1


def test_a_sheet_that_is_edited_sorted_and_saved_another_way_is_read_back(bank):
    expected = texts_of(bank)
    bank.write_sheets()
    sheet = read().assign(note="")
    line, other = sheet.index[sheet["sense"] == ""][:2]
    sheet.loc[line, "sense"], sheet.loc[other, "note"] = "tilt", "ask the archive"
    sheet = sheet.assign(word="Bank")
    sheet.sort_values("text").to_csv("labels.csv", index=False, sep=";", encoding="utf-16")
    assert texts_of(bank) == expected | {unmark(sheet["text"][line])[0]: "tilt"}
    bank.write_sheets()
    assert "ask the archive" in set(read()["note"])


def test_a_row_that_is_typed_in_finds_its_usage_though_the_sentence_is_cut_elsewhere(open_bank):
    line = Path("letters/letter-1840.txt").read_text().splitlines()[3].replace("bank", "[[bank]]")
    Path("labels.csv").write_text(f"word,sense,text\nbank,river,He said so. {line}")
    assert labels_of(open_bank()) == {3: "river"}


def test_whatever_else_was_written_in_a_workbook_is_kept(bank):
    lscnb.write_table(read(), "labels.xlsx")
    book = openpyxl.load_workbook("labels.xlsx")
    book.create_sheet("notes")["A1"] = "ask the archive"
    book.save("labels.xlsx")
    saved = Path("labels.xlsx").read_bytes()
    bank.label([9], "river"), bank.label([10], "river")
    assert [path.read_bytes() for path in Path("kept").iterdir()] == [saved]
    assert len(read()) == len(read("labels.xlsx")) == 8


def test_a_nul_in_a_text_and_a_sheet_that_is_a_link(open_bank):
    Path("texts.jsonl").write_text('{"year": 1900, "text": "The \\u0000 old bank."}\n')
    Path("elsewhere.csv").write_text("word,sense,text\n")
    Path("labels.csv").symlink_to("elsewhere.csv")
    open_bank("texts.jsonl", periods=None, examples=[("bank", "a", "old")]).label([0], "river")
    assert labels_of(open_bank("texts.jsonl", periods=None)) == {0: "river"}
    assert Path("labels.csv").is_symlink() and "river" in Path("elsewhere.csv").read_text()


def test_a_cache_that_is_cleared_under_an_open_word_is_built_again(bank):
    expected = bank.sorted()["sense"]
    shutil.rmtree("cache")
    bank.label([5], "river")
    assert bank.sorted()["sense"].equals(expected) and len(bank.bench.word("stock").sorted()) == 288


@given(st.text("ab[] ="), st.text("ab", min_size=1), st.text("ab[] ="))
def test_a_marked_target_is_found_again_whatever_surrounds_it(left, word, right):
    text, start, end = unmark(mark(left + word + right, len(left), len(left) + len(word)))
    assert text[start:end] == word and text[:start].replace(" ", "") == left.replace(" ", "")
