"""A word's nearest neighbours in repeated word2vec runs."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

import ipywidgets as widgets

from lscnb.papers.word2vec.neighbours import neighbour_lists, neighbour_support
from lscnb.papers.word2vec.protocols import protocol_runs
from lscnb.papers.word2vec.skipgram import Run, load, train_all
from lscnb.plots.style import label
from lscnb.plots.word2vec_plots import neighbour_votes
from lscnb.report.markup import to_html
from lscnb.study.experiments import Experiments
from lscnb.study.session import Study
from lscnb.widgets.explorer import Explorer, View, slowly
from lscnb.widgets.selection import menu

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


def explore_reliability(study: Study) -> Explorer:
    """A word's nearest neighbours in word2vec runs that differ only in their seed."""
    params, experiments = study.params, Experiments(study)
    word = widgets.Text(params.w2v_word, description="word", continuous_update=False)
    method, last = menu("method", ["negative", "hierarchical"]), params.w2v_max_epochs
    epoch = widgets.IntSlider(last, 1, last, description="epoch", continuous_update=False)

    def trained(name: str) -> list[Run]:
        row = "independent", name, "all texts"
        runs = protocol_runs(experiments.material().ngrams, experiments.design, row)
        train_all(runs, params.workers)
        return runs

    @functools.lru_cache(maxsize=4)
    def models(runs: tuple[Run, ...], after: int) -> list[KeyedVectors]:
        return [load(run, after) for run in runs]

    def view() -> View:
        name = method.value
        text = f"Train or load {params.w2v_replicates} runs with {label(name)}"
        runs = slowly(study, ("all texts", name), text, lambda: trained(name))
        chosen = word.value.strip().lower()
        lists = neighbour_lists(models(tuple(runs), epoch.value), chosen)
        about = {"word": chosen, "corpus": experiments.corpus, "method": label(name)}
        support = neighbour_support(lists)
        return View(
            f"All {len(runs)} runs agree on {(support == 1).sum()} of {len(support)} neighbours.",
            lambda: neighbour_votes(support, name),
            lists.reset_index(),
            about | {"epoch": epoch.value},
            to_html(lists.reset_index(), f"The nearest neighbours in {experiments.corpus}"),
        )

    return Explorer(study, "reliability", [[word, method, epoch]], view)
