"""Tells a corpus's language from its function words."""

import functools
from collections import Counter
from dataclasses import replace
from itertools import groupby, islice
from operator import itemgetter

import stopwordsiso

from lscnb import cache
from lscnb.corpus.documents import Corpus
from lscnb.corpus.versions import versions_of
from lscnb.errors import warn
from lscnb.text.languages import SAMPLE, TELLING_SHARE, function_words
from lscnb.text.lexicons import has_lemmatiser, is_known
from lscnb.text.words import tokenise

FEWEST_TELLING = 4  # distinct words of the list
FEWEST_SAMPLED, MOST_SAMPLED, SAMPLED_SIZE = 5, 100, 2_000_000  # documents, and characters
CLEARLY_UNKNOWN = 0.2  # of a document's words, that its corpus's lexicon lacks
KINDRED = {"da", "no", "nb", "nn"}  # older Norwegian was written as Danish
UNINFLECTED = ("zh", "ja", "ko", "th", "vi")  # or handled without the dictionary


def _fit(words: Counter[str], language: str) -> float:
    listed = words.keys() & (function_words(language) | stopwordsiso.stopwords(language))
    return sum(words[w] for w in listed) / words.total() if len(listed) >= FEWEST_TELLING else 0


def _sample(corpus: Corpus) -> Counter[str]:
    """Count the first words of some documents, from the earliest to the latest."""
    ids, versions = list(corpus.documents["id"]), versions_of(corpus)
    size = sum(versions[id][1] for id in ids if id in versions)
    number = min(MOST_SAMPLED, max(FEWEST_SAMPLED, len(ids) * SAMPLED_SIZE // (size + 1)))
    chosen = {ids[(2 * n + 1) * len(ids) // (2 * number)] for n in range(number) if ids}

    def count() -> Counter[str]:
        words: Counter[str] = Counter()
        for _, paragraphs in groupby(corpus.reader(chosen), key=itemgetter(0)):
            tokens = (word for _, text in paragraphs for word in tokenise(text))
            words.update(islice(tokens, SAMPLE // len(chosen) + SAMPLE // 10))
        return words

    path = cache.entry("index", "sampled words", [versions.get(id) for id in sorted(chosen)])
    return Counter(cache.cached_json(path, count))


def _fits(corpus: Corpus) -> dict[str, float]:
    words = _sample(corpus)
    return {code: _fit(words, code) for code in ["en", *sorted(stopwordsiso.langs())]}


def _clearly_best(fits: dict[str, float]) -> str | None:
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] >= (TELLING_SHARE / 2 if best == "zh" else TELLING_SHARE) else None


def likeliest_language(corpus: Corpus) -> str | None:
    return _clearly_best(_fits(corpus))


@functools.cache
def _languages_by_word() -> dict[str, list[str]]:
    languages: dict[str, list[str]] = {}
    for code in sorted(stopwordsiso.langs()):
        for word in function_words(code):
            languages.setdefault(word, []).append(code)
    return languages


def _unknown_share(words: Counter[str], language: str) -> float:
    common = function_words(language)
    unknown = (word for word in words.keys() - common if not is_known(word, language))
    return sum(words[word] for word in unknown) / words.total()


def other_language(words: Counter[str], language: str | None) -> str | None:
    """Name the language of a document's words, if it is plainly not that of its corpus."""
    if not (language and (own := function_words(language))):
        return None
    of_own = sum(words[word] for word in words.keys() & own)
    if of_own >= 0.4 * words.total():
        return None
    telling: dict[str, list[str]] = {}
    for word in (words.keys() & _languages_by_word().keys()) - own:
        for code in _languages_by_word()[word] if len(word) > 1 or not word.isascii() else []:
            telling.setdefault(code, []).append(word)
    sizes = {code: sum(words[word] for word in telling[code]) for code in sorted(telling)}
    for code in sorted(sizes, key=sizes.__getitem__, reverse=True)[:1]:
        only_own = sum(words[word] for word in (words.keys() & own) - function_words(code))
        is_plain = sizes[code] >= max(3 * only_own, TELLING_SHARE / 2 * words.total())
        if not is_plain or len(telling[code]) < FEWEST_TELLING or {code, language} <= KINDRED:
            return None
        if not (has_lemmatiser(language) and has_lemmatiser(code)):
            return code
        if _unknown_share(words, language) >= max(2 * _unknown_share(words, code), CLEARLY_UNKNOWN):
            return code
    return None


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
