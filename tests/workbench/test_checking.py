"""The checked sample. In these usages the sense "money" follows from the word "loan"."""

import random
from pathlib import Path

import krippendorff
import numpy as np
import pandas as pd
import pytest

from lscnb.discovery import open_workbench, sense_shares, sorting_accuracy
from lscnb.errors import LscnbWarning
from lscnb.report import describe_method

NARROW, WIDE = ["1850-1859", "1900-1909"], ["1850-1899", "1900-1949"]
pytestmark = pytest.mark.filterwarnings("ignore:Too few usages", "ignore:Left out")


@pytest.fixture
def table():
    """Four usages a year. "money" has a fifth of each first decade, and four fifths otherwise."""
    rng, rows = random.Random(0), []
    for number in range(400):
        year = 1850 + number // 4
        is_money = rng.random() < (0.2 if year % 50 < 10 else 0.8)
        around = "loan cash debt" if is_money else "river boat fish"
        rows.append(("bank", year, f"Łucja {number} {around} bank {around}."))
    return pd.DataFrame(rows, columns=["lemma", "year", "context"])


@pytest.fixture
def open_bench(table, sense_encoder):
    def call(periods=WIDE, usages=table, **options):
        bench = open_workbench(
            usages, ["bank"], "labels.csv", periods=periods, model=sense_encoder, **options
        )
        if not Path("labels.csv").exists():
            for sense, own in bench.usages.groupby(truth(bench.usages["context"])):
                bench.label(own.index[:3], sense)
        return bench

    return call


def truth(texts):
    return texts.str.contains("loan").map({True: "money", False: "river"})


def read(path="labels-check.csv"):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def answer(path="labels-check.csv", rows=slice(None), **options):
    sheet = read(path)
    sheet.loc[rows, "sense"] = truth(sheet["text"])
    sheet.to_csv(path, index=False, **options)


def checked(bench):
    return (bench.sorted("bank")["checked_as"] != "").sum()


def test_the_sheet_records_the_draw(open_bench):
    open_bench(reader="Ann").ask_to_check("bank")
    sheet = read()
    assert set(zip(sheet["drawn_from"], sheet["chance"], strict=True)) == {("200", "0.1")}
    assert sheet.groupby("period")["order"].agg(list).to_dict() == dict.fromkeys(
        WIDE, [str(order) for order in range(1, 21)]
    )
    assert set(sheet["sense"]) == {""} and set(sheet["reader"]) == {"Ann"}


def test_answers_count_only_for_what_they_were_drawn_from(open_bench):
    open_bench(NARROW).ask_to_check("bank")
    answer()
    wide = open_bench(WIDE)
    with pytest.warns(LscnbWarning, match="used for no estimate"):
        assert checked(wide) < 5
        wide.ask_to_check("bank")
        assert (read()["sense"] != "").sum() == 40 < len(read())
        answer()
        money = sense_shares(wide.sorted("bank")).query("sense == 'money'")
    true = (truth(wide.usages["context"]) == "money").groupby(wide.usages["period"]).mean()
    assert money["corrected"].all() and money["share"].tolist() == pytest.approx(
        list(true), abs=0.1
    )
    with pytest.warns(LscnbWarning, match="used for no estimate"):
        assert checked(open_bench(NARROW)) >= 40


def test_a_sense_renamed_in_the_labels_alone_stops_the_checks(open_bench):
    bench = open_bench()
    bench.ask_to_check("bank"), answer()
    read("labels.csv").replace("money", "finance").to_csv("labels.csv", index=False)
    with pytest.warns(LscnbWarning, match="unknown sense 'money'.*Workbench.rename"):
        assert "not been checked" in sorting_accuracy(bench.sorted("bank"))
    bench.rename("bank", "money", "finance")
    assert checked(bench) == 40


def test_a_reprinted_sentence_is_one_reading(open_bench, table):
    open_bench().ask_to_check("bank")
    first = table[table["context"] == read()["text"][0].replace("[", "").replace("]", "")]
    bench = open_bench(usages=pd.concat([table, *[first] * 60], ignore_index=True))
    answer(rows=slice(0, 9))
    assert sorting_accuracy(bench.sorted("bank")).startswith("Of 10 usages")


def test_gaps_are_named_and_cannot_tell_is_counted(open_bench):
    bench = open_bench()
    bench.ask_to_check("bank"), answer(rows=slice(6, None))
    sheet = read()
    sheet.loc[0, "sense"] = "Can't tell"
    sheet.to_csv("labels-check.csv", index=False)
    with pytest.warns(LscnbWarning, match="row 3, 4, 5, 6, 7: 5 usages of the sample had no"):
        usages = bench.sorted("bank")
    sentences = sheet["text"].str.replace(r"[][]", "", regex=True)
    answered = usages[usages["context"].isin(sentences[6:])]
    right = (answered["sense"] == truth(answered["context"])).sum()
    said = sorting_accuracy(usages)
    assert len(answered) == 34 and "1 could not be told and 5 were skipped" in said
    assert f"between {right / 40:.0%} and {(right + 6) / 40:.0%}" in said


def test_answers_survive_another_encoding_and_a_mended_typo(open_bench):
    bench = open_bench()
    bench.ask_to_check("bank"), answer()
    sheet = read()
    sheet.loc[3, "text"] = sheet["text"][3].replace("Łucja", "Lucy")
    sheet.to_csv("labels-check.csv", index=False, encoding="cp1252", errors="replace")
    assert checked(bench) == 40


def test_two_readers_get_the_same_usages_and_both_first_answers_are_kept(open_bench):
    bench = open_bench()
    bench.ask_to_check("bank"), answer()
    bench.ask_to_check("bank", others=["Bo"])
    theirs = read("labels-check-Bo.csv")
    assert theirs["text"].equals(read()["text"]) and set(theirs["sense"]) == {""}
    theirs["sense"] = ["other"] * 4 + list(read()["sense"][4:])
    theirs.to_csv("labels-check-Bo.csv", index=False)
    codes = pd.concat([read(), theirs])["sense"].factorize()[0].reshape(2, -1)
    agreement = bench.agreement("bank")
    alpha = krippendorff.alpha(codes.astype(float), level_of_measurement="nominal")
    assert agreement.low < agreement.alpha == pytest.approx(alpha) and agreement.high > alpha
    assert "4 are disputed" in sorting_accuracy(bench.sorted("bank"))

    bench.ask_to_check("bank")
    answer("labels-settle.csv"), answer("labels-check-Bo.csv")
    assert len(read("labels-settle.csv")) == 4 and checked(bench) == 40
    paragraph = describe_method(bench, bench.sorted("bank"))[0]
    assert f"agreed on 36 (Krippendorff's alpha {alpha:.2f}" in paragraph
    assert "settled 4 of the other 4" in paragraph


def test_the_independent_unit_reaches_the_intervals(open_bench, table):
    def width(**options):
        two_files = table.assign(document=np.where(table["year"] < 1900, "a", "b"))
        shares = sense_shares(open_bench(usages=two_files, **options).sorted("bank"))
        return (shares["high"] - shares["low"]).max()

    assert width(unit="usage") < 0.15 and width() > 0.9


def test_an_example_that_is_given_another_sense_is_relabelled(open_bench):
    bench = open_bench()
    for sense in ("shore", "finance"):
        bench.add_examples([("bank", sense, "Łucja 399 ")], only=True)
    assert bench.senses("bank") == ["finance", "money", "river"]
