"""Counts a word's synsets in WordNet 3.0, after reducing it to its base forms as NLTK does."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from lscnb.errors import LscnbError, Unavailable
from lscnb.files.download import Source, fetch

SOURCE = Source(
    "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip",
    "wordnet",
    r"index\.(noun|verb|adj|adv)|\w+\.exc",
)
SYSTEM_FOLDERS = [
    "/usr/share/wordnet",
    "/usr/share/wordnet-3.0/dict",
    "~/nltk_data/corpora/wordnet",
]

# Each inflectional ending, with what replaces it: the rules of WordNet's morphy.
_ENDINGS = {
    "noun": "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "verb": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "adj": "er: est: er:e est:e",
    "adv": "",
}


def find_wordnet(folder: str | None = None) -> Path:
    """The given folder, else the system's copy, else a download."""
    places = [folder, f"{folder}/dict"] if folder else [os.getenv("WNSEARCHDIR"), *SYSTEM_FOLDERS]
    for place in filter(None, places):
        if Path(place, "index.noun").expanduser().exists():
            return Path(place).expanduser()
    if folder:
        raise LscnbError(f"{folder} is not a WordNet folder: it has no index.noun.")
    try:
        return fetch(SOURCE)
    except Unavailable as error:
        raise Unavailable(
            "WordNet 3.0 is not installed and could not be downloaded; install it (on Debian, "
            "wordnet-base) or name its folder in the param wordnet"
        ) from error


def _rows(path: Path) -> list[list[str]]:
    try:
        lines = path.read_text(encoding="latin-1").splitlines()
    except OSError as error:
        raise LscnbError(f"Cannot read {path}: {error.strerror}.") from error
    return [line.split() for line in lines if line.strip() and not line.startswith(" ")]


def synset_counts(words: Iterable[str], folder: Path) -> pd.Series:
    """The number of synsets of each word, over all its parts of speech.

    Examples
    --------
    >>> synset_counts(["banks"], lscnb.papers.word2vec.find_wordnet(study.params.wordnet)).to_dict()
    {'banks': 4}
    """
    counts = Counter(dict.fromkeys(words, 0))
    for part, rules in _ENDINGS.items():
        synsets = {row[0]: int(row[2]) for row in _rows(folder / f"index.{part}")}
        irregular = {row[0]: row[1:] for row in _rows(folder / f"{part}.exc")}
        endings = [rule.split(":") for rule in rules.split()]
        for word in counts:
            regular = [word.removesuffix(old) + new for old, new in endings if word.endswith(old)]
            counts[word] += sum(
                synsets.get(form, 0) for form in {word, *irregular.get(word, regular)}
            )
    return pd.Series(counts, name="synsets")
