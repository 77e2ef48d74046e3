import json
import re
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from jinja2.utils import htmlsafe_json_dumps

from lscnb.errors import muted
from lscnb.explorer.opening import choice_of
from lscnb.explorer.session import Session
from lscnb.plots.linked_svg import linked_svg
from lscnb.plots.sense_plots import sense_timeline
from lscnb.report.page import Page
from lscnb.report.privacy import without_local_paths, without_marked_sentences
from lscnb.report.quoted_names import without_quoted_names
from lscnb.report.run_report import write_report
from lscnb.study.discovering import run_discovery
from lscnb.study.texts import open_texts, params_for


@pytest.mark.parametrize(
    ("message", "shared"),
    [
        ("/mnt/Ann Smith/secret/a.csv, row 2: bad.", "a.csv, row 2: bad."),
        (r"Cannot read C:\Users\Ann Smith\a.csv: gone.", "Cannot read a.csv: gone."),
        (r"'\\server\share\a.csv' and ~/notes/b.csv", "'a.csv' and b.csv"),
        ("Both /one/a.csv and /two/b.csv", "Both a.csv and b.csv"),
        *[(kept, kept) for kept in ("https://zenodo.org/a/b", "go/went/goes", "a / b / c")],
    ],
)
def test_a_message_keeps_only_a_files_own_name(message, shared):
    assert without_local_paths(message) == shared


def test_without_sentences_no_table_holds_one(usages, tmp_path):
    page = Page("test", tmp_path / "run", None, False, sentences=False)
    page.table("shown", usages, "Caption", data=usages)
    page.export("exported", usages)
    texts = [path.read_text() for path in tmp_path.glob("run/tables/*")]
    assert len(texts) == 4 and all("bank" in text and "river" not in text for text in texts)


def test_words_that_differ_in_case_get_distinct_files_on_any_system(tmp_path):
    page = Page("test", tmp_path, None, False, sentences=True)
    names = [page.path("tables", word).name.lower() for word in ("Polish", "polish", "polish")]
    assert names[0] != names[1] == names[2]


def quoted_in(folder, corpus_folder):
    """Search every byte, in archives too, for the four words on either side of "bank"."""
    contents = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    for path in filter(zipfile.is_zipfile, list(contents)):
        with zipfile.ZipFile(path) as archive:
            contents[path] = b" ".join(map(archive.read, archive.namelist()))
    lines = (line for path in corpus_folder.iterdir() for line in path.read_text().splitlines())
    halves = {
        half: line for line in lines if " bank " in line for half in line[:-1].split(" bank ")
    }
    return {
        (path.name, line)
        for half, line in halves.items()
        for path, content in contents.items()
        if half.encode() in content
    }


@pytest.fixture
def params(corpus_folder, sense_encoder):
    def call(source=str(corpus_folder), **values):
        usual = {"model": sense_encoder, "language": "en", "periods": 60, "out": "work"}
        return params_for(source, usual | values)

    return call


def test_what_the_explorer_saves_has_only_the_judged_sentences(params, corpus_folder):
    session = Session(private := params(report_sentences=False))
    with muted():
        session.answer("open", choice=choice_of(private))
        before = session.answer("senses", "bank")["senses"]
        session.answer("rename", "bank", sense="1", name="river")
        after = session.answer("senses", "bank")["senses"]
        assert [sense["usages"] for sense in after] == [sense["usages"] for sense in before]
        version = session.answer("history", "bank")["judged"]["version"]
        session.answer("split", "bank", sense="1", version=version, checks=0)
        session.answer("label", "bank", rows=[0], sense="river")
        session.answer("pin", "bank", is_pinned=True)
        session.bench.word("bank").write_sheets(["Bo"])
        for what, rows in [("report", []), ("table", []), ("quotations", []), ("quotations", [5])]:
            session.answer(
                "save", "bank", what=what, filters={}, order="date", rows=rows, wording={}
            )
    judged = (corpus_folder / "letter-1840.txt").read_text().splitlines()[0]
    holders = "judgments.sqlite", "judgments.sqlite.bak", "labels.csv"
    assert quoted_in(Path("work"), corpus_folder) == {(name, judged) for name in holders}
    assert len(list(Path("work/saved").glob("[!.]*"))) == 4


def test_other_texts_in_the_same_explorer_are_private_too(params, corpus_folder):
    session = Session(private := params(report_sentences=False))
    shutil.copytree(corpus_folder, "other")
    session.answer("open", choice=choice_of(private) | {"source": "other"})
    assert not session.bench.texts.settings.report_sentences
    assert {path.suffix for path in Path("other").iterdir()} == {".txt"}


@pytest.mark.filterwarnings("ignore:Too few usages")
def test_a_rerun_takes_the_unjudged_sentences_out(params, corpus_folder, monkeypatch):
    monkeypatch.setattr("lscnb.study.discovering.show_warnings", lambda page: None)
    study = {"words": ["bank"]}
    with muted():
        (bank := open_texts(params()).word("bank")).label([0], "river")
        judged = bank.usages([0])["context"][0]
        run_discovery(params(**study, other_readers=["Bo"]))
        assert len(quoted_in(Path("work"), corpus_folder)) > 288
        sheet = pd.read_csv("work/labels.csv", dtype=str)
        sheet.loc[1, "sense"] = "river"
        sheet.to_csv("work/labels.csv", index=False)
        run_discovery(params(**study, report_sentences=False))
    left = {line for _, line in quoted_in(Path("work"), corpus_folder)}
    assert left == {judged, sheet["text"][1].replace("[[bank]]", "bank")}


@pytest.mark.filterwarnings("ignore:Too few usages")
def test_a_finished_report_loses_the_quotations_that_name_its_senses(params, monkeypatch):
    monkeypatch.setattr("lscnb.study.discovering.show_warnings", lambda page: None)
    with muted():
        found, path = run_discovery(params(words=["bank"]))
    names = [name for name in found.senses["name"].unique() if "[bank]" in name]
    before, after = path.read_text(), write_report(path.parent, sentences=False).read_text()
    assert len(names) > 1 and all(name in before for name in names)
    three_words = r"\w \w+ \[bank]|\w \[bank] \w|\[bank] \w+ \w"
    assert not re.search(three_words, after.replace("Read the usages of ", ""))
    assert "[bank]" in after and after.count("<svg") == before.count("<svg")
    # The picture of the senses goes, and that of the frequency stays.
    assert (before.count("<img"), after.count("<img"), after.count("application/pdf")) == (2, 1, 1)


def test_quoted_names_are_cut_in_long_legends_and_in_data_and_stay_distinct():
    long = (
        "uncharacteristically counterrevolutionary internationalist [car] was incomprehensibly old"
    )
    shares = {"sense": ["1", "2"], "name": [long, "an internationalist [car] isn't"], "share": 0.5}
    chart = sense_timeline(pd.DataFrame(shares).assign(period="1900", usages=5), word="car")
    data = htmlsafe_json_dumps({"van": ["“in Ann's old [van] & so” rose </script>"]})
    page = f'{linked_svg(chart)}<script type="application/json">{data}</script><p>0.5 [0.2, 0.7]'
    cut = without_quoted_names(without_marked_sentences(page), "en")
    soup = BeautifulSoup(cut, "html.parser")
    legend = {text.string for text in soup.select("text") if "[car]" in text.string}
    assert legend == {"internationalist [car]", "internationalist [car] (2)"}
    assert not any(word in cut for word in ("counterrev", "incomprehensibly", "isn"))
    assert json.loads(soup.script.string) == {"van": ["“old [van]” rose </script>"]}
    assert soup.p.string == "0.5 [0.2, 0.7]"


def test_a_column_that_repeats_the_sentence_is_left_out_too(usages, tmp_path):
    table = usages.assign(tokens=usages["context"].str[3:], abstract="word " * 50, author="Ann")
    Page("test", tmp_path, None, False, sentences=False).export("usages", table)
    saved = pd.read_csv(tmp_path / "tables/usages.csv")
    assert saved[["tokens", "abstract"]].isna().all(axis=None) and set(saved["author"]) == {"Ann"}
