"""A sense encoder in training: a frozen base model, LoRA adapters and a head."""

import functools
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import peft
import torch
from peft.helpers import disable_input_dtype_casting
from safetensors.torch import save
from torch import Tensor

from lscnb.cache import writing
from lscnb.embedding.head import TOP_LAYERS, Head
from lscnb.embedding.products import Int8Product, int8_levels
from lscnb.embedding.sense_folder import HEAD
from lscnb.embedding.tokens import Tokens

ADAPTER_SCALE = 2
PARTS = 3  # of a batch, on a processor


def add_adapters(network: Any, rank: int, frozen: int = 0) -> Any:
    """Put LoRA adapters on the linear layers, but not in the pooler or the `frozen` lowest."""
    layers = {
        name.rpartition(".")[2]
        for name, module in network.named_modules()
        if isinstance(module, torch.nn.Linear)
    }
    left_out = ["pooler", *(rf"encoder\.layer\.{number}\." for number in range(frozen))]
    pattern = rf"(?!{'|'.join(left_out)}).*\.({'|'.join(sorted(layers))})"
    config = peft.LoraConfig(r=rank, lora_alpha=ADAPTER_SCALE * rank, target_modules=pattern)
    return peft.get_peft_model(network, config)


class _FrozenProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, states: Tensor, layer: "_Int8Linear") -> Tensor:
        context.layer = layer
        return layer.product(states.flatten(0, -2)).unflatten(0, states.shape[:-1])

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        passed = context.layer.transposed(gradient.flatten(0, -2))
        return passed.unflatten(0, gradient.shape[:-1]), None


class _Int8Linear:
    """The forward pass of a frozen linear layer, whose products run in 8 bits both ways."""

    def __init__(self, layer: torch.nn.Linear, levels: int) -> None:
        self.weight, self.levels = layer.weight.detach(), levels
        bias = torch.zeros(layer.out_features) if layer.bias is None else layer.bias.detach()
        self.product = Int8Product(self.weight, bias, levels)

    @functools.cached_property
    def transposed(self) -> Int8Product:
        weight = self.weight.T.contiguous()
        return Int8Product(weight, torch.zeros(len(weight)), self.levels)

    def __call__(self, states: Tensor) -> Tensor:
        return _FrozenProduct.apply(states, self)


class Trainee(torch.nn.Module):
    """It stays in evaluation mode: dropout is slow on a CPU, and little data is seen twice."""

    def __init__(self, network: Any, head: Head, padding: int, dtype: torch.dtype) -> None:
        super().__init__()
        self.network, self.head, self.padding, self.dtype = network, head, padding, dtype
        for name, module in network.named_modules():  # cast once here, and not at every step
            if isinstance(module, torch.nn.Linear) and "lora_" not in name:
                if dtype == torch.int8 and (levels := int8_levels()):
                    module.forward = _Int8Linear(module, levels)  # type: ignore[assignment]
                else:
                    module.to(dtype)
        self.eval()

    @property
    def device(self) -> torch.device:
        return self.head.mean.device

    def trained(self) -> dict[str, torch.nn.Parameter]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    def states(self, targets: Sequence[Tokens]) -> Tensor:
        """For each target, the mean over its sub-words and the top layers."""
        device = self.device
        sentences = {ids: row for row, ids in enumerate(dict.fromkeys(t.ids for t in targets))}
        longest = max(map(len, sentences))
        ids = torch.full((len(sentences), longest), self.padding)
        mask = torch.zeros_like(ids)
        for sentence, row in sentences.items():
            ids[row, : len(sentence)] = torch.tensor(sentence)
            mask[row, : len(sentence)] = 1
        pooling = torch.zeros(len(targets), *ids.shape)
        for weights, target in zip(pooling, targets, strict=True):
            weights[sentences[target.ids], list(target.pooled)] = 1 / len(target.pooled)

        is_half = self.dtype in (torch.bfloat16, torch.float16)
        reduced = torch.autocast(device.type, self.dtype) if is_half else nullcontext()
        with reduced, disable_input_dtype_casting(self.network):
            output = self.network(
                input_ids=ids.to(device), attention_mask=mask.to(device), output_hidden_states=True
            )
        top = torch.stack(output.hidden_states[1:][-TOP_LAYERS:]).float().mean(dim=0)
        return pooling.flatten(1).to(device) @ top.flatten(0, 1)

    def forward(self, targets: Sequence[Tokens]) -> Tensor:
        """Read the targets in parts of about one length, so that little is spent on padding."""
        order = sorted(range(len(targets)), key=lambda n: (len(targets[n].ids), targets[n].ids))
        sentences = [list(rows) for _, rows in groupby(order, key=lambda row: targets[row].ids)]
        size = -(-len(sentences) // PARTS) if self.device.type == "cpu" else len(sentences)
        parts = (chain(*sentences[n : n + size]) for n in range(0, len(sentences), size))
        states = torch.cat([self.states([targets[row] for row in part]) for part in parts])
        return self.head(states[torch.tensor(order).argsort()])

    @torch.no_grad()
    def standardise(self, batches: Sequence[Sequence[Tokens]]) -> None:
        states = torch.cat([self.states(targets) for targets in batches])
        self.head.mean = states.mean(dim=0)
        self.head.deviation = states.std(dim=0).clamp(min=1e-6)

    def save(self, folder: Path) -> None:
        """Adapters go in PEFT's own layout, in half precision to keep them small."""
        adapters = peft.get_peft_model_state_dict(self.network, save_embedding_layers=False)
        with writing(folder / peft.utils.SAFETENSORS_WEIGHTS_NAME) as scratch:
            scratch.write_bytes(
                save({name: value.half().cpu() for name, value in adapters.items()})
            )
        with writing(folder / HEAD) as scratch:
            scratch.write_bytes(save(self.head.cpu().state_dict()))
        self.network.peft_config["default"].save_pretrained(folder)
