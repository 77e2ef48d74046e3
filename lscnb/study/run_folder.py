"""A run's folder: its manifest, and the rule that all its files come from the params named there.

The manifest lists the files that each notebook wrote, and only those are ever removed.
"""

import json
import platform
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path, PureWindowsPath
from typing import Any

from filelock import FileLock, Timeout

from lscnb.cache import content_key, write_text
from lscnb.errors import LscnbError
from lscnb.files import keeping
from lscnb.study.params import Params
from lscnb.study.params_file import INCIDENTAL

MANIFEST_FORMAT = 1
PACKAGES = "lscnb torch transformers numpy scipy pandas scikit-learn numba gensim papermill"
OUTPUT_FOLDERS = ("tables", "figures", "graphs", "records")
STORED = ("store/*/*.json", "store/not-run.json")
LISTS = ("results.csv", "verdicts.csv")
BEFORE_UPGRADE = "before-upgrade"


def _read_manifest(folder: Path) -> dict[str, Any]:
    try:
        return json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return {}


def _params_key(params: Params, lacking: Iterable[str] = ()) -> str:
    return content_key(params.model_dump(exclude={*INCIDENTAL, *lacking}))


def _has_same_params(manifest: dict[str, Any], params: Params) -> bool:
    """A param that an earlier release lacked counts as having had its default."""
    earlier = manifest.get("params", {})
    lacking = Params.model_fields.keys() - earlier.keys()
    return (
        not params.model_dump(include=lacking, exclude_defaults=True)
        and manifest.get("params_key") == _params_key(params, lacking)
        and earlier.get("report_sentences") == params.report_sentences
    )


def earlier_steps(params: Params) -> dict[str, Any]:
    """The notebooks that an earlier run with the same params left here, to keep in the report."""
    manifest = _read_manifest(params.folder)
    steps = manifest.get("steps", {}) if _has_same_params(manifest, params) else {}
    return {
        stem: step for stem, step in steps.items() if (params.folder / f"{stem}.ipynb").exists()
    }


def apart_from_other_runs(params: Params) -> Params:
    """For a notebook that runs alone: a folder that no run with other params writes to.

    The user's labels and names stay where they are.
    """
    manifest = _read_manifest(params.folder)
    is_named = bool(params.model_fields_set & {"name", "out"})
    if _has_same_params(manifest, params) if manifest else is_named:
        return params
    places = {
        "out": f"{params.folder}-{_params_key(params)[:6]}",
        "labels": str(params.labels_file),
        "sense_names": str(params.sense_names_file),
    }
    return params.model_copy(update=places)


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


class RunFolder:
    """Opening it removes what a run with other params left there."""

    def __init__(self, params: Params) -> None:
        self.folder = params.folder
        earlier = _read_manifest(self.folder)
        self.steps = earlier_steps(params)
        self.files: dict[str, list[str]] = earlier.get("files", {})
        self.unfinished: list[str] = []
        self.heading = {
            "format": MANIFEST_FORMAT,
            "started": datetime.now(UTC).isoformat(timespec="seconds"),
            "params": {key: _without_folders(value) for key, value in params.model_dump().items()},
            "params_key": _params_key(params),
            "seed": params.seed,
            "versions": _versions(),
        }
        keeping.look_after(self.folder)
        self._remove_files(["report.html", "citations.bib"] if earlier else [])
        self._clear_after_a_kill(earlier)
        if earlier and not _has_same_params(earlier, params):
            self._clear(earlier)

    def _clear_after_a_kill(self, earlier: dict[str, Any]) -> None:
        """A notebook that was killed left files that no manifest lists, and perhaps half of one."""
        with keeping.locked(self.folder / "manifest.json"):
            for folder in ("", *OUTPUT_FOLDERS):
                for path in (self.folder / folder).glob(".*.partial"):
                    path.unlink(missing_ok=True)
        if earlier.get("unfinished"):
            listed = {name for own in self.files.values() for name in own}
            self._remove_files({name for name, _ in self._outputs()} - listed)

    def _clear(self, earlier: dict[str, Any]) -> None:
        if unlisted := earlier.get("steps", {}).keys() - self.files.keys():
            # Release 0.1.0 listed no files, so the user's own cannot be told from ours.
            aside = self.folder / f"{BEFORE_UPGRADE}-{content_key(earlier)[:6]}"
            aside.mkdir(exist_ok=True)
            for name in (*OUTPUT_FOLDERS, "store", *(f"{stem}.ipynb" for stem in unlisted)):
                if (self.folder / name).exists() and self.folder.resolve() != Path.cwd():
                    shutil.move(self.folder / name, aside)
        for stem in list(self.files):
            self._remove(stem)
        self._remove_files(keeping.written_in(self.folder).keys() & LISTS)
        for path in [path for pattern in STORED for path in self.folder.glob(pattern)]:
            path.unlink()
            self._remove_empty_folders(path)

    def _remove_empty_folders(self, path: Path) -> None:
        with suppress(OSError):  # it stops at the first folder that is not empty
            for parent in path.relative_to(self.folder).parents[:-1]:
                (self.folder / parent).rmdir()

    def _remove_files(self, names: Iterable[str]) -> None:
        for path in (self.folder / name for name in names):
            if self.folder.resolve() in path.resolve().parents:
                keeping.remove(path)
                self._remove_empty_folders(path)

    def _remove(self, stem: str) -> None:
        self.steps.pop(stem, None)
        self._remove_files(self.files.pop(stem, []))

    def _outputs(self) -> set[tuple[str, int]]:
        """What lscnb wrote, which leaves out any file that the user saves during a run."""
        names = keeping.written_in(self.folder)
        ours = {n: self.folder / n for n in names if n.partition("/")[0] in OUTPUT_FOLDERS}
        return {(name, path.stat().st_mtime_ns) for name, path in ours.items() if path.exists()}

    def save(self) -> None:
        lists = {"steps": self.steps, "files": self.files, "unfinished": self.unfinished}
        write_text(self.folder / "manifest.json", json.dumps(self.heading | lists, indent=1))

    @contextmanager
    def running(self, stem: str) -> Iterator[None]:
        """Take away what a notebook wrote last time, and note what it writes now."""
        self._remove(stem)
        executed = self.folder / f"{stem}.ipynb"
        self._remove_files([executed.name])
        self.save()
        before = self._outputs()
        try:
            yield
        finally:
            written = sorted(name for name, _ in self._outputs() - before)
            self.files[stem] = [executed.name, *written]
            if executed.exists():
                keeping.note_written(executed)
            self.save()

    def finish(self, stem: str, step: dict[str, Any]) -> None:
        """An earlier step goes if it used another version of the same data or model."""
        for other, earlier in list(self.steps.items()):
            for kind in ("data", "models"):
                now, then = step.get(kind, {}), earlier.get(kind, {})
                if any(now[name] != then[name] for name in now.keys() & then.keys()):
                    self._remove(other)
        self.steps[stem] = step
        self.unfinished.remove(stem)
        self.save()


@contextmanager
def claim(params: Params) -> Iterator[None]:
    """Keep any other run out of the folder."""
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
        yield
