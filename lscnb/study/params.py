"""Every param of a study, with its default and its check. docs/params.md explains them."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_origin

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from lscnb.corpus.cleaning import REPAIRS
from lscnb.corpus.reader import CORPORA, check_corpus_name
from lscnb.data.catalogue import BENCHMARKS, PLANTED, check_benchmark_name
from lscnb.data.names import own_name
from lscnb.data.periods import year_spans
from lscnb.discovery.design import Unit
from lscnb.embedding.layers import parse_layers
from lscnb.embedding.models import DEFAULT_MODEL, MODELS, PRECISIONS, check_model_name, model_folder
from lscnb.embedding.recipe import PAPER, Recipe, choose_recipe, find_recipe
from lscnb.embedding.sense_folder import is_sense_encoder
from lscnb.errors import LscnbError, unknown
from lscnb.measures.graded import find_measure
from lscnb.study.param_checks import (
    check_device,
    check_name,
    check_url,
    check_usages,
    checked_by,
    one_of,
)
from lscnb.word2vec.google_books import VERSIONS

FORMAT = 1
PUBLISHED_MODELS = ("bert", "mbert", "xlmr", "xl-lexeme")
# These are lists of "word/name = text", where the text may have commas of its own.
_ENTRIES, _BETWEEN_ENTRIES = ("definitions", "examples", "groups"), r",(?=[^,/=]+/[^,=]+=)"


def short_name(name: str) -> str:
    """How a model or data set is named in results: a folder goes by its last part.

    One whose name is in a catalogue gains "own-", so that it is never taken for ours.
    """
    path = Path(name).expanduser()
    if name == path.name or not path.exists():
        return name
    return own_name(path.resolve().name, [*MODELS, *BENCHMARKS, PLANTED, *CORPORA])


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


def sense_entry(entry: str) -> tuple[str, str, str]:
    """The word, sense and text of "car/motor = a motor vehicle"."""
    name, equals, text = entry.partition("=")
    word, _, sense = (part.strip() for part in name.partition("/"))
    if not (word and sense and equals):
        raise LscnbError(f"Expected word/sense = text, and found {entry!r}.")
    return word, sense, text.strip()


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


Positive = Annotated[int, Field(ge=1)]
Rate = Annotated[float, Field(gt=0, le=1)]
Share = Annotated[float, Field(ge=0, le=1)]
Span = Annotated[str, checked_by(years)]
BenchmarkName = Annotated[str, checked_by(check_benchmark_name)]
ModelName = Annotated[str, checked_by(check_model_name)]
MeasureName = Annotated[str, checked_by(find_measure)]
NgramSource = Annotated[str, checked_by(lambda name: name in VERSIONS or check_corpus_name(name))]
Method = Annotated[str, one_of("method", "negative", "hierarchical", "ppmi")]
SheetPath = Annotated[str, Field(pattern=r"\.(csv|tsv|xlsx)$")]
SomeDistinct = Field(min_length=1), checked_by(_check_distinct)


class Params(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    format: Annotated[int, Field(ge=1, le=FORMAT)] = FORMAT
    name: Annotated[str, checked_by(check_name)] = "study"
    out: str | None = None
    notebooks: list[str] = []
    strict: bool = False
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    workers: Positive | None = None
    scheduler: str | None = None
    device: Annotated[str, checked_by(check_device)] = "auto"
    precision: Annotated[str, one_of("precision", *PRECISIONS)] = "auto"
    report_sentences: bool = True

    benchmarks: Annotated[list[BenchmarkName], *SomeDistinct] = [PLANTED]
    models: Annotated[list[ModelName], *SomeDistinct] = [DEFAULT_MODEL]
    measures: Annotated[list[MeasureName], *SomeDistinct] = ["apd", "prt", "ap_jsd", "widid"]
    recipe: Annotated[str, checked_by(find_recipe)] | None = None
    layers: Annotated[str, checked_by(parse_layers)] | None = None
    standardise: bool | None = None
    lemmatise: bool | None = None
    language: str | None = None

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
    columns: list[Annotated[str, Field(pattern="=")]] = []
    encoding: str | None = None
    sheet: str | None = None
    day_first: bool | None = None
    metadata: str | None = None
    dates_from: Annotated[str, one_of("dates_from", "name", "folder")] | None = None
    remove: str | None = None
    clean: list[Annotated[str, one_of("repair", *REPAIRS)]] = []
    periods: list[str] = []
    period_years: Positive | None = None
    words: list[Annotated[str, Field(pattern=r"\w")]] = []
    compare_by: str | None = None
    limit_to: list[Annotated[str, Field(pattern="=")]] = []
    candidates: Positive = 12
    min_frequency: Positive = 30
    usages_per_period: Annotated[int, Field(ge=2, le=500)] | Literal["auto"] = 50
    min_usages: Annotated[int, Field(ge=2)] = 8
    controls: Annotated[int, Field(ge=10)] = 60  # read only by notebooks of release 0.1.0
    false_discovery_rate: Rate = 0.2
    group_by: list[str] = ["genre", "author"]
    max_senses: Annotated[int, Field(ge=1, le=7)] = 5
    sense_present: Positive = 5
    sense_absent: Annotated[int, Field(ge=0)] = 2
    sense_threshold: Rate | None = None
    sense_names: SheetPath | None = None
    validate_scan: bool = False
    word_pages: Positive = 6
    also_scan: list[Annotated[str, one_of("kind of word", "names", "function-words")]] = []
    independent_unit: Unit = "author"
    one_sense_per_document: list[str] = []
    labels: SheetPath | None = None
    reader: str | None = None
    other_readers: list[str] = []
    checks_per_period: Positive = 20
    definitions: list[Annotated[str, checked_by(sense_entry)]] = []
    groups: list[Annotated[str, checked_by(sense_entry)]] = []
    examples: list[Annotated[str, checked_by(sense_entry)]] = []

    @field_validator("*", mode="before")
    @classmethod
    def _as_people_write_it(cls, value: Any, info: Any) -> Any:
        field = cls.model_fields[info.field_name]
        if get_origin(field.annotation) is list and isinstance(value, str | int):
            comma = _BETWEEN_ENTRIES if info.field_name in _ENTRIES else ","
            comma = r",(?=[^,=]+=)" if info.field_name == "limit_to" else comma
            parts = re.split(comma, value) if isinstance(value, str) else [value]
            value = [
                part.strip() if isinstance(part, str) else part for part in parts if part != ""
            ]
        if field.default is None and value in ("", "~", "null", "None"):
            return None
        items = value if isinstance(value, list) else [value]
        is_switch = field.annotation in (bool, bool | None)
        has_bool = any(isinstance(item, bool) for item in items) and not is_switch
        if has_bool or (isinstance(value, list) and None in value):
            raise ValueError(
                "YAML reads no, yes, on, off and null as other things than words. Put the "
                "word in quotes."
            )
        return value

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if bool(self.llm_url) != bool(self.llm_model):
            raise ValueError("llm_url and llm_model go together.")
        for one, other in (("corpus", "usages"), ("periods", "period_years")):
            if getattr(self, one) and getattr(self, other):
                raise ValueError(f"Give {one} or {other}, not both.")
        if len(self.periods) == 1:
            raise ValueError("periods names two or more. For a length in years, use period_years.")
        if wrong := {*self.choose_on} - {"half", *map(short_name, self.benchmarks)}:
            raise ValueError(f"choose_on is half, or some of the benchmarks; not {min(wrong)}.")
        if self.sense_absent >= self.sense_present:
            raise ValueError("sense_absent must be less than sense_present.")
        if self.w2v_first_year >= years(self.w2v_sample_period)[0]:
            raise ValueError("w2v_first_year must come before w2v_sample_period.")
        if (
            self.w2v_change_period
            and years(self.w2v_change_period)[1] >= years(self.w2v_whole_period)[0]
        ):
            raise ValueError("w2v_change_period must end before w2v_whole_period begins.")
        return self

    @property
    def model_names(self) -> list[str]:
        """The models as results name them."""
        return [short_name(model) for model in self.models]

    @property
    def systems(self) -> dict[str, Path]:
        """The other systems whose `answers` are given."""
        return dict(map(answers_entry, self.answers))

    @property
    def named_groups(self) -> dict[str, tuple[str, list[str]]]:
        """From "author/West = FRA, USA": each group's column, and its values there."""
        entries = map(sense_entry, self.groups)
        return {name: (column, re.split(r"\s*,\s*", values)) for column, name, values in entries}

    @property
    def wanted(self) -> dict[str, list[str]]:
        """From "author = FRA, USA" in `limit_to`: each column's values."""
        entries = (entry.partition("=") for entry in self.limit_to)
        return {name.strip(): re.split(r"\s*,\s*", own.strip()) for name, _, own in entries}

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
    def reading_options(self) -> dict[str, Any]:
        columns = dict(column.split("=", 1) for column in self.columns)
        return {"columns": columns} | self.model_dump(include={"encoding", "sheet", "day_first"})

    @property
    def sense_names_file(self) -> Path:
        return Path(self.sense_names or self.folder / "sense-names.csv").expanduser()

    @property
    def sample_per_period(self) -> int | None:
        return None if self.usages_per_period == "auto" else self.usages_per_period

    @property
    def labels_file(self) -> Path:
        return Path(self.labels or self.folder / "labels.csv").expanduser()

    @property
    def folder(self) -> Path:
        return Path(self.out or f"runs/{self.name}").expanduser()


def _problem(error: Any) -> str:
    key = str(error["loc"][0]) if error["loc"] else ""
    if error["type"] == "extra_forbidden":
        return str(unknown("key", key, Params.model_fields))
    message = error["msg"].removeprefix("Value error, ")
    if error["type"] != "value_error":
        message += f", not {error['input']!r}."
    return f"{key}: {message}" if key else message


def check_params(values: dict[str, Any], source: str) -> Params:
    try:
        return Params.model_validate(values)
    except ValidationError as error:
        problems = dict.fromkeys(map(_problem, error.errors()))
        raise LscnbError(f"{source}: " + "\n  ".join(problems)) from None
