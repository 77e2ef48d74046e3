"""Makes one word's table of senses from its judgments, and holds the vectors that takes."""

import functools
import threading
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from lscnb.annotation import checking
from lscnb.annotation.anchors import Anchor, marked, unmarked
from lscnb.annotation.occurrences import Occurrences
from lscnb.annotation.senses import ASSISTANT, CHECK, LABEL, SORTING, Senses
from lscnb.annotation.topics import Topics
from lscnb.annotation.word_judgments import WordJudgments, found_senses
from lscnb.discovery.embedded_corpus import EmbeddedCorpus
from lscnb.embedding.usage_encoder import Embedded
from lscnb.errors import count, warn
from lscnb.senses.marks import UNSORTED
from lscnb.senses.sorter import Evidence, definition_vectors, thresholds_of
from lscnb.senses.table import BY_ASSISTANT, BY_CHECK, BY_LABEL, BY_MODEL, BY_RULE, sense_table

EVERYTHING = "everything"  # the judgment that all of a word's usages are sorted, and no sample
SIZE = "size"  # of the sample, once the assistant has read one
MOST_OCCURRENCES = 50_000  # that can be sorted; the large encoder takes half an hour for them
RULE_EXAMPLES = 20  # usages that a rule covers, which teach the sorter even outside the sample


class Sorting:
    def __init__(self, texts: EmbeddedCorpus, every: Occurrences) -> None:
        self.texts, self._every = texts, every
        self._held: Embedded | None = None
        self._samples: dict[tuple, pd.Index] = {}  # by the hits that are counted, and the size
        self._computed: dict[str, pd.DataFrame] = {}
        self._lock = threading.Lock()

    @functools.cached_property
    def _is_reprint(self) -> pd.Series:
        return self.texts.index.is_reprint(self._every.hits)

    def _sample(self, occurrences: Occurrences, size: int | None = None) -> pd.Index:
        if (key := (occurrences.hits.index.to_numpy().tobytes(), size)) not in self._samples:
            self._samples[key] = self.texts.sample(occurrences.hits, size).index
        return self._samples[key]

    def sample(self, judged: WordJudgments) -> pd.Index:
        """Give all rows, or else those that `discover` or the assistant would take."""
        if is_whole(judged):
            return judged.occurrences.hits.index
        sizes = None, judged.all(SORTING).get(SIZE)
        return max((self._sample(judged.occurrences, size) for size in sizes), key=len)

    def is_all_sampled(self, judged: WordJudgments) -> bool:
        originals = int((~self._is_reprint[judged.occurrences.hits.index]).sum())
        return len(self.sample(judged)) >= originals

    def embedded(self, rows: pd.Index) -> Embedded:
        held = self._held
        if len(lacking := rows if held is None else rows.difference(held.rows.index)):
            new = self.texts.read(self._every.hits.loc[lacking], self._is_reprint[lacking])
            with self._lock:  # not while reading, so that a label need not wait for that
                parts = [new] if self._held is None else [self._held, new]
                usages = pd.concat([part.rows for part in parts])
                is_first = ~usages.index.duplicated()
                vectors = np.concatenate([part.quantised for part in parts])
                held = self._held = Embedded(usages[is_first], vectors[is_first])
        assert held is not None
        return Embedded(held.rows.loc[rows], held.quantised[held.rows.index.get_indexer(rows)])

    def find_senses(self, occurrences: Occurrences) -> Senses:
        if not len(occurrences):
            return Senses({})
        sample = self.embedded(self._sample(occurrences))
        found = self.texts.senses_of(sample)
        return found_senses(sample.rows.assign(example_of=found.example_of), found.names)

    def _vectors(self, texts: list[str], word: Embedded, row_of: dict[str, int]) -> np.ndarray:
        """Embed marked usages. One that is among the word's own keeps the vector that it has."""
        vectors = [word.vectors[[row_of[text] for text in texts if text in row_of]]]
        if len(spans := unmarked([text for text in texts if text not in row_of])):
            vectors.append(self.texts.encoder.embed_usages(spans).vectors)
        return np.concatenate(vectors)

    def _once_a_row(
        self, name: str, usages: pd.DataFrame, compute: Callable[[pd.DataFrame], Any]
    ) -> pd.DataFrame:
        """Compute something only for the usages that are new, since every click asks again."""
        known = self._computed.get(name)
        if len(new := usages if known is None else usages.drop(known.index, errors="ignore")):
            known = self._computed[name] = pd.concat([known, pd.DataFrame(compute(new), new.index)])
        return pd.DataFrame(known).loc[usages.index]

    def _topics(self, usages: pd.DataFrame) -> np.ndarray:
        return Topics.of_index(self.texts.index).around(usages)

    def _evidence(self, judged: WordJudgments, word: Embedded) -> Evidence:
        usages, senses, (ruled, barred) = word.rows, judged.senses, judged.ruled
        lost: dict[str, list[str]] = {}
        for label in (label for label in judged.lost(LABEL) if label["teaches"]):
            lost.setdefault(label["sense"], []).append(Anchor(*label["anchor"]).text)
        if number := len(judged.lost(LABEL)):
            warn(
                f"The texts lack {count(number, 'labelled sentence')} of {judged.word}. Those "
                "labels are kept aside, and serve as examples. The explorer lists them for placing."
            )
        texts = self._once_a_row("texts", usages, marked)[0].str.replace("|", "/")
        row_of = {text: row for row, text in reversed(list(enumerate(texts.tolist())))}
        typical = {
            id: [*entry.get("examples", []), *texts[usages["id"].isin(entry.get("ids", []))]]
            for id, entry in senses.entries.items()
        }
        definitions = {senses.find_or_add(name): text for name, text in judged.definitions.items()}
        labels = judged.labels.query("teaches")["sense"].reindex(usages.index, fill_value="")
        assisted = judged.assisted[judged.assisted != UNSORTED].reindex(usages.index, fill_value="")
        is_overruled = usages.index.isin(judged.labels.index) | (ruled[usages.index] != "")
        labels = labels.where(is_overruled, assisted)
        uses_topics = (labels != "").any() or (ruled != "").any()
        topics = self._once_a_row("topics", usages, self._topics) if uses_topics else None
        return Evidence(
            labels=labels.to_numpy(object),
            topics=None if topics is None else topics.to_numpy(),
            ruled=ruled[usages.index].to_numpy(object),
            examples={id: self._vectors(texts, word, row_of) for id, texts in lost.items()},
            typical={id: self._vectors(own, word, row_of) for id, own in typical.items() if own},
            definitions=definition_vectors(judged.word, definitions, self.texts.encoder),
            sense_of={id: senses.final(id) for id in senses.entries},
            barred={id: covers[usages.index].to_numpy() for id, covers in barred.items()},
            by_document=judged.word.lower()
            in map(str.lower, judged.settings.one_sense_per_document),
        )

    def held(self, rows: pd.Index) -> pd.Index:
        """Select the rows whose vectors are at hand."""
        return rows[:0] if self._held is None else rows.intersection(self._held.rows.index)

    def table(self, judged: WordJudgments, also: pd.Index | None = None) -> pd.DataFrame:
        """Sort the sample or all usages, those that were judged, and `also` any others.

        Only the rows that are `is_sampled` count toward shares, since the others were chosen.
        """
        sample, (ruled, _) = self.sample(judged), judged.ruled
        taught = ruled[ruled != ""].sample(frac=1, random_state=0)
        taught = taught.groupby(taught).head(RULE_EXAMPLES)
        wanted = sample.union(judged.labels.index).union(taught.index).union(judged.assisted.index)
        word = self.embedded(wanted if also is None else wanted.union(also))
        final = judged.senses.final
        said = {BY_LABEL: judged.labels["sense"].map(final), BY_RULE: ruled.map(final)}
        said[BY_ASSISTANT] = judged.assisted.map(final)
        if judged.all(CHECK):
            said[BY_CHECK] = judged.checked_as(checking.in_drawn_order(word.rows))
        evidence, thresholds = self._evidence(judged, word), thresholds_of(self.texts.encoder)
        table = sense_table(word, judged.senses.names, evidence, thresholds, said)
        classes = {id: entry.get("word_class") for id, entry in judged.senses.entries.items()}
        stated = judged.assisted.map(classes).replace("", None).reindex(table.index)
        table["word_class"] = stated.fillna(table["word_class"]).astype(str)
        read = judged.by_row(ASSISTANT).items()
        models = {row: value["model"] for row, value in read if not value.get("is_skipped")}
        table["assistant"] = [models.get(row, "") for row in table.index]
        return table.assign(is_sampled=table.index.isin(sample))


def is_whole(judged: WordJudgments) -> bool:
    """Say whether a word's table has all its usages. The random check is drawn from all."""
    is_asked = judged.all(SORTING).get(EVERYTHING) or judged.all(CHECK)
    return bool(is_asked) and len(judged.occurrences) <= MOST_OCCURRENCES


def in_labelling_order(usages: pd.DataFrame) -> pd.DataFrame:
    """Put first the usages on which the assistant and the encoder disagree.

    Then comes the least certain usage of each sense in each period, then the next, and so on.
    """
    doubtful_first = usages.sort_values("confidence", kind="stable")
    source, sense = doubtful_first["decided_by"], doubtful_first["sense"]
    is_disputed = (source == BY_ASSISTANT) & (sense != doubtful_first["suggestion"])
    keys = pd.DataFrame({"is_agreed": ~is_disputed | (sense == UNSORTED)})
    keys["is_judged"] = ~source.isin([BY_MODEL, BY_ASSISTANT])
    keys["is_sorted"] = sense != UNSORTED
    keys["turn"] = doubtful_first.groupby(["suggestion", "period"], observed=True).cumcount()
    return usages.loc[keys.sort_values(list(keys), kind="stable").index]


def is_sorter_poor(usages: pd.DataFrame) -> bool:
    labelled = usages[usages["decided_by"] == BY_LABEL]
    return bool((labelled["suggestion"] == labelled["sense"]).sum() < 0.75 * len(labelled))


def describe_labels(usages: pd.DataFrame) -> str:
    """Say how often the sorter gets the scholar's labels right, each left out in turn."""
    labelled = usages[usages["decided_by"] == BY_LABEL]
    if len(labelled) < 4:
        return ""
    right = (labelled["suggestion"] == labelled["sense"]).sum()
    text = (
        f"With each left out in turn, the sorter gets {right} of your {len(labelled)} labels right."
    )
    advice = " That is poor: do not rely on it yet. Add rules, or label more usages."
    caution = " That is not its accuracy, which only the random check can tell."
    return text + (advice if is_sorter_poor(usages) else caution)
