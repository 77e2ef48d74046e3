"""The report of both papers, drawn from the tracked tables and figures. It runs no model."""

import json
import re
import textwrap
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

import lscnb
from lscnb.embedding.models import DOWNLOAD_ADVICE, MODELS
from lscnb.errors import count
from lscnb.measures.graded import MEASURES
from lscnb.papers.benchmarks.catalogue import BENCHMARKS, CHOSEN_ON
from lscnb.papers.evaluation.published import AVERAGE
from lscnb.plots.images import embedded
from lscnb.plots.style import label
from lscnb.report.bibliography import cited_in
from lscnb.report.builder import Section, build_report, stored_image
from lscnb.report.conclusions import SIZE_MATTERS, published_ranking, ranking_steps
from lscnb.report.grids import STORED_MARK
from lscnb.report.index import figure_file, grouped, read_captions, read_tables
from lscnb.report.markup import to_html
from lscnb.report.origins import without_origins
from lscnb.report.templating import parts

PAPERS = "lscnb (2026), Periti and Tahmasebi (2024), and Hellrich and Hahn (2016)"
LONGEST_TITLE = 70  # characters, in the contents
CLOSE = 0.03  # in Spearman correlation
OPENING_FIGURE = "against-published"
CLUSTERING, NORWAY = ("ap_jsd", "widid"), ("no12", "no23")
NOT_SHOWN = "“Not shown” means that the 95% interval includes zero."
_SUMMARY = (
    "This report repeats two studies of how to measure change in the meaning of words. "
    "Periti and Tahmasebi (2024) rank words by change with language models and four measures. "
    "Hellrich and Hahn (2016) warn that word2vec gives other answers each time that it is trained."
)
_CAUSES = {
    "Unstable clustering": (
        "AP+JSD and WiDiD cluster usages by affinity propagation, whose result moves with the "
        "smallest change in the vectors, so these values are not expected to match. The paper's "
        "code also runs WiDiD backward in time on no12, and here it runs forward."
    ),
    "The Norwegian offsets": (
        "Offsets say where the word stands in its sentence. The paper used a release of the "
        "Norwegian data with wrong ones, a quarter of them in no12, and its code drops a usage "
        "whose word it then cannot find. The corrected release is used here. With the old release "
        "and the paper's preprocessing, PRT on no12 comes within 0.03 of the published values. "
        "That explains at most a third of APD's gap; the rest is not established. Nor is the cause "
        "on no23, whose old release could not be obtained."
    ),
    "Summed sub-words": (
        "The paper's code sums the vectors of a word's pieces, which are averaged here. That "
        "explains all or part of PRT's other gaps. The Russian offsets were also corrected since."
    ),
    "Other words": (
        "These copies of a benchmark have other words or gold scores than the paper's, so their "
        "values cannot be compared, and are in no average beside a published one. The tests of "
        "the paper's rankings compare our values with each other, and do include them."
    ),
}


class _Entry(NamedTuple):
    anchor: str
    caption: str
    markup: str


def holds_stored_results(folder: Path) -> bool:
    return (folder / "tables" / "periti-table-1.csv").exists() and bool(read_captions(folder))


def _published(cells: pd.DataFrame) -> pd.DataFrame:
    """Keep the cells of Table 1 that the paper has for a model and a benchmark."""
    cells = cells[(cells["benchmark"] != AVERAGE) & cells["measure"].isin(MEASURES)]
    return cells[cells["model"].isin(MODELS)].dropna(subset="published")


def _gaps(cells: pd.DataFrame) -> dict[str, str]:
    """Explain, by title, each kind of difference from Table 1 that these results have."""
    far = _published(cells).query("abs(difference) > @CLOSE")
    alike = far[far["other_words"].eq(False)]
    is_clustered, is_norwegian = alike["measure"].isin(CLUSTERING), alike["benchmark"].isin(NORWAY)
    kinds = {
        "Unstable clustering": alike[is_clustered],
        "The Norwegian offsets": alike[is_norwegian & ~is_clustered],
        "Summed sub-words": alike[~is_norwegian & alike["measure"].eq("prt")],
        "Other words": far[far["other_words"].eq(True)],
    }
    return {
        title: f"{count(len(own), 'value')}, off by up to {own['difference'].abs().max():.2f}. "
        + _CAUSES[title]
        for title, own in kinds.items()
        if len(own)
    }


def _at_a_glance(cells: pd.DataFrame) -> str:
    """Tabulate what was repeated, how closely, and what was not run."""
    published = _published(cells)
    rows = []
    for measure, group in published.groupby("measure", sort=False):
        alike = group["difference"][group["other_words"].eq(False)].dropna()
        run, near = group["value"].count(), alike.abs().le(CLOSE).sum()
        rows.append((measure, len(group), len(alike), near, run - len(alike), len(group) - run))
    columns = [
        "measure",
        "published",
        "repeated",
        f"of them within {CLOSE}",
        "run on other words",
        "not run",
    ]
    missing = (
        published[published["value"].isna()].groupby("model", sort=False)["benchmark"].unique()
    )
    ran = set(cells.dropna(subset="value")["model"])
    not_run = "; ".join(
        f"{label(str(model))} on {', '.join(names) if model in ran else 'any benchmark'}"
        for model, names in missing.items()
    )
    notes = [f"Not run: {not_run}. The notes under Table 1 say why."] if not_run else []
    caption = (
        "Periti and Tahmasebi's Table 1: how many correlations were repeated, and how closely."
    )
    return to_html(pd.DataFrame(rows, columns=columns), caption, notes)


def _on_layers(tests: pd.DataFrame) -> str:
    holds = tests["here"].eq("holds").groupby(tests["measure"].map(label), sort=False)
    counts = ", ".join(f"{own.sum()} of {len(own)} for {measure}" for measure, own in holds)
    return f"That middle layers beat the last holds in this many tests: {counts}."


def _on_annotators(cells: pd.DataFrame) -> str:
    alike = cells["difference"][cells["other_words"].eq(False)].dropna()
    near = alike.abs().le(CLOSE).sum()
    return f"{near} of the {len(alike)} repeated values are within {CLOSE} of the published ones."


def _on_word2vec(claims: pd.DataFrame) -> str:
    return (
        f"{claims['here'].eq('holds').sum()} of their {len(claims)} claims hold on a smaller "
        f"corpus. {SIZE_MATTERS} Their own Google Books data was not run."
    )


def _on_encoders(averages: pd.DataFrame) -> str:
    whole = averages[averages["benchmarks"] == "all"]
    sizes = whole.set_index("model")["covers"].str.split().str.len()
    fewer = "".join(
        f" The average of {model} covers {size} of {sizes.max()} benchmarks, so it cannot be "
        "compared with the others."
        for model, size in sizes[sizes < sizes.max()].items()
    )
    return (
        f"They are not in the paper. Choices in their training were made on {', '.join(CHOSEN_ON)}"
        f", so only the other benchmarks are an independent test.{fewer}"
    )


def _points(folder: Path, cells: pd.DataFrame) -> dict[str, str]:
    """Say, by title, how each conclusion came out whose table is stored."""

    def on_measures(tests: pd.DataFrame) -> str:
        return f"{ranking_steps(tests)} {NOT_SHOWN} {published_ranking(cells)}"

    sentences = {
        "The first paper's ranking of measures": ("ranking-of-measures", on_measures),
        "Its layers": ("ranking-of-layers", _on_layers),
        "Its Table 2, on models as annotators": ("periti-table-2", _on_annotators),
        "Hellrich and Hahn": ("hellrich-claims", _on_word2vec),
        "lscnb's sense encoders": ("sense-encoders", _on_encoders),
    }
    return {
        title: say(pd.read_csv(path))
        for title, (name, say) in sentences.items()
        if (path := folder / "tables" / f"{name}.csv").exists()
    }


def _table(name: str, table: pd.DataFrame, caption: str, notes: list[str]) -> _Entry:
    notes = [note.replace(DOWNLOAD_ADVICE, "") for note in without_origins(notes)]
    table = table.replace(f"{STORED_MARK}$", "", regex=True)
    return _Entry(f"table-{name}", caption, to_html(table, caption, notes))


def _figure(path: Path, text: str) -> _Entry:
    caption, *notes = without_origins(text.split("\n"))
    if path.suffix == ".html":
        picture = path.read_text("utf-8")
    else:
        pdf = embedded(path.with_suffix(".pdf").read_bytes(), "application/pdf")
        picture = stored_image(path, caption) + parts.pdf_link(path.stem, pdf)
    return _Entry(f"figure-{path.stem}", caption, parts.figure(picture, caption, notes))


def _section(number: int, title: str, entries: list[_Entry]) -> Section:
    body = "".join(f'<div id="{entry.anchor}">{entry.markup}</div>' for entry in entries)
    # The contents have each numbered table and figure of a paper once, and nothing else.
    numbered: dict[str, tuple[str, str]] = {}
    for entry in entries:
        if name := re.match(r"(Table|Figure) \d+", entry.caption):
            title_of = textwrap.shorten(entry.caption, LONGEST_TITLE, placeholder=" …")
            numbered.setdefault(name[0], (entry.anchor, title_of))
    return Section(f"part-{number}", title, body, contents=list(numbered.values()))


def _last_computed(folder: Path) -> str:
    files = (json.loads(path.read_text("utf-8")) for path in folder.glob("store/*/*.json"))
    return max(
        (result["saved"][:10] for content in files for result in content["results"]), default=""
    )


def write_stored_report(folder: Path, path: Path) -> Path:
    captions = read_captions(folder)
    entries = {name: _table(name, *table) for name, table in read_tables(folder).items()}
    for name, text in captions.items():
        if file := figure_file(folder, name):
            entries[file.name] = _figure(file, text)
    sections = [_section(n, *part) for n, part in enumerate(grouped(entries).items())]
    cells = pd.read_csv(folder / "tables" / "periti-table-1.csv")
    opening: dict[str, Any] = {
        "text": _SUMMARY,
        "points": _points(folder, cells),
        "table": _at_a_glance(cells),
        "gaps": _gaps(cells),
    }
    if OPENING_FIGURE in captions:
        opening["caption"] = " ".join(without_origins(captions[OPENING_FIGURE].split("\n")))
        opening["picture"] = stored_image(folder / f"{OPENING_FIGURE}.png", opening["caption"])
    used: list = [*BENCHMARKS.values(), *MODELS.values(), *MEASURES.values()]
    return build_report(
        path,
        opening,
        sections,
        name="two papers, repeated",
        made=f"Made with lscnb {lscnb.__version__}, from results up to {_last_computed(folder)}.",
        references=cited_in(" ".join([PAPERS, *(entry.citation for entry in used)])),
    )
