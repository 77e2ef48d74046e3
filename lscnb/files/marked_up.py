"""The paragraphs of HTML, EPUB, ODT, RTF and subtitle files."""

import io
import posixpath
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup
from lxml.html import defs

from lscnb.errors import LscnbError
from lscnb.files.decoding import find_encoding, open_text
from lscnb.files.paragraphs import is_finished, paragraphs, tidy
from lscnb.files.streams import File, blocks, check_zip, seekable

_END = "\0"  # of a paragraph; no document can hold this
# The edge of any other element ends a word.
INLINE = defs.phrase_tags | defs.font_style_tags | defs.special_inline_tags - {"br", "img"}
INLINE |= {"mark", "time", "wbr", "ruby", "rb", "hi", "emph"}
_HTML_HIDDEN = "title script style noscript template nav rt"
_ODT_HIDDEN = "text:note office:annotation text:tracked-changes text:ruby-text"
# A group of deleted or hidden text, and hidden text that is switched on and off.
_RTF_UNSEEN_GROUP = re.compile(r"(?<!\\)\{(?=(?:\\[a-z]+-?\d* ?)*?\\(?:deleted|v)1?\b)")
_RTF_UNSEEN_RUN = re.compile(r"\\(?:deleted|v)1?\b[^{}]*?\\(?:deleted|v)0 ?")


def _paragraphs(soup: BeautifulSoup, blocks: Any, spaces: str, hidden: str) -> Iterator[str]:
    for element in soup.find_all(hidden.split()):
        element.decompose()
    for names, mark in ((blocks, _END), (spaces.split(), " ")):
        for element in soup.find_all(names):
            element.insert(0, mark)
            element.append(mark)
    return filter(None, map(tidy, soup.get_text().split(_END)))


def html_text(markup: bytes | str) -> Iterator[str]:
    with warnings.catch_warnings(action="ignore"):  # that it looks like XML, or like a file's name
        soup = BeautifulSoup(markup, "lxml")
    inside_paragraphs = {*INLINE, "br", "img"}
    return _paragraphs(soup, lambda tag: tag.name not in inside_paragraphs, "br img", _HTML_HIDDEN)


def html_paragraphs(file: File) -> Iterator[str]:
    return html_text(b"".join(blocks(file)))


def epub_paragraphs(file: File) -> Iterator[str]:
    """Those of its chapters, in the order of reading."""
    with seekable(file, "EPUB") as content:
        check_zip(file, content)
        archive = zipfile.ZipFile(content)
        name = next(name for name in archive.namelist() if name.endswith(".opf"))
        package, folder = BeautifulSoup(archive.read(name), "xml"), posixpath.dirname(name)
        paths = {item["id"]: unquote(str(item["href"])) for item in package.find_all("item")}
        for chapter in package.find_all("itemref"):
            path = posixpath.normpath(posixpath.join(folder, paths[chapter["idref"]]))
            yield from html_text(archive.read(path))


def odt_paragraphs(file: File) -> Iterator[str]:
    with seekable(file, "ODT") as content:
        check_zip(file, content)
        soup = BeautifulSoup(zipfile.ZipFile(content).read("content.xml"), "xml")
    return _paragraphs(soup, ["text:p", "text:h"], "text:s text:tab text:line-break", _ODT_HIDDEN)


def rtf_paragraphs(file: File) -> Iterator[str]:
    from striprtf.striprtf import rtf_to_text

    with seekable(file, "RTF") as content:
        source = _RTF_UNSEEN_RUN.sub("", content.read().decode("latin-1"))
        source = _RTF_UNSEEN_GROUP.sub(r"{\\*\\unseen ", source)
        page = re.search(r"\\ansicpg(\d+)", source)
        text = rtf_to_text(source, f"cp{page[1] if page else 1252}")
    return paragraphs(io.StringIO(text), wrapped=False)


def _only_cues(text: str) -> str:
    """Leave out WebVTT's notes, styles and identifiers, which pysubs2 takes for speech."""
    if not text.lstrip("\ufeff").startswith("WEBVTT"):
        return text
    cues = re.findall(r"^.*-->.*\n(?:.+\n?)*", text, re.MULTILINE)
    return "\n".join(["WEBVTT\n", *cues])


def subtitle_paragraphs(file: File) -> Iterator[str]:
    """A sentence may run through several subtitles."""
    import pysubs2

    with open_text(file, find_encoding(file)) as text:
        try:
            subtitles = pysubs2.SSAFile.from_string(_only_cues(text.read()))
        except (pysubs2.Pysubs2Error, ValueError) as error:
            raise LscnbError(f"{file} is not a readable file of subtitles: {error}.") from error
    held, shown, shown_until = "", list[str](), -1
    for subtitle in (subtitle for subtitle in subtitles if not subtitle.is_comment):
        lines = [line for line in map(tidy, subtitle.plaintext.split("\n")) if line]
        # A rolling caption begins with the line on which the one before it ended.
        is_rolling = subtitle.start <= shown_until and lines[:1] == shown[-1:]
        held = tidy(" ".join([held, *lines[is_rolling:]]))
        shown, shown_until = lines or shown, subtitle.end
        if is_finished(held):
            yield held
            held = ""
    yield from filter(None, [held])
