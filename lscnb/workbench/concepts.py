"""`find_similar`: follows a meaning across the words of a corpus."""

from typing import Any

import pandas as pd

from lscnb.corpus import choices
from lscnb.corpus.documents import Corpus
from lscnb.corpus.index import open_index
from lscnb.corpus.opening import Source, open_texts
from lscnb.discovery.design import make_design
from lscnb.discovery.occurrences import Occurrences
from lscnb.discovery.reading import open_reader
from lscnb.discovery.scan import first_draw
from lscnb.discovery.settings import Settings
from lscnb.discovery.similar import similar_usages
from lscnb.discovery.vocabulary import open_vocabulary
from lscnb.embedding.models import DEFAULT_ENCODER
from lscnb.embedding.vectors import check_spans
from lscnb.errors import LscnbError, muted

MOST_EXAMPLES = 100  # the mean of more hardly differs


def find_similar(
    corpus: Source,
    usages: pd.DataFrame,
    *,
    words: int = 10,
    periods: choices.Periods = None,
    model: str = DEFAULT_ENCODER,
    language: str | None = None,
    device: str = "auto",
    precision: str = "auto",
    **settings: Any,
) -> pd.DataFrame:
    """Find usages of any word that are used like these, the most similar first.

    It uses the first reading of `discover`, and makes that if it is not stored yet. The words that
    come nearest there are then sampled in every period.

    Parameters
    ----------
    usages
        Some usages with the meaning that you want to follow, such as those of one sense.
    words
        How many other words to sample.
    periods, model, language, device, precision, **settings
        As for `discover`.

    Returns
    -------
    DataFrame
        Usages, as `find_usages` gives them. `similarity` is the cosine with the mean of yours.
        Each `stands_for` so many occurrences, so their sum by word and period is a frequency.

    Examples
    --------
    >>> loans = lscnb.find_usages(corpus, ["bank"], periods=60, language="en").query("year > 1920")
    >>> similar = find_similar(corpus, loans, model=encoder)
    >>> years = similar.query("lemma == 'bank'")["year"]
    >>> bool((years >= 1900).mean() > 0.9)  # before that, it was the bank of a river
    True
    """
    check_spans(usages)
    texts, chosen = choices.in_periods(open_texts(corpus, language), periods), Settings(**settings)
    if not isinstance(texts, Corpus):
        raise LscnbError("find_similar searches a corpus, and this is a table of usages.")
    index, reader = open_index(texts), open_reader(model, texts.language, device, precision)
    vocabulary = open_vocabulary(index, names=chosen.names, function_words=chosen.function_words)
    occurrences = Occurrences(vocabulary, reader)
    with muted():  # no test is made here, so it does not matter how few the authors are
        design = make_design(index.documents, index.tokens, None, chosen.unit)
    examples = usages.sample(min(len(usages), MOST_EXAMPLES), random_state=chosen.seed)
    candidates = occurrences.read(first_draw(occurrences, design, chosen))
    return similar_usages(occurrences, candidates, reader.read_usages(examples), words, chosen.seed)
