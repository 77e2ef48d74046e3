"""Reads a word's class from the same pass of a sense encoder that gives its sense vector."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from lscnb.embedding.models import Model

NOUN, VERB, ADJECTIVE, ADVERB, NAME, OTHER_CLASS = CLASSES = (
    "noun",
    "verb",
    "adjective",
    "adverb",
    "name",
    "other",
)
LAYERS = Path(__file__).parent / "class_layers"


def layer_file(model: Model) -> Path | None:
    """None for a model that has no class layer, as one that a user trained."""
    path = LAYERS / f"{model.source}.safetensors"
    return path if path.parent == LAYERS and path.is_file() else None


def classify(layer: Path, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Split what `encode_all` gives `with_middle` into sense vectors and positions in `CLASSES`."""
    weights = load_file(layer)
    scores = features @ weights["weight"].T + weights["bias"]
    return features[:, : int(weights["sense_width"][0])], scores.argmax(axis=1)
