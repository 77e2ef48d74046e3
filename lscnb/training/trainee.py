"""A sense encoder in training: a frozen base model, LoRA adapters and a head."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import peft
import torch
from peft.helpers import disable_input_dtype_casting
from safetensors.torch import save
from torch import Tensor

from lscnb.cache import writing
from lscnb.embedding.head import TOP_LAYERS, Head
from lscnb.embedding.sense_folder import HEAD
from lscnb.embedding.tokens import Tokens

ADAPTER_SCALE = 2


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


class Trainee(torch.nn.Module):
    """It stays in evaluation mode: dropout is slow on a CPU, and little data is seen twice."""

    def __init__(self, network: Any, head: Head, padding: int, dtype: torch.dtype) -> None:
        super().__init__()
        self.network, self.head, self.padding, self.dtype = network, head, padding, dtype
        for module in network.modules():  # cast once here, and not at every step
            if isinstance(module, torch.nn.Linear) and not module.weight.requires_grad:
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

        reduced = torch.autocast(device.type, self.dtype, enabled=self.dtype != torch.float32)
        with reduced, disable_input_dtype_casting(self.network):
            output = self.network(
                input_ids=ids.to(device), attention_mask=mask.to(device), output_hidden_states=True
            )
        top = torch.stack(output.hidden_states[1:][-TOP_LAYERS:]).float().mean(dim=0)
        return pooling.flatten(1).to(device) @ top.flatten(0, 1)

    def forward(self, targets: Sequence[Tokens]) -> Tensor:
        return self.head(self.states(targets))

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
