"""Print, dates, exports and formats, as people have them."""

import re
from pathlib import Path

import docx
import pandas as pd
import pytest
from docx.oxml import parse_xml

from lscnb import LscnbError, read_corpus, read_gold, read_usages
from lscnb.corpus.choices import in_periods
from lscnb.corpus.opening import holds_usages, open_corpus
from lscnb.errors import InputWarning
from lscnb.settings import Settings

PRINT = """\
The people of the valley wrote to the parlia{0}
ment about the state of their well-
known road, and they were told by the com{0}
mittee that some of them should go and look in
to it when the spring had dried the ground.
"""


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def texts(source, **options):
    return [text for _, text in read_corpus(source, **options).paragraphs()]


def dated(*dates):
    return pd.DataFrame({"date": dates, "text": [f"Text {n}." for n in range(len(dates))]})


@pytest.mark.parametrize("hyphen", ["-", "¬", ""])
def test_broken_words_are_mended_and_whole_ones_are_not_joined(hyphen):
    write("texts/1880.txt", PRINT.format(hyphen))
    write("texts/1900.txt", "We went into town, in time to vote.")
    for mended in ("parliament about", "well-known road", "committee that", "look in to it"):
        assert mended in texts("texts")[0]


def test_a_sentence_of_a_narrow_column_is_whole_among_headlines():
    write(
        "1880.txt", "FIRE\nAT SEA\nNo. 4\nBig Loss\nOn Monday the old\nship was burnt.\nEggs\nHay"
    )
    assert "On Monday the old ship was burnt." in texts("1880.txt")


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("[Chorus]\nSing on.", "Sing on."),
        (r"<jats:p>It is $\sqrt{n}$ fast.</jats:p> © 2020 Us.", "It is fast."),
        ("Mostly https://example.org/a/long/address links.", "Mostly links."),
        ("2 THE SEA. We\n3 THE SEA. sailed\n4 THE SEA. home.", "We sailed home."),
    ],
)
def test_marks_are_taken_out_unless_the_user_says_which(text, left):
    with pytest.warns(InputWarning, match="took out marks"):
        assert " ".join(texts(write("1880.txt", text))) == left
    assert " ".join(texts("1880.txt", remove="nothing")).split() == text.split()


@pytest.mark.parametrize(
    ("dates", "years"),
    [
        (["2000/01", "1999/00", "1998/99"], [1998, 1999, 2000]),
        (["1910-06-00", "1850-00-00"], [1850, 1910]),
        (["2019 Spring", "1999 Mar-Apr", "2001 Jun"], [1999, 2001, 2019]),
    ],
)
def test_catalogue_dates(dates, years):
    assert read_corpus(dated(*dates)).years().tolist() == years


def test_dates_that_are_not_understood_are_never_sorted_as_text():
    with pytest.raises(LscnbError, match="row1: the date .* is not understood"):
        read_corpus(dated("3 Brumaire 1799", "9 Nivôse 1799"))


def test_one_year_is_cut_into_months():
    corpus = read_corpus(dated(*(f"2020-{m:02}-{d}" for m in range(1, 13) for d in (10, 20))))
    assert in_periods(corpus).documents["period"].value_counts().tolist() == [6] * 4
    with pytest.warns(InputWarning, match="20 documents in none"):
        assert len(corpus.in_periods(["2020-01", "2020-12"])) == 4


def test_a_folder_of_tables_with_their_own_headers_and_authors():
    write("parts/a.csv", "Publication Year,Abstract Note,speaker_name\n1990,One.,Ann\n")
    write("parts/b.csv", "release_date,lyrics,speaker_name\n2000,Two.,Bo\n")
    assert texts("parts") == ["One.", "Two."]
    assert read_corpus("parts").documents["author"].tolist() == ["Ann", "Bo"]
    named = read_corpus(dated("1990").assign(who="Cy"), columns={"author": "who"})
    assert named.documents["author"].tolist() == ["Cy"]


def test_a_repeated_row_counts_once_and_rows_are_numbered_as_in_a_spreadsheet():
    rows = 'id,year,text\na,1990,"One\n\nTwo"\nb,1991,Three\nb,1991,Three\n'
    with pytest.warns(InputWarning, match="1 repeated row: 4"):
        assert texts(write("dump.csv", rows)) == ["One", "Two", "Three"]
    with pytest.raises(LscnbError, match="row 5: the id 'a' is used twice, for different texts"):
        read_corpus(write("dump.csv", rows + "a,1992,Four\n"))


def test_a_column_of_subjects_does_not_make_a_corpus_usages():
    table = pd.DataFrame({"year": [1, 2], "keyword": ["tax", "war"], "text": ["A tax.", "Go."]})
    with pytest.warns(InputWarning, match="read as a corpus"):
        assert not holds_usages(table)
    with pytest.warns(InputWarning, match="read as usages .* --column text=text"):
        assert holds_usages(table[:1])


def test_a_very_long_document_is_read_at_the_door():
    write("long.csv", f"year,text\n1900,{'It is a word of the day. ' * 90_000}\n")
    assert len(open_corpus("long.csv", Settings(language="en"))) == 1


@pytest.mark.parametrize(
    "table",
    [
        "year,docname,pre,keyword,post,pattern\n1880,d,a big,mouse,ran .,mous*\n",
        "year,left,query,right\n1880,a big,mouse,ran .\n",
        "Context before\tQuery item\tContext after\tYear\na big\t<<< mouse >>>\tran .\t1880\n",
        "corpus,left context,match,right_context,text_date\nX,a big,mouse,ran .,1880\n## end: 1\n",
    ],
)
def test_the_concordances_of_common_tools(table):
    usage = read_usages(write("hits.csv", table))[["lemma", "period", "context", "start", "end"]]
    assert usage.to_numpy().tolist() == [["mouse", "1880", "a big mouse ran .", 6, 11]]


@pytest.mark.parametrize(
    ("text", "name"), [("  1 of 9 DOCUMENTS\n", "Nexis"), ("FN Thing\nVR 1.0\n", "Web of Science")]
)
def test_a_vendors_export_is_refused_by_name(text, name):
    with pytest.raises(LscnbError, match=f"export from {name}"):
        read_corpus(write("2024.txt", text))


def test_word_files_with_tracked_changes_controls_and_text_boxes():
    def run(text):
        return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'

    box = f"<w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"
    document = docx.Document()
    paragraph = (
        f'<w:p {docx.oxml.ns.nsdecls("w")} xmlns:mc="urn:mc"><w:ins>{run("New ")}</w:ins>'
        f"<w:del><w:r><w:delText>old </w:delText></w:r></w:del><w:smartTag>{run('York ')}"
        f"</w:smartTag><w:sdt><w:sdtContent>{run('news.')}</w:sdtContent></w:sdt><w:r>"
        f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r></w:p>"
    )
    document.element.body.insert(0, parse_xml(paragraph))
    document.save("1990.docx")
    assert texts("1990.docx") == ["New York news.", "Boxed."]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p><choice><corr>the</corr><sic>teh</sic></choice> end</p>", ["the end"]),
        ("<p><choice><abbr>Dr</abbr><expan>Doctor</expan></choice></p>", ["Doctor"]),
        (
            "<p>a <app><rdg>b</rdg><rdg>c</rdg></app> <app><rdg>d</rdg><lem>e</lem></app></p>",
            ["a b e"],
        ),
        (
            "<div><opener><salute>Sir,</salute></opener>Go <hi>on</hi>.<closer>Me</closer></div>",
            ["Sir,", "Go on.", "Me"],
        ),
        ("<s><w>We</w><w>go</w><pc>,</pc><w>too</w></s>", ["We go, too"]),
    ],
)
def test_tei(body, expected):
    front = '<front><docDate when="1972-03-27"/></front>'
    write("a.xml", f"<TEI><teiHeader/><text>{front}<body>{body}</body></text></TEI>")
    assert texts("a.xml") == expected
    assert read_corpus("a.xml").documents["date"].tolist() == ["1972-03-27"]


def test_korps_vertical_files():
    sentence = "<sentence>\nmöss\t|mus|\nsprang\t|springa|\n</sentence>\n"
    opening = '<!-- #vrt positional-attributes: word lemma -->\n<text title="a > b" year="1880">\n'
    corpus = read_corpus(write("korp.txt", f"{opening}{sentence * 2}</text>\n"))
    assert [text.lemmas[0] for _, text in corpus.paragraphs()] == [["mus"], ["mus"]]
    assert corpus.documents[["title", "year"]].to_numpy().tolist() == [["a > b", 1880]]


def test_corrected_lemmas_make_another_corpus():
    def fingerprint(lemma):
        return read_corpus(write("1880.conllu", f"1\tmice\t{lemma}" + "\t_" * 7 + "\n")).fingerprint

    assert fingerprint("mouse") == fingerprint("mouse") != fingerprint("mice")


def test_a_total_is_no_word():
    with pytest.warns(InputWarning, match=re.escape("row 4: 'Total'")):
        gold = read_gold(write("gold.csv", "word,score\ntotal,1\nplane,2\nTotal,3\n"))
    assert gold.to_dict() == {"total": 1, "plane": 2}


def test_a_duplicate_stays_at_its_earliest_date():
    table = pd.DataFrame({"year": [1950, 1850], "text": ["The very same words. " * 4] * 2})
    with pytest.warns(InputWarning, match="occurred before"):
        assert [id for id, _ in read_corpus(table, clean=["duplicates"]).paragraphs()] == ["row2"]
