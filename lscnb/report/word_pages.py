"""Shows and saves a page for one word: its frequency, senses, quotations and collocates."""

from collections.abc import Sequence

import pandas as pd

from lscnb.annotation.concepts import Member, concept_rates
from lscnb.annotation.provenance import cautions_by_period, with_provenance
from lscnb.annotation.quotations import cited, quotations
from lscnb.annotation.word import Word
from lscnb.cache import content_key
from lscnb.discovery.company import collocate_changes, collocates
from lscnb.discovery.findings import per_million
from lscnb.errors import count, some
from lscnb.plots.charts import HEIGHT, Chart, Line
from lscnb.plots.sense_plots import concept_chart, frequency_curve, group_curves, sense_timeline
from lscnb.report.article import describe_method, word_title
from lscnb.report.page import Page
from lscnb.senses.shares import counted
from lscnb.senses.summaries import details, summary

COLLOCATES, WRITERS = 8, 10  # that are shown
WORKING_COLUMNS = [
    "sorted_as",
    "sorted_by",
    "suggestion",
    "is_sampled",
    "is_doubtful",
    "independent_unit",
]


def describe_correction(shares: pd.DataFrame) -> str:
    """Say where the shares are not those of the sorted usages."""
    if not len(periods := shares["period"][shares["corrected"].astype(bool)].unique()):
        return ""
    return (
        f"The shares of {some(periods, 20)} are corrected for the errors that the random check "
        "found, and so may differ from those of the sorted usages."
    )


def senses_figure(word: Word, title: str = "") -> Chart:
    periods, has_sizes = word.occurrences.by_period(), word.texts.corpus.targets is None
    frequency = per_million(periods["usages"], periods["words"] if has_sizes else None)
    shares, by = with_provenance(word, word.shares()), word.texts.settings.by or ""
    corrected = ", corrected by a checked sample" * bool(shares["corrected"].any())
    title = title or word_title(word.name, word.texts) + corrected
    return sense_timeline(shares, frequency, title, groups_of=by)


def frequency_figure(word: Word, title: str = "") -> Chart:
    return frequency_curve(word.occurrences.by_year(), title or word_title(word.name, word.texts))


def concept_figure(members: list[Member], title: str, height: float = HEIGHT) -> Chart:
    rates, total = concept_rates(members)
    lines = [
        Line(
            f"{member.word.query}: {member.name}",
            table.assign(value=table["per million"]),
            {"word": member.word.query, "sense": member.sense, "counted": "yes"},
        )
        for member, table in zip(members, rates, strict=True)
    ]
    return concept_chart(lines, total, title, height)


def quotations_of(word: Word) -> pd.DataFrame:
    return quotations(word.table(), is_whole=word.is_all_sorted)


def sorted_usages(usages: pd.DataFrame) -> pd.DataFrame:
    """Lay usages out for a spreadsheet. Under `sense`, a guess would be read back as a label."""
    unread = [*WORKING_COLUMNS, "typicality", "sense_id"]
    return usages.drop(columns=unread, errors="ignore").rename(columns={"sense": "sorted as"})


def _show_senses(page: Page, word: Word, stem: str) -> None:
    usages, total = counted(word.table()), count(len(word.occurrences), "occurrence")
    part = "all" if word.is_all_sorted else f"a sample of {len(usages):,} of the"
    caption = f"The senses of {part} {total} of {word.name}, with 95% intervals."
    verdict = word.verdict()
    page.say("; ".join(filter(None, [f"Verdict: {summary(verdict)}", details(verdict)])) + ".")
    shares = with_provenance(word, word.shares())
    cautions = (f"{caution}." for caution in cautions_by_period(word.occurrences).values())
    notes = filter(
        None, [word.accuracy(), word.agreement(), describe_correction(shares), *cautions]
    )
    page.figure(stem, senses_figure(word), caption, notes=notes, for_print=True)
    page.export(f"{stem}-shares", shares)
    caption = f"First and typical uses of {word.name}. Read one before you cite it."
    page.table(f"{stem}-quotations", cited(quotations_of(word)), caption)


def _show_collocates(page: Page, word: Word, stem: str) -> None:
    usages, counts = word.table(), word.texts.index.counts
    tables = {"period": word.occurrences.collocates(), "sense": collocates(usages, counts, "sense")}
    for by, table in tables.items():
        listed = table["collocate"].astype(str) + " (" + table["together"].astype(str) + ")"
        best = listed.groupby(table[by], observed=True).agg(lambda c: ", ".join(c[:COLLOCATES]))
        caption = f"The strongest collocates of {word.name} by {by}, with their counts."
        shown = best.rename("collocates").reset_index()
        page.table(f"{stem}-collocates-by-{by}", shown, caption, data=table)
    if word.is_all_sorted:
        caption = f"The collocates of {word.name} that rose or fell most, with their logDice."
        page.table(f"{stem}-collocate-changes", collocate_changes(usages, counts), caption)


def _show_groups(page: Page, word: Word, stem: str, group_by: Sequence[str]) -> None:
    if word.texts.settings.groups:
        table = word.shares_in_groups()
        figure = group_curves(table, word_title(word.name, word.texts))
        caption = f"The use of {word.name} in each group."
        page.figure(f"{stem}-groups", figure, caption, for_print=True)
        page.export(f"{stem}-groups", table)
    usages = counted(word.table())
    for column in (column for column in usages if column.lower() in group_by):
        page.export(f"{stem}-shares-by-{column}", word.shares(column))
        commonest = usages[column].value_counts().index[:WRITERS]
        table = pd.crosstab(usages[column], usages["sense"]).loc[commonest].reset_index()
        page.table(f"{stem}-by-{column}", table, f"The senses of {word.name}, by {column}.")


def show_word(
    page: Page, word: Word, group_by: Sequence[str] = (), *, everything: bool = True
) -> None:
    """Sort a word's occurrences, and show what they say."""
    stem = f"word-{word.name}"
    if everything and word.can_sort_all:
        word.sort_all()
    page.heading(f"“{word.name}” up close", f"close-{content_key(word.name)[:8]}")
    with page.attempt(f"The frequency of {word.name} by year"):
        years = word.occurrences.by_year()
        caption = f"The frequency of {word.name} in each year, and smoothed, with a 95% band."
        left_out = f"It leaves out {count(years.attrs['left out'], 'text')} with no exact year."
        notes = [left_out] * bool(years.attrs["left out"])
        page.figure(
            f"{stem}-frequency", frequency_figure(word), caption, notes=notes, for_print=True
        )
        page.export(f"{stem}-frequency", years)
    _show_senses(page, word, stem)
    _show_collocates(page, word, stem)
    _show_groups(page, word, stem, group_by)


def show_method(page: Page, words: Sequence[Word]) -> list[str]:
    paragraphs = describe_method(words)
    page.heading("The method of sorting, for an article", "method-of-sorting")
    for paragraph in paragraphs:
        page.say(paragraph)
    return paragraphs


def export_words(page: Page, words: Sequence[Word]) -> None:
    """Show a methods paragraph, and save the quotations, the usages and the sheets to fill in."""
    paragraphs = show_method(page, words)
    chosen = pd.concat(map(quotations_of, words))
    page.save_quotations(page.path("tables", "quotations", ".docx"), chosen, paragraphs)
    page.export("quotations", cited(chosen).assign(lemma=chosen["lemma"]), ".xlsx")
    page.export("occurrences-sorted", sorted_usages(pd.concat(map(Word.table, words))), ".xlsx")
    for word in words if page.sentences else []:
        if word.is_all_sorted:
            word.write_sheets()
