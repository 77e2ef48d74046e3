"""One word under study. The notebooks, the explorer and the reports all ask this object."""

import functools
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from typing import TYPE_CHECKING, Any

import pandas as pd

from lscnb.annotation import checking, offers, splitting
from lscnb.annotation.anchors import anchors_of
from lscnb.annotation.occurrences import Occurrences
from lscnb.annotation.rules import COLUMN, Filters, describe_rule
from lscnb.annotation.sense_table import describe_labels, in_labelling_order, sense_table
from lscnb.annotation.senses import CHECK, ENCODER, FORM, LABEL, RULE, SETTLEMENT, UNSORTED, Senses
from lscnb.annotation.store import Step
from lscnb.annotation.word_judgments import WordJudgments
from lscnb.corpus.choices import limited, word_forms
from lscnb.corpus.matching import related_forms
from lscnb.corpus.search import find, written_forms
from lscnb.discovery.findings import Discovery
from lscnb.discovery.induction import OTHER, SMALLEST_SENSE
from lscnb.discovery.scan import find_changes
from lscnb.discovery.shares import CANNOT_TELL, sense_shares
from lscnb.discovery.similar import similar_usages
from lscnb.embedding.usage_encoder import Embedded, UsageEncoder
from lscnb.errors import LscnbError, count, muted, recording, unknown, warn
from lscnb.settings import ACCURATE_ENCODER

if TYPE_CHECKING:
    from lscnb.annotation.workbench import Workbench

FIRST_SAMPLE = 200  # usages, which take a second or two
MOST_OCCURRENCES = 50_000  # some minutes of embedding
ORDERS = ("date", "left word", "right word", "most typical", "least certain")
Rows = Sequence[int]


class Word:
    """Get one from `Workbench.word`. Usages are referred to by their row, which never changes."""

    def __init__(self, bench: "Workbench", query: str) -> None:
        self.bench, self.query, self.texts = bench, query, bench.texts
        [(self.name, forms)] = word_forms([query]).items()
        self.key = bench.sheets.word_key(self.name)
        self._every = Occurrences(self.texts.index, find(self.texts.index, self.name, forms))
        self._judged: WordJudgments | None = None
        self._embedded: dict[str, Embedded] = {}  # by the encoder's key
        self._sorted: tuple[object, pd.DataFrame, list[str]] | None = None
        self._lock = threading.RLock()

    @property
    def judged(self) -> WordJudgments:
        stored = self.bench.judgments()
        if self._judged is None or self._judged.stored is not stored:
            about = self._every, self.bench.fingerprints, self.texts.settings
            self._judged = WordJudgments(stored, self.key, *about, lambda: self.finding.usages)
        return self._judged

    @property
    def occurrences(self) -> Occurrences:
        """The hits, without those of any form that was left out."""
        return self.judged.occurrences

    def forms(self) -> pd.DataFrame:
        """List the written forms that the search finds, and whether each `is_counted`."""
        counts = written_forms(self.texts.index, self._every.hits).value_counts()
        table = counts.rename("usages").rename_axis("form").to_frame()
        return table.assign(is_counted=~table.index.isin(self.judged.all(FORM)))

    def related_forms(self) -> pd.Series:
        """Count the forms that look related, but that the search does not find."""
        return related_forms(self.texts.index, self.name, list(self.forms().index))

    @functools.cached_property
    def finding(self) -> Discovery:
        """What `discover` says of this word."""
        return find_changes(self.texts, [self.query])

    @property
    def is_accurate(self) -> bool:
        return bool(self.judged.all(ENCODER))

    def encoder(self, *, accurate: bool | None = None) -> UsageEncoder:
        if not (self.is_accurate if accurate is None else accurate):
            return self.texts.encoder
        settings = self.texts.settings.model_copy(update={"model": ACCURATE_ENCODER})
        return UsageEncoder.of(settings, self.texts.corpus.language)

    @functools.cached_property
    def _sample(self) -> pd.Index:
        if len(self._every) <= FIRST_SAMPLE:
            return self._every.hits.index
        # With the sample that `discover` takes, so that a finding can be shown with these senses.
        samples = (
            self.texts.sample(self._every.hits, size)["hit"] for size in (FIRST_SAMPLE, None)
        )
        return pd.Index(sorted(set().union(*samples)))

    def _embed(self, encoder: UsageEncoder, rows: pd.Index) -> Embedded:
        held = self._embedded.get(encoder.key)
        if held is None or not rows.isin(held.rows.index).all():
            wanted = rows if held is None else rows.union(held.rows.index)
            usages = self._every.usages(wanted)
            usages["is_reprint"] = self.texts.index.is_reprint(self._every.hits.loc[wanted])
            embedded = encoder.embed_usages(usages)
            held = self._embedded[encoder.key] = Embedded(
                embedded.rows.set_axis(wanted), embedded.quantised
            )
        return Embedded(held.rows.loc[rows], held.quantised[held.rows.index.get_indexer(rows)])

    @property
    def is_all_sorted(self) -> bool:
        held = self._embedded.get(self.encoder().key)
        return held is not None and self.occurrences.hits.index.isin(held.rows.index).all()

    def _table(
        self, judged: WordJudgments, encoder: UsageEncoder, everything: bool
    ) -> pd.DataFrame:
        rows = judged.occurrences.hits.index
        if rows.empty:
            raise LscnbError(f"The texts have no usages of {self.name}.")
        if everything and len(rows) > MOST_OCCURRENCES:
            raise LscnbError(
                f"{self.name} has {len(rows):,} occurrences, and at most {MOST_OCCURRENCES:,} can "
                "be sorted. Search more narrowly, or study fewer years."
            )
        rows = rows if everything else rows.intersection(self._sample.union(judged.labels.index))
        table = sense_table(judged, self._embed(encoder, rows), encoder)
        return table.assign(is_sampled=everything or table.index.isin(self._sample))

    def sorted(self, *, everything: bool = True) -> pd.DataFrame:
        """Give the usages with their `sense`, and say what it was `decided_by`.

        Unless `everything` is asked for, a sample may do, together with the labelled usages.
        """
        if everything and 0 < len(self.occurrences) <= MOST_OCCURRENCES:
            # Outside the lock, so that the sample can be read and labelled meanwhile.
            self._embed(self.encoder(), self.occurrences.hits.index)
        with self._lock:
            judged = self.judged
            everything = everything or self.is_all_sorted or bool(judged.all(CHECK))
            if self._sorted is None or self._sorted[0] != (judged, everything):
                with recording() as notes:
                    table = self._table(judged, self.encoder(), everything)
                self._sorted = (judged, everything), table, notes
            else:
                for note in self._sorted[2]:
                    warn(note)
            return self._sorted[1]

    @property
    def is_sorted(self) -> bool:
        return self._sorted is not None

    def _current(self) -> pd.DataFrame:
        return self.sorted(everything=False)

    def senses(self) -> pd.DataFrame:
        """List the senses by id, with their `name` and their number of `usages`."""
        sizes = self._current().query("is_sampled")["sense"].value_counts()
        names = self.judged.senses.names | {OTHER: OTHER}
        names |= {UNSORTED: UNSORTED} if UNSORTED in sizes else {}
        table = pd.DataFrame({"name": names}).rename_axis("id")
        return table.assign(usages=table["name"].map(sizes).fillna(0).astype(int))

    def shares(self, by: str = "period") -> pd.DataFrame:
        """Give `sense_shares`, with each sense's id in `sense` and its name in `name`."""
        shares = sense_shares(self._current().query("is_sampled"), by)
        ids = {name: id for id, name in self.senses()["name"].items()}
        return shares.assign(name=shares["sense"], sense=shares["sense"].map(ids))

    def shares_in_groups(self) -> pd.DataFrame:
        """Give the `shares` within each of the settings' groups, and rates `per million`."""
        usages, tables = self.sorted(), []
        documents = self.texts.index.documents.assign(words=self.texts.index.sizes.to_numpy())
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

    def with_senses(self, found: Discovery) -> Discovery:
        """Give this word's usages in some findings the senses that they have here."""
        sample = found.usages[found.usages["lemma"] == self.name]
        names = sample["id"].map(self._current().set_index("id")["sense"]).fillna(OTHER)
        ids = {name: id for id, name in self.senses()["name"].items()}
        return found.with_senses(pd.DataFrame({"sense": names.map(ids), "name": names}))

    def similar_usages(self, rows: Rows | pd.Index, words: int, sense: str = "") -> pd.DataFrame:
        """Find usages of other words that are like these. With a `sense`, its own are as sorted."""
        usages = self.usages(rows)
        similar = similar_usages(self.texts, usages, words)
        if not sense:
            return similar
        sample = self._current().query("is_sampled")
        periods = (
            self.occurrences.by_period()["usages"] / sample["period"].astype(str).value_counts()
        )
        usages = usages[usages.index.isin(sample.index)]
        usages = usages.assign(stands_for=usages["period"].astype(str).map(periods))
        return pd.concat([usages, similar[similar["lemma"] != self.name]], ignore_index=True)

    def usages(self, rows: Rows | pd.Index) -> pd.DataFrame:
        """Give any hits with their sentences, and with their senses as far as they are sorted."""
        usages = self._every.usages(pd.Index(rows, dtype=int))
        columns = ["sense", "decided_by", "confidence", "word_class"]
        return usages.assign(**self._current()[columns]) if self.is_sorted else usages

    def rows(self, filters: Filters | None = None, order: str = "date") -> pd.Index:
        """Select hits by the filters of rules, and by the id of a `sense` or a `word_class`."""
        if order not in ORDERS:
            raise unknown("order", order, ORDERS)
        filters, occurrences = dict(filters or {}), self.occurrences
        sense, word_class = filters.pop("sense", None), filters.pop("word_class", None)
        rows = occurrences.hits.index[occurrences.matching(filters)]
        if sense:
            senses = self._current()["sense"]
            rows = rows.intersection(senses.index[senses == self.judged.senses.name(sense)])
        if word_class:
            rows = rows.intersection(self._current().query("word_class == @word_class").index)
        if order in ("left word", "right word"):
            side = -1 if order == "left word" else 1
            return occurrences.beside.loc[rows].sort_values([side, 2 * side], kind="stable").index
        if order == "date":
            return rows
        table = self._current()
        ranked = (
            in_labelling_order(table)
            if order == "least certain"
            else table.sort_values("typicality", ascending=False)
        )
        return ranked.index.intersection(rows, sort=False).append(rows.difference(table.index))

    @property
    def _seen_senses(self) -> Senses:
        """Someone who labels before they have seen the found senses gets only their own."""
        return self.judged.senses if self.is_sorted or self.judged.has_senses else Senses({})

    @contextmanager
    def _editing(self, action: str) -> Iterator[tuple[Step, Senses]]:
        """The senses that were found or defined are stored with the first edit."""
        suggested = self._seen_senses
        with self.bench.step(action) as step:
            stored = Senses.stored(step, self.key)
            senses = Senses(deepcopy(suggested.entries) | stored.entries)
            yield step, senses
            senses.save(step, self.key)

    def _keys(self, rows: Rows, kind: str) -> Iterator[tuple[list[str], list]]:
        """Yield, for each row, the keys that it is judged under and its anchor."""
        known: dict[int, list[str]] = {}
        for key in self.judged.all(kind).keys() & self.judged.rows.keys():
            known.setdefault(self.judged.rows[key], []).append(key)
        hits = self._every.hits.loc[list(rows)]
        for row, anchor in zip(
            rows, anchors_of(self.texts.index, self.bench.fingerprints, hits), strict=True
        ):
            yield known.get(row, [anchor.key]), list(anchor)

    def _judge(self, kind: str, action: str, rows: Rows, sense: str, **details: Any) -> None:
        keys = list(self._keys(rows, kind))
        with self._editing(action) as (step, senses):
            id = senses.find_or_add(sense.strip()) if sense.strip() else None
            if id == UNSORTED or (id == CANNOT_TELL and kind == LABEL):
                raise LscnbError(f"{sense!r} cannot name a sense.")
            for row_keys, anchor in keys:
                for key in row_keys:
                    step.set(self.key, kind, key, id and {"anchor": anchor, "sense": id, **details})

    def label(self, rows: Rows, sense: str, *, teaches: bool = True) -> None:
        """Give usages a sense, by its name or id. An empty one takes their labels back."""
        if len(rows) > MOST_OCCURRENCES:
            raise LscnbError(f"At most {MOST_OCCURRENCES:,} usages can be labelled at once.")
        name = self._seen_senses.name(sense)
        action = f"labelling {count(len(rows), 'usage')} “{name}”" if sense else "removing a label"
        self._judge(LABEL, action, rows, sense, teaches=teaches)

    def _id_of(self, senses: Senses, sense: str) -> str:
        if (id := senses.find(sense)) not in senses.names:
            raise unknown(f"sense of {self.name}:", sense, senses.names.values())
        return str(id)

    def rename(self, sense: str, name: str) -> None:
        """Rename a sense. Giving it another sense's name merges the two."""
        self._current()
        known = self.judged.senses
        old, other = known.name(self._id_of(known, sense)), known.find(name)
        is_merger = other and other != known.find(sense)
        with self._editing(
            f"merging “{old}” into “{name}”" if is_merger else f"renaming “{old}”"
        ) as (_, senses):
            senses.rename(self._id_of(senses, sense), name.strip())

    def split(self, sense: str) -> None:
        """Cut a sense in two by Ward's method. The larger part keeps its name.

        Checks that named the sense do not say which part was meant, and are asked for again.
        """
        judged, id = self.judged, self._id_of(self.judged.senses, sense)
        name, table = judged.senses.name(id), self._current()
        members = table[table["sense"] == name]
        if len(members) < 2 * SMALLEST_SENSE:
            raise LscnbError(f"“{name}” is too small to split. Label some usages with a new sense.")
        rows = members.sample(min(len(members), FIRST_SAMPLE), random_state=0).index
        rows = rows.union(members.query("labelled").index)
        is_new = splitting.smaller_part(embedded := self._embed(self.encoder(), rows))
        to_name = self._embed(self.texts.encoder, rows), self._every.hits.loc[rows]
        new_name = splitting.name_of_part(self.texts, *to_name, is_new)
        with self._editing(f"splitting “{name}”") as (step, senses):
            new = splitting.split_off(senses, id, new_name, embedded, is_new)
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
        if not filters or not self._every.matching(filters).any():
            raise LscnbError("A rule needs a filter that some usages pass.")
        if never:
            self._current()
        action = "the rule that " + describe_rule(filters, self._seen_senses.name(sense), never)
        with self._editing(action) as (step, senses):
            id = self._id_of(senses, sense) if never else senses.find_or_add(sense)
            rule = {"filters": filters, "sense": id, "never": never}
            if list(step.all(self.key, RULE).values())[-1:] == [rule]:
                return
            for key in (key for key, old in step.all(self.key, RULE).items() if old == rule):
                step.set(self.key, RULE, key, None)  # so that it becomes the newest
            step.set(self.key, RULE, str(step.version + 1), rule)

    def remove_rule(self, id: str) -> None:
        with self.bench.step("removing a rule") as step:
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
        with self.bench.step(f"{'counting' if is_counted else 'leaving out'} “{form}”") as step:
            step.set(self.key, FORM, form.lower(), None if is_counted else True)

    def use_accurate_encoder(self, is_used: bool = True) -> None:
        with self.bench.step("changing the model") as step:
            step.set(self.key, ENCODER, "accurate", is_used or None)

    def label_accuracy(self, *, accurate: bool | None = None) -> str:
        """Say how often an encoder gets the labels right, each left out in turn."""
        if accurate in (None, self.is_accurate):
            return describe_labels(self._current())
        with muted():  # this sorts only a sample, which the checks were not drawn from
            table = self._table(self.judged, self.encoder(accurate=accurate), False)
        return describe_labels(table)

    def undo(self, *, redo: bool = False) -> str:
        """Take back this word's last step, or that undoing. Returns what the step was."""
        return self.bench.revert(self.key, redo=redo)

    def check_sample(self) -> pd.DataFrame:
        """Draw the random usages to check, with any `answer` that the user has given."""
        drawn = checking.in_drawn_order(self.sorted())
        answers = self.judged.answers(CHECK, drawn.index)
        is_asked = (drawn["order"] <= self.texts.settings.checks_per_period) | (answers != "")
        return drawn.assign(answer=answers)[is_asked]

    def check(self, row: int, sense: str) -> None:
        """Answer one usage of the random sample. The sorter never learns from it."""
        usages = self._embed(self.encoder(), self.occurrences.hits.index).rows
        draw = checking.in_drawn_order(usages)["draw"].get(row, "")
        self._judge(CHECK, "a check", [row], sense, draw=draw)

    def accuracy(self) -> str:
        return checking.sorting_accuracy(self._current())

    def agreement(self) -> str:
        """Say how well the readers of the random sample agree, once two have answered."""
        judged, rows = self.judged, self.occurrences.hits.index
        return checking.describe_agreement(
            judged.first_answers(rows), judged.answers(SETTLEMENT, rows)
        )

    def write_sheets(self, other_readers: Sequence[str] = ()) -> None:
        """List usages to label, the random sample for each reader, and their disagreements."""
        readers = ["", *self.texts.settings.other_readers, *other_readers]
        self.bench.sync(offers.of_word(self, readers))
