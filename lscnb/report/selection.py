"""What a report of a discovery has room for, so that it stays small enough to send and to open."""

import pandas as pd

from lscnb.corpus.sources import find_column
from lscnb.discovery.findings import Discovery

MOST_CARDS = 450  # at about 7 kB each
ROOM_FOR_USAGES = 3_000_000  # characters
ROW_MARKUP = 190  # characters of a row besides its sentence
FAVOUR = 4  # the words whose cards are open get this many times the usages of the others


def carded_words(found: Discovery, open_cards: int) -> list[str]:
    """The first words that have senses, and then the other listed ones."""
    first = found.words.index[found.words["sampled"] > 0][:open_cards]
    return list(dict.fromkeys([*first, *found.listed.index]))[: max(MOST_CARDS, open_cards)]


def usages_to_show(found: Discovery, words: list[str], open_cards: int) -> pd.DataFrame:
    """As many usages of each sense in each period as there is room for, and at least one."""
    usages = found.usages[found.usages["lemma"].isin(words)].sample(frac=1, random_state=0)
    turns = usages.groupby(["lemma", "sense", "period"], observed=True).cumcount()
    turns = turns.where(~usages["lemma"].isin(words[:open_cards]), turns / FAVOUR).sort_values(
        kind="stable"
    )
    sizes = usages["context"].str.len()[turns.index] + ROW_MARKUP
    shown = usages.loc[turns.index[(sizes.cumsum() <= ROOM_FOR_USAGES) | (turns == 0)]].sort_index()
    sources = [find_column(shown, *names) for names in (["date"], ["year"], ["author"], ["title"])]
    if not (sources[2] or sources[3]):
        sources.append(find_column(shown, "document"))
    if (
        sources[0]
        and sources[1]
        and shown[sources[0]].astype(str).equals(shown[sources[1]].astype(str))
    ):
        sources[0] = None
    columns = ["lemma", "sense", "period", *filter(None, sources), "context", "start", "end"]
    return shown.assign(sense=shown["name"])[columns]
