"""What a scholar takes away: figures, tables, quotations, and a report of the pinned words."""

import html
import itertools
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

import lscnb
from lscnb.cache import slug, writing
from lscnb.errors import LscnbError, NotApplicable, count, some
from lscnb.files import keeping
from lscnb.files.table_writer import replace_table, write_table
from lscnb.plots.images import render
from lscnb.plots.sense_plots import frequency_curve, sense_timeline
from lscnb.report.article import describe_method, write_quotations
from lscnb.report.cards import anchor, blockquotes
from lscnb.report.html_report import Section, render_report
from lscnb.report.markup import to_html
from lscnb.widgets.corpus_explorer import views
from lscnb.workbench.bench import MOST_OCCURRENCES
from lscnb.workbench.lookup import Lookup
from lscnb.workbench.quotations import cited, earliest, typical
from lscnb.workbench.sheets import read_sheet

PINS_FORMAT = 1
MOST_REPORTED = 1000  # usages of each word


def pinned(folder: Path) -> list[str]:
    table = read_sheet(folder / "pinned.csv", ["word", "format"], ["word"], PINS_FORMAT)
    return table["word"].tolist()


def pin(folder: Path, word: str, is_pinned: bool) -> list[str]:
    with keeping.locked(path := folder / "pinned.csv"):
        words = [own for own in pinned(folder) if own != word] + [word] * is_pinned
        replace_table(pd.DataFrame({"word": words, "format": PINS_FORMAT}), path)
    return words


def _new_path(folder: Path, name: str, ending: str) -> Path:
    paths = (folder / "saved" / f"{slug(name)}-{number}{ending}" for number in itertools.count(1))
    return next(path for path in paths if not path.exists())


def _sorted(lookup: Lookup) -> pd.DataFrame:
    if lookup.sorted is None:
        raise NotApplicable("the word's senses have not been found yet")
    return lookup.sorted


def _quotations(lookup: Lookup) -> pd.DataFrame:
    """First uses are known only when every occurrence has been read."""
    usages = _sorted(lookup)
    first = (
        earliest(usages).groupby(["sense", "doubt"]).head(3) if lookup.is_all_read else usages[:0]
    )
    chosen = pd.concat([first, typical(usages)])
    return chosen[~chosen.index.duplicated()].sort_values(["sense", "period"], kind="stable")


def _method(lookup: Lookup) -> list[str]:
    assert lookup.bench is not None
    return describe_method(lookup.bench, _sorted(lookup), occurrences=len(lookup.hits))


def save_figure(folder: Path, lookup: Lookup, chart: str, kind: str) -> Path:
    title = f"“{lookup.word}” in {lookup.index.corpus.name}"
    if chart == "senses" and len(_sorted(lookup)):
        frequency = lookup.by_period()["per million"].rename(views.PER_MILLION)
        figure = sense_timeline(lookup.shares(), frequency, title)
    else:
        figure = frequency_curve(lookup.by_year(), title)
    with writing(path := _new_path(folder, f"{lookup.word}-{chart}", f".{kind}")) as scratch:
        scratch.write_bytes(render(figure, kind))
    return path


def save_table(folder: Path, lookup: Lookup, rows: pd.Index) -> Path:
    """These lines, with their senses where those are known."""
    if len(rows) > MOST_OCCURRENCES:
        raise LscnbError(f"A table holds at most {MOST_OCCURRENCES:,} usages. Filter them first.")
    usages = lookup.usages(rows)
    if lookup.sorted is not None:
        usages = usages.assign(
            **lookup.sorted.filter(["sense", "confidence", "labelled", "checked_as", "word_class"])
        )
    write_table(
        usages.rename(columns={"sense": "sorted as"}),
        path := _new_path(folder, f"{lookup.word}-usages", ".xlsx"),
    )
    return path


def save_shares(folder: Path, lookup: Lookup) -> Path:
    _sorted(lookup)
    write_table(lookup.shares(), path := _new_path(folder, f"{lookup.word}-shares", ".xlsx"))
    return path


def save_quotations(folder: Path, lookup: Lookup, ticked: list[int]) -> Path:
    """The ticked usages, or else the first and the typical ones of each sense."""
    usages = (
        lookup.usages(ticked).assign(sense=_sorted(lookup)["sense"]).fillna({"sense": "not sorted"})
        if ticked
        else _quotations(lookup)
    )
    write_quotations(
        usages, path := _new_path(folder, f"{lookup.word}-quotations", ".docx"), _method(lookup)
    )
    return path


def _section(lookup: Lookup) -> Section:
    quotations, parts = (
        _quotations(lookup),
        [views.frequency_chart(lookup), views.senses_chart(lookup)],
    )
    for sense, own in quotations.groupby("sense"):
        sure = own[own["doubt"] != "doubtful"]
        parts.append(f'<p class="sense"><b>{html.escape(str(sense))}</b></p>')
        if sure.empty:
            parts.append('<p class="note">The sense of these quotations is doubtful.</p>')
        parts += blockquotes(own if sure.empty else sure).tolist()
    parts += [f'<p class="note">{html.escape(paragraph)}</p>' for paragraph in _method(lookup)]
    return Section(
        anchor(lookup.word), lookup.word, f'<article class="card">{"".join(parts)}</article>'
    )


def save_report(folder: Path, lookups: Iterable[Lookup]) -> Path:
    if not (found := list(lookups)):
        raise LscnbError("Pin a word first.")
    name, tables = found[0].index.corpus.name, []
    for lookup in found:
        usages = _sorted(lookup).sample(frac=1, random_state=0)
        turns = (
            usages.groupby(["sense", "period"], observed=True).cumcount().sort_values(kind="stable")
        )
        tables.append(usages.loc[turns.index[:MOST_REPORTED]].sort_index())
    usages = pd.concat(tables)
    columns = dict.fromkeys(
        ["lemma", "sense", "period", *cited(usages).columns.drop(["confidence", "place"])]
    )
    caption = f"The usages that were read, or a sample of {MOST_REPORTED:,} of each word."
    concordance = '<h3 id="the-concordance">The concordance</h3>' + to_html(
        usages[list(columns)], caption
    )
    words = some((own.word for own in found), 30)
    opening = f"This follows {count(len(found), 'word')} through {name}: {words}."
    return render_report(
        _new_path(folder, "report", ".html"),
        {"text": opening},
        [*map(_section, found), Section("usages", "The usages", concordance)],
        name=name,
        made=f"Made with lscnb {lscnb.__version__}.",
    )
