"""The part of a sense encoder that turns a word's hidden states into its sense vector."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from lscnb.errors import LscnbError

TOP_LAYERS = 4  # the head reads the mean of these


class Head(torch.nn.Module):
    """Standardise, apply a linear map, and scale to unit length."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, hidden_size: int, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(hidden_size))
        self.register_buffer("deviation", torch.ones(hidden_size))
        self.linear = torch.nn.Linear(hidden_size, width)

    def forward(self, states: Tensor) -> Tensor:
        return functional.normalize(self.linear((states - self.mean) / self.deviation), dim=-1)


def load_head(path: Path) -> Head:
    try:
        weights = load_file(path)
        width, hidden_size = weights["linear.weight"].shape
        head = Head(hidden_size, width)
        head.load_state_dict(weights)
    except (OSError, SafetensorError, KeyError, RuntimeError) as error:
        raise LscnbError(f"{path} is missing or damaged: {error}") from error
    return head
