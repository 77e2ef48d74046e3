"""Takes seeded random steps through the page's requests, on texts with awkward shapes.

No step may fail except with a message for the user, no answer may show a missing value, and every
number must open as many lines as it says.
"""

import html
import json
import random
import re
from pathlib import Path
from queue import Queue
from types import SimpleNamespace
from urllib.parse import parse_qsl

import pandas as pd
import pytest

from lscnb.annotation.splitting import checks_of
from lscnb.errors import LscnbError, muted
from lscnb.explorer import session
from lscnb.explorer.connection import LANES, Connection, as_json
from lscnb.explorer.messages import for_the_page
from lscnb.explorer.session import Session
from lscnb.study.texts import params_for

MISSING = re.compile(r"\b(nan|NaN|None|inf)\b|<NA>")
PERIODS = ["1840-1869", "1870-1899", "1900-1959"]
NAMES = ["my sense", "unclear", "unsorted", "other", "not counted", "_x", "12", "$a_b$ <i>"]
# "heron" is used once, and "otter" by one author in one period.
QUERIES = ["bank", "heron", "otter", "bank near/5 loan", "bank NEAR/100 river|coin"]


def write_texts(corpus_folder, has_authors=True):
    paths = sorted(corpus_folder.iterdir())[::2]
    table = pd.DataFrame({"year": [int(path.stem[-4:]) for path in paths]})
    table["text"] = [" ".join(path.read_text().splitlines()[:14]) for path in paths]
    table.loc[0, "text"] += " A heron by the banks. The Bankers met near the Bankers."
    table.loc[1, "text"] += "".join(f" The otter had {'a' * n} fish." for n in range(1, 8))
    table["party"] = ["Whig", "Tory"] * 5 + ["Green", ""]
    table["usages"] = ["many", "few"] * 6  # a column that is named like one of ours
    if has_authors:
        table["author"] = ["Ames", "Ames", "Bell", "Ames; Bell", "", *"CDEFGHH"]
    table.to_csv("texts.csv", index=False)


class Tab:
    """Does what the page does with a session."""

    def __init__(self, sense_encoder, query="bank", **settings):
        settings = {"language": "en", "periods": PERIODS, "model": sense_encoder} | settings
        self.session, self.query = Session(params_for("texts.csv", settings)), query
        with muted():
            self.about = self.session.open(self.session.start()["choice"])

    def ask(self, action, **arguments):
        assert action in LANES
        with muted():
            answer = as_json(self.session.answer(action, **{"query": self.query} | arguments))
        if "judged" in answer:
            self.judged = answer["judged"]
        shown = {name: part for name, part in answer.items() if name != "files"}
        assert not MISSING.search(json.dumps(shown)), (action, arguments)
        return answer

    def lines(self, filters, **more):
        return self.ask("lines", **{"filters": filters, "order": "date", "page": 0} | more)

    def assert_opens(self, number, filters):
        filters = dict(filters)
        query = filters.pop("word", self.query)
        assert self.lines(filters, query=query)["total"] == number, filters

    def check_table(self, rows):
        for cell in (cell for row in rows for cell in row if isinstance(cell, list)):
            self.assert_opens(*cell)

    def check_chart(self, chart, rng):
        points = re.findall(r'class="point" href="#usages\?([^"]*)"><g><title>(.*?)</title>', chart)
        for link, title in rng.sample(points, min(2, len(points))):
            number = re.search(r"\. (\d+) usages?|^\d+: (\d+)$", title)
            self.assert_opens(int(number[1] or number[2]), parse_qsl(html.unescape(link)))


def random_filters(tab, rng):
    columns = tab.about["columns"]
    column = rng.choice(list(columns))
    choices = {
        "near": rng.choice(["sail", "zzz", "the", "*"]),
        "period": rng.choice(PERIODS),
        "first_year": rng.choice(["1900", "2005"]),
        "sense": rng.choice(["1", "2", "9", "other", "unsorted"]),
        "word_class": "noun",
        "collocate": "loan",
        "counted": "yes",
        f"column:{column}": rng.choice(columns[column]),
    }
    return dict(rng.sample(sorted(choices.items()), rng.choice([1, 1, 2])))


def edit(tab, rng):
    word, filters = tab.session.bench.word(tab.query), random_filters(tab, rng)
    with muted():  # asking the page would draw its charts, which takes long
        names = word.senses()["name"] if len(word.occurrences) else pd.Series({"1": "gone"})
    sense, name, rows = rng.choice(list(names.index)), rng.choice([*NAMES, *names]), [*word.rows()]
    version, checks = tab.ask("history")["judged"]["version"], len(checks_of(word.judged, sense))

    def check_some():
        for line in tab.ask("checks")["lines"][:12]:
            tab.ask("check", rows=[line["row"]], sense=rng.choice([*names.index[:2], sense]))

    def count_document():
        row = rng.choice(tab.ask("documents", period="", most=3)["documents"] or [{}])
        tab.ask(
            "count_document", document=row.get("document", ""), is_counted=not row.get("isCounted")
        )

    def use_the_assistant():
        form = {"word": tab.query, "instruction": "", "language": "", "senses": "", "chat": "Mock"}
        task = tab.ask("assistant_task", query=None, form=form)["task"]
        tab.ask("assistant_answer", query=None, form=form | {"answer": answer_to(task)})

    form, is_counted = rng.choice(list(word.forms()["is_counted"].items()))
    steps = [
        lambda: tab.ask(
            "label", rows=list(map(int, rows[: rng.choice([1, 25])])), sense=rng.choice([name, ""])
        ),
        lambda: tab.ask(
            "label_all", filters=filters, sense=name, total=tab.lines(filters)["total"]
        ),
        lambda: tab.ask("add_rule", filters=filters, sense=name, never=rng.random() < 0.4),
        lambda: tab.ask("rename", sense=sense, name=name),
        lambda: tab.ask("split", sense=sense, version=version, checks=checks),
        lambda: tab.ask("count_form", form=form, is_counted=not is_counted),
        lambda: tab.ask("set_concept", concept="idea", sense=names.index[0], is_member=True),
        lambda: tab.ask("undo", redo=rng.random() < 0.3, version=version),
        lambda: tab.ask("define", text=rng.choice(["", "river", "river: a stream"])),
        lambda: tab.ask("sort_all"),
        check_some,
        count_document,
        use_the_assistant,
    ]
    rng.choice(steps)()


def answer_to(task):
    headings = re.findall(r"^# .* [0-9a-f]{6}$", task, re.MULTILINE)
    lines = "noun | a first sense | 1-9\nname | a name | 10\nunclear | unclear | 11 12"
    return "".join(f"{heading}\n{lines}\n" for heading in headings) + "END"


def check_counts(tab, rng):
    word = tab.ask("word")
    tab.assert_opens(word["total"], {})
    tab.check_chart(word["chart"], rng)
    for form, usages, is_counted in word["forms"]:
        tab.assert_opens(usages * is_counted, {"form": form})
    for text, filters in word["dominated"]:
        tab.assert_opens(int(re.search(r"supplies (\d+)", text)[1]), filters)
    for period, collocates in tab.ask("collocates")["periods"]:
        for collocate, together in collocates[:1]:
            tab.assert_opens(together, {"collocate": collocate, "period": period})


def check_senses(tab, rng):
    answer = tab.ask("senses")
    tab.check_chart(answer["chart"], rng)
    tab.assert_opens(answer["sorted"], {"counted": "yes"})
    for sense in answer["senses"]:
        counted = {} if sense["id"] == "not counted" else {"counted": "yes"}
        tab.assert_opens(sense["usages"], {"sense": sense["id"]} | counted)
    for rule in answer["rules"]:
        tab.assert_opens(rule["usages"], rule["filters"])
    tab.ask("verdict")
    for concept in tab.ask("concepts")["concepts"]:
        tab.check_chart(concept["chart"], rng)


def check_documents(tab, rng):
    answer = tab.ask("documents", period=rng.choice(["", *PERIODS]), most=3)
    tab.check_table(answer["periods"])
    for row in answer["documents"]:
        tab.assert_opens(row["usages"] * row["isCounted"], {"document": row["document"]})


def check_groups(tab, rng):
    column = rng.choice(list(tab.about["columns"]))
    answer = tab.ask("groups", column=column, pair=rng.choice([[], ["Green", "Whig"]]))
    tab.check_table(answer["table"][:4])
    for chart in answer["charts"]:
        tab.check_chart(chart, rng)


def read(tab, rng):
    for order in ["left word", "most typical", "least certain"]:
        tab.lines(random_filters(tab, rng), order=order, page=rng.choice([0, 1, 99]))


def save(tab, rng):
    what = ["table", "shares", "documents", "rates", "quotations", "report"]
    what = rng.choice([*what, "senses.svg", "frequency.svg", "concepts.svg"])
    tab.ask("pin", is_pinned=True)
    filters = random_filters(tab, rng)
    tab.ask("save", what=what, filters=filters, order="date", rows=[], wording={"y": "$_"})


@pytest.mark.parametrize("seed", range(5))
def test_no_steps_crash_and_every_number_opens_its_lines(corpus_folder, sense_encoder, seed):
    write_texts(corpus_folder, has_authors=seed % 2 == 0)
    rng, tab = random.Random(seed), Tab(sense_encoder, QUERIES[seed % len(QUERIES)])
    views = [check_counts, check_senses, check_documents, check_groups, read, save]
    steps = views + [step for view in rng.sample(views, 6) for step in (edit, edit, view)]
    refused = 0
    for step in steps:
        try:
            step(tab, rng)
        except LscnbError as error:
            assert not re.search(r"\w=|" + MISSING.pattern, for_the_page(error))
            refused += 1
    assert refused < len(steps) * 0.7


@pytest.fixture
def tab(corpus_folder, sense_encoder):
    write_texts(corpus_folder)
    return Tab(sense_encoder)


def test_an_absent_word_and_a_related_form(tab):
    assert tab.ask("word", query="zzz")["forms"] == []
    assert tab.lines({"near": "zzz"})["lines"] == []
    word = tab.ask("word")
    assert tab.ask("word", query=dict(word["related"])["bankers"])["total"] == word["total"] + 2


def test_a_word_with_nothing_counted_can_still_be_seen_and_undone(tab):
    rng, tab.query = random.Random(0), "heron"
    tab.check_chart(tab.ask("compare", others=["zzz", "otter"])["chart"], rng)
    tab.ask("senses"), tab.ask("count_form", form="heron", is_counted=False)
    check_counts(tab, rng), check_documents(tab, rng), check_groups(tab, rng)
    tab.ask("undo", redo=False, version=tab.judged["version"])
    [row] = tab.ask("documents", period="", most=3)["documents"]
    tab.ask("count_document", document=row["document"], is_counted=False)
    check_counts(tab, rng), check_documents(tab, rng), check_groups(tab, rng)
    assert tab.ask("word")["total"] == 0 and tab.ask("concepts")["concepts"] == []


def test_a_table_of_usages_has_documents_too(usages, sense_encoder):
    rng, books = random.Random(0), [f"book {number // 6}" for number in range(len(usages))]
    usages.assign(document=books, genre=["news", "verse"] * 36).to_csv("texts.csv", index=False)
    tab = Tab(sense_encoder, periods=None)
    tab.ask("count_document", document="book 0", is_counted=False)
    assert tab.ask("word")["sources"] == "in 3 documents" and tab.lines({})["total"] == 18
    check_counts(tab, rng), check_senses(tab, rng), check_groups(tab, rng)
    tab.check_table(tab.ask("documents", period="", most=9)["periods"])


def test_a_stale_page_undoes_splits_and_labels_nothing(tab, sense_encoder):
    other, total = Tab(sense_encoder), tab.ask("word")["total"]
    tab.ask("senses"), tab.ask("label", rows=[0], sense="river")
    stale = tab.judged
    other.ask("count_form", form="banks", is_counted=False)
    for action, arguments in {
        "undo": {"redo": False, "version": stale["version"]},
        "split": {"sense": "1", "checks": 0, "version": stale["version"]},
        "label_all": {"filters": {"first_year": "1800"}, "sense": "river", "total": total},
    }.items():
        with pytest.raises(LscnbError, match="Nothing was done"):
            tab.ask(action, **arguments)
    assert tab.ask("history")["judged"]["counts"] > stale["counts"]
    assert tab.judged["undo"] == "leaving out “banks”"


def test_checks_are_not_lost_or_passed_over_in_silence(tab):
    rows = [line["row"] for line in tab.ask("checks")["lines"][:2]]
    for row in rows:
        tab.ask("check", rows=[row], sense="1")
    with pytest.raises(LscnbError, match="2 usages kept the answer"):
        tab.ask("label", rows=rows, sense="2")
    assert tab.ask("senses")["senses"][0]["checks"] == 2
    with pytest.raises(LscnbError, match="Nothing was done"):
        tab.ask("split", sense="1", checks=0, version=tab.judged["version"])


def test_other_words_are_sentences_with_no_rates(tab):
    tab.ask("senses")
    answer = tab.ask("similar", sense="1", rows=[])
    assert answer["words"] and "chart" not in answer
    assert all(word != "bank" and 0 < len(lines) <= 3 for word, lines in answer["words"])


def test_a_scan_is_stopped_only_when_no_page_waits_for_it(tab, sense_encoder, monkeypatch):
    stopped = []

    def scan(params):
        return SimpleNamespace(state={}, stop=lambda: stopped.append(params.by))

    monkeypatch.setattr(session, "Scan", scan), monkeypatch.setattr(session, "_scans", {})
    other = Tab(sense_encoder)
    tab.ask("findings", query=None, by=""), other.ask("findings", query=None, by="party")
    assert stopped == []
    other.ask("findings", query=None, by="author")
    assert stopped == ["party"]


def test_the_field_metadata_names_a_table(tab, corpus_folder):
    names = sorted(path.name for path in corpus_folder.iterdir())
    table = pd.DataFrame({"file": names, "date": range(1901, 1925), "sex": ["F", "M"] * 12})
    table.to_csv("list.csv", index=False)
    choice = {"source": str(corpus_folder), "metadata": str(Path("list.csv").absolute())}
    about = tab.ask(
        "open", query=None, choice=choice | {"language": "en", "periods": "", "columns": {}}
    )
    assert about["columns"]["sex"] == ["F", "M"]


@pytest.mark.parametrize(("value", "key"), [(pd.Series([1]).any(), "answer"), (pd.NA, "error")])
def test_every_request_gets_a_reply(value, key, monkeypatch):
    replies = Queue()
    connection = Connection(params_for("sotu", {}), lambda reply: replies.put(json.dumps(reply)))
    monkeypatch.setattr(connection.session, "start", lambda: {"value": value})
    connection.receive({"action": "start", "arguments": {}, "id": "1", "slot": "start"})
    _, reply = (json.loads(replies.get(timeout=60)) for _ in range(2))
    connection.close()
    assert key in reply


def test_readers_settle_their_disagreements_from_the_page(corpus_folder, sense_encoder):
    write_texts(corpus_folder)
    tab = Tab(sense_encoder)
    rows = [line["row"] for line in tab.ask("checks")["lines"]]
    for row in rows[:3]:
        tab.ask("check", rows=[row], sense="river")
    path = tab.ask("sheet", reader="Bo")["path"]
    sheet = pd.read_csv(path, dtype=str)
    sheet.loc[:2, "sense"] = ["river", "other", "other"]
    sheet.to_csv(path, index=False)
    assert tab.ask("checks")["disputed"] == 2

    path = tab.ask("sheet", reader="")["path"]
    sheet = pd.read_csv(path, dtype=str)
    assert len(sheet) == 2
    sheet.loc[0, "sense"] = "river"
    sheet.to_csv(path, index=False)
    answer = tab.ask("checks")
    assert answer["disputed"] == 1 and "settled 1 of the other 2" in answer["agreement"]


def test_an_edit_in_the_middle_of_an_answer_does_not_break_it(
    corpus_folder, sense_encoder, monkeypatch
):
    write_texts(corpus_folder)
    tab = Tab(sense_encoder)
    word = tab.session.bench.word("bank")
    list_rules = word.rules

    def after_an_edit():
        word.add_rule("money", near="loan")
        return list_rules()

    monkeypatch.setattr(word, "rules", after_an_edit)
    [rule] = tab.ask("senses")["rules"]
    assert rule["filters"] == {"near": "loan"}
