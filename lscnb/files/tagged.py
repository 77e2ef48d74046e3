"""Files with a token a line: CoNLL-U, and the vertical format of CWB and Sketch Engine."""

import functools
import html
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import conllu
from conllu.exceptions import ParseException

from lscnb.errors import LscnbError
from lscnb.files.decoding import open_text
from lscnb.files.paragraphs import tidy
from lscnb.files.streams import File

SAMPLE_LINES = 300
LONGEST_SENTENCE = 200  # tokens; a longer run is cut at the next full stop

_TAG = re.compile(r"\s*<(/?)([\w.:-]+|!--|\?xml)([^\t]*)>\s*")  # an attribute may hold a ">"
_DOCUMENTS = ("doc", "text", "document")
_ENDS_SENTENCE = ("s", "sentence", "p", "paragraph", *_DOCUMENTS)
_ATTRIBUTE = re.compile(r"""([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_PART_OF_SPEECH = re.compile(r"(?<=\w)-[a-z]$")  # Sketch Engine writes "key-n"
_NO_LEMMA = ("", "_", "<unknown>")

# The tags of Universal Dependencies, and of the Penn, CLAWS, STTS and SUC tagsets.
_CLASS_OF_TAG = {
    "name": r"PROPN|NNPS?|NP[S012]?|NE|PM",
    "noun": r"NOUN|NN[S012]?|N|SUBST",
    "verb": r"VERB|V[BVDH]\w{0,3}|V",
    "adjective": r"ADJ[AD]?|JJ[RST]?|AJ[0CS]|A",
    "adverb": r"ADV|RB[RS]?|RR[RT]?|AV0|AB",
}

# As it is written, its lemmas ("del" has "de" and "el"), and its part-of-speech tag.
Token = tuple[str, Sequence[str], str]


@functools.lru_cache(maxsize=1000)
def class_of_tag(tag: str) -> str:
    """A tag's word class, or "" if it is of no known tagset or of a closed class."""
    head = re.split(r"[\s.|]", tag.upper())[0]
    return next((name for name, tags in _CLASS_OF_TAG.items() if re.fullmatch(tags, head)), "")


class TaggedText(str):
    """A text that also holds what its file says of each token, by the token's offset."""

    lemmas: dict[int, list[str]]
    classes: dict[int, str]


def tagged(text: str, tokens: Iterable[Token]) -> TaggedText:
    result, place = TaggedText(tidy(text)), 0
    result.lemmas, result.classes = {}, {}
    for written, lemmas, tag in tokens:
        start = result.find(tidy(written), place)
        if start >= 0:
            place = start + len(tidy(written))
            listed = (tidy(lemma) for cell in lemmas for lemma in cell.split("|"))
            result.lemmas[start] = [lemma for lemma in listed if lemma not in _NO_LEMMA]
            result.classes[start] = class_of_tag(tag)
    return result


def _conllu_sentence(sentence: conllu.TokenList) -> TaggedText:
    lemma_of = {token["id"]: token.get("lemma", "") for token in sentence}
    tokens, text, covered = [], "", 0
    for token in sentence:
        number = token["id"]
        first, kind, last = number if isinstance(number, tuple) else (number, "-", number)
        if kind == "-" and first > covered:  # "." marks a word that is only implied
            covered = last
            lemmas = [lemma_of.get(n, "") for n in range(first, last + 1)]
            tokens.append((token["form"], lemmas, token.get("upos") or ""))
            is_glued = (token.get("misc") or {}).get("SpaceAfter") == "No"
            text += token["form"] + ("" if is_glued else " ")
    return tagged(sentence.metadata.get("text") or text, tokens)


def conllu_sentences(file: File, encoding: str) -> Iterator[TaggedText]:
    with open_text(file, encoding) as text:
        try:
            yield from filter(None, map(_conllu_sentence, conllu.parse_incr(text)))
        except (ParseException, KeyError, TypeError) as error:
            raise LscnbError(f"{file} is not valid CoNLL-U: {error}") from error


class Columns(NamedTuple):
    word: int
    lemma: int | None
    tag: int | None = None


def _lemmas_in(cell: str) -> list[str]:
    """Korp writes a set of lemmas as "|one|other|"."""
    return _PART_OF_SPEECH.sub("", cell).strip("|").split("|")


def vertical_columns(lines: Sequence[str], is_known: bool = False) -> Columns | None:
    """Which columns hold the word and the lemma. None if these lines are not a token each."""
    filled = [line.rstrip("\r\n") for line in lines if line.strip() and not _TAG.fullmatch(line)]
    # Only tabs separate. But without tags around them, lines with spaces are rather a text's.
    has_tags = is_known or any(map(_TAG.fullmatch, lines))
    tabbed = (line for line in filled if "\t" in line.strip())
    rows = [line.split("\t") for line in tabbed if has_tags or " " not in line.strip()]
    if not rows or len(rows) < 0.9 * len(filled):
        return None
    columns = list(zip(*rows, strict=False))
    wordy = [n for n, cells in enumerate(columns) if sum(map(str.isdigit, cells)) < len(rows) / 2]
    if not wordy:
        return None
    word, *others = wordy

    def alike(column: int) -> int:
        lemmas = (_lemmas_in(cell)[0].lower() for cell in columns[column])
        return sum(a[:2].lower() == b[:2] for a, b in zip(columns[word], lemmas, strict=True))

    # A column of normalised spellings is even more like the words, but has more distinct ones.
    lemmas = [column for column in others if alike(column) >= len(rows) / 2]
    tags = (n for n in others if sum(map(bool, map(class_of_tag, columns[n]))) >= len(rows) / 5)
    lemma = min(lemmas, key=lambda n: len(set(columns[n])), default=None)
    return Columns(word, lemma, next((column for column in tags if column not in lemmas), None))


def find_vertical_columns(file: File, encoding: str, is_known: bool = False) -> Columns | None:
    """`is_known` says that the file's name shows it to be vertical."""
    with open_text(file, encoding) as text:
        return vertical_columns(
            list(islice(iter(lambda: text.readline(10_000), ""), SAMPLE_LINES)), is_known
        )


def _opens_document(tag: re.Match[str]) -> bool:
    return not tag[1] and tag[2].lower() in _DOCUMENTS


def vertical_documents(file: File, encoding: str) -> list[dict[str, str]]:
    """The attributes of each <doc> or <text>. One that holds the other lends it its own."""
    documents: list[dict[str, str]] = []
    has_tokens = True
    with open_text(file, encoding) as text:
        for line in text:
            tag = _TAG.fullmatch(line)
            if tag and _opens_document(tag):
                attributes = {
                    m[1]: html.unescape(m[2] or m[3] or "") for m in _ATTRIBUTE.finditer(tag[3])
                }
                documents.append(attributes if has_tokens else documents.pop() | attributes)
                has_tokens = False
            elif not tag and line.strip():
                has_tokens = True
    return documents


def vertical_sentences(
    file: File, encoding: str, columns: Columns
) -> Iterator[tuple[int, TaggedText]]:
    """Each sentence, after its document's position among the `vertical_documents`."""
    tokens: list[Token] = []
    sentence, number, has_tokens = "", -1, True
    with open_text(file, encoding) as text:
        for line in text:
            tag = _TAG.fullmatch(line)
            if not tag and line.strip():
                cells = dict(enumerate(html.unescape(line.rstrip("\n")).split("\t")))
                word, lemma = cells.get(columns.word, cells[0]), cells.get(columns.lemma or -1, "")
                tokens.append((word, _lemmas_in(lemma), cells.get(columns.tag or -1, "")))
                sentence, has_tokens = f"{sentence}{word} ", True
                is_end = word in (".", "!", "?") and len(tokens) > LONGEST_SENTENCE
            else:
                sentence = sentence.rstrip() if tag and tag[2] == "g" else sentence
                is_end = not tag or tag[2].lower() in _ENDS_SENTENCE
            if is_end and sentence.strip():
                yield max(0, number), tagged(sentence, tokens)
                tokens, sentence = [], ""
            if tag and _opens_document(tag) and has_tokens:
                number, has_tokens = number + 1, False
    if sentence.strip():
        yield max(0, number), tagged(sentence, tokens)
