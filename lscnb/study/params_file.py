"""Finds and reads params files."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from lscnb import migrations
from lscnb.errors import LscnbError, unknown
from lscnb.files.decoding import find_encoding
from lscnb.study.params import Params
from lscnb.study.templates import packaged

PAPER = "paper"
# Params that choose where a study runs and what is kept of it, and change no result.
INCIDENTAL = {"notebooks", "out", "strict", "workers", "scheduler", "report_sentences"}
# What the paper's study may vary. A footnote tells of reduced precision or a sampled sweep.
SHORTENED = ("benchmarks", "models", "whole_sweeps")
NARROWING = {*INCIDENTAL, *SHORTENED, "model", "device", "precision", "labels", "sense_names"}


def find_params(name: str) -> Path:
    """A path, or the name of a file in params/ here, or of a packaged one."""
    file = f"{name.removesuffix('.yaml')}.yaml"
    folder = packaged("params")
    for path in (
        Path(name).expanduser(),
        Path("params", file),
        folder / file,
        folder.parent / file,
    ):
        if path.is_file():
            return path
    raise unknown("params file", name, sorted(path.stem for path in folder.glob("*.yaml")))


class _TextLoader(yaml.BaseLoader):
    """Leaves every value as text, so that `no` and `null` can be words; pydantic types them."""

    def construct_mapping(self, node: Any, deep: bool = False) -> dict:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"{key.value} is set twice", problem_mark=key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _parse(text: str, source: str) -> Any:
    try:
        return yaml.load(text, _TextLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise LscnbError(f"{source}, line {line}: {error.problem}.") from None
    except (yaml.YAMLError, RecursionError):
        raise LscnbError(f"{source} is not YAML.") from None


def read_values(path: Path) -> dict[str, Any]:
    values = _parse(path.read_text(find_encoding(path)), str(path)) or {}
    if not isinstance(values, dict):
        raise LscnbError(f"{path}: expected lines of the form key: value.")
    return {"name": re.sub(r"[^\w .+-]|^\W", "_", path.stem)} | migrations.params(values)


def parse_settings(settings: Sequence[str]) -> dict[str, Any]:
    """KEY=VALUE from the command line. A list is written a,b or [a, b]."""
    values = {}
    for setting in settings:
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise LscnbError(f"--set takes KEY=VALUE, not {setting!r}.")
        values[key] = _parse(value, f"--set {key}") if value[:1] in ("[", "'", '"') else value
    return values


def load_params(name: str, overrides: dict[str, Any] | None = None) -> Params:
    path = find_params(name)
    return Params.checked(read_values(path) | (overrides or {}), path.name)


def _paper() -> Params:
    return load_params(str(packaged("params") / f"{PAPER}.yaml"))


def widened_to_paper(params: Params) -> Params:
    """The paper's study, with any further benchmarks and models of these params."""
    paper = _paper()
    lists = {
        key: list(dict.fromkeys([*getattr(paper, key), *getattr(params, key)]))
        for key in ("benchmarks", "models")
    }
    return paper.model_copy(update=lists)


def paper_grid(params: Params) -> Params | None:
    """The whole paper study, if these params are it or a narrowing of it; otherwise None."""
    if params.name != PAPER:
        return None
    paper = _paper()
    same = params.model_dump(exclude=NARROWING) == paper.model_dump(exclude=NARROWING)
    within = all({*getattr(params, key)} <= {*getattr(paper, key)} for key in SHORTENED)
    return paper if same and within else None


def tracked_folder(params: Params) -> Path | None:
    """Say where the paper's study keeps its results. A user's own `figures` is left alone."""
    if not paper_grid(params):
        return None
    is_foreign = any(Path("figures").glob("*")) and not Path("figures/store").is_dir()
    return Path("paper-figures" if is_foreign else "figures")
