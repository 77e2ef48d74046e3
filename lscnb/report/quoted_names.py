"""Takes the quotations that name senses out of a finished report."""

import base64
import io
import json
import re
from collections.abc import Iterator
from itertools import groupby

from bs4 import BeautifulSoup
from bs4.element import NavigableString
from jinja2.utils import htmlsafe_json_dumps
from PIL import Image

from lscnb.plots.charts import ENTRY_TOOLTIP
from lscnb.plots.images import QUOTES
from lscnb.report.templating import parts
from lscnb.senses.naming import as_pairs, is_quotation
from lscnb.text.languages import may_be_english

LEFT_OUT = "This figure is left out, since it names senses by quotations."
_PNG = "data:image/png;base64,"
_BRACKET = re.compile(r"\[")
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


def _leave_out_pictures(soup: BeautifulSoup) -> None:
    """Remove each picture that has a quotation drawn in it, and the link to its PDF."""
    for picture in soup.select(f'img[src^="{_PNG}"]'):
        content = base64.b64decode(str(picture["src"]).removeprefix(_PNG))
        if QUOTES in Image.open(io.BytesIO(content)).info:
            for link in picture.find_next_siblings("a", download=True):
                link.decompose()
            picture.replace_with(BeautifulSoup(parts.notes([LEFT_OUT]), "html.parser"))


def _join_wrapped_names(soup: BeautifulSoup) -> None:
    """Put each entry of a chart's legend on one line, so that a long name can be found."""
    for entry in soup.select("svg.chart g:has(> title):has(> text)"):
        first, *others = entry.select("text")
        first.string = entry.select("title")[0].get_text().removeprefix(ENTRY_TOOLTIP)
        for line in others:
            line.decompose()


def _is_json(text: NavigableString) -> bool:
    return text.find_parent("script", type="application/json") is not None


def _names(soup: BeautifulSoup) -> Iterator[str]:
    """Yield the quotations that stand alone in an element, or between quotation marks."""
    texts: list[str] = []
    for text in soup.find_all(string=_BRACKET):
        if _is_json(text):
            texts += map(json.loads, _JSON_STRING.findall(text))
        elif text.find_parent(["pre", "code", "style", "script", "title"]) is None:
            texts.append(text.strip())
    for each in texts:
        yield from filter(is_quotation, re.findall("“([^“”]+)”", each) or [each])


def _pairs(names: set[str], language: str | None) -> dict[str, str]:
    """Cut each name to two words. Those that become alike are numbered."""

    def target(name: str) -> str:
        return name[name.index("[") : name.index("]")].casefold()

    language = language or ("en" if may_be_english(sorted(names)) else None)
    pairs: dict[str, str] = {}
    for _, alike in groupby(sorted(sorted(names), key=target), target):
        numbered = {str(number): name for number, name in enumerate(alike, 1)}
        pairs |= {numbered[id]: pair for id, pair in as_pairs(numbered, language).items()}
    return pairs


def _replace(soup: BeautifulSoup, pairs: dict[str, str]) -> None:
    names = re.compile("|".join(map(re.escape, sorted(pairs, key=len, reverse=True))))

    def cut(text: str) -> str:
        return names.sub(lambda name: pairs[name[0]], text)

    def cut_in_json(string: re.Match[str]) -> str:
        if "[" not in string[0]:
            return string[0]
        return htmlsafe_json_dumps(cut(json.loads(string[0])), ensure_ascii=False)

    for text in soup.find_all(string=_BRACKET):
        shorter = _JSON_STRING.sub(cut_in_json, text) if _is_json(text) else cut(text)
        text.replace_with(type(text)(shorter))
    for tag in soup.select('[alt*="["], [aria-label*="["]'):
        for name in tag.attrs.keys() & {"alt", "aria-label"}:
            tag[name] = cut(str(tag[name]))


def without_quoted_names(page: str, language: str | None) -> str:
    """Cut the names of senses that are quotations down to two words, all through a page."""
    soup = BeautifulSoup(page, "html.parser")
    _leave_out_pictures(soup)
    _join_wrapped_names(soup)
    if pairs := _pairs(set(_names(soup)), language):
        _replace(soup, pairs)
    return str(soup)
