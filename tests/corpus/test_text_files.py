"""Corpora as the field saves them."""

import sys
from pathlib import Path

import docx
import pytest
from matplotlib.figure import Figure

from lscnb import LscnbError, find_usages, read_corpus
from lscnb.errors import InputWarning
from lscnb.text.lemmas import lemma_of
from lscnb.text.words import sentences


def corpus_of(files, **options):
    for name, content in files.items():
        Path("texts").mkdir(exist_ok=True)
        Path("texts", name).write_text(content, encoding="utf-8")
    return read_corpus("texts", **options)


def texts(files, **options):
    return [text for _, text in corpus_of(files, **options).paragraphs()]


def found(corpus, word):
    usages = find_usages(corpus, [word])
    return [text[start:end] for text, start, end in usages[["context", "start", "end"]].to_numpy()]


def tei(body="<p>Rain.</p>", source="<bibl><date>1700</date></bibl>", beside=""):
    header = f"<teiHeader><fileDesc><sourceDesc>{source}</sourceDesc></fileDesc></teiHeader>"
    return f"<TEI>{header}{beside}<text><body>{body}</body></text></TEI>"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "A licence.\n*** START OF THE PROJECT GUTENBERG EBOOK RAIN ***\nIt rained.\n"
            "End of Project Gutenberg's Rain\nMore licence.",
            ["It rained."],
        ),
        ("@@12 It rained . <p> All @ @ @ @ @ @ @ @ @ @ day .", ["It rained .", "All", "day ."]),
        ("Write to me @ home.", ["Write to me @ home."]),
        (
            "1\tIt rained all day.\n2\tThen it stopped.",
            ["1 It rained all day.", "2 Then it stopped."],
        ),
        ("It\tit\tPP\nrained\train\tV\n<g/>\n.\t.\tSENT\n\nYes\tyes\tX", ["It rained.", "Yes"]),
    ],
)
def test_boilerplate_and_tags_are_not_text(content, expected):
    assert texts({"1850.txt": content}) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>A sto<gap> <desc>one letter</desc> </gap>m came.</p>", ["A stom came."]),
        ("<l>The rain</l><pb/><l>fell.</l><p>So.</p>", ["The rain fell.", "So."]),
        ("<sp><speaker>Ann</speaker><l>It</l><l>rains.</l></sp>", ["It rains."]),
        ("<p><app><lem>Rain</lem><rdg>Ruin</rdg></app> fell.</p>", ["Rain fell."]),
        ("<s><w>It</w> <w join='right'>rains</w>\n<pc>.</pc></s>", ["It rains."]),
    ],
)
def test_what_editors_add_to_tei_is_not_text(body, expected):
    assert texts({"a.xml": tei(body)}) == expected


SAW = [("I", "I"), ("saw", "see"), ("a", "a"), ("Saw", "saw"), ("cut", "cut")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("1850.vrt", "".join(f"{word}\tTAG\t{lemma}\n" for word, lemma in SAW)),
        ("1850.txt", "".join(f"7\t{word}\t{lemma}-n\tTAG\n" for word, lemma in SAW)),
        (
            "1850.conllu",
            "".join(f"{n}\t{w}\t{lemma}" + "\t_" * 7 + "\n" for n, (w, lemma) in enumerate(SAW, 1)),
        ),
        ("a.xml", tei("<p>{}</p>".format(" ".join(f"<w lemma='{b}'>{a}</w>" for a, b in SAW)))),
    ],
)
def test_a_files_own_lemmas_are_used(name, content):
    corpus = corpus_of({name: content}, language="en")
    assert (found(corpus, "see"), found(corpus, "saw")) == (["saw"], ["saw", "Saw"])


def test_a_vertical_file_may_hold_many_dated_documents():
    content = "".join(
        f'<doc id="{year}x" year="{year}" author="A &amp; B">\n<s>\n{word}\tN\n</s>\n</doc>\n'
        for year, word in [(1950, "new"), (1850, "old")]
    )
    corpus = corpus_of({"all.vert": content})
    assert corpus.documents[["id", "year", "author"]].to_numpy().tolist() == [
        ["all.vert#2", 1850, "A & B"],
        ["all.vert#1", 1950, "A & B"],
    ]
    assert dict(corpus.paragraphs()) == {"all.vert#1": "new", "all.vert#2": "old"}


def test_the_date_is_that_of_the_writing():
    events = (
        "<standOff><event type='print' when='1603'/><event type='written' when='1602'/></standOff>"
    )
    files = {"play.xml": tei(beside=events), "fic_1850_1901.txt": "A.", "1900 pg1342.txt": "B."}
    files["1661 of 1892.txt"] = "Release date: 1999 [EBook #1661]"
    assert corpus_of(files).documents["year"].tolist() == [1602, 1850, 1892, 1900]


EDITION = tei(source="<bibl><editor>E</editor><date>1914</date></bibl>")


@pytest.mark.parametrize(
    ("name", "content", "year", "doubt"),
    [
        ("a.xml", EDITION, 1914, "by the imprint of an edition"),
        ("1650.xml", tei(), 1700, "though the path has another year"),
        ("1007.txt", "A.", 1007, "may be no year"),
    ],
)
def test_a_doubtful_date_says_why_and_how_to_choose_another(name, content, year, doubt):
    with pytest.warns(InputWarning, match=f"{doubt}.*{name}.*metadata.csv"):
        assert corpus_of({name: content}).documents["year"].tolist() == [year]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("index.xml", "<catalogue/>"),
        ("1800.ana.xml", tei()),
        ("1801.txt", "\0\1\2" * 9),
        ("1802.pdf", "damaged"),
        ("1803.docx", "damaged"),
        ("notes.txt", "No date."),
        ("1700.xml", tei().replace("</p>", "")),
    ],
)
def test_a_stray_file_is_named_and_the_rest_is_read(name, content):
    with pytest.warns(InputWarning, match=name):
        assert texts({"1800.txt": "One.", "1900.txt": "Two.", name: content}) == ["One.", "Two."]


def test_word_and_pdf_files(monkeypatch):
    letter, page = docx.Document(), Figure()
    letter.add_paragraph("It rained.")
    letter.add_table(1, 1).cell(0, 0).text = "In a table."
    letter.save("1850.docx")
    page.savefig("1850-scan.pdf")
    page.text(0.1, 0.5, "It snowed.")
    page.savefig("1850.pdf")
    assert [text for _, text in read_corpus("1850.docx").paragraphs()] == [
        "It rained.",
        "In a table.",
    ]
    assert [text for _, text in read_corpus("1850.pdf").paragraphs()] == ["It snowed."]
    with pytest.raises(LscnbError, match="probably a scan"):
        read_corpus("1850-scan.pdf")
    monkeypatch.setitem(sys.modules, "pypdf", None)
    with pytest.raises(LscnbError, match=r"lscnb\[formats\]"):
        read_corpus("1850-scan.pdf")


def test_readings_and_notes_in_japanese_are_taken_out():
    files = {"1900.txt": "雨《あめ》が降る。［＃注］"}
    with pytest.warns(InputWarning, match="《あめ》"):
        assert texts(files) == ["雨が降る。"]


@pytest.mark.parametrize(
    ("language", "word", "text", "expected"),
    [
        ("de", "Schlüssel", "Der Schluͤſſel fehlt.", ["Schluͤſſel"]),
        ("tr", "ışık", "Işık geldi. İşik yok.", ["Işık"]),
        ("tr", "insan", "İnsan geldi.", ["İnsan"]),
    ],
)
def test_a_word_is_found_in_other_letter_shapes(language, word, text, expected):
    assert found(corpus_of({"1850.txt": text}, language=language), word) == expected


def test_german_ordinals_end_no_sentence():
    expected = ["Am 3. Tag kam er.", "Es war Freitag, 4. Mai.", "He was 19.", "Then he left."]
    assert list(sentences(" ".join(expected))) == expected


def test_croatian_has_a_lemmatiser():
    assert lemma_of("knjige", "hr") == "knjiga"


def test_presidents_of_one_surname_are_told_apart():
    authors = read_corpus("sotu").documents.set_index("id")["author"]
    assert (authors["1866-Johnson"], authors["1966-Johnson"]) == (
        "Andrew Johnson",
        "Lyndon B. Johnson",
    )
