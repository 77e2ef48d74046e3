"""Takes out of each message what it quotes from another: the earlier mail, or the retweet.

A sign such as "Original Message" only says where a quotation may stand, since an answer may stand
there too. The words after it go if a text of that date, or an earlier one, has them as its own.
"""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, groupby, islice
from operator import itemgetter

from pydantic import TypeAdapter

from lscnb import cache
from lscnb.corpus.documents import Corpus
from lscnb.corpus.marks import Tally
from lscnb.corpus.messages import WORDS, Kind, Piece, Span, pieces
from lscnb.corpus.repeats import FEWEST_WORDS
from lscnb.corpus.text_files import METHOD
from lscnb.corpus.versions import Paragraphs, VersionedReader, versions_of

QUOTATIONS, HEADERS = "quoted messages", "headers"
LONGEST_MESSAGE = 5000  # paragraphs; a longer text is taken in parts, which bounds the memory
LONGEST_TWEET = 100  # words
OPENING = 3  # words, by which a retweet that was cut short is known


@dataclass
class Cuts:
    spans: list[Span] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)


_CUTS = TypeAdapter(dict[str, Cuts])


def _runs_of_words(passage: Sequence[Piece]) -> Iterator[int]:
    words = [word for piece in passage for word in piece.words]
    return map(hash, zip(*(words[step:] for step in range(FEWEST_WORDS)), strict=False))


def _keys(passage: Sequence[Piece]) -> Iterator[int]:
    """Hash all that a later message may be found to quote of a passage."""
    yield from _runs_of_words(passage)
    for piece in passage:
        if piece.kind is not Kind.MARKED:
            yield from map(hash, [piece.words, (*piece.words[:OPENING], "…")])


def _openings(piece: Piece) -> dict[int, int]:
    """Hash the ways in which a piece may repeat a whole one, each with its number of words."""
    words, is_announced = piece.words, piece.kind is Kind.ANNOUNCED
    if not (is_announced or piece.kind is Kind.MARKED):
        return {}
    # A retweet may go on with a comment, or be cut short.
    sizes = range(FEWEST_WORDS, min(len(words), LONGEST_TWEET)) if is_announced else ()
    openings = {hash(words[:size]): size for size in [*sizes, len(words)]}
    if is_announced and piece.text.endswith(("…", "...")) and OPENING <= len(words) < FEWEST_WORDS:
        openings[hash((*words[:OPENING], "…"))] = len(words)
    return openings


def _in_known_runs(passage: list[Piece], first_said: dict[int, float], date: int) -> list[bool]:
    """Mark the pieces that lie within a run of words that was said by this date."""
    bounds = [0, *accumulate(len(piece.words) for piece in passage)]
    is_quoted = [False] * len(passage)
    place = number = 0
    for is_known, run in groupby(first_said[key] <= date for key in _runs_of_words(passage)):
        start, place = place, place + len(list(run))
        while bounds[number] < start:
            number += 1
        # Where lines were lost, a quoted message's first sentence is joined to its subject.
        is_joined = number == 1 and passage[0].kind is Kind.ANNOUNCED
        first = 0 if is_joined and bounds[1] - start >= FEWEST_WORDS else number
        stop = first
        while is_known and stop < len(passage) and bounds[stop + 1] < place + FEWEST_WORDS:
            stop += 1
        if bounds[stop] - bounds[first] >= FEWEST_WORDS:
            is_quoted[first:stop] = [True] * (stop - first)
    return is_quoted


def _repeated(passage: list[Piece], first_said: dict[int, float], date: int) -> Iterator[int]:
    """Say how many characters of each piece are quoted, from its start."""
    is_near, before, end = True, 0, None
    for piece, is_quoted in zip(passage, _in_known_runs(passage, first_said, date), strict=True):
        if piece.kind is Kind.MARKED and piece.span[:2] != end:  # each line has its own sign
            is_near, before = True, 0
        # Far from the sign, or after new words, a short sentence may be one that others said too.
        least = 0 if is_near and before < FEWEST_WORDS else FEWEST_WORDS
        openings = _openings(piece).items()
        known = [size for key, size in openings if first_said[key] <= date and size >= least]
        before, end = before + len(piece.words), (piece.span.paragraph, piece.span.end)
        if is_quoted or piece.kind is Kind.QUOTED or len(piece.words) in known:
            yield len(piece.text)
        else:
            is_near = is_near and not piece.words
            yield list(WORDS.finditer(piece.text))[max(known)].start() if known else 0


def _passages(message: Iterable[Piece]) -> Iterator[list[Piece]]:
    """Group pieces into the author's own, the signs, and the passages in doubt between them."""
    apart = (Kind.OWN, Kind.HEADER, Kind.LEAD_IN)
    return (list(run) for _, run in groupby(message, lambda p: p.kind in apart and p.kind))


def _parts(corpus: Corpus, ids: Collection[str]) -> Iterator[tuple[str, int, list[Piece]]]:
    """Yield each text's passages, with the number of the paragraph from which they count."""
    for id, pairs in groupby(corpus.reader(ids), key=itemgetter(0)):
        first, texts = 0, (text if type(text) is str else "" for _, text in pairs)
        while block := list(islice(texts, LONGEST_MESSAGE)):
            yield from ((id, first, passage) for passage in _passages(pieces(block)))
            first += len(block)


def _find_cuts(corpus: Corpus, ids: Collection[str], quoting: Collection[str]) -> dict[str, Cuts]:
    documents, versions = corpus.documents, versions_of(corpus)
    dates = dict(zip(documents["id"], documents["period"].cat.codes.tolist(), strict=True))
    doubts = [part for part in _parts(corpus, quoting) if part[2][0].kind is not Kind.OWN]
    first_said: dict[int, float] = {}
    for _, _, passage in doubts:
        asked = [*_runs_of_words(passage), *(key for p in passage for key in _openings(p))]
        first_said |= dict.fromkeys(asked, math.inf)

    def note(passage: list[Piece], date: int) -> None:
        for key in first_said.keys() & _keys(passage):
            first_said[key] = min(date, first_said[key])

    for id, _, passage in _parts(corpus, ids) if doubts else ():
        if passage[0].kind is Kind.OWN:
            note(passage, dates[id])
    cuts: dict[str, Cuts] = {}
    lead_in: tuple[str, list[Piece]] = "", []
    # Of two messages of one date, the one that quotes the other is the longer.
    for id, first, passage in sorted(doubts, key=lambda d: (dates[d[0]], versions[d[0]][1])):
        if passage[0].kind is Kind.LEAD_IN:
            lead_in = id, passage
            continue
        if passage[0].kind is Kind.HEADER:
            taken = [(piece, len(piece.text)) for piece in passage]
        else:
            taken = list(zip(passage, _repeated(passage, first_said, dates[id]), strict=True))
            for is_kept, run in groupby(taken, lambda pair: not pair[1]):
                note([piece for piece, _ in run if is_kept], dates[id])
        if lead_in[0] == id and taken[0][1]:
            taken = [(piece, len(piece.text)) for piece in lead_in[1]] + taken
        lead_in = "", []
        for (kind, (paragraph, start, _), text, _), size in filter(itemgetter(1), taken):
            own = cuts.setdefault(id, Cuts())
            own.spans.append(Span(first + paragraph, start, start + size))
            own.tally.add(HEADERS if kind is Kind.HEADER else QUOTATIONS, text[:size])
    return cuts


def _without(texts: Iterable[str], spans: list[Span]) -> Iterator[str]:
    """What is left on either side of a quotation becomes a paragraph. It may be empty."""
    by_paragraph = {number: list(own) for number, own in groupby(spans, itemgetter(0))}
    for number, text in enumerate(texts):
        done = 0
        for _, start, end in by_paragraph.get(number, []):
            yield text[done:start].strip()
            done = end
        yield text[done:].strip() if done else text


def without_quotations(
    corpus: Corpus, ids: Collection[str], quoting: Collection[str]
) -> tuple[Corpus, dict[str, Tally]]:
    """Of the texts `ids`, those in `quoting` have signs of a quotation."""
    versions, dates = versions_of(corpus), corpus.documents[["id", "date"]].to_numpy().tolist()
    path = cache.entry("index", "quotations", versions, dates, sorted(ids), METHOD)
    stored = cache.cached_json(
        path, lambda: _CUTS.dump_python(_find_cuts(corpus, ids, quoting), mode="json")
    )
    cuts = _CUTS.validate_python(stored)

    def read(wanted: Collection[str]) -> Paragraphs:
        for id, pairs in groupby(corpus.reader(wanted), key=itemgetter(0)):
            spans = cuts[id].spans if id in cuts else []
            yield from ((id, text) for text in _without(map(itemgetter(1), pairs), spans))

    changed = {
        id: (cache.content_key(versions[id][0], own.spans), versions[id][1])
        for id, own in cuts.items()
    }
    reader = VersionedReader(read, (versions | changed).copy)
    return replace(corpus, reader=reader), {id: own.tally for id, own in cuts.items()}
