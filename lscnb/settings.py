"""The settings for a study of dated texts. A keyword, a flag and a param share these names."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from lscnb.errors import LscnbError, unknown

DEFAULT_ENCODER = "sense-large-2"
QUICK_ENCODER = "sense-small-2"  # which screens a corpus for a large one

Unit = Literal["author", "document", "usage"]
Positive = Annotated[int, Field(ge=1)]
Rate = Annotated[float, Field(gt=0, le=1)]

READING_OPTIONS = {
    *("language", "columns", "encoding", "sheet", "day_first"),
    *("metadata", "dates_from", "remove", "clean"),
}
# These are written as lines of "name = text", and the text may have commas of its own.
_ASSIGNMENTS = ("columns", "where", "definitions", "examples", "groups")


def _sides(line: str, form: str) -> tuple[str, str]:
    name, equals, text = (part.strip() for part in str(line).partition("="))
    if not (name and equals):
        raise ValueError(f"Expected {form}, and found {line!r}.")
    return name, text


def _three_parts(line: str) -> tuple[str, str, str]:
    """Split "car/motor = a motor vehicle"."""
    name, text = _sides(line, "word/sense = text")
    word, _, sense = (part.strip() for part in name.rpartition("/"))
    if not (word and sense):
        raise ValueError(f"Expected word/sense = text, and found {line!r}.")
    return word, sense, text


class Settings(BaseModel):
    """What to read, and how to study it. docs/params.md explains each setting."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    model: str = DEFAULT_ENCODER
    device: Annotated[str, Field(pattern=r"^(auto|cpu|cuda|mps)(:\d+)?$")] = "auto"
    precision: Literal["auto", "float32", "bfloat16", "int8"] = "auto"

    language: str | None = None
    columns: dict[str, str] = {}
    encoding: str | None = None
    sheet: str | None = None
    day_first: bool | None = None
    metadata: str | None = None
    dates_from: Literal["name", "folder"] | None = None
    remove: str | None = None
    clean: list[Literal["long-s", "hyphens", "duplicates", "as-written"]] = []

    periods: Positive | list[str] | None = None
    words: list[Annotated[str, Field(pattern=r"\w")]] = []
    by: str | None = None
    where: dict[str, list[str]] = {}

    min_frequency: Positive = 30
    candidates: Positive = 400
    also_scan: list[Literal["names", "function-words"]] = []
    usages_per_period: Annotated[int, Field(ge=2)] | Literal["auto"] = "auto"
    min_usages: Annotated[int, Field(ge=2)] = 8
    independent_unit: Unit = "author"
    false_discovery_rate: Rate = 0.2
    max_senses: Annotated[int, Field(ge=1, le=7)] = 5
    sense_threshold: Rate | None = None

    definitions: dict[str, dict[str, str]] = {}
    examples: list[tuple[str, str, str]] = []
    one_sense_per_document: list[str] = []
    groups: list[tuple[str, str, str]] = []
    reader: str | None = None
    other_readers: list[str] = []
    checks_per_period: Positive = 20
    report_sentences: bool = True

    @field_validator("columns", "where", mode="before")
    @classmethod
    def _as_mapping(cls, value: Any, info: Any) -> Any:
        if info.field_name == "columns":
            return dict(_sides(v, "ROLE=HEADER") for v in value) if type(value) is list else value
        if isinstance(value, list):
            sides = (_sides(line, "COLUMN=VALUE,...") for line in value)
            return {name: re.split(r"\s*,\s*", text) for name, text in sides}
        is_several = lambda cell: isinstance(cell, Iterable) and not isinstance(cell, str)  # noqa: E731
        return {name: [*map(str, v if is_several(v) else [v])] for name, v in dict(value).items()}

    @field_validator("definitions", "examples", "groups", mode="before")
    @classmethod
    def _as_entries(cls, value: Any, info: Any) -> Any:
        if not isinstance(value, list):
            return value
        entries = [_three_parts(line) if isinstance(line, str) else line for line in value]
        if info.field_name != "definitions":
            return entries
        return {word: {s: t for w, s, t in entries if w == word} for word, _, _ in entries}

    @field_validator("words", mode="before")
    @classmethod
    def _with_forms(cls, value: Any) -> Any:
        if not isinstance(value, Mapping):
            return value
        return ["/".join([word, *([f] if isinstance(f, str) else f)]) for word, f in value.items()]

    @field_validator("periods", mode="before")
    @classmethod
    def _as_periods(cls, value: Any) -> Any:
        """Read a lone number as a length in years."""
        if isinstance(value, list) and len(value) == 1 and str(value[0]).isdigit():
            return int(value[0])
        return None if value == [] else value

    # Pydantic runs this before the validators above.
    @field_validator("*", mode="before")
    @classmethod
    def _as_people_write_it(cls, value: Any, info: Any) -> Any:
        field = cls.model_fields[info.field_name]
        if field.default is None and isinstance(value, str) and value in ("", "~", "null", "None"):
            return None
        value = str(value) if isinstance(value, Path) else value
        if get_origin(field.annotation) in (list, dict) or info.field_name == "periods":
            if isinstance(value, str):
                comma = r",(?=[^,=]+=)" if info.field_name in _ASSIGNMENTS else ","
                value = [part.strip() for part in re.split(comma, value) if part.strip()]
            elif value is None:
                value = []
            elif not isinstance(value, Mapping):
                value = list(value) if isinstance(value, Iterable) else [value]
        items = value if isinstance(value, list) else [value]
        is_switch = bool in (field.annotation, *get_args(field.annotation))
        has_bool = any(isinstance(item, bool) for item in items) and not is_switch
        if has_bool or (isinstance(value, list) and None in value):
            raise ValueError(
                "YAML reads no, yes, on, off and null as other things than words. Put the "
                "word in quotes."
            )
        return value

    @classmethod
    def checked(cls, values: Mapping[str, Any], source: str = "") -> Self:
        """Validate values, and name each wrong one in an LscnbError."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            problems = dict.fromkeys(cls._problem(problem) for problem in error.errors())
            raise LscnbError(f"{source}: " * bool(source) + "\n  ".join(problems)) from None

    @classmethod
    def _problem(cls, error: Any) -> str:
        key = str(error["loc"][0]) if error["loc"] else ""
        if error["type"] == "extra_forbidden":
            return str(unknown("key", key, cls.model_fields))
        message = error["msg"].removeprefix("Value error, ")
        if error["type"] != "value_error":
            message += f", not {error['input']!r}."
        return f"{key}: {message}" if key else message

    def keywords(self) -> dict[str, Any]:
        """The settings as keywords, for `discover` and `open_workbench`."""
        return self.model_dump(include=set(Settings.model_fields))

    @property
    def named_groups(self) -> dict[str, tuple[str, list[str]]]:
        """Give each of `groups` its column, and its values there."""
        return {name: (column, re.split(r"\s*,\s*", cells)) for column, name, cells in self.groups}
