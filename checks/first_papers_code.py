"""How far the first paper's code and data, where they differ from ours, move APD and PRT.

Usage: python checks/first_papers_code.py BENCHMARK MODEL PRECISION [OLD_RELEASE]

OLD_RELEASE is the folder of a release with the wrong offsets, such as subset1 of NorDiaChange 1.0.0
for no12. Each line adds one difference to those above it.
"""

import csv
import sys
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

import lscnb
from lscnb.embedding.encoder import Encoder, load_encoder
from lscnb.embedding.models import resolve_model
from lscnb.measures.graded import apd, prt
from lscnb.measures.scores import word_vectors
from lscnb.papers.evaluation.published import periti_tahmasebi

SPAN = ["context", "start", "end"]


def as_stated(folder: Path) -> pd.DataFrame:
    """A release's usages with no offset repaired. Empty spans, which have no vector, are lost."""
    options = {"sep": "\t", "quoting": csv.QUOTE_NONE, "dtype": str, "keep_default_na": False}
    usages = pd.concat(
        [pd.read_csv(path, **options) for path in sorted(folder.glob("data/*/uses.*"))],
        ignore_index=True,
    )
    offsets = usages["indexes_target_token"].str.extract(r"(\d+):(\d+)").fillna(0).astype(int)
    return usages.assign(
        lemma=usages["lemma"].map(lambda lemma: unicodedata.normalize("NFC", lemma)),
        period=usages["grouping"],
        start=offsets[0],
        end=np.minimum(offsets[1], usages["context"].str.len()),
    ).query("start < end")


def searched(usages: pd.DataFrame, encoder: Encoder) -> pd.DataFrame:
    """Tokenise each span alone, and take the nearest such run of tokens; with none, lose it."""
    spans = []
    for context, start, end in usages[SPAN].to_numpy():
        whole = encoder.tokenizer(context, truncation=True, return_offsets_mapping=True)
        ids, offsets = whole["input_ids"], whole["offset_mapping"]
        word = encoder.tokenizer(context[start:end], add_special_tokens=False)["input_ids"]
        runs = [
            (offsets[first][0], offsets[first + len(word) - 1][1])
            for first in range(len(ids))
            if word and ids[first : first + len(word)] == word
        ]
        spans.append(min(runs, key=lambda run: abs(run[0] - start), default=(0, 0)))
    starts, ends = zip(*spans, strict=True)
    return usages.assign(start=starts, end=ends).query("start < end")


def main(name: str, model: str, precision: str, old_release: str | None = None) -> None:
    whole = lscnb.load_benchmark(name, noise=True)
    clean = whole.without_noise().usages
    encoder = load_encoder(resolve_model(model, whole.language, precision), "auto")

    def report(step: str, usages: pd.DataFrame, summed: bool = True) -> None:
        vectors = lscnb.embed(usages, model, language=whole.language, precision=precision)
        scores = {}
        for word in whole.gold.index.intersection(vectors.lemmas):
            own, rows = vectors.usages_of(word), word_vectors(vectors, word)
            if summed:
                rows *= [[len(t.pooled)] for t in encoder.tokenise(own[SPAN].to_numpy().tolist())]
            first = (own["period"] == own["period"].iloc[0]).to_numpy()
            scores[word] = [measure(rows[first], rows[~first]) for measure in (apd, prt)]
        gold = whole.gold[list(scores)]
        values = (spearmanr(column, gold)[0] for column in zip(*scores.values(), strict=True))
        print("{:<22}APD {:.3f}  PRT {:.3f}  {:,} usages".format(step, *values, len(usages)))

    report("ours", clean, summed=False)
    report("sub-words summed", clean)
    if whole.language == "no":
        report("noise kept", whole.usages)
    if old_release:
        stated = as_stated(Path(old_release))
        report("wrong offsets", stated)
        report("targets searched for", searched(stated, encoder))
    cells = periti_tahmasebi(1).set_index(["benchmark", "model", "measure"])["published"]
    values = (cells[name, model, measure] for measure in ("apd", "prt"))
    print("{:<22}APD {:.3f}  PRT {:.3f}".format("published", *values))


if __name__ == "__main__":
    main(*sys.argv[1:])
