"""A forward pass for BERT-shaped encoders on the CPU that spends nothing on padding.

The sentences of a batch are laid end to end. Only attention has to tell them apart; all else is
one matrix product over the real tokens.
"""

import functools
import os
import platform
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

# oneDNN and torch each keep a kernel for 1,024 shapes of batch, and ours seldom repeat.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16")
os.environ.setdefault("LRU_CACHE_CAPACITY", "16")


def supports(config: Any) -> bool:
    return (
        config.model_type in ("bert", "roberta", "xlm-roberta", "camembert")
        and config.hidden_act == "gelu"
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
        and not getattr(config, "is_decoder", False)
    )


def _onednn_product(states: Tensor, weight: Tensor, bias: Tensor, gelu: bool) -> Tensor:
    activation: tuple = ("gelu", [], "none") if gelu else ("none", [], "")
    return torch.ops.mkldnn._linear_pointwise(states, weight, bias, *activation)


def _onednn_layout(weight: Tensor) -> Tensor:
    return torch.ops.mkldnn._reorder_linear_weight(weight, 1024)


def _public_product(states: Tensor, weight: Tensor, bias: Tensor, gelu: bool) -> Tensor:
    result = functional.linear(states, weight, bias)
    return functional.gelu(result) if gelu else result


@functools.cache
def onednn_works(dtype: torch.dtype) -> bool:
    """oneDNN's product is much faster than the default one on AMD processors.

    Its operators are private to torch and may change, so they are used only if they give the
    public operators' answer to a small trial.
    """
    if platform.machine() not in ("x86_64", "AMD64"):
        return False
    values = torch.linspace(-1, 1, 64 * 64).mul(1000).sin().div(4).view(64, 64).to(dtype)
    states, weight, bias = values[:5], values.flip(0), values[7]
    tolerance = 1e-5 if dtype == torch.float32 else 2e-2
    try:
        for gelu in (False, True):
            found = _onednn_product(states, _onednn_layout(weight), bias, gelu)
            expected = _public_product(states, weight, bias, gelu)
            torch.testing.assert_close(found, expected, rtol=tolerance, atol=tolerance)
    except (AssertionError, AttributeError, RuntimeError, TypeError, ValueError):
        return False
    return True


class Product:
    """Linear layers side by side, with their weights laid out once for the fastest kernel."""

    def __init__(self, *layers: torch.nn.Linear, dtype: torch.dtype, gelu: bool = False) -> None:
        self.weight = torch.cat([layer.weight for layer in layers]).detach().to(dtype)
        self.bias = torch.cat([layer.bias for layer in layers]).detach().to(dtype)
        self.gelu = gelu
        self.onednn = onednn_works(dtype)
        if self.onednn:
            self.weight = _onednn_layout(self.weight)

    def __call__(self, states: Tensor) -> Tensor:
        product = _onednn_product if self.onednn else _public_product
        if self.gelu and self.bias.dtype == torch.float32:  # oneDNN's own GELU is slow on AVX2
            return functional.gelu(product(states, self.weight, self.bias, False))
        return product(states.to(self.bias.dtype), self.weight, self.bias, self.gelu)


class _Layer:
    """Only the products run in `dtype`; attention, sums and norms stay in single precision."""

    def __init__(self, layer: Any, heads: int, dtype: torch.dtype) -> None:
        own, self.heads = layer.attention.self, heads
        self.project = Product(own.query, own.key, own.value, dtype=dtype)
        self.mix = Product(layer.attention.output.dense, dtype=dtype)
        self.widen = Product(layer.intermediate.dense, dtype=dtype, gelu=True)
        self.narrow = Product(layer.output.dense, dtype=dtype)
        self.norms = layer.attention.output.LayerNorm, layer.output.LayerNorm

    def attend(self, states: Tensor, bounds: list[int]) -> Tensor:
        parts = self.project(states).float().view(1, len(states), 3, self.heads, -1)
        attended = [
            functional.scaled_dot_product_attention(
                *parts[:, start:end].permute(2, 0, 3, 1, 4)
            ).transpose(1, 2)
            for start, end in pairwise(bounds)
        ]
        return torch.cat(attended, dim=1).view(states.shape)

    def finish(self, states: Tensor, attended: Tensor) -> Tensor:
        states = self.norms[0](states + self.mix(attended))
        return self.norms[1](states + self.narrow(self.widen(states)))


class PackedNetwork:
    def __init__(self, network: Any, dtype: torch.dtype) -> None:
        self.embeddings, heads = network.embeddings, network.config.num_attention_heads
        self.layers = [_Layer(layer, heads, dtype) for layer in network.encoder.layer]

    def states(
        self, sentences: list[tuple[int, ...]], wanted: Tensor, depth: int
    ) -> Iterator[Tensor]:
        """Yield, for layers 1 to `depth`, the states at the `wanted` positions of the batch."""
        bounds = [0, *accumulate(map(len, sentences))]
        states = torch.cat([self.embeddings(input_ids=torch.tensor([ids]))[0] for ids in sentences])
        for layer in self.layers[: depth - 1]:
            states = layer.finish(states, layer.attend(states, bounds))
            yield states[wanted]
        last = self.layers[depth - 1]  # no later layer needs the other tokens
        yield last.finish(states[wanted], last.attend(states, bounds)[wanted])
