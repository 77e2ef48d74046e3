"""Every notebook, end to end, on a small model and corpus."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import docx
import nbformat
import pandas as pd
import papermill
import pytest
from bs4 import BeautifulSoup
from scipy.stats import spearmanr

import lscnb
from lscnb.report.run_report import write_report
from lscnb.study.plan import describe_plan
from lscnb.study.run import run_study
from lscnb.study.templates import packaged

TOUR, *NOTEBOOKS = sorted(packaged("notebooks").glob("*.ipynb"))


def test_table_1_holds_the_librarys_result_and_the_gap(run, model):
    bench = lscnb.load_benchmark(run.parents[1] / "mine")
    scores = lscnb.change_scores(lscnb.embed(bench.usages, model), "prt")
    cells = pd.read_csv(run / "tables/periti-table-1.csv").query(
        "benchmark == 'mine' and measure == 'prt'"
    )
    assert cells["value"].iloc[0] == pytest.approx(
        spearmanr(scores, bench.gold[scores.index])[0], abs=1e-5
    )
    assert cells["status"].tolist() == ["computed", "not run", "computed"]
    assert pd.isna(cells["value"].iloc[1])


def test_every_table_and_figure_of_the_papers_is_written(run):
    pytest.importorskip("gensim")
    tables = [f"periti-table-{n}" for n in (1, 2, 4, 5, 6, 7, 8)] + ["hellrich-table-1"]
    figures = ["usage-graph", "periti-figure-2", "periti-figure-3"] + [
        f"hellrich-figure-{n}" for n in (1, 2, 3, 4)
    ]
    expected = [f"tables/{name}.{ending}" for name in tables for ending in ("csv", "md", "tex")]
    expected += [f"figures/{name}.{ending}" for name in figures for ending in ("png", "pdf")]
    assert [name for name in expected if not (run / name).exists()] == []
    assert not (run.parents[1] / "figures").exists()


def test_the_study_of_ones_own_texts_exports_every_usage(run):
    verdicts = pd.read_csv(run / "tables/verdicts.csv", index_col="lemma")
    assert verdicts["verdict"]["radio"] == "too little evidence" and verdicts["shift"].count() == 2
    usages = lscnb.read_usages(run / "tables/concordance.csv")
    assert len(usages) == 2 * 288 and usages["sense"].ne("").all()


def test_the_workbench_exports_every_occurrence_and_quotations(run):
    usages = pd.read_excel(run / "tables/occurrences-sorted.xlsx", engine="openpyxl").query(
        "lemma == 'bank'"
    )
    assert len(usages) == 288
    assert ((usages["sorted as"] == "money") == (usages["year"] >= 1900)).mean() > 0.8
    paragraphs = [own.text for own in docx.Document(run / "tables/quotations.docx").paragraphs]
    assert "bank: money" in paragraphs and any("All 288 occurrences" in p for p in paragraphs)
    assert (run / "figures/word-bank.svg").exists()


def test_the_manifest_and_report(run):
    manifest = json.loads((run / "manifest.json").read_text())
    assert list(manifest["steps"]) == [path.stem for path in NOTEBOOKS]
    assert list(manifest["steps"]["01-embedding"]["models"]) == ["tiny4", "tiny-senses"]
    report = BeautifulSoup((run / "report.html").read_text(), "html.parser")
    assert "no BERT for language 'la'" in report.select_one("#not-run + ul").get_text()
    assert all(tag["src"].startswith("data:") for tag in report.select("[src]"))
    assert str(run.parents[2]) not in report.get_text()


@pytest.mark.parametrize("path", [TOUR, *NOTEBOOKS], ids=lambda path: path.stem)
def test_notebooks_are_stored_without_outputs(path):
    assert not any(cell.get("outputs") for cell in nbformat.read(path, 4).cells)


def test_plain_papermill_is_checked_too():
    command = [
        sys.executable,
        "-m",
        "papermill",
        packaged("notebooks") / "05-usage-graphs.ipynb",
        "out.ipynb",
    ]
    done = subprocess.run([*command, "-p", "sead", "1"], capture_output=True, text=True)
    assert done.returncode and "Unknown key 'sead'. Did you mean 'seed'?" in done.stderr


def test_a_failing_cell_names_its_notebook_and_error_whatever_kernel_is_registered(
    tmp_path, monkeypatch
):
    (other := tmp_path / "jupyter/kernels/python3").mkdir(parents=True)
    kernel = {"argv": ["no-such-python"], "display_name": "other", "language": "python"}
    (other / "kernel.json").write_text(json.dumps(kernel))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    (tmp_path / "params").mkdir(), (tmp_path / "notebooks").mkdir()
    (tmp_path / "params/own.yaml").write_text("seed: 1")
    notebook = nbformat.read(NOTEBOOKS[0], 4)
    notebook.cells = [nbformat.v4.new_code_cell("1 / 0")]
    nbformat.write(notebook, tmp_path / "notebooks/01-own.ipynb")
    with pytest.raises(lscnb.LscnbError, match="01-own.ipynb failed .* ZeroDivisionError"):
        run_study("own", {})


def run_cells(*sources, **values):
    """Run a notebook of these cells after one that opens its study, and give their outputs."""
    opening = "import lscnb.study\nstudy = lscnb.study.open_study('own', None, globals())"
    notebook = nbformat.read(NOTEBOOKS[0], 4)
    before = "\n".join(["old = object()", *(f"{key} = {value}" for key, value in values.items())])
    notebook.cells = [nbformat.v4.new_code_cell(source) for source in (before, opening, *sources)]
    nbformat.write(notebook, "own.ipynb")
    executed = papermill.execute_notebook("own.ipynb", "out.ipynb", progress_bar=False)
    return [str(cell.outputs) for cell in executed.cells[-len(sources) :]]


ABSENT = "from lscnb.errors import Unavailable\ndef absent(): raise Unavailable('it is away')"


def test_only_the_cells_that_need_what_cannot_be_had_are_not_run():
    sources = ["new = old = absent()", "twice = new * 2", "twice", "old", "6 * 7"]
    _, *skipped, independent = run_cells(ABSENT, *sources)
    assert all("Not run, because it is away." in output for output in skipped)
    assert "42" in independent
    record = json.loads(Path("runs/quick/records/own.json").read_text())
    assert record["not_run"] == {"Cell 4 of the notebook own": "it is away"}


def test_a_misspelt_name_is_still_an_error_and_so_is_a_gap_in_a_strict_run():
    with pytest.raises(papermill.PapermillExecutionError, match="'nwe' is not defined"):
        run_cells(ABSENT, "new = absent()", "nwe")
    with pytest.raises(papermill.PapermillExecutionError, match="it is away"):
        run_cells(ABSENT, "absent()", strict=True)


def test_a_report_on_the_made_up_benchmark_says_so_at_the_top(run, tmp_path):
    def header(folder):
        return BeautifulSoup(write_report(folder).read_text(), "html.parser").header.get_text()

    copy = shutil.copytree(run, tmp_path / "copy")
    assert "made up" not in header(copy)
    manifest = json.loads((copy / "manifest.json").read_text())
    manifest["steps"]["01-embedding"]["data"]["planted"] = "0"
    (copy / "manifest.json").write_text(json.dumps(manifest))
    assert "is made up" in header(copy) and "--set benchmarks=en" in header(copy)


def test_a_study_whose_only_model_cannot_be_had_still_gives_a_report(small_params):
    values = {"benchmarks": small_params["benchmarks"], "models": ["bert"], "language": "la"}
    Path("none.yaml").write_text(json.dumps(values))
    only = ["embedding", "graded-change", "layers", "annotators", "usage-graphs", "recipe"]
    only += ["validation", "sense-encoders", "your-method"]
    report = BeautifulSoup(run_study("none.yaml", {}, only).read_text(), "html.parser")
    assert "Not run, because" in report.select_one("#notebook-03-layers").parent.get_text()
    assert set(pd.read_csv("runs/none/tables/periti-table-1.csv")["status"]) == {"not run"}


def test_a_report_without_sentences_has_none_and_keeps_its_results(run, tmp_path):
    copy = shutil.copytree(run, tmp_path / "copy")
    whole = BeautifulSoup((copy / "report.html").read_text(), "html.parser")
    sentences = {mark.parent.get_text()[:30] for mark in whole.select("mark")}
    text = write_report(copy, sentences=False).read_text()
    bare = BeautifulSoup(text, "html.parser")
    assert len(sentences) > 50 and not bare.select("mark")
    assert [s for s in sentences if s in bare.get_text() or s in text] == []
    pictures = len(bare.select("img, [data-node]")) + text.count("names senses by quotations")
    assert pictures == len(whole.select("img, [data-node]"))


def test_a_dry_run_knows_what_is_cached_and_changes_nothing(run, monkeypatch, tmp_path):
    monkeypatch.chdir(run.parents[1])
    cold = describe_plan("params/small.yaml", {"name": "other", "benchmarks": "mine,de"})
    assert re.search(r"compute +tiny4 on mine .* embed 96 usages", cold)
    assert re.search(r"download +de .*zenodo", cold) and "no BERT for language 'la'" in cold
    assert not (tmp_path / "cache").exists() and not (run.parent / "other").exists()
    monkeypatch.setenv("LSCNB_CACHE", str(run.parents[1] / "cache"))
    plan = describe_plan("params/small.yaml", {}, ["layers"])
    states = {line.split("  ")[0] for line in plan.splitlines()}
    assert "cached" in states and not states & {"compute", "download"}


def test_variables_in_the_tagged_cell_count_wherever_they_stand():
    notebook = nbformat.read(NOTEBOOKS[0], 4)
    tagged = next(cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", []))
    opening = notebook.cells[notebook.cells.index(tagged) + 1]
    tagged.source = f"seed = 7\n{tagged.source}\nname = 'mine'"
    notebook.cells = [
        tagged,
        opening,
        nbformat.v4.new_code_cell("params.seed, params.name, params.corpus"),
    ]
    nbformat.write(notebook, "mine.ipynb")
    executed = papermill.execute_notebook("mine.ipynb", "out.ipynb", progress_bar=False)
    assert executed.cells[-1].outputs[0].data["text/plain"] == "(7, 'mine', 'sotu')"


def test_without_sentences_no_byte_of_a_runs_folder_has_one(small_params, corpus_folder):
    values = small_params | {"report_sentences": False, "words": ["bank"], "word_pages": 1}
    Path("private.yaml").write_text(json.dumps(values))
    folder = run_study("private.yaml", {}, ["own-corpus", "workbench"]).parent
    contents = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    for archive in map(zipfile.ZipFile, folder.rglob("*.???x")):
        contents += map(archive.read, archive.namelist())
    everything = b" ".join(contents)
    lines = (line for path in corpus_folder.iterdir() for line in path.read_bytes().splitlines())
    halves = {half.strip() for line in lines if b" bank " in line for half in line.split(b"bank")}
    assert b"changed" in everything and [half for half in halves if half in everything] == []
