"""Control words: ordinary words of the same periods, against which a word's change is judged."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from lscnb.corpus.documents import Corpus
from lscnb.data.patterns import WORD
from lscnb.data.words import bare, lemmatise, sentences, tokenise

FUNCTION_WORDS = 100  # the commonest words, which are like no word that anybody studies
CONTEXTS_PER_PERIOD = 5000


def _content_words(counts: pd.DataFrame, excluded: Collection[str]) -> pd.DataFrame:
    """Rows of a table of counts by word and period, commonest first."""
    counts = counts.loc[
        counts.sum(axis=1).sort_index().sort_values(ascending=False, kind="stable").index
    ]
    counts = counts.iloc[min(FUNCTION_WORDS, len(counts) // 10) :]
    barred = {part for word in excluded for part in tokenise(bare(word))}
    wanted = [
        w.isalpha() and w not in barred and (len(w) > 2 or not w.isascii()) for w in counts.index
    ]
    return counts[wanted]


def vocabulary(corpus: Corpus) -> tuple[pd.DataFrame, pd.Series]:
    """Each lemma's count per period, and whether it is likely a name.

    A name is capitalised in mid-sentence more often than not. In German so is every noun, and
    there nothing is flagged.
    """
    period_of = dict(zip(corpus.documents["id"], corpus.documents["period"], strict=True))
    counts: dict[str, Counter[str]] = {period: Counter() for period in period_of.values()}
    within: Counter[str] = Counter()
    for id, paragraph in corpus.paragraphs():
        counts[period_of[id]].update(tokenise(paragraph))
        for sentence in sentences(paragraph):
            within.update(WORD.findall(sentence)[1:])

    def lemma(word: str) -> str:
        return lemmatise(word.lower(), corpus.language or "")

    table = pd.DataFrame(counts).fillna(0).astype(int).groupby(lemma).sum()
    lead = pd.Series({word: n if word[0].isupper() else -n for word, n in within.items()})
    is_name = (lead.groupby(lemma).sum() > 0) & (corpus.language != "de")
    return table, is_name.reindex(table.index, fill_value=False)


def control_words(
    counts: pd.DataFrame,
    frequencies: Sequence[float],
    excluded: Collection[str],
    number: int,
    least: int,
) -> list[str]:
    """Words with `least` usages in every period, taken in turn as the nearest to each frequency."""
    totals = np.log(
        _content_words(counts, excluded).loc[lambda t: t.min(axis=1) >= least].sum(axis=1)
    )
    chosen = []
    for turn in range(min(number, len(totals))):
        chosen.append(
            (totals - np.log(max(1, frequencies[turn % len(frequencies)]))).abs().idxmin()
        )
        totals = totals.drop(chosen[-1])
    return chosen


def controls_from_contexts(
    usages: pd.DataFrame, number: int, least: int, seed: int = 0
) -> pd.DataFrame:
    """Usages of control words within other usages' contexts, for when there is no corpus.

    They have about twice the usages needed. Commoner words would mostly be function words, which
    drift far less than any target.
    """
    shuffled = usages.drop_duplicates("context").sample(frac=1, random_state=seed)
    hosts = (
        shuffled.groupby("period", observed=True).head(CONTEXTS_PER_PERIOD).reset_index(drop=True)
    )
    found = pd.DataFrame(
        [
            (row, word[0].lower(), *word.span())
            for row, (text, start, end) in enumerate(hosts[["context", "start", "end"]].to_numpy())
            for word in WORD.finditer(text)
            if word.end() <= start or word.start() >= end
        ],
        columns=["host", "lemma", "start", "end"],
    ).drop_duplicates(["host", "lemma"])
    found = found.join(hosts.drop(columns=["lemma", "start", "end"]), on="host")
    counts = found.groupby(["lemma", "period"], observed=True).size().unstack(fill_value=0)
    typical = int(usages.groupby(["lemma", "period"], observed=True).size().median())
    targets = [t[s:e] for t, s, e in usages[["context", "start", "end"]].to_numpy()]
    excluded = {*usages["lemma"], *targets}
    words = control_words(counts, [2 * least * counts.shape[1]], excluded, number, least)
    controls = (
        found[found["lemma"].isin(words)].groupby(["lemma", "period"], observed=True).head(typical)
    )
    return controls.assign(id="control-" + controls["host"].astype(str))[
        usages.columns
    ].reset_index(drop=True)
