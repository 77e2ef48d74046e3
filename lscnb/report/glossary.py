"""The terms that a report spells out where they first appear."""

import re

from lscnb.embedding.models import MODELS, SENSE_ENCODERS
from lscnb.papers.benchmarks.catalogue import BENCHMARKS, LANGUAGE_NAMES
from lscnb.plots.style import label

TERMS = {
    "Spearman": "how well two rankings agree: 1 is perfectly, and 0 is no better than chance",
    "gold": "the answers that people gave, against which a method is scored",
    "planted": "a synthetic benchmark, whose words were changed by a known amount",
    "sotu": "the US State of the Union addresses since 1790",
    "eltec": "about a hundred English novels of 1840 to 1920",
    "word2vec": "an older method, which gives each word one vector for each period",
    "Procrustes distance": "how far a word's vector moved, once two periods' vectors are aligned",
    "APD": "average pairwise distance, between a word's earlier and later usages",
    "PRT": "the distance between the prototypes, or mean vectors, of two periods",
    "AP+JSD": "how much the shares of a word's clusters differ between two periods",
    "WiDiD": "the distance between clusters that are formed one period after the other",
    "AMD": "the average distance to the nearest usage of the other period",
    "ARI": "adjusted Rand index: 1 if two groupings into senses agree, and 0 by chance",
    "WiC": "word in context: judging whether a word means the same in two sentences",
    "GCD": "graded change detection: ranking words by how much they changed",
    "BERT": "a pretrained language model for one language",
    "mBERT": "multilingual BERT, a pretrained language model",
    "XLM-R": "a pretrained multilingual language model",
    "XL-LEXEME": "a large model that was trained to tell senses apart",
    **{name: MODELS[name].about for name in SENSE_ENCODERS},
    "r@1": "the share of words whose nearest neighbour is the same in all runs",
    "PPMI-SVD": "word vectors that are made from counts of neighbouring words",
    "logDice": "how strongly two words go together; at most 14",
} | {
    name: f"the {LANGUAGE_NAMES[entry.language]} benchmark {entry.release} ({entry.periods})"
    for name, entry in BENCHMARKS.items()
}
_IN_WORDS = {
    "planted": "a synthetic benchmark with known answers",
    "sotu": "the US State of the Union addresses",
    "eltec": "the English novels of ELTeC",
    "apd": "average pairwise distance (APD)",
    "prt": "prototype distance (PRT)",
} | {
    name: f"the {LANGUAGE_NAMES[entry.language]} benchmark ({name})"
    for name, entry in BENCHMARKS.items()
}


def in_words(name: str) -> str:
    """How a sentence names a benchmark, a corpus or a measure.

    Examples
    --------
    >>> in_words("de"), in_words("letters")
    ('the German benchmark (de)', 'letters')
    """
    return _IN_WORDS.get(name) or label(name)


def terms_in(text: str, known: set[str]) -> dict[str, str]:
    """The terms in a text that are not yet `known`. They are added to that."""
    new = {
        term: meaning
        for term, meaning in TERMS.items()
        if term not in known and re.search(rf"(?<![\w-]){re.escape(term)}(?![\w-])", text)
    }
    known.update(new)
    return new
