"""The folder that holds a sense encoder: LoRA adapters, a head, and a card that describes them."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from lscnb.cache import write_text
from lscnb.errors import LscnbError

FORMAT = 3  # format 1 lacks `layers`, and 2 lacks `thresholds`
CARD = "sense-encoder.json"
HEAD = "head.safetensors"
SHIPPED = Path(__file__).parent / "encoders"


@dataclass(frozen=True)
class Thresholds:
    """What an encoder's cosines mean. The defaults suit those trained toward definitions alone."""

    likeness: float | None = 0.8  # two groups are one sense at this share of the cosine within
    stray: float = 0.3  # a usage that is less near to every sense that was found is "other"
    member: float = 0.45  # the same for a scholar's senses, which may be only some of a word's
    definition: float = 0.15  # a usage that is less near to a definition does not fit it


@dataclass(frozen=True)
class Card:
    """What is needed to run a sense encoder, and how it was made."""

    base: str  # a hub id, or a folder
    revision: str
    window: int  # the most tokens read at once
    definitions: dict[str, str] | None = None  # the source and revision of what embeds them
    settings: dict[str, Any] = field(default_factory=dict)
    data: list[dict[str, Any]] = field(default_factory=list)
    commercial_use: bool | None = None  # None: it depends on data that a user supplied
    held_out: dict[str, float | None] = field(default_factory=dict)
    layers: int | None = None  # how many of the base's layers are run; None is all
    thresholds: Thresholds = Thresholds()

    def with_data(
        self, data: Sequence[dict[str, Any]], commercial_use: Sequence[bool | None]
    ) -> "Card":
        """An encoder keeps the licences of all that it learnt from, and the strictest decides."""
        allowed = {self.commercial_use, *commercial_use}
        strictest = next(answer for answer in (False, None, True) if answer in allowed)
        added = [entry for entry in data if entry not in self.data]
        return replace(self, data=self.data + added, commercial_use=strictest)

    def write(self, folder: Path) -> None:
        content = {"format": FORMAT} | asdict(self)
        write_text(folder / CARD, json.dumps(content, indent=2, ensure_ascii=False) + "\n")


def prepare_folder(folder: Path) -> None:
    if (folder / CARD).exists():
        raise LscnbError(f"{folder} already holds an encoder. Delete it, or name another folder.")
    if (folder / "config.json").exists():
        raise LscnbError(f"{folder} holds another model. Name a new folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise LscnbError(f"Cannot write {folder}: {error.strerror}.") from error


def is_sense_encoder(folder: Path) -> bool:
    return (folder / CARD).is_file()


def read_card(folder: Path) -> Card:
    try:
        content = json.loads((folder / CARD).read_text(encoding="utf-8"))
        if content.pop("format") > FORMAT:
            raise LscnbError(f"{folder} was written by a newer lscnb. Upgrade to use it.")
        return Card(**content | {"thresholds": Thresholds(**content.get("thresholds", {}))})
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise LscnbError(f"{folder / CARD} does not describe a sense encoder: {error}.") from error
