"""The texts of XML that is not TEI: PAGE and ALTO, feeds, Sparv's tokens, and any other kind."""

import io
import re
from collections.abc import Iterator
from email.utils import parsedate_to_datetime

from bs4 import BeautifulSoup, Tag

from lscnb.files.marked_up import INLINE, html_text
from lscnb.files.paragraphs import paragraphs, tidy
from lscnb.files.streams import File, blocks
from lscnb.files.tagged import tagged

_HEADER = re.compile(r"(?i)meta(data)?|\w*header|description")
_LEMMA = ("baseform", "lemma")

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


def _transcribed(soup: BeautifulSoup) -> Iterator[str]:
    """PAGE has a line's text for its words and its region too. ALTO has it word by word."""
    lines = []
    for line in soup.find_all("TextLine"):
        reading = line.find("TextEquiv", recursive=False)
        words = map(_alto_word, line.find_all(["String", "HYP"]))
        lines.append(tidy(reading.get_text() if reading else "".join(words)))
    text = re.sub("[\xad¬]\n", "", "\n".join(filter(None, lines)))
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
            for inner in element.find_all(lambda tag: tag.name not in INLINE):
                inner.insert(0, " ")
                inner.append(" ")
            yield tidy(element.get_text())
        else:
            waiting += reversed(element.find_all(recursive=False))


def xml_documents(file: File) -> list[Document]:
    soup = BeautifulSoup(b"".join(blocks(file)), "xml")
    if soup.find("TextLine"):
        return [({}, list(_transcribed(soup)))]
    if soup.find(["rss", "feed"], recursive=False) and (items := soup.find_all(["item", "entry"])):
        return list(map(_feed_item, items))
    if (token := soup.find(["token", "w"])) and token.find_parent(["sentence", "s"]):
        return list(map(_tokenised, soup.find_all("text") or [soup]))
    return [({}, list(_outermost_texts(soup)))]
