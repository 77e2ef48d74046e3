"""The training sets known by name, and where their publishers keep them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from lscnb.files.download import Source, fetch
from lscnb.training.examples import Pair, TaggedUsage, TrainingSet
from lscnb.training.lexicon import WordNet, read_semcor, read_wordnet, wordnet_examples
from lscnb.training.word_in_context import read_am2ico, read_json_pairs

_RAW = "https://raw.githubusercontent.com"
_NLTK = f"{_RAW}/nltk/nltk_data/gh-pages/packages/corpora"
_MCL_WIC = f"{_RAW}/SapienzaNLP/mcl-wic/30d05d85a9902081bec8ca2eb2ba552e7570b1e7"
_MCL_WIC_FILES = [f"SemEval-2021_MCL-WiC_{part}.zip" for part in ("all-datasets", "test-gold-data")]
_URLS = {
    "semcor.zip": f"{_NLTK}/semcor.zip",
    "wordnet.zip": f"{_NLTK}/wordnet.zip",
    "am2ico.zip": "https://github.com/cambridgeltl/AM2iCo/archive/"
    "2003865050bc9a9e84f2bcb4979f03734bddab28.zip",
    "xl-lexeme-dev.zip": f"{_RAW}/pierluigic/xl-lexeme/"
    "0f6748df5c3c444dde8e98313b15775b1b22c50c/dev.zip",
    **{name: f"{_MCL_WIC}/{name}" for name in _MCL_WIC_FILES},
}


def _archive(name: str) -> Path:
    return fetch(Source(_URLS[name], f"training/{name}"))


def load_wordnet() -> WordNet:
    return read_wordnet(_archive("wordnet.zip"))


@dataclass(frozen=True)
class PublishedSet:
    share: float
    licence: str
    commercial_use: bool
    pairs: Callable[[], Iterable[Pair]] = tuple
    tagged: Callable[[], Iterable[TaggedUsage]] = tuple


PUBLISHED_SETS = {
    "semcor": PublishedSet(
        share=5,
        licence="SemCor 3.0, Princeton University's licence",
        commercial_use=True,
        tagged=lambda: read_semcor(_archive("semcor.zip"), load_wordnet()),
    ),
    "wordnet": PublishedSet(
        share=2,
        licence="WordNet 3.0, Princeton University's licence",
        commercial_use=True,
        tagged=lambda: wordnet_examples(load_wordnet()),
    ),
    "mcl-wic": PublishedSet(
        share=2,
        licence="MCL-WiC (Martelli et al., 2021), CC BY-NC 4.0",
        commercial_use=False,
        pairs=lambda: read_json_pairs([_archive(name) for name in _MCL_WIC_FILES]),
    ),
    "xl-wic": PublishedSet(
        share=2,
        licence="XL-WiC (Raganato et al., 2020), reported to be CC BY-NC 4.0",
        commercial_use=False,
        pairs=lambda: read_json_pairs([_archive("xl-lexeme-dev.zip")], "*.xl"),
    ),
    "am2ico": PublishedSet(
        share=1,
        licence="AM2iCo (Liu et al., 2021), CC BY 4.0",
        commercial_use=True,
        pairs=lambda: read_am2ico(_archive("am2ico.zip")),
    ),
}


def load_published(name: str) -> TrainingSet:
    entry = PUBLISHED_SETS[name]
    pairs, tagged = tuple(entry.pairs()), tuple(entry.tagged())
    return TrainingSet(name, entry.share, entry.licence, entry.commercial_use, pairs, tagged)
