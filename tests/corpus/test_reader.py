import contextlib
import gzip
import shutil
import textwrap
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, strategies as st

from lscnb import LscnbError, read_corpus
from lscnb.errors import InputWarning


def folder(files):
    for name, content in files.items():
        path = Path("texts", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return "texts"


def dated(corpus):
    date = dict(zip(corpus.documents["id"], corpus.documents["date"], strict=True))
    return sorted((date[id], text) for id, text in corpus.paragraphs())


@pytest.mark.parametrize("zipped", [False, True])
def test_dates_from_names_and_subfolders(zipped):
    source = folder(
        {
            "letter_1850-03-02.txt": "One.",
            "1860s/to Ann.txt.gz": gzip.compress(b"Two."),
            "1900-1950/x1910.TXT": "Three façades stood in a row by the harbour.".encode("cp1252"),
            "é 1999.txt": "Four.".encode("utf-16"),
            "README.md": "Not a document.",
            ".DS_Store": b"\0",
        }
    )
    corpus = read_corpus(shutil.make_archive("texts", "zip", ".", "texts") if zipped else source)
    assert corpus.documents["year"].tolist() == [1850, 1860, 1910, 1999]
    assert [text[:13] for _, text in dated(corpus)] == ["One.", "Two.", "Three façades", "Four."]


def test_a_metadata_table_dates_and_describes():
    metadata = "Filename;Year;Author\na;1900;NA\nsub\\b 2020.txt;1850;Bell\n"
    corpus = read_corpus(folder({"a.txt": "A.", "sub/b 2020.txt": "B.", "Metadata.csv": metadata}))
    assert dated(corpus) == [("1850", "B."), ("1900", "A.")]
    assert corpus.documents["Author"].tolist() == ["Bell", "NA"]


def test_a_table_of_texts():
    pd.DataFrame(
        {"Text": ["One.\n\nTwo.", "null"], "Date": ["3 May 1900", "1850"], "genre": "x"}
    ).to_csv("t.csv", index=False)
    corpus = read_corpus("t.csv")
    assert dated(corpus) == [("1850", "null"), ("3 May 1900", "One."), ("3 May 1900", "Two.")]
    assert corpus.documents["year"].tolist() == [1850, 1900] and "genre" in corpus.documents


def test_tei():
    tei = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
    <titleStmt><title>Rain</title><author>Ames</author></titleStmt>
    <publicationStmt><p>Made in <date when="2021"/></p></publicationStmt>
    <sourceDesc><bibl><date when="1851-02-03">Feb.</date></bibl></sourceDesc></fileDesc></teiHeader>
    <text><front><p>Preface</p></front><body><p>It <hi>rain</hi>ed<note>an editor</note> all
    after<lb break="no"/>noon, <choice><sic>teh</sic><corr>the</corr></choice> end.</p>
    <lg><l>One line</l><l>and another</l></lg></body></text></TEI>"""
    corpus = read_corpus(folder({"rain.xml": tei}))
    assert corpus.documents.iloc[0][["date", "author"]].tolist() == ["1851-02-03", "Ames"]
    assert [text for _, text in dated(corpus)] == [
        "It rained all afternoon, the end.",
        "One line and another",
    ]


def test_one_file_per_period():
    corpus = read_corpus(
        folder({"corpus2.txt": "new a\nnew b", "corpus1.txt.gz": gzip.compress(b"old")})
    )
    assert dated(corpus) == [("corpus1", "old"), ("corpus2", "new a"), ("corpus2", "new b")]


def test_wrapped_lines_are_joined_and_an_endless_line_is_split():
    paragraph = " ".join(["The rain fell on the old town for a week, and nobody went out."] * 6)
    endless = "word " * 100_000
    source = folder({"1850.txt": "\n\n".join([textwrap.fill(paragraph)] * 2), "1900.txt": endless})
    texts = [text for _, text in read_corpus(source).paragraphs()]
    assert texts[:2] == [paragraph] * 2
    assert " ".join(texts[2:]) == endless.strip() and len(texts) > 4


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"1850.txt": "a", "notes.txt": "b"}, "no date for notes.txt"),
        ({"1850/1234.txt": "a"}, "could date from 1234 or 1850"),
        ({"a.txt": "a", "metadata.csv": "file,year\nb,1850"}, "row 2: no text files are named 'b'"),
        ({"a.txt": "a", "b.txt": "", "metadata.csv": "file,year\na,1850\nb,soon"}, "b.txt: 'soon'"),
        ({"a.txt": "a", "metadata.csv": "file,date\na,7320"}, "day number"),
        ({"1850.xml": "<TEI><teiHeader"}, "1850.xml is not well-formed"),
    ],
)
def test_refusals(files, message):
    with pytest.raises(LscnbError, match=message):
        read_corpus(folder(files))


def test_what_is_left_out_is_said():
    source = folder({"1850/1234.txt": "a", "1999/1.txt": "b", "scan.png": "c"})
    with pytest.warns(InputWarning, match="left out 1 file .* scan.png"):
        corpus = read_corpus(source, dates_from="folder")
    with pytest.warns(InputWarning, match="1 document in none of the periods"):
        assert len(corpus.in_periods(["1800-1899"])) == 1


@pytest.mark.filterwarnings("ignore::lscnb.LscnbWarning")
@pytest.mark.parametrize("name", ["1850.txt", "1850.xml", "metadata.csv", "whole"])
@given(
    st.sampled_from(
        [b"", b"\x1f\x8b", b"PK\x03\x04", b"<TEI><teiHeader/><p>", b"date,text,file\n"]
    ),
    st.binary(),
)
def test_any_bytes_give_a_corpus_or_our_error(name, start, content):
    source = folder({"1900.txt": "Sound.", name: start + content})
    with contextlib.suppress(LscnbError):
        corpus = read_corpus(f"{source}/whole" if name == "whole" else source)
        assert all(text for _, text in corpus.paragraphs())


@pytest.mark.parametrize(
    ("author", "profile"),
    [
        ("<author>Ames</author>", '<textDesc><authorGender xmlns="urn:e" key="F"/></textDesc>'),
        ('<author sex="F">Ames</author>', ""),
        ('<author><persName>Ames</persName><sex value="F"/></author>', ""),
        ("<author><persName>Ames</persName><gender>F</gender></author>", ""),
    ],
)
def test_tei_gives_the_authors_sex_and_not_a_characters(author, profile):
    tei = f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
    <titleStmt>{author}</titleStmt><sourceDesc><bibl><date>1851</date></bibl></sourceDesc>
    </fileDesc><profileDesc>{profile}<person sex="M"/></profileDesc></teiHeader>
    <text><body><p>It rained.</p></body></text></TEI>"""
    documents = read_corpus(folder({"rain.xml": tei})).documents
    assert documents.iloc[0][["author", "sex"]].tolist() == ["Ames", "F"]
