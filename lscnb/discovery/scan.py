"""`discover`: chooses the words that are worth studying, and gathers their results."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

import pandas as pd

import lscnb
from lscnb import cache
from lscnb.corpus.choices import word_forms
from lscnb.corpus.concordance import count_hits, usage_table
from lscnb.corpus.opening import Source, open_corpus
from lscnb.corpus.search import find_all, written_forms
from lscnb.discovery import screening
from lscnb.discovery.company_changes import company_changes
from lscnb.discovery.embedded_corpus import EmbeddedCorpus
from lscnb.discovery.findings import Discovery, load_findings, save_findings
from lscnb.discovery.frequency_changes import frequency_changes
from lscnb.discovery.vocabulary import list_forms
from lscnb.discovery.word_study import WordResult, study_words
from lscnb.discovery.word_table import ranked, word_rows
from lscnb.errors import LscnbError, TooFewUsagesWarning, some, warn
from lscnb.progress import announce, progress, silently
from lscnb.senses.summaries import summary
from lscnb.senses.verdict import CHANGED
from lscnb.settings import READING_OPTIONS, Settings

METHOD = 5  # raise it when the same texts and settings would give other findings
BATCH = 8  # words that are embedded together, and then announced
BY_COUNTS = 0.2  # the share of the candidates that the counts choose
STUDIED = 0.25  # the share of the candidates whose senses are found
_NOT_OF_A_SCAN = {"reader", "other_readers", "checks_per_period", "definitions", "examples"}
_NOT_OF_A_SCAN |= {"groups", "one_sense_per_document", "model", "device", "precision"}


class _Scan:
    """Gathers results word by word, so that it can stop at any time."""

    def __init__(self, texts: EmbeddedCorpus) -> None:
        self.texts, self.results = texts, dict[str, WordResult]()
        self.counts, self.forms = pd.DataFrame(), pd.Series(dtype=str)
        self.screened, self.is_whole = pd.Index([]), False
        self.tables: dict[str, pd.DataFrame] = {}

    def _rows(self, counts: pd.DataFrame) -> pd.DataFrame:
        texts, rows = self.texts, {word: result.row for word, result in self.results.items()}
        return word_rows(rows, counts, texts.index.tokens, texts.settings, self.screened)

    def _study(self, words: Sequence[str]) -> None:
        with progress(total=len(words), desc="Finding senses", unit=" words") as bar:
            for start in range(0, len(words), BATCH):
                batch = words[start : start + BATCH]
                hits = find_all(self.texts.index, dict.fromkeys(batch, ()))
                # The first batch shows its own progress, which may be that of a download.
                with silently() if self.results else nullcontext():
                    self.results |= dict(study_words(self.texts, hits))
                self._announce(batch)
                bar.update(len(batch))

    def _announce(self, batch: Sequence[str]) -> None:
        rows = self._rows(self.counts.loc[self.screened])
        words = ranked(rows, self.texts.settings.false_discovery_rate)
        is_new = words.index.isin(batch) & (words["verdict"] == CHANGED) & words["stands_out"]
        for word, row in words[is_new].iterrows():
            announce(f"{word}: {summary(row)}")

    def named_words(self, words: Mapping[str, Sequence[str]]) -> None:
        index = self.texts.index
        hits = find_all(index, words)
        self.counts = count_hits(index, hits, list(words))
        self.forms = list_forms(hits.groupby(["lemma", written_forms(index, hits)]).size())
        if hits.empty:
            raise LscnbError(f"The texts have no usages of {some(words)}.")
        self.results = dict(study_words(self.texts, hits))
        self.is_whole = True

    def _screen(self, by_counts: pd.Index) -> pd.Series:
        """Read every common word a little, and the candidates again. Returns those ones' scores."""
        texts = self.texts
        embedded = screening.read_ends(texts, self.screened, screening.FIRST_READING)
        by_word = embedded.rows.sort_values(["rank", "start"]).groupby("lemma")
        outermost = pd.concat([by_word.head(1), by_word.tail(1)]).drop_duplicates("place")
        self.tables["examples"] = usage_table(texts.index, outermost.reset_index(drop=True))
        scores = screening.first_scores(screening.measure(texts, embedded))
        scores = scores.drop(by_counts, errors="ignore")
        candidates = by_counts.union(
            scores.nlargest(texts.settings.candidates - len(by_counts)).index
        )
        embedded = screening.read_ends(texts, candidates, screening.SECOND_READING)
        return screening.second_scores(screening.measure(texts, embedded))

    def vocabulary(self) -> None:
        texts, vocabulary, most = self.texts, self.texts.vocabulary, self.texts.settings.candidates
        if texts.common_words.empty:
            raise LscnbError(
                f"No word of {texts.corpus.name} occurs {2 * texts.settings.min_frequency} times. "
                "Name the words to study. Or give min_frequency=, with a lower number."
            )
        self.counts, self.forms = vocabulary.counts, vocabulary.forms()
        self.screened = texts.common_words
        risen = frequency_changes(vocabulary, texts.design)
        company, moves = company_changes(vocabulary, texts.design)
        self.tables = {"frequency_changes": risen, "company_changes": company}
        self.tables["left_out"] = vocabulary.left_out.to_frame("reason")
        with suppress(KeyboardInterrupt):
            by_counts = moves[moves.index.isin(self.screened)].nlargest(int(BY_COUNTS * most)).index
            self._study(list(by_counts[:BATCH]))  # so that some findings come before the screening
            scores = self._screen(by_counts).drop(list(self.results), errors="ignore")
            studied = max(int(STUDIED * most), min(most, 2 * BATCH))
            self._study(list(scores.nlargest(studied - len(self.results)).index))
            self.is_whole = True

    def findings(self) -> Discovery:
        if not (self.results or self.is_whole):
            raise KeyboardInterrupt  # there is nothing to keep
        if not self.results:
            raise LscnbError("No word was studied: too few have usages at both ends of the texts.")
        words = self._rows(self.counts).assign(forms=self.forms).fillna({"forms": ""})
        if not self.is_whole:
            is_unreached = words["screened"] & (words["sampled"] == 0)
            words.loc[is_unreached, ["verdict", "reason"]] = "not studied", "the scan was stopped"
            warn(f"The scan was stopped early, after {len(self.results):,} words.")
        return Discovery.of(self.texts, words, self.results, self.counts, **self.tables)


def findings_path(texts: EmbeddedCorpus, words: Sequence[str] = ()) -> Path:
    settings = texts.settings.keywords() | {"words": list(words)}
    settings = {k: v for k, v in settings.items() if k not in _NOT_OF_A_SCAN | READING_OPTIONS}
    corpus = texts.corpus
    tables = [table.to_csv() for table in (corpus.documents, corpus.targets) if table is not None]
    about = texts.index.shards.keys, corpus.language, tables, texts.encoder.key, settings
    return cache.entry("findings", *about, METHOD, lscnb.__version__)


def find_changes(texts: EmbeddedCorpus, words: Sequence[str] = ()) -> Discovery:
    """Study some words, or else all. A finished result is stored."""
    path, targets = findings_path(texts, words), texts.corpus.targets
    if (found := load_findings(path, texts)) is not None:
        return found
    scan = _Scan(texts)
    if words:
        scan.named_words(word_forms(words))
    elif targets is not None:
        scan.named_words(dict.fromkeys(targets["lemma"], ()))
    else:
        scan.vocabulary()
    found = scan.findings()
    if scan.is_whole:
        save_findings(path, found)
    return found


def discover_in(texts: EmbeddedCorpus) -> Discovery:
    """Say what stands in the way of a comparison, and then make it."""
    settings = texts.settings
    if (number := len(texts.index.periods)) < 2:
        by = settings.by
        needed = f"A comparison by {by} needs two groups" if by else "Change needs two periods"
        raise LscnbError(f"{needed}, and the texts have {number}.")
    texts.design.warn_of_few_units()
    if not texts.encoder.model.tells_senses:
        warn(f"{settings.model} was not trained to tell senses apart, so these senses are rough.")
    found = find_changes(texts, settings.words)
    if absent := list(found.words.index[found.words["occurrences"] == 0]):
        warn(f"The texts have no usages of {some(absent, 50)}.", TooFewUsagesWarning)
    return found


def discover(source: Source, **settings: Any) -> Discovery:
    """Find the words that changed in meaning, with the senses that they gained and lost.

    Counts and a small sample of every word choose the words to study. Each of those gets its
    senses, and a test that shuffles the authors asks whether their shares moved.

    Parameters
    ----------
    source
        A corpus (a name, a path or what `read_corpus` returns), or a table of usages.
    periods
        Spans such as ``["1790-1899", "1960-2026"]``, or a length in years. By default the dates
        themselves if there are at most 12, and otherwise up to five round spans.
    words
        Study only these. They are searched for as in `find_usages`.
    by
        A column whose groups, such as parties, are compared in place of periods.
    where
        Only the documents with these values, as in `find_usages`.
    **settings
        Any other setting of docs/params.md, such as ``model``, ``language`` or ``seed``.

    Examples
    --------
    >>> halves = ["1840-1899", "1900-1959"]
    >>> found = discover(corpus, periods=halves, words=["bank", "stock"], model=encoder)
    >>> found.words["verdict"].to_dict()
    {'bank': 'changed', 'stock': 'no evidence'}
    """
    checked = Settings.checked(settings)
    return discover_in(EmbeddedCorpus(open_corpus(source, checked), checked))
