import pandas as pd
import pytest

from lscnb import LscnbError
from lscnb.corpus.benchmark import Benchmark
from lscnb.embedding.models import resolve_model
from lscnb.errors import NotApplicable, Unavailable
from lscnb.study import inputs
from lscnb.study.params_file import load_params
from lscnb.study.session import make_study


@pytest.fixture
def collect(monkeypatch, usages, model):
    monkeypatch.setattr(inputs, "resolve_model", lambda *_: resolve_model(model))
    monkeypatch.setattr(inputs, "load_benchmark", lambda name, **_: Benchmark(name, usages))

    def run(compute, **overrides):
        study = make_study("test", load_params("paper", {"models": "bert"} | overrides))
        results = study.ledger.collect("scores", compute, by_measure=False)
        return {result.benchmark: result for result in results if result.model == "bert"}

    return run


def works(benchmark, model):
    return pd.DataFrame({"score": [len(benchmark.name)]})


def offline(benchmark, model):
    raise Unavailable("the model is out of reach")


def test_a_narrowed_or_offline_run_keeps_and_marks_earlier_results(collect):
    collect(works, benchmarks="en,no12")
    results = collect(offline, benchmarks="en,de")
    assert [results[name].status for name in ("en", "no12", "de", "sv")] == ["stored"] * 2 + [
        "not run"
    ] * 2
    assert (
        results["no12"].table["score"][0] == 4
        and results["de"].reason == "the model is out of reach"
    )


def test_a_later_run_still_says_why_a_cell_is_missing(collect):
    collect(offline, benchmarks="de")
    results = collect(works, benchmarks="en")
    assert results["de"].reason == "the model is out of reach"
    assert results["sv"].reason.startswith("not selected")


def test_strict_makes_not_run_an_error(collect):
    with pytest.raises(LscnbError, match="bert on en could not run"):
        collect(offline, benchmarks="en", strict=True)


def test_strict_allows_what_a_benchmark_has_no_data_for(collect):
    def nothing_to_do(benchmark, model):
        raise NotApplicable("it has no judgments")

    assert collect(nothing_to_do, benchmarks="en", strict=True)["en"].status == "not run"


def test_a_bug_is_never_not_run(collect):
    with pytest.raises(ZeroDivisionError):
        collect(lambda *_: 1 / 0, benchmarks="en")


def test_sentences_never_reach_the_tracked_files(usages, tmp_path):
    page = make_study("test", load_params("paper")).page
    page.table("with", usages, "Caption"), page.table("without", usages[["lemma"]], "Caption")
    assert {path.stem for path in tmp_path.glob("figures/tables/*")} == {"without"}
    assert {path.stem for path in tmp_path.glob("runs/paper/tables/*")} == {"with", "without"}


def test_stored_results_fill_the_other_cells_and_are_never_written(collect, tmp_path):
    collect(works, benchmarks="en,no12")
    files = {path: path.read_bytes() for path in tmp_path.glob("figures/**/*.json")}
    own = {"name": "own", "benchmarks": "en", "stored_results": "figures"}

    def other(benchmark, model):
        return pd.DataFrame({"score": [-1]})

    results = collect(other, **own)
    assert [results[name].status for name in ("en", "no12", "de")] == [
        "computed",
        "stored",
        "not run",
    ]
    assert [results[name].table["score"][0] for name in ("en", "no12")] == [-1, 4]
    assert files == {path: path.read_bytes() for path in tmp_path.glob("figures/**/*.json")}

    results = collect(other, **own | {"name": "more", "benchmarks": "en,de"}, stored_kinds="scores")
    assert [(results[n].status, results[n].table["score"][0]) for n in ("en", "de")] == [
        ("stored", 2),
        ("computed", -1),
    ]


def test_a_folder_without_stored_results_is_refused():
    with pytest.raises(LscnbError, match="nowhere has no store of results"):
        load_params("quick", {"stored_results": "nowhere"})
