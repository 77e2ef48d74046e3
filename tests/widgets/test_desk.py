"""The explorer's requests, without a browser."""

from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup

from lscnb.errors import LscnbError, muted
from lscnb.study.params import Params
from lscnb.widgets.corpus_explorer import exports
from lscnb.widgets.corpus_explorer.desk import Desk


@pytest.fixture
def desk(corpus_folder, sense_encoder):
    params = Params(corpus=str(corpus_folder), models=[sense_encoder], period_years=60, out="work")
    desk = Desk(params, lambda message: None, scans=False)
    with muted():
        desk.open({})
        yield desk


def sheets():
    return {path.name: path.read_bytes() for path in Path("work").glob("*.csv")}


def senses_of(desk):
    return [sense["name"] for sense in desk.senses("bank", everything=True)["senses"]]


def test_edits_are_undone_in_turn(desk):
    early, late, *_ = senses_of(desk)
    edits = [
        lambda: desk.rename("bank", early, "first"),
        lambda: desk.label("bank", [0, 1], "third"),
        lambda: desk.split("bank", late),
        lambda: desk.rename("bank", "third", "first"),
    ]
    states = []
    for edit in edits:
        states.append((sheets(), senses_of(desk)))
        edit()
        assert senses_of(desk) != states[-1][1]
    for state in reversed(states):
        desk.undo()
        assert (sheets(), senses_of(desk)) == state
    with pytest.raises(LscnbError, match="nothing to undo"):
        desk.undo()


def test_checks_are_undone_though_the_page_asks_for_the_sample_after_each(desk):
    def answers():
        return [line["label"] for line in desk.checks("bank")["lines"][:2]]

    for line in desk.checks("bank")["lines"][:2]:
        desk.check("bank", [line["row"]], "other")
        answers()
    for expected in (["other", ""], ["", ""]):
        assert desk.undo() == {"what": "a check", "endsChecking": False}
        assert answers() == expected
    assert desk.undo()["endsChecking"]
    assert sheets() == {}


def test_a_sheet_that_was_edited_elsewhere_is_left_alone(desk):
    senses_of(desk)
    desk.label("bank", [0], "third")
    sheet = Path("work/labels.csv")
    sheet.write_bytes(sheet.read_bytes().replace(b"third", b"shore"))
    edited = sheets()
    with pytest.raises(LscnbError, match="changed elsewhere"):
        desk.undo()
    assert sheets() == edited


def test_a_report_quotes_a_sense_that_has_only_doubtful_usages_and_says_so(desk):
    early, late, *_ = senses_of(desk)
    lookup = desk._lookup("bank")
    lookup.sorted["confidence"] = np.where(lookup.sorted["sense"] == early, 0.6, 0.9)
    report = exports.save_report(Path("work"), [lookup]).read_text("utf-8")
    doubtful, sure, *_ = BeautifulSoup(report, "lxml").select(".card p.sense")
    assert [doubtful.text, sure.text] == [early, late]
    note, quotation = doubtful.find_next_siblings(limit=2)
    assert "doubtful" in note.text
    assert quotation.name == sure.find_next_sibling().name == "blockquote"
