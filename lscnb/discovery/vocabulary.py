"""Which words of a corpus are studied, and under which lemma."""

import functools
from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd

from lscnb.corpus.index import Index
from lscnb.corpus.quality import misreadings, warn_of_quality
from lscnb.text.languages import may_be_name
from lscnb.text.lexicons import is_known
from lscnb.text.spelling import NOUNS_CAPITALISED

NAME_SHARE = 0.8  # of a name's occurrences within sentences have a capital; few nouns come near
FEWEST_SOLID = 5  # occurrences of "meantime" for "mean time" to be a spelling of it, and no slip
SHORTEST_PART = 3  # letters; "a part" and "in deed" are mostly not "apart" and "indeed"
GRAMMAR = "it is a function word or a number"
MISREAD = "it looks like a misreading of another word"
A_NAME = "most of its occurrences have a capital, as in a name"

_COMPOUNDS = """
WITH parts AS (
    SELECT place, sentence, document, before, lower FROM stored_tokens JOIN types USING (type)
    WHERE lower IN (SELECT head FROM splits UNION SELECT tail FROM splits)
)
SELECT a.place, period, lemma, head || b.before || tail AS written
FROM parts a JOIN parts b ON b.place = a.place + 1 AND b.sentence = a.sentence
JOIN splits ON head = a.lower AND tail = b.lower
JOIN ranks ON ranks.document = a.document
WHERE b.before = '-' OR (b.before = ' ' AND may_be_open)
"""


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Get one from `open_vocabulary`."""

    index: Index
    lemma_of: pd.Series  # of each type that is studied
    left_out: pd.Series  # the reason, for every other lemma

    @functools.cached_property
    def counts(self) -> pd.DataFrame:
        """The studied lemmas by period."""
        return self.index.counts_by(self.lemma_of)

    def forms(self) -> pd.Series:
        """Each lemma's written forms with their counts, as text."""
        counts = self.index.type_counts
        counts = counts[counts["type"].isin(self.lemma_of.index)]
        keys = [
            counts["type"].map(by_type) for by_type in (self.lemma_of, self.index.types["lower"])
        ]
        return list_forms(counts["occurrences"].groupby(keys).sum())

    @functools.cached_property
    def compounds(self) -> pd.DataFrame:
        """Where a `lemma` is `written` in two parts, with the `place` of the first."""
        types = self.index.types
        has_content = types.groupby("lower")["has_content"].any().to_dict()
        solid = types[types["occurrences"] >= FEWEST_SOLID].drop_duplicates("lower")
        splits = [
            (word[:n], word[n:], lemma, has_content[word[:n]] and has_content[word[n:]])
            for word, lemma in zip(solid["lower"], solid["lemma"], strict=True)
            for n in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1)
            if word[:n] in has_content and word[n:] in has_content
        ]
        table = pd.DataFrame(splits, columns=["head", "tail", "lemma", "may_be_open"])
        kinds = {"head": str, "tail": str, "lemma": str, "may_be_open": bool}
        return self.index.query(_COMPOUNDS, splits=table.astype(kinds))


def list_forms(counts: pd.Series) -> pd.Series:
    """From counts by lemma and form, to such as "cars 20, car 12" by lemma."""
    listed: dict[str, list[str]] = {}
    for (lemma, form), number in counts.sort_values(ascending=False, kind="stable").items():
        listed.setdefault(lemma, []).append(f"{form} {number}")
    return pd.Series({lemma: ", ".join(entries) for lemma, entries in listed.items()}, dtype=str)


def _is_name(types: pd.DataFrame, language: str | None) -> pd.Series:
    """Mark the names: by their capitals or, where all nouns have those, by the dictionary."""
    if language in NOUNS_CAPITALISED:
        return types["lemma"].map(lambda lemma: lemma[0].isupper() and not is_known(lemma, "de"))
    inside = types["occurrences"] - types["opening"]
    capitals = inside * types["form"].map(lambda form: may_be_name(form, language))
    totals = pd.DataFrame({"capitals": capitals, "all": inside}).groupby(types["lemma"]).sum()
    return types["lemma"].map(totals["capitals"] > NAME_SHARE * totals["all"])


def open_vocabulary(index: Index, also_scan: Collection[str] = ()) -> Vocabulary:
    types, language = index.types, index.corpus.language
    names, function_words = "names" in also_scan, "function-words" in also_scan
    reasons = pd.Series("", types.index)
    if not names:
        reasons[_is_name(types, language).astype(bool)] = A_NAME
    reasons[~(types["has_content"] | (function_words & types["lemma"].str.isalpha()))] = GRAMMAR
    warn_of_quality(index)
    reasons[misreadings(index)] = MISREAD
    lemma_of = types["lemma"][reasons == ""]
    left_out = reasons[~types["lemma"].isin(lemma_of)].groupby(types["lemma"]).first()
    return Vocabulary(index, lemma_of, left_out)
