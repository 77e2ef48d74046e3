"""The words that keep a word company."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from lscnb.corpus.usages import language_of
from lscnb.text.languages import has_content
from lscnb.text.lemmas import bare, lemma_of
from lscnb.text.words import word_spans

SPAN = 5  # words on either side


def _sides(text: str, start: int, end: int) -> tuple[list[str], list[str]]:
    spans = word_spans(text)
    return [text[a:b] for a, b in spans if b <= start], [text[a:b] for a, b in spans if a >= end]


def _neighbours(usages: pd.DataFrame) -> Iterator[set[str]]:
    language = language_of(usages)
    spans = usages[["context", "start", "end"]].to_numpy()
    forms = {text[start:end] for text, start, end in spans}
    itself = {lemma_of(form, language) for form in forms} | set(usages["lemma"].map(bare))
    for span in spans:
        left, right = _sides(*span)
        words = (word for word in left[-SPAN:] + right[:SPAN] if has_content(word, language))
        yield {lemma_of(word, language) for word in words} - itself


def collocates(
    usages: pd.DataFrame, counts: pd.DataFrame, by: str = "period", *, least: int = 3
) -> pd.DataFrame:
    """A word's collocates in each period, sense or other group, strongest first.

    The strength is logDice (Rychlý, 2008), within five words on either side. Function words are
    left out, and so are words that are met fewer than `least` times.

    Parameters
    ----------
    usages
        All the occurrences of one word.
    counts
        How often every word occurs in each period.

    Examples
    --------
    >>> usages = lscnb.find_usages(corpus, ["bank"], periods=60, per_period=None, language="en")
    >>> counts = pd.DataFrame({period: {"loan": 90} for period in usages["period"].unique()})
    >>> collocates(usages, counts)[["period", "collocate"]].to_numpy().tolist()
    [['1860-1919', 'loan'], ['1920-1979', 'loan']]
    """
    known = counts.index
    met = Counter(
        (group, word)
        for group, words in zip(usages[by], _neighbours(usages), strict=True)
        for word in words
    )
    rows = [(*key, number) for key, number in met.items() if number >= least and key[1] in known]
    together = pd.DataFrame(rows, columns=[by, "collocate", "together"]).set_index(
        [by, "collocate"]
    )
    sizes = usages[by].value_counts()
    frequencies = (
        counts if by == "period" else pd.DataFrame(dict.fromkeys(sizes.index, counts.sum(axis=1)))
    )
    table = strongest(together["together"], sizes, frequencies).astype({by: usages[by].dtype})
    return table.sort_values(by, kind="stable", ignore_index=True)


def strongest(together: pd.Series, sizes: pd.Series, frequencies: pd.DataFrame) -> pd.DataFrame:
    """By logDice, from how many usages of each group have each collocate.

    `sizes` are the groups' numbers of usages, and `frequencies` is a table of words by groups.
    """
    by = str(together.index.names[0])
    table = together.rename("together").rename_axis([by, "collocate"]).reset_index()
    rows, columns = (
        frequencies.index.get_indexer(table["collocate"]),
        frequencies.columns.get_indexer(table[by]),
    )
    either = sizes.reindex(table[by]).to_numpy() + frequencies.to_numpy()[rows, columns]
    table["logDice"] = 14 + np.log2(2 * table["together"].to_numpy(float) / either)
    return table.sort_values(["logDice", "collocate"], ascending=[False, True], ignore_index=True)


def collocate_changes(usages: pd.DataFrame, counts: pd.DataFrame, most: int = 8) -> pd.DataFrame:
    """The collocates whose logDice rose or fell most from the word's first period to its last.

    Examples
    --------
    >>> usages = lscnb.find_usages(corpus, ["bank"], periods=60, per_period=None, language="en")
    >>> counts = pd.DataFrame({period: {"loan": 90} for period in usages["period"].unique()})
    >>> collocate_changes(usages, counts)[["collocate", "change"]].to_numpy().tolist()
    [['loan', 'rose']]
    """
    first, last = usages["period"].min(), usages["period"].max()
    table = collocates(usages, counts, least=1).astype({"period": str})
    table = table[table["period"].isin([first, last])]
    table = table[table.groupby("collocate")["together"].transform("max") >= 3]
    wide = table.pivot(index="collocate", columns="period", values="logDice")
    wide = wide.reindex(columns=list(dict.fromkeys([first, last])))
    absent = min(0, table["logDice"].min() - 1)  # logDice has no least value
    gain = wide[last].fillna(absent) - wide[first].fillna(absent)
    rose, fell = gain[gain > 0].nlargest(most).index, gain[gain < 0].nsmallest(most).index
    parts = [wide.loc[rose].assign(change="rose"), wide.loc[fell].assign(change="fell")]
    return pd.concat(parts).rename_axis(columns=None).reset_index()
