"""`find_similar`: follows a meaning across the words of a corpus."""

from typing import Any

import numpy as np
import pandas as pd

from lscnb.corpus.concordance import usage_table
from lscnb.corpus.opening import Source, open_corpus
from lscnb.corpus.search import find_all
from lscnb.corpus.usages import check_spans
from lscnb.discovery.embedded_corpus import EmbeddedCorpus
from lscnb.embedding.usage_encoder import Embedded
from lscnb.measures.graded import unit
from lscnb.settings import Settings

COMMONEST, COMMON_USAGES = 3000, 5  # the words that are searched, and the usages of each
NEAREST = 3  # usages, by whose mean cosine a word is like a meaning; one can be a slip
MOST_EXAMPLES = 100  # the mean of more hardly differs
ALIKE = 0.8  # a usage carries the meaning if it is this near it, relative to the best other words


def _nearest_words(candidates: Embedded, examples: Embedded, mean: np.ndarray) -> pd.Series:
    """Give each word the mean cosine of its nearest usages."""
    rows = candidates.rows.assign(cosine=candidates.vectors @ mean)
    rows = rows[rows["word_class"] == examples.rows["word_class"].mode()[0]]
    nearest = rows.sort_values("cosine", ascending=False).groupby("lemma").head(NEAREST)
    return (nearest.groupby("lemma")["cosine"].sum() / NEAREST).sort_values(ascending=False)


def similar_usages(texts: EmbeddedCorpus, usages: pd.DataFrame, words: int) -> pd.DataFrame:
    """Find usages like these, of their own words and of the nearest other ones."""
    sample = usages.sample(min(len(usages), MOST_EXAMPLES), random_state=texts.settings.seed)
    examples, given = texts.screener.embed_usages(sample), list(usages["lemma"].unique())
    mean, counts = unit(examples.vectors.mean(axis=0)), texts.vocabulary.counts.sum(axis=1)
    commonest = counts[counts >= COMMON_USAGES].nlargest(COMMONEST).index
    everywhere = np.zeros((len(commonest), len(texts.index.periods)), int)
    common = texts.skim(texts.draw(commonest, everywhere, COMMON_USAGES))
    nearest = _nearest_words(common, examples, mean)
    nearest = nearest.drop([word.split("/")[0] for word in given], errors="ignore")[:words]
    hits = find_all(texts.index, dict.fromkeys([*given, *nearest.index], ()))
    drawn, cells = texts.sample(hits).reset_index(drop=True), ["lemma", "period"]
    read = texts.screener.embed_usages(usage_table(texts.index, drawn))
    embedded = Embedded(drawn.assign(word_class=read.rows["word_class"]), read.quantised)
    weights = hits.groupby(cells).size() / drawn.groupby(cells).size()
    rows = embedded.rows.assign(similarity=embedded.vectors @ mean)
    rows = rows.join(weights.rename("stands_for"), on=cells)
    rows = rows[rows["similarity"] >= (ALIKE * nearest[:NEAREST].mean() if len(nearest) else 0)]
    rows = rows.sort_values("similarity", ascending=False, ignore_index=True)
    return usage_table(texts.index, rows).assign(
        place=rows["start"], **rows[["word_class", "similarity", "stands_for"]]
    )


def find_similar(
    corpus: Source, usages: pd.DataFrame, *, words: int = 10, **settings: Any
) -> pd.DataFrame:
    """Find usages of any common word that are used like these, the most similar first.

    Parameters
    ----------
    usages
        Some usages with the meaning that you want to follow, such as those of one sense.
    words
        How many other words to sample.
    **settings
        As for `discover`.

    Returns
    -------
    DataFrame
        Usages, as `find_usages` gives them. `similarity` is the cosine with the mean of yours.
        Each `stands_for` so many occurrences. They are leads to read, and give no frequency: the
        nearest usages are listed even when none has the meaning.

    Examples
    --------
    >>> loans = lscnb.find_usages(corpus, ["bank"], periods=60, language="en").query("year > 1920")
    >>> similar = find_similar(corpus, loans, model=encoder)
    >>> years = similar.query("lemma == 'bank'")["year"]
    >>> bool((years >= 1900).mean() > 0.9)  # before that, it was the bank of a river
    True
    """
    check_spans(usages)
    checked = Settings.checked(settings)
    return similar_usages(EmbeddedCorpus(open_corpus(corpus, checked), checked), usages, words)
