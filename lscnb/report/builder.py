"""Builds a report: one self-contained HTML file, from an opening and some sections."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from markupsafe import Markup

from lscnb.files.keeping import replace_text
from lscnb.plots.images import embedded
from lscnb.report.glossary import terms_in
from lscnb.report.templating import parts, render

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
    path: Path, opening: dict[str, str], sections: Sequence[Section], **provenance: Any
) -> Path:
    """Write the page. Each part spells out the terms that it is the first to use."""
    known: set[str] = set()
    opening_terms = terms_in(f"{opening.get('text', '')} {opening.get('caption', '')}", known)
    findings = [finding for section in sections for finding in section.findings]
    finding_terms, described = terms_in(" ".join(findings), known), []
    for section in sections:
        prose = BeautifulSoup(_NOT_PROSE.sub("", section.body), "html.parser")
        headings = [(heading["id"], heading.get_text()) for heading in prose.select("h3[id]")]
        terms = terms_in(prose.get_text(" "), known)
        described.append((section, section.contents or headings, terms))
    terms_of = {"opening_terms": opening_terms, "finding_terms": finding_terms}
    page = render("report", opening=opening, sections=described, **terms_of, **provenance)
    replace_text(path, page)
    return path
