"""A table of usages becomes a small corpus, with one document for each row."""

from collections.abc import Collection, Iterator

import pandas as pd

from lscnb.corpus.documents import Corpus, Excerpt, dated
from lscnb.corpus.sources import documents_of, find_column
from lscnb.corpus.usages import COLUMNS, language_of
from lscnb.text.periods import periods_of


def as_corpus(usages: pd.DataFrame, name: str) -> Corpus:
    """Make a corpus in which a search for one of the table's words finds its marked usages."""
    period = pd.Categorical(usages["period"].astype(str), periods_of(usages), ordered=True)
    usages = usages.assign(period=period).astype({"lemma": str, "id": str})
    usages = usages.sort_values(["period", "lemma", "id"], kind="stable", ignore_index=True)
    ids = usages["lemma"] + " " + usages["id"]
    ids += ids.groupby(ids).cumcount().map(lambda repeat: f"#{repeat}" if repeat else "")

    labels = usages["period"].astype(str)
    column = find_column(usages, "date", "year")
    dates = usages[column].astype(object).fillna("").astype(str) if column else labels
    dates = dates.where(dates != "", labels)
    documents = dated(pd.DataFrame({"id": ids, "date": dates}), day_first=True)
    documents = documents.assign(period=usages["period"], document=documents_of(usages))
    stated = [name for name in ("sense", "word_class") if name in usages]
    metadata = usages.drop(columns=[*COLUMNS, *documents, *stated, "language"], errors="ignore")
    texts = dict(zip(ids, map(Excerpt, usages["context"]), strict=True))

    def read(wanted: Collection[str]) -> Iterator[tuple[str, str]]:
        return ((id, text) for id, text in texts.items() if id in wanted)

    targets = usages[["lemma", "id", "start", "end", *stated]].assign(document=ids)
    documents = documents.join(metadata.astype(object).fillna("").astype(str))
    return Corpus(name, documents, read, language_of(usages), targets=targets)
