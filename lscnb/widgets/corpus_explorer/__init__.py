"""The explorer of a user's own texts, for JupyterLab and for `lscnb explore`."""

from lscnb.study.session import Study
from lscnb.widgets.corpus_explorer.widget import CorpusExplorer


def explore_own_corpus(study: Study) -> CorpusExplorer:
    """Look up any word of the params' texts, or of others: its frequency, lines and senses."""
    return CorpusExplorer(study.params)


def label_senses(study: Study, word: str | None = None) -> CorpusExplorer:
    """The same explorer, open at a word or at the first of the params' words."""
    return CorpusExplorer(study.params, word or next(iter(study.params.words), ""))
