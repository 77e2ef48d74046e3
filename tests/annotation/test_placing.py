"""What cannot be matched for sure is kept aside, and the user places it."""

from pathlib import Path

import pandas as pd
import pytest

from lscnb.errors import LscnbError, LscnbWarning, muted

WOOL = "The first article of the bank lays a heavy duty upon all wool."
WINE = "The second article of the bank lays a heavy duty upon all wine."
TEXT = Path("letters/act-2000.txt")


def labels_of(word):
    return word.judged.labels["sense"].map(word.judged.senses.name).to_dict()


def test_a_label_that_is_kept_aside_is_listed_placed_or_discarded(open_bank):
    TEXT.write_text(f"{WOOL} {WINE}")
    open_bank().label([288], "money")
    TEXT.write_text(WINE)
    bank = open_bank()
    [(id, text, document, _, said)] = bank.unplaced().itertuples()
    assert (text, document, said) == (WOOL.replace("bank", "[[bank]]"), TEXT.name, "label: money")
    assert labels_of(bank) == {} and bank.likely_rows(id) == [288]
    bank.place(id, 288)
    assert labels_of(open_bank()) == {288: "money"} and bank.unplaced().empty
    bank.undo(), bank.place(id, None)
    assert labels_of(bank) == {} and bank.unplaced().empty
    with pytest.raises(LscnbError, match="waits to be placed"):
        bank.place(id, 0)


def test_a_new_label_does_not_overwrite_that_of_a_copy_which_was_in_its_place(open_bank):
    TEXT.write_text(f"{WOOL} {WOOL}")
    open_bank().label([288], "first")
    TEXT.write_text(WOOL)
    (bank := open_bank()).label([288], "second")
    assert list(bank.unplaced()["judgments"]) == ["label: first"]


def test_a_label_outside_the_periods_needs_no_placing(open_bank):
    open_bank().label([0], "river")
    with muted():
        assert open_bank(periods=["1900-1929", "1930-1959"]).unplaced().empty


def test_a_label_from_before_the_store_holds_for_each_copy_until_that_is_changed(open_bank):
    for year in (2000, 2001, 2002):
        Path(f"letters/act-{year}.txt").write_text(f"In the year {year}. {WOOL}")
    row = f"bank,money,{WOOL.replace('bank', '[[bank]]')},2001,3"
    Path("labels.csv").write_text(f"word,sense,text,date,format\n{row}")
    assert labels_of(bank := open_bank()) == dict.fromkeys([288, 289, 290], "money")
    bank.label([288], "river"), bank.label([290], "")
    assert labels_of(open_bank()) == {288: "river", 289: "money"}


@pytest.fixture
def open_table(open_bank):
    paths = sorted(Path("letters").iterdir())
    table = pd.DataFrame({"year": [p.stem[-4:] for p in paths], "text": map(Path.read_text, paths)})

    def call(column="party", **settings):
        table.assign(**{column: ["Whig", "Tory"] * 12}).to_csv("texts.csv", index=False)
        return open_bank("texts.csv", **settings)

    return call


def test_a_rule_on_a_renamed_column_is_kept_aside_and_can_be_moved_or_removed(open_table):
    open_table().add_rule("river", where={"party": "Whig"})
    bank = open_table("faction")
    with pytest.warns(LscnbWarning, match="covers nothing, since none .* has that party"):
        assert "rule" not in set(bank.table()["decided_by"])
    [id] = bank.rules().index
    with pytest.raises(LscnbError, match="Choose from faction"):
        bank.move_rule(id, "date")
    bank.move_rule(id, "faction")
    assert bank.rules()["usages"].tolist() == [144]
    bank.undo(), bank.remove_rule(id)
    assert bank.rules().empty


@pytest.mark.parametrize("settings", [{"periods": 25}, {"periods": None, "by": "party"}])
def test_a_rule_on_a_period_covers_its_years_in_any_periods(open_table, settings):
    open_table(periods=["1840-1869", "1870-1959"]).add_rule("river", period="1840-1869")
    assert open_table(**settings).rules()["usages"].tolist() == [6 * 12]
