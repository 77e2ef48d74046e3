"""Verdicts on tables that are written out by hand, with no encoder."""

import numpy as np
import pandas as pd
import pytest

from lscnb.senses.design import make_design
from lscnb.senses.verdict import judge
from lscnb.settings import Settings


def table_of(early, late, **columns):
    """A letter is a usage with that sense, and by default by an author of its own."""
    names = {"u": "unsorted", "o": "other", "n": "not counted"}
    table = pd.DataFrame({"lemma": "bank", "sense": [names.get(s, s) for s in early + late]})
    table["period"] = pd.Categorical(["1800"] * len(early) + ["1900"] * len(late), ordered=True)
    table["id"] = table["author"] = table.index.astype(str)
    usual = {"decided_by": "model", "checked_as": "", "word_class": "noun", "is_doubtful": False}
    return table.assign(**usual | columns)


def verdict(table, **options):
    settings = Settings(**options)
    design = make_design(table, table["period"].value_counts().sort_index(), settings)
    return judge(table, design, settings).row


@pytest.mark.parametrize(
    ("early", "late", "expected"),
    [
        ("a" * 40, "a" * 20 + "b" * 20, ("new sense", "a", "b", 0, 0.5)),
        ("a" * 20 + "b" * 20, "b" * 40, ("lost sense", "a", "b", 0.5, 1)),
        ("a" * 30 + "b" * 10, "a" * 10 + "b" * 30, ("shift between senses", "a", "b", 0.25, 0.75)),
        ("o" * 40, "o" * 20 + "b" * 20, ("new sense", "", "b", 0, 0.5)),
        ("a" * 20 + "n" * 20, "a" * 20 + "b" * 20, ("new sense", "a", "b", 0, 0.5)),
    ],
)
def test_a_change_is_told_by_the_shares_that_moved(early, late, expected):
    row = verdict(table_of(early, late))
    assert row["verdict"] == "changed" and row["when"] == "1900"
    assert tuple(row[name] for name in ("kind", "from", "to", "before", "after")) == expected


def test_unsorted_usages_are_no_sense_and_are_said_to_leave_the_verdict_open():
    row = verdict(table_of("a" * 40, "a" * 20 + "u" * 20))
    assert (row["verdict"], "to" in row) == ("no evidence", False) and "unsorted" in row["reason"]
    row = verdict(table_of("a" * 24 + "u" * 16, "a" * 20 + "b" * 20))
    assert row["verdict"] == "changed" and "40% of the usages in 1800" in row["caution"]
    assert "could reverse" in verdict(table_of("aaao" * 10, "aaao" * 10))["caution"]
    assert verdict(table_of("a" * 39 + "u", "b" * 40))["caution"] == ""


def test_seven_authors_cannot_be_tested_and_that_is_not_called_chance():
    row = verdict(table_of("a" * 10, "b" * 60, author=np.arange(70) // 10))
    assert (row["verdict"], row["after"]) == ("not proven", 1) and np.isnan(row["p"])
    assert "only 7 authors" in row["reason"]


def test_a_move_that_chance_could_give_says_so():
    row = verdict(table_of("a" * 6 + "b" * 4, "a" * 4 + "b" * 6))
    assert row["verdict"] == "no evidence" and "chance could give" in row["reason"]


def test_a_move_in_one_authors_texts_is_no_change():
    authors = [*map(str, range(68)), *["Ann"] * 12]
    row = verdict(table_of("a" * 40, "a" * 28 + "b" * 12, author=authors))
    assert (row["verdict"], row["reason"]) == (
        "no evidence",
        "the difference lies in the texts of Ann",
    )


def test_a_move_in_doubtful_forms_counts_only_once_the_scholar_has_judged_them():
    table = table_of("a" * 40, "a" * 20 + "b" * 20, is_doubtful=np.arange(80) >= 60)
    assert "forms that another word shares" in verdict(table)["reason"]
    assert verdict(table.assign(decided_by="rule"))["verdict"] == "changed"


def test_a_word_that_became_part_of_a_name_has_not_changed_but_a_name_can():
    table = table_of("a" * 40, "a" + "b" * 39, is_doubtful=np.arange(80) > 40)
    assert "lies in names" in verdict(table)["reason"]
    assert verdict(table.assign(is_doubtful=True))["verdict"] == "changed"


def test_a_move_to_another_word_class_is_listed_as_that():
    table = table_of("a" * 40, "a" * 20 + "b" * 20, word_class=["noun"] * 60 + ["verb"] * 20)
    assert verdict(table)["verdict"] == "word class"


def test_a_change_in_one_word_class_is_found_beside_a_larger_move_of_another():
    """The verb fell most, and a few of its later usages were sorted as the factory."""
    early, late = "v" * 28 + "t" * 12, "v" * 2 + "f" * 34 + "t" * 4
    classes = ["verb"] * 28 + ["noun"] * 12 + ["verb"] * 5 + ["noun"] * 35
    row = verdict(table_of(early, late, word_class=classes))
    assert (row["verdict"], row["from"], row["to"]) == ("changed", "v", "f")
    assert row["word_class"] == "noun" and row["p"] < 0.001


def test_a_sense_that_fell_is_not_paired_with_a_name():
    table = table_of("a" * 40, "a" * 10 + "b" * 12 + "c" * 18, is_doubtful=np.arange(80) >= 62)
    assert (verdict(table)["from"], verdict(table)["to"]) == ("a", "b")


def test_a_sense_that_rose_is_not_paired_with_one_that_hardly_moved():
    early, late = "a" * 30 + "c" * 10, "b" * 31 + "c" * 9
    row = verdict(table_of(early, late, is_doubtful=np.arange(80) < 30))
    assert (row["from"], row["to"]) == ("a", "b")


def test_a_stable_word_is_told_which_ends_were_compared():
    reason = verdict(table_of("ab" * 20, "ab" * 20))["reason"]
    assert reason == "no sense's share differs by 20 points between 1800 and 1900"


def test_a_move_of_classes_does_not_prove_a_small_move_within_one():
    early, late = "a" * 6 + "b" * 4 + "v" * 30, "a" * 16 + "b" * 24
    classes = ["noun"] * 10 + ["verb"] * 30 + ["noun"] * 40
    assert verdict(table_of(early, late, word_class=classes))["verdict"] == "word class"


def test_checks_correct_the_verdicts_shares():
    """Half of the later usages were sorted as b, and the checks find half of the rest b too."""
    answers = [""] * 40 + ["a", "b"] * 3 + [""] * 14 + ["b"] * 6 + [""] * 14
    table = table_of("a" * 40, "a" * 20 + "b" * 20, checked_as=answers)
    table["sorted_as"] = table["sense"]
    table["sense"] = table["checked_as"].where(table["checked_as"] != "", table["sense"])
    assert verdict(table)["after"] == pytest.approx(0.75)


def test_with_no_change_few_words_are_called_changed():
    rng, authors = np.random.default_rng(0), np.arange(120) // 5

    def one_word():
        habits = rng.beta(1, 1, 24)[authors]
        senses = "".join(np.where(rng.random(120) < habits, "a", "b"))
        return verdict(table_of(senses[:60], senses[60:], author=authors))["verdict"]

    assert sum(one_word() == "changed" for _ in range(60)) <= 6


def test_an_end_of_two_periods_has_the_weighted_mean_of_their_corrected_shares():
    answers = [""] * 40 + ["a", "b"] * 5 + [""] * 20
    table = table_of(
        "a" * 40, "a" * 20 + "b" * 10, checked_as=answers, sorted_as=[*"a" * 60, *"b" * 10]
    )
    table["sense"] = table["checked_as"].where(table["checked_as"] != "", table["sense"])
    table["period"] = pd.Categorical(["1800"] * 40 + ["1900"] * 20 + ["1950"] * 10, ordered=True)
    row = verdict(table)
    assert row["to_period"] == "1900-1950" and row["after"] == pytest.approx((20 * 0.5 + 10) / 30)
