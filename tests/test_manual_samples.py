"""Runs the Python samples of the manual, and parses its commands.

Small made-up texts and a small model stand in for the corpora and encoders that the samples name.
"""

import random
import re
import shlex
import shutil
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
import typer

import lscnb
from lscnb.cli import app
from lscnb.embedding import models
from lscnb.settings import DEFAULT_ENCODER, QUICK_ENCODER
from lscnb.study.params import Params

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    fenced = re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text("utf-8"))
    return [text for kind, text in fenced if kind == language]


def commands(page):
    lines = "".join(blocks(page, "")).replace("\\\n", " ").splitlines()
    return [line for line in lines if line.startswith("lscnb ") and "[" not in line]


@pytest.mark.filterwarnings("ignore::lscnb.LscnbWarning")
@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.stem)
def test_the_python_samples_run(page, corpus_folder, sense_encoder, usages, monkeypatch):
    shutil.copytree(corpus_folder, "letters")
    for year in range(1790, 2020, 10):
        lines = (  # each with its own ending, or they would be repeats
            f"The gay car gave up by a motor horse, to shew liberty, {ending(year, n)}."
            for n in range(8)
        )
        Path(f"letters/more-{year}.txt").write_text(" ".join(lines))
    authors = {"file": [path.name for path in Path("letters").iterdir()], "author": "Ann"}
    lscnb.write_table(pd.DataFrame(authors), "letters/metadata.csv")
    small = dict.fromkeys([DEFAULT_ENCODER, QUICK_ENCODER], sense_encoder)
    monkeypatch.setattr(models, "model_source", lambda name, *_: small.get(name, name))
    monkeypatch.setattr("lscnb.annotation.assigning.definition_vectors", defined_as_axes)
    scope = {"lscnb": lscnb, "usages": usages}
    for sample in blocks(page, "python"):
        if "SLURM" not in sample:
            exec(re.sub(r'"(sotu|eltec)"', '"letters"', sample), scope)


def ending(*seed):
    words = ["wheat", "plough", "barn", "sheep", "field", "seed", "cart", "hay", "flag", "camp"]
    return " ".join(random.Random(str(seed)).sample(words, 7))


def defined_as_axes(word, definitions, encoder):
    """The small model was not trained on definitions."""
    width = encoder.embed_usages(
        pd.DataFrame({"context": ["a"], "start": 0, "end": 1})
    ).vectors.shape[1]
    return dict(zip(definitions, np.eye(width), strict=False))


@pytest.mark.parametrize("line", [line for page in PAGES for line in commands(page)])
def test_each_command_has_only_options_that_exist(line):
    _, name, *arguments = shlex.split(line.partition(" && ")[0], comments=True)
    parsed = typer.main.get_command(app).commands[name].make_context(name, arguments).params
    for setting in parsed.get("overrides") or parsed.get("settings") or []:
        assert setting.partition("=")[0] in Params.model_fields


def test_the_executed_notebooks_are_todays_and_hold_no_local_path():
    for path in sorted(ROOT.glob("notebooks/*.ipynb")):
        source, copy = (
            nbformat.read(p, 4) for p in (path, ROOT / "examples/notebooks" / path.name)
        )
        assert [cell.source for cell in copy.cells] == [cell.source for cell in source.cells]
        assert any(cell.get("outputs") for cell in copy.cells)
        assert not re.search(r"[\s\"'>]/(home|Users|tmp|root|work)/", str(copy))
        assert not re.search(r"np\.(float|int|bool)\w*\(", str(copy))


@pytest.mark.filterwarnings("ignore::lscnb.LscnbWarning")
def test_the_executed_notebooks_hold_no_benchmarks_sentence(released):
    def phrases(text):
        words = re.findall(r"[^\W\d_]+", text.lower())
        return set(zip(*(words[n:] for n in range(7)), strict=False))

    copies = set(ROOT.glob("examples/notebooks/*.ipynb"))
    cells = (cell for path in copies for cell in nbformat.read(path, 4).cells)
    shown = " ".join(str(output) for cell in cells for output in cell.get("outputs", []))
    shown = phrases(re.sub(r"<[^>]*>", "", shown))
    for name in ("en", "de"):
        sentences = lscnb.load_benchmark(name, noise=True).usages["context"]
        assert [text for text in sentences if not shown.isdisjoint(phrases(text))] == []
