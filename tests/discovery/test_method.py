"""In the test corpus, "bank" goes from water to money in 1900, and no other target changes."""

import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control

import lscnb
from lscnb.discovery import scan
from lscnb.embedding.usage_encoder import UsageEncoder
from lscnb.errors import LscnbWarning
from lscnb.progress import watching
from lscnb.report.lists import ranked_lines
from lscnb.report.look_up import look_up_data
from lscnb.senses.summaries import details, summary, years
from lscnb.settings import Settings

HALVES = ["1840-1899", "1900-1959"]
WATER = {"river", "boat", "fish", "shore", "stream", "wave", "sail", "deep"}
MONEY = {"loan", "cash", "debt", "coin", "price", "fund", "tax", "rich"}


@pytest.fixture
def discover(corpus_folder, sense_encoder):
    def call(source=corpus_folder, **options):
        return lscnb.discover(source, **{"model": sense_encoder, "language": "en"} | options)

    return call


def test_a_scan_finds_the_word_that_changed(discover):
    found = discover(periods=HALVES, candidates=10)
    assert found.changed[0] == "bank" and {"stock", "plough"} <= set(
        found.words.query("screened").index
    )
    # Those two stand in the sentences of bank too, and a fifth of the findings may be chance.
    assert len(set(found.changed[1:]) - {"old", "new"}) <= 1
    assert "the" not in found.words.index
    assert found.counts.loc["bank"].tolist() == [144, 144]
    kinds = found.new_and_vanished.set_index("lemma")["kind"]
    assert (kinds["loan"], kinds["river"]) == ("new", "vanished") and "army" not in kinds


def test_the_verdict_and_the_senses_tell_one_story(discover):
    found = discover(periods=20, words=["bank", "stock"])
    assert found.words["verdict"].to_dict() == {"bank": "changed", "stock": "no evidence"}
    assert found.words["when"]["bank"] == "1900-1919" and found.words["when"]["stock"] == ""
    late = found.senses[found.senses["name"] == found.words["to"]["bank"]].query("share > 0.3")
    assert len(late) == 3 and (late["date"].astype(int) >= 1900).all()


def test_a_change_is_told_by_its_senses_names_its_year_and_its_counts(discover):
    found = discover(periods=40, words=["bank"])
    bank, usages = found.words.loc["bank"], found.usages
    for name, topic in ((bank["from"], WATER), (bank["to"], MONEY)):
        quoted = found.quotations(["bank"]).set_index("name")["context"][[name]].str.cat(sep=" ")
        assert set() < set(re.findall(r"\w+", quoted)) & (WATER | MONEY) <= topic
    assert (bank["kind"], bank["evidence"], bank["year"]) == ("new sense", "strong", 1900)
    last = usages[usages["period"] == "1920-1959"]
    assert f"to {(last['name'] == bank['to']).mean():.0%}" in summary(bank)
    assert "against 1920-1959" in details(bank)
    assert {bank["from"], bank["to"]} <= set(found.senses["name"])


def test_a_word_with_one_sense_has_not_changed(discover):
    found = discover(periods=HALVES, words=["stock"], max_senses=1)
    assert found.words.loc["stock", ["verdict", "reason"]].tolist() == [
        "no evidence",
        "only one sense was found",
    ]


def test_a_word_gets_the_same_answer_alone_and_in_a_scan(discover):
    columns = ["verdict", "from", "to", "when", "shift", "p"]
    scanned, alone = (discover(words=words).words.loc["bank", columns] for words in ([], ["bank"]))
    assert scanned.to_dict() == alone.to_dict()


def test_findings_are_announced_and_stored_and_a_stopped_scan_is_not(discover, monkeypatch):
    announced, study = [], scan._Scan._study

    def study_one_and_stop(self, _):
        study(self, ["stock"])
        raise KeyboardInterrupt

    with monkeypatch.context() as stopped, pytest.warns(LscnbWarning, match="stopped early"):
        stopped.setattr(scan._Scan, "_study", study_one_and_stop)
        assert "not studied" in set(discover(candidates=10).words["verdict"])
    with watching(lambda text, done, _: done < 0 and announced.append(text.split(":")[0])):
        found = discover(candidates=10)
    monkeypatch.setattr(scan, "_Scan", None)
    assert "bank" in announced and discover(candidates=10).words.equals(found.words)


def test_a_report_looks_up_a_form_under_its_lemma(discover, corpus_folder):
    shutil.copytree(corpus_folder, "letters")
    Path("letters/more-1900.txt").write_text("The banks went. Banks were there.")
    data = look_up_data(discover("letters", candidates=5), {})
    assert data["forms"]["banks"] == [2, "bank"] and data["forms"]["went"] == [1, "go"]
    assert "290 occurrences" in data["entries"]["bank"]["text"]


def test_a_date_before_christ_has_its_era():
    assert years(-281, 50) == ["281 BC", "AD 50"]


def test_a_word_that_the_early_texts_lack_is_new(discover):
    loan = discover(periods=HALVES, words=["loan"]).words.loc["loan"]
    assert (loan["verdict"], loan["reason"]) == ("new", "it is first used in 1900-1959")


def test_reprints_of_one_sentence_count_once_and_at_their_first_date(discover, corpus_folder):
    shutil.copytree(corpus_folder, "letters")
    for year in range(1990, 1960, -1):
        Path(f"letters/{2000 - year} of {year}.txt").write_text("Loan cash stock debt coin fund.")
    found = discover("letters", periods=["1840-1899", "1900-1999"], words=["stock"])
    assert found.changed == [] and found.usages.query("year > 1960")["year"].tolist() == [1961]


def test_q_is_benjamini_and_hochbergs_over_all_the_words_that_were_screened(discover):
    words = discover(candidates=5).words
    p = words["p"][words["screened"]].fillna(1)
    assert words["q"].dropna().to_dict() == pytest.approx(
        pd.Series(false_discovery_control(p), p.index)[words["p"].dropna().index].to_dict()
    )


def test_a_hundred_periods(discover, corpus_folder):
    lines = [line for path in sorted(corpus_folder.iterdir()) for line in path.open()]
    banks = [line for line in lines if " bank " in line][44:244]
    table = pd.DataFrame({"lemma": "bank", "year": 1801 + np.arange(200) // 2, "context": banks})
    assert discover(table, periods=1).words["when"].tolist() == ["1851"]


def test_few_usages_are_too_little_evidence_and_get_no_date(discover, usages):
    with pytest.warns(LscnbWarning, match="only 8 documents"):
        found = discover(usages.groupby(["lemma", "period"]).head(4))
    assert set(found.words["verdict"]) == {"too little evidence"}
    assert set(found.words["when"]) == {""} and len(found.senses)


def test_two_documents_are_too_little_evidence_unless_usages_are_the_unit(discover, usages):
    two_books = usages.assign(document=usages["period"])
    with pytest.warns(LscnbWarning, match="only 2 documents.*ranked by comparing usages"):
        found = discover(two_books[::-1])
    assert found.changed == [] and found.possible == ["bank"]
    assert discover(two_books, words=["bank"], independent_unit="usage").changed == ["bank"]


def test_a_finding_that_rests_on_one_writer_says_so(discover, usages):
    authors = np.where(usages["id"].str.fullmatch("2000-[0-6]"), "Ann", usages["id"])
    found = discover(usages.assign(author=authors), words=["bank"])
    assert "from Ann" in found.words["caution"]["bank"]


def test_shuffled_dates_change_nothing(discover, corpus_folder, tmp_path):
    paths, rng = sorted(corpus_folder.iterdir()), np.random.default_rng(0)
    (tmp_path / "shuffled").mkdir()
    for path, other in zip(paths, rng.permutation(paths), strict=True):
        shutil.copy(path, tmp_path / "shuffled" / other.name)
    assert discover("shuffled", periods=HALVES, words=["bank", "stock", "post"]).changed == []


def test_the_forms_that_count_are_shown_and_can_be_chosen(discover):
    found = discover(periods=HALVES, words=["bank/bank/stock"], usages_per_period=10)
    assert found.words["forms"]["bank"] == "bank 288, stock 288"


def test_an_absent_word_is_named_and_kept(discover):
    with pytest.warns(LscnbWarning, match="no usages of radio"):
        found = discover(periods=HALVES, words=["bank", "radio"], usages_per_period=10)
    assert found.words["verdict"]["radio"] == "too little evidence"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"periods": ["1840-1959"]}, "Change needs two periods"),
        ({"candidate": 3}, "Did you mean 'candidates'"),
        ({"min_frequency": 10_000}, "min_frequency=, with a lower"),
        ({"words": ["radio"]}, "no usages of radio"),
        ({"false_discovery_rate": 2}, "less than or equal to 1"),
    ],
)
def test_a_mistake_is_explained(discover, options, message):
    with pytest.raises(lscnb.LscnbError, match=message):
        discover(**options)


def test_a_word_that_fails_only_on_q_keeps_its_own_verdict_and_is_listed_apart(discover):
    found = discover(periods=HALVES, words=["bank", "stock"], false_discovery_rate=1e-30)
    assert (found.changed, found.possible) == ([], ["bank"])
    assert found.words["verdict"]["bank"] == "changed"
    assert "Possible changes" in ranked_lines(found)
    assert "among 2 words, chance could give such a result" in ranked_lines(found)


def test_the_encoder_reads_an_old_spelling_as_todays(sense_encoder):
    texts = ["Der Rath that die Thür zu.", "Der Rat tat die Tür zu."]
    table = pd.DataFrame({"lemma": "Tür", "context": texts, "start": [18, 16], "end": [22, 19]})
    old, new = UsageEncoder.of(Settings(model=sense_encoder), "de").embed_usages(table).vectors
    assert old.tolist() == new.tolist()


def test_groups_are_compared_without_dates(discover, corpus_folder):
    texts = [path.read_text() for path in sorted(corpus_folder.iterdir())]
    table = pd.DataFrame({"text": texts, "party": ["Whig"] * 12 + ["Tory"] * 12})
    found = discover(table, by="party")
    assert found.changed[0] == "bank" and set(found.counts) == {"Whig", "Tory"}
    assert {"loan", "river"} <= set(found.frequency_changes["lemma"])


def test_a_word_that_came_to_be_written_joined_is_ranked_as_spelling(discover, corpus_folder):
    years = range(1840, 1960, 5)
    texts = [
        f"{(corpus_folder / f'letter-{year}.txt').read_text()}\n"
        f"The {'sea fowl' if year < 1900 else 'seafowl'} of {year}."
        for year in years
    ]
    table = pd.DataFrame({"text": texts, "year": years})
    changes = discover(table, periods=HALVES).frequency_changes.set_index("lemma")
    assert (changes["kind"]["seafowl"], changes["kind"]["loan"]) == ("spelling", "came")
    assert changes["also_written"]["seafowl"] == "sea fowl" and changes.index[-1] == "seafowl"


def test_halves_of_hyphenated_words_and_names_are_marked_as_doubtful(discover):
    texts = ["The co-operation", "A co- operation", "Then Operation Torch", "An operation"]
    texts = [f"{text} of {n}." for n in range(10) for text in texts]
    table = pd.DataFrame({"text": texts, "year": range(1880, 1920)})
    usages = discover(table, periods=HALVES, words=["operation"]).usages
    assert usages.query("not is_doubtful")["context"].str[:12].tolist() == ["An operation"] * 10
