"""What a corpus holds, as it was read."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from lscnb.corpus.documents import Corpus
from lscnb.data.words import sentences, tokenise
from lscnb.errors import count, some

SHOWN_DOCUMENTS = 5


def describe_corpus(corpus: Corpus) -> Iterator[str]:
    """Lines of text: its size by period, its dates and authors, and a few of its sentences."""
    documents = corpus.documents.set_index("id")
    shown = set(documents.index[:: max(1, len(documents) // SHOWN_DOCUMENTS)])
    words: Counter[str] = Counter()
    opening: dict[str, list[str]] = {}
    for id, paragraph in corpus.paragraphs():
        words[id] += len(tokenise(paragraph))
        if id in shown and len(opening.setdefault(id, [])) < 2:
            opening[id] += list(sentences(paragraph))[: 2 - len(opening[id])]
    sizes = pd.DataFrame({"documents": 1, "words": documents.index.map(words)}, documents.index)

    yield f"{count(len(documents), 'document')} and {count(words.total(), 'word')}:"
    yield sizes.groupby(documents["period"], observed=True).sum().to_string()
    yield f"\nDates are from {corpus.dated_by}. The language is {corpus.language or 'not known'}."
    authors = next((documents[name] for name in documents if name.lower() == "author"), None)
    if authors is None:
        yield "No authors are named."
    else:
        numbers = authors[authors != ""].value_counts()
        yield f"{count(len(numbers), 'author')}: {some(f'{a} ({n})' for a, n in numbers.items())}."
    if empty := [id for id in documents.index if not words[id]]:
        yield f"There is no text in {some(empty)}."
    yield "\nSome texts begin:"
    for id, own in opening.items():
        yield from (f"  {id} ({documents['date'][id]}): {sentence[:200]}" for sentence in own)
