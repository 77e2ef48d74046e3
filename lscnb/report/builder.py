"""Builds a report: one self-contained HTML file, from an opening and some sections."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from markupsafe import Markup

from lscnb.files.keeping import replace_text
from lscnb.plots.images import embedded
from lscnb.report.anchors import with_unique_ids
from lscnb.report.glossary import terms_in
from lscnb.report.templating import parts, render

_OWN_IDS = ("findings", "not-run", "provenance", "show-code", "look-up")  # of the template
# Code, and users' sentences and words, where "gold" or "de" is not one of our terms.
_NOT_PROSE = re.compile(r"<(pre|article|ol|tbody|svg|script)\b.*?</\1>", re.DOTALL)


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    body: str
    findings: Sequence[str] = ()
    contents: Sequence[tuple[str, str]] = ()  # anchors and titles; by default, its headings


def stored_image(path: Path, description: str) -> Markup:
    return parts.image(embedded(path.read_bytes(), "image/png"), description)


def build_report(
    path: Path,
    opening: dict[str, Any],
    sections: Sequence[Section],
    *,
    finish: Callable[[str], str] = str,
    **provenance: Any,
) -> Path:
    """Write the page, through `finish`. Each part spells out the terms that it first uses."""
    taken = Counter([*_OWN_IDS, *(section.anchor for section in sections)])
    sections = [replace(own, body=with_unique_ids(own.body, taken)) for own in sections]
    known: set[str] = set()
    said = [
        opening.get("text", ""),
        *opening.get("points", {}).values(),
        opening.get("caption", ""),
    ]
    opening_terms = terms_in(" ".join(said), known)
    findings = [finding for section in sections for finding in section.findings]
    finding_terms, described = terms_in(" ".join(findings), known), []
    for section in sections:
        prose = BeautifulSoup(_NOT_PROSE.sub("", section.body), "html.parser")
        headings = [(heading["id"], heading.get_text()) for heading in prose.select("h3[id]")]
        terms = terms_in(prose.get_text(" "), known)
        described.append((section, section.contents or headings, terms))
    terms_of = {"opening_terms": opening_terms, "finding_terms": finding_terms}
    page = render("report", opening=opening, sections=described, **terms_of, **provenance)
    replace_text(path, finish(page))
    return path
