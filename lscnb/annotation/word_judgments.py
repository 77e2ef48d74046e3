"""One word's judgments at one time, tied to its hits."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from lscnb.annotation import checking
from lscnb.annotation.anchors import Anchor, marked
from lscnb.annotation.fingerprints import Fingerprints
from lscnb.annotation.occurrences import Occurrences
from lscnb.annotation.places import Places
from lscnb.annotation.rules import COLUMN, describe_rule, unmet
from lscnb.annotation.senses import (
    ASSISTANT,
    CHECK,
    DISPUTE,
    DOCUMENT,
    FORM,
    LABEL,
    RULE,
    SENSE,
    SETTLEMENT,
    Senses,
)
from lscnb.annotation.sheet_kinds import examples_key
from lscnb.annotation.store import Judgments
from lscnb.corpus.search import without_forms
from lscnb.errors import LscnbError, count, some, warn
from lscnb.senses.marks import CANNOT_TELL, UNSORTED
from lscnb.senses.naming import as_pairs
from lscnb.settings import Settings
from lscnb.text.lemmas import bare


def found_senses(usages: pd.DataFrame, names: Mapping[str, str]) -> Senses:
    """Give each found sense the usages that are an `example_of` it, as it would be stored."""
    entries = {}
    for id, name in names.items():
        texts = list(marked(usages[usages["example_of"] == id]).str.replace("|", "/"))
        entries[id] = {"name": name, "examples": texts, "key": examples_key(texts)}
    return Senses(entries)


@dataclass(frozen=True, eq=False)
class WordJudgments:
    stored: Judgments
    word: str  # as the store has it
    every: Occurrences  # with any forms that the scholar left out
    places: Places
    fingerprints: Fingerprints
    settings: Settings
    find_senses: Callable[[Occurrences], Senses]  # as `discover` does
    _all: dict[str, dict] = field(default_factory=dict)  # by kind, as are the next two
    _located: dict[str, dict[str, tuple[int, ...]]] = field(default_factory=dict)
    _keys: dict[str, dict[int, str]] = field(default_factory=dict)

    def all(self, kind: str) -> dict:
        if kind not in self._all:
            self._all[kind] = self.stored.all(self.word, kind)
        return self._all[kind]

    @functools.cached_property
    def in_all_documents(self) -> Occurrences:
        """The hits without any forms that were left out."""
        index, forms = self.every.index, list(self.all(FORM))
        hits = without_forms(index, self.every.hits, forms)
        return Occurrences(index, hits) if forms else self.every

    @functools.cached_property
    def documents_left_out(self) -> dict[str, str]:
        """The key of each document that was left out, which is its fingerprint."""
        if not (stored := self.all(DOCUMENT)):
            return {}
        names = self.every.sources["document"].set_axis(self.every.index.documents["id"])
        matches = self.fingerprints.find(list(stored))
        if lost := [cited for key, cited in stored.items() if not matches[key].documents]:
            warn(
                f"You left {some(lost, between='; ')} out of {self.word}, but no text is like that "
                "any longer. If it was only changed, leave it out again."
            )
        return {names[id]: key for key in stored for id in matches[key].documents if id in names}

    @functools.cached_property
    def occurrences(self) -> Occurrences:
        return self.in_all_documents.without(list(self.documents_left_out))

    @functools.cached_property
    def usage_kinds(self) -> list[str]:
        """The kinds of judgment that are about single usages."""
        values = {k: next(iter(self.all(k).values())) for k in self.stored.kinds(self.word)}
        return [k for k, value in values.items() if isinstance(value, dict) and "anchor" in value]

    def located(self, kind: str) -> dict[str, tuple[int, ...]]:
        """Give the rows of the hits that each judgment is about, by its key."""
        if kind not in self._located:
            anchors = {key: Anchor(*value["anchor"]) for key, value in self.all(kind).items()}
            self._located[kind] = self.places.locate(anchors)
        return self._located[kind]

    def keys(self, kind: str) -> dict[int, str]:
        """Give the key of each row's newest judgment."""
        if kind not in self._keys:
            self._keys[kind] = {r: key for key, rows in self.located(kind).items() for r in rows}
        return self._keys[kind]

    def key_for(self, kind: str, row: int, anchor: Anchor) -> str:
        """Give a row its key. That of its place may belong to a usage that was once there."""
        if key := self.keys(kind).get(row):
            return key
        key = anchor.key
        while self.stored.get(self.word, kind, key):
            key += "x"
        return key

    def by_row(self, kind: str) -> dict[int, dict]:
        values = self.all(kind)
        return {row: values[key] for row, key in self.keys(kind).items()}

    def lost(self, kind: str) -> list[dict]:
        """List the judgments whose usage is not in the texts, or is in doubt."""
        located = self.located(kind)
        return [value for key, value in self.all(kind).items() if key not in located]

    def _is_meant(self, word: str) -> bool:
        return word.lower() in (self.word.lower(), bare(self.word).lower())

    @property
    def definitions(self) -> dict[str, str]:
        """Those of the settings, and those that were typed, by the names of their senses."""
        given = self.settings.definitions
        typed = (e for e in self.all(SENSE).values() if "definition" in e and not e.get("into"))
        return {
            n: text for word in given if self._is_meant(word) for n, text in given[word].items()
        } | {entry["name"]: entry["definition"] for entry in typed}

    def _rows_with(self, phrase: str) -> pd.Index:
        hits = self.every.hits
        sentences = self.every.index.sentences(hits["sentence"])
        places = sentences["text"].str.find(phrase)
        if (number := sentences["text"][places >= 0].nunique()) != 1:
            raise LscnbError(
                f"The example {phrase!r} should be in one sentence with {self.word}. "
                f"It is in {number}."
            )
        offsets = hits["start"] - sentences["start"] - places
        is_inside = (places >= 0) & offsets.between(0, len(phrase))
        return hits.index[is_inside if is_inside.any() else places >= 0]

    @functools.cached_property
    def _given_names(self) -> dict[int, str]:
        """The senses that a table of usages, or the settings' examples, give some hits."""
        column = self.every.hits.get("sense", pd.Series()).dropna().astype(str).str.strip()
        names = {
            row: f"sense {name}" if name.isdigit() else name for row, name in column.items() if name
        }
        for word, sense, phrase in self.settings.examples:
            names |= dict.fromkeys(self._rows_with(phrase) if self._is_meant(word) else [], sense)
        return names

    @functools.cached_property
    def _given_senses(self) -> Senses:
        senses = Senses.stored(self.stored, self.word)
        for name in dict.fromkeys([*self.definitions, *self._given_names.values()]):
            senses.find_or_add(name)
        return senses

    @property
    def has_senses(self) -> bool:
        """Whether the scholar has said anything of the word's senses."""
        return bool(self._given_senses.entries)

    def _with_examples(self, entry: dict) -> dict:
        """Fetch a sense's examples from the texts, if the store has only their anchors."""
        if "examples" in entry or "example_anchors" not in entry:
            return entry
        anchors = {str(n): Anchor(*anchor) for n, anchor in enumerate(entry["example_anchors"])}
        found = self.places.anchors([row for (row,) in self.places.locate(anchors).values()])
        return entry | {"examples": [anchor.text.replace("|", "/") for anchor in found]}

    @functools.cached_property
    def senses(self) -> Senses:
        senses = self._given_senses if self.has_senses else self.find_senses(self.occurrences)
        senses = Senses({id: self._with_examples(entry) for id, entry in senses.entries.items()})
        if self.settings.report_sentences:
            return senses
        pairs = as_pairs(senses.names, self.every.index.corpus.language)
        return Senses({id: e | {"name": pairs.get(id, "")} for id, e in senses.entries.items()})

    @functools.cached_property
    def labels(self) -> pd.DataFrame:
        """Each labelled hit's `sense`, and whether the sorter learns from it."""
        given = {
            row: {"sense": self._given_senses.find_or_add(name), "teaches": True}
            for row, name in self._given_names.items()
        }
        labels = given | self.by_row(LABEL)
        table = pd.DataFrame(list(labels.values()), list(labels), ["sense", "teaches"])
        return table[table.index.isin(self.occurrences.hits.index)].astype({"teaches": bool})

    @functools.cached_property
    def rules(self) -> dict[str, tuple[dict, pd.Series]]:
        """Each rule, oldest first, with a mask of the hits that it covers."""
        rows, rules = self.occurrences.hits.index, {}
        for key, rule in sorted(self.all(RULE).items(), key=lambda item: int(item[0])):
            if lacking := unmet(self.every.index, rule["filters"]):
                said = describe_rule(
                    rule["filters"], self.senses.name(rule["sense"]), rule["never"]
                )
                warn(
                    f"The rule that {said} covers nothing, since none of these texts has that "
                    f"{lacking[0].removeprefix(COLUMN)}. If a column was renamed, the explorer "
                    "offers its new name beside the rule."
                )
            covers = pd.Series(False, rows) if lacking else self.every.matching(rule["filters"])
            rules[key] = rule, covers[rows]
        return rules

    @functools.cached_property
    def ruled(self) -> tuple[pd.Series, dict[str, pd.Series]]:
        """Each hit's sense by the last rule that covers it, and the hits that lack each sense."""
        ruled = pd.Series("", self.occurrences.hits.index, object)
        barred: dict[str, pd.Series] = {}
        for rule, covers in self.rules.values():
            sense = self.senses.final(rule["sense"])
            if rule["never"]:
                barred[sense] = barred.get(sense, False) | covers
                ruled[covers & (ruled.map(self.senses.final) == sense)] = ""
            else:
                ruled[covers] = rule["sense"]
        return ruled, barred

    @functools.cached_property
    def assisted(self) -> pd.Series:
        """The sense that the assistant gave each hit. Where a rule bars that, it is unsorted."""
        ids = {row: value["sense"] for row, value in self.by_row(ASSISTANT).items()}
        senses = pd.Series(ids, dtype=object)
        senses = senses[senses.index.isin(self.occurrences.hits.index)]
        for sense, covers in self.ruled[1].items():
            is_barred = covers[senses.index] & (senses.map(self.senses.final) == sense)
            senses = senses.mask(is_barred, UNSORTED)
        return senses

    def answers(self, kind: str, rows: pd.Index) -> pd.Series:
        names = {row: self.senses.name(value["sense"]) for row, value in self.by_row(kind).items()}
        return pd.Series(names, dtype=object).reindex(rows, fill_value="")

    def all_answers(self, rows: pd.Index) -> pd.DataFrame:
        """Give a column of answers for each reader."""
        kinds = sorted({CHECK, *(k for k in self.stored.kinds(self.word) if k.startswith(CHECK))})
        return pd.DataFrame(
            {k[len(CHECK) + 1 :] or checking.FIRST_READER: self.answers(k, rows) for k in kinds}
        )

    def first_answers(self, rows: pd.Index) -> pd.DataFrame:
        """Give the answers as they were before the readers saw each other's."""
        answers = self.all_answers(rows)
        for row, dispute in self.by_row(DISPUTE).items():
            for reader, sense in dispute["first"].items() if row in rows else []:
                answers.loc[row, reader] = self.senses.name(sense)
        return answers.fillna("")

    def checked_as(self, drawn: pd.DataFrame) -> pd.Series:
        """Give the sample's answers, by id. One that was skipped or is disputed cannot be told."""
        answers, settled = self.all_answers(drawn.index), self.answers(SETTLEMENT, drawn.index)
        draws = pd.Series(
            {row: v.get("draw") for row, v in self.by_row(CHECK).items()}, dtype=object
        )
        first = answers[checking.FIRST_READER]
        is_counted = checking.counted(drawn, first, draws.reindex(drawn.index))
        if spare := (~is_counted & (first != "")).sum() + len(self.lost(CHECK)):
            warn(
                f"{count(spare, 'check')} of {self.word}: kept, but not counted, since they "
                "were not drawn from these periods and texts. Answer the blank rows."
            )
        if skipped := (is_counted & (first == "")).sum():
            warn(
                f"{count(skipped, 'usage')} in the sample of {self.word} had no answer, which "
                f"widens the intervals. Give each a sense, or '{CANNOT_TELL}'."
            )
        is_unknown = (first == "") | (answers.mask(answers == "").nunique(axis=1) > 1)
        names = settled.where(settled != "", first.mask(is_unknown, CANNOT_TELL))
        ids = {name: id for id, name in self.senses.names.items()}
        return names.map(lambda name: ids.get(name, name)).where(is_counted, "")

    def to_check(self, usages: pd.DataFrame) -> pd.DataFrame:
        """Draw the random sample from all usages, with any `answer` that the user has given."""
        drawn = checking.in_drawn_order(usages)
        answers = self.answers(CHECK, drawn.index)
        is_asked = (drawn["order"] <= self.settings.checks_per_period) | (answers != "")
        return drawn.assign(answer=answers)[is_asked]
