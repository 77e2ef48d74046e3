"""Trains the linear layer that reads word classes from a sense encoder.

python -m lscnb.training.word_classes ENCODER TREEBANKS.zip [SENTENCES]
"""

import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

import conllu
import numpy as np
import pandas as pd
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from lscnb.embedding.chunks import encode_all
from lscnb.embedding.models import Model, resolve_model
from lscnb.embedding.word_classes import CLASSES, LAYERS, OTHER_CLASS
from lscnb.files.tagged import class_of_tag

HELD_OUT = 7, 8, 9  # last digits of sentence numbers: parallel treebanks translate one another
REGULARISATION = 0.01  # scikit-learn's C; features far outnumber the examples of rare classes


def _words(sentence: conllu.TokenList) -> Iterator[tuple[str, int, int, str]]:
    """Each word of letters with its span and class. A contraction has no one class."""
    text, end, covered = sentence.metadata["text"], 0, 0
    for token in sentence:
        is_range = isinstance(token["id"], tuple)
        first, kind, last = token["id"] if is_range else (token["id"], "-", token["id"])
        if kind == "-" and first > covered:
            start = text.index(token["form"], end)
            end, covered = start + len(token["form"]), last
            if token["form"].isalpha() and not is_range:
                yield text, start, end, class_of_tag(token["upos"]) or OTHER_CLASS


def tagged_words(treebanks: Path, sentences: int | None = None) -> pd.DataFrame:
    """From the first sentences of each CoNLL-U file in a zip. A name begins with its language."""
    archive = zipfile.ZipFile(treebanks)
    rows = [
        (name[:2], number % 10 in HELD_OUT, *word)
        for name in archive.namelist()
        for number, sentence in enumerate(conllu.parse(archive.read(name).decode())[:sentences])
        for word in _words(sentence)
    ]
    return pd.DataFrame(rows, columns=["language", "held_out", "context", "start", "end", "class"])


def features_of(words: pd.DataFrame, model: Model) -> np.ndarray:
    spans = list(zip(words["context"], words["start"], words["end"], strict=True))
    chunks = list(encode_all(model, "auto", spans, 1, with_middle=True))
    order = np.argsort(np.concatenate([rows for rows, _, _ in chunks]))
    return np.concatenate([vectors[:, 0] for _, vectors, _ in chunks])[order]


def fit(features: np.ndarray, classes: pd.Series) -> dict[str, np.ndarray]:
    """A logistic regression, with the standardisation folded into its weights."""
    scaler = StandardScaler().fit(features)
    regression = LogisticRegression(C=REGULARISATION, max_iter=300)
    regression.fit(scaler.transform(features), classes.map(CLASSES.index))
    weight = regression.coef_ / scaler.scale_
    bias = regression.intercept_ - weight @ scaler.mean_
    return {"weight": np.ascontiguousarray(weight, np.float32), "bias": bias.astype(np.float32)}


def accuracy(words: pd.DataFrame, found: np.ndarray) -> pd.DataFrame:
    """By language, on the held-out content words, and on those of them that have two classes."""
    spans = words[["context", "start", "end"]].to_numpy()
    words = words.assign(form=[text[a:b].lower() for text, a, b in spans])
    words = words.assign(is_right=words["class"] == np.array(CLASSES)[found])
    words = words[words["class"] != OTHER_CLASS]
    is_ambiguous = words.groupby(["language", "form"])["class"].transform("nunique") > 1
    tests = {"content words": words["held_out"], "two classes": words["held_out"] & is_ambiguous}
    return pd.DataFrame(
        {n: words[t].groupby("language")["is_right"].mean() for n, t in tests.items()}
    )


def train_class_layer(name: str, treebanks: Path, sentences: int | None = None) -> pd.DataFrame:
    """Write the layer of one of lscnb's own encoders, and return its accuracy."""
    from lscnb.embedding.encoder import load_encoder

    model, words = resolve_model(name).on("auto"), tagged_words(treebanks, sentences)
    features, is_taught = features_of(words, model), ~words["held_out"]
    layer = fit(features[is_taught], words["class"][is_taught])
    width = features.shape[1] - load_encoder(model, "auto").network.config.hidden_size
    save_file(layer | {"sense_width": np.array([width])}, LAYERS / f"{name}.safetensors")
    return accuracy(words, (features @ layer["weight"].T + layer["bias"]).argmax(axis=1))


if __name__ == "__main__":
    encoder, archive, *limit = sys.argv[1:]
    print(train_class_layer(encoder, Path(archive), *map(int, limit)).round(2))
