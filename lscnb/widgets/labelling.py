"""A concordance in which one click gives a usage its sense, under a chart that follows."""

import html
from collections.abc import Callable
from functools import partial

import ipywidgets as widgets
import pandas as pd

from lscnb.corpus.sources import references
from lscnb.discovery.induction import OTHER
from lscnb.discovery.shares import sense_shares
from lscnb.errors import LscnbError, count
from lscnb.plots.sense_plots import sense_timeline
from lscnb.report.markup import AS_TYPED, marked
from lscnb.study.own_texts import OwnTexts
from lscnb.study.session import Study
from lscnb.widgets.explorer import Explorer, View, offer, slowly
from lscnb.workbench.bench import Workbench
from lscnb.workbench.checking import sample_to_check, sorting_accuracy
from lscnb.workbench.quotations import ORDERS, concordance

PAGE = 6
TEACH, CHECK = "teach the sorting", "check a random sample"


def _text_box(name: str, placeholder: str = "") -> widgets.Text:
    return widgets.Text(description=name, placeholder=placeholder, continuous_update=False)


def _describe(usage: pd.Series, source: str, is_check: bool) -> str:
    """A check does not show how the usage was sorted, which would sway the reader."""
    state = "your label" if usage["labelled"] else f"sorted, {usage['confidence']:.0%} sure"
    about = html.escape(source if is_check else f"{source}. {usage['sense']} ({state})")
    sentence = marked(usage["context"], usage["start"], usage["end"])
    return f'<div class="usage {AS_TYPED}">{sentence}<br><small>{about}</small></div>'


class _Labelling:
    def __init__(self, study: Study, only: str | None) -> None:
        self.study, self.only = study, only
        self.word = widgets.Dropdown(description="word")
        self.task = widgets.Dropdown(description="clicks", options=[TEACH, CHECK])
        self.periods = _text_box("periods", "1840-1899 1900-1920, or 10")
        self.search = _text_box("search")
        self.order = widgets.Dropdown(description="sort by", options=ORDERS)
        self.page = widgets.BoundedIntText(1, min=1, description="page", layout={"width": "8rem"})
        self.new_sense = _text_box("new sense", "a name, then Enter")
        self.renamed = _text_box("rename", "old = new")
        self.lines = widgets.VBox()
        self.unused_senses: dict[str, set[str]] = {}  # typed in, and not yet clicked
        self.pending: Callable[[Workbench], None] | None = None
        rows = [
            [self.word, self.task, self.periods],
            [self.search, self.order, self.page],
            [self.new_sense, self.renamed],
        ]
        self.explorer = Explorer(study, "workbench", rows, self.view, below=[self.lines])

    def _click(self, row: int, sense: str) -> None:
        self.pending = lambda bench: bench.label([row], sense, as_check=self.task.value == CHECK)
        self.explorer.redraw()

    def _line(self, usage: pd.Series, source: str, senses: list[str]) -> widgets.HBox:
        buttons, is_check = [], self.task.value == CHECK
        given = usage["checked_as"] if is_check else usage["labelled"] and usage["sense"]
        for sense in senses:
            is_label = given == sense
            button = widgets.Button(description=sense, button_style="success" if is_label else "")
            chosen = "" if is_label else sense  # a second click takes the label back
            button.on_click(lambda _, chosen=chosen: self._click(usage.name, chosen))
            buttons.append(button)
        text = widgets.HTML(_describe(usage, source, is_check))
        return widgets.VBox([text, widgets.HBox(buttons)]).add_class("line")

    def _show_page(self, usages: pd.DataFrame, senses: list[str]) -> None:
        self.page.max = max(1, -(-len(usages) // PAGE))
        shown = usages.iloc[(self.page.value - 1) * PAGE :][:PAGE]
        sources, old = references(shown), self.lines.children
        self.lines.children = [self._line(u, sources[row], senses) for row, u in shown.iterrows()]
        for line in old:
            text, buttons = line.children
            for widget in (text, *buttons.children, buttons, line):
                widget.close()

    def _apply_edits(self, bench: Workbench, word: str) -> None:
        pending, self.pending = self.pending, None
        new_sense, self.new_sense.value = self.new_sense.value.strip(), ""
        renaming, self.renamed.value = self.renamed.value, ""
        if pending:
            pending(bench)
        if new_sense:
            bench.check_name(word, new_sense)
            self.unused_senses.setdefault(word, set()).add(new_sense)
        if renaming:
            old, _, new = (part.strip() for part in renaming.partition("="))
            if old not in bench.senses(word):
                raise LscnbError(f"{word} has no sense {old!r}. To rename one, type old = new.")
            bench.rename(word, old, new)
            self.unused_senses.get(word, set()).discard(old)

    def _in_periods(self, bench: Workbench) -> Workbench:
        spans = self.periods.value.replace(",", " ").split()
        if len(spans) == 1 and spans[0].isdigit():
            return bench.in_periods(int(spans[0]))
        return bench.in_periods(spans) if spans else bench

    def view(self) -> View:
        study = self.study
        find = partial(OwnTexts(study).workbench, self.only)
        bench = slowly(study, ("occurrences", self.only), "Find the usages", find)
        word = offer(self.word, bench.words)
        slowly(study, ("workbench", word), f"Embed {word}", lambda: bench.embed(word))
        self._apply_edits(bench, word)
        usages = self._in_periods(bench).sorted(word)
        listed = concordance(usages, self.search.value, self.order.value)
        listed = sample_to_check(usages) if self.task.value == CHECK else listed
        senses = sorted({*bench.senses(word), *self.unused_senses.get(word, ())})
        self._show_page(listed, [*senses, OTHER])
        advice = sorting_accuracy(usages) if senses else "Type a name under new sense to begin."
        labelled = int(usages["labelled"].sum())
        return View(
            f"{count(len(usages), 'usage')} of {word}, {labelled:,} labelled. {advice}",
            lambda: sense_timeline(sense_shares(usages)),
            listed,
        )


def label_senses(study: Study, word: str | None = None) -> Explorer:
    """Label the usages of a word, or of the params' words, by clicking. Each click is saved."""
    return _Labelling(study, word).explorer
