"""Leaves in a corpus only its authors' own words, and says what was taken out.

A first reading takes notes on each text. From all the notes comes a plan for each, which every
later reading follows. A text's version includes its plan, so the index knows when that changes.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import itemgetter

import pandas as pd

from lscnb import cache
from lscnb.corpus import marks
from lscnb.corpus.copies import find_copies
from lscnb.corpus.documents import Corpus
from lscnb.corpus.marks import without_marks
from lscnb.corpus.mending import may_be_broken, mend
from lscnb.corpus.quoting import without_quotations
from lscnb.corpus.sieve import Notes, Sieve, Survey, survey_corpus
from lscnb.corpus.sources import find_column, turns_id, whole_id
from lscnb.corpus.speakers import LABELS, Label, find_speakers, turns
from lscnb.corpus.versions import Paragraphs, VersionedReader, Versions, transformed, versions_of
from lscnb.errors import count, some, warn
from lscnb.text import long_s

COPIES, FOREIGN = "second copies", "other languages"
MOST_FOREIGN = 0.9  # of the documents; with more, the language that was given is the wrong one
LAST_LONG_S = 1945  # German black letter, which kept it longest, was out of use by then
NEARBY = 10  # years within which the print of one text speaks for another's
OCCASIONAL, PERVASIVE = "occasional", "pervasive"  # how often a long s was read as f
# In the State of the Union addresses, anyone else's turn is one paragraph.
_IN_ADDRESSES = [
    marks.mark(
        marks.AUDIENCE,
        r"(?<=^|\. )Audience members?\. .*|^(?:Rep\.|Representative|Secretary of State"
        r"|Mr\.(?! Speaker| President| Vice| Chief)|\w+, [A-Z]{2}, resident[\w ]*?)"
        r"(?: \p{Lu}\.| \p{Lu}\w+){0,3} \p{Lu}\w+\. .*",
        ("Audience", "Rep.", "Representative ", "Secretary of State", "Mr.", ", resident"),
    ),
    marks.mark(LABELS, r"^The President\. ", ("The President.",)),
    marks.mark(
        marks.AUDIENCE,
        # A bracket is an editor's, unless it stands for a date, or is known to be the president's.
        r"(?: (?=\[[^\]]*\]\W))?\[(?!\d{4}\b|March \d|the States|the Mormons|Mr\. (?:Marcy|Cutler)"
        r"|[Aa]n eminent|I repeat|In any event)[^\[\]]*\]\*?",
        "[",
    ),
]


@dataclass
class Plan:
    """What is done to one text, beyond what the sieve does."""

    marks: list[tuple[str, str]] = field(default_factory=list)  # kinds and patterns
    labels: list[Label] = field(default_factory=list)
    long_s: str = ""
    is_speech: bool = False  # it has many false starts

    @property
    def speakers(self) -> list[str]:
        """In the order of their first turns. What stands before those is by ""."""
        opening = [] if self.labels and self.labels[0].opens_text else [""]
        return list(dict.fromkeys([*opening, *(label.name for label in self.labels)]))

    def ids(self, id: str) -> dict[str, str]:
        """Give the id of each speaker's document. A text with one voice keeps its own."""
        speakers = self.speakers
        return {name: turns_id(id, name) if speakers[1:] else id for name in speakers}


def _texts(
    corpus: Corpus, sieve: Sieve, ids: Collection[str]
) -> Iterator[tuple[str, Iterable[str]]]:
    for id, pairs in groupby(corpus.reader(ids), key=itemgetter(0)):
        yield id, sieve.sift(map(itemgetter(1), pairs), Notes())


def _long_s(documents: pd.DataFrame, notes: dict[str, Notes]) -> Iterator[tuple[str, str]]:
    """Say how much a text has the misreading. If it is too short to tell, its years' texts do."""
    years = documents["year"].fillna(0).astype(int)
    counts = [(notes[id].misread_s, notes[id].sound_s) for id in documents["id"]]
    by_year = pd.DataFrame(counts, years, ["misread", "sound"], dtype=int).groupby(level=0).sum()
    near = {year: by_year.loc[year - NEARBY : year + NEARBY].sum() for year in by_year.index}
    is_usual = {year: bool(n.misread >= max(3, n.sound / 10)) for year, n in near.items()}
    for id, year, (misread, sound) in zip(documents["id"], years, counts, strict=True):
        is_plain = misread >= max(3, sound / 20) or (is_usual[year] and (misread or not sound))
        if is_plain and year <= LAST_LONG_S:
            yield id, PERVASIVE if misread >= sound / 3 else OCCASIONAL


def _make_plans(corpus: Corpus, sieve: Sieve, notes: dict[str, Notes]) -> dict[str, Plan]:
    plans = {id: Plan(is_speech=own.breaks.is_speech) for id, own in notes.items()}
    if not sieve.is_automatic:
        return plans
    suspects = {id: own.suspects for id, own in notes.items()}
    if sieve.own:
        suspects = {id: replace(found, heads=[], links=[]) for id, found in suspects.items()}
    tallies, size = (
        {id: own.tally for id, own in notes.items()},
        sum(n.size for n in notes.values()),
    )
    for id, confirmed in marks.confirmed_marks(
        suspects, tallies, size, corpus.language or "en"
    ).items():
        plans[id].marks = confirmed
    labels = {id: own.labels for id, own in notes.items()}
    sizes = {id: (own.paragraphs, own.length) for id, own in notes.items()}
    for id, found in find_speakers(labels, sizes, corpus.language).items():
        plans[id].labels = list(dict.fromkeys(Label(*label[:3]) for label in found))
        for label in found:
            tallies[id].add(LABELS, label.name)
    for id, extent in _long_s(corpus.documents[corpus.documents["id"].isin(notes)], notes):
        plans[id].long_s = extent
    return plans


@dataclass(frozen=True)
class _Reader:
    corpus: Corpus
    sieve: Sieve
    survey: Survey
    plans: dict[str, Plan]

    def _finished(self, text: str, plan: Plan) -> str:
        language = self.corpus.language or "en"
        if may_be_broken(text) or (self.sieve.joins_all and "\xad" in text):
            occurs = self.survey.whole.__contains__
            text = mend(text, occurs, language, self.sieve.joins_all, plan.is_speech)
        if plan.long_s and type(text) is str:
            text = long_s.corrected(text, language, self.survey.sound, plan.long_s == PERVASIVE)
        return text

    def _followed(self, id: str, paragraphs: Iterable[str]) -> Paragraphs:
        plan = self.plans[id]
        if patterns := [marks.mark(kind, pattern) for kind, pattern in plan.marks]:
            paragraphs = (without_marks(t, patterns) if type(t) is str else t for t in paragraphs)
        if not plan.labels:
            return ((id, self._finished(text, plan)) for text in paragraphs if text)
        by_speaker: dict[str, list[str]] = defaultdict(list)
        for speaker, text in turns(paragraphs, plan.labels):
            by_speaker[speaker] += [self._finished(text, plan)] if text else []
        return ((part, text) for name, part in plan.ids(id).items() for text in by_speaker[name])

    def read(self, ids: Collection[str]) -> Paragraphs:
        wanted = self.plans.keys() & {*ids, *map(whole_id, ids)}
        for id, paragraphs in _texts(self.corpus, self.sieve, wanted):
            yield from (pair for pair in self._followed(id, paragraphs) if pair[0] in ids)

    def versions(self, raw: Versions) -> Versions:
        versions: Versions = {}
        how = self.sieve.key, self.corpus.language
        print_key = cache.content_key(self.survey.sound)
        for id, (version, size) in raw.items():
            if plan := self.plans.get(id):
                confirmed = sorted(self.survey.notes[id].breaks.asked & self.survey.whole)
                key = cache.content_key(
                    version, how, confirmed, vars(plan), plan.long_s and print_key
                )
                parts = plan.ids(id).values()
                versions |= dict.fromkeys(parts, (key, size // len(parts)))
        return versions


def _set_aside(corpus: Corpus, notes: dict[str, Notes]) -> dict[str, str]:
    """Give the reason for each whole document that is left out, and name them in warnings."""
    foreign = {id: own.other_language for id, own in notes.items() if own.other_language}
    if len(foreign) > MOST_FOREIGN * len(notes):
        foreign = {}
    if foreign:
        warn(
            f"{corpus.name}: set aside {count(len(foreign), 'text')} in another language than "
            f"{corpus.language!r}: {some((f'{id} ({code})' for id, code in foreign.items()), 20)}. "
            "To study those, give their language."
        )
    if copies := find_copies(corpus, {id: own for id, own in notes.items() if id not in foreign}):
        listed = some(f"{copy} (as {original})" for copy, original in copies.items())
        warn(f"{corpus.name}: left out the second copy of {count(len(copies), 'text')}: {listed}.")
    return dict.fromkeys(foreign, FOREIGN) | dict.fromkeys(copies, COPIES)


def _warn(name: str, sieve: Sieve, notes: dict[str, Notes], plans: dict[str, Plan]) -> None:
    if changes := dict.fromkeys(change for own in notes.values() for change in own.restored):
        warn(
            f"{name} has HTML entities or a garbled encoding, and is read with {some(changes, 3)}. "
            "Quotations show the restored characters."
        )
    examples: dict[str, dict[str, None]] = defaultdict(dict)
    for tally in (own.tally for own in notes.values()):
        for kind in tally.words.keys() - ({marks.MARKUP} if sieve.own else set()):
            examples[kind] |= dict.fromkeys(map(repr, tally.examples.get(kind, [])))
    if examples:
        kinds = [
            f"{kind} ({', '.join([*shown][: marks.EXAMPLES])})" if shown else kind
            for kind, shown in sorted(examples.items())
        ]
        warn(
            f"{name}: took out marks and other words that are not the authors' own: "
            f"{'; '.join(kinds)}. To keep them all, set clean to as-written. To choose the "
            "markup yourself, set remove."
        )
    if misread := [id for id, plan in plans.items() if plan.long_s]:
        warn(
            f"{name}: OCR read the long s as f in {count(len(misread), 'text')}: "
            f"{some(misread, 4)}. It is put right where the word is plain, as in 'houfe'. "
            "To keep it, set clean to as-written."
        )


def _by_speaker(documents: pd.DataFrame, plans: dict[str, Plan]) -> pd.DataFrame:
    """Give each speaker of a transcript a row. A stated author, such as a playwright, stays."""
    parts = [
        (id, part, speaker)
        for id in documents["id"]
        for speaker, part in plans.get(id, Plan()).ids(id).items()
    ]
    ids, new_ids, speakers = (pd.Series(column, dtype=str) for column in zip(*parts, strict=True))
    if not speakers.any():
        return documents
    table = documents.set_index("id").loc[ids].reset_index().assign(id=new_ids)
    for name in ("speaker", "author"):
        column = find_column(table, name) or name
        stated = table.get(column, pd.Series("", table.index))
        is_known = (stated != "") & ((ids == new_ids) | (speakers == "") | (name == "author"))
        table[column] = stated.where(is_known, speakers)
    return table


def sifted(corpus: Corpus, sieve: Sieve) -> Corpus:
    """The corpus's reader leaves a newline wherever a line of a paragraph ends."""
    raw, documents = versions_of(corpus), corpus.documents
    survey = survey_corpus(corpus, raw, sieve)
    found = {id: survey.notes[id] for id in documents["id"] if id in survey.notes}
    aside = _set_aside(corpus, found) if sieve.is_automatic else {}
    notes = {id: own for id, own in found.items() if id not in aside}
    if sieve.is_automatic and (quoting := {id for id, own in notes.items() if own.may_quote}):
        # A quoted label or bracket must not count as one that recurs, so these are read again.
        corpus, tallies = without_quotations(corpus, set(notes), quoting)
        survey = survey_corpus(corpus, raw := versions_of(corpus), sieve)
        notes = {id: survey.notes[id] for id in notes}
        for id, tally in tallies.items():
            notes[id].tally.words |= tally.words
            notes[id].tally.examples |= tally.examples
    plans = _make_plans(corpus, sieve, notes)
    _warn(corpus.name, sieve, notes, plans)
    dates = dict(zip(documents["id"], documents["date"], strict=True))
    taken_out = [("", dates[id], kind, found[id].words) for id, kind in aside.items()]
    for id, own in notes.items():
        taken_out += [(id, dates[id], kind, words) for kind, words in own.tally.words.items()]
    documents = _by_speaker(documents[~documents["id"].isin(aside)].reset_index(drop=True), plans)
    documents["period"] = documents["period"].cat.remove_unused_categories()
    reader = _Reader(corpus, sieve, survey, plans)
    versioned = VersionedReader(reader.read, reader.versions(raw).copy)
    return replace(corpus, documents=documents, reader=versioned, taken_out=taken_out)


def lightly_sifted(corpus: Corpus, sieve: Sieve) -> Corpus:
    """Take out only the notes and others' turns, from the State of the Union addresses."""
    usual = [*_IN_ADDRESSES, marks.NOTES_ON_THE_AUDIENCE]
    patterns = [*sieve.own, *usual * sieve.is_automatic]

    def read(ids: Collection[str]) -> Paragraphs:
        texts = ((id, without_marks(text, patterns)) for id, text in corpus.reader(ids))
        return ((id, text) for id, text in texts if text)

    def taken_out() -> list[tuple[str, str, str, int]]:
        dates = dict(zip(corpus.documents["id"], corpus.documents["date"], strict=True))
        tallies: dict[str, marks.Tally] = defaultdict(marks.Tally)
        for id, text in corpus.paragraphs():
            without_marks(text, patterns, tallies[id])
        return [(id, dates[id], *pair) for id in tallies for pair in tallies[id].words.items()]

    reader = transformed(corpus, read, sieve.key)
    counted = cache.cached_json(cache.entry("index", "taken out", reader.versions()), taken_out)
    return replace(corpus, reader=reader, taken_out=counted)
