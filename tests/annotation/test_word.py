from pathlib import Path

import pandas as pd
import pytest

import lscnb
from lscnb.annotation.concepts import concept_rates, concepts_of
from lscnb.annotation.provenance import by_document, of_periods
from lscnb.annotation.quotations import quotations
from lscnb.corpus.sources import references
from lscnb.errors import LscnbError, NewModelWarning
from lscnb.report.article import describe_method

pytestmark = pytest.mark.filterwarnings("ignore:Too few usages")


@pytest.fixture
def bank(open_bank):
    """With its two senses named, and the model's smaller ones merged into them."""
    word = open_bank()
    usages = word.sorted()
    for sense, years in usages.groupby("sense")["year"]:
        if sense != "other":
            word.rename(sense, "river" if years.median() < 1900 else "money")
    return word


def sizes(word):
    return word.senses().set_index("name")["usages"].to_dict()


def test_every_occurrence_is_sorted_and_has_its_place(bank):
    usages = bank.sorted()
    assert len(usages) == 288
    assert ((usages["sense"] == "money") == (usages["year"] >= 1900)).mean() > 0.95
    for document, place in usages[["document", "place"]].to_numpy()[::40]:
        assert next(Path("letters").glob(f"{document}*")).read_text()[place:][:4] == "bank"


def test_a_word_opens_with_the_table_and_the_verdict_that_discover_gave(open_bank, sense_encoder):
    options = {"periods": 60, "model": sense_encoder, "seed": 3, "max_senses": 2}
    found = lscnb.discover("letters", words=["bank"], language="en", **options)
    word = open_bank(**options)
    for name in ["", "renamed"]:
        assert word.table()["id"].tolist() == found.usages["id"].tolist()
        assert word.table()["sense_id"].tolist() == found.usages["sense"].tolist()
        numbers = ["verdict", "before", "after", "year", "p"]
        assert word.verdict()[numbers].tolist() == found.words.loc["bank", numbers].tolist()
        word.rename("1", f"{name} sense")


def test_it_sorts_as_assign_senses_does_and_keeps_a_tables_labels(open_bank, sense_encoder):
    table = lscnb.find_usages(lscnb.read_corpus("letters"), ["bank"], periods=60, per_period=None)
    table["sense"] = ["river"] * 3 + [""] * 282 + ["money"] * 3
    expected = lscnb.assign_senses(table, model=sense_encoder).set_index("id")
    usages = open_bank(table, periods=None).sorted().set_index("id")
    assert usages["labelled"].sum() == 6
    assert usages["suggestion"].to_dict() == expected["sorted_as"].to_dict()


def test_a_rule_overrules_the_model_and_a_label_overrules_a_rule(bank):
    bank.add_rule("money", near="sail")
    bank.add_rule("money", never=True, last_year=1850)
    usages = bank.sorted()
    has_sail, is_early = usages["context"].str.contains("(?i)sail"), usages["year"] <= 1850
    assert set(usages["sense"][has_sail & ~is_early]) == {"money"}
    assert "money" not in set(usages["sense"][is_early])
    assert bank.rules()["usages"].tolist() == [has_sail.sum(), is_early.sum()]
    assert "no usage up to 1850 is “money” (36 usages)" in describe_method([bank])[0]
    bank.label([0], "money")
    assert bank.sorted().loc[0, ["sense", "decided_by"]].tolist() == ["money", "label"]
    bank.add_rule("money", never=True, last_year=1700)  # before all the texts
    assert bank.rules()["rule"].tolist()[1:] == ["no usage up to 1700 is “money”"]


def test_the_newest_rule_wins_and_a_repeated_one_is_the_newest(bank):
    for sense, filters in [("money", {"near": "sail"}), ("river", {"last_year": 1899})] * 2:
        bank.add_rule(sense, **filters)
        assert len(bank.rules()) <= 2
        assert set(bank.sorted()["sense"][bank.rows({"near": "sail"})]) == {sense}


def test_a_rule_teaches_the_sorter(open_bank):
    bank = open_bank(examples=[("bank", "river", Path("letters/letter-1840.txt").read_text()[:40])])
    bank.add_rule("money", near="loan")
    untouched = bank.sorted().query("decided_by == 'model' and year >= 1900")
    assert (untouched["sense"] == "money").mean() > 0.9


def test_labels_that_the_sorter_cannot_learn_are_called_poor(bank):
    bank.label([0, 1, 2], "river"), bank.label([285, 286, 287], "money")
    assert "6 of your 6" in bank.label_accuracy() and "poor" not in bank.label_accuracy()
    bank.label([280, 281, 282, 283], "river")
    assert "poor" in bank.label_accuracy()


def test_a_usage_between_two_senses_is_offered_first(bank):
    bank.label([0, 2, 4, 6], "left"), bank.label([1, 3, 5, 7], "right")
    assert bank.sorted()["confidence"][bank.rows(order="least certain")[0]] < 0.5


def test_a_rule_against_a_sense_asserts_no_other_and_teaches_nothing(bank):
    before = bank.sorted()
    bank.add_rule("money", never=True, first_year=1940)
    after, is_barred = bank.sorted(), before["year"] >= 1940
    assert after["sense"][~is_barred].equals(before["sense"][~is_barred])
    assert set(after["decided_by"]) == {"model"} and "money" not in set(after["sense"][is_barred])
    assert (after["sense"][is_barred] == "river").mean() < 0.1


def test_a_new_sense_takes_usages_only_for_itself(bank):
    before = bank.sorted()["sense"]
    bank.add_rule("coinage", near="coin", first_year=1950)
    after = bank.sorted()["sense"]
    assert set(after[after != before]) == {"coinage"}
    assert (after == "money").sum() > (before == "money").sum() / 2


def test_a_new_model_is_announced_once_and_the_labels_stay(open_bank, model, recwarn):
    open_bank().label([0], "river")
    with pytest.warns(NewModelWarning, match="tiny4, and no longer with tiny-senses.*bank"):
        assert open_bank(model=model).table()["decided_by"][0] == "label"
    recwarn.clear()
    open_bank(model=model)
    assert not recwarn


def test_without_sentences_no_name_quotes_more_than_two_words(open_bank):
    word = open_bank()
    assert all(len(name.split()) > 4 for name in word.judged.senses.names.values())
    word.table(), word.rename("1", "my own long name for it")
    private = open_bank(report_sentences=False)
    second = private.senses()["name"]["2"]
    private.label([0], second)
    assert len(second.split()) == 2 and "[bank]" in second
    assert private.table()["sense_id"][0] == "2"
    assert private.senses()["name"]["1"] == "my own long name for it"


def test_a_merger_loses_no_usage_and_a_new_name_keeps_the_id(bank):
    before, ids = sizes(bank), bank.senses()["name"]
    bank.bench.rename("bank", "river", "zone")
    assert bank.senses()["name"].equals(ids.replace("river", "zone"))
    bank.rename("zone", "money")
    assert sizes(bank)["money"] >= before["river"] + before["money"]


def test_steps_are_undone_and_redone_by_word_and_after_reopening(bank, open_bank):
    edits = [
        lambda: bank.label([0, 1], "third"),
        lambda: bank.split("money"),
        lambda: bank.add_rule("third", near="sail"),
        lambda: bank.rename("third", "river"),
    ]
    states = [sizes(bank)]
    for edit in edits:
        edit()
        states.append(sizes(bank))
        assert states[-1] != states[-2]
    bank.bench.word("stock").label([0], "cattle")
    again = open_bank()
    again.sorted()
    for state in states[-2::-1]:
        again.undo()
        assert sizes(again) == state
    assert again.undo(redo=True) == "labelling 2 usages “third”" and sizes(again) == states[1]
    assert again.bench.word("stock").sorted()["sense"][0] == "cattle"


def test_a_new_label_name_or_period_embeds_nothing(bank, open_bank, monkeypatch):
    bank.sorted()
    monkeypatch.setattr("lscnb.embedding.encoder.load_encoder", None)
    bank.label([0], "money"), bank.rename("money", "finance")
    assert open_bank(periods=20).sorted()["sense"][0] == "finance"


def test_a_form_that_is_left_out_leaves_every_count(bank):
    either = bank.bench.word("bank|stock")
    either.count_form("stock", False)
    assert either.occurrences.by_period()["usages"].sum() == len(either.sorted()) == 288
    either.count_form("bank", False)
    assert either.verdict()[["verdict", "occurrences"]].tolist() == ["too little evidence", 0]


def test_quotations_are_in_order_of_date_and_say_which_nobody_read(bank):
    bank.label([144], "money")
    chosen = quotations(bank.sorted())
    assert all(years.is_monotonic_increasing for _, years in chosen.groupby("sense")["year"])
    assert chosen["note"].drop(144).eq("not read").all() and chosen["note"][144] == ""


def test_a_concept_is_the_sum_of_senses_that_are_each_from_their_own_table(bank):
    stock = bank.bench.word("stock")
    stock.sort_all(), stock.add_rule("shares", first_year=1950)
    stock.add_rule("shares", never=True, last_year=1949)
    bank.label([0, 1], "not counted")
    bank.set_concept("wealth", "money"), stock.set_concept("wealth", "shares")
    [members] = concepts_of(bank.bench, bank).values()
    tables = pd.concat(
        [bank.table().query("sense == 'money'"), stock.table().query("year >= 1950")]
    )
    expected = 1e6 * tables["period"].astype(str).value_counts() / bank.texts.index.tokens
    assert concept_rates(members)[1].to_dict() == pytest.approx(expected.fillna(0).to_dict())

    bank.set_concept("wealth", "river"), bank.rename("river", "money")
    assert [m.name for m in concepts_of(bank.bench, stock)["wealth"]].count("money") == 1
    bank.set_concept("wealth", "money", is_member=False)
    assert concepts_of(bank.bench, bank) == {}


def test_an_author_who_supplies_most_of_a_period_is_named_until_left_out(open_bank):
    rows = [(1850, "Ames", "Tides", 9), (1851, "Ames", "Reeds", 2), (1852, "Bell", "Mills", 3)]
    rows += [(1853, "Cole", "Oars", 3), (1950, "Dunn", "Loans", 3), (1951, "Eyre", "Debts", 3)]
    table = pd.DataFrame(rows, columns=["year", "author", "title", "usages"])
    table["text"] = [
        " ".join(f"The bank of {title} had boat {'x' * n}." for n in range(1, usages + 1))
        for title, usages in zip(table["title"], table.pop("usages"), strict=True)
    ]
    table.to_csv("novels.csv", index=False)
    word = open_bank("novels.csv", periods=["1850-1899", "1900-1999"])
    early = of_periods(word.occurrences).iloc[0]
    assert early[["usages", "authors", "documents"]].tolist() == [17, 3, 4]
    assert "Ames supplies 11 of the 17 usages in 1850-1899." in describe_method([word])[0]

    word.count_document(by_document(word).index[0], False)
    table[::-1].to_csv("novels.csv", index=False)  # which gives each text another row
    word = open_bank("novels.csv", periods=["1850-1899", "1900-1999"])
    assert word.occurrences.by_period().iloc[0].tolist() == pytest.approx([8, 56, 1e6 / 7])
    method = describe_method([word])[0]
    assert "We left out 1 document (Ames, Tides, 1850)." in method and "supplies" not in method


def test_typed_definitions_replace_the_found_senses_and_sort_as_the_settings_do(
    open_bank, monkeypatch
):
    word = open_bank()
    with pytest.raises(LscnbError, match="not trained on definitions"):
        word.define({"river": "the land beside a stream"})
    vectors = word.texts.encoder.embed_usages(word.usages([0, 287])).vectors
    by_text = {"shore": vectors[0], "lender": vectors[1]}
    for module in ("word", "sorting"):
        monkeypatch.setattr(
            f"lscnb.annotation.{module}.definition_vectors",
            lambda _, texts, __: {name: by_text[text] for name, text in texts.items()},
        )
    definitions = {"river": "shore", "money": "lender"}
    expected = open_bank(definitions={"bank": definitions}).table()["sense"]
    word.table(), word.define(definitions)
    assert list(word.judged.senses.names.values()) == ["river", "money"]
    assert word.table()["sense"].equals(expected) and expected.nunique() > 1


def test_a_reference_names_a_file_or_a_row_readably():
    usages = pd.DataFrame({"document": ["a/1796 Washington.txt", "row245"], "date": "1796"})
    assert references(usages).tolist() == [
        "Washington, 1796",
        "row 245 of the table of texts, 1796",
    ]


def test_a_groups_frequency_is_per_million_of_its_own_words(open_bank):
    table = open_bank(groups=["year/two = 1840, 1955"]).shares_in_groups()
    assert table.groupby("period")["per million"].sum().tolist() == pytest.approx([1e6 / 45] * 2)
    with pytest.raises(lscnb.LscnbError, match="1841"):
        open_bank(groups=["year/odd = 1841"]).shares_in_groups()


def test_a_gap_between_groups_that_one_author_makes_says_so(open_bank):
    texts = [f"The bank {n} is by the river." for n in range(12)]
    texts[0] = " ".join(f"The bank {n} is old." for n in range(40))
    table = pd.DataFrame({"text": texts, "year": 1900, "author": [*"ABCDEFGHIJKL"]})
    bank = open_bank(table.assign(party=["Whig", "Tory"] * 6), periods=None)
    gap = bank.occurrences.describe_gap("party", "Tory", "Whig")
    assert "no more than chance" in gap and "A alone has 40 of the 45 usages in Whig" in gap
