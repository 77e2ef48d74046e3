"""The header and the paragraphs of a TEI file."""

import codecs
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from lscnb.errors import LscnbError
from lscnb.files.paragraphs import raised, tidy
from lscnb.files.streams import File, blocks, first_bytes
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
_GLUE = "\x01"  # stands where two tokens meet without a space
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


def _pieces_of_file(file: File) -> Iterator[bytes | str]:
    """Expat knows no encoding of several bytes but Unicode's, so Python decodes a declared one."""
    declared = re.match(rb"<\?xml[^>]*encoding=[\"']([\w.-]+)", first_bytes(file))
    return codecs.iterdecode(blocks(file), declared[1].decode()) if declared else blocks(file)


def _events(file: File) -> Iterator[tuple[str, Element]]:
    parser: ElementTree.XMLPullParser = ElementTree.XMLPullParser(["start", "end"])
    try:
        for block in chain(_pieces_of_file(file), [b""]):
            parser.feed(block) if block else parser.close()
            yield from parser.read_events()  # type: ignore[misc]
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise LscnbError(f"{file} is not well-formed XML: {error}.") from error


def _root(file: File) -> Element:
    [(_, root)] = deque(_events(file), maxlen=1)
    return root


def _root_name(file: File) -> str:
    return _name(next(_events(file))[1])


def is_tei(file: File) -> bool:
    return _root_name(file).upper().startswith("TEI")


def check_well_formed(file: File) -> None:
    deque(_events(file), maxlen=0)


def _documents(file: File) -> list[Element]:
    root = _root(file)
    return [inner for inner in root.iter() if _name(inner) in ("TEI", "TEI.2")] or [root]


def _before_the_text(file: File) -> Element:
    """The header, and anything else that stands before the body."""
    found = Element("found")
    for event, element in _events(file):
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


def _date_in(value: str) -> str:
    if match := re.search(
        r"(?<!\d)(?:(?<!\w)(-))?0*(\d{3,4}(?:[-–]\d{4}\b|(?:-\d\d\b){0,2}))(?!\d)", value
    ):
        return (match[1] or "") + match[2]
    return value if re.fullmatch(r"\d{8}", value) else ""


def _date(element: Element) -> str:
    """A date, or a span of years."""
    when, first, last = (
        _date_in(next(filter(None, map(element.get, names)), ""))
        for names in (("when", "when-iso"), ("from", "notBefore"), ("to", "notAfter"))
    )
    years = [re.sub(r"(?<=\d)-.*", "", date) for date in (first, last)]
    if not when and all(years) and years[0] != years[1]:
        return (" to " if first.startswith("-") else "-").join(years)
    return when or first or last or _date_in("".join(element.itertext()))


def read_tei_headers(file: File) -> list[TeiHeader]:
    """One for each text of a <teiCorpus>, or else the file's own."""
    if not _root_name(file).startswith("teiCorpus"):
        return [_described(_before_the_text(file))]
    if all(text.find(".//{*}text") is None for text in _documents(file)):
        raise LscnbError(f"{file} has no <text> of its own.")
    return [_described(text) for text in _documents(file)]


def _authors_sexes(header: Element) -> list[str]:
    """Read ELTeC's <authorGender>, or else a `sex` or `gender` that is given within <author>."""
    values = [element.get("key") for element in header.iterfind(".//{*}authorGender")]
    for author in [] if values else header.iterfind(".//{*}titleStmt/{*}author"):
        for element in author.iter():
            is_sex = _name(element) in ("sex", "gender")
            own = element.get("value", element.text) if is_sex else None
            values.append(own or element.get("sex") or element.get("gender"))
    return sorted({tidy(value) for value in values if value} - {""})


def _described(header: Element) -> TeiHeader:
    """The date is that of the writing or, failing that, of the source: never the file's own."""
    metadata = {}
    if (title := header.find(".//{*}titleStmt/{*}title")) is not None:
        metadata["title"] = _plain_name(title)
    if (statement := header.find(".//{*}titleStmt[{*}author]")) is not None:
        metadata["author"] = "; ".join(map(_plain_name, statement.iterfind("{*}author")))
    if sexes := _authors_sexes(header):
        metadata["sex"] = "; ".join(sexes)
    has_editor = header.find(".//{*}sourceDesc//{*}editor") is not None
    for place in _DATE_PLACES:
        for date in filter(None, map(_date, header.iterfind(place))):
            return TeiHeader(metadata | {"date": date}, has_editor and place == _SOURCE_DATE)
    return TeiHeader(metadata, False)


def _is_raised(element: Element) -> bool:
    """Say whether this is a superscript, or points to a note."""
    style = " ".join(element.get(name, "") for name in ("rend", "rendition", "style", "type"))
    return bool(re.search(r"(?i)\bsup|note", style))


def _pieces(element: Element, tokens: list[Token]) -> Iterable[str]:
    name = _name(element)
    if name in _SKIPPED:
        return
    if name in ("choice", "app", "rdgGrp"):
        readings = [child for child in element if _name(child) not in _SKIPPED]
        for reading in sorted(readings, key=lambda choice: _name(choice) not in _PREFERRED)[:1]:
            yield from _pieces(reading, tokens)
        return
    if name in ("hi", "ref") and not len(element) and _is_raised(element):
        yield raised(element.text or "")
        return
    gap = _GLUE if element.get("break") == "no" else " " if name in _SPACED else ""
    if "lemma" in element.attrib:
        tokens.append(
            ("".join(element.itertext()), [element.attrib["lemma"]], element.get("pos", ""))
        )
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
    inside = (_name(inner) for inner in element.iter())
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


def tei_texts(file: File) -> Iterator[tuple[int, str]]:
    """Paragraphs, stanzas and speeches, without what editors added, by their text's position."""
    try:
        for position, text in enumerate(_documents(file)):
            yield from (
                (position, paragraph) for paragraph in map(_paragraph, _passages(text)) if paragraph
            )
    except RecursionError:
        raise LscnbError(f"{file}: its elements are nested too deeply.") from None
