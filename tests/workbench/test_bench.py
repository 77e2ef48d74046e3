import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, strategies as st

import lscnb
from lscnb.corpus.sources import references
from lscnb.discovery import (
    by_group,
    earliest,
    open_workbench,
    sample_to_check,
    sorting_accuracy,
    typical,
)
from lscnb.errors import LscnbWarning
from lscnb.report import describe_method
from lscnb.workbench.labels import LabelSheet
from lscnb.workbench.sheets import mark, unmark


@pytest.fixture
def open_bench(corpus_folder, sense_encoder):
    shutil.copytree(corpus_folder, "letters")

    def call(sheet="labels.csv", **options):
        options = {"language": "en", "periods": 60, "model": sense_encoder} | options
        return open_workbench("letters", ["bank"], sheet, **options)

    return call


def label_both_ends(bench):
    bench.label([0, 1, 2], "river")
    bench.label([285, 286, 287], "money")
    return labels_of(bench)


def labels_of(bench):
    return bench.sorted("bank").query("labelled").set_index("context")["sense"].to_dict()


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def test_every_occurrence_is_sorted_and_has_its_place(open_bench):
    bench = open_bench()
    label_both_ends(bench)
    usages = bench.sorted("bank")
    assert len(usages) == 288
    assert ((usages["sense"] == "money") == (usages["year"] >= 1900)).mean() > 0.95
    first = usages.query("confidence >= 0.8 and sense != 'other'").groupby("sense")["year"].min()
    assert earliest(usages, 1).query("doubt == ''").set_index("sense")["year"].equals(first)
    for document, place in usages[["document", "place"]].to_numpy()[::40]:
        assert next(Path("letters").glob(f"{document}*")).read_text()[place:][:4] == "bank"


@pytest.mark.parametrize("sheet", ["labels.csv", "labels.xlsx"])
def test_labels_outlive_other_periods_another_model_and_added_text(open_bench, model, sheet):
    expected = label_both_ends(open_bench(sheet))
    first = Path("letters/letter-1840.txt")
    first.write_text(f"A new bank opening.\n{first.read_text()}")
    Path("letters/letter-1801.txt").write_text("The oldest bank.")
    assert labels_of(open_bench(sheet, periods=25, model=model)) == expected and len(expected) == 6


def test_a_sheet_that_is_edited_sorted_and_saved_another_way_is_read_back(open_bench):
    bench = open_bench()
    expected = label_both_ends(bench)
    bench.sheet.offer(bench.sorted("bank"))
    sheet = read("labels.csv").assign(note="")
    assert {"river", "money"} <= set(sheet["suggestion"][6:9])
    sheet.loc[10, "sense"], sheet.loc[11, "note"] = "tilt", "ask the archive"
    sheet.sort_values("text").to_csv("labels.csv", index=False, sep=";", encoding="utf-16")
    assert labels_of(bench) == expected | {unmark(sheet["text"][10])[0]: "tilt"}
    bench.sheet.offer(bench.sorted("bank"))
    assert "ask the archive" in set(read("labels.csv")["note"])


def test_a_label_whose_sentence_is_gone_is_named_and_kept(open_bench):
    label_both_ends(open_bench())
    Path("letters/letter-1955.txt").unlink()
    bench = open_bench()
    with pytest.warns(LscnbWarning, match="lack 3 labelled sentences of bank .row 5, 6, 7"):
        usages = bench.sorted("bank")
    bench.sheet.offer(usages)
    assert (usages["sense"] == "money").sum() > 100
    assert (read("labels.csv")["sense"] == "money").sum() == 3


def test_a_new_label_name_or_period_embeds_nothing(open_bench, monkeypatch):
    bench = open_bench()
    label_both_ends(bench)
    monkeypatch.setattr("lscnb.embedding.encoder.load_encoder", None)
    bench.label([0], "")
    bench.rename("bank", "money", "finance")
    assert sorted(labels_of(bench.in_periods(20)).values()) == ["finance"] * 3 + ["river"] * 2


def test_two_spellings_and_two_labels_for_one_usage_are_refused_and_nothing_is_lost(open_bench):
    bench = open_bench()
    label_both_ends(bench)
    with pytest.raises(lscnb.LscnbError, match="Spell them alike"):
        bench.label([5], "River")
    sheet = read("labels.csv")
    pd.concat([sheet, sheet[:1].assign(sense="money")]).to_csv("labels.csv", index=False)
    with pytest.raises(lscnb.LscnbError, match="labels.csv, rows 2 and 8: one usage is labelled"):
        bench.sorted("bank")
    assert len(read("labels.csv")) == 7


@given(st.text("ab[] ="), st.text("ab", min_size=1), st.text("ab[] ="))
def test_a_marked_target_is_found_again_whatever_surrounds_it(left, word, right):
    text, start, end = unmark(mark(left + word + right, len(left), len(left) + len(word)))
    assert text[start:end] == word and text[:start].replace(" ", "") == left.replace(" ", "")


def test_a_label_counts_though_a_spreadsheet_capitalised_its_word(open_bench):
    expected = label_both_ends(open_bench())
    read("labels.csv").assign(word="Bank").to_csv("labels.csv", index=False)
    assert labels_of(open_bench()) == expected


def test_a_label_follows_its_usage_when_the_sentence_is_cut_elsewhere(open_bench):
    expected = label_both_ends(open_bench())
    sheet = read("labels.csv")
    sheet.assign(text="He said so. " + sheet["text"]).to_csv("labels.csv", index=False)
    assert labels_of(open_bench()) == expected


def test_whatever_else_was_written_in_a_sheet_is_kept(open_bench):
    bench = open_bench("labels.xlsx")
    label_both_ends(bench)
    assert not Path("kept").exists()
    book = openpyxl.load_workbook("labels.xlsx")
    book.create_sheet("notes")["A1"] = "ask the archive"
    book.save("labels.xlsx")
    saved = Path("labels.xlsx").read_bytes()
    bench.label([9], "river"), bench.label([10], "river")
    assert [path.read_bytes() for path in Path("kept").iterdir()] == [saved]


def test_a_sheet_that_was_saved_as_xlsx_takes_over_and_two_edited_ones_are_refused(open_bench):
    expected = label_both_ends(open_bench())
    lscnb.write_table(read("labels.csv").replace("money", "finance"), "labels.xlsx")
    assert set(labels_of(open_bench()).values()) == {"river", "finance"}
    shutil.copy(next(Path("kept").iterdir()), "labels.csv")
    with pytest.raises(lscnb.LscnbError, match="labels.csv and labels.xlsx may both hold work"):
        open_bench()
    assert len(read("labels.csv")) == len(expected)


def test_two_notebooks_on_one_sheet_keep_all_their_labels(usages):
    def label(rows):
        for row in rows:
            LabelSheet(Path("labels.csv")).write_labels(usages[row : row + 1].assign(sense="a"))

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(label, [range(12), range(12, 24)]))
    assert len(read("labels.csv")) == 24


def test_only_a_checked_sample_gives_an_accuracy(open_bench):
    bench = open_bench()
    label_both_ends(bench)
    before = bench.sorted("bank")
    assert "has not been checked" in describe_method(bench, before)[0]
    sample = sample_to_check(before)
    bench.checks.ask(sample)
    sheet = read("labels-check.csv")
    assert sample["period"].value_counts().tolist() == [20] * 3 and set(sheet["suggestion"]) == {""}
    sheet.assign(sense="river").to_csv("labels-check.csv", index=False)
    after, right = bench.sorted("bank"), (sample["sense"] == "river").sum()
    assert after["sense"].equals(before["sense"])
    assert "Of 60 usages" in sorting_accuracy(after) and f" {right} had" in sorting_accuracy(after)
    assert "Of 60 usages" in describe_method(bench, after)[0]


def test_first_uses_go_by_date_and_show_the_doubtful():
    dates, confidence = ["1972", "1966", "1970", "1968", "1975"], [0.9, 0.79, 0.9, 0.9, 0.5]
    usages = pd.DataFrame({"lemma": "a", "sense": "b", "period": 1, "date": dates})
    first = earliest(usages.assign(confidence=confidence), 2)
    assert first[["date", "doubt"]].sum(axis=1).tolist() == ["1966doubtful", "1968", "1970"]
    assert earliest(usages.assign(confidence=0.1), 2)["date"].tolist() == ["1966", "1968"]


def test_quotations_are_whole_sentences_and_not_the_users_hard_cases():
    whole = "The motor car stopped at the gate of the old house by the river."
    usages = pd.DataFrame(
        {"context": [whole[4:-1], whole, whole], "labelled": [False, True, False]}
    )
    usages = usages.assign(lemma="car", sense="motor", period=1, confidence=[1, 1, 0.9])
    assert typical(usages, 1).index.tolist() == [2]


def test_a_reference_names_a_file_or_a_row_readably():
    usages = pd.DataFrame({"document": ["a/1796 Washington.txt", "row245"], "date": "1796"})
    assert references(usages).tolist() == [
        "Washington, 1796",
        "row 245 of the table of texts, 1796",
    ]


def test_a_groups_frequency_is_per_million_of_its_own_words(open_bench):
    bench = open_bench()
    label_both_ends(bench)
    usages, groups = bench.sorted("bank"), {"two": ("year", ["1840", "1955"])}
    table = by_group(usages, bench.documents(), groups)
    assert table.groupby("period")["per million"].sum().tolist() == pytest.approx([1e6 / 45] * 2)
    with pytest.raises(lscnb.LscnbError, match="no text has the year 1841"):
        by_group(usages, bench.documents(), {"odd": ("year", ["1841"])})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,sense,text,format\nbank,a,A [[bank]].,3\nbank,b,My [[bank]].,4", "row 3: format 4 "),
        ("word,meaning,text\nbank,a,A [[bank]].", "no column headed sense"),
    ],
)
def test_a_sheet_that_cannot_be_read_is_refused_with_the_place(text, message):
    Path("labels.csv").write_text(text)
    with pytest.raises(lscnb.LscnbError, match=message):
        LabelSheet(Path("labels.csv")).labels()
