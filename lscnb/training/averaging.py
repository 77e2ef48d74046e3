"""Joins sense encoders into one by averaging what they stored, after Wortsman et al. (2022).

Each of LoRA's two factors is averaged by itself, which keeps the adapters' rank. The product of
the means is near the mean of the products only for encoders that share their first stage.
"""

import shutil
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


def _mean(files: Sequence[Path]) -> dict[str, Tensor]:
    weights = [load_file(file) for file in files]
    return {
        name: torch.stack([own[name] for own in weights]).float().mean(dim=0).to(value.dtype)
        for name, value in weights[0].items()
    }


def average(out: str | Path, encoders: Sequence[str | Path]) -> Card:
    """Average the heads of sense encoders, and each factor of their adapters, into a new folder.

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
        with writing(folder / name) as scratch:
            scratch.write_bytes(save(_mean([own / name for own in folders])))
    shutil.copy(folders[0] / peft.utils.CONFIG_NAME, folder)

    card = replace(cards[0], settings={"mean_of": [own.name for own in folders]}, held_out={})
    for other_card in cards[1:]:
        card = card.with_data(other_card.data, [other_card.commercial_use])
    card.write(folder)
    return card
