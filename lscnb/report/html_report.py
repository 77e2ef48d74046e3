"""Builds report.html, one self-contained file, from a run's executed notebooks and manifest."""

import html
import json
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2
import nbformat
from bs4 import BeautifulSoup
from nbconvert.filters.markdown_mistune import markdown2html_mistune

from lscnb.cache import write_text
from lscnb.errors import LscnbError
from lscnb.report.privacy import without_marked_sentences


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    body: str


def _prose(markdown: str) -> BeautifulSoup:
    """A Markdown cell, with its headings one level down to make room for the report's own."""
    soup = BeautifulSoup(markdown2html_mistune(markdown), "html.parser")
    for link in soup.select("a.anchor-link"):
        link.decompose()
    for heading in soup.select("h1, h2, h3, h4, h5"):
        heading.name, heading.attrs = f"h{int(heading.name[1]) + 1}", {}
    return soup


def _output(output: Any) -> str:
    """Streams are progress and warnings, and widgets need a kernel: neither is shown."""
    data = output.get("data", {})
    if "application/vnd.jupyter.widget-view+json" in data:
        return ""
    if "text/html" in data:
        return data["text/html"]
    if "image/png" in data:
        return f'<img alt="" src="data:image/png;base64,{data["image/png"]}">'
    return f"<pre>{html.escape(data['text/plain'])}</pre>" if "text/plain" in data else ""


def _section(path: Path, sentences: bool) -> Section:
    title, parts = path.stem, []
    for cell in nbformat.read(path, as_version=4).cells:
        if {"parameters", "injected-parameters", "interactive"} & set(
            cell.metadata.get("tags", [])
        ):
            continue
        if cell.cell_type == "markdown":
            prose = _prose(cell.source)
            if title == path.stem and (heading := prose.find("h2")):
                title = heading.extract().get_text()
            parts.append(str(prose))
        elif cell.cell_type == "code":
            parts.append(f'<pre class="code">{html.escape(cell.source)}</pre>')
            parts += map(_output, cell.outputs)
            if any(output.output_type == "error" for output in cell.outputs):
                break  # the notebook ended here, as "not run"
    body = "\n".join(parts)
    return Section(
        f"notebook-{path.stem}", title, body if sentences else without_marked_sentences(body)
    )


def _shown(value: Any) -> str:
    """A param as readers see it: a path is cut down to its last part."""
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    is_path = Path(str(value)).is_absolute() or str(value).startswith(("~", "$", "."))
    return Path(value).name if is_path else str(value)


def write_report(folder: Path, *, sentences: bool = True) -> Path:
    """A run made without sentences never shows them, nor warnings, which can quote them."""
    try:
        manifest = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
    except (OSError, ValueError):
        raise LscnbError(f"{folder} is not a run's folder: it has no manifest.json.") from None
    steps = dict(sorted(manifest["steps"].items()))
    sentences = sentences and manifest["params"].get("report_sentences", True)
    hidden = ("out", "scheduler") if sentences else ("out", "scheduler", "examples")
    failed = dict.fromkeys(manifest.get("unfinished", []), "the run stopped before this finished")

    def merged(field: str) -> dict:
        return {k: v for step in steps.values() for k, v in step.get(field, {}).items()}

    def listed(field: str) -> list[str]:
        return list(dict.fromkeys(item for step in steps.values() for item in step.get(field, [])))

    template = resources.files(__package__).joinpath("report.html.j2").read_text(encoding="utf-8")
    page = jinja2.Environment(autoescape=True).from_string(template)
    path = folder / "report.html"
    content = page.render(
        manifest=manifest,
        params={
            key: _shown(value)
            for key, value in manifest["params"].items()
            if value not in (None, []) and key not in hidden
        },
        sections=[
            (_section(folder / f"{stem}.ipynb", sentences), step) for stem, step in steps.items()
        ],
        not_run=merged("not_run") | failed,
        models=merged("models"),
        data=merged("data"),
        warnings=listed("warnings") if sentences else [],
        citations=listed("citations"),
    )
    write_text(path, content)
    return path
