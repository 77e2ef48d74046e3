"""A sync service keeps two copies of a store that was changed on two machines."""

import glob
from pathlib import Path

from lscnb.annotation.judgments import Judgments
from lscnb.annotation.senses import RULE, SENSE, Senses
from lscnb.annotation.store import Step, Store


def copies_of(store: Store) -> list[Path]:
    """List the files that are named like copies of the store."""
    paths = store.path.parent.glob(f"*{glob.escape(store.path.stem)}*.sqlite*")
    ours = (store.path, store.copy)
    return sorted(p for p in paths if p not in ours and not p.name.endswith("-journal"))


def parting(ours: Judgments, theirs: Judgments) -> int:
    """Give the last version that two stores have in common."""
    common = (n for n, checksum in theirs.checksums.items() if ours.checksums.get(n) == checksum)
    return max(common, default=0)


def _merge_senses(step: Step, theirs: Judgments, word: str, parted: int) -> dict[str, str]:
    """Give our id for each of theirs. Both may have used one id for different new senses."""
    senses, common = Senses.stored(step, word), theirs.all(word, SENSE, parted)
    entries = Senses.stored(theirs, word).entries
    ids = {id: id for id in common}
    for id in (id for id in entries if id not in common):
        details = {name: value for name, value in entries[id].items() if name != "into"}
        ids[id] = senses.find(details["name"]) or senses.add(**details)
    for id, entry in entries.items():
        into = entry.get("into") and ids.get(entry["into"], entry["into"])
        if entry != common.get(id) and ids[id] in senses.names:
            senses.rename(ids[id], senses.name(into) if into else entry["name"])
    senses.save(step, word)
    return ids


def merge(step: Step, theirs: Judgments) -> None:
    """Add what was judged in a copy since the two parted. Where both changed a thing, it holds."""
    parted = parting(step, theirs)
    changed = theirs.since(parted)
    words = dict.fromkeys(word for word, _, _ in changed)
    ids = {word: _merge_senses(step, theirs, word, parted) for word in words}
    for word, kind, key in (topic for topic in changed if topic[1] != SENSE):
        value, ours = theirs.get(word, kind, key), ids[word]
        if isinstance(value, dict) and "sense" in value:
            value = value | {"sense": ours.get(value["sense"], value["sense"])}
        if isinstance(value, dict) and "first" in value:
            value = value | {"first": {n: ours.get(id, id) for n, id in value["first"].items()}}
        is_new_rule = kind == RULE and not theirs.get(word, kind, key, parted)
        if not (is_new_rule and value in [None, *step.all(word, RULE).values()]):
            step.set(word, kind, str(step.version + 1) if is_new_rule else key, value)
