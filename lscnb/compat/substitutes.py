"""The words that a masked language model would put in a target's place (Card, 2023)."""

import functools
from typing import Any

import numpy as np
import pandas as pd

from lscnb import cache
from lscnb.embedding.models import Model
from lscnb.errors import NotApplicable

TOP = 10
REACH = 200  # characters of context on each side


@functools.lru_cache(maxsize=1)
def _masked_model(model: Model) -> tuple[Any, Any]:
    import transformers

    from lscnb.embedding.encoder import load_pretrained

    tokenizer = load_pretrained(transformers.AutoTokenizer, model)
    config = load_pretrained(transformers.AutoConfig, model)
    if tokenizer.mask_token is None or type(config) not in transformers.MODEL_FOR_MASKED_LM_MAPPING:
        raise NotApplicable("the model is not a masked language model")
    network, loading = load_pretrained(
        transformers.AutoModelForMaskedLM, model, output_loading_info=True
    )
    if loading["missing_keys"]:  # they would be filled with random numbers
        raise NotApplicable("the model was saved without the part that predicts words")
    return tokenizer, network.eval()


def _predict(model: Model, spans: list[tuple[str, int, int]]) -> list[list[str]]:
    import torch

    from lscnb.embedding.encoder import max_length
    from lscnb.embedding.tokens import target_tokens

    tokenizer, network = _masked_model(model)
    result = []
    for tokens in target_tokens(tokenizer, spans, max_length(tokenizer, network.base_model)):
        place = tokens.pooled.start
        ids = [*tokens.ids[:place], tokenizer.mask_token_id, *tokens.ids[tokens.pooled.stop :]]
        with torch.inference_mode():
            top = network(torch.tensor([ids])).logits[0, place].topk(TOP).indices
        words = (tokenizer.decode([id]).strip() for id in top.tolist())
        result.append([word.lower() for word in words if word.isalpha()])
    return result


def substitutes(usages: pd.DataFrame, model: Model) -> list[list[str]]:
    """For each usage, the likeliest whole words when its target is hidden."""
    spans = []
    for text, start, end in usages[["context", "start", "end"]].to_numpy().tolist():
        left = max(0, start - REACH)
        spans.append((text[left : end + REACH], start - left, end - left))

    def compute() -> dict[str, np.ndarray]:
        return {"words": cache.pack_json(_predict(model, spans))}

    path = cache.entry("substitutes", model.revision, spans)
    return cache.unpack_json(cache.cached_arrays(path, compute)["words"])
