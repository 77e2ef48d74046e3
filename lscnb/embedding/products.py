"""The matrix products of a packed network, in floating point or in 8 bits.

oneDNN's operators are private to torch and may change, so each is used only after it has given
the right answer to a small trial.
"""

import functools
import os
from typing import Protocol

import torch
from torch import Tensor
from torch.nn import functional

from lscnb.embedding.devices import cpu_is_x86

# oneDNN and torch each keep a kernel for 1,024 shapes of batch, and ours seldom repeat.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16")
os.environ.setdefault("LRU_CACHE_CAPACITY", "16")

_TRIAL_ERRORS = (AssertionError, AttributeError, RuntimeError, TypeError, ValueError)
_ZERO = 128  # the unsigned byte that stands for 0


class Product(Protocol):
    def __call__(self, states: Tensor) -> Tensor: ...


class FloatProduct:
    """A linear layer in a floating-point type. oneDNN's is much the fastest on AMD processors."""

    def __init__(self, weight: Tensor, bias: Tensor, dtype: torch.dtype, onednn: bool) -> None:
        self.weight, self.bias, self.onednn = weight.to(dtype), bias.to(dtype), onednn
        if onednn:
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight, 1024)

    def __call__(self, states: Tensor) -> Tensor:
        states = states.to(self.bias.dtype)
        if not self.onednn:
            return functional.linear(states, self.weight, self.bias)
        return torch.ops.mkldnn._linear_pointwise(states, self.weight, self.bias, "none", [], "")


class Int8Product:
    """A linear layer in 8 bits. Each token has its own scale, so its batch does not affect it."""

    def __init__(self, weight: Tensor, bias: Tensor, levels: int) -> None:
        self.bias = bias
        self.scales = weight.abs().amax(dim=1).clamp(min=1e-12) / levels
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        rounded = (weight / self.scales[:, None]).round().to(torch.int8)
        self.weight = torch.ops.onednn.qlinear_prepack(rounded, [1024, weight.shape[1]])

    def __call__(self, states: Tensor) -> Tensor:
        largest = torch.maximum(states.amax(1, keepdim=True), -states.amin(1, keepdim=True))
        scales = largest.clamp_(min=1e-12) / 127
        # The cast truncates, so adding a half rounds.
        rounded = (states * scales.reciprocal()).add_(_ZERO + 0.5).to(torch.int16).to(torch.uint8)
        inputs = (rounded, 1.0, _ZERO, self.weight, self.scales, self.zeros, None)
        sums = torch.ops.onednn.qlinear_pointwise(*inputs, 1.0, 0, torch.float32, "none", [], "")
        return torch.addcmul(self.bias, sums, scales, out=sums)


@functools.cache
def onednn_works(dtype: torch.dtype) -> bool:
    values = torch.linspace(-1, 1, 64 * 64).mul(1000).sin().div(4).view(64, 64)
    states, weight, bias = values[:5], values.flip(0), values[7]
    tolerance = 1e-5 if dtype == torch.float32 else 2e-2
    try:
        found, expected = (FloatProduct(weight, bias, dtype, use)(states) for use in (True, False))
        torch.testing.assert_close(found, expected, rtol=tolerance, atol=tolerance)
    except _TRIAL_ERRORS:
        return False
    return cpu_is_x86()


@functools.cache
def int8_levels() -> int | None:
    """The largest weight whose products are exact: without VNNI, sums overflow above 63."""
    ones = torch.ones(64, 64)
    for levels in (127, 63) if cpu_is_x86() else ():
        try:
            torch.testing.assert_close(Int8Product(ones, ones[0], levels)(ones), ones * 65)
        except _TRIAL_ERRORS:
            continue
        return levels
    return None


def make_product(layers: list[torch.nn.Linear], dtype: torch.dtype) -> Product:
    """Join linear layers side by side. Where 8 bits do not work, use single precision."""
    weight = torch.cat([layer.weight for layer in layers]).detach()
    bias = torch.cat([layer.bias for layer in layers]).detach()
    if dtype == torch.int8:
        if levels := int8_levels():
            return Int8Product(weight, bias, levels)
        dtype = torch.float32
    return FloatProduct(weight, bias, dtype, onednn_works(dtype))
