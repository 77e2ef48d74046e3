"""Tells a corpus's language from its function words."""

from collections import Counter
from dataclasses import replace
from itertools import islice

import stopwordsiso

from lscnb import cache
from lscnb.corpus.documents import Corpus
from lscnb.corpus.versions import VersionedReader
from lscnb.errors import warn
from lscnb.text.languages import SAMPLE, TELLING_SHARE, function_words
from lscnb.text.lexicons import has_lemmatiser
from lscnb.text.words import tokenise

FEWEST_TELLING = 4  # distinct words of the list
UNINFLECTED = ("zh", "ja", "ko", "th", "vi")  # or handled without the dictionary


def _fit(words: Counter[str], language: str) -> float:
    listed = words.keys() & (function_words(language) | stopwordsiso.stopwords(language))
    return sum(words[w] for w in listed) / words.total() if len(listed) >= FEWEST_TELLING else 0


def _first_words(corpus: Corpus) -> Counter[str]:
    def count() -> Counter[str]:
        return Counter(
            islice((w for _, text in corpus.paragraphs() for w in tokenise(text)), SAMPLE)
        )

    if not isinstance(corpus.reader, VersionedReader):
        return count()
    ids = set(corpus.documents["id"])
    versions = [version for id, version in corpus.reader.versions().items() if id in ids]
    return Counter(cache.cached_json(cache.entry("index", "first words", versions), count))


def _fits(corpus: Corpus) -> dict[str, float]:
    words = _first_words(corpus)
    return {code: _fit(words, code) for code in ["en", *sorted(stopwordsiso.langs())]}


def _clearly_best(fits: dict[str, float]) -> str | None:
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] >= (TELLING_SHARE / 2 if best == "zh" else TELLING_SHARE) else None


def likeliest_language(corpus: Corpus) -> str | None:
    return _clearly_best(_fits(corpus))


def with_language(corpus: Corpus, language: str | None = None) -> Corpus:
    """Tell the language if none is given, and warn if the one that is given does not fit."""
    fits = _fits(corpus)
    likeliest = _clearly_best(fits)
    if not (language := language or corpus.language or likeliest):
        if corpus.targets is None:
            warn(f"{corpus.name}: no language is given, so words are found only as written.")
        return corpus
    if likeliest and language in fits and fits[language] < fits[likeliest] / 2:
        warn(
            f"{corpus.name} looks like {likeliest!r}, and not like {language!r}. With the wrong "
            "language, many forms of a word are missed."
        )
    if not has_lemmatiser(language) and language not in UNINFLECTED:
        warn(f"There is no lemmatiser for {language!r}, so words are found only as written.")
    if not function_words(language):
        warn(f"The function words of {language!r} are not known, so they count as content words.")
    return replace(corpus, language=language)
