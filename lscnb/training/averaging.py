"""Joins sense encoders into one by averaging their weights, after Wortsman et al. (2022)."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import peft
import torch
from safetensors.torch import load_file, save
from torch import Tensor

from lscnb.cache import writing
from lscnb.embedding.head import load_head
from lscnb.embedding.models import model_folder
from lscnb.embedding.sense_folder import HEAD, Card, prepare_folder, read_card
from lscnb.errors import LscnbError


def _mean(name: str, weights: list[Tensor]) -> Tensor:
    """Adapters are set side by side, which gives exactly the mean of the changes that they make."""
    if "lora_A" in name:
        return torch.cat(weights)
    if "lora_B" in name:
        return torch.cat(weights, dim=1) / len(weights)
    return torch.stack(weights).mean(dim=0)


def average(out: str | Path, encoders: Sequence[str | Path]) -> Card:
    """Average the weights of sense encoders into a new folder.

    They must share their first stage of training, as an encoder does with one that was trained
    further from it. The result has the licences of them all.
    """
    if len(encoders) < 2:
        raise LscnbError(f"Averaging needs at least two encoders, not {len(encoders)}.")
    folders = [model_folder(str(encoder)) for encoder in encoders]
    cards = [read_card(folder) for folder in folders]
    # The first stage fixes a head's standardisation, so that tells which encoders are related.
    first, *others = (load_head(folder / HEAD).mean for folder in folders)
    for encoder, other in zip(encoders[1:], others, strict=True):
        if first.shape != other.shape or not torch.allclose(first, other):
            raise LscnbError(
                f"{encoders[0]} and {encoder} were not trained from one encoder, so the mean of "
                "their weights would be meaningless."
            )

    folder = Path(out).expanduser()
    prepare_folder(folder)
    for name in (peft.utils.SAFETENSORS_WEIGHTS_NAME, HEAD):
        files = [load_file(source / name) for source in folders]
        means = {key: _mean(key, [file[key] for file in files]) for key in files[0]}
        with writing(folder / name) as scratch:
            scratch.write_bytes(save(means))
    configs = [peft.LoraConfig.from_pretrained(str(source)) for source in folders]
    configs[0].r = sum(config.r for config in configs)
    configs[0].lora_alpha = sum(config.lora_alpha for config in configs)
    configs[0].save_pretrained(str(folder))
    card = replace(cards[0], settings={"mean_of": [member.name for member in folders]}, held_out={})
    for other_card in cards[1:]:
        card = card.with_data(other_card.data, [other_card.commercial_use])
    card.write(folder)
    return card
