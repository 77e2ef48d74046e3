"""Loads the benchmarks and models that a study's params name, and credits them on its page."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import pandas as pd

from lscnb.corpus.benchmark import Benchmark
from lscnb.corpus.reader import CORPORA
from lscnb.embedding.models import MODELS, Model, resolve_model
from lscnb.embedding.recipe import Recipe
from lscnb.embedding.vectors import Vectors, language_of, open_vectors
from lscnb.errors import NotApplicable, Unavailable
from lscnb.papers.benchmarks.catalogue import BENCHMARKS, PLANTED
from lscnb.papers.benchmarks.loading import load_benchmark
from lscnb.report.page import Page
from lscnb.study.memo import Memo
from lscnb.study.params import Params, short_name


@dataclass(frozen=True)
class Inputs:
    params: Params
    page: Page
    memo: Memo = field(default_factory=Memo)

    def used(self, name: str, fingerprint: str) -> None:
        """Note a data set for the manifest, with the citation that it calls for."""
        if self.page.record.data.get(name) == fingerprint:
            return
        self.page.record.data[name] = fingerprint
        if name in BENCHMARKS:
            self.page.credit(f"{BENCHMARKS[name].release}: {BENCHMARKS[name].citation}")
        elif corpus := CORPORA.get("sotu" if name == PLANTED else name):
            self.page.credit(corpus)
        self.page.save_record()

    def benchmark(self, name: str, *, noise: bool = False) -> Benchmark:
        source = next((b for b in self.params.benchmarks if short_name(b) == name), name)
        whole = self.memo.once(
            ("whole", source),
            lambda: load_benchmark(source, noise=True, language=self.params.language),
        )
        self.used(whole.name, whole.fingerprint)
        return whole if noise else self.memo.once(("benchmark", source), whole.without_noise)

    def model_options(self, name: str, language: str | None) -> dict[str, Any]:
        """The keywords with which `discover` and `assign_senses` use one of the params' models."""
        self.model(name, language)  # which credits it
        return {"model": self._source(name)} | self.params.model_dump(
            include={"device", "precision"}
        )

    def _source(self, model: str) -> str:
        return next((m for m in self.params.models if short_name(m) == model), model)

    def model(self, name: str, language: str | None) -> Model:
        source = self._source(name)
        language = language or self.params.language
        model = self.memo.once(
            ("model", source, language),
            lambda: resolve_model(source, language, self.params.precision).on(self.params.device),
        )
        if self.page.record.models.get(short_name(model.source)) != model.key:
            self.page.record.models[short_name(model.source)] = model.key
            if name in MODELS:
                self.page.credit(f"{MODELS[name].label}: {MODELS[name].citation}")
            self.page.save_record()
        return model

    def handle(self, usages: pd.DataFrame, model: str, recipe: Recipe | None = None) -> Vectors:
        """Vectors that may not have been computed yet."""
        resolved = self.model(model, language_of(usages))
        recipe = recipe or self.params.chosen_recipe()
        return open_vectors(usages, resolved, self.params.device, recipe)

    def vectors(self, benchmark: Benchmark, model: str, recipe: Recipe | None = None) -> Vectors:
        return self.handle(benchmark.usages, model, recipe).complete()

    def pairs(self, *, layered: bool = False) -> Iterator[tuple[Benchmark, str, Vectors]]:
        """Each selected benchmark and model that can be had, with its vectors.

        With `layered`, only the models whose layers can be chosen are taken.
        """
        models = self.params.layered_models if layered else self.params.models
        if not models:
            raise NotApplicable("the params name no model whose layers can be chosen")
        for name, model in product(self.params.benchmarks, map(short_name, models)):
            try:
                benchmark = self.benchmark(name)
                yield benchmark, model, self.vectors(benchmark, model)
            except Unavailable as error:
                self.page.not_run(f"{model} on {short_name(name)}", error)

    def first_pair(self, *, layered: bool = False) -> tuple[Benchmark, str, Vectors]:
        for pair in self.pairs(layered=layered):
            return pair
        raise Unavailable("no selected benchmark and model can be had")
