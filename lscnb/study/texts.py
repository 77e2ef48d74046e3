"""Opens the texts that params name, and chooses the folder for their results."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lscnb.annotation.offers import take_corrections
from lscnb.annotation.workbench import Workbench
from lscnb.cache import content_key, write_text
from lscnb.corpus.opening import holds_usages, open_corpus
from lscnb.errors import NotApplicable
from lscnb.papers.benchmarks.loading import load_benchmark
from lscnb.settings import READING_OPTIONS
from lscnb.study.params import Params, run_name

SOURCE_FILE = ".source"  # in a folder of results: the path from there to its texts


def _is_taken(folder: Path, source: Path) -> bool:
    """Say whether a folder holds the texts themselves, or the results for other texts.

    Texts that are no longer at their place may have been moved, and keep their folder.
    """
    if not (folder / SOURCE_FILE).exists():
        return folder.resolve() == source
    earlier = folder / (folder / SOURCE_FILE).read_text(encoding="utf-8")
    return earlier.exists() and earlier.resolve() != source


def _folder_name(source: str, parent: Path) -> str:
    """Name a folder for some texts. Two with one stem, as a/letters and b/letters, get two."""
    name, path = run_name(source), Path(source).expanduser().resolve()
    if not path.exists():
        return name
    names = name, f"{name}-{run_name(path.parent.name)}", f"{name}-{content_key(str(path))[:6]}"
    return next(name for name in names if not _is_taken(parent / name, path))


def params_for(source: str, values: Mapping[str, Any], parent: Path = Path("runs")) -> Params:
    """Make the params for studying a corpus or a table of usages."""
    reading = Params.checked(values).model_dump(include=READING_OPTIONS)
    kind = "usages" if holds_usages(source, **reading) else "corpus"
    name = _folder_name(source, parent)
    return Params.checked({kind: source, "name": name, "out": parent / name, **values})


def open_texts(params: Params) -> Workbench:
    if not params.source:
        raise NotApplicable("the params name neither a corpus nor usages")
    path = Path(params.source).expanduser()
    source = load_benchmark(params.usages) if params.usages and not path.exists() else params.source
    corpus = open_corpus(source, params, as_usages=bool(params.usages))
    bench = Workbench(corpus, params, params.labels_file, params.sense_names_file)
    if bench.record.sheets.store.is_read_only:
        return bench
    if path.exists():
        folder = params.labels_file.parent.resolve()
        is_on_one_drive = folder.drive == path.resolve().drive
        way = os.path.relpath(path.resolve(), folder) if is_on_one_drive else str(path.resolve())
        write_text(folder / SOURCE_FILE, way)
    take_corrections(bench.record.sheets, params.folder / "tables" / "concordance.csv")
    return bench
