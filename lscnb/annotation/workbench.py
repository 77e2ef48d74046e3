"""An open corpus together with the scholar's judgments of it."""

import functools
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from lscnb.annotation import offers, pasting
from lscnb.annotation.asking import Asker, Consent
from lscnb.annotation.readings import MOST_USAGES, Brief, Reading
from lscnb.annotation.record import Record
from lscnb.annotation.senses import DOCUMENT, FORM, PIN, SENSE, SORTING
from lscnb.annotation.sorting import SIZE
from lscnb.annotation.word import Word
from lscnb.chat import Endpoint
from lscnb.corpus.documents import Corpus
from lscnb.corpus.opening import Source, open_corpus
from lscnb.discovery.embedded_corpus import SAMPLE, EmbeddedCorpus
from lscnb.discovery.findings import Discovery
from lscnb.discovery.scan import discover_in
from lscnb.discovery.word_study import WordResult
from lscnb.errors import NotApplicable
from lscnb.senses.verdict import CHANGED
from lscnb.settings import Settings

OPEN_WORDS = 12  # whose hits and vectors stay in memory
CANDIDATES_READ = 60  # by the assistant, after a scan


class Workbench:
    """Get one from `open_workbench`."""

    def __init__(self, corpus: Corpus, settings: Settings, labels: Path, names: Path) -> None:
        self.texts = EmbeddedCorpus(corpus, settings)
        self.record = Record(self.texts, labels, names)
        self._words = functools.lru_cache(OPEN_WORDS)(lambda query: Word(self.record, query))
        self._results: dict[str, tuple[object, WordResult, pd.DataFrame]] = {}
        self._lock = threading.Lock()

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

    def pinned(self) -> list[str]:
        judgments = self.record.judgments()
        return [query for word in judgments.words(PIN) for query in judgments.all(word, PIN)]

    def pin(self, query: str, is_pinned: bool = True) -> None:
        with self.record.step("") as step:
            step.set(self.record.sheets.word_key(query), PIN, query, is_pinned or None)

    def discover(self) -> Discovery:
        """Give what `lscnb.discover` finds, with the scholar's judgments where there are any.

        All usages of the words that the settings name are sorted, as their pages will show them.
        """
        found = discover_in(self.texts)
        for word in map(self.word, self.texts.settings.words):
            if word.can_sort_all:
                word.sort_all()
        if self.texts.settings.report_sentences:
            named = self.record.judgments().words(SENSE)
            usages, sheets = found.usages, self.record.sheets
            is_shown = usages["lemma"].isin(found.listed.index) | (not found.is_scan)
            is_open = ~usages["lemma"].map(sheets.word_key).isin([*named, *self._described])
            self.record.sync({sheets.names: offers.of_senses(usages[is_shown & is_open])})
        return self.with_judgments(found)

    def task(self, words: Sequence[str], **brief: Any) -> str:
        """Write a task about some words, for any chat assistant.

        It lists up to `usages` of each. You may give `senses`, an `instruction`, and the
        `language` of the definitions.
        """
        return pasting.copy_task(self._listed(words), Brief(**brief))

    def take_answer(self, answer: str, model: str = "") -> dict[str, int]:
        """Store the answer that a `model` gave to a task. Counts the usages that it settled."""
        return pasting.take_answer(self.record, self.word, answer, model)

    def _listed(self, words: Sequence[str]) -> list[Word]:
        return [*map(self.word, dict.fromkeys([words] if isinstance(words, str) else words))]

    def ask_assistant(
        self, words: Sequence[str], endpoint: Endpoint, consent: Consent, **brief: Any
    ) -> None:
        """Have the model of an endpoint do the `task`, and store its answers.

        `consent` is called with a notice of what would be sent where, and must return True.
        """
        asker = Asker(endpoint, Brief(**brief))
        readings = [Reading(word, asker.brief) for word in self._listed(words)]
        asker.allow(readings, consent)
        asker.read(readings)

    def next_size(self, query: str, usages: int) -> int:
        """Give the size of the assistant's sample, which grows by `usages` once it is read."""
        word = self.word(query)
        size = max(usages, word.judged.all(SORTING).get(SIZE, 0))
        return size if Reading(word, Brief(size)).waiting else min(size + usages, MOST_USAGES)

    def next_to_read(self, found: Discovery, usages: int, most: int) -> tuple[list[str], int]:
        """Choose the best words of a scan that wait for the assistant, and their sample's size.

        A word gets the usual sample first, and is read on to `usages` if it then has changed.
        """
        judgments, words, common_size = self.record.judgments(), list[str](), 0
        for lemma, verdict in found.words.query("sampled > 0")["verdict"].items():
            read = judgments.all(self.record.sheets.word_key(lemma), SORTING).get(SIZE, 0)
            size = usages if read and verdict == CHANGED else min(SAMPLE, usages)
            is_due = read < size and common_size in (0, size)
            if is_due and Reading(self.word(lemma), Brief(size)).waiting:
                words.append(lemma)
                common_size = size
            if len(words) == most:
                break
        return words, common_size

    def read_findings(self, endpoint: Endpoint, consent: Consent, **brief: Any) -> None:
        """Have the assistant read the named words, or else the leading candidates of a scan.

        A candidate gets the usual sample first, and fresh usages only if it then has changed.
        """
        if named := self.texts.settings.words:
            return self.ask_assistant(named, endpoint, consent, **brief)
        scores = discover_in(self.texts).words.query("sampled > 0")["score"]
        leading = scores.sort_values(ascending=False).index[:CANDIDATES_READ]
        words = [Word(self.record, lemma) for lemma in leading]
        asker = Asker(endpoint, Brief(**brief))
        asker.allow([Reading(word, asker.brief) for word in words], consent)
        first = replace(asker.brief, usages=min(SAMPLE, asker.brief.usages))
        asker.read([Reading(word, first) for word in words])
        changed = [word for word in words if word.verdict()["verdict"] == CHANGED]
        return asker.read([Reading(word, asker.brief) for word in changed])

    @property
    def _described(self) -> list[str]:
        """The words whose senses the settings define or show."""
        settings = self.texts.settings
        words = [*settings.definitions, *(word for word, _, _ in settings.examples)]
        return [self.record.sheets.word_key(word) for word in words]

    def _result(self, query: str, lemma: str) -> tuple[WordResult, pd.DataFrame]:
        """Give a word's result and its counts by period. They are kept until it is judged again."""
        judgments = self.record.judgments()
        version = judgments.version_of(self.record.sheets.word_key(lemma))
        state = version, judgments.checksums.get(version)
        if query not in self._results or self._results[query][0] != state:
            word = self.word(query)
            self._results[query] = state, word.result(), word.occurrences.by_period()
        return self._results[query][1:]

    def with_judgments(self, found: Discovery) -> Discovery:
        """Give each word that was judged, or sorted whole, the results of its own table."""
        judgments, lemmas = self.record.judgments(), found.words.index
        judged = [
            word for kind in (SENSE, FORM, DOCUMENT, SORTING) for word in judgments.words(kind)
        ]
        is_judged = lemmas.map(self.record.sheets.word_key).isin([*judged, *self._described])
        queries = {query.split("/")[0]: query for query in self.texts.settings.words}
        results, counts, sizes = {}, {}, {}
        for lemma in lemmas[is_judged]:
            results[lemma], periods = self._result(queries.get(lemma, lemma), lemma)
            counts[lemma], sizes[lemma] = periods["usages"], periods["words"]
        table = pd.DataFrame(counts).T.rename_axis(index="lemma", columns=None)
        return replace(found.with_words(results, table), sizes=pd.DataFrame(sizes).T)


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
