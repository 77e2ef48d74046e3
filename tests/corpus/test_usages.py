import contextlib
import gzip
import json
import unicodedata
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, strategies as st

from lscnb import LscnbError, read_usages, write_table
from lscnb.errors import InputWarning
from lscnb.files import streams

ROWS = [
    ("null", "950", "a", "The treaty was null, they said; so be it.", 15, 19),
    ("null", "1990", "b", '"Null values," she sighed, "again.', 1, 5),
    ("café", "950", "c", "A naïve café’s sign… fell down in the night.", 8, 12),
    ("café", "1990", "d", "=Two cafés <b>closed</b> before the winter.", 5, 10),
]
HEADER = ["lemma", "period", "id", "context", "start", "end"]
TABLE = pd.DataFrame(ROWS, columns=HEADER)
any_warning = pytest.mark.filterwarnings("ignore::lscnb.LscnbWarning")


def read(text, encoding="utf-8", **options):
    Path("file.csv").write_bytes(text.encode(encoding))
    return read_usages("file.csv", **options)


def rows(usages):
    return list(usages[HEADER].itertuples(index=False, name=None))


def targets(usages):
    return [text[start:end] for text, start, end in usages[["context", "start", "end"]].to_numpy()]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_separators_line_ends_and_encodings(separator, line_end, encoding):
    if (line_end, encoding) == ("\r", "cp1252"):  # such line ends come with the Mac's code page
        with pytest.warns(InputWarning, match="read as mac-roman"):
            text = TABLE.to_csv(index=False, sep=separator, lineterminator=line_end)
            assert rows(read(text, "mac_roman")) == ROWS
        return
    text = TABLE.to_csv(index=False, sep=separator, lineterminator=line_end)
    assert rows(read(f"Chapter 3{line_end}{line_end}{text}{separator * 5}", encoding)) == ROWS


@pytest.mark.parametrize(
    ("encoding", "word", "text"),
    [
        ("cp1251", "земля", "Вся земля была покрыта снегом, и дорога пропала из виду."),
        ("koi8_r", "земля", "Вся земля была покрыта снегом, и дорога пропала из виду."),
        ("gb18030", "机制", "这个新的机制已经在全国各地开始运行了，人们都很满意。"),
        ("mac_roman", "café", "Le café était fermé à côté de l’église."),
        ("cp1254", "ırmak", "Bu ırmak dağların arasından geçip şehre doğru akıyor."),
        ("cp1250", "łódź", "Mała łódź płynęła wzdłuż brzegu."),
    ],
)
def test_other_code_pages_are_guessed_aloud(encoding, word, text):
    with pytest.warns(InputWarning, match="is not Unicode"):
        usages = read(f"word;year;text\n{word};1900;{text}\n{word};2000;{text}\n", encoding)
    assert list(usages["context"]) == [text, text]


@pytest.mark.parametrize(
    "save",
    [
        lambda path: TABLE.to_parquet(path),
        lambda path: TABLE.to_json(path, orient="records", lines=True),
        lambda path: path.write_text(json.dumps(TABLE.to_dict("records"), indent=1)),
        lambda path: TABLE.astype({"period": int}).to_excel(
            path, engine="openpyxl", startrow=2, index=False
        ),
        lambda path: path.write_bytes(gzip.compress(TABLE.to_csv(index=False).encode())),
        lambda path: path.write_text("\n".join("\t".join(map(str, r)) for r in [HEADER, *ROWS])),
    ],
    ids=["parquet", "jsonl", "json", "xlsx", "gzip", "unquoted"],
)
def test_formats_are_told_by_content(tmp_path, save):
    save(tmp_path / "file.xlsx")
    assert rows(read_usages(tmp_path / "file.xlsx")) == ROWS


def test_a_dataframe_with_other_headers_and_extra_columns():
    frame = TABLE.set_axis(["Word", "YEAR", "ID", "Sentence", "Start", "End"], axis=1)
    usages = read_usages(frame.assign(author="NA"))
    assert rows(usages) == ROWS and set(usages["author"]) == {"NA"}
    assert list(usages["period"].cat.categories) == ["950", "1990"]


def test_unknown_headers_can_be_named():
    frame = TABLE.rename(columns={"period": "Jahr"})
    with pytest.raises(LscnbError, match=r"column for period.*'Jahr'"):
        read_usages(frame)
    assert rows(read_usages(frame, columns={"period": "Jahr"})) == ROWS


@pytest.mark.parametrize("counted_in", ["NFC", "NFD"])
def test_decomposed_text(counted_in):
    def moved(text, place):
        return len(unicodedata.normalize(counted_in, text[:place]))

    table = [(*row[:4], moved(row[3], row[4]), moved(row[3], row[5])) for row in ROWS]
    text = pd.DataFrame(table, columns=HEADER).to_csv(index=False)
    assert rows(read(unicodedata.normalize("NFD", text))) == ROWS


@pytest.mark.parametrize("marks", [("**", "**"), ("<t>", "</t>"), ("[[", "]]"), ("[", "]")])
def test_marked_targets(marks):
    texts = [t[:s] + marks[0] + t[s:e] + marks[1] + t[e:] for *_, t, s, e in ROWS]
    assert rows(read_usages(TABLE[HEADER[:3]].assign(context=texts))) == ROWS


def test_concordance_columns():
    usages = read("Year\tLeft\tKWIC\tRight\n1900\tTwo\tcells\t, empty.\n2000\t\tCell\tphones ring.")
    assert list(usages["context"]) == ["Two cells, empty.", "Cell phones ring."]
    assert targets(usages) == ["cells", "Cell"] and set(usages["lemma"]) == {"cell"}


def test_targets_found_by_lemma():
    texts = ["The cellar had two cells.", "A cell, and a cell.", "Nothing here.", "She went home."]
    frame = pd.DataFrame({"word": ["cell"] * 3 + ["go"], "year": 1900, "text": texts})
    with pytest.warns(InputWarning) as caught:
        usages = read_usages(frame)
    assert targets(usages) == ["cells", "cell", "went"]
    several, absent = (str(warning.message) for warning in caught)
    assert "several matches" in several and "row 2" in several
    assert "left out 1 usage" in absent and "row 3" in absent


def test_stray_quotes_never_swallow_rows():
    text = 'word\tyear\ttext\nkey\t1\t"The key is lost\nkey\t2\tFind the key, he said"\n'
    assert list(read(text)["context"]) == ['"The key is lost', 'Find the key, he said"']


@pytest.mark.parametrize(("span", "context"), [("5:8", '"The key."'), ("4:7", "The key.")])
def test_offsets_decide_whether_quotes_are_text(span, context):
    assert read(f'word\tyear\ttext\tspan\nkey\t1\t"The key."\t{span}\n')["context"][0] == context


@given(st.lists(st.integers(-3, 3) | st.just(80), min_size=4, max_size=4).filter(any))
def test_shifted_offsets_are_repaired_and_counted(shifts):
    shifted = TABLE.assign(start=TABLE["start"] + shifts, end=TABLE["end"] + shifts)
    with pytest.warns(InputWarning, match=f"repaired wrong offsets in {sum(map(bool, shifts))} "):
        assert rows(read_usages(shifted)) == ROWS


@any_warning
@pytest.mark.parametrize(
    ("lemma", "text", "start", "end"),
    [
        ("go", "He went where others go.", 3, 7),
        ("gehen", "Er ging, wo andere gehen.", 3, 7),
        ("boat", "A houseboat and a boat.", 7, 11),
        ("机制", "新的机制很好", 2, 4),
        ("look up", "She looked it up to look up more.", 4, 16),
    ],
)
def test_sound_offsets_stay(lemma, text, start, end):
    row = (lemma, "1", "a", text, start, end)
    assert rows(read_usages(pd.DataFrame([row], columns=HEADER))) == [row]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "file.csv is empty"),
        ("word,year,text\n", "no usages"),
        ("word,year,text\nkey,1,A key, a lock\n", "row 2: 4 cells under a header of 3"),
        ('word,year,text\nkey,1,a key\nkey,1,"A key, a lock\n', "row 3: a quotation mark"),
        ("word,year,text\nkey,,A key\n", "row 2: the period is empty"),
        ("word,year,text,start,end\nkey,1,A key,two,5\n", "row 2: 'two', '5' is not a start"),
        ("word,year,text,Text\nkey,1,A key,B\n", "two columns are named"),
        ("word,date,text\nkey,01/02/1900,A key\nkey,02/01/1900,A key\n", "row 2: .* day/month"),
        ("word,year,text\nkey,1,key" + " long" * 250_000, "row 2: .* limit of 1,000,000"),
        ('{"word": "key", "year": 1, "text": "A key"}\n{"word"\n', "row 2: not valid JSON"),
    ],
    ids=range(10),
)
def test_refusals_name_the_row_and_cause(text, message):
    with pytest.raises(LscnbError, match=message):
        read(text)


def test_a_byte_that_does_not_fit_the_encoding_is_refused_with_its_line(tmp_path):
    content = "word,year,text\ncafé,1,Un café très amer\n".encode() + b"key,2,A key \xe9\n"
    (tmp_path / "mixed.csv").write_bytes(content)
    with pytest.raises(LscnbError, match="line 3: the text is not utf-8"):
        read_usages("mixed.csv", encoding="utf-8")


def test_a_file_that_unpacks_without_end_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "RATIO_APPLIES_ABOVE", 10**6)
    (tmp_path / "big.gz").write_bytes(gzip.compress(b"\n" * 10**8))
    with pytest.raises(LscnbError, match="unpacks to more than"):
        read_usages("big.gz")


TEXT = st.text(
    st.sampled_from("=+-@'\" \t\n\r,;_xé0A\\<") | st.characters(min_codepoint=1, max_codepoint=255)
)


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx"])
@given(before=TEXT, after=TEXT)
def test_written_text_reads_back_and_is_no_formula(ending, before, after):
    before, after = (text.replace("\r\n", "\n") + " " for text in (before, after))
    row = ("key", "1", "-a", f"{before}key {after}", len(before), len(before) + 3)
    write_table(pd.DataFrame([row], columns=HEADER), f"out.{ending}")
    assert rows(read_usages(f"out.{ending}")) == [row]
    if ending == "xlsx":
        import openpyxl

        assert openpyxl.load_workbook("out.xlsx").active["D2"].data_type == "s"
    else:
        plain = pd.read_csv(f"out.{ending}", sep="," if ending == "csv" else "\t")
        assert plain["context"][0].lstrip(" ")[0] not in "=+-@\t\r"


STARTS = [b"", b"PK\x03\x04", b"PAR1", b"\x1f\x8b", b"\xff\xfe", b'{"', b"word,year,text\nkey,"]


@any_warning
@given(st.sampled_from(STARTS), st.binary())
def test_any_bytes_give_a_table_or_our_error(tmp_path, start, content):
    (tmp_path / "any").write_bytes(start + content)
    with contextlib.suppress(LscnbError):
        assert all(targets(read_usages("any")))


@any_warning
@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet", "jsonl"])
@given(st.lists(st.tuples(st.integers(0, 10**6), st.binary(max_size=3)), min_size=1, max_size=4))
def test_damaged_files_give_a_table_or_our_error(tmp_path, ending, edits):
    path = tmp_path / f"file.{ending}"
    savers = {
        "parquet": TABLE.to_parquet,
        "jsonl": lambda p: TABLE.to_json(p, orient="records", lines=True),
    }
    savers.get(ending, lambda p: write_table(TABLE, p))(path)
    content = bytearray(path.read_bytes())
    for place, replacement in edits:
        content[place % len(content) : place % len(content) + 1] = replacement
    path.write_bytes(content)
    with contextlib.suppress(LscnbError):
        assert all(targets(read_usages(path)))


def test_stray_rows_are_named_and_the_rest_is_read():
    sound = "key,1850,A key.\nkey,1950,Two keys.\n" * 3
    stray = "key,n.d.,My key.\nkey,1850,\nkey,1850,A key, a lock\n"
    with pytest.warns(InputWarning, match="left out 3 rows") as caught:
        usages = read(f"word,year,text\n{sound}{stray}")
    assert len(usages) == 6 and list(usages["period"].cat.categories) == ["1850", "1950"]
    assert all(f"row {row}:" in str(caught[0].message) for row in (8, 9, 10))


def test_the_hit_is_the_column_between_left_and_right():
    usages = read("doc.year\tLeft\tN1\tRight\tLemma\n1900\t<s> Ann''s dog\tran\toff. </s>\trun")
    assert usages["context"][0] == "Ann's dog ran off." and targets(usages) == ["ran"]
    with pytest.raises(LscnbError, match="the hit could be in 'A', 'B'"):
        read("Year\tLeft\tA\tB\tRight\tLemma\n1900\tThe dog\thas\trun\toff.\trun")


def test_a_column_of_offsets_is_used_and_of_several_spans_the_first():
    with pytest.warns(InputWarning, match="first of several spans in 1 usage: row 2"):
        usages = read("word\tyear\ttext\ttarget_indices\nkey\t1\tkey, key, key\t5:8;10:13")
    assert usages["start"][0] == 5


def test_a_refusal_names_only_what_is_lacking_and_how_to_settle_it():
    with pytest.raises(LscnbError, match='columns={"period": "HEADER"}') as caught:
        read("Ref\tLeft\tKWIC\tRight\n1900\tA\tkey\t.")
    assert "lemma" not in str(caught.value)


def test_nested_fields_have_dotted_names():
    record = json.dumps({"word": "key", "post": {"text": "A key.", "at": 1262304000}})
    usages = read(record, columns={"context": "post.text", "period": "post.at"})
    assert rows(usages) == [("key", "2010-01-01", "1", "A key.", 2, 5)]


@any_warning
@pytest.mark.parametrize("other", ["back", "band", "bankrupt"])
@pytest.mark.parametrize("span", ["", "90:94"])
def test_another_word_is_never_taken_for_the_target(other, span):
    usages = read(f"word,year,text,span\nbank,1,He went {other}.,{span}\nbank,1,The banck fell.,")
    assert targets(usages) == ["banck"]


def test_ods():
    cells = [["word", "year", "text"], ["key", "1850", "A key."]]
    table = "".join(
        "<table:table-row>"
        + "".join(
            f'<table:table-cell office:value-type="string"><text:p>{cell}</text:p>'
            "</table:table-cell>"
            for cell in row
        )
        + "</table:table-row>"
        for row in cells
    )
    with zipfile.ZipFile("usages.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="One">{table}</table:table>')
    assert rows(read_usages("usages.ods")) == [("key", "1850", "1", "A key.", 2, 5)]


def test_exported_offsets_are_right_for_any_other_tool_too():
    write_table(TABLE, "out.csv")
    assert targets(pd.read_csv("out.csv")) == targets(TABLE)
    assert list(read_usages("out.csv")) == HEADER


def test_lemmas_that_differ_only_in_case_stay_apart_with_a_warning():
    table = pd.DataFrame({"word": ["Key", "key"], "year": 1850, "text": ["A key.", "The key."]})
    with pytest.warns(InputWarning, match="kept apart: Key, key"):
        assert read_usages(table)["lemma"].tolist() == ["Key", "key"]


@pytest.mark.parametrize(
    ("left", "hit", "right", "lemma"),
    [("all of the", "mice", "ran", "mouse"), ("katten tog en", "mus", "i ladan", "mus")],
)
def test_a_hit_is_taken_for_english_only_among_english_words(left, hit, right, lemma):
    table = pd.DataFrame({"left": [left], "keyword": hit, "right": right, "year": 1900})
    assert read_usages(table)["lemma"].tolist() == [lemma]
