"""Copies a run's executed notebooks here: small, and without local paths or benchmarks' sentences.

python examples/copy_notebooks.py runs/examples
"""

import base64
import io
import re
import sys
from pathlib import Path

import nbformat
from PIL import Image

from lscnb.report.privacy import without_local_paths, without_marked_sentences

WIDGET = "application/vnd.jupyter.widget-view+json"
IN_PLACE_OF_WIDGET = "*In JupyterLab, there are controls here. They do not work in this copy.*"
ON_PUBLIC_TEXTS = ("00-start-here", "07-own-corpus", "11-workbench")  # the others quote benchmarks
MOST_ROWS = 95  # a longer table is folded
# A code host runs no script, and offers no download.
_UNUSED = re.compile(r'<a class="download".*?</a>|<script\b.*?</script>', re.DOTALL)
_LATER_ROWS = re.compile(r"(<tbody>(?:\s*<tr\b.*?</tr>){12}).*?</tbody>", re.DOTALL)
_LONG_NOTE = re.compile(r'<p class="note"><small>(?!Computed)[^<]{90,}</small></p>')
_PICTURE = re.compile(r'(?<=src="data:image/png;base64,)[^"]+')


def in_256_colours(picture: re.Match) -> str:
    image, smaller = Image.open(io.BytesIO(base64.b64decode(picture[0]))), io.BytesIO()
    image.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE).save(smaller, "png")
    return base64.b64encode(smaller.getvalue()).decode()


def is_result(output: nbformat.NotebookNode) -> bool:
    """Streams, and widgets that a cell does not end in, are progress and warnings."""
    return "data" in output and (WIDGET not in output["data"] or "execution_count" in output)


def folded(markup: str) -> str:
    if (rows := markup.count("<tr")) <= MOST_ROWS or "<figcaption>" not in markup:
        return markup
    opening = f"</figcaption><details><summary>Show its {rows - 1} rows</summary>"
    return markup.replace("</figcaption>", opening, 1).replace(
        "</figure>", "</details></figure>", 1
    )


def without_repeated_notes(markup: str, seen: set[str]) -> str:
    """Leave out the long footnotes that stand under an earlier table of the notebook."""
    for note in _LONG_NOTE.findall(markup):
        markup = markup.replace(note, "") if note in seen else markup
        seen.add(note)
    return markup


def cleaned(output: nbformat.NotebookNode, name: str, notes: set[str]) -> nbformat.NotebookNode:
    data, output["metadata"] = output["data"], {}
    if WIDGET in data or 'class="live-graph' in data.get("text/html", ""):
        output["data"] = {"text/markdown": IN_PLACE_OF_WIDGET}
    elif "text/html" in data:
        markup = _PICTURE.sub(in_256_colours, _UNUSED.sub("", data["text/html"]))
        if name not in ON_PUBLIC_TEXTS:
            markup = without_marked_sentences(markup)
        elif " sentences" in markup[:80]:
            markup = _LATER_ROWS.sub(r"\1</tbody>", markup)
        output["data"] = {"text/html": folded(without_repeated_notes(markup, notes))}
    elif "text/plain" in data:
        data["text/plain"] = without_local_paths(data["text/plain"])
    return output


for path in sorted(Path(sys.argv[1]).glob("*.ipynb")):
    notebook = nbformat.read(path, 4)
    notebook.metadata = {"kernelspec": notebook.metadata["kernelspec"]}
    notebook.cells = [c for c in notebook.cells if "injected-parameters" not in c.metadata["tags"]]
    notes: set[str] = set()
    for cell in notebook.cells:
        cell.metadata = {}
        if cell.cell_type == "code":
            cell.outputs = [cleaned(o, path.stem, notes) for o in cell.outputs if is_result(o)]
    nbformat.write(notebook, Path(__file__).parent / "notebooks" / path.name)
