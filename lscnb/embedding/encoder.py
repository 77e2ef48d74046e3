"""Runs a Hugging Face encoder over usages."""

import functools
import json
import os
import threading
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numpy as np
import torch
import transformers
from safetensors import SafetensorError

from lscnb.embedding import packed
from lscnb.embedding.devices import choose_device
from lscnb.embedding.head import TOP_LAYERS, Head, load_head
from lscnb.embedding.models import (
    NEEDS_ITS_ACCENTS,
    Model,
    download_errors,
    download_weights,
    hub_file,
    model_folder,
    not_downloaded,
    pinned_model,
)
from lscnb.embedding.sense_folder import HEAD, Card, read_card
from lscnb.embedding.tokens import TARGET_MARKS, Tokens, marked_tokens, sense_tokens, target_tokens
from lscnb.errors import LscnbError, Unavailable, count

TOKEN_BUDGET = {"cpu": 512, "mps": 4096, "cuda": 16384}

_packing = threading.Lock()  # or each thread would make its own copy of the weights


def load_pretrained(loader: Any, model: Model, **options: Any) -> Any:
    """Call `loader.from_pretrained`, asking the hub only for what is not on disk."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    # Or it would ask the hub, in a thread of its own, to convert a model that has only .bin files.
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    if model.local:
        try:
            return loader.from_pretrained(model.source, **options)
        except (OSError, ValueError) as error:
            raise LscnbError(f"{model.source} does not hold a whole model: {error}") from error
    load = functools.partial(
        loader.from_pretrained, model.source, revision=model.revision, **options
    )
    # Offline, a tokenizer whose files are missing loads as an empty one, and raises nothing.
    try:
        loaded = load(local_files_only=True)
        if not _is_empty_tokenizer(loaded):
            return loaded
    except (OSError, ValueError):
        pass
    try:
        return load()
    except download_errors() as error:
        raise not_downloaded(model.source) from error


def _is_empty_tokenizer(loaded: Any) -> bool:
    return hasattr(loaded, "all_special_ids") and len(loaded) <= len(loaded.all_special_ids) + 1


def _marked_length(model: Model, tokenizer: Any) -> int | None:
    """The input length of a model trained on marked targets; None for any other model."""
    if not all(mark in tokenizer.get_added_vocab() for mark in TARGET_MARKS):
        return None
    name = "sentence_bert_config.json"
    path = Path(model.source, name) if model.local else hub_file(model.source, name, model.revision)
    return json.loads(path.read_text("utf-8"))["max_seq_length"] if path.exists() else None


def max_length(tokenizer: Any, network: Any) -> int:
    # RoBERTa's positions start after its padding index.
    padding = getattr(getattr(network, "embeddings", None), "padding_idx", None)
    reserved = 0 if padding is None else padding + 1
    positions = getattr(network.config, "max_position_embeddings", 512) - reserved
    return min(tokenizer.model_max_length, positions)


@dataclass(frozen=True)
class Encoder:
    tokenizer: Any
    network: Any
    max_length: int
    marks_target: bool
    dtype: torch.dtype  # of the matrix products
    head: Head | None = None  # a sense encoder's

    @functools.cached_property
    def _packed(self) -> packed.PackedNetwork:
        return packed.PackedNetwork(self.network, self.dtype)

    def tokenise(self, usages: list[tuple[str, int, int]]) -> list[Tokens]:
        if self.marks_target:
            return marked_tokens(self.tokenizer, usages, self.max_length)
        if self.head:
            return sense_tokens(self.tokenizer, usages, self.max_length)
        return target_tokens(self.tokenizer, usages, self.max_length)

    def encode(
        self,
        tokens: list[Tokens],
        depth: int,
        advance: Callable[[int], object] = int,
        with_middle: bool = False,
    ) -> np.ndarray:
        """Vectors of shape (usages, depth, width). Each distinct sentence is run once.

        `with_middle` appends to a sense vector the state of the middle layer, for word classes.
        """
        rows_of: dict[tuple[int, ...], list[int]] = {}
        for row, usage in enumerate(tokens):
            rows_of.setdefault(usage.ids, []).append(row)
        waiting = sorted(rows_of, key=len, reverse=True)
        hidden = self.network.config.hidden_size
        width = self.head.linear.out_features + hidden * with_middle if self.head else hidden
        vectors = np.empty((len(tokens), depth, width), np.float32)
        budget = TOKEN_BUDGET[self.network.device.type]
        while waiting:
            batch = waiting[: max(1, budget // len(waiting[0]))]
            rows = [row for ids in batch for row in rows_of[ids]]
            pooled = [[tokens[row].pooled for row in rows_of[ids]] for ids in batch]
            try:
                vectors[rows] = self._pool(batch, pooled, depth, with_middle)
            except (RuntimeError, MemoryError) as error:
                # Out of memory, a CPU or MPS gives a plain RuntimeError. Any other cause of one
                # is met again with a single sentence, and then raised.
                if len(batch) > 1:
                    budget //= 2
                    continue
                if isinstance(error, MemoryError | torch.OutOfMemoryError):
                    raise LscnbError("One sentence does not fit in the device's memory.") from error
                raise
            del waiting[: len(batch)]
            advance(len(rows))
        return vectors

    @torch.inference_mode()
    def _pool(
        self, batch: list[tuple[int, ...]], pooled: list[list[range]], depth: int, with_middle: bool
    ) -> np.ndarray:
        device = self.network.device
        depth = self.network.config.num_hidden_layers if self.head else depth
        pack = device.type == "cpu" and packed.supports(self.network.config)
        lengths = [len(ids if pack else batch[0]) for ids in batch]
        starts = accumulate(lengths, initial=0)
        spans = [(s, span) for s, targets in zip(starts, pooled, strict=False) for span in targets]
        wanted = torch.tensor([start + i for start, span in spans for i in span], device=device)
        if pack:
            with _packing:
                network = self._packed
            states = list(network.states(batch, wanted, depth))
        else:
            states = [layer.flatten(0, 1)[wanted] for layer in self._padded(batch)[1 : depth + 1]]
        kept = [states[depth // 2 - 1], *states[-TOP_LAYERS:]] if self.head else states
        pieces = torch.stack(kept, dim=1).float().cpu().split([len(span) for _, span in spans])
        vectors = torch.stack([piece.mean(dim=0) for piece in pieces])
        if not self.head:
            return vectors.numpy()
        middle, senses = vectors[:, :1], self.head(vectors[:, 1:].mean(dim=1, keepdim=True))
        return (torch.cat([senses, middle], dim=-1) if with_middle else senses).numpy()

    def _padded(self, batch: list[tuple[int, ...]]) -> tuple[torch.Tensor, ...]:
        ids = torch.full((len(batch), len(batch[0])), self.tokenizer.pad_token_id or 0)
        mask = torch.zeros_like(ids)
        for row, sentence in enumerate(batch):
            ids[row, : len(sentence)] = torch.tensor(sentence)
            mask[row, : len(sentence)] = 1
        device = self.network.device
        reduced = self.dtype in (torch.bfloat16, torch.float16)  # only the packed pass has 8 bits
        with torch.autocast(device.type, self.dtype) if reduced else nullcontext():
            return self.network(
                input_ids=ids.to(device), attention_mask=mask.to(device), output_hidden_states=True
            ).hidden_states


def _load_network(model: Model) -> Any:
    """Load a network, and refuse missing weights, which transformers would make random."""
    download_weights(model)
    options = {"dtype": torch.float32, "output_loading_info": True}
    try:
        network, loading = load_pretrained(transformers.AutoModel, model, **options)
    except (SafetensorError, RuntimeError, UnpicklingError, EOFError) as error:
        raise LscnbError(f"The weights of {model.source} cannot be read: {error}") from error
    unused = ("pooler.", "decoder.")
    if missing := sorted(key for key in loading["missing_keys"] if not key.startswith(unused)):
        instead = sorted(loading["unexpected_keys"])[:1]
        raise LscnbError(
            f"The checkpoint of {model.source} lacks {count(len(missing), 'weight')} of the model, "
            f"such as {missing[0]}." + (f" It has others, such as {instead[0]}." if instead else "")
        )
    return network


def load_parts(model: Model) -> tuple[Any, Any]:
    """A plain model's tokenizer and network."""
    options = {"strip_accents": False} if model.source in NEEDS_ITS_ACCENTS else {}
    tokenizer = load_pretrained(transformers.AutoTokenizer, model, **options)
    if _is_empty_tokenizer(tokenizer) or not tokenizer.is_fast:
        problem = LscnbError if model.local else Unavailable
        raise problem(f"{model.source} has no tokenizer that gives character offsets")
    network = _load_network(model)
    return tokenizer, network.get_encoder() if network.config.is_encoder_decoder else network


def keep_layers(network: Any, layers: int) -> None:
    """Cut a BERT-shaped network off above its first layers."""
    del network.encoder.layer[layers:]
    network.config.num_hidden_layers = layers


def load_base(card: Card) -> tuple[Any, Any]:
    """The tokenizer and network that a sense encoder's adapters belong to."""
    tokenizer, network = load_parts(pinned_model(card.base, card.revision))
    if card.layers:
        keep_layers(network, card.layers)
    return tokenizer, network


def load_adapters(network: Any, folder: Path, *, trainable: bool = False) -> Any:
    import peft

    for name in (peft.utils.CONFIG_NAME, peft.utils.SAFETENSORS_WEIGHTS_NAME):
        if not (folder / name).is_file():  # PEFT would look for it on the hub
            raise LscnbError(f"{folder} is not a whole sense encoder: it has no {name}.")
    try:
        return peft.PeftModel.from_pretrained(network, folder, is_trainable=trainable)
    except (SafetensorError, RuntimeError, ValueError) as error:
        raise LscnbError(f"The adapters in {folder} cannot be loaded: {error}") from error


def _dtype(model: Model) -> torch.dtype:
    # Half precision has a key of its own, and `Model.on` asks for it. So "auto" is single here.
    return getattr(torch, model.precision.replace("auto", "float32"))


@functools.lru_cache(maxsize=2)  # a quick and a large one take turns
def _load_sense_encoder(model: Model, device: torch.device) -> Encoder:
    folder = model_folder(model.source)
    card = read_card(folder)
    tokenizer, network = load_base(card)
    network = load_adapters(network, folder).merge_and_unload().eval().to(device)
    return Encoder(tokenizer, network, card.window, False, _dtype(model), load_head(folder / HEAD))


@functools.lru_cache(maxsize=1)
def _load_plain_encoder(model: Model, device: torch.device) -> Encoder:
    tokenizer, network = load_parts(model)
    marked = _marked_length(model, tokenizer)
    length = marked or max_length(tokenizer, network)
    return Encoder(tokenizer, network.eval().to(device), length, marked is not None, _dtype(model))


def load_encoder(model: Model, device: str = "auto") -> Encoder:
    """Load a model. The last two sense encoders, and the last other model, stay in memory."""
    load = _load_sense_encoder if model.tells_senses else _load_plain_encoder
    return load(model, choose_device(device))
