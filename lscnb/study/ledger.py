"""Computes a study's results through the store, and falls back on stored ones."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from lscnb.cache import write_text
from lscnb.embedding.models import Model
from lscnb.errors import LscnbWarning, NotApplicable, Unavailable
from lscnb.files import keeping
from lscnb.files.table_writer import to_csv
from lscnb.measures.graded import MEASURES, find_measure
from lscnb.papers.evaluation.layer_choice import describe_sweep
from lscnb.papers.evaluation.published import update_results
from lscnb.papers.evaluation.results import COMPUTED, NOT_RUN, NOT_SELECTED, REDUCED, STORED, Result
from lscnb.report.privacy import without_local_paths
from lscnb.study.inputs import Inputs
from lscnb.study.params import Params, short_name
from lscnb.study.store import Key, Provenance, Store


@contextmanager
def _noting_warnings() -> Iterator[list[str]]:
    """Collect the text of our warnings, and let them all through as usual."""
    notes: list[str] = []
    with warnings.catch_warnings():
        show = warnings.showwarning

        def note(message: Any, category: type[Warning], *rest: Any, **named: Any) -> None:
            if issubclass(category, LscnbWarning):
                notes.append(without_local_paths(str(message)))
            show(message, category, *rest, **named)

        warnings.showwarning = note
        yield notes


def _lines(*notes: str) -> str:
    return "\n".join(filter(None, notes))


@dataclass(frozen=True)
class Ledger:
    """`grid` is what the tables span: for a narrowed paper study, the whole of it.

    `earlier` is another run's store. It fills the cells that `store` lacks, and is never written.
    """

    inputs: Inputs
    store: Store
    grid: Params
    earlier: Store | None = None

    @property
    def _stores(self) -> list[Store]:
        return [self.store, self.earlier] if self.earlier else [self.store]

    def _model_behind(self, key: Key) -> Model | None:
        """The encoder, if the result is one's: others are by word2vec, a language model or none."""
        if key.model not in self.inputs.params.model_names:
            return None
        return self.inputs.model(key.model, self.inputs.benchmark(key.data).language)

    def result(
        self,
        key: Key,
        identify: Callable[[], tuple[str, str]],
        compute: Callable[[], pd.DataFrame],
        measure: str = "",
    ) -> Result:
        """Compute and store a table or, if that cannot be done here, fall back on a stored one.

        `identify` loads the data, and returns its fingerprint and its footnote.
        """
        fingerprint = None
        try:
            fingerprint, footnote = identify()
            with _noting_warnings() as notes:
                table = compute()
            model = self._model_behind(key)
        except Unavailable as error:
            result = self._stored(key, measure, without_local_paths(str(error)), fingerprint)
            if result.table is None:
                self.store.note_reason(key, result.reason)
            if result.table is None or self.inputs.params.strict:
                self.inputs.page.not_run(f"{key.model} on {key.data}", error)
            return result
        revision = f"{short_name(model.source)}@{model.key}" if model else ""
        if model and model.precision == "bfloat16":
            footnote = _lines(footnote, REDUCED)
        if model and model.precision == "int8":
            footnote = _lines(footnote, f"{short_name(model.source)} ran with 8-bit products.")
        table = self.store.save(key, table, Provenance(fingerprint, revision, footnote, notes))
        return Result(key.data, key.model, measure, table, COMPUTED, footnote=footnote)

    def _stored(self, key: Key, measure: str, reason: str, fingerprint: str | None) -> Result:
        loaded = (store.load(key, fingerprint) for store in self._stores)
        if stored := next(filter(None, loaded), None):
            table, provenance = stored
            return Result(key.data, key.model, measure, table, STORED, footnote=provenance.footnote)
        return Result(key.data, key.model, measure, None, NOT_RUN, reason)

    def _identify(self, benchmark: str) -> tuple[str, str]:
        whole = self.inputs.benchmark(benchmark, noise=True)
        treatments = self.inputs.params.chosen_recipe().treatments
        treated = f"Vectors: {', '.join(treatments)}." if treatments else ""
        return whole.fingerprint, _lines(whole.note, treated)

    def _note_measure(self, name: str) -> dict[str, str]:
        """Credit a measure. Returns what its results depend on, if it is a user's own."""
        if name not in MEASURES and ":" not in name:
            return {}
        measure = find_measure(name)
        if measure.citation:
            self.inputs.page.credit(f"{measure.label}: {measure.citation}")
        return {"code": measure.version} if measure.version else {}

    def collect(
        self,
        kind: str,
        compute: Callable[..., pd.DataFrame],
        *,
        models: Sequence[str] | None = None,
        benchmarks: Sequence[str] | None = None,
        measures: Sequence[str] | None = None,
        by_measure: bool = True,
        **settings: Any,
    ) -> list[Result]:
        """Call `compute(benchmark, model, measure)` over the grid, through the results store.

        `settings` are the params that the result depends on; one that varies is a function of the
        benchmark's name and the measure. `models`, `benchmarks` and `measures` replace the grid's.
        Without `by_measure`, `compute` takes no measure.
        """
        params = self.inputs.params
        if treatments := params.chosen_recipe().treatments:
            settings["vectors"] = treatments
        unselected = {*self.grid.models} - {*params.models}

        def one(name: str, model: str, measure: str) -> Result:
            relevant = {k: v(name, measure) if callable(v) else v for k, v in settings.items()}
            relevant |= self._note_measure(measure)
            key = Key(f"{kind}-{measure}".strip("-"), short_name(name), short_name(model), relevant)
            if name not in params.benchmarks or model in unselected:
                reasons = (store.reason(key) for store in self._stores)
                return self._stored(key, measure, next(filter(None, reasons), NOT_SELECTED), None)
            if key.kind in params.stored_kinds and self.earlier and self.earlier.load(key):
                return self._stored(key, measure, "", None)

            def computed() -> pd.DataFrame:
                return compute(self.inputs.benchmark(name), key.model, *filter(None, [measure]))

            return self.result(key, partial(self._identify, name), computed, measure)

        names = [b for b in self.grid.benchmarks if benchmarks is None or b in benchmarks]
        if not names:
            needed = " or ".join(benchmarks or []) or "other benchmarks"
            raise NotApplicable(f"this needs {needed}, which the params do not name")
        models = self.grid.models if models is None else models
        measures = (measures or params.measures) if by_measure else [""]
        return [one(*cell) for cell in product(names, models, measures)]

    def describe_sweeps(self) -> str:
        """Say which layer combinations are tried, and where clustering measures try fewer."""
        params = self.inputs.params
        text = describe_sweep(params.sweep_sizes, params.sweep_sample)
        cut = [short_name(name) for name in self.grid.benchmarks if name not in params.whole_sweeps]
        if params.clustering_sample and cut:
            sample = f"a random sample of {params.clustering_sample:,}"
            text += f" Clustering measures on {' '.join(cut)}: {sample}."
        return text

    @contextmanager
    def _listing(self, name: str) -> Iterator[Path]:
        """In a run's folder, a file of the user's may have this name too."""
        path = self.store.folder.parent / name
        if self.inputs.page.tracked:
            yield path
            return
        if not keeping.is_as_written(path):
            keeping.remove(path)
        yield path
        keeping.note_written(path)

    def list_verdicts(self, verdicts: pd.DataFrame) -> None:
        with self._listing("verdicts.csv") as path:
            write_text(path, to_csv(verdicts))

    def list_results(self, cells: pd.DataFrame, table: int) -> None:
        """Add the cells of one of the first paper's tables to results.csv."""
        with self._listing("results.csv") as path:
            update_results(path, cells, table)
