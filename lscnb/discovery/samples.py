"""The usages on which words are examined, with the counts behind them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import pandas as pd

from lscnb.corpus.concordance import Hit, Matcher, read_hits, usage_table
from lscnb.corpus.documents import Corpus
from lscnb.corpus.sources import writers_of
from lscnb.data.words import tokenise
from lscnb.discovery.sampling import Balanced, lot
from lscnb.progress import progress

REPRINT_REACH = 50  # characters on either side; a usage that has the same is a reprint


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


def _wording(lemma: str, text: str, start: int, end: int) -> int:
    left, right = text[max(0, start - REPRINT_REACH) : start], text[end : end + REPRINT_REACH]
    return hash((lemma, *tokenise(f"{left} 0 {right}")))


def sample_corpus(
    corpus: Corpus,
    words: Mapping[str, list[str]],
    size: int,
    seed: int,
    *,
    is_unfit: Callable[[str, int, int], bool] | None = None,
    pinned: Collection[str] = (),
) -> Sample:
    """Up to `size` usages of each word in each period. A reprint counts at its earliest date."""
    documents = corpus.documents.set_index("id", drop=False)
    period_of, writer_of = documents["period"].to_dict(), writers_of(documents).to_dict()
    rank_of = {document: rank for rank, document in enumerate(documents.index)}
    periods = [p for p in documents["period"].cat.categories if p in period_of.values()]
    matcher = Matcher(words, corpus)
    cells = [(lemma, period) for lemma in matcher.lemmas for period in periods]
    # Twice as many are held as are wanted, since some will prove to be reprints.
    samples: dict[tuple[str, str], Balanced[tuple]] = {cell: Balanced(2 * size) for cell in cells}
    counts: Counter[tuple[str, str]] = Counter()
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    first_printed: dict[int, int] = {}
    kept = []
    paragraphs = progress(read_hits(matcher), desc="Finding usages", unit=" paragraphs")
    for hit in (hit for _, _, hits in paragraphs for hit in hits):
        period, rank = period_of[hit.document], rank_of[hit.document]
        row = hit.row(period)
        context, start, end = row[3:6]
        counts[hit.lemma, period] += 1
        forms[hit.lemma][context[start:end].lower()] += 1
        if hit.id in pinned:
            kept.append(row)
        wording = _wording(hit.lemma, context, start, end)
        is_fit = not (is_unfit and is_unfit(context, start, end))
        if is_fit and rank < first_printed.get(wording, len(rank_of)):
            first_printed[wording] = rank
            item = wording, rank, row
            samples[hit.lemma, period].offer(lot(seed, hit.id), writer_of[hit.document], item)

    def first_printings(sample: Balanced[tuple]) -> list[tuple]:
        return [row for wording, rank, row in sample.items() if first_printed[wording] == rank]

    rows = [row for cell in cells for row in first_printings(samples[cell])[:size]]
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
    writers, printed = writers_of(usages).to_numpy(), set()
    for row in usages["period"].cat.codes.to_numpy().argsort(kind="stable"):
        lemma, period, context, start, end = columns[row]
        counts[lemma, period] += 1
        forms[lemma][context[start:end].lower()] += 1
        if (wording := _wording(lemma, context, start, end)) not in printed:
            printed.add(wording)
            samples[lemma, period].offer(lot(seed, f"{start} {context}"), writers[row], row)
    lemmas, periods = list(usages["lemma"].unique()), list(usages["period"].cat.categories)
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
    for _, _, hits in read_hits(Matcher(words, corpus)):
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
