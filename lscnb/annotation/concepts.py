"""A concept is some senses of several words. Its frequency is the sum of theirs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lscnb.annotation.occurrences import MILLION
from lscnb.annotation.senses import CONCEPT
from lscnb.annotation.word import Word
from lscnb.annotation.workbench import Workbench
from lscnb.senses.shares import counted


@dataclass(frozen=True)
class Member:
    word: Word
    sense: str  # its id

    @property
    def name(self) -> str:
        return self.word.judged.senses.name(self.sense)

    def rates(self) -> pd.DataFrame:
        """Give by period the sense's `usages` in its word's table, and its rate `per million`.

        The rate is its share of the table, times the word's rate without reprints. It is unknown
        where the word occurs, but none of its usages was sorted.
        """
        word, periods = self.word, self.word.texts.index.periods
        hits, table = word.occurrences.hits, word.table().query("is_sampled and not is_reprint")
        originals = hits["period"][~word.texts.index.is_reprint(hits)].map(periods.__getitem__)
        occurrences, drawn, kept = (
            column.astype(str).value_counts().reindex(periods, fill_value=0)
            for column in (originals, table["period"], counted(table)["period"])
        )
        shares = word.shares().astype({"period": str}).set_index("period")
        shares = shares.loc[shares["sense"] == self.sense, ["usages", "share", "low", "high"]]
        shares = shares.reindex(periods, fill_value=0)
        words = word.occurrences.by_period()["words"].clip(lower=1)
        rate = (MILLION * occurrences / words * kept / drawn).where(occurrences > 0, 0)
        rates = shares[["share", "low", "high"]].mul(rate, axis=0)
        return rates.rename(columns={"share": "per million"}).assign(usages=shares["usages"])


def concepts_of(bench: Workbench, word: Word) -> dict[str, list[Member]]:
    """List the members of each concept that has a sense of this word."""
    stored = word.judged.stored
    concepts: dict[str, dict[tuple, Member]] = {
        value["concept"]: {} for value in word.judged.all(CONCEPT).values()
    }
    for key in stored.words(CONCEPT):
        for value in stored.all(key, CONCEPT).values():
            own = bench.word(value["query"]) if value["concept"] in concepts else None
            if own and len(own.occurrences):
                sense = own.judged.senses.final(value["sense"])
                if sense in own.judged.senses.names:  # two that were merged count once
                    concepts[value["concept"]][key, sense] = Member(own, sense)
    return {name: list(members.values()) for name, members in sorted(concepts.items()) if members}


def concept_rates(members: list[Member]) -> tuple[list[pd.DataFrame], pd.Series]:
    """Give each member's rates, and their sum, which is unknown where one of them is."""
    rates = [member.rates() for member in members]
    total = np.sum([table["per million"] for table in rates], axis=0)
    return rates, pd.Series(total, rates[0].index)
