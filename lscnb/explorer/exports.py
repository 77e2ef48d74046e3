"""What a scholar takes away: figures, tables, quotations, and a report of the pinned words."""

import itertools
import tempfile
from pathlib import Path

import pandas as pd

import lscnb
from lscnb.annotation.quotations import with_reading_notes
from lscnb.annotation.sorting import MOST_OCCURRENCES
from lscnb.annotation.word import Word
from lscnb.annotation.workbench import Workbench
from lscnb.cache import slug, writing
from lscnb.discovery.embedded_corpus import EmbeddedCorpus
from lscnb.errors import LscnbError, count, some
from lscnb.plots.images import render
from lscnb.report import word_pages
from lscnb.report.article import describe_method
from lscnb.report.builder import Section, build_report
from lscnb.report.findings import show_concordance
from lscnb.report.glossary import in_words
from lscnb.report.page import Page

MOST_REPORTED = 1000  # usages of each word


def _page(folder: Path, texts: EmbeddedCorpus) -> Page:
    return Page("pinned", folder, None, False, sentences=texts.settings.report_sentences)


def _new_path(folder: Path, name: str, ending: str) -> Path:
    paths = (folder / "saved" / f"{slug(name)}-{number}{ending}" for number in itertools.count(1))
    return next(path for path in paths if not path.exists())


def save_figure(folder: Path, word: Word, chart: str, kind: str) -> Path:
    draw = word_pages.senses_figure if chart == "senses" else word_pages.frequency_figure
    content = render(draw(word), kind, for_print=True)
    with writing(path := _new_path(folder, f"{word.name}-{chart}", f".{kind}")) as scratch:
        scratch.write_bytes(content)
    return path


def save_table(folder: Path, word: Word, rows: pd.Index) -> Path:
    if len(rows) > MOST_OCCURRENCES:
        raise LscnbError(f"A table holds at most {MOST_OCCURRENCES:,} usages. Filter them first.")
    path = _new_path(folder, f"{word.name}-usages", ".xlsx")
    _page(folder, word.texts).save_table(path, word_pages.sorted_usages(word.usages(rows)))
    return path


def save_shares(folder: Path, word: Word) -> Path:
    path = _new_path(folder, f"{word.name}-shares", ".xlsx")
    _page(folder, word.texts).save_table(path, word.shares())
    return path


def save_quotations(folder: Path, word: Word, ticked: list[int]) -> Path:
    """Save the ticked usages, or else the first and the typical ones of each sense."""
    usages = word_pages.quotations_of(word)
    if ticked:
        usages = with_reading_notes(word.usages(ticked).fillna({"sense": "not sorted"}))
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
