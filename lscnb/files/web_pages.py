"""The paragraphs of HTML and EPUB files, as a browser would show them."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from urllib.parse import unquote

import turbohtml
from bs4 import BeautifulSoup
from turbohtml.cssom import computed_style

from lscnb.files.paragraphs import raised, tidy_lines
from lscnb.files.streams import File, blocks, check_zip, seekable

# The edge of any other element ends a word.
INLINE = {
    *("a", "abbr", "acronym", "b", "bdi", "bdo", "big", "blink", "cite", "code", "data", "dfn"),
    *("em", "font", "i", "ins", "kbd", "label", "mark", "nobr", "output", "q", "rb", "ruby", "s"),
    *("samp", "small", "span", "strike", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr"),
    "o:p",  # Word's
}
_LINE_END = "\u2028"  # since a newline in the source is a space
_EDGES = dict.fromkeys(INLINE, "") | {"br": _LINE_END, "img": " "}
_END = "\0"  # of a paragraph; the parser lets no document hold this
_NOT_TEXT = (
    "title, script, noscript, template, nav, rt, rp, rtc, del, [hidden], datalist, select,"
    "dialog:not([open]), iframe, noembed, noframes, audio, video, canvas, svg, annotation,"
    r"[role~=doc-noteref], [role~=doc-backlink], [role~=doc-pagebreak], [epub\:type~=noteref],"
    r"[epub\:type~=pagebreak], .pagenum, .pg-boilerplate, blockquote[type=cite],"
    "blockquote.gmail_quote, .gmail_attr, .moz-cite-prefix"
)
_NOTE_MARK = re.compile(r"[\[(]?(\d{1,3}|[a-z]|[*†‡§↩↑]+)[\])]?")
_RAISED = "\ud800"  # before a lone raised letter; no decoded text holds this
_RAISED_LETTER = re.compile(rf"{_RAISED}([a-z])")
_WORD_BEFORE = re.compile(r"(\w{2,})[^\w\s\0]{0,3}$")
# XHTML may close any element at once. In HTML, a <title/> would swallow the rest of the file.
_CLOSED_AT_ONCE = re.compile(rb"<(?!br\b)([a-z][\w:]*)((?:\s[^<>]*)?)/>")


def _is_note_link(element: turbohtml.Element) -> bool:
    """Say whether this is a link to a note. A number that is neither raised nor glued is text."""
    mark = element.text.strip()
    if "#" not in (element.attr("href") or "") or not _NOTE_MARK.fullmatch(mark):
        return False
    before = element.previous_sibling
    is_glued = before is not None and not before.text[-1:].isspace()
    is_raised = element.closest("sup") or element.find("sup")
    return bool(is_raised or not mark.isalnum() or (is_glued and mark.isdigit()))


def _shown(element: turbohtml.Element, has_styles: bool) -> str:
    style = computed_style(element) if has_styles else None
    # A page that hides its whole body shows it again by a script.
    is_hidden = style and style["display"] == "none" and element.tag != "body"
    if is_hidden or element.tag == "style" or (element.tag == "a" and _is_note_link(element)):
        return ""
    edge = _EDGES.get(element.tag, _END)
    is_raised = element.tag == "sup" or (style and style["vertical-align"] == "super")
    pieces: list[str] = []
    for child in element.children:
        if isinstance(child, turbohtml.Element):
            pieces.append(_shown(child, has_styles))
        elif isinstance(child, turbohtml.Text) and not (style and style["visibility"] == "hidden"):
            pieces.append(child.data)
    text = "".join(pieces).replace("\n", _LINE_END if element.tag == "pre" else "\n")
    if is_raised:
        text = _RAISED + text if re.fullmatch(r"[a-z]\s*", text) else raised(text)
    return edge + text + edge


def _without_note_letters(text: str) -> str:
    """Drop the raised letters that count up from "a" after words. Others end abbreviations.

    An "a" with no "b" after it counts only after a word in lower case, because of "Eliz^a".
    """
    found = [
        (letter, word[1])
        for letter in _RAISED_LETTER.finditer(text)
        if (word := _WORD_BEFORE.search(text, max(0, letter.start() - 40), letter.start()))
        and not text[letter.end() : letter.end() + 1].isalpha()
    ]
    marks, expected = set(), ""
    for number, (letter, stem) in enumerate(found):
        has_second = any(later[1] == "b" for later, _ in found[number + 1 : number + 4])
        if letter[1] == expected or (letter[1] == "a" and (stem.islower() or has_second)):
            marks.add(letter.start())
            expected = chr(ord(letter[1]) + 1)

    def kept(letter: re.Match[str]) -> str:
        opens_note = text[letter.start() - 1] in (_END, _LINE_END)
        return "" if letter.start() in marks else letter[1] + " " * opens_note

    return _RAISED_LETTER.sub(kept, text)


def html_text(markup: bytes | str) -> Iterator[str]:
    """Bytes are decoded as the WHATWG standard says."""
    if isinstance(markup, bytes) and b"xmlns" in markup[:1024]:
        markup = _CLOSED_AT_ONCE.sub(rb"<\1\2></\1>", markup)
    page = turbohtml.parse(markup, detect_encoding=True, positions=False)
    has_styles = page.select_one("style, [style]") is not None
    for element in page.select(_NOT_TEXT):
        element.extract()
    text = "".join(_shown(body, has_styles) for body in page.select("body"))
    text = _without_note_letters(text) if _RAISED in text else text
    return filter(None, (tidy_lines(part, _LINE_END) for part in text.split(_END)))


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
