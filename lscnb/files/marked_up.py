"""The paragraphs of HTML, EPUB, ODT, RTF and subtitle files, and of XML that is not TEI."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from urllib.parse import unquote

from bs4 import BeautifulSoup

from lscnb.errors import LscnbError
from lscnb.files.decoding import find_encoding, open_text
from lscnb.files.paragraphs import is_finished, paragraphs, tidy
from lscnb.files.streams import File, blocks, check_zip, seekable

_END = "\0"  # of a paragraph; no document can hold this
_HTML_BLOCKS = "p div li dt dd td th blockquote section article figcaption pre h1 h2 h3 h4 h5 h6"
_HTML_HIDDEN = "head script style noscript template nav rt"
_ODT_HIDDEN = "text:note office:annotation text:tracked-changes text:ruby-text"
_XML_HEADER = re.compile(r"(?i)meta(data)?|\w*header|head|description")


def _paragraphs(soup: BeautifulSoup, blocks: str, spaces: str, hidden: str) -> Iterator[str]:
    for element in soup.find_all(hidden.split()):
        element.decompose()
    for names, mark in ((blocks, _END), (spaces, " ")):
        for element in soup.find_all(names.split()):
            element.insert(0, mark)
            element.append(mark)
    return filter(None, map(tidy, soup.get_text().split(_END)))


def _html(markup: bytes) -> Iterator[str]:
    return _paragraphs(BeautifulSoup(markup, "html.parser"), _HTML_BLOCKS, "br", _HTML_HIDDEN)


def html_paragraphs(file: File) -> Iterator[str]:
    return _html(b"".join(blocks(file)))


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
            yield from _html(archive.read(path))


def odt_paragraphs(file: File) -> Iterator[str]:
    with seekable(file, "ODT") as content:
        check_zip(file, content)
        soup = BeautifulSoup(zipfile.ZipFile(content).read("content.xml"), "xml")
    return _paragraphs(soup, "text:p text:h", "text:s text:tab text:line-break", _ODT_HIDDEN)


def rtf_paragraphs(file: File) -> Iterator[str]:
    from striprtf.striprtf import rtf_to_text

    with seekable(file, "RTF") as content:
        text = rtf_to_text(content.read().decode("latin-1"))
    return paragraphs(io.StringIO(text), wrapped=False)


def subtitle_paragraphs(file: File) -> Iterator[str]:
    """A sentence may run through several subtitles."""
    import pysubs2

    with open_text(file, find_encoding(file)) as text:
        try:
            subtitles = pysubs2.SSAFile.from_string(text.read())
        except (pysubs2.Pysubs2Error, ValueError) as error:
            raise LscnbError(f"{file} is not a readable file of subtitles: {error}.") from error
    held = ""
    for subtitle in subtitles:
        held = held if subtitle.is_comment else tidy(f"{held} {subtitle.plaintext}")
        if is_finished(held):
            yield held
            held = ""
    yield from filter(None, [held])


def _transcribed_lines(soup: BeautifulSoup) -> Iterator[str]:
    """PAGE has a line's text for its words and its region too. ALTO has it word by word."""
    for line in soup.find_all("TextLine"):
        reading = line.find("TextEquiv", recursive=False)
        words = (str(word.get("CONTENT", "")) for word in line.find_all(["String", "HYP"]))
        yield tidy(reading.get_text() if reading else " ".join(words).replace(" -", "-"))


def xml_paragraphs(file: File) -> Iterator[str]:
    """Each outermost element that has text of its own, or the lines of a transcribed page."""
    soup = BeautifulSoup(b"".join(blocks(file)), "xml")
    if soup.find("TextLine"):
        lines = "\n".join(filter(None, _transcribed_lines(soup)))
        yield from paragraphs(io.StringIO(lines), wrapped=True, joint="\n")
        return
    waiting = list(soup.find_all(recursive=False))
    while waiting:
        element = waiting.pop()
        if _XML_HEADER.fullmatch(element.name):
            continue
        if any(own.get_text(strip=True) for own in element.find_all(string=True, recursive=False)):
            yield tidy(element.get_text())
        else:
            waiting += reversed(element.find_all(recursive=False))
