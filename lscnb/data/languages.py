"""Which language a text is in, and which of its words only carry grammar."""

import functools
import tomllib
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from importlib import resources
from itertools import islice

import stopwordsiso

from lscnb.data.corpus import Corpus
from lscnb.data.lemmas import has_lemmatiser
from lscnb.data.words import tokenise
from lscnb.errors import warn

LONGEST_BORROWED = 4  # letters: the longer words of stopwordsiso's lists are often content words
SAMPLE = 5000  # words
TELLING_SHARE = 0.25  # in its own language, far more of a text than this is on the list
FEWEST_TELLING = 4  # distinct words of the list
UNINFLECTED = ("zh", "ja", "ko", "th", "vi")  # or handled without the dictionary


@functools.cache
def function_words(language: str | None) -> frozenset[str]:
    lists = tomllib.loads(
        resources.files(__package__).joinpath("function_words.toml").read_text("utf-8")
    )
    if language in lists:
        return frozenset(lists[language].split())
    borrowed = stopwordsiso.stopwords(language or "")
    return frozenset(word for word in borrowed if len(word) <= LONGEST_BORROWED)


def _fit(words: Counter[str], language: str) -> float:
    listed = words.keys() & (function_words(language) | stopwordsiso.stopwords(language))
    return sum(words[w] for w in listed) / words.total() if len(listed) >= FEWEST_TELLING else 0


def may_be_english(texts: Iterable[str]) -> bool:
    words = list(islice((word for text in texts for word in tokenise(text)), SAMPLE))
    english = sum(len(word) > 1 and word in function_words("en") for word in words)
    return english >= TELLING_SHARE / 2 * len(words)


def with_language(corpus: Corpus, language: str | None = None) -> Corpus:
    """Tell the language if none is given, and warn if the one that is given does not fit."""
    language = language or corpus.language
    words = Counter(islice((w for _, text in corpus.paragraphs() for w in tokenise(text)), SAMPLE))
    fits = {code: _fit(words, code) for code in ["en", *sorted(stopwordsiso.langs())]}
    likeliest = max(fits, key=fits.__getitem__)
    is_clear = fits[likeliest] >= (TELLING_SHARE / 2 if likeliest == "zh" else TELLING_SHARE)
    if not language and not is_clear:
        warn(f"{corpus.name}: no language is given, so words are found only as written.")
        return corpus
    if not language and likeliest != "en":
        warn(f"{corpus.name}: no language is given. It looks like {likeliest!r}, so that is used.")
    elif language in fits and is_clear and fits[language] < fits[likeliest] / 2:
        warn(
            f"{corpus.name} looks like {likeliest!r}, and not like {language!r}. With the wrong "
            "language, many forms of a word are missed."
        )
    language = language or likeliest
    if not has_lemmatiser(language) and language not in UNINFLECTED:
        warn(f"There is no lemmatiser for {language!r}, so words are found only as written.")
    return replace(corpus, language=language)


def chinese_script(word: str) -> str | None:
    """Whether a word is "simplified" or "traditional". None if it is both, or neither."""
    encodings = {"simplified": "gb2312", "traditional": "big5"}
    fitting = [
        script
        for script, encoding in encodings.items()
        if word.encode(encoding, "ignore").decode(encoding) == word
    ]
    return fitting[0] if len(fitting) == 1 else None
