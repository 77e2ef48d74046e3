"""Turns some paragraphs into one shard of the index: its sentences, tokens and types, as Parquet.

A *type* is a written form, with any lemmas and word class that the corpus states for it. Offsets
count characters from the start of the document, with one between two paragraphs.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import compress, pairwise

import pyarrow as pa
from pyarrow import parquet

from lscnb.cache import stable_hash
from lscnb.corpus.documents import Excerpt
from lscnb.corpus.repeats import BAND_NAMES, FEWEST_WORDS, signatures
from lscnb.files.tagged import TaggedText
from lscnb.text.passages import cuts
from lscnb.text.words import plain_gap, sentence_spans, word_spans

FORMAT = 7  # raise it when the same paragraphs would give other tables
PLACE_BITS = 24  # the lower bits of a place count within its shard, and the upper ones name that
_OPENING_QUOTES = tuple("\"'‘“„«")

_NUMBER, _TEXT, _FLAG = pa.int64(), pa.string(), pa.bool_()
SCHEMAS = {
    "sentences": {
        "sentence": _NUMBER,
        "document": _TEXT,
        "start": _NUMBER,
        "opens_paragraph": _FLAG,
        "text": _TEXT,
        "words": _NUMBER,
        "wording": _NUMBER,
        "first_place": _NUMBER,
    },
    "tokens": {
        "place": _NUMBER,
        "document": _TEXT,
        "sentence": _NUMBER,
        "start": _NUMBER,
        "type": _TEXT,
        "before": _TEXT,
        "after": _TEXT,
        "opens": _FLAG,  # a sentence or a quotation, so that a capital says nothing
        "passage": _NUMBER,  # a hash of its text
        "passage_start": _NUMBER,
        "passage_end": _NUMBER,
    },
    "signatures": {  # of the sentences that are long enough to be repeats
        "sentence": _NUMBER,
        "wording": _NUMBER,
        "size": _NUMBER,
        **dict.fromkeys(BAND_NAMES, pa.int32()),
    },
    "types": {"type": _TEXT, "occurrences": _NUMBER, "opening": _NUMBER},
    "hyphenated": {"head": _TEXT, "tail": _TEXT},
}
_RISING = ("place", "sentence", "start", "passage_start", "passage_end", "first_place")

Paragraph = tuple[str, int, str]  # its document, its offset there, and its text
Columns = dict[str, list]


def first_place(key: str) -> int:
    return stable_hash(key) >> PLACE_BITS << PLACE_BITS


def wording(words: list[str]) -> int:
    """What a reprint has in common with its original: the words, in any case and punctuation."""
    return stable_hash(" ".join(words).lower())


def _sentences(text: str) -> Iterator[tuple[int, int, list[tuple[int, int]]]]:
    """Each sentence's bounds, and those of its words. No sentence ends inside a word."""
    words, first, left = word_spans(text), 0, None
    for start, end in [(0, len(text))] if isinstance(text, Excerpt) else sentence_spans(text):
        left = start if left is None else left
        stop = bisect_left(words, (end,))
        if not stop or words[stop - 1][1] <= end:
            yield left, end, words[first:stop]
            first, left = stop, None


def _type(text: TaggedText, start: int, end: int) -> str:
    stated = [text.classes.get(start, ""), *text.lemmas.get(start, [])]
    return "\t".join([text[start:end], *stated]).rstrip("\t")


def _add_paragraph(sentences: Columns, tokens: Columns, base: int, paragraph: Paragraph) -> None:
    document, offset, text = paragraph
    for number, (left, right, spans) in enumerate(_sentences(text)):
        forms, sentence = [text[a:b] for a, b in spans], base + len(sentences["text"])
        row = sentence, document, offset + left, not number, text[left:right], len(forms)
        keys = wording(forms), base + len(tokens["type"])
        for name, value in zip(SCHEMAS["sentences"], [*row, *keys], strict=True):
            sentences[name].append(value)
        if not spans:
            continue
        starts, ends = zip(*spans, strict=True)
        gaps = [text[a:b] for a, b in zip((left, *ends), (*starts, right), strict=True)]
        tokens["type"] += (
            [_type(text, *s) for s in spans] if isinstance(text, TaggedText) else forms
        )
        tokens["document"] += [document] * len(spans)
        tokens["sentence"] += [sentence] * len(spans)
        tokens["start"] += [offset + start for start in starts]
        plain = [gap if gap == " " else plain_gap(gap) for gap in gaps]
        tokens["before"] += plain[:-1]
        tokens["after"] += plain[1:]
        tokens["opens"] += [True, *(gap.endswith(_OPENING_QUOTES) for gap in gaps[1:-1])]
        for first, stop in pairwise([*cuts(gaps[:-1]), len(spans)]):
            start = starts[first] if first else left
            end = ends[stop - 1] + len(gaps[stop].rstrip())
            tokens["passage"] += [stable_hash(text[start:end])] * (stop - first)
            tokens["passage_start"] += [offset + start] * (stop - first)
            tokens["passage_end"] += [offset + end] * (stop - first)


def _types(tokens: Columns) -> Columns:
    counts, opening = Counter(tokens["type"]), Counter(compress(tokens["type"], tokens["opens"]))
    return {
        "type": [*counts],
        "occurrences": [*counts.values()],
        "opening": [*map(opening.__getitem__, counts)],
    }


def _hyphenated(tokens: Columns) -> Columns:
    is_joined = (gap == "-" for gap in tokens["after"])
    pairs = sorted(set(compress(pairwise(tokens["type"]), is_joined)))
    return {"head": [head for head, _ in pairs], "tail": [tail for _, tail in pairs]}


def _signatures(sentences: Columns) -> Columns:
    is_long = [words >= FEWEST_WORDS for words in sentences["words"]]
    long = {name: [*compress(sentences[name], is_long)] for name in ("sentence", "wording", "text")}
    bands = zip(BAND_NAMES, signatures(long["text"]).T, strict=True)
    return long | {"size": [*map(len, long["text"])], **dict(bands)}


def _parquet(columns: Columns, schema: dict[str, pa.DataType]) -> bytes:
    table = pa.table({name: pa.array(columns[name], kind) for name, kind in schema.items()})
    rising = {name: "DELTA_BINARY_PACKED" for name in schema if name in _RISING}
    repeating = [name for name in schema if name not in (*rising, "text", "wording", *BAND_NAMES)]
    file = pa.BufferOutputStream()
    parquet.write_table(
        table, file, compression="zstd", use_dictionary=repeating, column_encoding=rising
    )
    return file.getvalue().to_pybytes()


def make_shard(key: str, paragraphs: list[Paragraph]) -> tuple[str, dict[str, bytes]]:
    """The key, and the files' contents. They travel back, so a worker needs no shared disk."""
    sentences: Columns = defaultdict(list)
    tokens: Columns = defaultdict(list)
    base = first_place(key)
    for paragraph in paragraphs:
        _add_paragraph(sentences, tokens, base, paragraph)
    tokens["place"] = list(range(base, base + len(tokens["type"])))
    tables = {"sentences": sentences, "tokens": tokens, "types": _types(tokens)}
    tables |= {"hyphenated": _hyphenated(tokens), "signatures": _signatures(sentences)}
    return key, {name: _parquet(tables[name], schema) for name, schema in SCHEMAS.items()}
