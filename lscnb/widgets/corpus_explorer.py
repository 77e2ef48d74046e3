"""The page of `lscnb explore`, as a widget in a notebook."""

import anywidget
import traitlets

from lscnb.explorer.connection import Connection
from lscnb.explorer.page_files import STYLE, script
from lscnb.study.params import Params
from lscnb.study.session import Study


class CorpusExplorer(anywidget.AnyWidget):
    """Nothing is read until a page shows it, so a notebook that runs headless passes it by."""

    _esm = script("app.js")
    _css = STYLE
    word = traitlets.Unicode().tag(sync=True)  # the first to be shown

    def __init__(self, params: Params, word: str = "") -> None:
        super().__init__(word=word)
        self.connection = Connection(params, self.send)
        self.on_msg(lambda _, request, __: self.connection.receive(request))


def explore_own_corpus(study: Study) -> CorpusExplorer:
    """Look up any word of the params' texts, or of others: its frequency, lines and senses."""
    return CorpusExplorer(study.params)


def label_senses(study: Study, word: str | None = None) -> CorpusExplorer:
    """Open the same explorer at a word, or at the first of the params' words."""
    return CorpusExplorer(study.params, word or next(iter(study.params.words), ""))
