"""The texts of XML that is not TEI: PAGE and ALTO, feeds, Sparv's tokens, and any other kind."""

import io
import re
from collections.abc import Iterator
from email.utils import parsedate_to_datetime

from bs4 import BeautifulSoup, Tag

from lscnb.files.paragraphs import is_finished, paragraphs, raised, tidy
from lscnb.files.streams import File, blocks
from lscnb.files.tagged import tagged
from lscnb.files.web_pages import INLINE, html_text

_HEADER = re.compile(r"(?i)meta(data)?|\w*header|description")
_LEMMA = ("baseform", "lemma")
_PAGE_PARTS = {"TextLine": ("Word", " "), "Word": ("Glyph", "")}  # and what stands between them
_FURNITURE = ("header", "footer", "page-number", "signature-mark", "catch-word")
_INLINE = {*INLINE, "hi", "emph", "italic", "bold", "sc", "underline"} - {"label", "s", "q", "data"}
_HEADING = re.compile(r"(?i)h\d?|.*head(ing|line)?|(sub)?title|p|para(graph)?")

Document = tuple[dict[str, str], list[str]]  # its metadata, and its paragraphs


def _alto_word(word: Tag) -> str:
    if word.name == "HYP":  # whatever mark it holds
        previous = word.find_previous_sibling("String")
        return "" if previous and previous.get("SUBS_CONTENT") else "\xad"
    if whole := word.get("SUBS_CONTENT"):
        return {"HypPart1": f" {whole}", "HypPart2": ""}.get(
            str(word.get("SUBS_TYPE")), f" {word.get('CONTENT', '')}"
        )
    return f" {word.get('CONTENT', '')}"


def _page_text(element: Tag) -> str:
    """Give the text of a part of PAGE: its lines', or else its own, or else its words'."""
    readings = element.find_all("TextEquiv", recursive=False)
    own = ""
    for reading in sorted(readings, key=_position)[:1]:
        own = (reading.find("Unicode") or reading.find("PlainText") or reading).get_text().strip()
    part, joint = _PAGE_PARTS.get(element.name, ("TextLine", "\n"))
    if own and part != "TextLine":
        return own
    parts = sorted(element.find_all(part, recursive=False), key=_position)
    return joint.join(filter(None, map(_page_text, parts))) or own


def _position(element: Tag) -> int:
    """PAGE has an attribute for it, and Transkribus writes one of its own."""
    stated = re.search(r"readingOrder \{index:(\d+)", str(element.get("custom")))
    index = str(element.get("index", stated[1] if stated else ""))
    return int(index) if index.isdigit() else 0


def _reading_order(group: Tag) -> Iterator[str]:
    """The ids that PAGE's or ALTO's <ReadingOrder> lists."""
    yield from str(group.get("regionRef") or group.get("REF") or "").split()
    for member in sorted(group.find_all(recursive=False), key=_position):
        yield from _reading_order(member)


def _in_reading_order(soup: BeautifulSoup, regions: list[Tag]) -> list[Tag]:
    """A region goes with the nearest listed one that holds it. Others come last."""
    listed = [id for order in soup.find_all("ReadingOrder") for id in _reading_order(order)]
    place = {id: number for number, id in enumerate(listed)}

    def key(region: Tag) -> int:
        ids = (str(part.get("id") or part.get("ID")) for part in (region, *region.parents))
        return next((place[id] for id in ids if id in place), len(listed))

    return sorted(regions, key=key)


def _alto_text(block: Tag) -> str:
    lines = (line.find_all(["String", "HYP"]) for line in block.find_all("TextLine"))
    return "\n".join(filter(None, (tidy("".join(map(_alto_word, line))) for line in lines)))


def _transcribed(soup: BeautifulSoup) -> Iterator[str]:
    """Each region of PAGE or block of ALTO is a paragraph, unless its sentence goes on."""
    regions = soup.find_all(
        lambda tag: tag.name == "TextRegion" or tag.find("TextLine", recursive=False) is not None
    )
    text = ""
    for region in _in_reading_order(soup, regions):
        if region.get("type") in _FURNITURE or region.find_parent(["TopMargin", "BottomMargin"]):
            continue
        if lines := _alto_text(region) or _page_text(region):
            goes_on = text.endswith(("\xad", "¬")) or (lines[0].islower() and not is_finished(text))
            text += ("\n" if goes_on else "\n\n") + lines
    text = re.sub("[\xad¬]\n", "", text)
    return paragraphs(io.StringIO(text), wrapped=True, joint="\n")


def _feed_item(item: Tag) -> Document:
    def text(*names: str) -> str:
        return next((found.get_text() for name in names if (found := item.find(name))), "")

    date = text("published", "updated", "date")[:10]
    if written := text("pubDate"):
        try:
            date = parsedate_to_datetime(written).date().isoformat()
        except ValueError:
            date = written
    body = text("encoded", "content", "description", "summary")
    metadata = {"title": tidy(text("title")), "date": date}
    return metadata, list(filter(None, [metadata["title"], *html_text(body)]))


def _tokenised(text: Tag) -> Document:
    sentences = []
    for sentence in text.find_all(["sentence", "s"]):
        tokens = [
            (token.get_text(), [str(token.get(name, "")) for name in _LEMMA], str(token.get("pos")))
            for token in sentence.find_all(["token", "w"])
        ]
        sentences.append(tagged(" ".join(form for form, _, _ in tokens), tokens))
    return {name: str(value) for name, value in text.attrs.items()}, list(filter(None, sentences))


def _mixed_text(element: Tag) -> str:
    """Give an element's text, with NUL around the headings and paragraphs in it."""
    for inner in reversed(element.find_all()):
        if inner.name == "del":
            inner.clear()
        elif inner.name == "sup":
            inner.string = raised(inner.get_text())
        elif inner.name not in _INLINE:
            edge = "\0" if _HEADING.fullmatch(inner.name) else " "
            inner.insert(0, edge)
            inner.append(edge)
    return element.get_text()


def _outermost_texts(soup: BeautifulSoup) -> Iterator[str]:
    """Yield each outermost element that has text of its own."""
    waiting = list(soup.find_all(recursive=False))
    while waiting:
        element = waiting.pop()
        is_page_head = element.name == "head" and element.find("title")
        if _HEADER.fullmatch(element.name) or is_page_head:
            continue
        if any(
            part.get_text(strip=True) for part in element.find_all(string=True, recursive=False)
        ):
            yield from filter(None, map(tidy, _mixed_text(element).split("\0")))
        else:
            waiting += reversed(element.find_all(recursive=False))


def xml_documents(file: File) -> list[Document]:
    soup = BeautifulSoup(b"".join(blocks(file)), "xml")
    if soup.find(["TextLine", "TextRegion", "TextBlock"]):
        return [({}, list(_transcribed(soup)))]
    if soup.find(["rss", "feed"], recursive=False) and (items := soup.find_all(["item", "entry"])):
        return list(map(_feed_item, items))
    if (token := soup.find(["token", "w"])) and token.find_parent(["sentence", "s"]):
        return list(map(_tokenised, soup.find_all("text") or [soup]))
    return [({}, list(_outermost_texts(soup)))]
