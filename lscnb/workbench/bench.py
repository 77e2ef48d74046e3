"""Some words up close: all their occurrences, sorted into the senses that the user cares about."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from lscnb.corpus import choices
from lscnb.corpus.concordance import find_all, usage_table
from lscnb.corpus.documents import Corpus
from lscnb.corpus.index import open_index
from lscnb.corpus.opening import Source, open_texts
from lscnb.corpus.sources import documents_of
from lscnb.discovery.company import count_contexts
from lscnb.discovery.findings import Discovery, per_million
from lscnb.discovery.induction import OTHER
from lscnb.embedding.models import SORTING_ENCODER
from lscnb.embedding.vectors import embed, language_of
from lscnb.errors import LscnbError, NotApplicable, count, some, unknown, warn
from lscnb.workbench.discovering import discover
from lscnb.workbench.labels import LabelSheet
from lscnb.workbench.sorting import Definitions, assign_senses, check_names

MOST_OCCURRENCES = 50_000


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


@dataclass(frozen=True, eq=False)
class Workbench:
    """Get one from `open_workbench`. Its only state is in two sheets, which are on disk."""

    usages: pd.DataFrame = field(repr=False)
    corpus: Corpus | None = field(repr=False)
    sheet: LabelSheet
    definitions: Definitions
    options: dict[str, Any]  # for `embed` and `assign_senses`
    one_sense_per_document: Sequence[str] = ()
    forms: dict[str, list[str]] = field(default_factory=dict)  # those that the user listed

    @property
    def words(self) -> list[str]:
        return list(self.usages["lemma"].unique())

    @property
    def checks(self) -> LabelSheet:
        """The sheet of the random usages that the user reads. The sorting never learns from it."""
        path = self.sheet.path
        return LabelSheet(path.with_stem(f"{path.stem}-check"))

    def in_periods(self, periods: choices.Periods) -> "Workbench":
        """The same usages in other periods. Nothing is searched for or embedded again."""
        corpus = self.corpus.in_periods(periods) if self.corpus else None
        return replace(self, usages=choices.in_periods(self.usages, periods), corpus=corpus)

    def counts(self) -> pd.DataFrame:
        """How often every word occurs in each period."""
        return open_index(self.corpus).counts if self.corpus else count_contexts(self.usages)

    def senses(self, word: str) -> list[str]:
        """Those that are defined or labelled."""
        labels = self.sheet.labels()
        labelled = labels["sense"][labels["lemma"] == word]
        return sorted({*self.definitions.get(word, {}), *labelled} - {OTHER})

    def embed(self, word: str) -> None:
        """Do now the slow part of `sorted`."""
        embed(choices.usages_of(self.usages, [word]), **self.options)

    def found(self, word: str) -> Discovery:
        """What `discover` makes of a word, without the user's senses."""
        source = self.corpus or self.usages
        return discover(source, words={word: self.forms.get(word, [])}, **self.options)

    def sorted(self, word: str) -> pd.DataFrame:
        """A word's usages, as `assign_senses` sorts them, and as the user checked them."""
        usages, checks = self._sorted(word), self.checks
        read, _ = checks.labels_for(usages)
        places = {
            own.sense: f"{checks.path}, row {own.row}" for own in read.itertuples() if own.sense
        }
        check_names(word, dict.fromkeys(usages["sense"], "in use") | places)
        return usages.assign(checked_as=read["sense"])

    def _sorted(self, word: str) -> pd.DataFrame:
        usages = choices.usages_of(self.usages, [word])
        labels, gone = self.sheet.match(usages)
        if "sense" in usages:  # a table of usages may bring labels of its own
            labels = labels.where(labels != "", usages["sense"].fillna(""))
        if len(gone):
            warn(
                f"{self.sheet.path}: the texts lack {count(len(gone), 'labelled sentence')} "
                f"of {word} (row {some(gone['row'])}). They are kept, and serve as examples."
            )
        defined = self.definitions.get(word, {})
        if not (defined or len(gone) or (labels != "").any()):
            return usages.assign(sense=OTHER, confidence=0.0, labelled=False, check="")
        on_sheet = self.sheet.labels().query("lemma == @word").drop_duplicates("sense")
        places = {own.sense: f"{self.sheet.path}, row {own.row}" for own in on_sheet.itertuples()}
        check_names(word, dict.fromkeys(defined, "defined") | places, typos=False)
        spans = usages[["lemma", "context", "start", "end"]].assign(sense=labels)
        spans["id"] = documents_of(usages)  # without a column of documents, ids stand in
        examples = pd.concat([spans, gone.assign(id=gone.index)[spans.columns]], ignore_index=True)
        options: dict[str, Any] = self.options | {
            "one_sense_per_document": self.one_sense_per_document
        }
        result = assign_senses(examples, {word: defined}, **options)[: len(usages)]
        added = result.drop(columns=spans.columns.drop("sense")).set_axis(usages.index)
        return usages.assign(**added)

    def label(self, rows: Sequence[int], sense: str, *, as_check: bool = False) -> None:
        """Label the usages with these index values. An empty sense takes their labels back."""
        usages = self.usages.loc[list(rows)].assign(sense=sense.strip())
        for word in usages["lemma"].unique():
            self.check_name(word, sense.strip())
        (self.checks if as_check else self.sheet).write_labels(usages)

    def add_examples(self, examples: Sequence[tuple[str, str, str]]) -> None:
        """Label usages by their word, their sense and a phrase from their sentence.

        A label that is already on the sheet stays.
        """
        if not examples:
            return
        labels, _ = self.sheet.match(self.usages)
        senses: dict[int, str] = {}
        for word, sense, phrase in examples:
            own = choices.usages_of(self.usages, [word])
            found = own[own["context"].str.contains(phrase, regex=False)]
            if found["context"].nunique() != 1:
                raise LscnbError(
                    f"The example {phrase!r} should be in one sentence with {word}. It is in "
                    f"{found['context'].nunique()}."
                )
            places = found["context"].str.find(phrase)
            is_inside = found["start"].between(places, places + len(phrase))
            senses |= dict.fromkeys(
                found.index[is_inside] if is_inside.any() else found.index, sense
            )
        if new := [row for row in senses if not labels[row]]:
            self.sheet.write_labels(self.usages.loc[new].assign(sense=pd.Series(senses)))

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
        """Rename a labelled sense. Giving it another sense's name merges the two."""
        if old in self.definitions.get(word, {}):
            raise LscnbError(f"{old!r} is named in the definitions. Rename it there first.")
        if not new.strip():
            raise LscnbError("Type the sense's new name.")
        self.check_name(word, new.strip(), replacing=old)
        for sheet in (self.sheet, self.checks):
            if sheet.path.exists():
                sheet.rename(word, old, new.strip())

    def check_name(self, word: str, sense: str, replacing: str = "") -> None:
        """Refuse a second spelling of a sense's name."""
        others = [name for name in self.senses(word) if name != replacing]
        check_names(word, dict.fromkeys(others, "in use") | {sense: "new"}, typos=False)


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
) -> Workbench:
    """Find all the occurrences of some words, ready to be labelled and sorted.

    `labels` is the sheet (.csv, .tsv or .xlsx) that keeps your labels. The other arguments are
    those of `discover` and `assign_senses`.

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
    sheet = LabelSheet(Path(labels).expanduser())
    return Workbench(
        usages, corpus, sheet, definitions or {}, options, one_sense_per_document, forms
    )
