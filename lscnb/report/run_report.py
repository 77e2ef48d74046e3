"""The report of a run, from its executed notebooks and its manifest."""

import html
import json
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup

from lscnb.errors import LscnbError
from lscnb.files.keeping import replace_text
from lscnb.papers.benchmarks.catalogue import MADE_UP, PLANTED
from lscnb.report.bibliography import CITATION, bibliography, cited_in
from lscnb.report.builder import Section, build_report, stored_image
from lscnb.report.privacy import may_hide_sentences, without_local_paths, without_marked_sentences
from lscnb.report.quoted_names import without_quoted_names
from lscnb.report.templating import parts

# A lesson is for whoever has the notebook open, and so is anything interactive.
_NOT_REPORTED = {"parameters", "injected-parameters", "setup", "interactive", "lesson"}
_SHOWN_FIRST = ("own-corpus", "workbench")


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
        content = parts.image(f"data:image/png;base64,{data['image/png']}", "")
    else:
        content = f"<pre>{html.escape(data['text/plain'])}</pre>" if "text/plain" in data else ""
    is_unmarked = may_hide_sentences(output)
    return f'<div class="sentence scroll">{content}</div>' if is_unmarked else content


def _notebook_section(path: Path) -> Section:
    import nbformat  # takes seconds, which every notebook's kernel would pay

    try:
        cells = nbformat.read(path, as_version=4).cells
    except (OSError, ValueError):
        raise LscnbError(f"{path} is missing or cut short. Run the study again.") from None
    title, body = path.stem, []
    for cell in cells:
        if _NOT_REPORTED & set(cell.metadata.get("tags", [])):
            continue
        if cell.cell_type == "markdown":
            prose = _prose(cell.source)
            if title == path.stem and (heading := prose.find("h2")):
                title = heading.extract().get_text()
            body.append(str(prose))
        elif cell.cell_type == "code":
            body.append(f'<pre class="code">{html.escape(cell.source)}</pre>')
            body += map(_output, cell.outputs)
    return Section(f"notebook-{path.stem}", title, "\n".join(body))


def _section(folder: Path, stem: str, findings: list[str], sentences: bool) -> Section:
    if (path := folder / "records" / f"{stem}.html").exists():
        section = Section(stem, "Which words changed, when, and how?", path.read_text("utf-8"))
    else:
        section = _notebook_section(folder / f"{stem}.ipynb")
    body = section.body if sentences else without_marked_sentences(section.body)
    return replace(section, body=body, findings=findings)


def _shown(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _opening(folder: Path, steps: dict[str, Any]) -> dict[str, str]:
    offered = [step["opening"] for step in steps.values() if step.get("opening")]
    opening = offered[0] if offered else {}
    path = folder / "figures" / opening.get("figure", "")
    return opening | {"picture": stored_image(path, opening["caption"]) if path.is_file() else ""}


def _read_manifest(folder: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """The manifest, and its steps in the order of the report."""
    try:
        manifest = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
    except (OSError, ValueError):
        raise LscnbError(f"{folder} is not a run's folder: it has no manifest.json.") from None
    order = sorted(manifest["steps"], key=lambda name: (not name.endswith(_SHOWN_FIRST), name))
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

    replace_text(folder / "citations.bib", bibliography([CITATION, *listed("citations")]))
    sections = [
        _section(folder, stem, step.get("findings", []), sentences) for stem, step in steps.items()
    ]
    language = manifest["params"].get("language")
    return build_report(
        path or folder / "report.html",
        _opening(folder, steps),
        sections,
        finish=str if sentences else partial(without_quoted_names, language=language),
        name=manifest["params"]["name"],
        made=f"Made with lscnb {manifest['versions']['lscnb']} on {manifest['started'][:10]}.",
        caution=MADE_UP if PLANTED in merged("data") else "",
        versions=manifest["versions"],
        params={
            key: without_local_paths(_shown(value))
            for key, value in manifest["params"].items()
            if value not in (None, [], {}) and key not in hidden
        },
        not_run=merged("not_run") | failed,
        models=merged("models"),
        data=merged("data"),
        warnings=listed("warnings") if sentences else [],
        citations=listed("citations"),
        references=cited_in(" ".join([CITATION, *listed("citations")])),
    )
