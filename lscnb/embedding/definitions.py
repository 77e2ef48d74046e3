"""Embeds dictionary definitions, in the space toward which sense encoders are trained."""

import functools
from collections.abc import Sequence

import numpy as np

from lscnb import cache
from lscnb.embedding.models import Model
from lscnb.embedding.tokens import whole_tokens
from lscnb.progress import progress

BLOCK = 4096  # definitions in one cache entry


def _encode(model: Model, device: str, texts: Sequence[str]) -> dict[str, np.ndarray]:
    from lscnb.embedding.encoder import load_encoder  # torch takes seconds to import

    encoder = load_encoder(model, device)
    tokens = whole_tokens(encoder.tokenizer, list(texts), encoder.max_length)
    vectors = encoder.encode(tokens, model.depth)[:, -1]
    return {"vectors": vectors / np.linalg.norm(vectors, axis=1, keepdims=True)}


def embed_definitions(texts: Sequence[str], model: Model, device: str = "auto") -> np.ndarray:
    """One unit vector a text: the mean of all its tokens in the model's last layer."""
    blocks = [list(texts[first : first + BLOCK]) for first in range(0, len(texts), BLOCK)]
    vectors = []
    for block in progress(blocks, desc="Embedding definitions", unit=" blocks"):
        path = cache.entry("definitions", model.key, block)
        arrays = cache.cached_arrays(path, functools.partial(_encode, model, device, block))
        vectors.append(arrays["vectors"])
    return np.concatenate(vectors)
