"""Reads WordNet's definitions and examples, and the SemCor corpus that is tagged with them."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from lscnb.files.streams import open_zip
from lscnb.text.lemmas import lemmatise
from lscnb.text.patterns import WORD
from lscnb.training.examples import TaggedUsage

_PART_OF_SENSE_KEY = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
_NO_SPACE_BEFORE = re.compile(r"[.,;:!?)%]|'(s|re|ve|ll|d|m)?$|n't$|''")


@dataclass(frozen=True)
class Synset:
    lemmas: tuple[str, ...]
    definition: str
    examples: tuple[str, ...]


@dataclass(frozen=True)
class WordNet:
    synsets: list[Synset]
    by_key: dict[str, int]  # a sense key's position among the synsets
    by_lemma: dict[str, tuple[int, ...]]

    @property
    def definitions(self) -> list[str]:
        return [f"{', '.join(synset.lemmas)}: {synset.definition}" for synset in self.synsets]


def _synset(line: str) -> Synset:
    head, _, gloss = line.partition("|")
    fields = head.split()
    words = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
    # An adjective may end in a mark of where it can stand, such as "(p)".
    lemmas = tuple(re.sub(r"\(\w+\)$", "", word).replace("_", " ") for word in words)
    definition = gloss.partition('; "')[0].strip(" ;")
    return Synset(lemmas, definition, tuple(re.findall(r'"([^"]+)"', gloss[len(definition) :])))


@functools.lru_cache(maxsize=1)
def read_wordnet(path: Path) -> WordNet:
    synsets: list[Synset] = []
    positions: dict[tuple[str, str], int] = {}
    with open_zip(path) as archive:
        for part in ("noun", "verb", "adj", "adv"):
            for line in archive.read(f"wordnet/data.{part}").decode("latin-1").splitlines():
                if not line.startswith(" "):  # the licence is indented
                    positions[part, line[:8]] = len(synsets)
                    synsets.append(_synset(line))
        index = archive.read("wordnet/index.sense").decode("latin-1").splitlines()
    by_key, by_lemma = {}, dict[str, tuple[int, ...]]()
    for key, offset, *_ in map(str.split, index):
        lemma, _, code = key.partition("%")
        by_key[key] = positions[_PART_OF_SENSE_KEY[code[0]], offset]
        by_lemma[lemma] = (*by_lemma.get(lemma, ()), by_key[key])
    return WordNet(synsets, by_key, by_lemma)


def wordnet_examples(wordnet: WordNet) -> Iterator[TaggedUsage]:
    """Each example sentence, tagged at the first word that is a form of one of its lemmas."""
    for sense, synset in enumerate(wordnet.synsets):
        lemmas = {lemma.lower() for lemma in synset.lemmas}
        for example in synset.examples:
            for word in WORD.finditer(example):
                form = word[0].lower()
                lemma = form if form in lemmas else lemmatise(form, "en")
                if lemma in lemmas:
                    yield TaggedUsage(
                        (example, word.start(), word.end()), sense, wordnet.by_lemma[lemma]
                    )
                    break


def _tagged_words(sentence: ElementTree.Element, wordnet: WordNet) -> Iterator[TaggedUsage]:
    """SemCor is tokenised, so the spacing of ordinary text has to be put back."""
    text, found = "", []
    for token in sentence:
        word = (token.text or "").replace("_", " ")
        if text and not _NO_SPACE_BEFORE.match(word) and not text.endswith(("(", "``", "$")):
            text += " "
        key = f"{token.get('lemma')}%{token.get('lexsn', '').partition(';')[0]}"
        if word and key in wordnet.by_key and token.get("pn") is None:  # pn marks a name
            found.append((len(_plain_quotes(text)), len(word), key))
        text += word
    for start, length, key in found:
        span = (_plain_quotes(text), start, start + length)
        yield TaggedUsage(span, wordnet.by_key[key], wordnet.by_lemma[key.partition("%")[0]])


def _plain_quotes(text: str) -> str:
    return text.replace("``", '"').replace("''", '"')


def read_semcor(path: Path, wordnet: WordNet) -> Iterator[TaggedUsage]:
    with open_zip(path) as archive:
        for name in sorted(name for name in archive.namelist() if name.endswith(".xml")):
            for sentence in ElementTree.fromstring(archive.read(name)).iter("s"):
                yield from _tagged_words(sentence, wordnet)
