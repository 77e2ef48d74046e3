"""The index of a corpus: every token as Parquet in the cache, and DuckDB to query it."""

import functools
import glob
import os
import re
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd

from lscnb import cache
from lscnb.corpus.building import DESCRIBED, build_shards, described_file, shard_file
from lscnb.corpus.documents import Corpus
from lscnb.corpus.repeats import find_repeats
from lscnb.corpus.shards import PLACE_BITS, SCHEMAS, first_place
from lscnb.corpus.sources import distinguishing_names
from lscnb.corpus.versions import Versions, versions_of
from lscnb.errors import LscnbError

MEMORY_LIMIT = "1GB"  # a larger query spills to the cache's disk
MOST_THREADS = 4  # each needs its own part of that memory

_CHAPTER = r"^(?i:chapter|chapitre|kapitel|cap[ií]tulo|capitolo|глава)\s+([IVXLC]+|\d+)\b"
_TYPES = """
CREATE TABLE types AS
    SELECT type, sum(occurrences)::BIGINT AS occurrences, sum(opening)::BIGINT AS opening,
        any_value(COLUMNS(* EXCLUDE (type, occurrences, opening)))
    FROM stored_types GROUP BY type;
-- Lemmas that differ only in spelling are counted as the commonest of them.
CREATE OR REPLACE TABLE types AS
    SELECT * REPLACE (first(lemma) OVER spellings AS lemma) FROM types
    WINDOW spellings AS (PARTITION BY lemma_key ORDER BY occurrences DESC, type);
CREATE TABLE keys AS SELECT unnest(keys) AS key, type FROM types;
CREATE TABLE hyphenated AS SELECT DISTINCT head, tail, unnest(keys) AS key FROM stored_hyphenated
"""
_REPEATS = """
CREATE TABLE repeats AS SELECT sentence, family, document, start
FROM stored_sentences JOIN read_parquet(?, hive_partitioning = false) USING (sentence)
"""
_KNOWN_WORDS = """
SELECT document, count(is_known) AS judged, count(*) FILTER (is_known) AS known
FROM stored_tokens JOIN types USING (type) GROUP BY document
"""
_VIEWS = """
CREATE TEMP VIEW reprints AS
    SELECT sentence FROM repeats JOIN ranks USING (document)
    QUALIFY row_number() OVER (PARTITION BY family ORDER BY rank, start) > 1;
CREATE TEMP VIEW sentences AS
    SELECT sentence, document, start, text, sentence IN (FROM reprints) AS is_reprint
    FROM stored_sentences SEMI JOIN ranks USING (document);
CREATE TEMP VIEW tokens AS
    SELECT place, document, sentence, start, form, lemma
    FROM stored_tokens SEMI JOIN ranks USING (document) JOIN types USING (type);
"""
_NAMES_A_VIEW = re.compile(r"\b(reprints|sentences|tokens)\b", re.IGNORECASE)


def _fetch(cursor: duckdb.DuckDBPyConnection, sql: str, parameters: Any = None) -> pd.DataFrame:
    """Run a query, which Ctrl-C stops with a KeyboardInterrupt.

    In the main thread, DuckDB would raise a RuntimeError in its place, and go on working.
    """
    if threading.current_thread() is not threading.main_thread():
        return cursor.execute(sql, parameters).df()
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(_fetch, cursor, sql, parameters)
        try:
            while wait([answer], 0.1).not_done:  # on Windows, Ctrl-C cannot end an endless wait
                pass
        finally:
            while not answer.done():
                cursor.interrupt()
                wait([answer], 0.1)
    return answer.result()


def _fetch_with(
    cursor: duckdb.DuckDBPyConnection, sql: str, **tables: pd.DataFrame
) -> pd.DataFrame:
    for name, table in tables.items():
        cursor.register(name, table)
    return _fetch(cursor, sql)


class Shards:
    """The stored part of an index. It serves every choice of documents, periods and metadata."""

    def __init__(self, corpus: Corpus, versions: Versions) -> None:
        self.keys = build_shards(corpus, versions)
        self.stamps = self._stamps()
        self.read_order = {id: number for number, id in enumerate(versions)}
        self.database = duckdb.connect(
            config={
                "memory_limit": MEMORY_LIMIT,
                "threads": min(MOST_THREADS, os.cpu_count() or 1),
                "temp_directory": str(cache.scratch_folder()),
                "autoinstall_known_extensions": False,
                "preserve_insertion_order": False,
            }
        )
        self.database.execute("SET GLOBAL parquet_metadata_cache = true")
        # Its guesses of sizes are far off here. So each join holds its right side in memory.
        self.database.execute("SET disabled_optimizers = 'join_order, build_side_probe_side'")
        for table in SCHEMAS:
            files = self.files(table)
            if table in DESCRIBED:
                paths = (described_file(key, table, corpus.language) for key in self.keys)
                files = self.described = [glob.escape(str(path)) for path in paths]
            stored = self.database.read_parquet(files, hive_partitioning=False)
            stored.create_view(f"stored_{table}")
        _fetch(self.database, _TYPES)
        _fetch(self.database, _REPEATS, [glob.escape(str(self._repeats_file(corpus.language)))])

    def _repeats_file(self, language: str | None) -> Path:
        def write(path: Path) -> None:
            with self.database.cursor() as cursor:
                cursor.execute("SET enable_progress_bar = false")
                find_repeats(functools.partial(_fetch_with, cursor), language).to_parquet(path)

        return cache.cached_file("index/repeats", cache.content_key(self.keys, language), write)

    def files(self, table: str, holding: Iterable[int] | None = None) -> list[str]:
        """All the files of a table, or those that hold these places or sentences."""
        wanted = holding is not None and set(np.unique(np.asarray(holding) >> PLACE_BITS))
        keys = [k for k in self.keys if not wanted or first_place(k) >> PLACE_BITS in wanted]
        return [glob.escape(str(shard_file(key, table))) for key in keys]

    @functools.cached_property
    def known_words(self) -> pd.DataFrame:
        """For each document, the words that the lexicon has `judged`, and the `known` ones."""

        def count() -> dict[str, np.ndarray]:
            with self.database.cursor() as cursor:
                cursor.execute("SET enable_progress_bar = false")
                return {"table": cache.pack_table(_fetch(cursor, _KNOWN_WORDS))}

        stored = cache.cached_arrays(cache.entry("index", "known words", self.described), count)
        return cache.unpack_table(stored["table"]).set_index("document")

    @functools.cached_property
    def headings(self) -> pd.DataFrame:
        with self.database.cursor() as cursor:
            return _fetch(
                cursor,
                """SELECT document, start, regexp_extract(text, $1, 1) AS chapter
                FROM stored_sentences
                WHERE opens_paragraph AND words < 15 AND regexp_matches(text, $1) ORDER BY start""",
                [_CHAPTER],
            )

    def _stamps(self) -> list[tuple[int, int]]:
        files = (shard_file(key, table).stat() for key in self.keys for table in SCHEMAS)
        return [(file.st_size, file.st_mtime_ns) for file in files]

    def is_unchanged(self) -> bool:
        try:
            return self._stamps() == self.stamps
        except OSError:
            return False


class Index:
    """A corpus's tokens, as its documents and periods now are. Get one from `open_index`.

    A document's *rank* is its row in `corpus.documents`, which are in the order of time.
    """

    def __init__(self, corpus: Corpus, shards: Shards) -> None:
        self.corpus, self.shards, self.documents = corpus, shards, corpus.documents
        self.periods = list(self.documents["period"].cat.remove_unused_categories().cat.categories)
        self.ranks = pd.DataFrame(
            {
                "document": self.documents["id"].to_numpy(),
                "rank": np.arange(len(self.documents)),
                "period": pd.Categorical(self.documents["period"].astype(str), self.periods).codes,
            }
        )

    def query(self, sql: str, parameters: Any = None, **tables: pd.DataFrame) -> pd.DataFrame:
        """Run SQL on the stored tables, `types`, `ranks` and any `tables`. Threads may share it."""
        if not self.shards.is_unchanged():  # the cache was cleared
            self.shards = open_index(self.corpus).shards
        with self.shards.database.cursor() as cursor:
            cursor.execute("SET enable_progress_bar = false")
            for name, table in {"ranks": self.ranks, **tables}.items():
                cursor.register(name, table)
            if _NAMES_A_VIEW.search(sql):  # making them takes longer than most queries
                _fetch(cursor, _VIEWS)
            return _fetch(cursor, sql, parameters)

    def sql(self, sql: str, parameters: Sequence[object] | None = None) -> pd.DataFrame:
        """Query the tables `documents`, `sentences` and `tokens`. Each ? takes a parameter."""
        documents = self.documents.astype({"period": str})
        try:
            return self.query(sql, parameters, documents=documents)
        except duckdb.Error as error:
            raise LscnbError(f"The query failed: {error}") from error

    @property
    def fingerprint(self) -> str:
        """The corpus's own, which is stored since it takes a reading of all the texts."""
        dates = self.documents[["id", "date"]].to_numpy().tolist()
        path = cache.entry("index", "fingerprint", self.shards.keys, dates)
        return cache.cached_json(path, lambda: self.corpus.fingerprint)

    @functools.cached_property
    def sizes(self) -> pd.Series:
        """The number of words in each document, by rank."""
        sizes = self.query(
            "SELECT rank, sum(words) AS words FROM stored_sentences JOIN ranks USING (document) "
            "GROUP BY rank"
        )
        return sizes.set_index("rank")["words"].reindex(self.ranks["rank"]).fillna(0).astype(int)

    @property
    def tokens(self) -> pd.Series:
        """The number of words in each period."""
        return self.sizes.groupby(self.ranks["period"].to_numpy()).sum().set_axis(self.periods)

    @functools.cached_property
    def type_counts(self) -> pd.DataFrame:
        """The `occurrences` of each `type` in each `period`, which is a number here."""
        return self.query(
            "SELECT type, period, count(*) AS occurrences "
            "FROM stored_tokens JOIN ranks USING (document) GROUP BY ALL"
        )

    @functools.cached_property
    def types(self) -> pd.DataFrame:
        return self.query("SELECT * EXCLUDE (keys) FROM types ORDER BY type").set_index("type")

    @functools.cached_property
    def letters(self) -> set[str]:
        """The characters of the corpus's words, in lower case."""
        sql = "SELECT DISTINCT unnest(string_split(lower, '')) AS letter FROM types"
        return set(self.query(sql)["letter"])

    def counts_by(self, lemma_of: pd.Series) -> pd.DataFrame:
        """Lemmas by periods, given the lemma of each type that should count."""
        counts = self.type_counts.assign(lemma=self.type_counts["type"].map(lemma_of))
        table = counts.groupby(["lemma", "period"])["occurrences"].sum().unstack(fill_value=0)
        table = table.reindex(columns=range(len(self.periods)), fill_value=0)
        return table.set_axis(self.periods, axis=1)

    @functools.cached_property
    def counts(self) -> pd.DataFrame:
        """How often every lemma occurs in each period."""
        return self.counts_by(self.types["lemma"])

    def sentences(self, numbers: pd.Series) -> pd.DataFrame:
        """Fetch these sentences, in their order."""
        found = self.query(
            "SELECT * FROM read_parquet(?, hive_partitioning = false) "
            "SEMI JOIN wanted USING (sentence)",
            [self.shards.files("sentences", numbers)],
            wanted=pd.DataFrame({"sentence": numbers.unique().astype(np.int64)}),
        )
        return found.set_index("sentence").reindex(numbers).set_axis(numbers.index)

    def is_reprint(self, hits: pd.DataFrame) -> pd.Series:
        """Mark the hits that repeat an earlier one's sentence. They must be in order of time."""
        repeats = self.query(
            "SELECT sentence, family FROM repeats SEMI JOIN hits USING (sentence)",
            hits=hits[["sentence"]],
        )
        is_repeated = hits["sentence"].isin(repeats["sentence"])
        keys = hits[is_repeated][["lemma", "sentence"]]
        families = keys["sentence"].map(repeats.set_index("sentence")["family"])
        is_later = keys["sentence"] != keys.groupby(["lemma", families])["sentence"].transform(
            "first"
        )
        return is_later.reindex(hits.index, fill_value=False)

    @functools.cached_property
    def text_names(self) -> pd.Series:
        """The names of the documents that author, title and date alone would not tell apart."""
        return distinguishing_names(self.documents)

    def chapters(self, hits: pd.DataFrame) -> pd.Series:
        """Give the number of the chapter that each hit is in, where its text has headings."""
        places = hits[["rank", "start"]].astype(int).reset_index(names="hit").sort_values("start")
        headings = self.shards.headings.astype(str).merge(self.ranks.astype({"document": str}))
        headings = headings.astype({"rank": int, "start": int})
        found = pd.merge_asof(places, headings, on="start", by="rank")
        return found.set_index("hit")["chapter"].reindex(hits.index).fillna("")

    def around(self, document: str, start: int, end: int, reach: int) -> tuple[str, int, int]:
        """Whole sentences within `reach` characters of a span of a document, and the span there."""
        sentences = self.query(
            "SELECT start, opens_paragraph, text FROM stored_sentences "
            "WHERE document = ? AND start < ? AND start + length(text) > ? ORDER BY start",
            [document, int(end + reach), int(start - reach)],
        )
        if sentences.empty:
            raise LscnbError(f"{self.corpus.name} has no text at {document}:{start}.")
        first, text = sentences["start"].iloc[0], ""
        for offset, opens_paragraph, sentence in sentences.to_numpy():
            text = text.ljust(offset - first, "\n" if opens_paragraph else " ") + sentence
        return text, int(start - first), int(end - first)


_opening = threading.Lock()
_recent: dict[str, Shards] = {}  # only the last, since each holds a database


def open_index(corpus: Corpus) -> Index:
    """The index of a corpus. What the cache lacks of it is built first.

    Examples
    --------
    >>> index = open_index(corpus)
    >>> index.sql("SELECT count(*) AS n FROM tokens WHERE lemma = ?", ["bank"])["n"].item()
    288
    """
    with _opening:
        versions = versions_of(corpus)
        key = cache.content_key([*versions.items()], corpus.language, str(cache.folder()))
        if key not in _recent or not _recent[key].is_unchanged():
            _recent.clear()
            _recent[key] = Shards(corpus, versions)
        return Index(corpus, _recent[key])
