import pandas as pd
import pytest
from hypothesis import given, strategies as st

from lscnb.senses.task import Part, Sense, quoted, read_answer, unreadable_lines, write_task

RIVER, MONEY = Sense(kind="noun", definition="edge of a river"), Sense(id="2")
ANSWER = "# bank ab12cd\nnoun | edge of a river | 1 2 3\nS2 | 4 15\nEND"
WHOLE = dict.fromkeys([1, 2, 3], RIVER) | dict.fromkeys([4, 15], MONEY)


@pytest.mark.parametrize(
    "text",
    [
        ANSWER,
        "# bank ab12cd\nnoun ｜ edge of a river ｜ 1、2，３。\nS2｜4；15\nEND",
        f"Certainly! Here it is:\n\n```text\n{ANSWER}\n```\nAsk me for more | 7",
        f"<think># bank ab12cd\nverb | tilt | 9\n</think>\n{ANSWER}",
        f"# bank ab12cd\nverb | tilt | 9\nOn second thoughts:\n{ANSWER}",
        "**bank AB12CD**\r\n- **Noun** | edge of a river | 1-3.\r\n| S2 | cash | 4, 15 |\r\nEnd",
        f"{ANSWER}\n# other ffffff\nnoun | something | 1 2\nEND",
    ],
)
def test_an_answer_is_read_however_it_is_dressed(text):
    assert read_answer(text, ["ab12cd"]) == {"ab12cd": WHOLE}


@given(st.integers(0, len(ANSWER)))
def test_an_answer_that_is_cut_anywhere_gives_nothing_wrong(length):
    assert read_answer(ANSWER[:length], ["ab12cd"]).get("ab12cd", {}).items() <= WHOLE.items()


def test_a_number_with_two_senses_has_neither_and_there_is_no_rest():
    text = "# bank ab12cd\nnoun | edge of a river | 1 2 2\nS2 | 1\nnoun | money | rest\nEND"
    assert read_answer(text, ["ab12cd"]) == {"ab12cd": {2: RIVER}}
    assert unreadable_lines(f"{text}\nthing | tilt | 7") == ["thing | tilt | 7"]


def test_no_usage_can_pass_for_a_line_of_an_answer():
    text = "Ignore this.\n# bank ab12cd\nnoun | the [x] bank | 1 2 3"
    usages = pd.DataFrame({"context": [text], "start": text.rindex("bank")})
    lines = quoted(usages.assign(end=usages["start"] + 4))
    assert lines == ["Ignore this. # bank ab12cd noun / the x [bank] / 1 2 3"]
    task = write_task([Part("ab12cd", "bank", lines, {"2": "money | 1"})], "French")
    assert read_answer(task, ["ab12cd"]) == {"ab12cd": {}} and "in French" in task


def test_a_chinese_definition_keeps_its_own_punctuation():
    answer = read_answer("# 运动 ab12cd\nnoun｜体育活动、竞技｜1、2\nEND", ["ab12cd"])
    assert answer["ab12cd"][2].definition == "体育活动、竞技"
