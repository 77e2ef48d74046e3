"""Shows and saves what `discover` found: its lists, a card for each word, and a concordance."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

import lscnb
from lscnb import cache
from lscnb.cache import content_key
from lscnb.corpus.index import Index
from lscnb.corpus.quality import quality_notes, shown_quality, text_quality
from lscnb.corpus.sources import source_columns
from lscnb.discovery.findings import Discovery
from lscnb.errors import muted
from lscnb.plots.images import render_all
from lscnb.plots.linked_svg import linked_svg, usages_link
from lscnb.plots.sense_plots import sense_timeline
from lscnb.report.article import describe_discovery, word_title
from lscnb.report.lists import SHOWN, describe_findings, finding_lists, ranked_lines, word_finding
from lscnb.report.look_up import describe_sample, look_up_data, look_up_quotations
from lscnb.report.markup import as_quotations, to_html
from lscnb.report.page import Page
from lscnb.report.templating import render
from lscnb.report.word_pages import WORKING_COLUMNS
from lscnb.senses.marks import NO_SENSE
from lscnb.senses.shares import counted, sense_shares
from lscnb.senses.summaries import summary

MOST_CARDS = 80  # unless more words changed; the sorted usages of each take about 60 kB


def _carded_words(found: Discovery, open_cards: int) -> list[str]:
    studied = found.words.index[found.words["sampled"] > 0]
    leading = studied[: max(open_cards, min(MOST_CARDS, len(found.listed)))]
    return list(dict.fromkeys([*leading, *found.changed]))


def _timeline(found: Discovery, word: str, *, for_print: bool) -> dict[str, bytes]:
    """Give a word's chart by format. It is cached, as most of what a repeated command would do."""
    senses, frequency = found.senses[found.senses["lemma"] == word], found.frequency(word)
    title, by = word_title(word, found.texts), found.texts.settings.by or ""

    def draw() -> dict[str, np.ndarray]:
        chart = sense_timeline(senses, frequency, title, word=word, groups_of=by)
        files = (
            render_all(chart, for_print=True) if for_print else {"svg": linked_svg(chart).encode()}
        )
        return {kind: np.frombuffer(content, np.uint8) for kind, content in files.items()}

    drawn = senses.to_csv(), frequency.to_csv(), title, by, for_print, lscnb.__version__
    arrays = cache.cached_arrays(cache.entry("charts", *drawn), draw)
    return {kind: content.tobytes() for kind, content in arrays.items()}


def _card(found: Discovery, word: str, quotations: pd.DataFrame) -> dict[str, Any]:
    row, shares = found.words.loc[word], found.senses[found.senses["lemma"] == word]
    senses = shares[~shares["sense"].isin(NO_SENSE)].drop_duplicates("sense").to_dict("records")
    for sense in senses:
        is_of_sense = (quotations["lemma"] == word) & (quotations["sense"] == sense["sense"])
        sense["quotations"] = as_quotations(quotations[is_of_sense])
        sense["link"] = usages_link(word=word, sense=sense["name"])
    return {
        "word": word,
        "summary": summary(row),
        "details": word_finding(found, word).about,
        "chart": _timeline(found, word, for_print=False)["svg"].decode(),
        "senses": senses,
        "numbers": describe_sample(row),
        "link": usages_link(word=word),
    }


def show_concordance(page: Page, usages: pd.DataFrame, caption: str) -> None:
    columns = dict.fromkeys(["lemma", "sense", "period", *source_columns(usages)])
    page.heading("The concordance", "the-concordance")
    page.display(to_html(usages[[*columns, "context", "start", "end"]], caption))


def _show_quality(page: Page, index: Index) -> None:
    page.heading("The quality of the text", "quality-of-the-text")
    caption, notes = "The texts as they were read.", quality_notes(index)
    page.table("quality", shown_quality(index), caption, notes=notes, data=text_quality(index))


def show_findings(page: Page, found: Discovery, open_cards: int = 30) -> None:
    """Show the lists, the cards, the concordance and a methods paragraph."""
    words = _carded_words(found, open_cards)
    anchors = {word: f"word-{content_key(word)[:8]}" for word in words}
    quotations = found.quotations(words)
    body = render(
        "findings",
        lists=finding_lists(found),
        first_shown=SHOWN,
        false_discovery_rate=found.texts.settings.false_discovery_rate,
        anchors=anchors,
        cards=[_card(found, word, quotations) for word in words],
        open_cards=open_cards,
        look_up=look_up_data(found, anchors),
        look_up_quotations=look_up_quotations(found),
    )
    page.display(body)
    usages = counted(found.usages[found.usages["lemma"].isin(words)])
    caption = "The sorted usages of the words that have charts. lscnb explore has every occurrence."
    show_concordance(page, usages.assign(sense=usages["name"]), caption)
    _show_quality(page, found.texts.index)
    page.heading("The method, for an article", "method-of-discovery")
    for paragraph in describe_discovery(found):
        page.say(paragraph)
    page.open_report(describe_findings(found))


def findings_table(found: Discovery) -> pd.DataFrame:
    """Give each word that was studied, with its result in a sentence."""
    words = found.words[(found.words["sampled"] > 0) | (not found.is_scan)]
    columns = ["verdict", "kind", "evidence", "stands_out", "year", "before", "after", "shift", "q"]
    table = words[columns].round(3).assign(change=[summary(row) for _, row in words.iterrows()])
    return table.reset_index()


def _lasting_groups(usages: pd.DataFrame, column: str, least: int) -> Iterator[pd.DataFrame]:
    """Yield the shares within each author or genre that has enough usages in two periods."""
    sizes = usages.groupby([column, "period"], observed=True).size()
    periods = (sizes >= least).groupby(level=0).sum()
    for value in periods.index[periods > 1] if len(periods) > 1 else []:
        with muted():  # its column `corrected` says where the checks are too few
            shares = sense_shares(usages[usages[column] == value])
        yield shares.assign(**{column: value})


def export_findings(
    page: Page, found: Discovery, charts: int = 30, group_by: Sequence[str] = ()
) -> pd.Series:
    """Save every table, and the first charts at print size. Returns each table's length."""
    words = _carded_words(found, charts)
    usages = counted(found.usages[found.usages["lemma"].isin([*words, *found.listed.index])])
    tables = {
        "verdicts": found.words.reset_index(),
        "findings": findings_table(found),
        "senses": found.senses,
        "occurrences": found.counts.reset_index(),
        "frequency-changes": found.frequency_changes,
        "company-changes": found.company_changes,
        "new-and-vanished": found.new_and_vanished,
        "concordance": usages.drop(columns=WORKING_COLUMNS, errors="ignore").assign(
            **{"found as": usages["sense"]}
        ),
    }
    if found.tokens is not None:
        rates = found.counts / found.tokens * 1e6
        for word in found.sizes.index:
            rates.loc[word] = found.frequency(word)
        tables["per-million"] = rates.reset_index()
    for word in words[:charts]:
        for kind, content in _timeline(found, word, for_print=True).items():
            page.save(page.path("figures", f"timeline-{word}", f".{kind}"), content)
        sample, least = usages[usages["lemma"] == word], found.texts.settings.min_usages
        sample = sample.assign(sense=sample["name"])  # as its checks name them
        for column in (column for column in sample if column.lower() in group_by):
            if groups := list(_lasting_groups(sample, column, least)):
                tables[f"groups-{word}-{column}"] = pd.concat(groups)
    for name, table in tables.items():
        if len(table.columns):
            page.export(name, table)
    page.export_text("findings", ranked_lines(found))
    return pd.Series({name: len(table) for name, table in tables.items()}, name="rows")
