"""What stays out of results that get shared: local paths and, if asked, sentences."""

import json
import re
from pathlib import Path

import pandas as pd
from bs4 import BeautifulSoup

from lscnb.cache import cache_folder, write_text
from lscnb.files.download import data_folder
from lscnb.report.templating import parts

LEFT_OUT = "Usage sentences are left out of this report."
MARKS_SENTENCES = "lscnb_marks_sentences"  # in the metadata of a value that a page made
QUOTED, LONGEST_CELL = 24, 200  # characters
_NAMES = ["lemma", "form", "sense", "name", "sorted as"]  # the search, and the names of senses
# The folders of an absolute path, on any system.
_FOLDERS = re.compile(
    r"""(?:(?<![\w:/.~])~?/|\b[A-Za-z]:[\\/]|\\\\)"""
    r"""(?:[^\s/\\"](?:(?![.,:;'] | ~?/)[^/\\"\n])*[/\\])+"""
)


def without_local_paths(text: str) -> str:
    """A message that names a file keeps only the file's own name."""
    for folder, name in ((data_folder(), "$LSCNB_DATA"), (cache_folder(), "$LSCNB_CACHE")):
        text = re.sub(rf"(?<![\w/]){re.escape(str(folder))}(?![\w-])", name, text)
    return _FOLDERS.sub("", text)


def _is_text(cell: object, context: str) -> bool:
    if not isinstance(cell, str):
        return False
    pieces = (cell[start : start + QUOTED] for start in range(len(cell) - QUOTED + 1))
    return len(cell) > LONGEST_CELL or any(piece in context for piece in pieces)


def without_sentences(table: pd.DataFrame) -> pd.DataFrame:
    """Drop the sentences, and any cell of the user's own columns that quotes them or is a text."""
    shared = table.drop(columns=["context", "start", "end"], errors="ignore")
    for name in shared.select_dtypes(["object", "str"]).columns.difference(_NAMES):
        is_text = list(map(_is_text, shared[name], table["context"]))
        shared[name] = shared[name].mask(is_text, "") if any(is_text) else shared[name]
    return shared


def without_marked_sentences(body: str) -> str:
    soup = BeautifulSoup(body, "html.parser")
    for sentence in soup.select(".sentence"):
        sentence.decompose()
    for link in soup.select('a[href^="#usages"]'):
        link.unwrap()
    for table in soup.select("figure.sentences .scroll"):
        table.replace_with(BeautifulSoup(parts.notes([LEFT_OUT]), "html.parser"))
    return str(soup)


def may_hide_sentences(output: dict) -> bool:
    """Whether a cell's output is a value in which a sentence would not be marked as one."""
    is_marked = MARKS_SENTENCES in output.get("metadata", {}).get("text/html", {})
    return output["output_type"] == "execute_result" and not is_marked


def remove_sentences(notebook: Path) -> None:
    """Rewrite an executed notebook without all that could quote a text.

    What a page made has no sentences already. Any other value of a cell, a warning, a widget's
    state and the param `examples` may have some.
    """
    content = json.loads(notebook.read_text(encoding="utf-8"))
    content["metadata"].pop("widgets", None)
    content["metadata"].get("papermill", {}).get("parameters", {}).pop("examples", None)
    for cell in (cell for cell in content["cells"] if cell["cell_type"] == "code"):
        cell["outputs"] = [
            o for o in cell["outputs"] if o["output_type"] != "stream" and not may_hide_sentences(o)
        ]
        cell["source"] = re.sub(r"(?m)^examples = \[\[.*\n?", "", "".join(cell["source"]))
    write_text(notebook, json.dumps(content, indent=1))
