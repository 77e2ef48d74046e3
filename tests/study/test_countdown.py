from lscnb.study.countdown import Countdown, start_countdown
from lscnb.study.params import check_params


def test_the_time_left_follows_the_plan_and_then_the_pace():
    clock = iter([0, 0, 360]).__next__
    countdown = Countdown({"first": 120, "second": 240}, clock)
    assert countdown.before("first") == ", about 6 min left"
    assert countdown.before("second") == ", about 8 min left"  # at half the planned pace


def test_work_that_was_skipped_does_not_make_the_other_notebooks_instant():
    countdown = Countdown({"skipped": 36_000, "second": 15, "third": 15}, iter([0, 5]).__next__)
    assert countdown.before("second") == ", about 30 s left"


def test_embedding_counts_toward_the_first_notebook_that_needs_it(small_params):
    names = ["workbench", "graded-change", "annotators"]
    estimates = start_countdown(check_params(small_params, "test"), names).estimates
    assert estimates["graded-change"] > estimates["annotators"] == estimates["workbench"]
