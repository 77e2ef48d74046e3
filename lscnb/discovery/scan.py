"""Scans a whole vocabulary for leads.

Counts of neighbours and of frequency propose candidates, and say which usages of each are most
typical of their own time. The encoder reads a few of those, and more of the words that moved most.
"""

import functools
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest

import numpy as np
import pandas as pd

from lscnb import cache
from lscnb.corpus.documents import Corpus
from lscnb.discovery.artefacts import Pieces
from lscnb.discovery.counted_change import Contexts, Sides
from lscnb.discovery.index import Index, build_index
from lscnb.discovery.reading import Reader, Reading, other_words, window
from lscnb.discovery.sampling import balanced_order, lot
from lscnb.discovery.settings import Settings
from lscnb.discovery.shift import shift
from lscnb.discovery.vocabulary import Vocabulary, corpus_key
from lscnb.embedding.chunks import Span
from lscnb.errors import LscnbError, warn
from lscnb.progress import progress

METHOD = 4  # part of the key of what is cached
MOST_WORDS = 8000  # which bounds time and memory, however large the corpus
LEXICON_WORDS, LEXICON_USAGES = 2000, 3  # the words that can name a sense
# For each lead: how many words are read, and how many usages of each, early and again late.
ROUNDS = (4, 6), (1.6, 14)
FEWEST_COMPARED = 3  # usages on a side
COUNTS_WEIGHT = 0.4  # of a word's scores by the counts, beside its shift by the encoder
SURE = 4  # the counts are trusted in full where their p is below 10 to the minus this
SCANNED = ["scan", "p_neighbours"]
NOISE = 0.3  # about one standard error of a shift, times the number of usages on a side
SMOOTHING = 5  # occurrences added to each count, so that rare words do not have the largest ratios


def _ends(
    documents: np.ndarray, outermost: tuple[int, int], settings: Settings
) -> tuple[int, int] | None:
    """The last document of a word's early usages, and the first of its late ones, by rank in time.

    Each side is the corpus's `outermost` period, and reaches further in only until it has enough.
    """
    in_order = np.sort(documents)
    for least in (settings.min_frequency, min(settings.min_usages, settings.min_frequency)):
        early, late = max(in_order[least - 1], outermost[0]), min(in_order[-least], outermost[1])
        if early < late:
            return early, late
    return None


def _trend(counts: pd.DataFrame, tokens: pd.Series) -> pd.Series:
    """How steeply each word's frequency rose or fell."""
    rates = np.log(counts / tokens.clip(lower=1) + SMOOTHING / tokens.mean())
    return (rates.iloc[:, -1] - rates.iloc[:, 0]).abs()


def _in_turn(rankings: Iterable[Iterable[str]]) -> Iterator[str]:
    """The best of each ranking, then the second best of each, and so on."""
    return iter(dict.fromkeys(filter(None, chain(*zip_longest(*rankings)))))


class Scan:
    """What the encoder reads of a corpus, apart from the samples of the words that are examined."""

    def __init__(
        self, corpus: Corpus, vocabulary: Vocabulary, reader: Reader, settings: Settings
    ) -> None:
        self.corpus, self.vocabulary = corpus, vocabulary
        self.reader, self.settings = reader, settings
        self.is_piece = Pieces(vocabulary, settings.names)
        options = {"names": settings.names, "function_words": settings.function_words}
        self.lemma_of = vocabulary.content_forms(**options)
        self.key = corpus_key(corpus), options, settings.seed, METHOD
        self._rounds: list[list[Span]] = []  # the windows that were read for the candidates

    @functools.cached_property
    def _index(self) -> Index:
        return build_index(self.corpus, int(self.vocabulary.tokens.sum()))

    @functools.cached_property
    def _places(self) -> dict[str, np.ndarray]:
        """Of the commonest words, rarest first."""
        places = self._index.places(self.lemma_of)
        return dict(sorted(places.items(), key=lambda item: (len(item[1]), item[0]))[-MOST_WORDS:])

    def _spread(self, lemma: str, places: np.ndarray) -> np.ndarray:
        rng = np.random.default_rng(lot(self.settings.seed, lemma))
        return places[balanced_order(self._index.at(places, "writer"), rng)]

    def _sides(self) -> dict[str, Sides]:
        sides, periods = {}, self.corpus.documents["period"]
        outermost = periods.eq(periods.min()).sum() - 1, periods.ne(periods.max()).sum()
        for lemma, places in self._places.items():
            documents = self._index.at(places, "document")
            is_frequent = len(places) >= 2 * self.settings.min_frequency
            if is_frequent and (ends := _ends(documents, outermost, self.settings)):
                earlier, later = places[documents <= ends[0]], places[documents >= ends[1]]
                sides[lemma] = self._spread(lemma, earlier), self._spread(lemma, later)
        if not sides:
            raise LscnbError(
                f"No word of {self.corpus.name} occurs {2 * self.settings.min_frequency} times, "
                "both early and late. Name the words to study, or lower min_frequency."
            )
        if len(sides) == MOST_WORDS:
            warn(f"Only the commonest {MOST_WORDS:,} words are scanned.")
        return sides

    def _whole(self, places: np.ndarray, number: int) -> list[int]:
        """The first of these places that hold the word itself, and not a piece of something."""
        tried = places[: 2 * number].tolist()
        return list(islice((p for p in tried if not self.is_piece(*self._index.span(p))), number))

    def _window(self, place: int) -> Span:
        return window(*self._index.span(place))

    def _choose_lexicon(self, known: Iterable[str]) -> list[Span]:
        """A few usages of each common word, counting the `known` ones and those beside another."""
        lemma_of = self.lemma_of.to_dict()
        chosen, met = [], Counter(map(lemma_of.get, known))
        for lemma, places in list(self._places.items())[-LEXICON_WORDS:]:
            if (lacking := LEXICON_USAGES - met[lemma]) > 0:
                for target in map(self._window, self._whole(self._spread(lemma, places), lacking)):
                    chosen.append(target)
                    others = other_words(target, self.corpus.language)
                    met.update(lemma_of.get(text[start:end]) for text, start, end in others)
        return chosen

    def _read_round(
        self, sides: dict[str, Sides], number: int, vector_at: dict[int, np.ndarray]
    ) -> pd.Series:
        """Each word's shift on so many usages a side. `vector_at` keeps those that were read."""
        chosen = {w: [self._whole(side, number) for side in own] for w, own in sides.items()}
        places = [p for own in chosen.values() for p in chain(*own) if p not in vector_at]
        if places:
            self._rounds.append([self._window(place) for place in places])
            reading = self.reader.read(self._rounds[-1], f"Reading {len(sides):,} candidates")
            vector_at |= zip(places, reading.targets, strict=True)
        shifts = {}
        for lemma, (earlier, later) in chosen.items():
            if min(len(earlier), len(later)) >= FEWEST_COMPARED:
                both = np.array(earlier + later)
                vectors = np.array([vector_at[place] for place in both])
                is_later = np.arange(len(both)) >= len(earlier)
                noise = NOISE / np.sqrt(len(earlier) * len(later))
                shifts[lemma] = shift(vectors, is_later, self._index.at(both, "writer")) - noise
        return pd.Series(shifts, dtype=float)

    def _is_mostly_pieces(self, sides: Sides) -> bool:
        return any(len(self._whole(side[:12], 12)) <= len(side[:12]) / 2 for side in sides)

    def _scan(self) -> dict:
        sides, leads = self._sides(), self.settings.leads
        contexts = Contexts(self._index, sides, self.corpus.language, self.settings.seed)
        waiting = progress(sides.items(), desc="Comparing neighbours", unit=" words")
        compared = {lemma: contexts.compare(own) for lemma, own in waiting}
        views = pd.DataFrame([scores for scores, _ in compared.values()], list(compared))
        p = pd.Series({w: contexts.drift(self._spread(w, self._places[w])) for w in sides})
        surprise = -np.log10(p.clip(lower=1e-300))
        # A large score that chance could easily give, as with most rare words, counts for little.
        trust = (surprise / SURE).clip(upper=1)
        views = views.clip(lower=0).mul(trust, axis=0).assign(surprise=surprise)
        views["trend"] = trust * _trend(self.vocabulary.counts, self.vocabulary.tokens)[p.index]
        novel, moved, *others = (views[name].nlargest(len(views)).index for name in views)
        proposed = _in_turn([*(own[n::3] for n in range(3) for own in (novel, moved)), *others])
        ranked: Iterable[str] = (w for w in proposed if not self._is_mostly_pieces(sides[w]))
        shifts, vector_at = pd.Series(np.nan, views.index), dict[int, np.ndarray]()
        by_counts = COUNTS_WEIGHT * (views["novelty"] + views["shift"])
        for words_a_lead, number in ROUNDS:
            best = {w: compared[w][1] for w in islice(ranked, round(words_a_lead * leads))}
            found = self._read_round(best, number, vector_at)
            shifts.update(found)
            ranked = (found * trust + by_counts).dropna().nlargest(len(found)).index
        chosen = list(islice(ranked, leads))
        order = dict.fromkeys([*chosen, *shifts.nlargest(len(shifts)).index, *shifts.index])
        words = [(lemma, shifts[lemma], p[lemma]) for lemma in order]
        return {"words": words, "leads": chosen, "rounds": self._rounds}

    def find_leads(self) -> tuple[list[str], pd.DataFrame]:
        """The leads; and each scanned word's shift, if the encoder read it, and p by the counts."""
        choices = self.settings.min_frequency, self.settings.min_usages, self.settings.leads
        path = cache.entry("scans", *self.key, self.reader.key, choices)
        found = cache.cached_json(path, self._scan)
        self._rounds = found["rounds"]
        words = pd.DataFrame(found["words"], columns=["lemma", *SCANNED])
        return found["leads"], words.set_index("lemma")

    def readings(self) -> list[Reading]:
        """The words by which senses can be named: those read so far, and the common ones."""
        read = [self.reader.read(own) for own in self._rounds]
        met = [word for reading in read for word in reading.words["written"]]
        path = cache.entry("scans", "lexicon", *self.key, met)
        windows = cache.cached_json(path, lambda: self._choose_lexicon(met))
        self.__dict__.pop("_index", None)  # the largest thing in memory
        return [*read, self.reader.read(windows, "Reading the vocabulary")] if windows else read
