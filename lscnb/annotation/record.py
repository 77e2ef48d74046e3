"""A folder's judgments as they now are: the store, kept in step with its sheets."""

import functools
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import pandas as pd

from lscnb.annotation.fingerprints import Fingerprints
from lscnb.annotation.senses import SENSE, SORTING
from lscnb.annotation.sheet_kinds import Sheet
from lscnb.annotation.sheets import Sheets
from lscnb.annotation.store import Judgments, Step, StoreLost, login_name
from lscnb.discovery.embedded_corpus import EmbeddedCorpus
from lscnb.errors import LscnbError, NewModelWarning, some, warn


class Record:
    """All words of one corpus share it, and so may several threads."""

    def __init__(self, texts: EmbeddedCorpus, labels: Path, names: Path) -> None:
        self.texts, reader = texts, texts.settings.reader or login_name()
        sentences = texts.settings.report_sentences
        self.sheets = Sheets(labels, names, reader, texts.corpus.language, sentences)
        self._lock = threading.RLock()
        self._stamps: list[tuple] = []
        self.sync()
        self._note_the_model()

    @functools.cached_property
    def fingerprints(self) -> Fingerprints:
        return Fingerprints(self.texts.index)

    def _note_the_model(self) -> None:
        """Say once that the words which were judged are now sorted by another model."""
        model, judgments = Path(self.texts.settings.model).name, self.judgments()
        if (earlier := judgments.get("", SORTING, "model")) == model:
            return
        if words := judgments.words(SENSE):
            warn(
                f"Usages are now sorted with the model {model}, and no longer with "
                f"{earlier or 'that of an earlier release'}. All judgments are kept, but the "
                f"other usages of {some(words)} may get other senses.",
                NewModelWarning,
            )
        self.note("", "model", model)

    def note(self, word: str, key: str, value: object) -> None:
        """Keep a fact about the sorting. It has no Undo. A read-only store holds it in memory."""
        with self._lock, self.noting() as step:
            step.set(word, SORTING, key, value)

    def sync(self, offered: Mapping[Sheet, pd.DataFrame] | None = None) -> None:
        with self._lock:
            self.sheets.sync(offered)
            self._stamps = self.sheets.stamps()

    def _sync_or_warn(self) -> None:
        """Update the sheets, and only warn if that fails, so that the judgment is still saved."""
        try:
            self.sync()
        except StoreLost:
            raise
        except LscnbError as error:
            warn(f"{error} Your other judgments are saved.")

    def judgments(self) -> Judgments:
        """Give the judgments as they now are, with any edits that were saved in a sheet."""
        with self._lock:
            if self.sheets.stamps() != self._stamps:
                self._sync_or_warn()
            return self.sheets.store.read()

    @contextmanager
    def step(self, action: str) -> Iterator[Step]:
        with self._lock:
            self.judgments()
            with self.sheets.store.step(action) as step:
                yield step
            self._sync_or_warn()

    def noting(self) -> AbstractContextManager[Step]:
        """Begin a step that is lscnb's own note, which a read-only folder takes too."""
        return self.sheets.store.step("", is_derived=True)

    def repair(self, action: Callable[..., object], *arguments: object) -> None:
        """Call one of the `repairs` on the sheets."""
        with self._lock:
            action(self.sheets, *arguments)

    def revert(self, word: str, *, redo: bool) -> str:
        with self._lock:
            self.judgments()
            action = self.sheets.store.revert(word, redo=redo)
            self._sync_or_warn()
        return action
