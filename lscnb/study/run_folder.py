"""A run's folder. All its files come from the params that its manifest names.

A run works in a subfolder, and its files take the place of the earlier ones only when it has
finished. The manifest lists the files that each step wrote, and only those are ever removed.
"""

import json
import platform
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path, PureWindowsPath
from typing import Any

from filelock import FileLock, Timeout

from lscnb import migrations
from lscnb.annotation.offers import take_corrections
from lscnb.annotation.sheets import Sheets
from lscnb.annotation.store import login_name
from lscnb.cache import content_key, slug, write_text, writing
from lscnb.errors import LscnbError, some, warn
from lscnb.files import keeping
from lscnb.study.params import Params
from lscnb.study.params_file import INCIDENTAL
from lscnb.study.templates import notebook_name

MANIFEST_FORMAT = 2
PACKAGES = "lscnb torch transformers numpy scipy pandas scikit-learn numba gensim papermill"
UNFINISHED = "unfinished"
SHARED = ("store/**/*.*", "results.csv", "verdicts.csv")  # which every step may add to
_PLACES = {"out", "labels", "sense_names"}


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        content = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return {}
    return migrations.manifest(content, folder)


def _params_key(params: Params) -> str:
    ignored = (INCIDENTAL | _PLACES) - {"report_sentences"}
    return content_key(params.model_dump(exclude=ignored, exclude_defaults=True))


def _has_same_params(manifest: dict[str, Any], params: Params) -> bool:
    if manifest.get("format") != 1:
        return manifest.get("params_key") == _params_key(params)
    # Its key covers defaults that have changed, so only the params that are set can be compared.
    names = (params.model_fields_set - INCIDENTAL - _PLACES - {"model"}) | {"report_sentences"}
    return all(
        manifest["params"].get(name) == _without_folders(value)
        for name, value in params.model_dump(include=names).items()
    )


def apart_from_other_runs(params: Params) -> Params:
    """Give a notebook that runs alone a folder that no run with other params writes to."""
    manifest = read_manifest(params.folder)
    is_named = bool(params.model_fields_set & {"name", "out"})
    if _has_same_params(manifest, params) if manifest else is_named:
        return params
    return params.writing_to(Path(f"{params.folder}-{_params_key(params)[:6]}"))


def _apart_from_wider_run(params: Params) -> Params:
    """A run on some words, documents or groups goes beside a result that it does not cover."""
    if not (earlier := read_manifest(params.folder).get("params")):
        return params
    narrowings = []
    if params.words and not (earlier.get("words") and {*earlier["words"]} <= {*params.words}):
        narrowings += ["words", *params.words]
    if params.where and params.where != earlier.get("where"):
        narrowings += ["where", *(value for values in params.where.values() for value in values)]
    if params.by and params.by != earlier.get("by"):
        narrowings += ["by", params.by]
    return params.writing_to(params.folder / slug("-".join(narrowings))) if narrowings else params


def _without_folders(value: Any) -> Any:
    if isinstance(value, list):
        return [_without_folders(item) for item in value]
    if isinstance(value, str) and (Path(value).is_absolute() or value.startswith(("~/", ".."))):
        return Path(value).name
    is_on_windows = isinstance(value, str) and PureWindowsPath(value).is_absolute()
    return PureWindowsPath(value).name if is_on_windows else value


def _versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for package in PACKAGES.split():
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    return versions


def _files(folder: Path, patterns: Iterable[str] = ("**/*",)) -> set[str]:
    paths = (path for pattern in patterns for path in folder.glob(pattern))
    return {p.relative_to(folder).as_posix() for p in paths if p.is_file() and p.name[0] != "."}


def _uses_other_versions(step: dict[str, Any], other: dict[str, Any]) -> bool:
    pairs = ((step.get(kind, {}), other.get(kind, {})) for kind in ("data", "models"))
    return any(one[name] != two[name] for one, two in pairs for name in one.keys() & two.keys())


class Run:
    """Get one from `running`. Its steps are given `params`, which write to a subfolder."""

    def __init__(self, params: Params) -> None:
        self.folder, self._asked = params.folder, params
        self._stage = self.folder / UNFINISHED
        self.params = params.writing_to(self._stage)
        self._started = datetime.now(UTC).isoformat(timespec="seconds")
        self._earlier = read_manifest(self.folder)
        self._continues = _has_same_params(self._earlier, params)
        self._steps: dict[str, dict[str, Any]] = {}
        self._written: dict[str, list[str]] = {}
        keeping.look_after(self.folder)
        files = params.labels_file, params.sense_names_file
        sheets = Sheets(*files, login_name(), params.language, params.report_sentences)
        take_corrections(sheets, self.folder / "tables" / "concordance.csv")
        shutil.rmtree(self._stage, ignore_errors=True)
        keeping.look_after(self._stage)
        for name in _files(self.folder, SHARED) if self._continues else []:
            (self._stage / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.folder / name, self._stage / name)
            keeping.note_written(self._stage / name)

    @contextmanager
    def step(self, stem: str) -> Iterator[None]:
        before, started = _files(self._stage), time.perf_counter()
        yield
        path = self._stage / "records" / f"{notebook_name(Path(stem))}.json"
        record = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        self._steps[stem] = {"seconds": round(time.perf_counter() - started, 1)} | record
        self._written[stem] = sorted(_files(self._stage) - before - _files(self._stage, SHARED))

    def _manifest(self) -> dict[str, Any]:
        """Earlier steps stay if they had the same params, data and models."""
        kept = {
            stem: step
            for stem, step in (self._earlier["steps"] if self._continues else {}).items()
            if not any(_uses_other_versions(step, new) for new in self._steps.values())
        }
        values = self._asked.model_dump(
            exclude=set() if self._asked.report_sentences else {"examples"}
        )
        return {
            "format": MANIFEST_FORMAT,
            "started": self._started,
            "params": {key: _without_folders(value) for key, value in values.items()},
            "params_key": _params_key(self._asked),
            "seed": self._asked.seed,
            "versions": _versions(),
            "steps": kept | self._steps,
            "files": {stem: self._earlier["files"][stem] for stem in kept} | self._written,
        }

    def commit(self) -> None:
        manifest, new = self._manifest(), _files(self._stage)
        for name in sorted(new):
            path = self.folder / name
            with writing(path) if name.startswith("store/") else keeping.replacing(path) as scratch:
                shutil.copyfile(self._stage / name, scratch)
        write_text(self.folder / "manifest.json", json.dumps(manifest, indent=1))
        old = {name for names in self._earlier.get("files", {}).values() for name in names}
        old |= _files(self.folder, SHARED) if self._earlier else set()
        for name in old - new - {name for names in manifest["files"].values() for name in names}:
            path = self.folder / name
            if self.folder.resolve() in path.resolve().parents:
                path.unlink() if name.startswith("store/") else keeping.remove(path)
        own = [name for name in (keeping.KEPT, "saved", "uploads") if (self.folder / name).exists()]
        if own and not self._asked.report_sentences:
            warn(f"Your own files in {self.folder} may hold sentences: see {some(own)}.")
        shutil.rmtree(self._stage, ignore_errors=True)


@contextmanager
def running(params: Params) -> Iterator[Run]:
    """Keep any other run out of the folder, and put the results in place if all goes well."""
    params = _apart_from_wider_run(params)
    try:
        params.folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(params.folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise LscnbError(
            f"Another run is writing to {params.folder}. Wait for it, or name another folder "
            "with --out."
        ) from None
    except OSError as error:
        raise LscnbError(f"Cannot write {params.folder}: {error.strerror or error}.") from error
    with lock:
        run = Run(params)
        yield run
        run.commit()
