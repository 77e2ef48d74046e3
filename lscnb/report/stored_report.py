"""The report of both papers, drawn from the tracked tables and figures. It runs no model."""

import html
import json
import re
import textwrap
from pathlib import Path
from typing import NamedTuple

import pandas as pd

import lscnb
from lscnb.data.catalogue import BENCHMARKS
from lscnb.embedding.models import DOWNLOAD_ADVICE, MODELS
from lscnb.evaluation.published import AVERAGE
from lscnb.measures.graded import MEASURES
from lscnb.plots.style import label
from lscnb.report.bibliography import cited_in
from lscnb.report.html_report import Section, render_report, stored_image
from lscnb.report.index import figure_file, grouped, read_captions
from lscnb.report.markup import notes_html, pdf_link, to_html

PAPERS = "Periti and Tahmasebi (2024), and Hellrich and Hahn (2016)"
LONGEST_TITLE = 70  # characters, in the contents
OPENING_FIGURE = "against-published"


class _Entry(NamedTuple):
    anchor: str
    caption: str
    markup: str


def holds_stored_results(folder: Path) -> bool:
    return (folder / "tables" / "periti-table-1.csv").exists() and bool(read_captions(folder))


def _summary(folder: Path) -> str:
    cells = pd.read_csv(folder / "tables" / "periti-table-1.csv")
    own = cells[(cells["benchmark"] != AVERAGE) & cells["other_words"].eq(False)]
    own = own.dropna(subset="difference")
    near = own["difference"].abs().le(0.03).groupby(own["measure"], sort=False)
    matches = ", ".join(f"{is_near.sum()} of {len(is_near)} for {label(m)}" for m, is_near in near)
    means = cells[(cells["benchmark"] == AVERAGE) & (cells["measure"] == "apd")]
    best = means.loc[means["value"].idxmax()]
    text = (
        "This report repeats two studies of how to measure change in the meaning of words. "
        "Periti and Tahmasebi (2024) rank words by change with language models and four measures. "
        "Of the results in their Table 1 that could be repeated on the same words, these are "
        f"within 0.03 of the published Spearman correlation: {matches}. The Norwegian data here "
        "has corrected offsets of its target words, which accounts for much of the largest gap."
    )
    if not cells.query("model == 'xl-lexeme'")["value"].count():
        text += " Their best model, XL-LEXEME, was never run here."
    text += (
        f" The best that was run is {label(best['model'])}, whose rankings correlate with people's "
        f"at {best['value']:.2f} on average."
    )
    claims = folder / "tables" / "hellrich-claims.csv"
    if claims.exists():
        holds = pd.read_csv(claims)["here"].eq("holds")
        text += (
            " Hellrich and Hahn (2016) warn that word2vec gives other answers each time that it is "
            f"trained: {holds.sum()} of their {len(holds)} claims hold on a smaller corpus."
        )
    return text


def _as_typed(markdown: str) -> str:
    return re.sub(r"\\(.)", r"\1", markdown).replace(DOWNLOAD_ADVICE, "").strip()


def _table(path: Path) -> _Entry:
    caption, lines, *notes = path.read_text("utf-8").split("\n\n")
    header, _, *rows = ([*map(_as_typed, line[1:-1].split(" | "))] for line in lines.splitlines())
    markup = to_html(pd.DataFrame(rows, columns=header), _as_typed(caption), map(_as_typed, notes))
    return _Entry(f"table-{path.stem}", _as_typed(caption), markup)


def _figure(path: Path, text: str) -> _Entry:
    caption, *notes = text.split("\n")
    if path.suffix == ".html":
        picture = path.read_text("utf-8")
    else:
        picture = stored_image(path, caption) + pdf_link(
            path.stem, path.with_suffix(".pdf").read_bytes()
        )
    below = f"<figcaption>{html.escape(caption)}</figcaption>{notes_html(notes)}"
    return _Entry(f"figure-{path.stem}", caption, f"<figure>{picture}{below}</figure>")


def _section(number: int, title: str, entries: list[_Entry]) -> Section:
    body = "".join(f'<div id="{own.anchor}">{own.markup}</div>' for own in entries)
    parts = [
        (own.anchor, textwrap.shorten(own.caption, LONGEST_TITLE, placeholder=" …"))
        for own in entries
    ]
    return Section(f"part-{number}", title, body, parts=parts)


def _last_computed(folder: Path) -> str:
    files = (json.loads(path.read_text("utf-8")) for path in folder.glob("store/*/*.json"))
    return max((result["saved"][:10] for own in files for result in own["results"]), default="")


def write_stored_report(folder: Path, path: Path) -> Path:
    captions = read_captions(folder)
    entries = {table.stem: _table(table) for table in folder.glob("tables/*.md")}
    for name, text in captions.items():
        if file := figure_file(folder, name):
            entries[file.name] = _figure(file, text)
    sections = [_section(n, *part) for n, part in enumerate(grouped(entries).items())]
    opening = {"text": _summary(folder)}
    if OPENING_FIGURE in captions:
        opening["caption"] = captions[OPENING_FIGURE]
        opening["picture"] = stored_image(folder / f"{OPENING_FIGURE}.png", opening["caption"])
    used: list = [*BENCHMARKS.values(), *MODELS.values(), *MEASURES.values()]
    return render_report(
        path,
        opening,
        sections,
        name="two papers, repeated",
        made=f"Made with lscnb {lscnb.__version__}, from results up to {_last_computed(folder)}.",
        references=cited_in(" ".join([PAPERS, *(entry.citation for entry in used)])),
    )
