"""The text of Word and PDF files."""

import io
from collections.abc import Iterator
from typing import Any

from lscnb.errors import LscnbError
from lscnb.files.paragraphs import paragraphs, tidy
from lscnb.files.streams import File, check_zip, needs_extra, seekable

_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
# Deleted and moved-away text, a paragraph's settings, a reading aid, and a text box's second copy.
_NOT_SHOWN = ("del", "moveFrom", "pPr", "rt", "Fallback")


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _read(element: Any, found: list[list[str]], pieces: list[str]) -> None:
    """Add to `found` a list of pieces for each paragraph. A text box is a paragraph in another."""
    name = _name(element)
    if name == "p":
        found.append(pieces := [])
    pieces.append(element.text or "" if name == "t" else _CHARACTERS.get(name, ""))
    for child in element:
        if _name(child) not in _NOT_SHOWN:
            _read(child, found, pieces)


def docx_paragraphs(file: File) -> Iterator[str]:
    """Those of the body, its tables and its text boxes, with any tracked changes accepted."""
    import docx

    found: list[list[str]] = []
    with seekable(file, "Word") as content:
        check_zip(file, content)
        _read(docx.Document(content).element.body, found, [])
    return filter(None, (tidy("".join(pieces)) for pieces in found))


def pdf_paragraphs(file: File) -> Iterator[str]:
    with needs_extra(file):
        import pypdf

    with seekable(file, "PDF") as content:
        text = "\n".join(page.extract_text() for page in pypdf.PdfReader(content).pages)
    if not text.strip():
        raise LscnbError(f"{file} holds no text, so it is probably a scan. Run OCR on it first.")
    return paragraphs(io.StringIO(text), wrapped=True, joint="\n")
