"""`find_usages`: the hits of a search become a table of usages."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lscnb.corpus.choices import Where, Words, limited, word_forms
from lscnb.corpus.documents import Corpus
from lscnb.corpus.index import Index, open_index
from lscnb.corpus.language import with_language
from lscnb.corpus.quality import warn_of_quality
from lscnb.corpus.search import find_all, without_forms
from lscnb.errors import LscnbError, TooFewUsagesWarning, some, warn

REACH = 400  # characters kept on each side of the target when its sentence is longer


@dataclass(frozen=True)
class Concordance:
    """Sampled usages; all occurrences per word and period; and all tokens per period."""

    usages: pd.DataFrame
    counts: pd.DataFrame
    tokens: pd.Series

    @property
    def per_million(self) -> pd.DataFrame:
        return self.counts / self.tokens.clip(lower=1) * 1e6


def _context(sentence: str, start: int, end: int) -> tuple[str, int, int]:
    left, right, end = 0, len(sentence), min(end, len(sentence))
    if start > REACH:
        left = sentence.find(" ", start - REACH, start) + 1 or start - REACH
    if right - end > REACH:
        space = sentence.rfind(" ", end, end + REACH)
        right = space if space > 0 else end + REACH
    opening, closing = "… " * bool(left), " …" * (right < len(sentence))
    shift = len(opening) - left
    return opening + sentence[left:right] + closing, start + shift, end + shift


def stated_classes(hits: pd.DataFrame) -> pd.Series:
    """The word classes that the corpus's own tags give. They are empty where it has none."""
    tagged = hits["type"].astype(str).str.replace(r"^[^\t]*\t?([^\t]*).*", r"\1", regex=True)
    return hits["word_class"].fillna("") if "word_class" in hits else tagged


def usage_table(index: Index, hits: pd.DataFrame) -> pd.DataFrame:
    """Each hit with its sentence, its document and that document's metadata."""
    sentences = index.sentences(hits["sentence"])
    bounds = ((hits[name] - sentences["start"]).tolist() for name in ("start", "end"))
    spans = [_context(*span) for span in zip(sentences["text"], *bounds, strict=True)]
    documents = index.documents.iloc[hits["rank"]].set_axis(hits.index)
    usages = pd.DataFrame(spans, hits.index, ["context", "start", "end"])
    usages = usages.astype({"context": str, "start": int, "end": int})
    usages.insert(0, "id", documents["id"] + ":" + hits["start"].astype(str))
    usages.insert(0, "period", documents["period"])
    usages.insert(0, "lemma", hits["lemma"].astype(str))
    usages["form"] = [text[start:end] for text, start, end in spans]
    usages["document"] = documents["id"]
    if index.corpus.targets is not None:
        usages["id"] = hits["id"].where(hits["id"] != "", usages["id"])
        usages["document"] = documents.pop("document")
    if index.corpus.language:
        usages["language"] = index.corpus.language
    if ((stated := stated_classes(hits)) != "").any():
        usages["word_class"] = stated
    if ((chapters := index.chapters(hits)) != "").any():
        usages["chapter"] = chapters
    if ((names := index.text_names.iloc[hits["rank"]]) != "").any():
        usages["text_name"] = names.to_numpy()
    metadata = documents.drop(columns=["id", "period"])
    metadata = metadata.rename(columns=lambda name: f"{name}_" if name in usages else name)
    return pd.concat([usages, metadata], axis=1)


def count_hits(index: Index, hits: pd.DataFrame, lemmas: Sequence[str]) -> pd.DataFrame:
    """Words by periods."""
    counts = hits.groupby(["lemma", "period"]).size().unstack(fill_value=0)
    counts = counts.reindex(index=lemmas, columns=range(len(index.periods)), fill_value=0)
    return counts.set_axis(index.periods, axis=1).rename_axis("lemma").astype(int)


def _reservoir(total: int, size: int | None, generator: random.Random) -> list[int]:
    """Algorithm R, since stored benchmarks were drawn by it and a seed must keep its meaning."""
    sample = list(range(min(total, size or total)))
    for position in range(len(sample), total):
        if (slot := generator.randrange(position + 1)) < len(sample):
            sample[slot] = position
    return sorted(sample)


def search_corpus(
    corpus: Corpus,
    words: Words,
    *,
    per_period: int | None = 100,
    language: str | None = None,
    without: Sequence[str] = (),
    seed: int = 0,
) -> Concordance:
    """As `find_usages`, with the counts behind the sample, and without its warnings."""
    if per_period is not None and per_period < 1:
        raise LscnbError(f"per_period is at least 1, not {per_period}.")
    index = open_index(replace(corpus, language=language or corpus.language))
    forms = word_forms(words)
    hits = without_forms(index, find_all(index, forms), without)
    read_order = index.documents["id"].map(index.shards.read_order).to_numpy()
    hits = hits.iloc[np.lexsort([hits["start"], read_order[hits["rank"]]])]
    cells = hits.groupby(["lemma", "period"]).indices
    chosen: list[int] = []
    for lemma in forms:
        for number, period in enumerate(index.periods):
            # A generator for each word and period: a sample does not depend on the other words.
            rows, generator = (
                cells.get((lemma, number), []),
                random.Random(f"{seed} {lemma, period}"),
            )
            chosen += [rows[n] for n in _reservoir(len(rows), per_period, generator)]
    usages = usage_table(index, hits.iloc[chosen].reset_index(drop=True))
    return Concordance(usages, count_hits(index, hits, list(forms)), index.tokens)


def find_usages(
    corpus: Corpus,
    words: Words,
    *,
    periods: int | Sequence[str] | None = None,
    where: Where | None = None,
    without: Sequence[str] = (),
    per_period: int | None = 100,
    language: str | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Find the usages of words in a corpus, each with its sentence as the context.

    Parameters
    ----------
    words
        Lemmas, phrases or other queries, as in docs/exploring.md. A mapping from lemma to
        forms finds those forms.
    periods
        Spans such as ``["1850-1899", "1900-1949"]``, or a length in years. By default each
        distinct date is a period.
    where
        Only the documents with these values, such as ``{"author": ["FRA", "USA"]}``.
    without
        Written forms to leave out, such as ``["felt"]``.
    per_period
        The size of the seeded random sample of each word in each period. None keeps all.

    Returns
    -------
    DataFrame
        The columns of `read_usages`, then each usage's `form`, its document and the metadata.

    Examples
    --------
    >>> texts = pd.DataFrame({"year": [1850, 1950], "text": ["The cars left.", "A car honked."]})
    >>> find_usages(lscnb.read_corpus(texts, language="en"), ["car"])[["period", "start", "end"]]
      period  start  end
    0   1850      4    8
    1   1950      2    5
    """
    corpus = limited(with_language(corpus.current(), language).in_periods(periods), where)
    found = search_corpus(corpus, words, per_period=per_period, without=without, seed=seed)
    warn_of_quality(open_index(corpus))
    absent = [
        f"{lemma} ({some(row.index[row == 0], 3)})"
        for lemma, row in found.counts.iterrows()
        if (row == 0).any()
    ]
    if absent:
        warn(f"{corpus.name} has no usages of {some(absent, 50)}.", TooFewUsagesWarning)
    return found.usages
