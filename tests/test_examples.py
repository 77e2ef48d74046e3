"""Runs the examples in public docstrings. Each function of `lscnb` itself must have one."""

import doctest
import importlib
import inspect
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lscnb
from lscnb.embedding import single_layers, sweep_choices
from lscnb.measures import sweep_layers
from lscnb.papers import evaluation, graphs, word2vec
from lscnb.study import Experiments, open_study

ROOT = Path(lscnb.__file__).parents[1]
STUBS = sorted(ROOT.glob("lscnb/**/__init__.pyi"))
PACKAGES = ["lscnb.workbench", *(".".join(path.parent.relative_to(ROOT).parts) for path in STUBS)]
HAS_GENSIM = find_spec("gensim") is not None
FUNCTIONS = {
    f"{package}.{name}": value
    for package in PACKAGES
    for name in importlib.import_module(package).__all__
    if inspect.isfunction(value := getattr(importlib.import_module(package), name))
    and (package == "lscnb" or ">>>" in (value.__doc__ or ""))
}


def toy_results():
    words = pd.DataFrame({"lemma": ["plane", "tip", "bag", "tree"], "gold": [0.9, 0.6, 0.2, 0.0]})
    scores = {"apd": [0.5, 0.4, 0.3, 0.2], "prt": [0.3, 0.4, 0.2, 0.1]}
    return [
        evaluation.Result("toy", "bert", measure, words.assign(score=own), "computed")
        for measure, own in scores.items()
    ]


def make_names(params, model, encoder):
    """What the examples take for granted."""
    study = open_study("examples", None, params)
    corpus = lscnb.read_corpus(params["corpus"])
    benchmark = lscnb.plant(corpus, words=6, per_period=8)
    vectors = lscnb.embed(benchmark.usages, model)
    pairs = graphs.judged_pairs(benchmark)
    choices = single_layers(4) + sweep_choices(4, [2], None, 0)
    sweep = sweep_layers(vectors, "apd", choices, workers=1)
    table = evaluation.correlations(sweep, benchmark)
    experiments = Experiments(study)
    ngrams, design = experiments.material().ngrams, experiments.design
    return {
        "study": study,
        "model": model,
        "encoder": encoder,
        "corpus": corpus,
        "benchmark": benchmark,
        "vectors": vectors,
        "judged": pairs.assign(judgment=pairs["human"]),
        "graph": graphs.human_graph(benchmark, benchmark.most_changed()),
        "results": toy_results(),
        "cells": evaluation.beside_published(evaluation.correlate(toy_results(), "last"), 1),
        "sweep": sweep,
        "sweeps": [evaluation.Result("toy", "bert", "apd", table, "computed")],
        "design": design,
        "ngrams": ngrams,
        "runs": HAS_GENSIM and word2vec.protocol_runs(ngrams, design, word2vec.TABLE_1[0]),
    }


@pytest.fixture(scope="module")
def names(small_params, model, sense_encoder, tmp_path_factory, share_indexes):
    folder = tmp_path_factory.mktemp("examples")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LSCNB_CACHE", str(folder))
        patch.chdir(folder)
        share_indexes()
        return folder, make_names(small_params, model, sense_encoder)


@pytest.mark.filterwarnings("ignore::lscnb.LscnbWarning")
@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_example_gives_what_it_shows(name, names, monkeypatch):
    folder, given = names
    monkeypatch.setenv("LSCNB_CACHE", str(folder))
    function = FUNCTIONS[name]
    if function.__module__.startswith("lscnb.papers.word2vec") or "word2vec." in function.__doc__:
        pytest.importorskip("gensim")
    scope = given | {"lscnb": lscnb, "np": np, "pd": pd, function.__name__: function}
    example = doctest.DocTestParser().get_doctest(function.__doc__ or "", scope, name, None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(example)
    assert tried and not failed
