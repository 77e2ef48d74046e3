"""The stand-in for a language model knows a usage's sense by the words around it."""

import json
import re
import sys
from pathlib import Path

import pytest

from lscnb.annotation.trial import known_usages, try_assistant
from lscnb.cli import main
from lscnb.errors import LscnbError, LscnbWarning
from lscnb.report.article import describe_method
from lscnb.senses.task import quoted
from lscnb.settings import Settings
from lscnb.workbench import Endpoint, open_workbench

KEY = "sk-made-up-for-this-test"
WATER, MONEY = (
    "river|boat|fish|shore|stream|wave|sail|deep",
    "loan|cash|debt|coin|price|fund|tax|rich",
)


def sense_of(usage):
    if re.search(WATER, usage, re.I):
        return "noun | edge of a river"
    return "noun | lender of money" if re.search(MONEY, usage, re.I) else "unclear | no clue"


def answer_to(task, sense_of=sense_of):
    lines = []
    for heading, part in re.findall(r"(?m)^(# .* [0-9a-f]{6})\n((?:.+\n)+)", task):
        lines.append(heading)
        lines += [f"{sense_of(usage)} | {n}" for n, usage in re.findall(r"(?m)^(\d+)\. (.*)", part)]
    return "\n".join([*lines, "END"])


@pytest.fixture
def bank(open_bank):
    return open_bank()


@pytest.fixture
def model_server(server, monkeypatch):
    """Set `reply` to a function from a task to an answer, or to a status."""

    def answer(request):
        body = json.loads(request.rfile.read(int(request.headers["Content-Length"])))
        server.tasks.append(task := body["messages"][0]["content"])
        if isinstance(reply := server.reply(task), int):
            return request.reply(json.dumps({"error": KEY}).encode(), reply)
        return request.reply(json.dumps({"choices": [{"message": {"content": reply}}]}).encode())

    for name in ("LSCNB_LLM_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, KEY)
    server.answer, server.reply, server.tasks = answer, answer_to, []
    return server


def ask(bank, server, consent=bool, max_calls=100, **brief):
    endpoint = Endpoint(server.url, "big", max_calls, retries=0)
    bank.bench.ask_assistant(["bank"], endpoint, consent, **{"usages": 120} | brief)


def read(word):
    return word.table().query("decided_by == 'assistant'")


def test_a_pasted_answer_gives_the_senses_the_verdict_and_the_methods(bank):
    task = bank.bench.task(["bank"], usages=200)
    listed = re.findall(r"(?m)^\d+\. (.*)", task)
    assert not re.search(r"1[89]\d\d|letter", task)
    assert {sense_of(usage) for usage in listed[:20]} >= {sense_of("river"), sense_of("loan")}
    assert bank.bench.take_answer(answer_to(task), "Big 5") == {"bank": 200}
    verdict = bank.verdict()
    assert verdict[["from", "to", "year"]].tolist() == ["edge of a river", "lender of money", 1900]
    assert len(read(bank)) == verdict["sampled"] == 200
    assert "(Big 5) read 200 usages of bank" in (method := describe_method([bank])[0])
    assert "model-labelled" in method and "has not been checked" in method and not bank.agreement()
    rest = bank.sorted().query("decided_by == 'model'")
    assert ((rest["sense"] == "lender of money") == (rest["year"] >= 1900)).mean() > 0.95
    assert bank.undo() == "Big 5's reading of 200 usages" and read(bank).empty


def test_the_scholar_overrules_it_and_its_disagreements_are_offered_first(bank):
    task = bank.bench.task(["bank"], usages=120, senses=["Ufer"])
    assert "Sense S1: Ufer" in task
    odd = re.search(r"(?m)^1\. (.*)", task)[1]

    def slipping(usage):
        return "S1" if bool(re.search(WATER, usage, re.I)) != (usage == odd) else "noun | money"

    bank.bench.take_answer(answer_to(task, slipping))
    assert odd in quoted(bank.usages(bank.rows(order="least certain")[:2]))
    bank.add_rule("money", never=True, first_year=1950)
    bank.label([row := read(bank).query("sense == 'Ufer'").index[0]], "money")
    assert "money" not in set(bank.table().query("year >= 1950")["sense"])
    barred = bank.table().query("year >= 1950 and assistant != ''")
    barred = barred[~barred["context"].str.contains(WATER, case=False)]
    assert set(barred["sense"]) == {"unsorted"}
    assert bank.table().loc[row, ["sense", "decided_by"]].tolist() == ["money", "label"]


def test_an_answer_lands_only_on_its_own_task_and_skipped_usages_are_listed_again(bank):
    answer = answer_to(bank.bench.task(["bank", "stock"], usages=120))
    with pytest.raises(LscnbError, match="no answer to a task"):
        bank.bench.take_answer(re.sub(r"[0-9a-f]{6}\n", "abcdef\n", answer))
    cut_off = "\n".join([*answer.split("\n")[:101], "END"])
    with (
        pytest.warns(LscnbWarning, match="also had stock"),
        pytest.warns(LscnbWarning, match="no single sense to 20 usages of bank"),
    ):
        assert bank.bench.take_answer(cut_off) == {"bank": 100}
    assert (bank.table()["sense"] == "unsorted").sum() >= 20
    assert (bank.table()["assistant"] != "").sum() == 100
    assert len(re.findall(r"(?m)^\d+\. ", bank.bench.task(["bank"], usages=120))) == 20


def test_names_leave_the_counts_and_a_definition_is_only_a_name(bank):
    task = bank.bench.task(["bank"], usages=120)
    senses = {"sail": "name | a name", "loan": "noun | other", "river": "verb | =SUM(A1) <b>x"}

    def odd(usage):
        return next(
            (said for clue, said in senses.items() if clue in usage), "noun | =SUM(A1) <b>x"
        )

    bank.bench.take_answer(answer_to(task, odd))
    sizes = bank.senses().set_index("name")["usages"]
    assert sizes["not counted"] == task.count("sail") - sum(
        max(0, line.count("sail") - 1) for line in task.splitlines()
    )
    assert bank.shares()["usages"].sum() == 120 - sizes["not counted"] and sizes["other"] == 0
    assert len([name for name in sizes.index if name.startswith("=SUM(A1) <b>x")]) == 2


def test_nothing_is_sent_without_consent_or_past_the_cap(bank, model_server):
    notices = []
    with pytest.raises(LscnbError, match="Nothing was sent to 127.0.0.1"):
        ask(bank, model_server, notices.append)
    with pytest.raises(LscnbError, match="needs 3 calls, and llm_max_calls is 2"):
        ask(bank, model_server, max_calls=2)
    assert model_server.requests == []
    assert re.search(r"120 usages of bank to 127.0.0.1.* about [\d,]+ tokens", notices[0])


def test_batches_build_on_each_other_and_nothing_is_paid_for_twice(bank, model_server):
    ask(bank, model_server)
    assert len(read(bank)) == 120 and len(model_server.tasks) == 3
    assert "Sense S" not in model_server.tasks[0] and "edge of a river" in model_server.tasks[1]
    ask(bank, model_server), bank.undo(), ask(bank, model_server)
    assert len(read(bank)) == 120 and len(model_server.tasks) == 3
    sent = [name.lower() for name, value in model_server.requests[0][2].items() if KEY in value]
    assert sent == ["authorization"]
    assert not any(
        KEY.encode() in path.read_bytes() for path in Path().rglob("*") if path.is_file()
    )


@pytest.mark.parametrize("is_silent", [True, False])
def test_the_batch_shrinks_to_a_small_context(bank, model_server, is_silent):
    def reply(task):
        if len(task) <= 2400:
            return answer_to(task)
        return answer_to(task[-600:]) if is_silent else 400

    model_server.reply = reply
    ask(bank, model_server)
    assert len(read(bank)) == 120


@pytest.mark.parametrize(
    ("failure", "message"), [(500, "gave no answer"), (401, "key .* was refused"), (429, "429")]
)
def test_a_server_that_fails_leaves_the_answers_so_far(bank, model_server, failure, message):
    model_server.reply = lambda task: answer_to(task) if len(model_server.tasks) < 2 else failure
    with pytest.raises(LscnbError, match=f"{message}.* 40 of 120 usages are kept") as caught:
        ask(bank, model_server)
    assert len(read(bank)) == 40 and KEY not in str(caught.value)


def test_a_model_that_refuses_and_a_dead_server_change_nothing(bank, model_server):
    model_server.reply = lambda task: "I cannot help with that."
    with pytest.raises(LscnbError, match="does not answer in the form"):
        ask(bank, model_server)
    model_server.stop()
    with pytest.raises(LscnbError, match="cannot be reached"):
        ask(bank, model_server, instruction="be brief")
    assert len(model_server.tasks) == 4 and not bank.judged.has_senses


def test_the_trial_tells_a_good_model_from_a_useless_one(model_server, sense_encoder):
    known, settings = known_usages(), Settings(model=sense_encoder)
    senses = dict(zip(quoted(known), "noun | " + known["sense"], strict=True))
    model_server.reply = lambda task: answer_to(task, senses.get)
    said = try_assistant(Endpoint(model_server.url, "good"), settings)
    assert "36 of 36" in said and "at 1.00" in said and "did better" in said
    model_server.reply = lambda task: answer_to(task, lambda _: "noun | a thing")
    assert "known ones at 0.00" in try_assistant(Endpoint(model_server.url, "weak"), settings)


def test_discover_asks_first_and_confirms_a_change_on_fresh_usages(
    corpus_folder, sense_encoder, model_server, monkeypatch, capsys
):
    def discover(*more):
        options = ["--model", sense_encoder, "--llm-url", model_server.url, "--llm-model", "big"]
        options += ["--set", "candidates=3", "--set", "word_pages=1", "--language", "en"]
        monkeypatch.setattr(sys, "argv", ["lscnb", "discover", str(corpus_folder), *options, *more])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code

    monkeypatch.setattr("warnings.showwarning", print)
    assert "add --send" in discover() and model_server.tasks == []
    assert discover("--send") == 0
    assert "lender of money" in capsys.readouterr().out
    assert sum("\n# bank " in task for task in model_server.tasks) == 3 + 5  # 120, and 168 more
    assert "A language model (big) read" in Path("runs/letters/report.html").read_text("utf-8")


def test_pasted_findings_are_confirmed_on_fresh_usages_once(corpus_folder, sense_encoder, tmp_path):
    settings = {"model": sense_encoder, "language": "en", "candidates": 3}
    bench, read_of_bank = open_workbench(corpus_folder, tmp_path / "work", **settings), []
    while (chosen := bench.next_to_read(bench.discover(), 200, 4))[0]:
        words, usages = chosen
        settled = bench.take_answer(answer_to(bench.task(words, usages=usages)))
        read_of_bank += [settled["bank"]] if "bank" in settled else []
    assert read_of_bank == [120, 80]


def test_a_further_task_lists_the_usages_that_are_left(bank):
    sizes = []
    for _ in range(2):
        usages = bank.bench.next_size("bank", 200)
        sizes += bank.bench.take_answer(
            answer_to(bank.bench.task(["bank"], usages=usages))
        ).values()
    assert sizes == [200, len(bank.occurrences) - 200]
