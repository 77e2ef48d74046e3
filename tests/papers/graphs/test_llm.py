import json
import threading
import time
import traceback

import pandas as pd
import pytest

from lscnb.chat import Endpoint
from lscnb.errors import InputWarning, Unavailable
from lscnb.papers.graphs.llm import llm_annotator, read_answer

JSON = {"Content-Type": "application/json"}
KEY = "sk-made-up-for-this-test"


def say(request, text, finish="stop"):
    choice = {"message": {"content": text}, "finish_reason": finish}
    request.reply(json.dumps({"choices": [choice]}).encode(), headers=JSON)


@pytest.fixture
def ask(server, usages, monkeypatch):
    monkeypatch.setenv("LSCNB_LLM_KEY", KEY)

    def judge(pairs, **options):
        later = [f"2000-{number}" for number in range(pairs)]
        table = pd.DataFrame({"lemma": "bank", "identifier1": "1850-0", "identifier2": later})
        return llm_annotator(usages, Endpoint(server.url, "small", **options))(table).tolist()

    return judge


@pytest.mark.parametrize(
    ("answer", "rating"),
    [
        ("Same", 4),
        ("**Related**. They are not the same.", 3),
        ("The meanings are linked.", 2),
        ("They are not the same but distinct", 1),
        ("They are unrelated.", None),
        ("It isn't the same.", None),
        ("Same or Related", None),
        ("", None),
    ],
)
def test_reading_answers(answer, rating):
    assert read_answer(answer) == rating


def test_the_prompt_and_paying_once(ask, server, usages, capsys):
    bodies = []

    def answer(request):
        bodies.append(json.loads(request.rfile.read(int(request.headers["Content-Length"]))))
        say(request, "Linked")

    server.answer = answer
    assert ask(1) == [2] and ask(3) == [2, 2, 2] and len(bodies) == 3
    assert "2 calls to make, 1 cached" in capsys.readouterr().err
    sentences = f"Sentence 1: {usages['context'][0]}\nSentence 2: {usages['context'][12]}"
    assert bodies[0]["messages"][1]["content"].endswith(sentences) and bodies[0]["temperature"] == 0
    assert {name.lower(): v for name, v in server.requests[0][2].items()}[
        "authorization"
    ] == f"Bearer {KEY}"


def test_the_cap_stops_a_run_before_its_first_call(ask, server):
    with pytest.raises(Unavailable, match="needs 3 calls, and llm_max_calls is 2"):
        ask(3, max_calls=2)
    assert server.requests == []


def test_concurrency_is_bounded(ask, server):
    slots, crowded = threading.Semaphore(2), []

    def answer(request):
        crowded.append(not slots.acquire(blocking=False))
        time.sleep(0.03)
        slots.release()
        say(request, "Same")

    server.answer = answer
    ask(8, concurrency=2)
    assert crowded == [False] * 8


def test_a_rate_limit_is_waited_out(ask, server):
    times = []

    def answer(request):
        times.append(time.monotonic())
        say(request, "Same") if len(times) > 1 else request.reply(b"{}", 429, {"Retry-After": 1})

    server.answer = answer
    assert ask(1) == [4] and times[1] - times[0] >= 1


def test_a_failure_keeps_the_answers_so_far(ask, server):
    server.answer = lambda r: say(r, "Same") if len(server.requests) <= 2 else r.reply(b"{}", 500)
    with pytest.raises(Unavailable, match="gave no answer"):
        ask(5, concurrency=1, retries=0)
    server.answer = lambda request: say(request, "Distinct")
    assert ask(5) == [4, 4, 1, 1, 1]


def test_unreadable_answers_are_counted(ask, server):
    server.answer = lambda request: say(request, None)
    with pytest.warns(InputWarning, match="2 of 2 answers could not be read"):
        assert ask(2) == [2.5, 2.5]


@pytest.mark.parametrize("status", [400, 401])
def test_the_key_is_in_no_error(ask, server, status):
    server.answer = lambda request: request.reply(json.dumps({"error": KEY}).encode(), status, JSON)
    with pytest.raises(Unavailable) as caught:
        ask(1)
    assert KEY not in "".join(traceback.format_exception(caught.value))


def test_openais_key_goes_only_to_openai(monkeypatch):
    monkeypatch.delenv("LSCNB_LLM_KEY", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert Endpoint("http://127.0.0.1/v1", "m").key() == ""
    assert Endpoint("https://api.openai.com/v1", "m").key() == KEY


def test_a_reasoning_model_is_asked_without_what_it_refuses(ask, server):
    def answer(request):
        body = json.loads(request.rfile.read(int(request.headers["Content-Length"])))
        if refused := sorted(body.keys() & {"max_tokens", "temperature"}):
            request.reply(json.dumps({"error": {"param": refused[0]}}).encode(), 400, JSON)
        else:
            say(request, "Linked")

    server.answer = answer
    assert ask(1) == [2]


def test_an_answer_that_was_cut_off_is_neither_read_nor_cached(ask, server):
    server.answer = lambda request: say(request, "One might say Same, but", "length")
    with pytest.warns(InputWarning, match="1 of 1 answer could not be read"):
        assert ask(1) == [2.5]
    server.answer = lambda request: say(request, "Distinct")
    assert ask(1) == [1]
