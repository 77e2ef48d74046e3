"""After any steps, all that is shown or saved of a word follows from its table, by a recount."""

import random
import shutil
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

from lscnb.annotation.provenance import by_document
from lscnb.errors import LscnbError, muted
from lscnb.explorer import exports
from lscnb.explorer.word_requests import WordRequests
from lscnb.report.findings import export_findings
from lscnb.report.page import Page
from lscnb.workbench import open_workbench

PERIODS = ["1840-1899", "1900-1959"]
NO_SENSE = {"other", "unsorted", "cannot tell", "not counted"}


@pytest.fixture
def open_bench(corpus_folder, sense_encoder):
    """A third of the letters write "banks", so that there is a form to leave out."""
    shutil.copytree(corpus_folder, "letters")
    for path in sorted(Path("letters").iterdir())[::3]:
        path.write_text(path.read_text().replace("bank", "banks"))
    settings = {"periods": PERIODS, "model": sense_encoder, "language": "en", "candidates": 4}
    return lambda: open_workbench("letters", "study", **settings)


def take_a_step(word, rng, number):
    names = list(word.judged.senses.names.values())
    sense, rows = rng.choice(names), list(word.rows())
    filters = rng.choice([{"near": "sail"}, {"near": "coin"}, {"last_year": 1860}])
    steps = {
        "label": lambda: word.label(rng.sample(rows, 3), rng.choice([sense, "not counted"])),
        "rule": lambda: word.add_rule(rng.choice([sense, f"ruled {number}"]), **filters),
        "never": lambda: word.add_rule(sense, never=True, **filters),
        "rename": lambda: word.rename(sense, f"name {number}"),
        "merge": lambda: word.rename(sense, names[-1]),
        "split": lambda: word.split(sense),
        "check": lambda: word.check(int(word.check_sample().query("answer == ''").index[0]), sense),
        "form": lambda: word.count_form("banks", not word.forms()["is_counted"]["banks"]),
        "document": lambda: word.count_document(
            rng.choice(by_document(word).index[:3]), number == 8
        ),
        "undo": word.undo,
    }
    steps[name := "document" if number == 4 else rng.choice(list(steps))]()
    return name


def recount(word):
    """Count each sense in each period, with nothing but a loop."""
    columns = ["period", "sense", "is_sampled", "is_reprint"]
    return Counter(
        (period, sense)
        for period, sense, is_sampled, is_reprint in word.table()[columns].to_numpy()
        if is_sampled and not is_reprint and sense != "not counted"
    )


def tallies(table, name="name"):
    return Counter({(row["period"], row[name]): row["usages"] for _, row in table.iterrows()})


def check_the_verdict(verdict, counts):
    def share(sense, period):
        return counts[period, sense] / sum(n for (of, _), n in counts.items() if of == period)

    moves = [
        abs(share(s, PERIODS[1]) - share(s, PERIODS[0])) for _, s in counts if s not in NO_SENSE
    ]
    assert verdict["verdict"] != "changed" or max(moves) >= 0.2 - 1e-9
    assert not NO_SENSE & {verdict["from"], verdict["to"]}
    for name, before, after in (("to", "before", "after"), ("from", "from_before", "from_after")):
        if verdict[name]:
            expected = [share(verdict[name], period) for period in PERIODS]
            assert verdict[[before, after]].tolist() == pytest.approx(expected)


def check_the_page(bench, word, counts):
    page = WordRequests(bench, word, Path("study"))
    assert tallies(word.shares()) == counts
    for sense in page.senses()["senses"]:
        lines = page.lines({"sense": sense["id"], "counted": "yes"}, "date", 0)
        assert lines["total"] == sum(counts[period, sense["name"]] for period in PERIODS)
        assert sense["usages"] == lines["total"] or sense["id"] == "not counted"
        assert {line["sense"] for line in lines["lines"]} <= {sense["id"]}
    saved = pd.read_excel(exports.save_shares(Path("study"), word), engine="calamine")
    assert tallies(saved, "sense") == counts
    left_out = by_document(word).query("not is_counted").index
    assert not word.table()["document"].isin(left_out).any()
    assert word.forms().query("is_counted")["usages"].sum() == len(word.rows())


def check_the_files(bench, word, counts):
    page = Page("test", Path("out"), None, strict=False, sentences=True)
    export_findings(page, bench.discover(), charts=0)
    read = {
        name: pd.read_csv(f"out/tables/{name}.csv", keep_default_na=False).query("lemma == 'bank'")
        for name in ("verdicts", "senses", "occurrences", "per-million")
    }
    assert tallies(read["senses"]) == counts
    assert read["occurrences"][PERIODS].to_numpy().sum() == len(word.rows())
    rates = word.occurrences.by_period()["per million"].tolist()
    assert read["per-million"].iloc[0][PERIODS].tolist() == pytest.approx(rates, rel=1e-4)
    said = ["verdict", "from", "to", "when", "reason", "occurrences"]
    assert read["verdicts"].iloc[0][said].tolist() == word.verdict()[said].tolist()


@pytest.mark.parametrize("seed", range(3))
def test_every_view_follows_from_the_table(open_bench, seed):
    rng, bench = random.Random(seed), open_bench()
    with muted():
        for number in range(9):
            word = bench.word("bank")
            before = word.table()["sense_id"], word.verdict()[["verdict", "p"]]
            try:
                step = take_a_step(word, rng, number)
            except LscnbError:  # nothing to undo, or too little to split
                continue
            if step == "rename":
                assert word.table()["sense_id"].equals(before[0])
                assert word.verdict()[["verdict", "p"]].equals(before[1])
            counts = recount(word)
            check_the_verdict(word.verdict(), counts)
            check_the_page(bench, word, counts)
            check_the_files(bench, word, counts)
            if number % 3 == 2:
                reopened = (bench := open_bench()).word("bank")
                assert reopened.table()["sense"].equals(word.table()["sense"])
                assert reopened.verdict().equals(word.verdict())
