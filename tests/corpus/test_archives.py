"""Texts, dates and metadata as archives hand them out."""

import io
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from lscnb import LscnbError, LscnbWarning, find_usages, read_corpus
from lscnb.corpus import open_index
from lscnb.corpus.opening import open_corpus
from lscnb.discovery.vocabulary import open_vocabulary
from lscnb.settings import Settings
from lscnb.text.dates import parse_all


def corpus_of(files, **options):
    Path("texts").mkdir(exist_ok=True)
    for name, content in files.items():
        Path("texts", name).write_bytes(content if type(content) is bytes else content.encode())
    return read_corpus("texts", **options)


def texts(corpus):
    return [text for _, text in corpus.paragraphs()]


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def tei(date, text="Rain."):
    header = (
        f"<teiHeader><fileDesc><sourceDesc><bibl>{date}</bibl></sourceDesc></fileDesc></teiHeader>"
    )
    return f"<TEI>{header}<text><body><p>{text}</p></body></text></TEI>"


def table_of(*dates, text="It rained.", **options):
    rows = [(date, f"{text} {number}") for number, date in enumerate(dates)]
    return read_corpus(pd.DataFrame(rows, columns=["date", "text"]), **options)


PACKAGE = '<package><item id="a" href="a.html"/><itemref idref="a"/></package>'
ODT = '<d xmlns:text="t"><text:p>It<text:s/>rained.<text:note>No.</text:note></text:p></d>'


@pytest.mark.parametrize(
    ("ending", "content"),
    [
        ("html", "<head><title>No</title></head><p>It <b>rain</b>ed.</p><script>no()</script>"),
        ("epub", zipped({"book/content.opf": PACKAGE, "book/a.html": "<p>It rained.</p>"})),
        ("odt", zipped({"content.xml": ODT})),
        ("rtf", r"{\rtf1\ansi It {\b rained}.\par}"),
        (
            "srt",
            "1\n00:00:01,000 --> 00:00:02,000\nIt\n\n2\n00:00:02,000 --> 00:00:03,000\nrained.\n",
        ),
        ("xml", "<debate><header>No</header><speech><p>It <i>rained</i>.</p></speech></debate>"),
        ("xml", "<PcGts><TextLine><TextEquiv>It rained.</TextEquiv></TextLine>It rained.</PcGts>"),
    ],
)
def test_only_the_text_of_a_marked_up_file_is_read(ending, content):
    assert texts(corpus_of({f"1850.{ending}": content})) == ["It rained."]


def test_each_text_of_a_tei_corpus_has_its_own_date():
    both = f"<teiCorpus>{tei('<date>1700</date>')}{tei('<date>1950</date>', 'Snow.')}</teiCorpus>"
    corpus = corpus_of({"all.xml": both})
    assert corpus.documents["year"].tolist() == [1700, 1950] and texts(corpus) == ["Rain.", "Snow."]


@pytest.mark.parametrize(
    ("date", "plain"),
    [
        ("<date>12-May-1850</date>", "1850"),
        ('<date notBefore="1400" notAfter="1599"/>', "1400-1599"),
    ],
)
def test_a_tei_date_is_read_as_in_a_table(date, plain):
    year = corpus_of({"a.xml": tei(date)}).documents["year"].item()
    assert year == table_of(plain).documents["year"].item()


def test_other_xml_among_tei_files_is_no_text():
    with pytest.warns(LscnbWarning, match="left out 1 file of other kinds: about.xml"):
        corpus = corpus_of({"a.xml": tei("<date>1700</date>"), "about.xml": "<work>A title</work>"})
    assert texts(corpus) == ["Rain."]


def test_xml_in_a_declared_encoding():
    content = '<?xml version="1.0" encoding="Shift_JIS"?>' + tei("<date>1900</date>", "雨が降る。")
    assert texts(corpus_of({"a.xml": content.encode("shift_jis")})) == ["雨が降る。"]


def test_only_tabs_separate_the_columns_of_a_vertical_file():
    content = (
        '<text datefrom="18500102">\n<s>\nIt\tit\tPron Sg\nsnew\tsnow\tV Past Sg\n</s>\n</text>\n'
    )
    usages = find_usages(corpus_of({"a.vrt": content}, language="en"), ["snow"])
    assert usages[["context", "year"]].to_numpy().tolist() == [["It snew", 1850]]


@pytest.mark.parametrize(
    ("date", "year"),
    [
        *[("Wed Oct 10 20:19:24 +0000 2018", 2018), ("3 février 1850", 1850), ("[1851?]", 1851)],
        *[("1954年9月23日", 1954), ("1951.", 1951)],
    ],
)
def test_dates_of_catalogues_and_other_languages(date, year):
    assert set(table_of(date, "1900-01-01").documents["year"]) == {year, 1900}


def test_a_session_among_spans_of_years_is_no_month():
    assert parse_all(["1905-06", "1900-1904"])["1905-06"].years == 2
    assert parse_all(["1905-06", "1905-07-01"])["1905-06"].month == 6


def test_months_that_depend_on_the_order_of_a_date_get_a_message():
    with pytest.raises(LscnbError, match="day/month or month/day"):
        table_of("01/01/2020", "02/01/2020", "03/01/2020").in_periods(["2020-01", "2020-02"])


def test_a_metadata_sheet_takes_columns_and_may_list_more_files():
    sheet = "idno,composed\nC:\\texts\\a_1962.pdf,1710\nb_1971.pdf,1790\nc,1800\n"
    files = {"a_1962.txt": "Rain.", "b_1971.txt": "Snow.", "metadata.csv": sheet}
    with pytest.warns(LscnbWarning):
        corpus = corpus_of(files, columns={"file": "idno", "date": "composed"})
    assert corpus.documents["year"].tolist() == [1710, 1790]


@pytest.mark.filterwarnings("ignore::lscnb.LscnbWarning")
@pytest.mark.parametrize("header", ["ocr_text", "texts"])
def test_the_fullest_column_is_the_text(header):
    whole = "It rained all day, and then it snowed all night."
    pd.DataFrame({"year": [1850], "abstract": "Rain.", header: whole}).to_csv("a.csv", index=False)
    assert texts(corpus := read_corpus("a.csv")) == [whole] and corpus.roles["text"] == header


@pytest.mark.filterwarnings("ignore::lscnb.LscnbWarning")
@pytest.mark.parametrize(
    ("language", "text", "word", "number"),
    [
        ("en", "The govern\xadment and government\u200e.", "government", 2),
        ("en", "A caf&eacute;, a cafÃ© and a café.", "café", 3),
        ("la", "Virtus et uirtus uirtusque.", "virtus", 3),
        ("ru", "Это разсказъ и рассказ.", "рассказ", 2),
    ],
)
def test_one_word_is_found_however_it_was_saved(language, text, word, number):
    assert len(find_usages(table_of("1850", text=text, language=language), [word])) == number


@pytest.mark.parametrize("language", ["nb", "nn"])
def test_norwegian_function_words_are_known(language):
    corpus = table_of("1850", text="Det er ikke hus.", language=language)
    assert set(open_vocabulary(open_index(corpus)).lemma_of) == {"hus"}


@pytest.mark.parametrize(
    ("language", "text", "noun"),
    [("is", "Það er ekki hús.", "hús"), ("grc", "καὶ ὁ λόγος.", "λόγος")],
)
def test_icelandic_and_greek_function_words_are_known(language, text, noun):
    corpus = table_of("1850", text=text, language=language)
    assert set(open_vocabulary(open_index(corpus)).lemma_of) == {noun}


def test_a_table_of_speeches_with_a_parliamentary_term_is_a_corpus():
    speeches = {"Date": ["2015-01-05", "2019-03-04"], "Term": ["55", "57"]}
    pd.DataFrame(speeches | {"Text": ["I beg to move.", "Order."]}).to_csv("a.csv", index=False)
    with pytest.warns(LscnbWarning, match="is read as a corpus"):
        corpus = open_corpus("a.csv", Settings(language="en"))
    assert texts(corpus) == ["I beg to move.", "Order."]
