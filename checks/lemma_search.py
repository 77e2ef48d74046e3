"""How much does a search for a lemma miss, and wrongly find, in the PUD treebanks?

Every lemma of a noun, verb, adjective or adverb is searched for. Both rates are shares of those
words' occurrences. A hit is wrong if people gave that token another lemma.

    python checks/lemma_search.py pud.zip [LANGUAGE ...]
"""

import sys
import zipfile

import conllu
import pandas as pd

import lscnb
from lscnb.corpus.search import find_all

EVERY = 4  # the second sentence of so many is used; the first served for development
CLASSES = "NOUN", "VERB", "ADJ", "ADV"


def tagged_tokens(treebank: str) -> pd.DataFrame:
    """Give each token its `start` in its sentence, with a space after every token."""
    rows = [
        (number, token["form"], token["lemma"], token["upos"])
        for number, sentence in enumerate(conllu.parse(treebank)[1::EVERY])
        for token in sentence.filter(id=lambda id: isinstance(id, int))
    ]
    tokens = pd.DataFrame(rows, columns=["rank", "form", "gold", "word_class"])
    lengths = tokens["form"].str.len() + 1
    return tokens.assign(start=lengths.groupby(tokens["rank"]).cumsum() - lengths)


def error_rates(tokens: pd.DataFrame, language: str) -> dict[str, float]:
    texts = tokens.groupby("rank")["form"].agg(" ".join)
    table = pd.DataFrame({"text": texts, "year": 1000 + texts.index})
    index = lscnb.corpus.open_index(lscnb.read_corpus(table, language=language, remove="\0"))
    is_word = tokens["form"].str.isalpha() & tokens["gold"].str.isalpha()
    words = tokens[is_word & tokens["word_class"].isin(CLASSES)]
    hits = find_all(index, dict.fromkeys(words["gold"], ())).merge(words, on=["rank", "start"])
    found = (hits["lemma"] == hits["gold"]).sum()
    wrong = (hits["lemma"].str.lower() != hits["gold"].str.lower()).sum()
    return {"missed, %": 100 * (1 - found / len(words)), "wrong, %": 100 * wrong / len(words)}


archive, rates = zipfile.ZipFile(sys.argv[1]), {}
for language in sys.argv[2:] or ["en", "de", "fr", "es", "it", "pt", "sv", "ru"]:
    name = next(name for name in archive.namelist() if name.startswith(language))
    rates[language] = error_rates(tagged_tokens(archive.read(name).decode()), language)
print(pd.DataFrame(rates).round(1))
