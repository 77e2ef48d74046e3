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
from lscnb.annotation.anchors import mark, unmark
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


@pytest.mark.parametrize("seed", range(2))
def test_any_mix_of_clicks_stale_sheets_and_kills_equals_a_dictionary(bank, open_bank, seed):
    rng, expected = random.Random(seed), labels_of(bank)
    tabs, open_sheets = [bank, open_bank()], [read()]
    for _ in range(30):
        sense, word = rng.choice(["river", "money", "tilt"]), rng.choice(tabs)
        action = rng.choice(["click", "click", "open", "save", "save as xlsx", "kill"])
        with muted():
            if action == "click":
                word.label([row := rng.randrange(12)], sense)
                expected[row] = sense
            elif action == "open":
                word.record.sync()
                open_sheets.append(read())
            elif action == "kill":
                key, row = rng.choice(list(word.judged.rows.items()))
                id = word.judged.senses.find("money")
                subprocess.run([sys.executable, "-c", OTHER_PROCESS, key, id, "never saved"])
                expected[row] = "money"
            elif open_sheets:
                sheet = open_sheets.pop(rng.randrange(len(open_sheets)))
                line = rng.choice(sheet.index)
                if sheet["sense"][line] != sense:
                    expected[word.judged.rows[sheet["key"][line]]] = sense
                sheet.loc[line, "sense"] = sense
                lscnb.write_table(sheet, "labels.csv" if action == "save" else "labels.xlsx")
            assert labels_of(word) == expected
    assert labels_of(open_bank()) == expected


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
