"""Turns the params for a user's own texts into arguments of `discover` and `open_workbench`."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import pandas as pd

from lscnb.cache import content_key
from lscnb.corpus.choices import arranged, word_forms
from lscnb.corpus.documents import Corpus, Texts
from lscnb.corpus.index import open_index
from lscnb.corpus.language import with_language
from lscnb.corpus.opening import open_usages
from lscnb.corpus.reader import read_corpus
from lscnb.embedding.recipe import is_left_open
from lscnb.embedding.vectors import Vectors, embed, language_of
from lscnb.errors import NotApplicable, some, warn
from lscnb.report.glossary import in_words
from lscnb.study.params import sense_entry, short_name
from lscnb.study.session import Study
from lscnb.workbench.bench import Workbench, open_workbench
from lscnb.workbench.labels import LabelSheet
from lscnb.workbench.sheets import default_reader


def _by_word(entries: Iterable[tuple[str, str, str]]) -> dict[str, dict[str, str]]:
    definitions: dict[str, dict[str, str]] = {}
    for lemma, sense, text in entries:
        definitions.setdefault(lemma, {})[sense] = text
    return definitions


class OwnTexts:
    """The texts that a study's params name. They are read when first needed.

    Where no manifest is written, `fingerprinted=False` saves one pass over a new corpus.
    """

    def __init__(self, study: Study, *, fingerprinted: bool = True) -> None:
        self.study, self.params, self._fingerprinted = study, study.params, fingerprinted
        self.name = short_name(self.params.corpus or self.params.usages or "no texts")
        self.title = in_words(self.name)
        self.model = short_name((self.params.sense_encoders or self.params.models)[0])

    def _read(self) -> Texts:
        params = self.params
        options: dict[str, Any] = {"language": params.language} | params.reading_options
        if params.corpus:
            options |= params.model_dump(include={"metadata", "dates_from", "remove", "clean"})
            needs_dates = not params.compare_by or bool(params.periods or params.period_years)
            corpus = with_language(read_corpus(params.corpus, needs_dates=needs_dates, **options))
            if self._fingerprinted:
                self.study.inputs.used(corpus.name, open_index(corpus).fingerprint)
            return corpus
        if not params.usages:
            raise NotApplicable("the params name neither a corpus nor usages")
        usages = open_usages(params.usages, clean=params.clean, **options)
        self.study.inputs.used(self.name, content_key(usages["context"].tolist())[:12])
        return usages

    def texts(self) -> Texts:
        return self.study.inputs.memo.once(("own texts",), self._read)

    def selected(self) -> Texts:
        """Those of the texts that the params want, in their periods or groups."""
        params = self.params
        return arranged(
            self.texts(), params.periods or params.period_years, params.compare_by, params.wanted
        )

    def _model_options(self, texts: Texts) -> dict[str, Any]:
        language = texts.language if isinstance(texts, Corpus) else language_of(texts)
        return self.study.inputs.model_options(self.model, language)

    def embed(self, usages: pd.DataFrame) -> Vectors:
        return embed(usages, **self._model_options(self.texts()))

    def settings(self, texts: Texts) -> dict[str, Any]:
        """The keywords of `discover` that say how to look, and not at what."""
        params = self.params
        same = {"min_frequency", "min_usages", "false_discovery_rate", "seed"}
        same |= {"max_senses", "sense_threshold", "sense_present", "sense_absent"}
        parts = params.model_dump(include={"layers", "standardise", "lemmatise"})
        renamed = {
            "unit": params.independent_unit,
            "leads": params.candidates,
            "per_period": params.sample_per_period,
            "names": "names" in params.also_scan,
            "function_words": "function-words" in params.also_scan,
            "recipe": None if is_left_open(params.recipe, parts) else params.chosen_recipe(),
        }
        return params.model_dump(include=same) | renamed | self._model_options(texts)

    def keywords(self) -> dict[str, Any]:
        """All the keywords of `discover`."""
        params = self.params
        return self.settings(self.texts()) | {
            "periods": params.periods or params.period_years,
            "words": params.words,
            "by": params.compare_by,
            "where": params.wanted,
            "sense_names": params.sense_names_file,
            "labels": params.labels_file,
        }

    def empty_workbench(self, corpus: Corpus) -> Workbench:
        """With the params' sheets and definitions, for words that are not known yet."""
        params = self.params
        return Workbench(
            pd.DataFrame(),
            corpus,
            LabelSheet(params.labels_file, params.reader or default_reader()),
            _by_word(map(sense_entry, params.definitions)),
            self._model_options(corpus) | {"language": corpus.language},
            params.one_sense_per_document,
            names_file=params.sense_names_file,
            unit=params.independent_unit,
        )

    def workbench(self, word: str | None = None) -> Workbench:
        """For one word or else the params' words, with their definitions and examples."""
        params = self.params
        entries = [*map(sense_entry, params.definitions)], [*map(sense_entry, params.examples)]
        words = [word] if word else params.words or [lemma for lemma, _, _ in entries[0]]
        if not words and not params.usages:
            raise NotApplicable("the params name no words to study up close")
        lemmas = word_forms(words)
        defined, examples = ([e for e in own if e[0] in lemmas or not words] for own in entries)
        unused = dict.fromkeys(e[0] for e in chain(*entries) if e not in defined + examples)
        if unused and not word:
            warn(
                f"The definitions and examples of {some(unused)} are not used, since "
                f"the words to study are {some(lemmas)}."
            )
        bench = open_workbench(
            self.selected(),
            words,
            params.labels_file,
            definitions=_by_word(defined),
            one_sense_per_document=params.one_sense_per_document,
            sense_names=params.sense_names_file,
            reader=params.reader,
            unit=params.independent_unit,
            **self._model_options(self.texts()),
        )
        bench.add_examples(examples, only=True)
        return bench
