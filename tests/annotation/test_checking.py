"""The checked sample. In these usages the sense "money" follows from the word "loan"."""

import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lscnb.annotation.quotations import quotations
from lscnb.discovery import sense_shares
from lscnb.errors import LscnbWarning, muted
from lscnb.measures.agreement import krippendorff_alpha
from lscnb.report.article import describe_method
from lscnb.workbench import open_workbench

NARROW, WIDE = ["1850-1859", "1900-1909"], ["1850-1899", "1900-1949"]
pytestmark = pytest.mark.filterwarnings("ignore:Too few usages", "ignore:.*none of the periods")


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
        bank = open_workbench(usages, ".", periods=periods, model=sense_encoder, **options).word(
            "bank"
        )
        if not Path("labels.csv").exists():
            every = bank.usages(bank.rows())
            for sense, rows in every.groupby(truth(every["context"])).groups.items():
                bank.label(rows[:3], sense)
        return bank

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
    return (bench.sorted()["checked_as"] != "").sum()


def test_the_sheet_records_the_draw(open_bench):
    open_bench().write_sheets()
    sheet = read()
    assert set(zip(sheet["drawn_from"], sheet["chance"], strict=True)) == {("200", "0.1")}
    assert sheet.groupby("period")["order"].agg(list).to_dict() == dict.fromkeys(
        WIDE, [str(order) for order in range(1, 21)]
    )
    assert set(sheet["sense"]) == {""}


def test_answers_count_only_for_what_they_were_drawn_from(open_bench):
    open_bench(NARROW).write_sheets()
    answer()
    wide = open_bench(WIDE)
    with pytest.warns(LscnbWarning, match="kept, but not counted"):
        assert checked(wide) < 5
        wide.write_sheets()
        assert (read()["sense"] != "").sum() == 40 < len(read())
        answer()
        money = wide.shares().query("name == 'money'")
        usages = wide.sorted()
    true = (truth(usages["context"]) == "money").groupby(usages["period"]).mean()
    assert money["corrected"].all() and money["share"].tolist() == pytest.approx(
        list(true), abs=0.1
    )
    with pytest.warns(LscnbWarning, match="kept, but not counted"):
        assert checked(open_bench(NARROW)) >= 40


def test_checks_outlive_a_new_name_and_the_sorter_learns_nothing_from_them(open_bench):
    bench = open_bench()
    before = bench.sorted()["sorted_as"]
    assert "has not been checked" in describe_method([bench])[0]
    bench.write_sheets(), answer()
    bench.rename("money", "finance")
    assert checked(bench) == 40 and "Of 40 usages" in describe_method([bench])[0]
    assert bench.sorted()["sorted_as"].equals(before.replace("money", "finance"))


def test_no_quotation_is_from_a_period_in_which_the_checks_deny_its_sense(open_bench):
    bench = open_bench()
    bench.write_sheets()
    sheet = read()
    answers = truth(sheet["text"]).mask(sheet["period"] == WIDE[0], "river")
    sheet.assign(sense=answers).to_csv("labels-check.csv", index=False)
    bench.label(bench.sorted().query("labelled and sense == 'money'").index, "")
    bench.label(bench.rows({"near": "loan", "period": WIDE[1]})[:3], "money")
    assert set(quotations(bench.sorted()).query("sense == 'money'")["period"]) == {WIDE[1]}


def test_a_readers_slip_of_the_pen_makes_no_sense(open_bench):
    bench = open_bench()
    bench.write_sheets(["Bo"])
    sheet = pd.read_csv("labels-check-Bo.csv", dtype=str)
    sheet.loc[0, "sense"] = "monney"
    sheet.to_csv("labels-check-Bo.csv", index=False)
    with pytest.warns(LscnbWarning, match="row 2.*Did they mean 'money'"):
        assert "monney" not in set(bench.senses()["name"])


def test_a_reprinted_sentence_is_one_reading(open_bench, table):
    open_bench().write_sheets()
    first = table[table["context"] == read()["text"][0].replace("[", "").replace("]", "")]
    bench = open_bench(usages=pd.concat([table, *[first] * 60], ignore_index=True))
    answer(rows=slice(0, 9))
    assert bench.accuracy().startswith("Of 10 usages")


def test_gaps_are_named_and_cannot_tell_is_counted(open_bench):
    bench = open_bench()
    bench.write_sheets(), answer(rows=slice(6, None))
    sheet = read()
    sheet.loc[0, "sense"] = "Can't tell"
    sheet.to_csv("labels-check.csv", index=False)
    with pytest.warns(LscnbWarning, match="5 usages"):
        usages = bench.sorted()
    sentences = sheet["text"].str.replace(r"[][]", "", regex=True)
    answered = usages[usages["context"].isin(sentences[6:])]
    right = (answered["sorted_as"] == truth(answered["context"])).sum()
    with muted():
        said = bench.accuracy()
    assert len(answered) == 34 and "6 had no known sense" in said
    assert f"between {right / 40:.0%} and {(right + 6) / 40:.0%}" in said


def test_answers_survive_another_encoding_and_a_mended_typo(open_bench):
    bench = open_bench()
    bench.write_sheets(), answer()
    sheet = read()
    sheet.loc[3, "text"] = sheet["text"][3].replace("Łucja", "Lucy")
    sheet.to_csv("labels-check.csv", index=False, encoding="cp1252", errors="replace")
    assert checked(bench) == 40


def test_two_readers_get_the_same_usages_and_both_first_answers_are_kept(open_bench):
    bench = open_bench()
    bench.write_sheets(), answer()
    bench.write_sheets(["Bo"])
    theirs = read("labels-check-Bo.csv")
    assert theirs["text"].equals(read()["text"]) and set(theirs["sense"]) == {""}
    theirs["sense"] = ["other"] * 4 + list(read()["sense"][4:])
    theirs.to_csv("labels-check-Bo.csv", index=False)
    answers = pd.concat([read(), theirs])["sense"]
    alpha = krippendorff_alpha(pd.crosstab(answers.index, answers.to_numpy()).to_numpy())
    assert "4 had no known sense" in bench.accuracy()

    bench.write_sheets()
    answer("labels-settle.csv"), answer("labels-check-Bo.csv")
    assert len(read("labels-settle.csv")) == 4 and checked(bench) == 40
    paragraph = describe_method([bench])[0]
    assert f"agreed on 36 (Krippendorff's alpha {alpha:.2f}" in paragraph
    assert "settled all of the other 4" in paragraph


def test_the_independent_unit_reaches_the_intervals(open_bench, table):
    def width(**options):
        two_files = table.assign(document=np.where(table["year"] < 1900, "a", "b"))
        shares = sense_shares(open_bench(usages=two_files, **options).sorted())
        return (shares["high"] - shares["low"]).max()

    assert width(independent_unit="usage") < 0.15 and width() > 0.9
