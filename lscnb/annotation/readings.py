"""One word as the assistant reads it: the usages that wait, and the answers so far."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any

from lscnb.annotation.senses import ASSISTANT, SORTING, Senses
from lscnb.annotation.sorting import SIZE
from lscnb.annotation.word import Word
from lscnb.cache import content_key
from lscnb.errors import LscnbError, count
from lscnb.senses.marks import NOT_COUNTED, UNSORTED
from lscnb.senses.task import CLASSES, NAME, OTHER_WORD, UNCLEAR, Part, Sense, quoted

MOST_USAGES = 2000  # of one word
MOST_SENSES = 15  # a model that gives more is describing usages, and not senses


@dataclass(frozen=True)
class Brief:
    """What the scholar asks of the assistant."""

    usages: int = 300  # of each word, at most
    senses: Sequence[str] = ()  # that it should use, in any language
    instruction: str = ""
    language: str = "English"  # of the definitions

    def __post_init__(self) -> None:
        if not 1 <= self.usages <= MOST_USAGES:
            raise LscnbError(f"The assistant reads 1 to {MOST_USAGES:,} usages, not {self.usages}.")
        if isinstance(self.senses, str):
            raise LscnbError("senses is a list, with a name or a definition for each.")
        for name in self.senses:
            Senses({}).add(name)  # which refuses what cannot name a sense


class Reading:
    """Usages are known by their anchors' keys, and senses by their names."""

    def __init__(self, word: Word, brief: Brief) -> None:
        self.word, self.size, judged = word, brief.usages, word.judged
        hits = word.texts.sample(judged.occurrences.hits, brief.usages)
        said = judged.by_row(ASSISTANT)
        hits = hits[~hits.index.isin([row for row in said if not said[row].get("is_skipped")])]
        anchors = judged.places.anchors(hits.index)
        keys = list(map(partial(judged.key_for, ASSISTANT), hits.index, anchors))
        if not word.texts.settings.report_sentences:
            anchors = [anchor._replace(text="") for anchor in anchors]
        self._anchors = dict(zip(keys, map(list, anchors), strict=True))
        lines = quoted(judged.every.usages(hits.index)) if len(hits) else []
        self._lines = dict(zip(keys, lines, strict=True))
        self.waiting = sorted(self._anchors)  # keys are hashes, so this order hides the dates
        self.answers: dict[str, str] = {}
        self._asked: set[str] = set()

        # Senses that were only found by clustering are not put to the assistant.
        self._given = judged.senses if judged.has_senses else Senses({})
        self.senses = Senses(deepcopy(self._given.entries))
        for name in brief.senses:
            self.senses.find_or_add(name)
        self._definitions = judged.definitions

    def part(self, keys: Sequence[str]) -> Part:
        senses = {}
        for id, name in self.senses.names.items():
            about = self._definitions.get(name) or self.senses.entries[id].get("word_class")
            senses[id] = f"{name} ({about})" if about else name
        code = content_key(self.word.key, list(keys), senses)[:6]
        return Part(code, self.word.name, [self._lines[key] for key in keys], senses)

    def _name_of(self, sense: Sense, listed: Mapping[str, str]) -> str:
        """Give the name under which an answer is kept, or "" if it cannot be used."""
        if sense.id:
            return listed.get(sense.id, "")
        if sense.kind in (NAME, OTHER_WORD, UNCLEAR):
            return UNSORTED if sense.kind == UNCLEAR else NOT_COUNTED
        word_class = sense.kind if sense.kind in CLASSES else ""
        for name in (sense.definition, f"{sense.definition} ({sense.kind})"):
            if (id := self.senses.find(name)) in self.senses.names:
                if self.senses.entries[id].get("word_class", word_class) == word_class:
                    return self.senses.names[id]
            elif not id and name.lower() != UNSORTED and len(self.senses.names) < MOST_SENSES:
                return self.senses.name(self.senses.add(name, word_class=word_class))
        return ""

    def take(
        self, keys: Sequence[str], listed: Mapping[str, str], answer: Mapping[int, Sense]
    ) -> int:
        """Take the answer to a part that had these usages and `listed` these names by their ids.

        Returns how many usages it settled. The others go on waiting.
        """
        before = len(self.answers)
        self._asked.update(self._anchors.keys() & keys)
        for number, key in enumerate(keys, 1):
            is_answered = number in answer and key in self._anchors
            if is_answered and (name := self._name_of(answer[number], listed)):
                self.answers[key] = name
        self.waiting = [key for key in self.waiting if key not in self.answers]
        return len(self.answers) - before

    def save(self, model: str) -> None:
        """Store the answers as the model's judgments, in one step.

        A usage that it skipped is unsorted, since the answer may lack that usage's whole sense.
        """
        if not self.answers:
            return
        word = self.word
        with word.record.step(f"{model}'s reading of {count(len(self.answers), 'usage')}") as step:
            step.reader = model
            senses = Senses(deepcopy(self._given.entries) | Senses.stored(step, word.key).entries)
            for id, entry in self.senses.entries.items():
                if id not in self._given.entries and not senses.find(entry["name"]):
                    senses.add(**entry)
            for key in sorted(self._asked):
                value: dict[str, Any] = {"anchor": self._anchors[key], "model": model}
                value["sense"] = UNSORTED
                if (name := self.answers.get(key)) is None:
                    value["is_skipped"] = True
                elif name != UNSORTED:
                    value["sense"] = senses.find_or_add(self._given.find(name) or name)
                step.set(word.key, ASSISTANT, key, value)
            senses.save(step, word.key)
            step.set(
                word.key, SORTING, SIZE, max(self.size, step.get(word.key, SORTING, SIZE) or 0)
            )
