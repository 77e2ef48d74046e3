import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

import lscnb
from lscnb import find_usages, read_corpus
from lscnb.corpus import open_index

WORDS = ["car", "cars", "cart", "old", "red", "Red"]
PATTERNS = {
    "car": "cars?",
    '"cars"': "cars",
    '"Red" car': "(?-i:Red) cars?",
    "car?": r"car\w",
    "old NEAR/1 cart": r"(?<=cart )old|old(?= cart)",
    "car*": r"car\w*",
    "cart|old": "cart|old",
    "red car": "red cars?",
    "old * cart": r"old \w+ cart",
}


def corpus_of(*texts, **columns):
    table = pd.DataFrame({"text": texts, "year": range(1900, 1900 + len(texts)), **columns})
    return read_corpus(table, language="en")


def matches(usages):
    return [text[start:end] for text, start, end in usages[["context", "start", "end"]].to_numpy()]


@settings(max_examples=8)
@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=12), min_size=1, max_size=4))
def test_it_finds_what_a_plain_search_finds(documents):
    ending = "and old Red cars and old red cart and old cart."
    texts = [" ".join([f"In {n}", *words, ending]) for n, words in enumerate(documents)]
    corpus = corpus_of(*texts)
    for query, pattern in PATTERNS.items():
        expected = [
            (1900 + number, found.start(), found[1])
            for number, text in enumerate(texts)
            for found in re.finditer(rf"(?i)\b(?=({pattern})\b)", text)
        ]
        usages = find_usages(corpus, [query])
        assert (
            sorted(zip(usages["year"], usages["start"], matches(usages), strict=True)) == expected
        )


@pytest.mark.parametrize("query", ["C++", "AT&T", "R&D", "100%", "#C"])
def test_symbols_are_matched_literally(query):
    corpus = corpus_of("#C is in C and C++, AT&T does R&D at T. R. It gives 100% of 100.")
    assert matches(find_usages(corpus, [query])) == [query]


def test_what_a_user_types_is_never_sql():
    corpus = corpus_of("A car.")
    with pytest.warns(lscnb.LscnbWarning, match="no usages"):
        assert matches(find_usages(corpus, ["car", "x'; DROP TABLE types; --", "c_r"])) == ["car"]


def test_a_search_is_limited_by_any_column():
    corpus = corpus_of("A car.", "Two cars.", party=["Whig", "Tory"])
    assert matches(find_usages(corpus, ["car"], where={"party": ["Tory"]})) == ["cars"]


def test_a_sentence_knows_that_it_is_a_reprint_and_its_passage_needs_no_file():
    again = "The old car stood at the gate."
    index = open_index(corpus_of(f"It rained. {again}", f"{again} It snowed."))
    assert index.sql(
        "SELECT document, text FROM sentences WHERE is_reprint"
    ).to_numpy().tolist() == [[index.documents["id"][1], again]]
    assert index.around(index.documents["id"][0], 19, 22, 50) == (f"It rained. {again}", 19, 22)


@pytest.fixture
def letters(monkeypatch):
    """Six files, each large enough for a shard of its own."""
    monkeypatch.setattr("lscnb.corpus.versions.BATCH", 1)
    Path("letters").mkdir()
    for year in range(1900, 1906):
        Path(f"letters/{year}.txt").write_text(f"A car of {year} was here.")
    return lambda: len(find_usages(read_corpus("letters", language="en"), ["car"]))


def stored_tokens():
    return {path: path.stat().st_mtime_ns for path in Path("cache").rglob("*.tokens.parquet")}


def test_only_a_changed_file_is_read_again_and_no_answer_is_stale(letters):
    assert letters() == 6
    before = stored_tokens()
    Path("letters/1902.txt").write_text("A car and car was here.")
    Path("letters/1899.txt").write_text("An early car.")
    Path("letters/1905.txt").unlink()
    assert letters() == 7
    assert len(before.items() & stored_tokens().items()) >= 4


def test_other_periods_cost_no_reading(letters):
    letters()
    before = stored_tokens()
    index = open_index(read_corpus("letters", language="en").in_periods(["1900-1901", "1902-1905"]))
    assert index.counts.loc["car"].tolist() == [2, 4] and stored_tokens() == before


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"PAR1")])
def test_a_lost_or_damaged_shard_is_built_again(letters, damage):
    letters()
    damage(next(iter(stored_tokens())))
    assert letters() == 6


def test_two_processes_build_it_at_once(corpus_folder):
    code = (
        "import lscnb, sys; print(len(lscnb.find_usages(lscnb.read_corpus(sys.argv[1]), ['bank'])))"
    )
    command = [sys.executable, "-c", code, corpus_folder]
    builders = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert [builder.communicate()[0].strip() for builder in builders] == ["288"] * 2
