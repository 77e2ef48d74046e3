import shutil
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, strategies as st

import lscnb
from lscnb.discovery import earliest, open_workbench
from lscnb.discovery.sheets import mark, unmark
from lscnb.errors import LscnbWarning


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
    assert earliest(usages, 1).set_index("sense")["year"].equals(first)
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
    assert sheet["confidence"][6:].astype(float).is_monotonic_increasing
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
