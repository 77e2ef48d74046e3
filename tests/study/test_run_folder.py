"""The notebooks are stood in for by a function that writes a table for each word.

The words are given as `group_by`, which makes no run narrower than another.
"""

import json
import tempfile
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

from lscnb import LscnbError
from lscnb.report.run_report import write_report
from lscnb.study import run
from lscnb.study.params import Params
from lscnb.study.run_folder import apart_from_other_runs, running
from lscnb.study.session import make_study

EXECUTE = run._execute
NOTEBOOKS = [Path("01-first.ipynb"), Path("07-own-corpus.ipynb")]


@pytest.fixture(autouse=True)
def quick_notebooks(monkeypatch):
    def execute(notebook, params):
        study = make_study(notebook.stem[3:], params)
        study.inputs.used("texts", Path("data").read_text() if Path("data").exists() else "")
        for word in params.group_by:
            study.page.export(f"{notebook.stem}-{word}", pd.DataFrame({"seed": [params.seed]}))
            if word == "saves":
                (
                    Path("out/tables").mkdir(exist_ok=True),
                    Path("out/tables/saved.csv").write_text("mine"),
                )
            if word == "fails":
                raise LscnbError("It failed.")
        html = '<p class="sentence">A secret.</p>'
        cell = nbformat.v4.new_code_cell(
            outputs=[nbformat.v4.new_output("display_data", {"text/html": html})], id="only"
        )
        nbformat.write(nbformat.v4.new_notebook(cells=[cell]), params.folder / notebook.name)

    monkeypatch.setattr(run, "_execute", execute)


def run_with(notebooks=NOTEBOOKS, **values):
    return run.run_notebooks(Params.checked({"out": "out"} | values, "test"), notebooks)


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    undated = (path for path in files if path.name != "manifest.json" and path.name[0] != ".")
    undated = (path for path in undated if "unfinished" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in undated}


RUNS = st.fixed_dictionaries(
    {
        "group_by": st.lists(st.sampled_from(["car", "wire", "Car", "fails"]), unique=True),
        "seed": st.integers(0, 1),
        "report_sentences": st.booleans(),
    }
)


@settings(max_examples=25)
@given(st.lists(RUNS, min_size=2, max_size=4))
def test_any_sequence_of_runs_leaves_what_the_last_finished_one_alone_would(runs):
    together, alone = tempfile.mkdtemp(dir="."), tempfile.mkdtemp(dir=".")
    finished = [values for values in runs if "fails" not in values["group_by"]]
    for folder, values in [*((together, v) for v in runs), *((alone, v) for v in finished[-1:])]:
        try:
            run_with(out=folder, **values)
        except LscnbError:
            assert "fails" in values["group_by"]
    assert contents(together) == contents(alone)


def test_the_users_own_files_stay():
    run_with(group_by=["car"])
    for name in ("labels.csv", "sense-names.csv", "tables/mine.csv", "verdicts.csv", "results.csv"):
        Path("out", name).write_text("mine")
    run_with(group_by=["wire"])
    assert sum(content == b"mine" for content in contents("out").values()) == 5


def test_a_file_that_is_saved_during_a_run_stays_and_an_edited_output_is_kept():
    run_with(group_by=["car", "saves"])
    Path("out/tables/01-first-car.csv").write_text("my notes")
    run_with(group_by=["wire"])
    assert Path("out/tables/saved.csv").read_text() == "mine"
    assert [path.read_text() for path in Path("out/kept").iterdir()] == ["my notes"]


def test_the_users_own_verdicts_are_kept_when_a_notebook_lists_its_own():
    run_with()
    Path("out/verdicts.csv").write_text("mine")
    study = make_study("validation", Params.checked({"out": "out"}, "test"))
    study.ledger.list_verdicts(pd.DataFrame({"lemma": ["car"]}))
    assert [path.read_text() for path in Path("out/kept").iterdir()] == ["mine"]


def test_a_notebook_that_is_cut_short_gets_a_message(monkeypatch):
    run_with()
    Path("out/01-first.ipynb").write_text('{"cells": [')
    with pytest.raises(LscnbError, match="01-first.ipynb is missing or cut short"):
        write_report(Path("out"))
    monkeypatch.setattr(run, "_execute", EXECUTE)
    with pytest.raises(LscnbError, match="01-first.ipynb is damaged or cut short"):
        run_with([Path("out/01-first.ipynb")], out="other")


def test_a_notebook_that_read_other_data_goes_when_another_is_run_alone():
    run_with(group_by=["car"])
    run_with(NOTEBOOKS[:1], group_by=["car"])
    assert len(list(Path("out/tables").iterdir())) == 2
    Path("data").write_text("changed")
    run_with(NOTEBOOKS[:1], group_by=["car"])
    assert [path.name for path in Path("out/tables").iterdir()] == ["01-first-car.csv"]


def test_a_second_run_into_one_folder_is_refused():
    with (
        running(Params.checked({"out": "out"}, "test")),
        pytest.raises(LscnbError, match="Another run"),
    ):
        run_with()


def test_notebooks_that_run_alone_with_other_params_share_only_the_labels():
    run_with(seed=1)
    same, other, *unnamed = (
        apart_from_other_runs(Params.checked(values, "test"))
        for values in ({"out": "out", "seed": 1}, {"out": "out"}, {"seed": 1}, {"seed": 2})
    )
    assert len({own.folder for own in (same, other, *unnamed)}) == 4 and same.folder == Path("out")
    assert (
        same.labels_file == other.labels_file and unnamed[0].labels_file == unnamed[1].labels_file
    )


def test_a_run_without_sentences_never_gets_them_back():
    assert "A secret." in run_with().read_text()
    run_with(report_sentences=False, examples=["car/motor = A secret."])
    assert "A secret." not in write_report(Path("out")).read_text()


def test_the_manifest_holds_no_local_path(corpus_folder):
    run_with(corpus=str(corpus_folder), wordnet=r"C:\Users\Ann\wordnet")
    params = json.loads(Path("out/manifest.json").read_text())["params"]
    assert (params["corpus"], params["wordnet"]) == ("letters", "wordnet")
