"""One file of a corpus, in any format: what it says of itself, and its paragraphs."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath

import lscnb
from lscnb import cache
from lscnb.errors import LscnbError, count, warn
from lscnb.files import iramuteq, office, subtitles, tagged, tei, web_pages
from lscnb.files.decoding import find_encoding
from lscnb.files.paragraphs import text_paragraphs, without_boilerplate
from lscnb.files.streams import File, content_hash, first_bytes
from lscnb.files.xml_texts import xml_documents

METHOD = 8  # raise it when the same files would give other documents or another text
TEI = (".xml", ".tei")
_PARSERS = {
    ".docx": office.docx_paragraphs,
    ".odt": office.odt_paragraphs,
    ".rtf": office.rtf_paragraphs,
    **dict.fromkeys([".html", ".htm", ".xhtml"], web_pages.html_paragraphs),
    ".epub": web_pages.epub_paragraphs,
    ".pdf": office.pdf_paragraphs,
    **dict.fromkeys([".srt", ".vtt", ".ass", ".ssa"], subtitles.subtitle_paragraphs),
}
_VERTICAL = (".vrt", ".vert", ".wlp")
_NEVER_TABLES = (*TEI, *_PARSERS, *_VERTICAL, ".conllu")
ENDINGS = (".txt", ".text", ".md", *_NEVER_TABLES)

_AS_TABLE = "with a date and a text in each row"
_EXPORTS = {
    ("from Nexis", f"Export the results as a spreadsheet, {_AS_TABLE}"): (
        r"^\s*\d+ of \d+ DOCUMENTS\s*$|^(LOAD-DATE|Load-Date):"
    ),
    ("from Web of Science", "Export the records as Excel, and give --column text=Abstract"): (
        r"\AFN .*\s+VR \d|^PT [JBSP]\s+AU "
    ),
    ("in the RIS or MEDLINE format", f"Import it into Zotero, and export CSV {_AS_TABLE}"): (
        r"^TY  - [A-Z]+\s*$|^PMID- \d"
    ),
}
_EBOOK_NUMBER = re.compile(rb"\[e(?:book|text) #(\d+)\]", re.IGNORECASE)


@dataclass(frozen=True)
class Text:
    """`read` yields each paragraph after the position of its document: a file may hold several."""

    read: Callable[[], Iterator[tuple[int, str]]]
    documents: list[dict[str, str]] = field(default_factory=lambda: [{}])  # their own metadata
    is_editions_date: bool = False
    catalogue_number: str = ""  # which may stand in the file's name, and is no year


def ending(name: str) -> str:
    return PurePosixPath(name.lower().removesuffix(".gz")).suffix


def is_never_a_table(name: str) -> bool:
    return ending(name) in _NEVER_TABLES


def _one_document(read: Callable[[], Iterator[str]]) -> Callable[[], Iterator[tuple[int, str]]]:
    return lambda: ((0, paragraph) for paragraph in read())


def _refuse_exports(file: File, opening: str) -> None:
    """These hold many documents, and would be read as one that has the date of the download."""
    for (name, advice), pattern in _EXPORTS.items():
        if re.search(pattern, opening, re.MULTILINE):
            raise LscnbError(f"{file} is an export {name}, which lscnb cannot read. {advice}.")


def _parsed(file: File) -> list[str]:
    """These formats are slow to parse, so an unchanged file is parsed once."""
    parse = _PARSERS[ending(file.name)]
    method = METHOD, lscnb.__version__
    path = cache.entry("index", "parsed", content_hash(file)[0], ending(file.name), method)
    return cache.cached_json(
        path, lambda: list(without_boilerplate(parse(file))), with_warnings=True
    )


def open_text_file(
    file: File, encoding: str | None, wrapped: bool | None = None, joint: str = " "
) -> Text:
    """Raises an LscnbError if the file cannot be read."""
    kind = ending(file.name)
    if kind in TEI and tei.is_tei(file):
        headers = tei.read_tei_headers(file)
        is_editions_date = any(header.is_editions_date for header in headers)
        return Text(
            partial(tei.tei_texts, file), [header.metadata for header in headers], is_editions_date
        )
    if kind in TEI:
        tei.check_well_formed(file)
        documents = xml_documents(file)
        texts = [
            (position, text.replace("\n", joint) if "\n" in text else text)
            for position, (_, paragraphs) in enumerate(documents)
            for text in paragraphs
        ]
        return Text(texts.__iter__, [metadata for metadata, _ in documents])
    if kind in _PARSERS:
        held = [text.replace("\n", joint) for text in _parsed(file)]
        _refuse_exports(file, "\n".join(held[:200]))
        if lost := sum(text.count("\ufffd") for text in held):
            warn(
                f"{file}: {count(lost, 'character')} could not be read, so the file may name the "
                "wrong encoding. Save it as UTF-8."
            )
        return Text(_one_document(held.__iter__))
    encoding = find_encoding(file, encoding)
    _refuse_exports(file, opening := first_bytes(file).decode(encoding, "ignore"))
    if iramuteq.is_iramuteq(opening):
        read_texts = partial(iramuteq.iramuteq_paragraphs, file, encoding, joint)
        return Text(read_texts, iramuteq.iramuteq_documents(file, encoding))
    if kind == ".conllu":
        return Text(_one_document(partial(tagged.conllu_sentences, file, encoding)))
    columns = tagged.find_vertical_columns(file, encoding, kind in _VERTICAL)
    if columns or kind in _VERTICAL:
        read = partial(
            tagged.vertical_sentences, file, encoding, columns or tagged.Columns(0, None)
        )
        return Text(read, tagged.vertical_documents(file, encoding) or [{}])
    number = _EBOOK_NUMBER.search(first_bytes(file))
    return Text(
        _one_document(partial(text_paragraphs, file, encoding, wrapped=wrapped, joint=joint)),
        catalogue_number=number[1].decode() if number else "",
    )
