"""The quality of each period's text: what the lexicon knows, what repeats, what was taken out."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from lscnb.corpus.index import Index
from lscnb.corpus.sources import whole_id
from lscnb.errors import warn
from lscnb.text.dates import parse_when

MOST_PARTS = 5  # of a corpus, that are compared
LEAST_GAP = 0.05  # between shares of known words; sound texts of 80 years differ by 0.01 to 0.02
LEAST_Z = 4
MODELS = 20_000  # the commonest known words, of which an unknown one may be a misreading
SHARES = ["known words", "repeats"]


class Gap(NamedTuple):
    """The periods whose words the lexicon knows least and best, and those shares."""

    poor: list[str]
    good: list[str]
    low: float
    high: float

    def __str__(self) -> str:
        poor, good = (" to ".join(dict.fromkeys([p[0], p[-1]])) for p in (self.poor, self.good))
        return (
            f"The lexicon knows {self.low:.0%} of the words of {poor}, and {self.high:.0%} of "
            f"those of {good}. Poor OCR or old spelling can pass for a change, and a search misses "
            "the words that were misread. The lists of words leave out likely misreadings."
        )


def _known_words(index: Index) -> pd.DataFrame:
    counts = index.shards.known_words.reindex(index.ranks["document"], fill_value=0)
    return counts.groupby(index.ranks["period"].to_numpy()).sum().set_axis(index.periods)


def _taken_out(index: Index) -> pd.DataFrame:
    """Count words by period and kind. A text that was set aside goes by its date."""
    documents = index.documents.assign(id=index.documents["id"].map(whole_id))
    table = pd.DataFrame(index.corpus.taken_out, columns=["id", "date", "kind", "words"])
    by_id = documents.drop_duplicates("id").set_index("id")["period"].astype(str)
    spans = {period: span for period in index.periods if (span := parse_when(period))}

    def period_of(date: str) -> str | None:
        when = parse_when(date)
        holding = (period for period, span in spans.items() if when and span.holds(when))
        return date if date in spans else next(holding, None)

    aside = table["date"][table["id"] == ""]
    periods = table["id"].map(by_id).astype(object)
    periods[aside.index] = aside.map({date: period_of(date) for date in aside.unique()})
    counts = table.groupby([periods, "kind"])["words"].sum().unstack(fill_value=0)
    return counts.reindex(index.periods, fill_value=0).add_prefix("out: ")


def text_quality(index: Index) -> pd.DataFrame:
    """Give each period's size, two shares of its words, and the words of each kind taken out."""
    repeated = index.query(
        """SELECT period, sum(words) AS words FROM stored_sentences
        SEMI JOIN reprints USING (sentence) JOIN ranks USING (document) GROUP BY period"""
    )
    repeated = repeated.set_index("period")["words"].reindex(range(len(index.periods))).fillna(0)
    known = _known_words(index)
    table = pd.DataFrame(
        {
            "documents": np.bincount(index.ranks["period"]),
            "words": index.tokens,
            "known words": known["known"] / known["judged"],
            "repeats": repeated.to_numpy() / index.tokens.clip(lower=1),
        }
    )
    return table.join(_taken_out(index)).rename_axis("period").reset_index()


def shown_quality(index: Index) -> pd.DataFrame:
    """Give `text_quality` with its shares as percentages, for a reader."""
    table = text_quality(index)
    shares = table[SHARES].map(lambda share: "n/a" if np.isnan(share) else f"{share:.1%}")
    return table.assign(**shares)


def find_gap(index: Index) -> Gap | None:
    """Compare the periods. Many are first joined into a few parts of about equal size."""
    known = _known_words(index).query("judged > 0")
    parts = np.arange(len(known))
    if len(known) > MOST_PARTS:
        middles = known["judged"].cumsum() - known["judged"] / 2
        parts = (MOST_PARTS * middles // known["judged"].sum()).to_numpy()
    counts = known.groupby(parts).sum()
    if len(counts) < 2:
        return None
    shares, mean = counts["known"] / counts["judged"], known["known"].sum() / known["judged"].sum()
    errors = np.sqrt(mean * (1 - mean) / counts["judged"])
    # A tiny period's share is uncertain, and should not hide a gap between large ones.
    poor, good = (shares + 2 * errors).idxmin(), (shares - 2 * errors).idxmax()
    gap = shares[good] - shares[poor]
    if gap < max(LEAST_GAP, LEAST_Z * np.hypot(errors[poor], errors[good])):
        return None
    periods = (list(known.index[parts == part]) for part in (poor, good))
    return Gap(next(periods), next(periods), shares[poor], shares[good])


def warn_of_quality(index: Index) -> None:
    if gap := find_gap(index):
        warn(f"{index.corpus.name}: {gap}")


def quality_notes(index: Index) -> Iterator[str]:
    """Yield the sentences that explain the table of `shown_quality`."""
    yield (
        "Known words are those that the lexicon has, apart from names and numbers. Repeats are the "
        "words of sentences that stood earlier, exactly or nearly; senses count them once."
    )
    if index.corpus.taken_out:
        yield "A column headed “out” counts words that were taken out, as not the authors' own."
    if gap := find_gap(index):
        yield str(gap)


def misreadings(index: Index) -> pd.Index:
    """Give the types that are probably misread, if the periods differ in how well they were read.

    Such a type is not in the lexicon, is commoner where the text is poor than where it is good, and
    is a letter or two from a word that the lexicon has.
    """
    types = index.types
    if not (gap := find_gap(index)):
        return types.index[:0]
    known, sizes = _known_words(index), index.tokens
    is_poor = (known["known"] / known["judged"] < (gap.low + gap.high) / 2).to_numpy()
    is_in_lexicon = types["is_known"].astype("boolean")
    # A capital may open a sentence, so the same word in lower case speaks for it.
    is_in_lexicon = is_in_lexicon.groupby(types["lower"]).transform("max")
    counts = index.counts_by(types["lower"][~is_in_lexicon.fillna(True)])
    poor, good = (
        counts.loc[:, side].sum(axis=1) / sizes[side].sum() for side in (is_poor, ~is_poor)
    )
    suspects = counts.index[(poor > good) & (counts.sum(axis=1) > 1)]
    models = types[is_in_lexicon.fillna(False)].nlargest(MODELS, "occurrences")["lower"].unique()
    misread: list[str] = []
    for first in range(0, len(suspects), 2000):  # which bounds the memory
        some = suspects[first : first + 2000]
        distances = cdist(some, models, scorer=Levenshtein.distance, score_cutoff=2, dtype=np.uint8)
        misread += list(some[(distances <= 2).any(axis=1)])
    return types.index[types["lower"].isin(misread)]
