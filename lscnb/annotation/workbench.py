"""An open corpus together with the scholar's judgments of it."""

import functools
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from lscnb.annotation import offers
from lscnb.annotation.anchors import fingerprints
from lscnb.annotation.senses import PIN, SENSE
from lscnb.annotation.sheet_kinds import Sheet
from lscnb.annotation.sheets import Sheets
from lscnb.annotation.store import Judgments, Step, login_name
from lscnb.annotation.word import Word
from lscnb.corpus.documents import Corpus
from lscnb.corpus.opening import Source, open_corpus
from lscnb.discovery.embedded_corpus import EmbeddedCorpus
from lscnb.discovery.findings import Discovery
from lscnb.discovery.scan import discover_in
from lscnb.errors import LscnbError, NotApplicable, warn
from lscnb.settings import Settings

OPEN_WORDS = 12  # whose hits and vectors stay in memory


class Workbench:
    """Get one from `open_workbench`."""

    def __init__(self, corpus: Corpus, settings: Settings, labels: Path, names: Path) -> None:
        self.texts = EmbeddedCorpus(corpus, settings)
        self.sheets = Sheets(labels, names, settings.reader or login_name(), corpus.language)
        self._words = functools.lru_cache(OPEN_WORDS)(lambda query: Word(self, query))
        self._lock = threading.RLock()
        self._stamps: list[tuple] = []
        self.sync()
        self._judgments = self.sheets.store.read()

    @functools.cached_property
    def fingerprints(self) -> pd.DataFrame:
        return fingerprints(self.texts.index)

    @property
    def words(self) -> list[Word]:
        """The words that the settings name or define, or else those of a table of usages."""
        settings, targets = self.texts.settings, self.texts.corpus.targets
        queries = settings.words or list(settings.definitions)
        queries = queries or ([] if targets is None else list(targets["lemma"].unique()))
        if not queries:
            raise NotApplicable("the params name no words to study up close")
        return [self.word(query) for query in queries]

    def word(self, query: str) -> Word:
        """Look up a word, a phrase or any other search."""
        with self._lock:
            return self._words(query.strip())

    def rename(self, word: str, old: str, new: str) -> None:
        """Rename a sense of a word. Giving it another sense's name merges the two."""
        self.word(word).rename(old, new)

    def sync(self, offered: Mapping[Sheet, pd.DataFrame] | None = None) -> None:
        with self._lock:
            self.sheets.sync(offered)
            self._stamps = self.sheets.stamps()

    def _sync_or_warn(self) -> None:
        """A sheet that is damaged, or open elsewhere, must not keep a judgment from being saved."""
        try:
            self.sync()
        except LscnbError as error:
            warn(f"{error} Your other judgments are saved.")

    def judgments(self) -> Judgments:
        """Give the judgments as they now are, with any edits that were saved in a sheet."""
        with self._lock:
            if self.sheets.stamps() != self._stamps:
                self._sync_or_warn()
            if self.sheets.store.version() != self._judgments.version:
                self._judgments = self.sheets.store.read()
            return self._judgments

    @contextmanager
    def step(self, action: str) -> Iterator[Step]:
        with self._lock:
            self.judgments()
            with self.sheets.store.step(action) as step:
                yield step
            self._sync_or_warn()

    def revert(self, word: str, *, redo: bool) -> str:
        with self._lock:
            self.judgments()
            action = self.sheets.store.revert(word, redo=redo)
            self._sync_or_warn()
        return action

    def pinned(self) -> list[str]:
        judgments = self.judgments()
        return [query for word in judgments.words(PIN) for query in judgments.all(word, PIN)]

    def pin(self, query: str, is_pinned: bool = True) -> None:
        with self.step("") as step:
            step.set(self.sheets.word_key(query), PIN, query, is_pinned or None)

    def discover(self, *, offers_names: bool = True) -> Discovery:
        """Give what `lscnb.discover` finds, with the scholar's senses where there are any."""
        return self.with_judgments(discover_in(self.texts), offers_names=offers_names)

    def with_judgments(self, found: Discovery, *, offers_names: bool = True) -> Discovery:
        """Put the scholar's senses in place of the found ones, and offer the rest for naming."""
        judged, usages = set(self.judgments().words(SENSE)), found.usages
        settings = self.texts.settings
        described = [*settings.definitions, *(word for word, _, _ in settings.examples)]
        judged |= {self.sheets.word_key(word) for word in described}
        queries = {query.split("/")[0]: query for query in settings.words}
        is_judged = usages["lemma"].map(self.sheets.word_key).isin(judged)
        is_shown = usages["lemma"].isin(found.listed.index) | (not found.is_scan)
        if offers_names:
            self.sync({self.sheets.names: offers.of_senses(usages[is_shown & ~is_judged])})
        for lemma in usages["lemma"][is_judged].unique():
            found = self.word(queries.get(lemma, lemma)).with_senses(found)
        return found


def open_workbench(source: Source, folder: str | Path, **settings: Any) -> Workbench:
    """Open some texts for labelling and checking. The judgments are kept in `folder`.

    The settings are those of `discover`, and `definitions` and `examples`.

    Examples
    --------
    >>> bank = open_workbench(corpus, "my-study", periods=60, model=encoder).word("bank")
    >>> bank.add_rule("river", last_year=1849)
    >>> bank.label([285, 286, 287], "money")
    >>> bank.sorted().groupby("period")["sense"].describe()["top"].tolist()
    ['river', 'river', 'money']
    """
    checked, folder = Settings.checked(settings), Path(folder).expanduser()
    return Workbench(
        open_corpus(source, checked), checked, folder / "labels.csv", folder / "sense-names.csv"
    )
