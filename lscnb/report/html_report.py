"""Builds report.html, one self-contained file, from a run's executed notebooks and manifest."""

import html
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import jinja2
from bs4 import BeautifulSoup

from lscnb.errors import LscnbError
from lscnb.files.keeping import replace_text
from lscnb.plots.images import embedded
from lscnb.report.bibliography import bibliography, cited_in
from lscnb.report.glossary import terms_in
from lscnb.report.privacy import without_local_paths, without_marked_sentences

# Code, and users' sentences and words, where "gold" or "de" is not one of our terms.
_NOT_PROSE = re.compile(r"<(pre|article|ol|tbody|svg|script)\b.*?</\1>", re.DOTALL)
# A lesson is for whoever has the notebook open, and so is anything interactive.
_NOT_REPORTED = {"parameters", "injected-parameters", "interactive", "lesson"}
_OWN_TEXTS = ("own-corpus", "workbench")  # what these found comes first


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    body: str
    findings: Sequence[str] = ()
    parts: Sequence[tuple[str, str]] = ()  # the anchor and title of each, for the contents


def _prose(markdown: str) -> BeautifulSoup:
    """A Markdown cell, with its headings one level down to make room for the report's own."""
    from nbconvert.filters.markdown_mistune import markdown2html_mistune  # imports nbformat

    soup = BeautifulSoup(markdown2html_mistune(markdown), "html.parser")
    for link in soup.select("a.anchor-link"):
        link.decompose()
    for heading in soup.select("h1, h2, h3, h4, h5"):
        heading.name = f"h{int(heading.name[1]) + 1}"
        heading.attrs = {"id": "-".join(re.findall(r"\w+", heading.get_text().lower()))}
    return soup


def _output(output: Any) -> str:
    """Streams are progress and warnings, and widgets need a kernel: neither is shown."""
    data = output.get("data", {})
    if "application/vnd.jupyter.widget-view+json" in data:
        return ""
    if "text/html" in data:
        content = data["text/html"]
    elif "image/png" in data:
        content = f'<img alt="" src="data:image/png;base64,{data["image/png"]}">'
    else:
        content = f"<pre>{html.escape(data['text/plain'])}</pre>" if "text/plain" in data else ""
    is_value = output.output_type == "execute_result"  # which could hold a sentence, unmarked
    is_value &= not output.get("metadata", {}).get("text/html", {}).get("lscnb")
    return f'<div class="sentence scroll">{content}</div>' if is_value else content


def _section(path: Path, sentences: bool) -> Section:
    import nbformat  # takes seconds, which every notebook's kernel would pay

    title, parts, headings = path.stem, [], list[tuple[str, str]]()
    for cell in nbformat.read(path, as_version=4).cells:
        if _NOT_REPORTED & set(cell.metadata.get("tags", [])):
            continue
        if cell.cell_type == "markdown":
            prose = _prose(cell.source)
            if title == path.stem and (heading := prose.find("h2")):
                title = heading.extract().get_text()
            headings += [(str(own["id"]), own.get_text()) for own in prose.select("h3")]
            parts.append(str(prose))
        elif cell.cell_type == "code":
            parts.append(f'<pre class="code">{html.escape(cell.source)}</pre>')
            parts += map(_output, cell.outputs)
            if any(output.output_type == "error" for output in cell.outputs):
                break  # the notebook ended here, as "not run"
    body = "\n".join(parts)
    body = body if sentences else without_marked_sentences(body)
    return Section(f"notebook-{path.stem}", title, body, parts=headings)


def _shown(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def stored_image(path: Path, description: str) -> str:
    """A PNG file as an HTML image."""
    return (
        f'<img alt="{html.escape(description)}" src="{embedded(path.read_bytes(), "image/png")}">'
    )


def _opening(folder: Path, steps: dict[str, Any]) -> dict[str, str]:
    offered = [step["opening"] for step in steps.values() if step.get("opening")]
    opening = offered[0] if offered else {}
    path = folder / "figures" / opening.get("figure", "")
    return opening | {"picture": stored_image(path, opening["caption"]) if path.is_file() else ""}


def render_report(
    path: Path, opening: dict[str, str], sections: list[Section], **rest: Any
) -> Path:
    """Write the page. Each part spells out the terms that it is the first to use."""
    known: set[str] = set()
    findings = [finding for section in sections for finding in section.findings]
    opening_terms = terms_in(" ".join([opening.get("text", ""), opening.get("caption", "")]), known)
    finding_terms = terms_in(" ".join(findings), known)
    section_terms = []
    for section in sections:
        prose = BeautifulSoup(_NOT_PROSE.sub("", section.body), "html.parser")
        section_terms.append(terms_in(prose.get_text(" "), known))
    content = (
        jinja2.Environment(loader=jinja2.PackageLoader("lscnb", "report"), autoescape=True)
        .get_template("report.html.j2")
        .render(
            opening=opening,
            opening_terms=opening_terms,
            finding_terms=finding_terms,
            sections=list(zip(sections, section_terms, strict=True)),
            **rest,
        )
    )
    replace_text(path, content)
    return path


def _read_manifest(folder: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """The manifest, and its steps in the order of the report."""
    try:
        manifest = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
    except (OSError, ValueError):
        raise LscnbError(f"{folder} is not a run's folder: it has no manifest.json.") from None
    order = sorted(manifest["steps"], key=lambda name: (not name.endswith(_OWN_TEXTS), name))
    return manifest, {name: manifest["steps"][name] for name in order}


def opening_text(folder: Path) -> str:
    """The sentences with which a run's report begins."""
    _, steps = _read_manifest(folder)
    return _opening(folder, steps).get("text", "")


def write_report(folder: Path, *, sentences: bool = True, path: Path | None = None) -> Path:
    """A run made without sentences never shows them, nor warnings, which can quote them."""
    manifest, steps = _read_manifest(folder)
    sentences = sentences and manifest["params"].get("report_sentences", True)
    hidden = ("out", "scheduler") if sentences else ("out", "scheduler", "examples")
    failed = dict.fromkeys(manifest.get("unfinished", []), "the run stopped before this finished")

    def merged(field: str) -> dict:
        return {k: v for step in steps.values() for k, v in step.get(field, {}).items()}

    def listed(field: str) -> list[str]:
        return list(dict.fromkeys(item for step in steps.values() for item in step.get(field, [])))

    replace_text(folder / "citations.bib", bibliography(listed("citations")))
    sections = [
        replace(_section(folder / f"{stem}.ipynb", sentences), findings=step.get("findings", []))
        for stem, step in steps.items()
    ]
    return render_report(
        path or folder / "report.html",
        _opening(folder, steps),
        sections,
        name=manifest["params"]["name"],
        made=f"Made with lscnb {manifest['versions']['lscnb']} on {manifest['started'][:10]}.",
        versions=manifest["versions"],
        params={
            key: without_local_paths(_shown(value))
            for key, value in manifest["params"].items()
            if value not in (None, []) and key not in hidden
        },
        not_run=merged("not_run") | failed,
        models=merged("models"),
        data=merged("data"),
        warnings=listed("warnings") if sentences else [],
        citations=listed("citations"),
        references=cited_in(" ".join(listed("citations"))),
    )
