"""Scans a whole vocabulary for leads.

Counts of neighbours and of frequency propose candidates. The encoder reads a few usages of each,
and with them every other word in those windows. It then reads more of the words that moved most.
"""

import functools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, product, zip_longest

import numpy as np
import pandas as pd

from lscnb import cache
from lscnb.data.corpus import Corpus
from lscnb.discovery.artefacts import Pieces
from lscnb.discovery.counted_change import Sides, counted_change
from lscnb.discovery.index import Index, build_index
from lscnb.discovery.reading import Reader, Reading, other_words, window
from lscnb.discovery.sampling import balanced_order, lot
from lscnb.discovery.settings import Settings
from lscnb.discovery.shift import shift
from lscnb.discovery.vocabulary import Vocabulary, corpus_key
from lscnb.embedding.chunks import Span
from lscnb.errors import LscnbError, warn

METHOD = 1  # part of the key of what is cached
MOST_WORDS = 8000  # which bounds time and memory, however large the corpus
LEXICON_WORDS, LEXICON_USAGES = 2000, 3  # the words that can name a sense
# For each lead: how many words are read, and how many usages of each, early and again late.
FIRST_ROUND, SECOND_ROUND = (4, 8), (1.5, 16)
FEWEST_COMPARED, MOST_COMPARED = 3, 60  # usages on a side
MOST_OF_ONE_WRITER = 4  # usages of a word that are only met beside another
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
        self.corpus, self.vocabulary, self.reader, self.settings = (
            corpus,
            vocabulary,
            reader,
            settings,
        )
        self.is_piece = Pieces(vocabulary, settings.names)
        options = {"names": settings.names, "function_words": settings.function_words}
        self.lemma_of = vocabulary.content_forms(**options)
        self.key = corpus_key(corpus), options, settings.seed
        self.readings: list[Reading] = []
        self._ends: dict[str, tuple[int, int]] = {}
        self._rounds: list[list[tuple[Span, int]]] = []  # windows, each with its sentence

    @functools.cached_property
    def _index(self) -> Index:
        return build_index(self.corpus, int(self.vocabulary.tokens.sum()))

    @functools.cached_property
    def _places(self) -> dict[str, np.ndarray]:
        """Of the commonest words, rarest first."""
        places = self._index.places(self.lemma_of)
        return dict(sorted(places.items(), key=lambda item: (len(item[1]), item[0]))[-MOST_WORDS:])

    def _about(self, places: np.ndarray, column: str) -> np.ndarray:
        return self._index.about[column].to_numpy()[self._index.sentences_at(places)]

    def _spread(self, lemma: str, places: np.ndarray) -> np.ndarray:
        rng = np.random.default_rng(lot(self.settings.seed, lemma))
        return places[balanced_order(self._about(places, "writer"), rng)]

    def _sides(self) -> dict[str, Sides]:
        sides, periods = {}, self.corpus.documents["period"]
        outermost = periods.eq(periods.min()).sum() - 1, periods.ne(periods.max()).sum()
        for lemma, places in self._places.items():
            documents = self._about(places, "document")
            is_frequent = len(places) >= 2 * self.settings.min_frequency
            if is_frequent and (ends := _ends(documents, outermost, self.settings)):
                self._ends[lemma] = ends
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

    def _side_of(self, lemma: str, document: int) -> int | None:
        """0 for an early usage, 1 for a late one, and None for any other."""
        early, late = self._ends.get(lemma, (-1, np.inf))
        return 0 if document <= early else 1 if document >= late else None

    def _lemmas_in(self, target: Span) -> set[str]:
        spans = [target, *other_words(target, self.corpus.language)]
        return {self._lemma_by_form.get(text[start:end], "") for text, start, end in spans}

    @functools.cached_property
    def _lemma_by_form(self) -> dict[str, str]:
        return self.lemma_of.to_dict()

    def _windows(self, places: np.ndarray) -> Iterator[tuple[Span, int]]:
        for place, sentence in zip(places, self._index.sentences_at(places).tolist(), strict=True):
            if not self.is_piece(*(span := self._index.span(place))):
                yield window(*span), sentence

    def _choose_lexicon(self) -> list[tuple[Span, int]]:
        chosen, met = [], Counter[str]()
        for lemma, places in list(self._places.items())[-LEXICON_WORDS:]:
            lacking = max(0, LEXICON_USAGES - met[lemma])
            tried = self._spread(lemma, places)[: 3 * LEXICON_USAGES] if lacking else places[:0]
            for target, sentence in islice(self._windows(tried), lacking):
                chosen.append((target, sentence))
                met.update(self._lemmas_in(target))
        return chosen

    def _read(self, windows: Sequence[tuple[Span, int]], label: str) -> None:
        if windows:
            self._rounds.append(list(windows))
            self.readings.append(self.reader.read([target for target, _ in windows], label))

    def read_lexicon(self) -> None:
        """A few usages of each common word, so that senses can be named by them."""
        path = cache.entry("scans", "lexicon", *self.key)
        if not self._rounds:
            self._read(cache.cached_json(path, self._choose_lexicon), "Reading the vocabulary")

    def _usages_read(self) -> tuple[pd.DataFrame, np.ndarray]:
        """The lemma, sentence, writer and side of each word so far, and the vectors."""
        tables = []
        for windows, reading in zip(self._rounds, self.readings, strict=True):
            sentences = np.array([sentence for _, sentence in windows])[reading.words["window"]]
            table = self._index.about.iloc[sentences].reset_index(names="sentence")
            is_target = ~reading.words["window"].duplicated()
            tables.append(
                table.assign(lemma=reading.words["written"].map(self.lemma_of), is_target=is_target)
            )
        table = pd.concat(tables, ignore_index=True).sort_values(
            "is_target", ascending=False, kind="stable"
        )
        table = table.drop_duplicates(["lemma", "sentence"])
        table["side"] = list(map(self._side_of, table["lemma"], table["document"]))
        table = table.dropna(subset="side")
        has_room = table.groupby(["lemma", "writer", "side"]).cumcount() < MOST_OF_ONE_WRITER
        vectors = np.concatenate([reading.vectors for reading in self.readings])
        return table[has_room | table["is_target"]], vectors

    def _read_more(self, sides: dict[str, Sides], lemmas: Iterable[str], enough: int) -> None:
        """Bring both sides of these words to enough usages, counting those that are met anyway."""
        read, _ = self._usages_read()
        met = Counter(zip(read["lemma"], read["side"], strict=True))
        taken = set(zip(read["lemma"], read["sentence"], strict=True))
        document_of, chosen, wanted = self._index.about["document"].to_numpy(), [], set(lemmas)
        for lemma, side in product(filter(wanted.__contains__, sides), (0, 1)):
            windows = self._windows(sides[lemma][side][: 3 * enough])
            unread = (own for own in windows if (lemma, own[1]) not in taken)
            for target, sentence in islice(unread, max(0, enough - met[lemma, side])):
                chosen.append((target, sentence))
                for other in self._lemmas_in(target):
                    met[other, self._side_of(other, document_of[sentence])] += 1
                    taken.add((other, sentence))
        self._read(chosen, f"Reading {len(wanted):,} candidates")

    def _shifts(self) -> pd.Series:
        read, vectors = self._usages_read()
        shifts = {}
        for lemma, own in read.groupby(["lemma", "side"]).head(MOST_COMPARED).groupby("lemma"):
            is_later = own["side"].to_numpy() == 1
            if min(is_later.sum(), (~is_later).sum()) >= FEWEST_COMPARED:
                noise = NOISE / np.sqrt(is_later.sum() * (~is_later).sum())
                shifts[lemma] = shift(vectors[own.index], is_later, own["writer"]) - noise
        return pd.Series(shifts, dtype=float).sort_values(ascending=False, kind="stable")

    def _is_mostly_pieces(self, sides: Sides) -> bool:
        return any(len(list(self._windows(side[:12]))) <= len(side[:12]) / 2 for side in sides)

    def _scan(self) -> dict:
        sides, leads = self._sides(), self.settings.leads
        self.read_lexicon()
        views = counted_change(self._index, sides, self.corpus.language, self.settings.seed)
        views["trend"] = _trend(self.vocabulary.counts.loc[views.index], self.vocabulary.tokens)
        frame, subject, trend = (views[name].nlargest(len(views)).index for name in views)

        def best(lemmas: Iterable[str], share: float) -> list[str]:
            whole = (lemma for lemma in lemmas if not self._is_mostly_pieces(sides[lemma]))
            return list(islice(whole, round(share * leads)))

        rankings = [frame[::2], frame[1::2], subject, trend, self._shifts().index]
        self._read_more(sides, best(_in_turn(rankings), FIRST_ROUND[0]), FIRST_ROUND[1])
        self._read_more(sides, best(self._shifts().index, SECOND_ROUND[0]), SECOND_ROUND[1])
        shifts = self._shifts()
        overall = views.rank(pct=True).sum(axis=1) + shifts.rank(pct=True).reindex(
            views.index, fill_value=0
        )
        ranked = shifts.index
        chosen = best(
            _in_turn([*(ranked[n::4] for n in range(4)), overall.nlargest(len(views)).index]), 1
        )
        order = dict.fromkeys([*chosen, *ranked, *views.index])
        return {
            "shifts": [(w, shifts.get(w, np.nan)) for w in order],
            "leads": chosen,
            "rounds": self._rounds[1:],
        }

    def find_leads(self) -> tuple[list[str], pd.Series]:
        """The leads, and the shift of every word that was scanned."""
        choices = self.settings.min_frequency, self.settings.min_usages, self.settings.leads
        path = cache.entry("scans", *self.key, self.reader.key, choices, METHOD)
        found = cache.cached_json(path, self._scan)
        self.read_lexicon()
        for windows in found["rounds"][len(self._rounds) - 1 :]:
            self._read(windows, "Reading the candidates")
        self.__dict__.pop("_index", None)  # the largest thing in memory
        return found["leads"], pd.Series(dict(found["shifts"]), dtype=float)
