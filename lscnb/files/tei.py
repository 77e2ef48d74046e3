"""The header and the paragraphs of a TEI file."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from lscnb.errors import LscnbError
from lscnb.files.paragraphs import tidy
from lscnb.files.streams import File, blocks
from lscnb.files.tagged import Token, tagged

_BLOCKS = {
    *("p", "lg", "ab", "u", "item", "head", "sp", "s", "seg", "stage", "quote", "cell"),
    *("opener", "closer", "salute", "signed", "dateline", "trailer"),
}
_SPACED = (_BLOCKS - {"seg", "quote"}) | {"l", "lb", "pb", "cb"}
_SKIPPED = {
    *("teiHeader", "standOff", "front", "back", "note", "fw", "del", "figure", "speaker"),
    *("gap", "desc", "interp", "linkGrp", "surplus", "facsimile", "sourceDoc"),
}
_PREFERRED = ("corr", "reg", "expan", "lem")  # among the readings of a <choice> or an <app>
_GLUE = "\0"  # stands where two tokens meet without a space
_SOURCE_DATE = ".//{*}sourceDesc//{*}date"
_DATE_PLACES = [  # nearest to the time of writing first
    ".//{*}event[@type='written']",
    ".//{*}creation//{*}date",
    ".//{*}origDate",
    ".//{*}correspAction[@type='sent']/{*}date",
    ".//{*}settingDesc//{*}date",
    ".//{*}event[@type='premiere']",
    ".//{*}event[@type='print']",
    ".//{*}sourceDesc//{*}bibl[@type='firstEdition']//{*}date",
    ".//{*}sourceDesc//{*}bibl[@type='originalSource']//{*}date",
    ".//{*}sourceDesc//{*}date[@type='firstPublication']",
    ".//{*}docDate",
    _SOURCE_DATE,
]


class TeiHeader(NamedTuple):
    metadata: dict[str, str]  # any of title, author and date
    is_editions_date: bool


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _events(file: File) -> Iterator[tuple[str, Element]]:
    parser: ElementTree.XMLPullParser = ElementTree.XMLPullParser(["start", "end"])
    try:
        for block in chain(blocks(file), [b""]):
            parser.feed(block) if block else parser.close()
            yield from parser.read_events()  # type: ignore[misc]
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise LscnbError(f"{file} is not well-formed XML: {error}.") from error


def _before_the_text(file: File) -> Element:
    """The header, and anything else that stands before the body."""
    found = Element("found")
    for number, (event, element) in enumerate(_events(file)):
        if number == 0 and not _name(element).upper().startswith("TEI"):
            raise LscnbError(f"{file} is not TEI: it begins with <{_name(element)}>.")
        if event == "end" and _name(element) in ("teiHeader", "standOff", "front"):
            found.append(element)
        elif (event, _name(element)) in (("start", "body"), ("end", "text")):
            return found
    raise LscnbError(f"{file} has no <text> of its own.")


def _plain_name(element: Element) -> str:
    """The first name that is given, without identifiers."""
    name = element.find("{*}persName")
    if name is not None:
        return tidy(" ".join(name.itertext()))
    for identifier in element.iterfind(".//{*}idno"):
        identifier.text = ""
    return tidy("".join(element.itertext()))


def _date(element: Element) -> str:
    values = (element.get(name) for name in ("when", "when-iso", "from", "notBefore"))
    value = next(filter(None, values), "".join(element.itertext()))
    if match := re.search(r"(?<!\d)(-?)0*(\d{3,4}(-\d\d\b){0,2})(?!\d)", value):
        return match[1] + match[2]
    return value if re.fullmatch(r"\d{8}", value) else ""


def read_tei_header(file: File) -> TeiHeader:
    """The date is that of the writing or, failing that, of the source: never the file's own."""
    header, metadata = _before_the_text(file), {}
    for name in ("title", "author"):
        if (element := header.find(f".//{{*}}titleStmt/{{*}}{name}")) is not None:
            metadata[name] = _plain_name(element)
    has_editor = header.find(".//{*}sourceDesc//{*}editor") is not None
    for place in _DATE_PLACES:
        for date in filter(None, map(_date, header.iterfind(place))):
            return TeiHeader(metadata | {"date": date}, has_editor and place == _SOURCE_DATE)
    return TeiHeader(metadata, False)


def _pieces(element: Element, tokens: list[Token]) -> Iterable[str]:
    name = _name(element)
    if name in _SKIPPED:
        return
    if name in ("choice", "app", "rdgGrp"):
        readings = [child for child in element if _name(child) not in _SKIPPED]
        for reading in sorted(readings, key=lambda own: _name(own) not in _PREFERRED)[:1]:
            yield from _pieces(reading, tokens)
        return
    gap = _GLUE if element.get("break") == "no" else " " if name in _SPACED else ""
    if "lemma" in element.attrib:
        tokens.append(("".join(element.itertext()), [element.attrib["lemma"]]))
    yield gap + (_GLUE if element.get("join") in ("left", "both") else "") + (element.text or "")
    follows_token = False
    for child in element:
        yield " " if follows_token and _name(child) == "w" and name != "w" else ""
        yield from _pieces(child, tokens)
        yield child.tail or ""
        follows_token = _name(child) in ("w", "pc") and not child.tail
    yield gap + (_GLUE if element.get("join") in ("right", "both") else "")


def _paragraph(element: Element) -> str:
    tokens: list[Token] = []
    text = re.sub(f" ?({_GLUE} ?)+", "", tidy("".join(_pieces(element, tokens))))
    return tagged(text, tokens) if tokens else text


def _is_division(element: Element) -> bool:
    inside = (_name(own) for own in element.iter())
    is_parent = (name in _BLOCKS or name.startswith(("div", "body")) for name in inside)
    return _name(element) not in {*_SKIPPED, "l", "choice", "app"} and any(is_parent)


def _passages(division: Element) -> Iterator[Element]:
    """The outermost blocks, and whatever stands between them, such as lines of verse."""
    between = Element("ab")
    between.text = division.text
    for child in division:
        if _is_division(child):
            yield between
            yield from [child] if _name(child) in _BLOCKS else _passages(child)
            between = Element("ab")
            between.text = child.tail
        else:
            between.append(child)
    yield between


def tei_paragraphs(file: File) -> Iterator[str]:
    """The paragraphs, stanzas and speeches of the body, without what editors added."""
    [(_, root)] = deque(_events(file), maxlen=1)
    try:
        yield from filter(None, map(_paragraph, _passages(root)))
    except RecursionError:
        raise LscnbError(f"{file}: its elements are nested too deeply.") from None
