"""The text of Word, ODT, RTF and PDF files."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from bs4 import BeautifulSoup

from lscnb.errors import LscnbError
from lscnb.files.paragraphs import paragraphs, raised, tidy_lines
from lscnb.files.streams import File, check_zip, needs_extra, seekable

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted and moved-away text, a paragraph's settings, a reading aid, and a text box's second copy.
_NOT_SHOWN = ("del", "moveFrom", "pPr", "rt", "Fallback")
_ODT_NOT_SHOWN = [
    *("text:note", "office:annotation", "text:tracked-changes", "text:ruby-text"),
    *("text:hidden-text", "svg:title", "svg:desc"),
]
_END = "\0"  # of a paragraph; no XML can hold this
_RTF_TOKEN = re.compile(r"\\([a-z]+)(-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
_RTF_CODECS = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850", "10000": "mac_roman"}
_RTF_CODECS |= {"10006": "mac_greek", "10007": "mac_cyrillic", "10029": "mac_latin2"}


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _setting(run: Any, name: str) -> str:
    """Give the value of a run's setting, or "" if it is off."""
    setting = run.find(f"{{*}}rPr/{{*}}{name}")
    value = "" if setting is None else next(iter(setting.values()), "on")
    return "" if value in ("0", "false", "off") else value


def _read(element: Any, found: list[list[str]], pieces: list[str]) -> None:
    """Add to `found` a list of pieces for each paragraph. A text box is a paragraph in another."""
    name = _name(element)
    if name == "p":
        found.append(pieces := [])
    if name == "r" and _setting(element, "vanish"):
        return
    if name == "t":
        is_raised = _setting(element.getparent(), "vertAlign") == "superscript"
        pieces.append(raised(element.text or "") if is_raised else element.text or "")
    pieces.append(_CHARACTERS.get(name, ""))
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
    return filter(None, (tidy_lines("".join(pieces)) for pieces in found))


def odt_paragraphs(file: File) -> Iterator[str]:
    with seekable(file, "ODT") as content:
        check_zip(file, content)
        soup = BeautifulSoup(zipfile.ZipFile(content).read("content.xml"), "xml")
    for element in soup.find_all(_ODT_NOT_SHOWN):
        element.decompose()
    for element in soup.find_all(["text:s", "text:tab", "text:line-break"]):
        element.append("\n" if element.name == "line-break" else " ")
    for element in soup.find_all(["text:p", "text:h"]):
        element.insert(0, _END)
        element.append(_END)
    return filter(None, map(tidy_lines, soup.get_text().split(_END)))


def _shown_rtf(source: str) -> Iterator[str]:
    """Leave out hidden and deleted text. A setting lasts until its group ends, or \\plain."""
    groups: list[set[str]] = [set()]
    for token in _RTF_TOKEN.finditer(source):
        piece, word, is_off = token[0], token[1], token[2] == "0"
        if piece == "{":
            groups.append(set(groups[-1]))
        elif piece == "}":
            groups = groups[:-1] or [set()]
        elif word == "plain":
            groups[-1].clear()
        elif word in ("v", "deleted", "super", "nosupersub"):
            setting = "super" if word == "nosupersub" else word
            (groups[-1].discard if is_off or word != setting else groups[-1].add)(setting)
        elif groups[-1] - {"super"} and word not in ("f", "uc"):
            continue
        elif groups[-1] and piece[0] != "\\":
            piece = raised(piece)
        if word in ("cell", "nestcell"):  # which striprtf would show as a bar
            piece = r"\par "
        if word != "ansicpg":
            yield piece + " " * bool(word and not piece.endswith(" "))


def rtf_paragraphs(file: File) -> Iterator[str]:
    from striprtf.striprtf import rtf_to_text

    with seekable(file, "RTF") as content:
        source = content.read().decode("latin-1")
        page = re.search(r"\\ansicpg([1-9]\d*)", source) or re.search(r"\\(mac|pca?)\b", source)
        codec = _RTF_CODECS.get(page[1], f"cp{page[1]}") if page else "cp1252"
        source = re.sub("[\x80-\xff]", lambda byte: rf"\'{ord(byte[0]):x}", source)
        text = rtf_to_text("".join(_shown_rtf(source)), codec)
        text = text.encode("utf-16", "surrogatepass").decode("utf-16")  # \u writes halves
    return paragraphs(io.StringIO(text), wrapped=False)


def pdf_paragraphs(file: File) -> Iterator[str]:
    with needs_extra(file):
        import pypdf

    with seekable(file, "PDF") as content:
        text = "\n".join(page.extract_text() for page in pypdf.PdfReader(content).pages)
    if not text.strip():
        raise LscnbError(f"{file} holds no text, so it is probably a scan. Run OCR on it first.")
    return paragraphs(io.StringIO(text), wrapped=True, joint="\n")
