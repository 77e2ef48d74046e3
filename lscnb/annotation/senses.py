"""A word's senses in the store. A sense's id fixes its colour and key, whatever its name."""

import re
from difflib import get_close_matches
from typing import Any

from lscnb.annotation.store import Judgments, Step
from lscnb.errors import LscnbError
from lscnb.senses.marks import CANNOT_TELL, NOT_COUNTED, OTHER, UNSORTED

SENSE, LABEL, CHECK, SETTLEMENT, DISPUTE = "sense", "label", "check", "settlement", "dispute"
RULE, FORM, SORTING, PIN = "rule", "form", "sorting", "pin"
ASSISTANT, TASK = "assistant", "task"
DOCUMENT, CONCEPT = "document", "concept"
MISSPELT = 0.85  # the likeness of two names that differ by about one letter in seven
_CANNOT_TELL = re.compile(r"(?i)\?+|can(no|['’])?t[ _]tell|unclear|unsure")


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()


class Senses:
    """Each entry has a `name`, and perhaps `examples`, or the id that it was merged `into`."""

    def __init__(self, entries: dict[str, dict[str, Any]]) -> None:
        self.entries = dict(sorted(entries.items(), key=lambda item: int(item[0])))

    @classmethod
    def stored(cls, judgments: Judgments, word: str, version: int | None = None) -> "Senses":
        return cls(judgments.all(word, SENSE, version))

    def final(self, id: str) -> str:
        """Follow a sense through its mergers."""
        while id in self.entries and self.entries[id].get("into"):
            id = self.entries[id]["into"]
        return id

    def name(self, id: str) -> str:
        return self.entries.get(id := self.final(id), {"name": id})["name"]

    @property
    def names(self) -> dict[str, str]:
        return {id: entry["name"] for id, entry in self.entries.items() if not entry.get("into")}

    def find(self, name: str) -> str | None:
        """Look a sense up by its name, in any case and spacing, or else by its id."""
        if _CANNOT_TELL.fullmatch(name):
            return CANNOT_TELL
        by_name = {_plain(text): id for id, text in self.names.items()}
        by_name = {_plain(NOT_COUNTED): NOT_COUNTED} | by_name | {OTHER: OTHER}
        return by_name.get(_plain(name)) or (self.final(name) if name in self.entries else None)

    def misspelt_as(self, name: str) -> str | None:
        """Give the name of the sense that an unknown name is nearly, if there is one."""
        if self.find(name) or any(name in e.get("former", []) for e in self.entries.values()):
            return None
        return next(iter(get_close_matches(name, self.names.values(), 1, MISSPELT)), None)

    def add(self, name: str, **details: Any) -> str:
        if not name.strip() or name.strip().isdigit() or _plain(name) == UNSORTED:
            raise LscnbError(f"{name!r} cannot name a sense. Use some words, not a mere number.")
        id = str(max(map(int, self.entries), default=0) + 1)
        self.entries[id] = {"name": name.strip(), **details}
        return id

    def find_or_add(self, name: str) -> str:
        """Give the id of the sense that has or once had a name, and add one if there is none."""
        renamed = (id for id, entry in self.entries.items() if name in entry.get("former", []))
        return self.find(name) or next(map(self.final, renamed), None) or self.add(name)

    def rename(self, id: str, name: str) -> None:
        """Giving a sense another one's name merges it into that."""
        other, entry = self.find(name) if not name.strip().isdigit() else None, self.entries[id]
        if other == CANNOT_TELL:
            raise LscnbError(f"{name!r} cannot name a sense.")
        former = [*entry.get("former", []), entry["name"]]
        if other and other != id:
            self.entries[id] = entry | {"into": other, "former": former}
        elif name != entry["name"]:
            self.entries[id] = entry | self.entries.pop(self.add(name)) | {"former": former}

    def save(self, step: Step, word: str) -> None:
        for id, entry in self.entries.items():
            step.set(word, SENSE, id, entry)
