"""The steps of docs/extending.md, and what can go wrong on the way."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from scipy.stats import spearmanr

import lscnb
from lscnb.corpus.benchmark import Benchmark
from lscnb.measures import sweep_layers
from lscnb.papers.evaluation import read_answers

ROOT = Path(__file__).parents[2]


def test_from_a_function_to_a_table_with_an_installed_wheel(small_params, model, tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall("installed")
    assert Path("installed/lscnb/embedding/encoders/sense-small/head.safetensors").exists()
    env = os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
    subprocess.run([sys.executable, "-m", "lscnb", "init", "."], env=env, check=True)

    code = re.search(r"```python\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.DOTALL)[1]
    Path("mine.py").write_text(code)
    benchmark = lscnb.load_benchmark(small_params["benchmarks"][0])
    benchmark.gold.to_csv("perfect.txt", sep="\t", header=False)
    settings = [f"benchmarks={small_params['benchmarks'][0]}", f"models={model}", "workers=2"]
    settings += [
        "measures=apd,mine:farthest_tenth",
        "baseline=tiny4/apd",
        "answers=oracle=perfect.txt",
    ]
    command = [sys.executable, "-m", "lscnb", "run", "my-method"]
    subprocess.run([*command, *(f"--set={setting}" for setting in settings)], env=env, check=True)

    exec(code, names := {})
    vectors = lscnb.embed(benchmark.usages, model)
    apd, own = (
        lscnb.change_scores(vectors, measure) for measure in ("apd", names["farthest_tenth"])
    )
    apd, own = (spearmanr(scores, benchmark.gold[scores.index])[0] for scores in (apd, own))
    gaps = pd.read_csv("runs/my-method/tables/differences.csv", index_col="system")["value"]
    assert gaps.tolist() == pytest.approx([own - apd, 1 - apd], abs=1e-5)
    latex = Path("runs/my-method/tables/systems.tex").read_text()
    assert r"oracle & ours & \textbf{1.000" in latex and r"\label{tab:systems}" in latex
    assert "giulianelli2020analysing" in Path("runs/my-method/citations.bib").read_text()


def test_an_edit_is_never_answered_from_the_cache(model, usages):
    vectors = lscnb.embed(usages, model)
    for value in (1, 2):
        Path("mine.py").write_text(f"def constant(earlier, later):\n    return {value}\n")
        assert set(sweep_layers(vectors, "mine:constant", ["last"], workers=2)["4"]) == {value}


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def score(a, b):\n    return 1 / 0", "mine.py, line 2: ZeroDivisionError"),
        ("\n\ndef score(:", "mine.py, line 3: SyntaxError"),
        ("def score(a, b):\n    return a", "mine.py: TypeError"),
        ("other = 1", "has no function 'score'"),
    ],
)
def test_a_fault_is_reported_with_its_file_and_line(model, usages, code, message):
    Path("mine.py").write_text(code)
    with pytest.raises(lscnb.LscnbError, match=message):
        lscnb.change_scores(lscnb.embed(usages, model), "mine:score")


def test_missing_and_extra_words_of_an_answer_are_named(usages):
    gold = pd.Series({"bank_nn": 0.9, "post_nn": 0.2, "tip_vb": 0.5})
    benchmark = Benchmark("mine", usages.assign(language="en"), gold=gold)
    for task in ("task1", "task2"):
        Path("answer", task).mkdir(parents=True)
        Path("answer", task, "english.txt").write_text(f"bank\t{task[-1]}\npost_nn\t0\nsun\t1\n")
    with pytest.warns(lscnb.LscnbWarning) as caught:
        table = read_answers(Path("answer"), benchmark)
    assert table.to_numpy().tolist() == [["bank_nn", 0.9, 2], ["post_nn", 0.2, 0]]
    assert [str(w.message).split("mine: ")[1] for w in caught] == [
        "1 missing word: tip_vb.",
        "1 extra word: sun.",
    ]


def test_nor_is_an_edit_to_a_module_that_the_measure_imports(model, usages):
    vectors = lscnb.embed(usages, model)
    Path("outer.py").write_text("import inner\n\ndef constant(a, b):\n    return inner.VALUE\n")
    for value in (1, 22):
        Path("inner.py").write_text(f"VALUE = {value}\n")
        assert set(sweep_layers(vectors, "outer:constant", ["last"], workers=2)["4"]) == {value}
