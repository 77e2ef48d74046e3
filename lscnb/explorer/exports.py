"""What a scholar takes away: figures, tables, quotations, and a report of the pinned words."""

import itertools
import tempfile
from pathlib import Path

import pandas as pd

import lscnb
from lscnb.annotation.concepts import Member, concept_rates, concepts_of
from lscnb.annotation.provenance import by_document, with_provenance
from lscnb.annotation.quotations import with_reading_notes
from lscnb.annotation.sorting import MOST_OCCURRENCES
from lscnb.annotation.word import Word
from lscnb.annotation.workbench import Workbench
from lscnb.cache import slug, writing
from lscnb.discovery.embedded_corpus import EmbeddedCorpus
from lscnb.errors import LscnbError, count, some
from lscnb.plots.images import render
from lscnb.report import word_pages
from lscnb.report.article import describe_method, word_title
from lscnb.report.builder import Section, build_report
from lscnb.report.findings import show_concordance
from lscnb.report.glossary import in_words
from lscnb.report.page import Page

MOST_REPORTED = 1000  # usages of each word
_INTERVAL = {"low": "95% interval from", "high": "95% interval to"}
_SHARES = {  # the columns that are saved, and their headings
    "lemma": "word",
    "period": "period",
    "name": "sense",
    "usages": "usages",
    "share": "share",
    **_INTERVAL,
    "documents": "documents",
    "authors": "known authors",
    "caution": "caution",
    "checked": "usages checked in the period",
    "corrected": "corrected by the checks",
    "uncorrected": "share before correction",
}
_RATES = {name: name for name in ("concept", "word", "sense", "period", "per million")}
_RATES |= _INTERVAL | {"usages": "usages that were sorted into it"}


def _page(folder: Path, texts: EmbeddedCorpus) -> Page:
    return Page("pinned", folder, None, False, sentences=texts.settings.report_sentences)


def _new_path(folder: Path, name: str, ending: str) -> Path:
    paths = (folder / "saved" / f"{slug(name)}-{number}{ending}" for number in itertools.count(1))
    return next(path for path in paths if not path.exists())


def _concepts(bench: Workbench, word: Word) -> dict[str, list[Member]]:
    if not (concepts := concepts_of(bench, word)):
        raise LscnbError("Add one of this word's senses to a concept first, under Other words.")
    return concepts


def save_figures(
    folder: Path, bench: Workbench, word: Word, chart: str, kind: str, wording: dict[str, str]
) -> list[Path]:
    """`wording` may have a `title`, and labels for the axes `x` and `y`."""
    title, paths = wording.get("title", ""), []
    if chart == "concepts":
        figures = {
            f"concept-{name}": word_pages.concept_figure(
                members, title or word_title(name, word.texts)
            )
            for name, members in _concepts(bench, word).items()
        }
    else:
        draw = word_pages.senses_figure if chart == "senses" else word_pages.frequency_figure
        figures = {f"{word.name}-{chart}": draw(word, title)}
    for name, figure in figures.items():
        figure.label_axes(wording.get("x", ""), wording.get("y", ""))
        paths.append(_new_path(folder, name, f".{kind}"))
        with writing(paths[-1]) as scratch:
            scratch.write_bytes(render(figure, kind, for_print=True))
    return paths


def _save_numbers(folder: Path, word: Word, name: str, table: pd.DataFrame) -> Path:
    path = _new_path(folder, f"{word.name}-{name}", ".xlsx")
    _page(folder, word.texts).save_table(path, table)
    return path


def save_table(folder: Path, word: Word, rows: pd.Index) -> Path:
    if len(rows) > MOST_OCCURRENCES:
        raise LscnbError(f"A table holds at most {MOST_OCCURRENCES:,} usages. Filter them first.")
    path = _new_path(folder, f"{word.name}-usages", ".xlsx")
    _page(folder, word.texts).save_table(path, word_pages.sorted_usages(word.usages(rows)))
    return path


def save_shares(folder: Path, word: Word) -> Path:
    shares = with_provenance(word, word.shares())
    shares["corrected"] = shares["corrected"].map({True: "yes", False: "no"})
    return _save_numbers(folder, word, "shares", shares[[*_SHARES]].rename(columns=_SHARES))


def save_documents(folder: Path, word: Word) -> Path:
    table = by_document(word).reset_index()
    table["reference"] = word.occurrences.cited(table["rank"])
    table["counted"] = table["is_counted"].map({True: "yes", False: "no"})
    columns = ["reference", "period", "usages", "counted", "document"]
    return _save_numbers(folder, word, "documents", table[columns])


def save_concept_rates(folder: Path, bench: Workbench, word: Word) -> Path:
    tables = []
    for name, members in _concepts(bench, word).items():
        rates, total = concept_rates(members)
        for member, table in zip(members, rates, strict=True):
            tables.append(table.assign(concept=name, word=member.word.query, sense=member.name))
        tables.append(total.to_frame("per million").assign(concept=name, word="together"))
    table = pd.concat(tables).rename_axis("period").reset_index()
    return _save_numbers(folder, word, "concepts", table[[*_RATES]].rename(columns=_RATES))


def save_quotations(folder: Path, word: Word, ticked: list[int]) -> Path:
    """Save the ticked usages, or else the first and the typical ones of each sense."""
    usages = word_pages.quotations_of(word)
    if ticked:
        usages = word.usages(ticked).fillna({"sense": "not sorted"})
        usages = with_reading_notes(usages.drop_duplicates(["sense", "context"]))
    path = _new_path(folder, f"{word.name}-quotations", ".docx")
    _page(folder, word.texts).save_quotations(path, usages, describe_method([word]))
    return path


def save_report(folder: Path, bench: Workbench) -> Path:
    words = [word for word in map(bench.word, bench.pinned()) if len(word.occurrences)]
    if not words:
        raise LscnbError("Pin a word first.")
    with tempfile.TemporaryDirectory() as scratch:
        page = _page(Path(scratch), bench.texts)
        with page.writing_section() as section:
            for word in words:
                word_pages.show_word(page, word, everything=False)
            tables = (word.table() for word in words)
            samples = [t.sample(min(len(t), MOST_REPORTED), random_state=0) for t in tables]
            caption = f"The usages that were sorted, or a sample of {MOST_REPORTED:,} of each word."
            show_concordance(page, pd.concat(samples), caption)
            word_pages.show_method(page, words)
        body = section.read_text(encoding="utf-8")
    name, listed = in_words(bench.texts.corpus.name), some((word.name for word in words), 30)
    return build_report(
        _new_path(folder, "report", ".html"),
        {"text": f"This follows {count(len(words), 'word')} through {name}: {listed}."},
        [Section("words", "Word by word", body)],
        name=name,
        made=f"Made with lscnb {lscnb.__version__}.",
    )
