"""The report of both papers, drawn from the tracked tables and figures. It runs no model."""

import html
from pathlib import Path

import pandas as pd
from nbconvert.filters.markdown_mistune import markdown2html_mistune

from lscnb.evaluation.published import AVERAGE
from lscnb.plots.style import label
from lscnb.report.html_report import Section, embedded, render_report
from lscnb.report.index import grouped, read_captions

OPENING_FIGURE = "against-published"


def holds_stored_results(folder: Path) -> bool:
    return (folder / "tables" / "periti-table-1.csv").exists() and bool(read_captions(folder))


def _summary(folder: Path) -> str:
    cells = pd.read_csv(folder / "tables" / "periti-table-1.csv").query("measure == 'apd'")
    own = cells[(cells["benchmark"] != AVERAGE) & cells["other_words"].eq(False)]
    gaps = own["difference"].dropna().abs()
    means = cells[cells["benchmark"] == AVERAGE]
    best = means.loc[means["value"].idxmax()]
    text = (
        "This report repeats two studies of how to measure change in the meaning of words. "
        "Periti and Tahmasebi (2024) rank words by change with language models: of the "
        f"{len(gaps)} results for their best measure, APD, that could be repeated here, "
        f"{(gaps <= 0.03).sum()} are within 0.03 of the published Spearman correlation. "
        f"The best model run here is {label(best['model'])}, whose rankings correlate with "
        f"people's at {best['value']:.2f} on average."
    )
    claims = folder / "tables" / "hellrich-claims.csv"
    if claims.exists():
        holds = pd.read_csv(claims)["here"].eq("holds")
        text += (
            " Hellrich and Hahn (2016) warn that word2vec gives other answers each time that it is "
            f"trained: {holds.sum()} of their {len(holds)} claims hold on a smaller corpus."
        )
    return text


def _table(path: Path) -> str:
    caption, table, *notes = map(markdown2html_mistune, path.read_text("utf-8").split("\n\n"))
    return (
        f'<figure><figcaption>{caption}</figcaption><div class="scroll">{table}</div>'
        f'<div class="note">{"".join(notes)}</div></figure>'
    )


def _figure(path: Path, caption: str) -> str:
    return (
        f"<figure>{embedded(path, caption)}<figcaption>{html.escape(caption)}</figcaption></figure>"
    )


def write_stored_report(folder: Path, path: Path) -> Path:
    captions = read_captions(folder)
    entries = {table.stem: _table(table) for table in sorted(folder.glob("tables/*.md"))}
    entries |= {
        f"{name}.png": _figure(folder / f"{name}.png", text) for name, text in captions.items()
    }
    sections = [
        Section(f"part-{number}", title, "".join(own))
        for number, (title, own) in enumerate(grouped(entries).items())
    ]
    opening = {"text": _summary(folder)}
    if OPENING_FIGURE in captions:
        opening["caption"] = captions[OPENING_FIGURE]
        opening["picture"] = embedded(folder / f"{OPENING_FIGURE}.png", opening["caption"])
    return render_report(path, opening, sections, name="two papers, repeated")
