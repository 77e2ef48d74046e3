"""In the test corpus, "bank" goes from water to money in 1900, and no other word changes."""

import shutil

import numpy as np
import pandas as pd
import pytest

import lscnb
from lscnb.discovery.sampling import is_for_scanning, lot
from lscnb.discovery.scan import choose_leads
from lscnb.discovery.settings import Settings
from lscnb.discovery.vocabulary import Vocabulary
from lscnb.errors import LscnbWarning

HALVES = ["1840-1899", "1900-1959"]


@pytest.fixture
def discover(corpus_folder, sense_encoder):
    def call(source=corpus_folder, **options):
        return lscnb.discover(source, **{"model": sense_encoder, "language": "en"} | options)

    return call


def test_a_scan_finds_the_word_that_changed_and_tests_it_on_other_sentences(discover):
    found = discover(periods=HALVES, leads=3)
    assert found.changed == ["bank"] and len(found.examined) == 3 < len(found.words)
    assert "the" not in found.words.index
    assert not any(is_for_scanning(lot(0, text)) for text in found.usages["context"])
    assert found.counts.loc["bank"].tolist() == [144, 144]
    kinds = found.new_and_vanished.set_index("lemma")["kind"]
    assert (kinds["loan"], kinds["river"]) == ("new", "vanished") and "army" not in kinds


def test_the_verdict_and_the_senses_tell_one_story(discover):
    found = discover(periods=20, words=["bank", "stock"])
    assert found.words["verdict"].to_dict() == {"bank": "changed", "stock": "no evidence"}
    assert found.words["when"]["bank"] == "1900-1919" and pd.isna(found.words["when"]["stock"])
    fates = found.senses.groupby(["lemma", "sense"])["fate"].first()
    assert {"gained", "lost"} <= set(fates["bank"]) and set(fates["stock"]) == {""}
    gained = found.senses.query("fate == 'gained' and share > 0.5")
    assert len(gained) == 3 and (gained["date"].astype(int) >= 1900).all()


def test_a_hundred_periods(discover, corpus_folder):
    lines = [line for path in sorted(corpus_folder.iterdir()) for line in path.open()]
    banks = [line for line in lines if " bank " in line][44:244]
    table = pd.DataFrame({"lemma": "bank", "year": 1801 + np.arange(200) // 2, "context": banks})
    assert discover(table, periods=1).words["when"].tolist() == ["1851"]


def test_few_usages_are_too_little_evidence_and_get_no_date(discover, usages):
    found = discover(usages.groupby(["lemma", "period"]).head(4))
    assert set(found.words["verdict"]) == {"too little evidence"}
    assert found.words["when"].isna().all() and len(found.senses)


def test_two_documents_are_too_little_evidence_unless_usages_are_the_unit(discover, usages):
    two_books = usages.assign(document=usages["period"])
    assert discover(two_books, words=["bank"]).words["verdict"]["bank"] == "too little evidence"
    assert discover(two_books, words=["bank"], unit="usage").changed == ["bank"]


def test_a_finding_that_rests_on_one_writer_says_so(discover, usages):
    authors = np.where(usages["period"] == "2000", "Ann", usages["id"])
    found = discover(usages.assign(author=authors), words=["bank"])
    assert "from Ann" in found.words["caution"]["bank"]


def test_shuffled_dates_change_nothing(discover, corpus_folder, tmp_path):
    paths, rng = sorted(corpus_folder.iterdir()), np.random.default_rng(0)
    (tmp_path / "shuffled").mkdir()
    for path, other in zip(paths, rng.permutation(paths), strict=True):
        shutil.copy(path, tmp_path / "shuffled" / other.name)
    assert discover("shuffled", periods=HALVES, words=["bank", "stock", "post"]).changed == []


def test_the_forms_that_count_are_shown_and_can_be_chosen(discover):
    found = discover(periods=HALVES, words=["bank/bank/stock"], per_period=10)
    assert found.words["forms"]["bank"] == "bank 288, stock 288"


def test_an_absent_word_is_named_and_kept(discover):
    with pytest.warns(LscnbWarning, match="no usages of radio"):
        found = discover(periods=HALVES, words=["bank", "radio"], per_period=10)
    assert found.words["verdict"]["radio"] == "too little evidence"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"periods": ["1840-1959"]}, "Change needs two periods"),
        ({"lead": 3}, "Did you mean 'leads'"),
        ({"min_frequency": 10_000}, "lower min_frequency"),
        ({"words": ["radio"]}, "no usages of radio"),
        ({"false_discovery_rate": 2}, "at most 1"),
    ],
)
def test_a_mistake_is_explained(discover, options, message):
    with pytest.raises(lscnb.LscnbError, match=message):
        discover(**options)


def test_a_word_that_grew_much_more_frequent_is_a_lead_whatever_its_shift():
    counts = pd.DataFrame(
        {"early": [90, 90, 90, 90, 30], "late": [90, 90, 90, 95, 400]}, [*"abcde"]
    )
    vocabulary = Vocabulary(counts, counts.sum(axis=1), None)
    scanned = pd.Series([0.5, 0.4, 0.3, 0.2, 0], counts.index)
    assert list(choose_leads(scanned, vocabulary, Settings(leads=4))) == [*"abce"]
