"""The paragraphs of a plain text or a TEI file, streamed."""

import re
import statistics
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TextIO
from xml.etree import ElementTree

from lscnb.errors import LscnbError
from lscnb.files.decoding import open_text
from lscnb.files.streams import File, blocks

LONGEST = 100_000  # a longer paragraph is handed on in pieces

_TEI_BLOCKS = {"p", "lg", "l", "ab", "u", "item", "head"}
_TEI_SKIPPED = {"note", "fw", "del", "figure", "front", "back", "teiHeader"}
_TEI_DATE_PLACES = [
    ".//{*}creation/{*}date",
    ".//{*}correspAction[@type='sent']/{*}date",
    ".//{*}sourceDesc//{*}bibl[@type='firstEdition']//{*}date",
    ".//{*}sourceDesc//{*}date",
]


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _bounded_lines(text: TextIO) -> Iterator[str]:
    carried = ""
    while piece := text.readline(LONGEST):
        line, carried = carried + piece, ""
        if len(piece) == LONGEST and (cut := line.rfind(" ", len(line) - LONGEST // 2)) > 0:
            line, carried = line[:cut], line[cut:]
        yield line
    yield carried


def _is_wrapped(lines: list[str]) -> bool:
    """Whether lines end at a margin, not where a paragraph or sentence does."""
    filled = [line.rstrip() for line in lines if line.strip()]
    if len(filled) < 2:
        return False
    lengths = sorted(map(len, filled))
    margin = lengths[len(lengths) * 9 // 10]
    unfinished = sum(not re.search(r"[.!?:。！？]\W{0,2}$", line) for line in filled)
    return (
        margin <= 120
        and statistics.median(lengths) >= 0.8 * margin
        and unfinished >= len(filled) / 2
    )


def paragraphs(text: TextIO, *, wrapped: bool | None = None) -> Iterator[str]:
    """One paragraph a line or, in wrapped text, from one empty line to the next."""
    lines = _bounded_lines(text)
    sample = list(islice(lines, 200))
    wrapped = _is_wrapped(sample) if wrapped is None else wrapped
    held: list[str] = []
    size = 0
    for line in chain(sample, lines, [""]):
        held.append(line)
        size += len(line)
        if not wrapped or not line.strip() or size > LONGEST:
            if paragraph := _tidy(" ".join(held)):
                yield paragraph
            held, size = [], 0


def text_paragraphs(file: File, encoding: str, *, wrapped: bool | None = None) -> Iterator[str]:
    with open_text(file, encoding) as text:
        yield from paragraphs(text, wrapped=wrapped)


def _tei_events(file: File) -> Iterator[tuple[str, str, ElementTree.Element]]:
    parser: ElementTree.XMLPullParser = ElementTree.XMLPullParser(["start", "end"])
    try:
        for block in chain(blocks(file), [b""]):
            parser.feed(block) if block else parser.close()
            for event, element in parser.read_events():  # type: ignore[misc]
                assert isinstance(element, ElementTree.Element)
                yield event, element.tag.rpartition("}")[2], element
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise LscnbError(f"{file} is not well-formed XML: {error}.") from error


def tei_metadata(file: File) -> dict[str, str]:
    """The title, the author and the date of the source. The edition's own date is not used."""
    header = next(
        (e for event, tag, e in _tei_events(file) if (event, tag) == ("end", "teiHeader")), None
    )
    if header is None:
        raise LscnbError(f"{file} is not TEI: it has no teiHeader.")
    metadata = {}
    for name in ("title", "author"):
        if (element := header.find(f".//{{*}}titleStmt/{{*}}{name}")) is not None:
            metadata[name] = _tidy("".join(element.itertext()))
    for date in chain.from_iterable(map(header.iterfind, _TEI_DATE_PLACES)):
        value = date.get("when") or date.get("from") or date.get("notBefore") or date.text or ""
        if match := re.search(r"-?\d{3,4}(-\d\d\b){0,2}", value):
            return metadata | {"date": match[0]}
    return metadata


def _tei_text(element: ElementTree.Element) -> Iterable[str]:
    """An element's text. Of a <choice>, the last reading: the corrected or expanded one."""
    tag = element.tag.rpartition("}")[2]
    if tag in _TEI_SKIPPED:
        return
    gap = " " if tag in (*_TEI_BLOCKS, "lb", "pb", "cb") and element.get("break") != "no" else ""
    yield gap + (element.text or "")
    for child in element[-1:] if tag == "choice" else element:
        yield from _tei_text(child)
        yield child.tail or ""
    yield gap


def tei_paragraphs(file: File) -> Iterator[str]:
    """The paragraphs, stanzas and speeches of the body, without notes."""
    holding = 0  # open elements that are read, or skipped, as a whole
    for event, tag, element in _tei_events(file):
        if tag not in _TEI_BLOCKS and tag not in _TEI_SKIPPED:
            continue
        holding += 1 if event == "start" else -1
        if holding == 0:
            try:
                paragraph = _tidy("".join(_tei_text(element)))
            except RecursionError:
                raise LscnbError(f"{file}: its elements are nested too deeply.") from None
            element.clear()
            if paragraph:
                yield paragraph
