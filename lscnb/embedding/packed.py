"""A forward pass for BERT-shaped encoders on the CPU that spends nothing on padding.

The sentences of a batch are laid end to end. Only attention has to tell them apart; all else is
one matrix product over the real tokens.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from lscnb.embedding.products import make_product


def supports(config: Any) -> bool:
    return (
        config.model_type in ("bert", "roberta", "xlm-roberta", "camembert")
        and config.hidden_act == "gelu"
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
        and not getattr(config, "is_decoder", False)
    )


class _Layer:
    """Only the products run in `dtype`; attention, sums and norms stay in single precision."""

    def __init__(self, layer: Any, heads: int, dtype: torch.dtype) -> None:
        attention, self.heads = layer.attention.self, heads
        self.project = make_product([attention.query, attention.key, attention.value], dtype)
        self.mix = make_product([layer.attention.output.dense], dtype)
        self.widen = make_product([layer.intermediate.dense], dtype)
        self.narrow = make_product([layer.output.dense], dtype)
        self.norms = layer.attention.output.LayerNorm, layer.output.LayerNorm

    def attend(self, states: Tensor, shapes: list[torch.Size]) -> Tensor:
        """`shapes` has the number and length of each run of equally long sentences."""
        runs = self.project(states).float().split([shape.numel() for shape in shapes])
        attended = []
        for run, shape in zip(runs, shapes, strict=True):
            parts = run.view(*shape, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
            mixed = functional.scaled_dot_product_attention(*parts)
            attended.append(mixed.transpose(1, 2).reshape(len(run), -1))
        return torch.cat(attended)

    def finish(self, states: Tensor, attended: Tensor) -> Tensor:
        states = self.norms[0](states + self.mix(attended))
        return self.norms[1](states + self.narrow(functional.gelu(self.widen(states))))


class PackedNetwork:
    def __init__(self, network: Any, dtype: torch.dtype) -> None:
        self.embeddings, heads = network.embeddings, network.config.num_attention_heads
        self.layers = [_Layer(layer, heads, dtype) for layer in network.encoder.layer]

    def states(
        self, sentences: list[tuple[int, ...]], wanted: Tensor, depth: int
    ) -> Iterator[Tensor]:
        """Yield, for layers 1 to `depth`, the states at the `wanted` positions of the batch."""
        runs = [torch.tensor(list(run)) for _, run in groupby(sentences, key=len)]
        shapes = [run.shape for run in runs]
        states = torch.cat([self.embeddings(input_ids=run).flatten(0, 1) for run in runs])
        for layer in self.layers[: depth - 1]:
            states = layer.finish(states, layer.attend(states, shapes))
            yield states[wanted]
        last = self.layers[depth - 1]  # no later layer needs the other tokens
        yield last.finish(states[wanted], last.attend(states, shapes)[wanted])
