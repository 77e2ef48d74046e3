"""The texts in a folder or zip, and the table that describes them."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from lscnb.cache import content_key
from lscnb.corpus.dating import DATE_NAMES, document_id, stem
from lscnb.corpus.text_files import ENDINGS, METHOD, TEI, Text, ending, open_text_file
from lscnb.corpus.versions import Versions
from lscnb.errors import LscnbError, count, leave_out, muted, some, warn
from lscnb.files import tei
from lscnb.files.streams import File, content_hash
from lscnb.files.table_reader import Schema, Table, clean, read_table
from lscnb.text.dates import DATE_PATTERN, is_undated, parse_when, period_label

METADATA = Schema(
    {
        "file": "file filename file_name path filepath document id idno identifier name",
        "date": DATE_NAMES,
    },
    needs=[("file", "date"), ("file",)],
    patterns={"date": DATE_PATTERN},
)

_TABLES = (".csv", ".tsv", ".xlsx", ".ods", ".json", ".jsonl", ".parquet")
_METADATA = re.compile(r".*metadata.*\.(csv|tsv|xlsx|ods|jsonl?|parquet)", re.IGNORECASE)
_NOT_TEXTS = re.compile(
    r"(readme|licen[cs]e|copy(ing)?|thumbs|desktop|targets)(\.\w+)?|truth|(mets|metadata)\.xml",
    re.I,
)
MOST_SHEETS_TRIED, LARGEST_SHEET = 10, 5_000_000  # bytes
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
    for path in sorted(paths, key=lambda file: (("", *ENDINGS).index(ending(file)), len(file))):
        first.setdefault(stem(path).removesuffix(".ana"), path)
    return sorted(set(paths) - set(first.values()))


def list_tables(folder: File) -> dict[str, File]:
    """The tables of a folder that has no texts of other kinds."""
    files = dict(_walk(folder))
    has_texts = any(ending(path) in ("", *ENDINGS) for path in files)
    return {} if has_texts else {p: file for p, file in files.items() if ending(p) in _TABLES}


def _beside_tei(files: dict[str, File]) -> list[str]:
    """Among TEI files, other XML describes the collection, as Perseus's __cts__.xml does."""
    is_tei = {}
    for path, file in files.items():
        with suppress(LscnbError):  # which is reported when the file is opened
            if ending(path) in TEI:
                is_tei[path] = tei.is_tei(file)
    return [path for path in is_tei if not is_tei[path]] if any(is_tei.values()) else []


def list_files(name: str, folder: File) -> tuple[dict[str, File], list[File]]:
    """The texts by their path in the folder, and the tables that look like metadata."""
    files = dict(_walk(folder))
    tables = [path for path in files if _METADATA.fullmatch(path.rpartition("/")[2])]
    texts = {path: file for path, file in files.items() if ending(path) in ("", *ENDINGS)}
    for path in _beside_tei(texts):
        del texts[path]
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
        digest, size = content_hash(files[path])
        for position in range(len(text.documents)):
            version = content_key(digest, encoding, METHOD)
            versions[document_id(path, text, position)] = version, size // len(text.documents)
    return versions


def read_texts(texts: dict[str, Text], ids: Collection[str]) -> Iterator[tuple[str, str]]:
    for path, text in texts.items():
        file_ids = [document_id(path, text, position) for position in range(len(text.documents))]
        if not any(id in ids for id in file_ids):
            continue
        try:
            is_empty = True
            for position, paragraph in text.read():
                is_empty = False
                if file_ids[position] in ids:
                    yield file_ids[position], paragraph
            if is_empty:
                warn(f"No text was found in {path}.")
        except LscnbError as fault:
            if len(texts) == 1:
                raise
            warn(f"{fault} The rest of that file is left out.")


def _aliases(path: str) -> Iterator[str]:
    """The path and its tails, longest first; then the same without the file's ending."""
    parts = path.split("/")
    tails = ["/".join(parts[first:]) for first in range(len(parts))]
    yield from tails
    yield from (tail.removesuffix(".gz") for tail in tails)
    yield from (re.sub(r"\.[a-z]\w{1,5}(\.gz)?$", "", tail, flags=re.IGNORECASE) for tail in tails)


def _refuse_unused_dates(table: Table, rows: Collection[dict[str, str]]) -> None:
    def holds_dates(column: str) -> bool:
        cells = [period_label(row[column]) for row in rows if not is_undated(row.get(column, ""))]
        return bool(cells) and all(re.search(r"\d{4}", cell) and parse_when(cell) for cell in cells)

    if "date" not in table.columns and (columns := list(filter(holds_dates, table.columns))):
        raise LscnbError(
            f"{table.name} has no column that is headed as a date. To use "
            f"{some(map(repr, columns), between=' or ')}, give --column date={columns[0]}, or "
            f'columns={{"date": "{columns[0]}"}}. To date the texts by name, give dates_from.'
        )


def metadata_rows(
    table: Table, paths: Collection[str], dates_from: str | None
) -> dict[str, dict[str, str]]:
    """Find each text's row. A row may give a longer or shorter path, or another ending."""
    named: dict[str, list[str]] = {}
    for path in paths:
        for alias in dict.fromkeys([*_aliases(path), stem(path)]):
            named.setdefault(alias, []).append(path)
    rows: dict[str, dict[str, str]] = {}
    faults: list[LscnbError] = []
    spare: list[LscnbError] = []
    matches = []
    for number, record in table.records(faults):
        name = clean(record.pop("file")).replace("\\", "/").removeprefix("./")
        fits = ((n, named[alias]) for n, alias in enumerate(_aliases(name)) if alias in named)
        matches.append((*next(fits, (0, [])), number, name, record))
    # A row that names a file exactly goes before one that names a namesake in another folder.
    exact = {found[0] for looseness, found, *_ in matches if found and not looseness}
    for looseness, found, number, name, record in matches:
        if not found or (looseness and exact.issuperset(found)):
            spare.append(table.error(number, f"no text files are named {name!r}"))
            continue
        if len(found) > 1:
            raise table.error(number, f"{len(found)} text files are named {name!r}")
        if found[0] in rows:
            raise table.error(number, f"{name!r} is listed twice")
        rows[found[0]] = {("id_" if k == "id" else k): clean(v) for k, v in record.items()}
        if "date" in record:
            rows[found[0]]["date"] = period_label(rows[found[0]]["date"])
    leave_out(table.name, "row", faults, len(rows))
    leave_out(table.name, "row", spare, sound=len(spare) + 1 if rows else 0)
    if not dates_from:
        _refuse_unused_dates(table, rows.values())
    return rows


def point_out_sheets(folder: Path, paths: Collection[str]) -> None:
    """Name any table beside the folder that lists most of its files."""
    names = {alias for path in paths for alias in _aliases(path)}
    beside = (
        path for path in sorted(folder.resolve().parent.glob("*")) if path.suffix in _TABLES[:3]
    )
    for sheet in islice(beside, MOST_SHEETS_TRIED):
        listed = set()
        with suppress(LscnbError, OSError), muted():
            if sheet.stat().st_size <= LARGEST_SHEET:
                rows = (row for _, row in read_table(sheet, METADATA))
                # A sheet of labels names its texts too.
                listed = {clean(row["file"]) for row in rows if "fingerprint" not in row}
        if sum(not names.isdisjoint(_aliases(name)) for name in listed) > len(paths) / 2:
            warn(f"{sheet.name} lists these texts, and is not used. Name it as the metadata.")
