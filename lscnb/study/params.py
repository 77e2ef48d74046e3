"""Every param of a study, with its default and its check. docs/params.md explains them."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from lscnb import migrations
from lscnb.annotation.readings import MOST_USAGES, Brief
from lscnb.chat import Endpoint, check_url
from lscnb.corpus.names import distinct_name
from lscnb.corpus.reader import CORPORA, check_corpus_name
from lscnb.embedding.layers import parse_layers
from lscnb.embedding.models import MODELS, check_model_name, model_folder
from lscnb.embedding.recipe import PAPER, Recipe, choose_recipe, find_recipe
from lscnb.embedding.sense_folder import is_sense_encoder
from lscnb.errors import LscnbError
from lscnb.measures.graded import find_measure
from lscnb.papers.benchmarks.catalogue import BENCHMARKS, PLANTED, check_benchmark_name
from lscnb.papers.word2vec.google_books import VERSIONS
from lscnb.settings import DEFAULT_ENCODER, Positive, Rate, Settings
from lscnb.study.param_checks import (
    check_name,
    check_stored_results,
    check_usages,
    checked_by,
    one_of,
)
from lscnb.text.periods import year_spans

FORMAT = 1
PUBLISHED_MODELS = ("bert", "mbert", "xlmr", "xl-lexeme")


def short_name(name: str) -> str:
    """How a model or data set is named in results: a folder goes by its last part.

    One whose name is in a catalogue gains "own-", so that it is never taken for ours.
    """
    path = Path(name).expanduser()
    if name == path.name or not path.exists():
        return name
    return distinct_name(path.resolve().name, [*MODELS, *BENCHMARKS, PLANTED, *CORPORA])


def run_name(source: str) -> str:
    """The name of the run's folder for some texts, which all commands share."""
    return re.sub(r"[^\w .+-]|^\W", "_", Path(short_name(source)).stem) or "texts"


def years(span: str) -> tuple[int, int]:
    """The first and last year of a span.

    Examples
    --------
    >>> years("1850s")
    (1850, 1859)
    """
    when = year_spans([span], 0, 0)[span]
    return when.year, when.last_year


def answers_entry(entry: str) -> tuple[str, Path]:
    """The name and the path of "my system = answers/"."""
    name, equals, path = (part.strip() for part in entry.partition("="))
    if not (name and equals and Path(path).expanduser().exists()):
        raise LscnbError(f"Expected name = a file or folder that exists, and found {entry!r}.")
    return name, Path(path).expanduser()


def _check_distinct(names: list[str]) -> None:
    short = [short_name(name) for name in names]
    if twice := [name for name in short if short.count(name) > 1]:
        raise LscnbError(f"{twice[0]!r} is named twice.")


Share = Annotated[float, Field(ge=0, le=1)]
Span = Annotated[str, checked_by(years)]
BenchmarkName = Annotated[str, checked_by(check_benchmark_name)]
ModelName = Annotated[str, checked_by(check_model_name)]
MeasureName = Annotated[str, checked_by(find_measure)]
NgramSource = Annotated[str, checked_by(lambda name: name in VERSIONS or check_corpus_name(name))]
Method = Annotated[str, one_of("method", "negative", "hierarchical", "ppmi")]
SheetPath = Annotated[str, Field(pattern=r"\.(csv|tsv|xlsx)$")]
SomeDistinct = Field(min_length=1), checked_by(_check_distinct)


class Params(Settings):
    """The settings for one's own texts, and those of a run and of the two papers."""

    format: Annotated[int, Field(ge=1, le=FORMAT)] = FORMAT
    name: Annotated[str, checked_by(check_name)] = "study"
    out: str | None = None
    notebooks: list[str] = []
    strict: bool = False
    workers: Positive | None = None
    scheduler: str | None = None

    model: ModelName = DEFAULT_ENCODER
    benchmarks: Annotated[list[BenchmarkName], *SomeDistinct] = [PLANTED]
    models: Annotated[list[ModelName], *SomeDistinct] = [DEFAULT_ENCODER]
    measures: Annotated[list[MeasureName], *SomeDistinct] = ["apd", "prt", "ap_jsd", "widid"]
    stored_results: Annotated[str, checked_by(check_stored_results)] | None = None
    stored_kinds: list[str] = []
    recipe: Annotated[str, checked_by(find_recipe)] | None = None
    layers: Annotated[str, checked_by(parse_layers)] | None = None
    standardise: bool | None = None
    lemmatise: bool | None = None

    answers: list[Annotated[str, checked_by(answers_entry)]] = []
    published_rows: list[Annotated[str, one_of("published model", *PUBLISHED_MODELS)]] = []
    baseline: str | None = None
    choose_on: list[str] = []
    intervals: bool = False

    sweep_sizes: Annotated[list[Annotated[int, Field(ge=2, le=6)]], Field(min_length=1)] = [2, 3, 4]
    sweep_sample: Positive | None = None
    clustering_sample: Positive | None = None
    whole_sweeps: list[BenchmarkName] = []

    keep_undecided: bool = False
    recorded_gpt4: bool = False
    llm_url: Annotated[str, checked_by(check_url)] | None = None
    llm_model: str | None = None
    llm_max_calls: Annotated[int, Field(ge=0)] = 1000
    llm_concurrency: Annotated[int, Field(ge=1, le=256)] = 4
    llm_usages: Annotated[int, Field(ge=1, le=MOST_USAGES)] = Brief.usages
    llm_language: str = Brief.language
    llm_instruction: str = ""
    graph_benchmark: BenchmarkName | None = None
    graph_word: str | None = None

    w2v_corpus: NgramSource | None = None
    w2v_whole_period: Span = "1900-1904"
    w2v_sample_period: Span = "1900"
    w2v_first_year: int = 1850
    w2v_period_years: Positive = 1
    w2v_sample_size: Positive = 10_000_000
    w2v_replicates: Annotated[int, Field(ge=2)] = 3
    w2v_dimensions: Positive = 200
    w2v_window: Positive = 4
    w2v_min_count: Positive = 10
    w2v_negatives: Positive = 5
    w2v_max_epochs: Positive = 10
    w2v_convergence: Rate = 0.9999
    w2v_whole_learning_rate: Rate = 0.025
    w2v_whole_downsampling: Share = 1e-5
    w2v_sample_learning_rate: Rate = 0.01
    w2v_sample_downsampling: Share = 1e-3
    w2v_text_learning_rate: Rate = 0.025
    w2v_text_downsampling: Share = 1e-3
    w2v_word: str = "romantic"
    w2v_change_period: Span | None = None
    w2v_change_methods: Annotated[list[Method], *SomeDistinct] = ["negative", "ppmi"]
    w2v_change_min_count: Positive = 50
    wordnet: str | None = None

    corpus: Annotated[str, checked_by(check_corpus_name)] | None = None
    usages: Annotated[str, checked_by(check_usages)] | None = None
    sense_names: SheetPath | None = None
    labels: SheetPath | None = None
    word_pages: Positive = 30
    group_by: list[str] = ["genre", "author"]
    validate_scan: bool = False

    @classmethod
    def checked(cls, values: Mapping[str, Any], source: str = "") -> Self:
        """Without a `model`, texts are studied with the first sense encoder of `models`."""
        params = super().checked(migrations.params(dict(values)), source)
        if "model" in values:
            return params
        return params.model_copy(update={"model": (params.sense_encoders or params.models)[0]})

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if bool(self.llm_url) != bool(self.llm_model):
            raise ValueError("llm_url and llm_model go together.")
        if self.stored_kinds and not self.stored_results:
            raise ValueError("stored_kinds needs stored_results.")
        if self.corpus and self.usages:
            raise ValueError("Give corpus or usages, not both.")
        if wrong := {*self.choose_on} - {"half", *map(short_name, self.benchmarks)}:
            raise ValueError(f"choose_on is half, or some of the benchmarks; not {min(wrong)}.")
        if self.w2v_first_year >= years(self.w2v_sample_period)[0]:
            raise ValueError("w2v_first_year must come before w2v_sample_period.")
        if (
            self.w2v_change_period
            and years(self.w2v_change_period)[1] >= years(self.w2v_whole_period)[0]
        ):
            raise ValueError("w2v_change_period must end before w2v_whole_period begins.")
        return self

    @property
    def endpoint(self) -> Endpoint | None:
        if not (self.llm_url and self.llm_model):
            return None
        return Endpoint(self.llm_url, self.llm_model, self.llm_max_calls, self.llm_concurrency)

    @property
    def model_names(self) -> list[str]:
        """The models as results name them."""
        return [short_name(model) for model in self.models]

    @property
    def systems(self) -> dict[str, Path]:
        """The other systems whose `answers` are given."""
        return dict(map(answers_entry, self.answers))

    @property
    def source(self) -> str:
        return self.corpus or self.usages or ""

    @property
    def sense_encoders(self) -> list[str]:
        return [model for model in self.models if is_sense_encoder(model_folder(model))]

    @property
    def layered_models(self) -> list[str]:
        """Those whose layers can be chosen: a trained encoder has one output."""
        return [model for model in self.models if model not in ("xl-lexeme", *self.sense_encoders)]

    def chosen_recipe(self, default: Recipe = PAPER) -> Recipe:
        parts = self.model_dump(include={"layers", "standardise", "lemmatise"})
        return choose_recipe(self.recipe, default, **parts)

    def combinations_tried(self, benchmark: str, measure: str) -> int | None:
        """The size of a sweep's sample of layer combinations, or None for all."""
        is_slow = find_measure(measure).needs_pairs and benchmark not in self.whole_sweeps
        return (self.clustering_sample if is_slow else None) or self.sweep_sample

    @property
    def sense_names_file(self) -> Path:
        return Path(self.sense_names or self.folder / "sense-names.csv").expanduser()

    @property
    def labels_file(self) -> Path:
        return Path(self.labels or self.folder / "labels.csv").expanduser()

    @property
    def folder(self) -> Path:
        return Path(self.out or f"runs/{self.name}").expanduser()

    def writing_to(self, folder: Path) -> Self:
        """Send the results elsewhere. The scholar's judgments stay where they are."""
        places = {"out": folder, "labels": self.labels_file, "sense_names": self.sense_names_file}
        return self.model_copy(update={name: str(path) for name, path in places.items()})
