"""What each kind of sheet lists, and what an edit of its one editable cell means."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from lscnb.annotation.anchors import SEPARATOR, Anchor, unmark
from lscnb.annotation.lost_letters import LOST
from lscnb.annotation.senses import DISPUTE, LABEL, PIN, SENSE, SETTLEMENT, Senses
from lscnb.annotation.store import Judgments, Step
from lscnb.cache import content_key
from lscnb.errors import LscnbError

ANSWER_OF = "answer of "
ONE_USAGE = "this usage"  # the scope of a label from which the sorter does not learn
Cells = Mapping[str, str]


def anchor_cells(anchor: Anchor, key: str = "") -> dict[str, str]:
    return dict(zip(Anchor._fields, map(str, anchor), strict=True), key=key or anchor.key)


@dataclass(frozen=True)
class UsageSheet:
    """Lists usages, each with a sense: the labels, one reader's checks, or the settlements."""

    path: Path
    kind: str
    reader: str = ""  # who fills it in, if that is not the user

    cell: ClassVar = "sense"
    needed: ClassVar = ("word", "sense", "text")
    columns: ClassVar = (*needed, "date", "source", "document", "place", "fingerprint", "draw")

    def _anchor(self, row: Cells) -> Anchor:
        place = row["place"].partition(".")[0]
        where = row["document"], int(place) if place.isdigit() else 0, row["fingerprint"]
        return Anchor(row["text"], row["date"], *where)

    def key(self, row: Cells) -> str:
        return row["key"] or self._anchor(row).key

    def shown(self, judgments: Judgments, word: str, key: str, version: int | None = None) -> str:
        value = judgments.get(word, self.kind, key, version)
        return Senses.stored(judgments, word, version).name(value["sense"]) if value else ""

    def apply(self, step: Step, word: str, key: str, row: Cells, rows: list[Cells]) -> Any:
        """Give the value that an edited row stands for."""
        if not row["sense"]:
            return None
        if not word or not unmark(row["text"]):
            raise LscnbError("a label needs its word, and a text as in 'The [[car]] stopped.'")
        senses = Senses.stored(step, word)
        if examples := row.get("like"):
            name = f"sense {row['sense']}" if row["sense"].isdigit() else row["sense"]
            sense = senses.find(name) or senses.add(name, examples=examples.split(SEPARATOR))
        elif row["sense"].isdigit() and not row["version"]:
            raise LscnbError(f"no sense is known by the number {row['sense']}. Write a name there")
        elif self.reader and (meant := senses.misspelt_as(row["sense"])):
            raise LscnbError(f"no sense is called {row['sense']!r}. Did they mean {meant!r}?")
        else:
            sense = senses.find_or_add(row["sense"])
        senses.save(step, word)
        earlier = step.get(word, self.kind, key) or {"anchor": list(self._anchor(row))}
        if self.kind == LABEL:
            return earlier | {"sense": sense, "teaches": row.get("scope") != ONE_USAGE}
        return earlier | {"sense": sense} | ({"draw": row["draw"]} if row["draw"] else {})

    def keep_first_answers(self, step: Step, word: str, key: str, row: Cells) -> None:
        """Store the answers as they were before the readers compared them."""
        if self.kind == SETTLEMENT and not step.get(word, DISPUTE, key) and unmark(row["text"]):
            senses = Senses.stored(step, word)
            given = {name: row[name] for name in row if name.startswith(ANSWER_OF) and row[name]}
            first = {n.removeprefix(ANSWER_OF): senses.find_or_add(a) for n, a in given.items()}
            senses.save(step, word)
            step.set(word, DISPUTE, key, {"anchor": list(self._anchor(row)), "first": first})

    def listed(self, judgments: Judgments) -> Iterator[Cells]:
        for word in judgments.words(self.kind):
            for key, value in judgments.all(word, self.kind).items():
                cells = anchor_cells(Anchor(*value["anchor"]), key)
                yield cells | {"word": word, "draw": value.get("draw", "")}


def examples_key(examples: list[str]) -> str:
    return "s" + content_key(examples)[:14]


@dataclass(frozen=True)
class NameSheet:
    """Lists senses by their typical usages. Those that were only found have a hint and no name."""

    path: Path

    kind: ClassVar = "name"
    reader: ClassVar = ""
    cell: ClassVar = "name"
    needed: ClassVar = ("word", "name")
    columns: ClassVar = ("word", "sense", "name", "hint", "examples", "anchors")

    def key(self, row: Cells) -> str:
        return row["key"] or examples_key([row["examples"], row["anchors"]])

    def _id(self, senses: Senses, key: str) -> str | None:
        keys = {entry.get("key", f"s{id}"): id for id, entry in senses.entries.items()}
        return keys.get(key)

    def shown(self, judgments: Judgments, word: str, key: str, version: int | None = None) -> str:
        senses = Senses.stored(judgments, word, version)
        return senses.name(self._id(senses, key) or "")

    def apply(self, step: Step, word: str, key: str, row: Cells, rows: list[Cells]) -> Any:
        """Naming one sense adopts all that were found with it, so the others keep their usages."""
        senses = Senses.stored(step, word)
        is_first = not any(entry.get("key") for entry in senses.entries.values())
        for other in rows if is_first and row["name"] else [row]:
            if not self._id(senses, self.key(other)):
                examples, ids = (other[n].split(SEPARATOR) for n in ("examples", "anchors"))
                is_edited = other["key"] not in ("", examples_key(examples))
                if is_edited and LOST.search(f"{other['hint']} {other['examples']}"):
                    raise LscnbError("saving has lost letters of its examples. Run again")
                details = {"examples": [*filter(None, examples)], "ids": [*filter(None, ids)]}
                name = other["hint"] or f"sense {len(senses.entries) + 1}"
                senses.add(name, key=self.key(other), **details)
        id = self._id(senses, key) or ""
        if senses.entries[id].get("into"):  # a new name parts it from the sense that it went into
            senses.entries[id] = senses.entries[id] | {"into": None}
        senses.rename(id, row["name"] or row["hint"] or senses.entries[id]["name"])
        senses.save(step, word)
        return row["name"]

    def listed(self, judgments: Judgments) -> Iterator[Cells]:
        for word in judgments.words(SENSE):
            for id, entry in Senses.stored(judgments, word).entries.items():
                cells = {"word": word, "sense": id, "key": entry.get("key", f"s{id}")}
                yield cells | {"examples": SEPARATOR.join(entry.get("examples", []))}


@dataclass(frozen=True)
class PinSheet:
    path: Path

    kind: ClassVar = PIN
    reader: ClassVar = ""
    cell: ClassVar = "pinned"
    needed: ClassVar = ("word",)
    columns: ClassVar = ("word", "pinned")

    def key(self, row: Cells) -> str:
        return row["key"] or row["word"]

    def shown(self, judgments: Judgments, word: str, key: str, version: int | None = None) -> str:
        return "yes" if judgments.get(word, PIN, key, version) else ""

    def apply(self, step: Step, word: str, key: str, row: Cells, rows: list[Cells]) -> Any:
        return True if row["pinned"].lower() not in ("", "no") else None

    def listed(self, judgments: Judgments) -> Iterator[Cells]:
        for word in judgments.words(PIN):
            yield from ({"word": query, "key": query} for query in judgments.all(word, PIN))


Sheet = UsageSheet | NameSheet | PinSheet
