"""One word under study. The notebooks, the explorer and the reports all ask this object."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

import pandas as pd

from lscnb.annotation import checking, offers, placing, splitting
from lscnb.annotation.occurrences import Occurrences
from lscnb.annotation.places import Places
from lscnb.annotation.record import Record
from lscnb.annotation.rules import (
    COLUMN,
    Filters,
    describe_rule,
    is_first_year,
    supersedes,
    with_column,
)
from lscnb.annotation.senses import CHECK, CONCEPT, DOCUMENT, FORM, LABEL, RULE, SETTLEMENT, Senses
from lscnb.annotation.sorting import (
    EVERYTHING,
    MOST_OCCURRENCES,
    Sorting,
    describe_labels,
    in_labelling_order,
    is_whole,
)
from lscnb.annotation.store import Step
from lscnb.annotation.word_judgments import WordJudgments
from lscnb.corpus.choices import limited, word_forms
from lscnb.corpus.matching import related_forms
from lscnb.corpus.search import find, written_forms
from lscnb.discovery.embedded_corpus import SAMPLE
from lscnb.discovery.similar import similar_usages
from lscnb.discovery.word_study import WordResult, result_of
from lscnb.discovery.word_table import word_rows
from lscnb.errors import LscnbError, count, recording, unknown, warn
from lscnb.senses.induction import SMALLEST_SENSE, split_in_two
from lscnb.senses.marks import CANNOT_TELL, NOT_COUNTED, OTHER, UNSORTED
from lscnb.senses.shares import counted, sense_shares, table_shares
from lscnb.senses.sorter import definition_vectors
from lscnb.senses.table import BY_ASSISTANT, BY_LABEL

ORDERS = ("date", "left word", "right word", "most typical", "least certain")
Rows = Sequence[int]


class Word:
    """Get one from `Workbench.word`. Usages are referred to by their row, which never changes."""

    def __init__(self, record: Record, query: str) -> None:
        self.record, self.query, self.texts = record, query, record.texts
        [(self.name, forms)] = word_forms([query]).items()
        self.key = record.sheets.word_key(self.name)
        self._every = Occurrences(self.texts.index, find(self.texts.index, self.name, forms))
        self._places = Places(record.fingerprints, self._every.hits)
        self._sorting = Sorting(self.texts, self._every)
        self._judged: WordJudgments | None = None
        self._sorted: tuple[WordJudgments, pd.DataFrame, list[str]] | None = None
        self._lock = threading.RLock()
        if earlier := placing.earlier_anchors(judged := self.judged):
            with record.noting() as step:
                placing.anchor_at(step, judged, earlier)

    @property
    def judged(self) -> WordJudgments:
        stored = self.record.judgments()
        if self._judged is None or self._judged.stored is not stored:
            about = self._every, self._places, self.record.fingerprints, self.texts.settings
            self._judged = WordJudgments(stored, self.key, *about, self._sorting.find_senses)
        return self._judged

    @property
    def occurrences(self) -> Occurrences:
        """The hits, without those of any form or document that was left out."""
        return self.judged.occurrences

    def forms(self) -> pd.DataFrame:
        """List the written forms that the search finds, and whether each `is_counted`."""
        written = written_forms(self.texts.index, self._every.hits)
        kept = self._every.without(self.occurrences.left_out).hits.index
        counts = written[kept].value_counts().reindex(written.value_counts().index, fill_value=0)
        table = counts.rename("usages").rename_axis("form").to_frame()
        return table.assign(is_counted=~table.index.isin(self.judged.all(FORM)))

    def related_forms(self) -> pd.Series:
        """Count the forms that look related, but that the search does not find."""
        return related_forms(self.texts.index, self.name, list(self.forms().index))

    def table(self) -> pd.DataFrame:
        """Give the table of senses, from which all else follows. `senses/table.py` describes it.

        It holds the sample that `discover` takes, until all usages have been sorted.
        """
        with self._lock:
            judged = self.judged
            if not len(judged.occurrences):
                raise LscnbError(f"No usage of {self.name} is counted in these texts.")
            if self._sorted is None or self._sorted[0] is not judged:
                with recording() as notes:
                    table = self._sorting.table(judged)
                self._sorted = judged, table, notes
            else:
                for note in self._sorted[2]:
                    warn(note)
            return self._sorted[1]

    @property
    def is_sorted(self) -> bool:
        """Whether the table has been asked for, so that asking again takes little time."""
        return self._sorted is not None and len(self.occurrences) > 0

    @property
    def is_all_sorted(self) -> bool:
        """Whether the table has every usage that is no reprint."""
        return self._sorting.is_all_sampled(self.judged)

    @property
    def can_sort_all(self) -> bool:
        return 0 < len(self.occurrences) <= MOST_OCCURRENCES

    def sort_all(self) -> None:
        """Put all usages in the table, from now on and in every view."""
        if len(self.occurrences) > MOST_OCCURRENCES:
            raise LscnbError(
                f"{self.name} has {len(self.occurrences):,} occurrences, and at most "
                f"{MOST_OCCURRENCES:,} can be sorted. Search more narrowly, or study fewer years."
            )
        if len(self.occurrences) and not is_whole(self.judged):
            self._sorting.embedded(self.occurrences.hits.index)
            self.record.note(self.key, EVERYTHING, True)

    def sorted(self) -> pd.DataFrame:
        """Give all the usages with their `sense`, and say what it was `decided_by`."""
        self.sort_all()
        return self.table()

    def result(self) -> WordResult:
        """Give the table, and what it says as a row of `found.words`."""
        forms = self.forms().query("is_counted and usages > 0")["usages"]
        row = {"forms": ", ".join(f"{form} {number}" for form, number in forms.items())}
        if forms.empty:
            return WordResult(row, pd.DataFrame())
        table = self.table().assign(example_of="")
        result = result_of(self.texts, self._sorting.embedded(table.index), table)
        return WordResult(result.row | row, table[table["is_sampled"]])

    def verdict(self) -> pd.Series:
        """Say whether and how the word changed, as its row of `found.words` does."""
        counts = self.occurrences.by_period()["usages"].to_frame(self.name).T
        rows = {self.name: self.result().row}
        return word_rows(rows, counts, self.texts.index.tokens, self.texts.settings).iloc[0]

    def senses(self) -> pd.DataFrame:
        """List the senses by id, with their `name` and the number of `usages` that count."""
        usages = self.table()
        sizes = counted(usages)["sense_id"].value_counts()
        sizes[NOT_COUNTED] = (usages["sense_id"] == NOT_COUNTED).sum()
        names = self.judged.senses.names | {OTHER: OTHER, NOT_COUNTED: NOT_COUNTED}
        names |= {UNSORTED: UNSORTED} if UNSORTED in set(usages["sense_id"]) else {}
        table = pd.DataFrame({"name": names}).rename_axis("id")
        return table.assign(usages=sizes.reindex(table.index, fill_value=0))

    def shares(self, by: str = "period") -> pd.DataFrame:
        """Give `sense_shares`, with each sense's id in `sense` and its name in `name`."""
        return table_shares(self.table(), by)

    def shares_in_groups(self) -> pd.DataFrame:
        """Give the `shares` within each of the settings' groups, and rates `per million`."""
        usages, tables = self.sorted(), []
        documents = self.texts.index.documents.assign(words=self.occurrences.words)
        for group, (column, values) in self.texts.settings.named_groups.items():
            members = limited(self.texts.corpus, {column: values}).documents["id"]
            is_member = documents["id"].isin(members)
            words = documents[is_member].groupby("period", observed=True)["words"].sum()
            cells = pd.MultiIndex.from_product([usages["sense"].unique(), words.index])
            ranks = self._every.hits["rank"][usages.index]
            shares = sense_shares(usages[is_member.to_numpy()[ranks]])
            table = cells.to_frame(False, ["sense", "period"]).merge(shares, "left")
            table = table.fillna({"usages": 0, "lemma": self.name}).assign(group=group)
            rates = 1e6 * table["usages"] / words[table["period"]].to_numpy()
            tables.append(table.assign(**{"per million": rates}))
        return pd.concat(tables, ignore_index=True)

    def similar_usages(self, rows: Rows | pd.Index, words: int) -> pd.DataFrame:
        """Find usages of other words that are like these, the most similar first."""
        similar = similar_usages(self.texts, self.usages(rows), words)
        return similar[similar["lemma"] != self.name]

    def read(self, rows: Rows) -> None:
        """Let the encoder read usages that are not in the table, so that they can be guessed."""
        self._sorting.embedded(pd.Index(rows, dtype=int))

    def usages(self, rows: Rows | pd.Index, *, guesses: bool = False) -> pd.DataFrame:
        """Give any hits with their sentences, and with their senses if they are in the table.

        With `guesses`, those outside it that the encoder has read are sorted in the same way.
        """
        usages = self._every.usages(pd.Index(rows, dtype=int))
        if not self.is_sorted:
            return usages
        table = self.table()
        if guesses and len(outside := self._sorting.held(usages.index.difference(table.index))):
            table = pd.concat([table, self._sorting.table(self.judged, outside).loc[outside]])
        columns = ["sense", "sense_id", "decided_by", "confidence", "word_class"]
        return usages.assign(**table[columns].reindex(usages.index))

    def rows(self, filters: Filters | None = None, order: str = "date") -> pd.Index:
        """Select hits by the filters of rules, by the id of a `sense` or by a `word_class`.

        With `counted`, only those that count toward the shares are selected.
        """
        if order not in ORDERS:
            raise unknown("order", order, ORDERS)
        filters, occurrences = dict(filters or {}), self.occurrences
        sense, word_class = filters.pop("sense", None), filters.pop("word_class", None)
        is_counted = filters.pop("counted", None)
        rows = occurrences.hits.index[occurrences.matching(filters)]
        if is_counted:
            rows = rows.intersection(counted(self.table()).index)
        if sense:
            senses = self.table()["sense_id"]
            rows = rows.intersection(
                senses.index[senses == (self.judged.senses.find(sense) or sense)]
            )
        if word_class:
            rows = rows.intersection(self.table().query("word_class == @word_class").index)
        if order in ("left word", "right word"):
            side = -1 if order == "left word" else 1
            return occurrences.beside.loc[rows].sort_values([side, 2 * side], kind="stable").index
        if order == "date":
            return rows
        table = self.table()
        ranked = (
            in_labelling_order(table)
            if order == "least certain"
            else table.sort_values("typicality", ascending=False)
        )
        return ranked.index.intersection(rows, sort=False).append(rows.difference(table.index))

    @property
    def _seen_senses(self) -> Senses:
        """Give the found senses only after the table has been asked for."""
        return self.judged.senses if self.is_sorted or self.judged.has_senses else Senses({})

    def _meant(self, sense: str) -> str:
        """Give the id of the sense that is shown under a name, or else the name."""
        return self._seen_senses.find(sense.strip()) or sense.strip()

    @contextmanager
    def _editing(self, action: str, *, keeps_found: bool = True) -> Iterator[tuple[Step, Senses]]:
        """Open a step of edits. The first also stores the senses that were found or defined."""
        judged = self.judged
        suggested = self._seen_senses if keeps_found or judged.has_senses else Senses({})
        with self.record.step(action) as step:
            stored = Senses.stored(step, self.key)
            senses = Senses(deepcopy(suggested.entries) | stored.entries)
            yield step, senses
            if self._sorted and not self.texts.settings.report_sentences:
                placing.keep_unquoted(step, judged, senses, self._sorted[1])
            senses.save(step, self.key)

    def _judge(self, kind: str, action: str, rows: Rows, sense: str, **details: Any) -> None:
        if len(missing := pd.Index(rows).difference(self._every.hits.index)):
            raise LscnbError(f"{self.name} has no usage in row {missing[0]}.")
        judged, sense = self.judged, self._meant(sense)
        with self._editing(action) as (step, senses):
            id = senses.find_or_add(sense) if sense else None
            if id == UNSORTED or (id == CANNOT_TELL and kind == LABEL):
                raise LscnbError(f"{sense!r} cannot name a sense.")
            placing.judge(step, judged, kind, list(rows), {"sense": id, **details} if id else None)

    def label(self, rows: Rows, sense: str, *, teaches: bool = True) -> None:
        """Give usages a sense, by its name or id. An empty one takes their labels back."""
        if len(rows) > MOST_OCCURRENCES:
            raise LscnbError(f"At most {MOST_OCCURRENCES:,} usages can be labelled at once.")
        name = self._seen_senses.name(sense)
        action = f"labelling {count(len(rows), 'usage')} “{name}”" if sense else "removing a label"
        self._judge(LABEL, action, rows, sense, teaches=teaches)

    def unplaced(self) -> pd.DataFrame:
        """List by id the judged usages that cannot be found for sure, now that the texts differ."""
        return placing.unplaced(self.judged)

    def likely_rows(self, id: str) -> list[int]:
        """Suggest where one of the `unplaced` usages may now be."""
        return placing.likely_rows(self.judged, id)

    def place(self, id: str, row: int | None) -> None:
        """Give the judgments of an `unplaced` usage to a row, or with None discard them."""
        judged = self.judged
        with self.record.step(f"{'discarding' if row is None else 'placing'} a judgment") as step:
            placing.place(step, judged, id, row)

    def define(self, definitions: Mapping[str, str]) -> None:
        """Define senses by their names. They replace senses that were only found by clustering."""
        definition_vectors(self.name, definitions, self.texts.encoder)  # which a model may refuse
        action = f"defining {count(len(definitions), 'sense')}"
        with self._editing(action, keeps_found=False) as (_, senses):
            for name, definition in definitions.items():
                if (id := senses.find_or_add(name)) not in senses.names:
                    raise LscnbError(f"{name!r} cannot name a sense.")
                senses.entries[id] = senses.entries[id] | {"definition": definition}

    def set_concept(self, concept: str, sense: str, is_member: bool = True) -> None:
        """Add a sense to a concept, which may have senses of other words, or take it out."""
        if not (concept := " ".join(concept.split())):
            raise LscnbError("A concept needs a name.")
        self.table()
        judged, id = self.judged, self._id_of(self.judged.senses, sense)
        name = judged.senses.name(id)
        action = f"adding “{name}” to" if is_member else f"taking “{name}” out of"
        with self._editing(f"{action} “{concept}”") as (step, senses):
            for key, old in judged.all(CONCEPT).items():
                if old["concept"] == concept and senses.final(old["sense"]) == id:
                    step.set(self.key, CONCEPT, key, None)
            if is_member:
                value = {"concept": concept, "sense": id, "query": self.query}
                step.set(self.key, CONCEPT, f"{id} {concept}", value)

    def _id_of(self, senses: Senses, sense: str) -> str:
        if (id := senses.find(sense)) not in senses.names:
            raise unknown(f"sense of {self.name}:", sense, senses.names.values())
        return str(id)

    def rename(self, sense: str, name: str) -> None:
        """Rename a sense. Giving it another sense's name merges the two."""
        self.table()
        known = self.judged.senses
        id, other = self._id_of(known, sense), known.find(name)
        is_merger = other and other != id
        old = known.name(id)
        action = f"merging “{old}” into “{name}”" if is_merger else f"renaming “{old}”"
        with self._editing(action) as (_, senses):
            is_shown = is_merger and not name.strip().isdigit()
            senses.rename(id, senses.name(str(other)) if is_shown else name.strip())

    def split(self, sense: str) -> None:
        """Cut a sense in two by Ward's method. The larger part keeps its name.

        Checks that named the sense do not say which part was meant, and are asked for again.
        """
        judged, id = self.judged, self._id_of(self.judged.senses, sense)
        name, table = judged.senses.name(id), self.table()
        members = table[table["sense"] == name]
        if len(members) < 2 * SMALLEST_SENSE:
            raise LscnbError(f"“{name}” is too small to split. Label some usages with a new sense.")
        rows = members.sample(min(len(members), 2 * SAMPLE), random_state=0).index
        rows = rows.union(members.index[members["decided_by"].isin([BY_LABEL, BY_ASSISTANT])])
        embedded = self._sorting.embedded(rows)
        is_new = split_in_two(embedded.vectors)
        with self._editing(f"splitting “{name}”") as (step, senses):
            new = splitting.split_off(senses, id, embedded, is_new, self.texts.corpus.language)
            splitting.move_judgments(step, judged, id, new, rows[is_new])

    def add_rule(
        self,
        sense: str,
        *,
        never: bool = False,
        where: Mapping[str, str] | None = None,
        **filters: Any,
    ) -> None:
        """Say that all usages that pass some filters have a sense, or `never` have it.

        The filters are `near` (a search that the sentence must match), `form`, `first_year`,
        `last_year`, `period`, and `where` for columns of metadata. A label overrules a rule.
        """
        filters |= {COLUMN + name: value for name, value in (where or {}).items()}
        is_of_use = filters and self._every.matching(filters).any()
        if not is_of_use and not is_first_year(filters, never):  # which may correct a later one
            raise LscnbError("A rule needs a filter that some usages pass.")
        if never:
            self.table()
        action = "the rule that " + describe_rule(filters, self._seen_senses.name(sense), never)
        sense = self._meant(sense)
        with self._editing(action) as (step, senses):
            id = self._id_of(senses, sense) if never else senses.find_or_add(sense)
            if id == CANNOT_TELL:
                raise LscnbError(f"{CANNOT_TELL!r} and its like cannot name a sense.")
            rule = {"filters": filters, "sense": id, "never": never}
            if list(step.all(self.key, RULE).values())[-1:] == [rule]:
                return
            for key, old in step.all(self.key, RULE).items():
                if supersedes(rule, old):
                    step.set(self.key, RULE, key, None)
            step.set(self.key, RULE, str(step.version + 1), rule)

    def move_rule(self, id: str, column: str) -> None:
        """Give a rule the new name of a column that no text has any longer."""
        with self.record.step(f"moving a rule to the column {column}") as step:
            if not (rule := step.get(self.key, RULE, id)):
                raise unknown("rule", id, step.all(self.key, RULE))
            filters = with_column(self.texts.index, rule["filters"], column)
            step.set(self.key, RULE, id, rule | {"filters": filters})

    def remove_rule(self, id: str) -> None:
        with self.record.step("removing a rule") as step:
            step.set(self.key, RULE, id, None)

    def rules(self) -> pd.DataFrame:
        """List the rules by id, in words, with the number of `usages` that each covers."""
        judged = self.judged
        rows = [
            (
                describe_rule(rule["filters"], judged.senses.name(rule["sense"]), rule["never"]),
                covers.sum(),
            )
            for rule, covers in judged.rules.values()
        ]
        return pd.DataFrame(rows, list(judged.rules), ["rule", "usages"]).rename_axis("id")

    def count_form(self, form: str, is_counted: bool) -> None:
        """Leave a written form out of all counts and views, or put it back."""
        with self.record.step(f"{'counting' if is_counted else 'leaving out'} “{form}”") as step:
            step.set(self.key, FORM, form.lower(), None if is_counted else True)

    def count_document(self, document: str, is_counted: bool) -> None:
        """Leave a document out of all this word's counts and views, or put it back."""
        names = self._every.sources["document"]
        if not len(ranks := names.reset_index(drop=True).index[names == document][:1]):
            raise unknown("document", document, names)
        id, [cited] = self.texts.index.documents["id"].iloc[ranks[0]], self._every.cited(ranks)
        key = self.judged.documents_left_out.get(document) or self.record.fingerprints.of([id])[id]
        with self.record.step(f"{'counting' if is_counted else 'leaving out'} {cited}") as step:
            step.set(self.key, DOCUMENT, key, None if is_counted else cited)

    def label_accuracy(self) -> str:
        """Say how often the sorter gets the labels right, each left out in turn."""
        return describe_labels(self.table())

    def undo(self, *, redo: bool = False) -> str:
        """Take back this word's last step, or that undoing. Returns what the step was."""
        return self.record.revert(self.key, redo=redo)

    def check_sample(self) -> pd.DataFrame:
        """Draw the random usages to check, with any `answer` that the user has given."""
        return self.judged.to_check(self.sorted())

    def check(self, row: int, sense: str) -> None:
        """Answer one usage of the random sample. The sorter never learns from it."""
        usages = self._sorting.embedded(self.occurrences.hits.index).rows
        draw = checking.in_drawn_order(usages)["draw"].get(row, "")
        self._judge(CHECK, "a check", [row], sense, draw=draw)

    def accuracy(self) -> str:
        return checking.sorting_accuracy(self.table())

    def agreement(self) -> str:
        """Say how well the readers of the random sample agree, once two have answered."""
        judged, rows = self.judged, self.occurrences.hits.index
        return checking.describe_agreement(
            judged.first_answers(rows), judged.answers(SETTLEMENT, rows)
        )

    def unsettled(self) -> pd.Index:
        """Select the rows on which the readers disagree, and have not yet agreed on a sense."""
        judged, rows = self.judged, self.occurrences.hits.index
        answers, settled = judged.all_answers(rows), judged.answers(SETTLEMENT, rows)
        return rows[(answers.mask(answers == "").nunique(axis=1) > 1) & (settled == "")]

    def write_sheets(self, other_readers: Sequence[str] = ()) -> None:
        """List usages to label, the random sample for each reader, and their disagreements."""
        readers = ["", *self.texts.settings.other_readers, *other_readers]
        usages = self.sorted()
        self.record.sync(offers.of_word(self.record.sheets, self.judged, usages, readers))
