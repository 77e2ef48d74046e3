"""Sets a model up for training: a plain one with new adapters, or a sense encoder with its own."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import torch

from lscnb.embedding import packed
from lscnb.embedding.devices import choose_device, cpu_has_bfloat16
from lscnb.embedding.encoder import keep_layers, load_adapters, load_base, load_parts, max_length
from lscnb.embedding.head import Head, load_head
from lscnb.embedding.models import Model, model_folder
from lscnb.embedding.products import int8_levels
from lscnb.embedding.sense_folder import HEAD, Card, read_card
from lscnb.training.trainee import Trainee, add_adapters

WIDTH = 384  # of a sense vector, as of a definition's
WINDOW = 128
FURTHER_TRAINING_RATE = 5e-4  # low, so that an encoder keeps what it has learnt
# A deep model tells senses apart about as well two thirds of the way up as at the top, and its
# lowest layers hardly do. Leaving out the top and not adapting the bottom halves a step's cost.
DEEP_MODEL_LAYERS = 24
KEPT_SHARE = 2 / 3
FROZEN_SHARE = 1 / 4
DEEP_WINDOW = 48  # as accurate as WINDOW, and much quicker on long contexts


@dataclass(frozen=True)
class Schedule:
    tokens: int
    rank: int
    adapter_rate: float
    head_rate: float


# For models as narrow as sense-small's base, and for wider ones.
NARROW = Schedule(tokens=700_000, rank=32, adapter_rate=1e-3, head_rate=2e-3)
WIDE = Schedule(tokens=300_000, rank=16, adapter_rate=8e-4, head_rate=1e-3)


class StartingPoint(NamedTuple):
    trainee: Trainee
    tokenizer: Any
    card: Card
    schedule: Schedule


def _dtype(precision: str, device: torch.device) -> torch.dtype:
    """Choose the type in which the frozen layers multiply. Adapters stay in floating point."""
    if precision not in ("auto", "int8"):
        return getattr(torch, precision)
    if device.type == "cuda":
        reduced = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if reduced else torch.float32
    if device.type != "cpu":
        return torch.float32
    if precision == "auto" and cpu_has_bfloat16():
        return torch.bfloat16
    return torch.int8 if int8_levels() else torch.float32


def _schedule(network: Any) -> Schedule:
    return NARROW if network.config.hidden_size <= WIDTH else WIDE


def starting_point(model: Model, device: str) -> StartingPoint:
    target = choose_device(device)
    if model.tells_senses:
        folder = model_folder(model.source)
        card = read_card(folder)
        tokenizer, network = load_base(card)
        network, head = load_adapters(network, folder, trainable=True), load_head(folder / HEAD)
        if card.layers:  # a deep model keeps its lower half, which saves a fifth of each step
            network.encoder.layer[: card.layers // 2].requires_grad_(False)
        schedule = replace(
            _schedule(network),
            rank=network.peft_config["default"].r,
            adapter_rate=FURTHER_TRAINING_RATE,
            head_rate=FURTHER_TRAINING_RATE,
        )
    else:
        tokenizer, network = load_parts(model)
        window = min(WINDOW, max_length(tokenizer, network))
        card, frozen = Card(model.source, model.revision, window, commercial_use=True), 0
        if model.depth >= DEEP_MODEL_LAYERS and packed.supports(network.config):
            kept, frozen = round(KEPT_SHARE * model.depth), round(FROZEN_SHARE * model.depth)
            keep_layers(network, kept)
            card = replace(card, layers=kept, window=min(window, DEEP_WINDOW))
        schedule = _schedule(network)
        head = Head(network.config.hidden_size, WIDTH)
        network = add_adapters(network, schedule.rank, frozen)
    if target.type == "cpu":  # the fused attention's backward pass is several times slower there
        network.set_attn_implementation("eager")
    trainee = Trainee(network, head, tokenizer.pad_token_id or 0, _dtype(model.precision, target))
    return StartingPoint(trainee.to(target), tokenizer, card, schedule)
