"""`lscnb.data.folders`, from before a text file could be of any format."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from lscnb.corpus.dating import LABELS, date_documents
from lscnb.corpus.text_files import TEI, ending, open_text_file
from lscnb.corpus.text_folders import (
    METADATA,
    list_files as list_files,
    metadata_rows,
    open_files,
    read_texts,
)
from lscnb.files.streams import File
from lscnb.files.table_reader import read_table


@dataclass(frozen=True)
class TextFile:
    file: File
    encoding: str | None
    wrapped: bool | None


def file_paragraphs(files: dict[str, TextFile], ids: Collection[str]) -> Iterator[tuple[str, str]]:
    wanted = {id: own for id, own in files.items() if id in ids}
    texts = {id: open_text_file(own.file, own.encoding, own.wrapped) for id, own in wanted.items()}
    return read_texts(texts, ids)


def is_tei(name: str) -> bool:
    return ending(name) in TEI


def describe(
    name: str, texts: dict[str, File], listed: dict[str, dict[str, str]], dates_from: str | None
) -> tuple[list[dict[str, str]], bool]:
    documents, origins = date_documents(name, open_files(name, texts, None), listed, dates_from)
    return documents, origins == LABELS


def read_metadata(file: File, paths: Collection[str]) -> dict[str, dict[str, str]]:
    return metadata_rows(read_table(file, METADATA), paths)
