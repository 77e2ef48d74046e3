"""A corpus's words as one array, for the statistics that cover every occurrence."""

import functools
from array import array
from collections import defaultdict
from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd

from lscnb.corpus.documents import Corpus
from lscnb.corpus.sources import writers_of
from lscnb.data.words import sentences, word_spans, written_words
from lscnb.discovery.sampling import lot
from lscnb.discovery.vocabulary import read_documents
from lscnb.embedding.chunks import Span

MOST_WORDS = 25_000_000  # of a larger corpus, a random share of the paragraphs is held
BOUNDARY = ""  # stands between two sentences


@dataclass(frozen=True, eq=False)
class Index:
    """A *place* is a position in `words`, which holds each word's number among the `forms`."""

    forms: pd.Index
    words: np.ndarray
    sentences: list[str]
    starts: np.ndarray  # the place of each sentence's first word
    about: pd.DataFrame  # each sentence's document, writer and period, by number; and `is_reprint`

    def sentences_at(self, places: np.ndarray) -> np.ndarray:
        return self.starts.searchsorted(places, side="right") - 1

    def at(self, places: np.ndarray, column: str) -> np.ndarray:
        """The document, writer or period of each place."""
        return self.about[column].to_numpy()[self.sentences_at(places)]

    def span(self, place: int) -> Span:
        number = self.starts.searchsorted(place, side="right") - 1
        text = self.sentences[number]
        start, end = word_spans(text)[place - self.starts[number]]
        return text, start, end

    @functools.cached_property
    def _is_reprint(self) -> np.ndarray:
        lengths = np.diff(self.starts, prepend=0, append=len(self.words))
        return np.repeat([False, *self.about["is_reprint"]], lengths)

    def places(self, lemma_of: pd.Series) -> dict[str, np.ndarray]:
        """Where each lemma stands, given its written forms. Reprints are left out."""
        codes, lemmas = pd.factorize(lemma_of.reindex(self.forms))
        own = codes.astype(np.int32)[self.words]
        places = np.flatnonzero((own >= 0) & ~self._is_reprint)
        places = places[own[places].argsort(kind="stable")]
        ends = np.bincount(own[places], minlength=len(lemmas)).cumsum()
        return dict(zip(lemmas, np.split(places, ends[:-1]), strict=False))


def build_index(corpus: Corpus, size: int) -> Index:
    """`size` is the corpus's number of words."""
    documents = corpus.documents
    rank_of = {id: rank for rank, id in enumerate(documents["id"])}
    number_of: dict[str, int] = defaultdict(count().__next__)
    words, texts, rows = array("i", [number_of[BOUNDARY]]), [], []
    for document, paragraphs in read_documents(corpus, "Indexing"):
        held = (text for text in paragraphs if lot(0, text) % max(1, size) < MOST_WORDS)
        for sentence in (sentence for text in held for sentence in sentences(text)):
            numbers = [number_of[word] for word in written_words(sentence)]
            texts.append(sentence)
            rows.append((len(words), rank_of[document], hash(tuple(numbers))))
            words.extend([*numbers, number_of[BOUNDARY]])
    table = pd.DataFrame(rows, columns=["start", "document", "wording"])
    ranks = table["document"].to_numpy(int)
    about = table[["document"]].assign(
        writer=writers_of(documents).factorize()[0][ranks],
        period=documents["period"].cat.remove_unused_categories().cat.codes.to_numpy()[ranks],
        is_reprint=table.sort_values("document", kind="stable").duplicated("wording"),
    )
    starts = table["start"].to_numpy()
    return Index(pd.Index(list(number_of)), np.array(words, np.int32), texts, starts, about)
