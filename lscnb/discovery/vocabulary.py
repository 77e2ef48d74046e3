"""Which words of a corpus are studied, and under which lemma."""

import functools
from dataclasses import dataclass, replace

import pandas as pd

from lscnb.corpus.index import Index
from lscnb.data.languages import chinese_script, may_be_name
from lscnb.data.lemmas import NOUNS_CAPITALISED, is_known
from lscnb.embedding.word_classes import ADJECTIVE, NOUN, VERB

NAME_SHARE = 0.8  # of a name's occurrences within sentences have a capital; few nouns come near
FEWEST_SOLID = 5  # occurrences of "meantime" for "mean time" to be a spelling of it, and no slip
SHORTEST_PART = 3  # letters; "a part" and "in deed" are mostly not "apart" and "indeed"
FEWEST_CLASSED, MOSTLY = 4, 0.8  # usages of a form, and the share of one class that settles it

GRAMMAR = "it is a function word or a number"
A_NAME = "it is a name"
RARER_SCRIPT = "it is in the rarer of the texts' two scripts"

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
    names: bool  # whether they are studied

    @functools.cached_property
    def counts(self) -> pd.DataFrame:
        """The studied lemmas by period."""
        return self.index.counts_by(self.lemma_of)

    def forms(self) -> pd.Series:
        """Each lemma's written forms with their counts, as text."""
        counts = self.index.type_counts
        counts = counts[counts["type"].isin(self.lemma_of.index)]
        keys = [counts["type"].map(own) for own in (self.lemma_of, self.index.types["lower"])]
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

    def parted_by_class(self, read: pd.DataFrame) -> "Vocabulary":
        """A noun or adjective that the dictionary files under a verb becomes a word of its own.

        `read` has each read token's `type` and `word_class`. French "secondes" leaves "seconder".
        """
        lower = self.index.types["lower"]
        classes = pd.crosstab(read["type"].map(lower), read["word_class"])
        is_settled = classes.max(axis=1) >= MOSTLY * classes.sum(axis=1)
        class_of = classes.idxmax(axis=1)[is_settled].to_dict() if len(classes) else {}
        common = set(classes.index[classes.sum(axis=1) >= FEWEST_CLASSED])

        def lemma(form: str, filed_under: str) -> str:
            own = class_of.get(form)
            if class_of.get(filed_under) != VERB or own not in (NOUN, ADJECTIVE):
                return filed_under
            stems = (stem for stem in (form[:-2], form[:-1], form) if stem in common)
            return next((stem for stem in stems if class_of.get(stem) == own), filed_under)

        pairs = zip(lower[self.lemma_of.index], self.lemma_of, strict=True)
        parted = replace(self, lemma_of=pd.Series([lemma(*p) for p in pairs], self.lemma_of.index))
        parted.__dict__["compounds"] = self.compounds
        return parted


def list_forms(counts: pd.Series) -> pd.Series:
    """From counts by lemma and form, to such as "cars 20, car 12" by lemma."""
    listed: dict[str, list[str]] = {}
    for (lemma, form), number in counts.sort_values(ascending=False, kind="stable").items():
        listed.setdefault(lemma, []).append(f"{form} {number}")
    return pd.Series({lemma: ", ".join(own) for lemma, own in listed.items()}, dtype=str)


def _is_name(types: pd.DataFrame, language: str | None) -> pd.Series:
    """Where all nouns have capitals, a name is a noun that the dictionary lacks."""
    if language in NOUNS_CAPITALISED:
        return types["lemma"].map(lambda own: own[0].isupper() and not is_known(own, "de"))
    inside = types["occurrences"] - types["opening"]
    capitals = inside * types["form"].map(lambda form: may_be_name(form, language))
    totals = pd.DataFrame({"capitals": capitals, "all": inside}).groupby(types["lemma"]).sum()
    return types["lemma"].map(totals["capitals"] > NAME_SHARE * totals["all"])


def _is_in_rarer_script(types: pd.DataFrame) -> pd.Series:
    """Chinese words of the script that fewer texts use would seem to be new or vanished."""
    scripts = types["form"].map(chinese_script)
    sizes = types["occurrences"].groupby(scripts).sum()
    return scripts == (sizes.idxmin() if len(sizes) > 1 else "")


def open_vocabulary(
    index: Index, *, names: bool = False, function_words: bool = False
) -> Vocabulary:
    types, language = index.types, index.corpus.language
    reasons = pd.Series("", types.index)
    if not names:
        reasons[_is_name(types, language).astype(bool)] = A_NAME
    if language == "zh":
        reasons[_is_in_rarer_script(types)] = RARER_SCRIPT
    reasons[~(types["has_content"] | (function_words & types["lemma"].str.isalpha()))] = GRAMMAR
    lemma_of = types["lemma"][reasons == ""]
    left_out = reasons[~types["lemma"].isin(lemma_of)].groupby(types["lemma"]).first()
    return Vocabulary(index, lemma_of, left_out, names)
