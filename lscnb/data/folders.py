"""The documents in a folder or zip of texts, and where each gets its date from."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from lscnb.data.periods import parse_when, period_label, time_rank
from lscnb.errors import LscnbError, count, some, warn
from lscnb.files.paragraphs import tei_metadata, tei_paragraphs, text_paragraphs
from lscnb.files.streams import File
from lscnb.files.table_reader import Schema, clean, read_table

DATE_NAMES = "date year first_edition publication_date pub_date published period decade time"
METADATA = Schema(
    {"file": "file filename file_name path document id name", "date": DATE_NAMES},
    needs=[("file", "date"), ("file",)],
)

_TEXT = re.compile(r"(\.(txt|text|md|xml|tei))?(\.gz)?$", re.IGNORECASE)
_TEI = re.compile(r"\.(xml|tei)(\.gz)?$", re.IGNORECASE)
_METADATA = re.compile(r".*metadata.*\.(csv|tsv|xlsx|jsonl?|parquet)", re.IGNORECASE)
_NOT_TEXTS = re.compile(
    r"(readme|licen[cs]e|copy(ing)?|thumbs|desktop|targets)(\.\w+)?|truth", re.I
)
_YEAR = r"(?:1\d|20)\d\d"
_DATE_IN_NAME = re.compile(
    rf"(?<!\d)(?:(?P<y>{_YEAR})(?P<s>[-_.]?)(?P<m>0\d|1[0-2])(?P=s)(?P<d>[0-3]\d)"
    rf"|{_YEAR}(?:[-–_]{_YEAR}|s(?![a-z]))?)(?!\d)"
)
_PERIOD_NAME = re.compile(r"(corpus|period|time|[ctp])[-_ ]?\d+", re.IGNORECASE)


@dataclass(frozen=True)
class TextFile:
    file: File
    encoding: str | None  # None for TEI, which states its own
    wrapped: bool | None


def file_paragraphs(files: dict[str, TextFile], ids: Collection[str]) -> Iterator[tuple[str, str]]:
    for id, text in files.items():
        if id in ids:
            if text.encoding is None:
                found = tei_paragraphs(text.file)
            else:
                found = text_paragraphs(text.file, text.encoding, wrapped=text.wrapped)
            yield from ((id, paragraph) for paragraph in found)


def is_tei(name: str) -> bool:
    return bool(_TEI.search(name))


def _stem(name: str) -> str:
    return _TEXT.sub("", name)


def _walk(folder: File, prefix: str = "") -> Iterator[tuple[str, File]]:
    children: list[File] = list(folder.iterdir())
    names = {child.name for child in children if child.is_dir()}
    for child in sorted(children, key=lambda child: clean(child.name)):
        hidden = child.name.startswith((".", "__MACOSX", "~$")) or _NOT_TEXTS.fullmatch(child.name)
        # SemEval-2020 ships each corpus twice, and an encoder needs the one that is not lemmatised.
        if hidden or (child.name == "lemma" and "token" in names):
            continue
        if child.is_dir():
            yield from _walk(child, f"{prefix}{clean(child.name)}/")
        else:
            yield prefix + clean(child.name), child


def list_files(name: str, folder: File) -> tuple[dict[str, File], list[File]]:
    """The texts by their path in the folder, and the tables that look like metadata."""
    files = dict(_walk(folder))
    tables = [path for path in files if _METADATA.fullmatch(path.rpartition("/")[2])]
    texts = {
        path: file
        for path, file in files.items()
        if PurePosixPath(path.lower().removesuffix(".gz")).suffix
        in ("", ".txt", ".text", ".md", ".xml", ".tei")
    }
    if others := [path for path in files if path not in texts and path not in tables]:
        warn(f"{name}: left out {count(len(others), 'file')} of other kinds: {some(others)}.")
    return texts, [files[path] for path in tables]


def read_metadata(file: File, paths: Collection[str]) -> dict[str, dict[str, str]]:
    """Each text's row. A row names its text by path or by name, with or without the ending."""
    named: dict[str, list[str]] = {}
    for path in paths:
        parts = path.split("/")
        tails = ["/".join(parts[first:]) for first in range(len(parts))]
        for alias in {*tails, *map(_stem, tails), *(tail.removesuffix(".gz") for tail in tails)}:
            named.setdefault(alias, []).append(path)
    table = read_table(file, METADATA)
    rows: dict[str, dict[str, str]] = {}
    for number, record in table:
        name = clean(record.pop("file")).replace("\\", "/").removeprefix("./")
        found = named.get(name, [])
        if len(found) != 1:
            raise table.error(number, f"{len(found) or 'no'} text files are named {name!r}")
        if found[0] in rows:
            raise table.error(number, f"{name!r} is listed twice")
        if "date" in record and not record["date"].strip():
            raise table.error(number, "the date is empty")
        rows[found[0]] = {("id_" if k == "id" else k): clean(v) for k, v in record.items()}
        if "date" in record:
            rows[found[0]]["date"] = period_label(rows[found[0]]["date"])
    return rows


def _dates_in(name: str) -> list[str]:
    found = _DATE_IN_NAME.finditer(name)
    return [f"{m['y']}-{m['m']}-{m['d']}" if m["y"] else m[0].replace("_", "-") for m in found]


def _date_from_path(path: str, dates_from: str | None) -> str | None:
    folders, _, name = path.rpartition("/")
    sources = {"name": _dates_in(name), "folder": _dates_in(folders)}
    dates = sources[dates_from] if dates_from else sources["name"] + sources["folder"]
    timed = sorted(((when, d) for d in dates if (when := parse_when(d))), key=lambda t: t[0].years)
    if any(not when.holds(timed[0][0]) for when, _ in timed):
        raise LscnbError(
            f"{path} could date from {' or '.join(date for _, date in timed)}. Give "
            "dates_from='name' or 'folder', or list the dates in a metadata.csv."
        )
    return timed[0][1] if timed else None


def _period_labels(paths: Collection[str]) -> dict[str, str]:
    """For texts without years: a subfolder, or a file named like "corpus1", is a period."""
    split = {path: path.split("/") for path in paths}
    while all(len(p) > 1 for p in split.values()) and len({p[0] for p in split.values()}) == 1:
        split = {path: parts[1:] for path, parts in split.items()}
    labels = {}
    for path, parts in split.items():
        label = _stem(parts[0])
        if len(parts) > 1 or _PERIOD_NAME.fullmatch(label) or time_rank(label) is not None:
            labels[path] = label
    return labels


def describe(
    name: str, texts: dict[str, File], listed: dict[str, dict[str, str]], dates_from: str | None
) -> tuple[list[dict[str, str]], bool]:
    """Each text's id, date and metadata, and whether the dates are mere period labels."""
    documents = []
    for path, file in texts.items():
        document = (
            {"id": path} | (tei_metadata(file) if is_tei(path) else {}) | listed.get(path, {})
        )
        if dates_from or "date" not in document:
            document["date"] = _date_from_path(path, dates_from) or ""
        documents.append(document)
    labelled = not any(document["date"] for document in documents)
    if labelled:
        labels = _period_labels(texts)
        documents = [document | {"date": labels.get(document["id"], "")} for document in documents]
    if undated := [document["id"] for document in documents if not document["date"]]:
        raise LscnbError(
            f"{name}: no date for {some(undated)}. Put a year in the name of the file or of its "
            "folder, or list the file in a metadata.csv with the columns file and date."
        )
    return documents, labelled
