"""What a corpus holds, as it was read."""

from collections.abc import Iterator

import pandas as pd

from lscnb.corpus.documents import Corpus
from lscnb.corpus.index import open_index
from lscnb.corpus.quality import quality_notes, shown_quality
from lscnb.errors import count, some

SHOWN_DOCUMENTS = 5


def describe_corpus(corpus: Corpus) -> Iterator[str]:
    """Lines of text: its size by period, its dates and authors, and a few of its sentences."""
    index, documents = open_index(corpus), corpus.documents.set_index("id")
    sizes = pd.DataFrame({"documents": 1, "words": index.sizes.to_numpy()}, documents.index)
    shown = documents.index[:: max(1, len(documents) // SHOWN_DOCUMENTS)]
    opening = index.query(
        "SELECT document, text FROM stored_sentences WHERE list_contains(?, document) "
        "QUALIFY row_number() OVER (PARTITION BY document ORDER BY start) <= 2 ORDER BY start",
        [list(shown)],
    )

    yield f"{count(len(documents), 'document')} and {count(sizes['words'].sum(), 'word')}:"
    yield shown_quality(index).set_index("period").to_string()
    yield "\n" + " ".join(quality_notes(index))
    yield f"\nDates are from {corpus.dated_by}. The language is {corpus.language or 'not known'}."
    if corpus.roles:
        roles = ", ".join(f"{role} = {header}" for role, header in corpus.roles.items())
        yield f"Columns taken: {roles}."
    authors = next((documents[name] for name in documents if name.lower() == "author"), None)
    if authors is None:
        yield "No authors are named."
    else:
        numbers = authors[authors != ""].value_counts()
        yield f"{count(len(numbers), 'author')}: {some(f'{a} ({n})' for a, n in numbers.items())}."
    if empty := list(sizes.index[sizes["words"] == 0]):
        yield f"There is no text in {some(empty)}."
    yield "\nSome texts begin:"
    for id in shown:
        for sentence in opening["text"][opening["document"] == id]:
            yield f"  {id} ({documents['date'][id]}): {sentence[:200]}"
