"""The texts in a folder or zip, and the table that describes them."""

import hashlib
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from lscnb.cache import content_key
from lscnb.corpus.dating import DATE_NAMES, document_id, stem
from lscnb.corpus.text_files import ENDINGS, Text, ending, open_text_file
from lscnb.corpus.versions import Versions
from lscnb.data.periods import DATE_PATTERN, period_label
from lscnb.errors import LscnbError, count, leave_out, some, warn
from lscnb.files.streams import File, blocks
from lscnb.files.table_reader import Schema, clean, read_table

METADATA = Schema(
    {"file": "file filename file_name path document id name", "date": DATE_NAMES},
    needs=[("file", "date"), ("file",)],
    patterns={"date": DATE_PATTERN},
)

_TABLES = (".csv", ".tsv", ".xlsx", ".ods", ".json", ".jsonl", ".parquet")
_METADATA = re.compile(r".*metadata.*\.(csv|tsv|xlsx|ods|jsonl?|parquet)", re.IGNORECASE)
_NOT_TEXTS = re.compile(
    r"(readme|licen[cs]e|copy(ing)?|thumbs|desktop|targets)(\.\w+)?|truth", re.I
)
_SEMEVAL_CORPUS = re.compile(r"(^|/)corpus\d", re.IGNORECASE)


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


def files_that_count(source: Path) -> Iterator[tuple[Path, bool]]:
    """The files on which a reading depends, and whether on their content or only on their name."""
    if not source.is_dir():
        yield source, True
        return
    for path, file in _walk(source):
        yield Path(str(file)), ending(path) in ("", *ENDINGS, *_TABLES)


def _twins(paths: Collection[str]) -> list[str]:
    """Of one text in several formats, all but the plainest. ParlaMint adds ".ana" to a name."""
    first: dict[str, str] = {}
    for path in sorted(paths, key=lambda own: (("", *ENDINGS).index(ending(own)), len(own))):
        first.setdefault(stem(path).removesuffix(".ana"), path)
    return sorted(set(paths) - set(first.values()))


def list_tables(folder: File) -> dict[str, File]:
    """The tables of a folder that has no texts of other kinds."""
    files = dict(_walk(folder))
    has_texts = any(ending(path) in ("", *ENDINGS) for path in files)
    return {} if has_texts else {p: file for p, file in files.items() if ending(p) in _TABLES}


def list_files(name: str, folder: File) -> tuple[dict[str, File], list[File]]:
    """The texts by their path in the folder, and the tables that look like metadata."""
    files = dict(_walk(folder))
    tables = [path for path in files if _METADATA.fullmatch(path.rpartition("/")[2])]
    texts = {path: file for path, file in files.items() if ending(path) in ("", *ENDINGS)}
    if others := [path for path in files if path not in texts and path not in tables]:
        warn(f"{name}: left out {count(len(others), 'file')} of other kinds: {some(others)}.")
    if twins := _twins(texts):
        warn(f"{name}: left out the second copy of {count(len(twins), 'text')}: {some(twins)}.")
    for path in twins:
        del texts[path]
    return texts, [files[path] for path in tables]


def open_files(
    name: str, files: dict[str, File], encoding: str | None, joint: str = " "
) -> dict[str, Text]:
    """Those that can be read. The others are named in a warning."""
    texts, faults = {}, []
    for path, file in files.items():
        # SemEval's lines are sentences in random order, and have no punctuation to go by.
        wrapped = False if _SEMEVAL_CORPUS.search(path) else None
        try:
            texts[path] = open_text_file(file, encoding, wrapped, joint)
        except LscnbError as fault:
            faults.append(fault)
    leave_out(name, "file", faults, sound=len(files) if texts else 0)
    return texts


def text_versions(files: dict[str, File], texts: dict[str, Text], encoding: str | None) -> Versions:
    versions = {}
    for path, text in texts.items():
        digest, size = hashlib.sha256(), 0
        for block in blocks(files[path]):
            digest.update(block)
            size += len(block)
        for position in range(len(text.documents)):
            version = content_key(digest.hexdigest(), encoding)
            versions[document_id(path, text, position)] = version, size // len(text.documents)
    return versions


def read_texts(texts: dict[str, Text], ids: Collection[str]) -> Iterator[tuple[str, str]]:
    for path, text in texts.items():
        own = [document_id(path, text, position) for position in range(len(text.documents))]
        if not any(id in ids for id in own):
            continue
        try:
            yield from ((own[n], paragraph) for n, paragraph in text.read() if own[n] in ids)
        except LscnbError as fault:
            if len(texts) == 1:
                raise
            warn(f"{fault} The rest of that file is left out.")


def read_metadata(file: File, paths: Collection[str]) -> dict[str, dict[str, str]]:
    """Each text's row. A row names its text by path or by name, with or without the ending."""
    named: dict[str, list[str]] = {}
    for path in paths:
        parts = path.split("/")
        tails = ["/".join(parts[first:]) for first in range(len(parts))]
        for alias in {*tails, *map(stem, tails), *(tail.removesuffix(".gz") for tail in tails)}:
            named.setdefault(alias, []).append(path)
    table = read_table(file, METADATA)
    rows: dict[str, dict[str, str]] = {}
    faults: list[LscnbError] = []
    for number, record in table.records(faults):
        name = clean(record.pop("file")).replace("\\", "/").removeprefix("./")
        found = named.get(name, [])
        if not found:
            faults.append(table.error(number, f"no text files are named {name!r}"))
            continue
        if len(found) > 1:
            raise table.error(number, f"{len(found)} text files are named {name!r}")
        if found[0] in rows:
            raise table.error(number, f"{name!r} is listed twice")
        rows[found[0]] = {("id_" if k == "id" else k): clean(v) for k, v in record.items()}
        if "date" in record:
            rows[found[0]]["date"] = period_label(rows[found[0]]["date"])
    leave_out(table.name, "row", faults, len(rows))
    return rows
