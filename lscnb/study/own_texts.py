"""Turns the params for a user's own texts into arguments of `discover` and `open_workbench`."""

from typing import Any

import pandas as pd

from lscnb.cache import content_key
from lscnb.corpus.documents import Corpus, Texts
from lscnb.corpus.opening import open_texts, open_usages
from lscnb.corpus.reader import read_corpus
from lscnb.embedding.recipe import is_left_open
from lscnb.embedding.vectors import Vectors, embed, language_of
from lscnb.errors import NotApplicable
from lscnb.report.glossary import in_words
from lscnb.study.params import sense_entry, short_name
from lscnb.study.session import Study
from lscnb.workbench.bench import Workbench, open_workbench


class OwnTexts:
    """The texts that a study's params name. They are read when first needed."""

    def __init__(self, study: Study) -> None:
        self.study, self.params = study, study.params
        self.name = short_name(self.params.corpus or self.params.usages or "no texts")
        self.title = in_words(self.name)
        self.model = short_name((self.params.sense_encoders or self.params.models)[0])

    def _read(self) -> Texts:
        params = self.params
        options: dict[str, Any] = {"language": params.language} | params.reading_options
        if params.corpus:
            options |= params.model_dump(include={"metadata", "dates_from", "remove", "clean"})
            corpus = read_corpus(params.corpus, **options)
            self.study.inputs.used(corpus.name, corpus.fingerprint)
            return open_texts(corpus, params.language)
        if not params.usages:
            raise NotApplicable("the params name neither a corpus nor usages")
        usages = open_usages(params.usages, clean=params.clean, **options)
        self.study.inputs.used(self.name, content_key(usages["context"].tolist())[:12])
        return usages

    def texts(self) -> Texts:
        return self.study.inputs.memo.once(("own texts",), self._read)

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
            "sense_names": params.sense_names_file,
            "labels": params.labels_file,
        }

    def workbench(self, word: str | None = None) -> Workbench:
        """For one word or else the params' words, with their definitions and examples."""
        params = self.params
        definitions: dict[str, dict[str, str]] = {}
        for lemma, sense, text in map(sense_entry, params.definitions):
            if word in (None, lemma):
                definitions.setdefault(lemma, {})[sense] = text
        words = [word] if word else params.words or list(definitions)
        if not words and not params.usages:
            raise NotApplicable("the params name no words to study up close")
        bench = open_workbench(
            self.texts(),
            words,
            params.labels_file,
            definitions=definitions,
            one_sense_per_document=params.one_sense_per_document,
            periods=params.periods or params.period_years,
            **self._model_options(self.texts()),
        )
        examples = map(sense_entry, params.examples)
        bench.add_examples([example for example in examples if word in (None, example[0])])
        return bench
