"""A search finds every form of a word, in texts as they now are."""

from pathlib import Path

import pandas as pd
import pytest

from lscnb import LscnbError, find_usages, read_corpus
from lscnb.workbench import open_workbench


def forms(source, query, language="en", **options):
    if isinstance(source, str):
        source = read_corpus(pd.DataFrame({"text": [source], "year": 1900}), language=language)
    return find_usages(source, [query], **options)["form"].tolist()


@pytest.mark.parametrize(
    ("language", "text", "query", "expected"),
    [
        ("en", "He felt it, and feels it.", "feel", ["felt", "feels"]),
        ("en", "Their lives, and her life.", "life", ["lives", "life"]),
        ("en", "The thieves shook.", "thief|shake", ["thieves", "shook"]),
        ("en", "A rugged rug.", "rug", ["rug"]),
        ("en", "Come to-day, or today.", "today", ["to-day", "today"]),
        ("en", "Said Mr. Knightley to her.", "Mr Knightley", ["Mr. Knightley"]),
        ("en", "She _gave_ up.", "give up", ["gave_ up"]),
        ("en", "The Times of our times.", '"Times"', ["Times"]),
        ("en", "On 9/11, and 9 days on.", "9/11", ["9/11"]),
        ("de", "Das Bewußtsein und das Bewusstsein.", "Bewusstsein", ["Bewußtsein", "Bewusstsein"]),
        ("de", "Eine Uebung, eine Übung.", "Übung", ["Uebung", "Übung"]),
        ("de", "Die Hämoglobinwerte sanken.", "Hämoglobinwert", ["Hämoglobinwerte"]),
        ("de", "Die Französische Revolution.", "französisch", ["Französische"]),
        ("de", "Die Liebe der lieben Frau.", "lieb", ["lieben"]),
        ("fr", "Un ETAT, et l’état.", "état", ["ETAT", "état"]),
        ("fr", "Il porte la porte.", "porter", ["porte", "porte"]),
        ("ru", "Ёлка и елки.", "ёлка", ["Ёлка", "елки"]),
        ("la", "Est uirtus et virtus.", "virtus", ["uirtus", "virtus"]),
        ("zh", "我们的国家和國家。", "国家", ["国家", "國家"]),
    ],
)
def test_every_form_is_found(language, text, query, expected):
    assert forms(text, query, language) == expected


def test_a_form_can_be_left_out():
    assert forms("He felt it, and feels it.", "feel", without=["felt"]) == ["feels"]


@pytest.mark.parametrize("query", ['"car', 'car"', "“a car", '"a" NEAR "car', '"car"|"a'])
def test_an_unpaired_quotation_mark_is_refused(query):
    with pytest.raises(LscnbError, match="unpaired quotation mark"):
        forms("A car.", query)


@pytest.mark.parametrize("query", ['[lemma="car"]', "car.*", "car AND horse"])
def test_another_syntax_is_named(query):
    with pytest.raises(LscnbError, match="looks like .*, which lscnb does not have"):
        forms("A car.", query)


def test_a_wildcard_lists_what_it_matched_and_a_word_is_not_its_own_collocate():
    text = "A cart by a cart ran by cars. " * 3
    table = pd.DataFrame({"text": [text], "year": 1900})
    bench = open_workbench(table, ".", language="en")
    assert bench.word("car*").forms()["usages"].to_dict() == {"cart": 6, "cars": 3}
    assert "cart" not in set(bench.word("cart").occurrences.collocates()["collocate"])


@pytest.mark.parametrize(
    ("name", "content", "query", "expected"),
    [
        ("a.html", "<html><head><title>T</title><body><p>A car.", "car", ["car"]),
        ("a.html", "<header>old</header>car<hr>road", "car", ["car"]),
        ("a.xml", "<doc><title>old</title><body>car ran</body></doc>", "car", ["car"]),
        (
            "a.vtt",
            "WEBVTT\n\nNOTE a car\n\ncar\n00:01.000 --> 00:02.000\nTwo cars.",
            "car",
            ["cars"],
        ),
        ("a.rtf", r"{\rtf1 Two cars {\v hidden car} {\deleted one car} ran.}", "car", ["cars"]),
        ("a.txt", "See the car,http://example.org/a for more.", "car", ["car"]),
        ("a.txt", "“MINHA IRMÃ” disse.", "irmã", ["IRMÃ"]),
        ("a.conllu", "1\twent\tgo\tVERB" + "\t_" * 6 + "\n", '"went"', ["went"]),
    ],
)
@pytest.mark.filterwarnings("ignore:.*took out marks")
def test_the_text_is_what_the_author_wrote(name, content, query, expected):
    Path("texts").mkdir(), Path("texts", f"1900 {name}").write_text(content, encoding="utf-8")
    assert forms(read_corpus("texts", language="en"), query) == expected


def test_a_corpus_that_was_read_earlier_sees_added_renamed_and_redated_files():
    Path("texts").mkdir(), Path("texts/a-1900.txt").write_text("A car.")
    corpus = read_corpus("texts", language="en")
    assert forms(corpus, "car") == ["car"]
    Path("texts/b-1950.txt").write_text("Two cars.")
    Path("texts/a-1900.txt").rename("texts/a-1910.txt")
    assert find_usages(corpus, ["car"])["year"].tolist() == [1910, 1950]


def test_the_language_is_detected():
    text = "Die Häuser der Stadt sind alt, und wir haben sie mit den Kindern nicht gesehen. " * 9
    assert set(forms(text, "Haus", language=None)) == {"Häuser"}


def test_a_text_with_two_authors_is_found_under_each():
    table = pd.DataFrame({"text": ["A car.", "Cars."], "year": 1900, "author": ["Ann; Bo", "Cy"]})
    assert forms(read_corpus(table, language="en"), "car", where={"author": "Bo"}) == ["car"]


def test_a_date_that_spans_several_periods_is_in_none():
    table = pd.DataFrame(
        {"text": ["A car.", "Cars.", "Car."], "date": ["1810", "19th century", "1860"]}
    )
    with pytest.warns(match="1 document in none of the periods"):
        found = forms(read_corpus(table, language="en"), "car", periods=["1800-1849", "1850-1899"])
    assert found == ["car", "Car"]


def test_a_table_whose_texts_could_be_in_two_columns_is_refused():
    Path("a.csv").write_text("year,abstract,matter\n1900,A car.," + "A long story. " * 20)
    with pytest.raises(LscnbError, match="could be in 'abstract', or in the longer 'matter'"):
        read_corpus("a.csv")


def test_a_usage_has_the_chapter_that_it_is_in():
    texts = [
        "A car.\n\nCHAPTER I.\n\nA car.\n\nChapter 2\n\nTwo cars.",
        "It has no heading, but a car.",
    ]
    corpus = read_corpus(pd.DataFrame({"text": texts, "year": [1900, 1901]}), language="en")
    assert find_usages(corpus, ["car"])["chapter"].tolist() == ["", "I", "2", ""]


def test_a_shared_form_is_found_where_the_other_word_is_rarer():
    assert forms("A leaf. " + "The leaves fell. " * 9, "leaf") == ["leaf"] + ["leaves"] * 9
    assert forms("A leaf. We leave. " + "He leaves. " * 9, "leaf") == ["leaf"]


@pytest.mark.parametrize("query", ["群众", "羣衆", "群眾"])
def test_chinese_is_found_in_every_script(query):
    assert forms("群众来了。羣衆来了。群衆來了。", query, "zh") == ["群众", "羣衆", "群衆"]


def test_near_reaches_as_far_as_is_asked():
    text = "A car " + "very " * 120 + "far from a horse."
    assert forms(text, "car NEAR/200 horse") == forms(text, "car near/124 horse") == ["car"]
    with pytest.warns(match="no usages"):
        assert forms(text, "car NEAR/123 horse") == []


def test_a_thousand_alternatives():
    assert forms("A car, w7 and w1000.", "|".join(["car", *(f"w{n}" for n in range(999))])) == [
        "car",
        "w7",
    ]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (" NEAR ".join(["car"] * 1500), "at most 5 NEARs"),
        ("|".join(f"w{n}" for n in range(1001)), "at most 1,000 words"),
        ("|".join(f"w{n} car" for n in range(31)), "at most 60 words that are in phrases"),
        ("a/" * 20_000, "at most 20,000 characters"),
        ("*a" * 7, "at most 6 wildcards"),
        ("car NEAR/0 horse", "from 1 to"),
        ("car NEAR/x horse", "from 1 to"),
        ("car NEAR/5", "a word on each side"),
    ],
    ids=lambda value: value[:20],
)
def test_a_query_over_a_limit_is_refused(query, message):
    with pytest.raises(LscnbError, match=message):
        forms("A car.", query)
