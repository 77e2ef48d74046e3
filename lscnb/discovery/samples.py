"""The usages on which words are examined, with the counts behind them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import pandas as pd

from lscnb.data.concordance import Hit, Matcher, read_hits, usage_table
from lscnb.data.corpus import Corpus
from lscnb.discovery.sampling import Balanced, is_for_scanning, lot
from lscnb.discovery.texts import writers_of
from lscnb.progress import progress


@dataclass(frozen=True, eq=False)
class Sample:
    """`counts`, by word and period, and `forms` cover all occurrences, sampled or not."""

    usages: pd.DataFrame
    counts: pd.DataFrame
    forms: dict[str, Counter[str]]
    pinned: pd.DataFrame  # the usages whose ids were asked for


def _count_table(counts: Counter, lemmas: list[str], periods: list[str]) -> pd.DataFrame:
    rows = [[counts[lemma, period] for period in periods] for lemma in lemmas]
    return pd.DataFrame(rows, pd.Index(lemmas, name="lemma"), periods)


def _was_scanned(hit: Hit, seed: int) -> bool:
    start, end = hit.passage.sentence_at(hit.start)
    return is_for_scanning(lot(seed, hit.passage.text[start:end]))


def sample_corpus(
    corpus: Corpus,
    words: Mapping[str, list[str]],
    size: int,
    seed: int,
    *,
    fresh: bool = False,
    pinned: Collection[str] = (),
) -> Sample:
    """Up to `size` usages of each word in each period. `fresh` avoids what a scan may have read."""
    documents = corpus.documents.set_index("id", drop=False)
    period_of, writer_of = documents["period"].to_dict(), writers_of(documents).to_dict()
    periods = [p for p in documents["period"].cat.categories if p in period_of.values()]
    matcher = Matcher(words, corpus.language)
    cells = [(lemma, period) for lemma in matcher.lemmas for period in periods]
    samples: dict[tuple[str, str], Balanced[tuple]] = {cell: Balanced(size) for cell in cells}
    counts: Counter[tuple[str, str]] = Counter()
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    kept = []
    paragraphs = progress(read_hits(corpus, matcher), desc="Finding usages", unit=" paragraphs")
    for hit in (hit for _, _, hits in paragraphs for hit in hits):
        period = period_of[hit.document]
        counts[hit.lemma, period] += 1
        forms[hit.lemma][hit.passage.text[hit.start : hit.end].lower()] += 1
        if hit.id in pinned:
            kept.append(hit.row(period))
        if not (fresh and _was_scanned(hit, seed)):
            sample = samples[hit.lemma, period]
            sample.offer(lot(seed, hit.id), writer_of[hit.document], hit.row(period))
    rows = [row for cell in cells for row in samples[cell].items()]
    return Sample(
        usage_table(rows, corpus, corpus.language),
        _count_table(counts, matcher.lemmas, periods),
        forms,
        usage_table(kept, corpus, corpus.language),
    )


def sample_table(
    usages: pd.DataFrame, size: int, seed: int, *, pinned: Collection[str] = ()
) -> Sample:
    """The same from a table of usages. The order of its rows makes no difference."""
    samples: dict[tuple[str, str], Balanced[int]] = defaultdict(lambda: Balanced(size))
    counts: Counter[tuple[str, str]] = Counter()
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    columns = usages[["lemma", "period", "context", "start", "end"]].to_numpy()
    for row, (usage, writer) in enumerate(zip(columns, writers_of(usages), strict=True)):
        lemma, period, context, start, end = usage
        counts[lemma, period] += 1
        forms[lemma][context[start:end].lower()] += 1
        samples[lemma, period].offer(lot(seed, f"{start} {context}"), writer, row)
    lemmas, periods = list(forms), list(usages["period"].cat.categories)
    rows = [row for lemma in lemmas for period in periods for row in samples[lemma, period].items()]
    return Sample(
        usages.iloc[rows].reset_index(drop=True),
        _count_table(counts, lemmas, periods),
        forms,
        usages[usages["id"].isin(pinned)],
    )


def outermost_usages(corpus: Corpus, words: Mapping[str, list[str]]) -> dict[str, pd.DataFrame]:
    """The "first" and the "last" usage of each word, by the documents' order in time."""
    documents = corpus.documents.set_index("id")
    rank_of = {document: rank for rank, document in enumerate(documents.index)}
    first: dict[str, Hit] = {}
    last: dict[str, Hit] = {}
    for _, _, hits in read_hits(corpus, Matcher(words, corpus.language)):
        for hit in hits:
            if rank_of[hit.document] < rank_of[first.setdefault(hit.lemma, hit).document]:
                first[hit.lemma] = hit
            if rank_of[hit.document] >= rank_of[last.setdefault(hit.lemma, hit).document]:
                last[hit.lemma] = hit
    return {
        end: usage_table(
            [hit.row(documents["period"][hit.document]) for hit in hits.values()],
            corpus,
            corpus.language,
        )
        for end, hits in (("first", first), ("last", last))
    }
