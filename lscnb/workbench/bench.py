"""Some words up close: all their occurrences, sorted into the senses that the user cares about."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lscnb.corpus import choices
from lscnb.corpus.concordance import find_all, usage_table
from lscnb.corpus.documents import Corpus
from lscnb.corpus.index import open_index
from lscnb.corpus.opening import Source, open_texts
from lscnb.corpus.sources import documents_of
from lscnb.discovery.company import count_contexts
from lscnb.discovery.correction import CANNOT_TELL
from lscnb.discovery.design import Unit
from lscnb.discovery.findings import Discovery, per_million
from lscnb.discovery.induction import OTHER, STRAY
from lscnb.discovery.method import find_changes
from lscnb.discovery.occurrences import read_hits
from lscnb.discovery.reading import Reader, Reading, open_reader
from lscnb.discovery.settings import Settings
from lscnb.embedding.models import SORTING_ENCODER
from lscnb.embedding.vectors import language_of
from lscnb.errors import LscnbError, NotApplicable, count, some, unknown, warn
from lscnb.workbench import sorting
from lscnb.workbench.check_sheet import CheckSheet
from lscnb.workbench.checking import (
    CHECKED_PER_PERIOD,
    in_drawn_order,
    is_reprint,
    sample_to_check,
    usage_codes,
)
from lscnb.workbench.discovering import own_senses
from lscnb.workbench.labels import FROM_EXAMPLES, ONE_USAGE, LabelSheet
from lscnb.workbench.naming import SenseNames, same_sense
from lscnb.workbench.readers import Agreement, Readers
from lscnb.workbench.sheets import default_reader, marked, usages_in
from lscnb.workbench.sorting import Definitions, check_names

MOST_OCCURRENCES = 50_000  # about ten minutes of reading on two cores


@dataclass(frozen=True, eq=False)
class Workbench:
    """Get one from `open_workbench`. All that the user says is kept in sheets on disk."""

    usages: pd.DataFrame = field(repr=False)
    corpus: Corpus | None = field(repr=False)
    sheet: LabelSheet
    definitions: Definitions
    options: dict[str, Any]  # for `embed` and `assign_senses`
    one_sense_per_document: Sequence[str] = ()
    forms: dict[str, list[str]] = field(default_factory=dict)  # those that the user listed
    names_file: Path | None = None
    unit: Unit = "author"
    readings: dict[str, Reading] = field(default_factory=dict, repr=False)  # each word's, once made

    @property
    def words(self) -> list[str]:
        return list(self.usages["lemma"].unique())

    @property
    def readers(self) -> Readers:
        return Readers(self.sheet.path, self.sheet.reader)

    @property
    def checks(self) -> CheckSheet:
        """The sheet of the random usages that the user reads. The sorting never learns from it."""
        return self.readers.own

    @property
    def encoder(self) -> Reader:
        options: dict[str, Any] = {"language": None, **self.options}
        return open_reader(**options)

    def in_periods(self, periods: choices.Periods) -> "Workbench":
        """The same usages in other periods. Nothing is embedded again."""
        corpus = self.corpus.in_periods(periods) if self.corpus else None
        return replace(
            self, usages=choices.in_periods(self.usages, periods), corpus=corpus, readings={}
        )

    def counts(self) -> pd.DataFrame:
        """How often every word occurs in each period."""
        return open_index(self.corpus).counts if self.corpus else count_contexts(self.usages)

    def _of(self, word: str) -> pd.DataFrame:
        return choices.usages_of(self.usages, [word])

    def named_examples(self, word: str) -> pd.DataFrame:
        """Typical usages of the senses that were found and then named, with their `sense`."""
        if self.names_file is None:
            return usages_in("", word).assign(sense="")
        return SenseNames(self.names_file).examples(word)

    def senses(self, word: str) -> list[str]:
        """Those that are defined, named or labelled."""
        labels = self.sheet.labels()
        labelled = labels["sense"][
            (labels["lemma"].str.casefold() == word.casefold()) & (labels["like"] == "")
        ]
        named = self.named_examples(word)["sense"]
        return sorted({*self.definitions.get(word, {}), *named, *labelled} - {OTHER})

    def has_own_senses(self, word: str) -> bool:
        """Whether the user has said anything from which the sorting can learn."""
        labels = self.sheet.labels().query("like == '' and scope != @ONE_USAGE")
        is_labelled = (labels["lemma"].str.casefold() == word.casefold()).any()
        return bool(is_labelled or self.definitions.get(word) or len(self.named_examples(word)))

    def _reading(self, word: str) -> Reading:
        if word not in self.readings:
            usages = self._of(word)
            if self.corpus:
                index = open_index(self.corpus)
                hits = find_all(index, {word: self.forms.get(word, [])})
                ids = (
                    index.documents["id"].to_numpy()[hits["rank"]] + ":" + hits["start"].astype(str)
                )
                reading = read_hits(index, self.encoder, hits.set_axis(ids).loc[usages["id"]])
            else:
                reading = self.encoder.read_usages(usages)
            self.readings[word] = reading
        return self.readings[word]

    def embed(self, word: str) -> None:
        """Do now the slow part of `sorted`."""
        self._reading(word)

    def vectors_of(self, word: str, examples: pd.DataFrame) -> np.ndarray:
        """For usages from a sheet. One that is among the word's own keeps its vector."""
        own, codes = self._reading(word).vectors, usage_codes(marked(self._of(word)))
        rows = usage_codes(marked(examples)).map(dict(zip(codes, range(len(own)), strict=True)))
        vectors, is_absent = own[rows.fillna(0).astype(int)], rows.isna().to_numpy()
        if is_absent.any():
            vectors[is_absent] = self.encoder.read_usages(examples[is_absent]).vectors
        return vectors

    def found(self, word: str) -> Discovery:
        """What `discover` makes of a word, with the user's names and labels."""
        names = SenseNames(self.names_file) if self.names_file else None
        relabel, settings = own_senses(self.encoder, names, self.sheet), Settings(unit=self.unit)
        words = {word: self.forms.get(word, [])}
        return find_changes(
            self.corpus or self.usages, words, self.encoder, settings, relabel=relabel
        )

    def sorted(self, word: str, suggested: pd.DataFrame | None = None) -> pd.DataFrame:
        """A word's usages, sorted as by `assign_senses`, and as the user checked them.

        `suggested` has typical usages of some senses, for a word that has none of its own yet.
        """
        usages = self._sorted(word, suggested).assign(is_reprint=is_reprint)
        usages = usages.assign(independent_unit="usage") if self.unit == "usage" else usages
        senses = {*usages["sense"], *self.senses(word)} - {OTHER}
        return usages.assign(**self.readers.checked(usages, senses))

    def _labels(self, word: str, usages: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Each usage's row of the sheet; and the labelled sentences that the texts lack."""
        labels, gone = self.sheet.labels_for(usages)
        gone = gone[(gone["like"] == "") & (gone["scope"] != ONE_USAGE)]
        if "sense" in usages:  # a table of usages may bring labels of its own
            labels["sense"] = labels["sense"].where(
                labels["sense"] != "", usages["sense"].fillna("")
            )
        if len(gone):
            warn(
                f"{self.sheet.path}: the texts lack {count(len(gone), 'labelled sentence')} "
                f"of {word} (row {some(gone['row'])}). They are kept, and serve as examples."
            )
        given = (
            pd.concat([labels, gone]).query("sense != '' and like == ''").drop_duplicates("sense")
        )
        places = {own.sense: f"{self.sheet.path}, row {own.row}" for own in given.itertuples()}
        check_names(word, dict.fromkeys(self.definitions.get(word, {}), "defined") | places)
        return labels, gone

    def _sorted(self, word: str, suggested: pd.DataFrame | None) -> pd.DataFrame:
        usages, defined = self._of(word), self.definitions.get(word, {})
        labels, gone = self._labels(word, usages)
        is_correction = (labels["scope"] == ONE_USAGE) | (labels["like"] != "")
        taught, named = labels["sense"].mask(is_correction, ""), self.named_examples(word)
        if not (defined or len(gone) or len(named) or (taught != "").any()):
            if suggested is None or suggested.empty:
                return usages.assign(sense=OTHER, confidence=0.0, labelled=False, check="")
            named = suggested
        reading, examples = self._reading(word), pd.concat([gone, named], ignore_index=True)
        own = reading.vectors
        if word in self.one_sense_per_document:
            own = sorting.with_their_documents(own, documents_of(usages))
        everything = pd.concat([taught, examples["sense"]], ignore_index=True)
        sorting.check_senses(word, everything, defined, typos=False)
        # Senses that were found cover all of a word's usages, where a user's may be only some.
        floor = (
            -1
            if not self.encoder.model.tells_senses
            else STRAY
            if len(named)
            else sorting.LEAST_COSINE
        )
        added = sorting.sorted_columns(
            np.concatenate([own, self.vectors_of(word, examples)]),
            everything.to_numpy(object),
            sorting.embed_defined_senses(word, defined, self.encoder),
            floor,
        )[: len(usages)].set_axis(usages.index)
        for row, label in labels[is_correction & (labels["sense"] != "")].iterrows():
            if sense := self._meant_by(word, label, added["sense"].to_numpy()):
                added.loc[row, ["check", "sense", "confidence", "labelled"]] = (
                    added["sense"][row],
                    sense,
                    1.0,
                    True,
                )
        return usages.assign(**added, word_class=reading.rows["word_class"].to_numpy())

    def _meant_by(self, word: str, correction: pd.Series, senses: np.ndarray) -> str | None:
        """A correction may point at a found sense by typical usages of it."""
        like = usages_in(correction["like"], word)
        if like.empty:
            return None if correction["sense"].isdigit() else correction["sense"]
        return same_sense(self.vectors_of(word, like), self._reading(word).vectors, senses)

    def label(self, rows: Sequence[int], sense: str, *, as_check: bool = False) -> None:
        """Label the usages with these index values. An empty sense takes their labels back."""
        usages = self.usages.loc[list(rows)].assign(sense=sense.strip())
        for word in usages["lemma"].unique():
            self.check_name(word, sense.strip())
        if as_check:
            drawn = in_drawn_order(self.usages[self.usages["lemma"].isin(usages["lemma"])])
            self.checks.write_labels(
                usages.join(drawn[["order", "drawn_from", "draw"]].astype(str)).fillna({"draw": ""})
            )
        else:
            self.sheet.write_labels(usages)

    def ask_to_check(
        self, word: str, per_period: int = CHECKED_PER_PERIOD, others: Sequence[str] = ()
    ) -> None:
        """List a random sample, without answers, on your sheet and on each other reader's."""
        defined = self.definitions.get(word, {})
        senses = [f"{s} ({defined[s]})" if defined.get(s) else s for s in self.senses(word)]
        sample = sample_to_check(self._of(word), per_period)
        sample = sample.assign(choose_from="; ".join([*senses, OTHER, CANNOT_TELL]))
        for sheet in (self.checks, *map(self.readers.sheet_of, others)):
            sheet.ask(sample)
        self.readers.list_disagreements(self._of(word))

    def agreement(self, word: str) -> Agreement | None:
        """Between the readers of the random sample. None until two have answered."""
        return self.readers.agreement(self._of(word))

    def disagreements(self, word: str) -> pd.DataFrame:
        """The usages on which the readers differ, each with its `sense` once that is settled."""
        return self.readers.disagreements(self._of(word))

    def _rows_with(self, word: str, phrase: str) -> pd.Index:
        own = self._of(word)
        found = own[own["context"].str.contains(phrase, regex=False)]
        if found["context"].nunique() != 1:
            raise LscnbError(
                f"The example {phrase!r} should be in one sentence with {word}. It is in "
                f"{found['context'].nunique()}."
            )
        places = found["context"].str.find(phrase)
        is_inside = found["start"].between(places, places + len(phrase))
        return found.index[is_inside] if is_inside.any() else found.index

    def add_examples(self, examples: Sequence[tuple[str, str, str]], *, only: bool = False) -> None:
        """Label usages by their word, their sense and a phrase from their sentence.

        A label that the user gave on the sheet stays. With `only`, earlier examples are withdrawn.
        """
        labels, _ = self.sheet.labels_for(self.usages)
        is_example = (labels["reader"] == FROM_EXAMPLES) & (labels["sense"] == labels["suggestion"])
        wanted = labels["sense"].mask(is_example & only, "")
        for word, sense, phrase in examples:
            for row in self._rows_with(word, phrase):
                if is_example[row] or not labels["sense"][row]:
                    wanted[row] = sense
                elif labels["sense"][row] != sense:
                    warn(
                        f"The example {phrase!r} is not used as {sense!r}, since "
                        f"{self.sheet.path}, row {labels['row'][row]}, labels it "
                        f"{labels['sense'][row]!r}. Change either."
                    )
        if (is_new := wanted != labels["sense"]).any():
            changed = self.usages[is_new].assign(sense=wanted, suggestion=wanted)
            replace(self.sheet, reader=FROM_EXAMPLES).write_labels(changed)

    def frequency(self, word: str) -> pd.Series:
        """By period, and named for its unit."""
        counts = choices.usages_of(self.usages, [word])["period"].value_counts(sort=False)
        counts = counts.rename(index=str)
        return per_million(counts, open_index(self.corpus).tokens if self.corpus else None)

    def documents(self) -> pd.DataFrame | None:
        """The corpus's documents, each with its number of `words`."""
        if self.corpus is None:
            return None
        documents = self.corpus.documents
        return documents.assign(words=open_index(self.corpus).sizes.to_numpy())

    def rename(self, word: str, old: str, new: str) -> None:
        """Rename a sense in all the sheets. Giving it another sense's name merges the two."""
        if old in self.definitions.get(word, {}):
            raise LscnbError(f"{old!r} is named in the definitions. Rename it there first.")
        if not (new := new.strip()) or new.isdigit():
            raise LscnbError("Type the sense's new name, which must not be a mere number.")
        self.check_name(word, new, replacing=old)
        self.sheet.rename(word, old, new)
        self.readers.rename(word, old, new)
        if self.names_file:
            SenseNames(self.names_file).rename(word, old, new)

    def check_name(self, word: str, sense: str, replacing: str = "") -> None:
        """Refuse a second spelling of a sense's name."""
        others = [name for name in self.senses(word) if name != replacing]
        check_names(word, dict.fromkeys(others, "in use") | {sense: "new"}, typos=False)


def _occurrences(corpus: Corpus, forms: dict[str, list[str]]) -> pd.DataFrame:
    """In the order of time, each with its `place`: how many characters into its document."""
    index = open_index(corpus)
    hits = find_all(index, forms).sort_values(["rank", "start"], kind="stable", ignore_index=True)
    if len(hits) > MOST_OCCURRENCES:
        raise NotApplicable(
            f"there are over {MOST_OCCURRENCES:,} occurrences of {some(forms)}, which is the "
            "limit; study fewer words at once, or fewer years"
        )
    return usage_table(index, hits).assign(place=hits["start"])


def open_workbench(
    source: Source,
    words: choices.Words,
    labels: str | Path,
    *,
    definitions: Definitions | None = None,
    one_sense_per_document: Sequence[str] = (),
    periods: choices.Periods = None,
    language: str | None = None,
    model: str = SORTING_ENCODER,
    device: str = "auto",
    precision: str = "auto",
    sense_names: str | Path | None = None,
    reader: str | None = None,
    unit: Unit = "author",
) -> Workbench:
    """Find all the occurrences of some words, ready to be labelled and sorted.

    `labels` is the sheet (.csv, .tsv or .xlsx) that keeps your labels, and `reader` is the name
    under which they are recorded. The other arguments are those of `discover` and `assign_senses`.

    Examples
    --------
    >>> bench = open_workbench(corpus, ["bank"], "labels.csv", periods=60, model=encoder)
    >>> bench.label([0, 1, 2], "river")
    >>> bench.label([285, 286, 287], "money")
    >>> bench.sorted("bank").groupby("period")["sense"].describe()["top"].tolist()
    ['river', 'river', 'money']
    """
    forms = choices.word_forms(words)
    if wrong := [word for word in definitions or {} if forms and word not in forms]:
        raise unknown("word in the definitions:", wrong[0], forms)
    dated = choices.in_periods(open_texts(source, language), periods)
    if isinstance(dated, Corpus):
        corpus, usages = dated, _occurrences(dated, forms)
        if usages.empty:
            raise LscnbError(
                f"{dated.name} has no usages of {some(forms) or 'the words: name some'}."
            )
        if absent := [word for word in forms if word not in set(usages["lemma"])]:
            warn(f"{dated.name} has no usages of {some(absent)}.")
    else:
        corpus, usages = (
            None,
            choices.usages_of(dated, list(forms)).sort_values("period", kind="stable"),
        )
    options = {"model": model, "device": device, "precision": precision}
    if language := corpus.language if corpus else language_of(usages):
        options["language"] = language
    sheet = LabelSheet(Path(labels).expanduser(), reader or default_reader())
    names_file = Path(sense_names).expanduser() if sense_names else None
    return Workbench(
        usages,
        corpus,
        sheet,
        definitions or {},
        options,
        one_sense_per_document,
        forms,
        names_file,
        unit,
    )
