"""The part of cleaning that needs only the text at hand, and what a first reading notes of it."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice
from operator import itemgetter

import regex
from pydantic import TypeAdapter

from lscnb import cache
from lscnb.corpus import marks
from lscnb.corpus.cleaning import AS_WRITTEN, HYPHENS
from lscnb.corpus.documents import Corpus
from lscnb.corpus.language import other_language
from lscnb.corpus.marks import Mark, Suspects, Tally, without_marks
from lscnb.corpus.mending import Breaks, rejoined
from lscnb.corpus.messages import may_quote
from lscnb.corpus.speakers import Label, find_labels
from lscnb.corpus.text_files import METHOD
from lscnb.corpus.versions import Paragraphs, Versions, batches, read_batches
from lscnb.errors import LscnbError, recording
from lscnb.files.decoding import restored
from lscnb.files.subtitles import VOICE
from lscnb.progress import progress
from lscnb.text import long_s
from lscnb.text.words import tokenise

BLOCK, SAMPLED = 500, 1000  # of so many paragraphs, so many words tell the language and the print


@dataclass(frozen=True)
class Sieve:
    """Get one from `make_sieve`."""

    own: tuple[Mark, ...]  # the user's, which takes the place of the marks of markup
    is_automatic: bool
    restores: bool
    joins_all: bool

    @property
    def key(self) -> list[object]:
        patterns = [mark.pattern.pattern for mark in self.own]
        return [patterns, self.is_automatic, self.restores, self.joins_all, METHOD]

    def _restored(self, paragraphs: Iterable[str], changes: list[str]) -> Iterator[str]:
        """Tagged text is left alone, since it must keep its offsets."""
        for text in paragraphs:
            new = restored(text) if self.restores and type(text) is str else text
            if new != text and len(changes) < marks.EXAMPLES:
                words = (word for word in text.split() if restored(word) != word)
                changes += (f"{word!r} as {restored(word)!r}" for word in islice(words, 3))
            yield new

    def sift(self, paragraphs: Iterable[str], notes: "Notes") -> Iterator[str]:
        """Restore the characters of one text, and leave out its plain marks."""
        paragraphs = self._restored(paragraphs, notes.restored)
        usual = []
        if self.is_automatic:
            usual = [marks.NOTES_ON_THE_AUDIENCE, *marks.FOOTNOTE_NUMBERS]
            usual += [] if self.own else marks.MARKUP_MARKS
        else:
            paragraphs = (VOICE.sub("", t) if VOICE.match(t) else t for t in paragraphs)
        signs = {sign for mark in usual for sign in mark.signs}
        for text in rejoined(paragraphs) if self.joins_all else paragraphs:
            text = without_marks(text, self.own, notes.tally)
            if type(text) is str and any(map(text.__contains__, signs)):
                text = without_marks(text, usual, notes.tally)
            if text:
                yield text


def make_sieve(remove: str | None, repairs: Collection[str], restores: bool = True) -> Sieve:
    try:
        own = (marks.mark(marks.MARKUP, remove),) if remove else ()
    except regex.error as error:
        raise LscnbError(f"remove={remove!r} is not a regular expression: {error}.") from None
    return Sieve(own, AS_WRITTEN not in repairs, restores, HYPHENS in repairs)


@dataclass
class Notes:
    """What the first reading found in one text."""

    tally: Tally = field(default_factory=Tally)
    restored: list[str] = field(default_factory=list)  # examples
    suspects: Suspects = field(default_factory=Suspects)
    labels: list[Label] = field(default_factory=list)
    may_quote: bool = False
    breaks: Breaks = field(default_factory=Breaks)
    paragraphs: int = 0
    words: int = 0
    length: int = 0  # in characters
    size: int = 0  # in characters, without spaces
    digest: str = ""
    other_language: str | None = None
    misread_s: int = 0  # words in the sample
    sound_s: int = 0


@dataclass
class Survey:
    notes: dict[str, Notes] = field(default_factory=dict)  # of the texts that are not empty
    whole: set[str] = field(default_factory=set)  # the words that occur unbroken
    sound: dict[str, int] = field(default_factory=dict)  # those with f or s, in sound print


_SURVEY = TypeAdapter(Survey)


def _note(
    paragraphs: Iterator[str], notes: Notes, chunks: set[str], seeks_noise: bool
) -> Counter[str]:
    """Fill in the notes on a text, add to the corpus's chunks, and count a sample of its words."""
    digest, sample = hashlib.blake2b(digest_size=16), []
    while block := list(islice(paragraphs, BLOCK)):
        unbroken = []
        for text in block:
            if seeks_noise and type(text) is str:
                notes.suspects.add(text)
                notes.labels += find_labels(text, notes.length)
                notes.may_quote = notes.may_quote or may_quote(text)
            notes.paragraphs += 1
            notes.length += len(text)
            unbroken.append(notes.breaks.take(text))
        found = " ".join(unbroken).split()
        chunks.update(found)
        sample += found[:: 1 + len(found) // SAMPLED]
        packed = "".join(block).replace(" ", "").replace("\n", "")
        digest.update(packed.encode())
        notes.words += len(found)
        notes.size += len(packed)
    notes.digest = digest.hexdigest()
    return Counter(tokenise(" ".join(sample)))


def _survey(paragraphs: Paragraphs, sieve: Sieve, language: str | None) -> Survey:
    survey, chunks, sound = Survey(), set[str](), Counter[str]()
    for id, pairs in groupby(paragraphs, key=itemgetter(0)):
        notes = survey.notes[id] = Notes()
        texts = sieve.sift(map(itemgetter(1), pairs), notes)
        words = _note(texts, notes, chunks, sieve.is_automatic)
        if language and sieve.is_automatic:
            notes.other_language = other_language(words, language)
            notes.misread_s, notes.sound_s = long_s.evidence(words, language)
            if notes.misread_s <= long_s.STRAY * notes.sound_s:
                sound.update({word: n for word, n in words.items() if "f" in word or "s" in word})
    survey.whole = set(tokenise(" ".join(chunks)))
    survey.sound = sound
    return survey


def survey_corpus(corpus: Corpus, versions: Versions, sieve: Sieve) -> Survey:
    """Read the texts once. Each batch's notes are cached, so an edit costs only its batch."""
    how = sieve.key, corpus.language
    runs = {cache.entry("index", "survey", [*run.items()], how): run for run in batches(versions)}
    stored = {path: cache.load_json(path) for path in runs}
    missing = [path for path in runs if not stored[path]]
    by_batch = read_batches(corpus.reader, [runs[path] for path in missing])
    with recording() as faults:
        reading = progress(zip(missing, by_batch, strict=True), total=len(missing), desc="Reading")
        for path, paragraphs in reading:
            found = _survey(paragraphs, sieve, corpus.language)
            stored[path] = _SURVEY.dump_python(found, mode="json", exclude_defaults=True)
            if not faults:  # or the warning would not be given the next time
                cache.save_json(path, stored[path])
    survey, sound = Survey(), Counter[str]()
    for part in map(_SURVEY.validate_python, stored.values()):
        survey.notes |= part.notes
        survey.whole |= part.whole
        sound.update(part.sound)
    survey.sound = sound
    return survey
