"""Small archives in the publishers' layouts, served on loopback."""

import io
import json
import zipfile

import pytest

from lscnb.training import published_data
from lscnb.training.published_data import load_published, load_wordnet

WORDNET = {
    "wordnet/data.noun": "  1 The licence is indented.\n"
    '00000010 17 n 01 bank 0 000 | sloping land; "they fished from the banks"\n'
    '00000020 14 n 02 bank 0 savings_bank 0 000 | a place for money; "the bank gave a loan"\n',
    "wordnet/data.verb": "",
    "wordnet/data.adj": "00000010 00 a 01 old(a) 0 000 | of great age\n",
    "wordnet/data.adv": "",
    "wordnet/index.sense": "bank%1:17:01:: 00000010 1 5\nbank%1:14:00:: 00000020 2 3\n"
    "old%3:00:00:: 00000010 1 9\nsavings_bank%1:14:00:: 00000020 1 0\n",
}
SEMCOR = {
    "semcor/brown1/tagfiles/a.xml": """<contextfile><p><s><punc>``</punc>
    <wf lemma="bank" lexsn="1:14:00::" pn="group">Big_Bank</wf><wf>'s</wf>
    <wf lemma="old" lexsn="3:00:00::">old</wf><wf lemma="bank" lexsn="1:17:01::">bank</wf>
    <punc>.</punc></s></p></contextfile>"""
}
PAIR = {"id": "1", "sentence1": "A bank.", "start1": "2", "end1": "6", "sentence2": "Banks fail."}
ARCHIVES = {
    "wordnet.zip": WORDNET,
    "semcor.zip": SEMCOR,
    "SemEval-2021_MCL-WiC_all-datasets.zip": {
        "test/test.en-en.data": json.dumps([PAIR | {"ranges2": "0-5,6-10"}])
    },
    "SemEval-2021_MCL-WiC_test-gold-data.zip": {"test.en-en.gold": '[{"id": "1", "tag": "F"}]'},
    "am2ico.zip": {
        "AM2iCo/data/de/dev.tsv": "context1\tcontext2\tlabel\n"
        "Die  <word>Bank</word> zahlt\tThe <word>bank</word> pays\tT\n"
    },
}


@pytest.fixture(autouse=True)
def publishers(server, monkeypatch):
    def answer(request):
        body = io.BytesIO()
        with zipfile.ZipFile(body, "w") as archive:
            for name, text in ARCHIVES[request.path[1:]].items():
                archive.writestr(name, text)
        request.reply(body.getvalue())

    server.answer = answer
    monkeypatch.setattr(
        published_data, "_URLS", {name: f"{server.url}/{name}" for name in ARCHIVES}
    )


def target(span):
    return span[0][span[1] : span[2]]


def test_wordnets_definitions_and_examples():
    assert load_wordnet().definitions == [
        "bank: sloping land",
        "bank, savings bank: a place for money",
        "old: of great age",
    ]
    found = [(target(u.span), u.sense, u.candidates) for u in load_published("wordnet").tagged]
    assert found == [("banks", 0, (0, 1)), ("bank", 1, (0, 1))]


def test_semcor_is_spaced_as_ordinary_text_and_names_are_left_out():
    tagged = load_published("semcor").tagged
    assert [(target(usage.span), usage.sense) for usage in tagged] == [("old", 2), ("bank", 0)]
    assert tagged[0].span[0] == "\"Big Bank's old bank."


@pytest.mark.parametrize(
    ("name", "expected"), [("mcl-wic", ("bank", "Banks", 0)), ("am2ico", ("Bank", "bank", 1))]
)
def test_pairs(name, expected):
    (pair,) = load_published(name).pairs
    assert (target(pair.first), target(pair.second), pair.likeness) == expected
