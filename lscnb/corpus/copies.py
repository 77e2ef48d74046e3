"""Finds the second copies of documents."""

import re
from collections import defaultdict
from collections.abc import Iterator

from lscnb.corpus.dating import stem
from lscnb.corpus.documents import Corpus
from lscnb.corpus.sieve import Notes
from lscnb.text.words import tokenise

SHORTEST_COPY = 100  # characters; several writers may send the same few words
LEAST_OVERLAP = 0.8  # of the runs of three words, in a copy that was touched up

_NAMES_A_COPY = re.compile(
    r"\(\d+\)|(?<![^\W_])(copy( of)?|[ck]opi[ea]|копия|backup)( \d+)?(?![^\W_])|副本|[\W_]", re.I
)


def _plain_name(id: str) -> str:
    return _NAMES_A_COPY.sub("", stem(id.rpartition("/")[2]).lower())


def _alike_namesakes(corpus: Corpus, pairs: dict[str, str]) -> Iterator[tuple[str, str]]:
    words: dict[str, list[str]] = defaultdict(list)
    for id, text in corpus.reader({*pairs, *pairs.values()}) if pairs else ():
        words[id] += tokenise(text)
    for copy, original in pairs.items():
        one, other = ({*zip(w, w[1:], w[2:], strict=False)} for w in (words[copy], words[original]))
        if one and len(one & other) >= LEAST_OVERLAP * len(one | other):
            yield copy, original


def find_copies(corpus: Corpus, notes: dict[str, Notes]) -> dict[str, str]:
    """Give each copy its original, which has the same date and metadata.

    Their text is the same or, if their names differ only as a copy's does, nearly the same. A text
    that comes again at another date, or from another author, is a reprint and stays.
    """
    documents = corpus.documents
    described = documents.drop(columns="id").astype(str).fillna("").agg("\t".join, axis=1)
    about = dict(zip(documents["id"], described, strict=True))
    first: dict[tuple[str, str], str] = {}
    copies: dict[str, str] = {}
    namesakes: dict[str, str] = {}
    for id in sorted((id for id in about if id in notes), key=len):
        own = notes[id]
        twin = first.setdefault((about[id], own.digest), id)
        namesake = first.setdefault((about[id], _plain_name(id)), id)
        is_in_same_folder = namesake.rpartition("/")[0] == id.rpartition("/")[0]
        if twin != id and (own.size >= SHORTEST_COPY or (twin == namesake and is_in_same_folder)):
            copies[id] = twin
        elif namesake != id and abs(own.size - notes[namesake].size) < 0.1 * own.size:
            namesakes |= {id: namesake} if own.size >= SHORTEST_COPY else {}
    return copies | dict(_alike_namesakes(corpus, namesakes))
