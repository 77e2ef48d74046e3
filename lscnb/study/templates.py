"""Finds and copies the notebooks and params files that come with the package."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from lscnb.errors import LscnbError, some, unknown

TOUR = "start-here"  # all widgets, so no part of a headless run


def packaged(name: str) -> Path:
    """notebooks/, params/ or docs/: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


def notebook_name(path: Path) -> str:
    return re.sub(r"^\d+-", "", path.stem)


def find_notebooks(params_path: Path, wanted: Sequence[str] = ()) -> list[Path]:
    """Those beside the params' folder, as `lscnb init` leaves them, else the packaged ones."""
    beside = (
        params_path.resolve().parents[1] / "notebooks"
        if params_path.resolve().parent.name == "params"
        else None
    )
    every = sorted(beside.glob("[0-9]*.ipynb")) if beside else []
    every = every or sorted(packaged("notebooks").glob("[0-9]*.ipynb"))
    chosen = set()
    for name in wanted:
        stem = Path(name).stem
        found = [
            p
            for p in every
            if stem in (p.stem, notebook_name(p)) or p.stem.startswith(f"{stem.zfill(2)}-")
        ]
        if not found:
            raise unknown("notebook", name, map(notebook_name, every))
        chosen.update(found)
    return sorted(chosen) or [path for path in every if notebook_name(path) != TOUR]


def copy_templates(folder: Path) -> int:
    """Copy the notebooks, params and manual into a folder, overwriting nothing. Counts them."""
    sources = [*packaged("notebooks").glob("*.ipynb"), *packaged("params").glob("*.yaml")]
    targets = {source: folder / source.parent.name / source.name for source in sources}
    if taken := [target.name for target in targets.values() if target.exists()]:
        raise LscnbError(f"{folder} already has {some(sorted(taken), 3)}. Choose another folder.")
    manual = {source: folder / "docs" / source.name for source in packaged("docs").iterdir()}
    targets |= {source: target for source, target in manual.items() if not target.exists()}
    try:
        for source, target in targets.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
    except OSError as error:
        raise LscnbError(f"Cannot write in {folder}: {error.strerror}.") from error
    return len(targets)
