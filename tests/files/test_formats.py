"""Each reader gives the text that its format's specification says is shown."""

from pathlib import Path

import docx
import pytest

from lscnb.corpus.text_files import open_text_file
from lscnb.errors import InputWarning
from lscnb.files.decoding import restored


def read(ending, content):
    path = Path(f"1900.{ending}")
    path.write_bytes(content if type(content) is bytes else content.encode())
    return [text for _, text in open_text_file(path, None).read()]


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("gb2312", "gbk", "朱镕基来了。"),
        ("shift_jis", "cp932", "①は髙い。"),
        ("euc-kr", "cp949", "똠방각하"),
        ("us-ascii", "cp1252", "A “café”."),
        ("iso-8859-1", "cp1252", "It’s so."),
        ("", "cp1251", "Старая мельница стояла на реке, и никто не помнил, кто её построил."),
        ("", "utf-16", "Ein Maß."),
    ],
)
def test_html_is_decoded_by_the_whatwg_labels(label, codec, text):
    assert read("html", f'<meta charset="{label}"><p>{text}'.encode(codec)) == [text]


def test_html_that_names_the_wrong_encoding_is_named():
    with pytest.warns(InputWarning, match="1900.html: 1 character could not be read"):
        read("html", '<meta charset="utf-8"><p>A café.'.encode("cp1252"))


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("The <del>old</del><ins>new</ins> mill", "The new mill"),
        ("<ruby>漢<rp>(</rp><rt>kan</rt><rp>)</rp></ruby>字", "漢字"),
        ("wa<nobr>ter</nobr><bdi>mi</bdi>l<wbr>l", "watermill"),
        ("A <b hidden>x</b><i style='display: none'>y</i> mill<!-- z -->", "A mill"),
        ("<style>.a{display:none}</style><div class=a><p>x</div>A mill", "A mill"),
        ("<p style='visibility:hidden'>x <b style='visibility:visible'>mill</b>", "mill"),
        ("<body style='display:none'>A mill", "A mill"),
        ("A mill<a href='#n1'>[1]</a> of<sup><a href='n.html#b'>b</a></sup> old", "A mill of old"),
        ("See page <a href='#p12'>12</a>.", "See page 12."),
        ("The 4<sup>th</sup> mill<sup>12</sup>", "The 4th mill¹²"),
        ("The mob<sup>a</sup> broke", "The mob broke"),
        ("Ann<sup>a</sup> rec<sup>d</sup> it.<sup><i>b</i></sup> So", "Ann recd it. So"),
        ("<p><sup>a</sup>See it", "a See it"),
        ("M<sup>me</sup> Eliz<sup>a</sup>, 1<sup>st</sup> 2<sup>a</sup>", "Mme Eliza, 1st 2a"),
        ("y<sup>e</sup> serv<sup>t</sup> w<sup>ch</sup> M<sup>r</sup>", "ye servt wch Mr"),
        ('<html xmlns="x"><title/><script src="a/b.js"/><p>A<br/>mill</p></html>', "A mill"),
        ("<font>" * 3000 + "A mill", "A mill"),
    ],
    ids=lambda value: value[:20],
)
def test_html_is_read_as_it_is_shown(markup, expected):
    assert read("html", markup) == [expected]


def test_a_heading_in_other_xml_stands_apart():
    markup = "<a>Now<head>The mill</head>It <hi>st</hi>ood<del>s</del> by<name>Ann</name></a>"
    assert read("xml", markup) == ["Now", "The mill", "It stood by Ann"]


def reading(text, index=""):
    both = f"<PlainText>{text}</PlainText><Unicode>{text}</Unicode>"
    return f'<TextEquiv index="{index}">{both}</TextEquiv>'


def test_page_has_its_text_at_any_level_and_a_reading_order():
    order = "".join(
        f'<RegionRefIndexed index="{index}" regionRef="{id}"/>'
        for index, id in [(10, "a"), (2, "b"), (1, "c")]
    )
    page = f"""<PcGts><Page><ReadingOrder><OrderedGroup>{order}</OrderedGroup></ReadingOrder>
    <TextRegion id="n" type="page-number">{reading("12")}</TextRegion>
    <TextRegion id="a"><TextLine/>{reading("On a region.")}</TextRegion>
    <TextRegion id="b"><TextLine><Word>{reading("On")}</Word><Word>{reading("words.")}</Word>
    </TextLine></TextRegion>
    <TextRegion id="c"><TextLine>{reading("On a lime.", 2)}{reading("On a line.", 1)}</TextLine>
    {reading("On a line.")}</TextRegion></Page></PcGts>"""
    assert read("xml", page) == ["On a line.", "On words.", "On a region."]


def test_altos_blocks_are_paragraphs_unless_a_sentence_goes_on():
    def block(text):
        words = "".join(f'<String CONTENT="{word}"/>' for word in text.split())
        return f"<TextBlock><TextLine>{words}</TextLine></TextBlock>"

    blocks = "".join(map(block, ["THE MILL", "It stood by", "the river."]))
    page = f"<alto><TopMargin>{block('Page 2')}</TopMargin><PrintSpace>{blocks}</PrintSpace></alto>"
    assert read("xml", page) == ["THE MILL", "It stood by the river."]


def test_webvtt():
    cues = (
        "WEBVTT\n\n1\n00:01.000 --> 00:02.000 align:start\n<v Ann>It was in\n1984\n\n"
        "2\n01:00:02.000 --> 01:00:03.000\nor<01:00:02.500><c.red> so</c> &amp; on.\n\n"
        "NOTE no\n\n01:00:04.000 --> 01:00:05.000\n<ruby>漢<rt>kan</rt></ruby>\n42"
    )
    assert read("vtt", cues) == ["<v Ann> It was in 1984 or so & on.", "<v > 漢 42"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"\ansi A \v hidden {\b too} \plain mill", "A mill"),
        (r"\ansi A {\v x\v0 mill} {\deleted\'e9 y}here", "A mill here"),
        (r"\ansi\viewkind4 A {x\v y} \{v\}", "A x {v}"),
        (r"\mac\ansicpg10000 caf\'8e", "café"),
        (r"\mac caf\'8e", "café"),
        (r"\pc caf\'82", "café"),
        (r"\ansi mill{\super 2} \u-10179?\u-8704?", "mill² 😀"),
    ],
)
def test_rtf(source, expected):
    assert read("rtf", rf"{{\rtf1{source}}}") == [expected]


def test_words_hidden_and_raised_text():
    document = docx.Document()
    paragraph = document.add_paragraph("A mill")
    paragraph.add_run("3").font.superscript = True
    paragraph.add_run(" unseen").font.hidden = True
    paragraph.add_run(" stood.").font.hidden = False
    document.save("a.docx")
    assert read("docx", Path("a.docx").read_bytes()) == ["A mill³ stood."]


START = "***START**THE SMALL PRINT!**FOR PUBLIC DOMAIN ETEXTS**START***\nNo warranty.\n"
END = "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n\n"
MARKER = "*** START OF THIS PROJECT GUTENBERG EBOOK RAIN ***\n\n"


@pytest.mark.parametrize(
    "layout",
    [
        f"An etext.\n{START}{END}{{}}",
        "No warranty.\n*END THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.10/04/01*END*\n{}",
        f"{{}}{START}{END}",
        f"{{}}End of The Project Gutenberg Etext of Rain\n{END}",
        f"An ebook.\n{MARKER}Produced by Ann and the\nproofreaders.\n\n{{}}{START}{END}Give.",
        f"{START}{END}{{}}{START}{END}",
    ],
)
@pytest.mark.parametrize("lines", [1, 700])
def test_gutenbergs_licences_before_or_after_the_text(layout, lines):
    assert read("txt", layout.format("It rained.\n" * lines)) == ["It rained."] * lines


@pytest.mark.parametrize("codec", ["cp1252", "latin-1", "mac_roman"])
@pytest.mark.parametrize("text", ["It’s a café.", "Voilà, déjà vu."])
def test_garbled_text_is_restored(codec, text):
    assert restored(text.encode().decode(codec)) == text
