"""An indexed corpus that stays open, with all that one question after another can share."""

import functools
from dataclasses import dataclass, field

import pandas as pd

from lscnb.corpus.index import Index
from lscnb.discovery.design import Design, make_design
from lscnb.discovery.lexicon import Lexicon
from lscnb.discovery.occurrences import Occurrences, stored_hits
from lscnb.discovery.reading import Reading
from lscnb.discovery.scan import first_draw
from lscnb.discovery.settings import Settings
from lscnb.discovery.vocabulary import open_vocabulary
from lscnb.errors import LscnbError, muted
from lscnb.workbench.bench import Workbench

_NOT_METADATA = ("id", "date", "year", "period")
MOST_VALUES = 300  # of a column that can be chosen from a menu


@dataclass(eq=False)
class Library:
    index: Index
    bench: Workbench  # without usages; it knows the sheets, the definitions and the encoder
    settings: Settings
    vocabulary_read: Reading | None = field(default=None, repr=False)  # see `load_vocabulary`
    lexicon: Lexicon | None = field(default=None, repr=False)

    @functools.cached_property
    def documents(self) -> pd.DataFrame:
        return self.index.documents.assign(words=self.index.sizes.to_numpy())

    @functools.cached_property
    def columns(self) -> dict[str, list[str]]:
        """The values of each column of metadata that divides the documents into groups."""
        table = self.index.documents.drop(columns=list(_NOT_METADATA))
        values = {str(name): sorted(set(own.astype(str)) - {""}) for name, own in table.items()}
        return {name: own for name, own in values.items() if 1 < len(own) <= MOST_VALUES}

    @functools.cached_property
    def design(self) -> Design:
        with muted():  # its warning is about the tests, which the findings make and explain
            return make_design(self.index.documents, self.index.tokens, None, self.settings.unit)

    @functools.cached_property
    def occurrences(self) -> Occurrences:
        settings = self.settings
        vocabulary = open_vocabulary(
            self.index, names=settings.names, function_words=settings.function_words
        )
        return Occurrences(vocabulary, self.bench.encoder)

    @functools.cached_property
    def _first_draw(self) -> pd.DataFrame | None:
        try:
            return first_draw(self.occurrences, self.design, self.settings)
        except LscnbError:  # no word is common enough
            return None

    def load_vocabulary(self) -> float:
        """Load as much of the first reading of `discover` as is stored. Returns that share."""
        if self._first_draw is None:
            return 1
        read = stored_hits(self.index, self.occurrences.reader, self._first_draw)
        if len(read):
            self.vocabulary_read, self.lexicon = read, Lexicon(read, self.design)
        return len(read) / max(1, len(self._first_draw))
