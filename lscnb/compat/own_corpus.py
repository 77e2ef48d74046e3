"""Turns the params for a user's own texts into usages of target words and of control words."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import pandas as pd

from lscnb.cache import content_key
from lscnb.compat.candidates import propose, split_documents
from lscnb.compat.controls import control_words, controls_from_contexts, vocabulary
from lscnb.compat.study_context import Study
from lscnb.corpus.benchmarks import load_benchmark
from lscnb.corpus.cleaning import clean_corpus, clean_usages
from lscnb.corpus.concordance import search_corpus
from lscnb.corpus.documents import Corpus
from lscnb.corpus.reader import read_corpus
from lscnb.data.catalogue import BENCHMARKS, PLANTED
from lscnb.data.dates import parse_all
from lscnb.data.periods import periods_of, span_of_year, year_spans
from lscnb.data.usages import read_usages
from lscnb.data.words import bare, lemmatise
from lscnb.embedding.vectors import Vectors
from lscnb.errors import LscnbError, NotApplicable, count, some, unknown, warn
from lscnb.study.params import Params, short_name

MOST_PERIODS = 12  # with more distinct dates, and no periods given, the years are grouped


@dataclass(frozen=True, eq=False)
class Sample:
    """`frequency` counts all occurrences of targets and controls, and not only the sampled ones."""

    name: str
    targets: pd.DataFrame
    controls: pd.DataFrame
    frequency: pd.Series
    counts: pd.DataFrame  # the targets' occurrences, by word and period
    per_million: pd.DataFrame | None = None
    likely_names: list[str] = field(default_factory=list)
    candidates: pd.DataFrame | None = None
    corpus: Corpus | None = None

    def compared(self, vectors: Vectors) -> tuple[Vectors, Vectors]:
        """Of these vectors, the targets' and the controls', on equal terms.

        A control word from contexts has one written form. A target then gets one too, its lemma,
        lest a change of spelling or inflection count against it alone.
        """
        targets = vectors.subset(self.targets)
        if self.corpus is None:
            targets = targets.following(vectors.recipe.but(lemmatise=True)).complete()
        return targets, vectors.subset(self.controls)

    def by_period(self, word: str) -> pd.Series:
        """A target's frequency, named for its unit."""
        if self.per_million is None:
            return self.counts.loc[word].rename("usages")
        return self.per_million.loc[word].rename("per million words")


def _periods(params: Params, dates: int, years: pd.Series) -> int | list[str] | None:
    """The params' periods or, for many dates, a round length that gives about five."""
    if params.periods or params.period_years or dates <= MOST_PERIODS or years.isna().any():
        return params.periods or params.period_years
    span = years.max() - years.min() + 1
    return next((step for step in (1, 2, 5, 10, 20, 25, 50, 100) if span / step <= 6), 200)


def _forms(params: Params) -> dict[str, list[str]]:
    """ "go" leaves the forms to the lemmatiser; "go/went/goes" lists them."""
    return {
        forms[0]: forms[1:] for forms in ([f.strip() for f in w.split("/")] for w in params.words)
    }


def _candidates(
    corpus: Corpus, params: Params, counts: pd.DataFrame, is_name: pd.Series
) -> pd.DataFrame:
    """The top proposals, down to the last of as many as were asked for that are not names."""
    scores = propose(corpus, params.min_frequency, seed=params.seed, workers=params.workers)
    table = (
        scores.groupby(lambda form: lemmatise(form, corpus.language or "")).max().to_frame("score")
    )
    testable = counts.index[(counts >= params.min_usages).sum(axis=1) >= 2]
    table = table[
        table.index.isin(testable) & table.index.str.isalpha() & (table.index.str.len() > 2)
    ]
    table = table.sort_values("score", ascending=False, kind="stable").rename_axis("lemma")
    table["likely name"] = is_name.reindex(table.index)
    if table["likely name"].all():
        raise LscnbError("No word is frequent enough to be proposed. Lower min_frequency.")
    return table[(~table["likely name"]).cumsum().shift(fill_value=0) < params.candidates]


def _from_corpus(study: Study, source: str) -> Sample:
    params = study.params
    corpus = read_corpus(
        source, language=params.language, dates_from=params.dates_from, **params.reading_options
    )
    study.used(corpus.name, corpus.fingerprint)
    documents = corpus.documents
    corpus = corpus.in_periods(_periods(params, documents["date"].nunique(), documents["year"]))
    if corpus.documents["period"].nunique() < 2:
        raise LscnbError(f"Change needs two periods, and {corpus.name} has one. Set periods.")
    if not corpus.language:
        warn("The params give no language, so words are found only in the forms written.")
    corpus, words, candidates = clean_corpus(corpus, params.clean), _forms(params), None
    if not words:
        proposing, corpus = split_documents(corpus, params.seed)
    counts, is_name = vocabulary(corpus)
    if not words:
        candidates = _candidates(proposing, params, counts, is_name)
        words = {word: [] for word in candidates.index[~candidates["likely name"]]}

    search = partial(
        search_corpus, corpus, per_period=params.sample_per_period or 50, seed=params.seed
    )
    found = search(words)
    totals = found.counts.sum(axis=1)
    if not totals.any():
        raise LscnbError(f"{corpus.name} has no usages of {some(words)}.")
    excluded = {
        *words,
        *(form for forms in words.values() for form in forms),
        *is_name.index[is_name],
    }
    chosen = control_words(
        counts, totals[totals > 0].tolist(), excluded, params.controls, params.min_usages
    )
    controls = search(chosen)
    frequency = pd.concat([totals, controls.counts.sum(axis=1)])
    names = [word for word in words if is_name.get(word.lower(), False)]
    return Sample(
        corpus.name,
        found.usages,
        controls.usages,
        frequency,
        found.counts,
        found.per_million,
        names,
        candidates,
        corpus,
    )


def with_word(sample: Sample, word: str, params: Params) -> Sample:
    """A sample from a corpus, with one more target. The word is no longer a control."""
    assert sample.corpus is not None
    found = search_corpus(
        sample.corpus, [word], per_period=params.sample_per_period or 50, seed=params.seed
    )
    return replace(
        sample,
        targets=pd.concat([sample.targets, found.usages]),
        controls=sample.controls[sample.controls["lemma"] != word],
        frequency=found.counts.sum(axis=1).combine_first(sample.frequency),
        counts=pd.concat([sample.counts, found.counts]),
        per_million=pd.concat([sample.per_million, found.per_million]),
    )


def regrouped(usages: pd.DataFrame, params: Params) -> pd.DataFrame:
    present = periods_of(usages)
    times = parse_all(present, params.day_first) or {}
    years = usages["period"].astype(str).map({label: when.year for label, when in times.items()})
    periods = _periods(params, len(present), years)
    if periods is None:
        return usages
    if not isinstance(periods, int) and set(periods) <= set(present):
        labels, names = usages["period"].astype(str), [p for p in present if p in periods]
    elif not times:
        raise LscnbError(f"The usages' periods are {some(present)}, and cannot be grouped by year.")
    else:
        spans = year_spans(periods, years.min(), years.max())
        labels, names = years.map(span_of_year(spans)), list(spans)
        usages = usages if "date" in usages else usages.assign(date=usages["period"].astype(str))
    inside = labels.isin(names)
    if not inside.all():
        warn(f"Left out {count(int((~inside).sum()), 'usage')} in none of the periods.")
    return usages[inside].assign(period=pd.Categorical(labels[inside], names, ordered=True))


def sample_of_usages(
    name: str, usages: pd.DataFrame, params: Params, words: Sequence[str] = ()
) -> Sample:
    """Without a corpus, the control words come from the usages' own contexts."""
    if len(periods_of(usages)) < 2:
        raise LscnbError(f"Change needs two periods, and {name} has one.")
    controls = controls_from_contexts(usages, params.controls, params.min_usages, params.seed)
    named = {key: lemma for lemma in usages["lemma"].unique() for key in (bare(lemma), lemma)}
    if absent := [word for word in words if word not in named]:
        raise unknown(f"word of {name}:", absent[0], named)
    usages = usages[usages["lemma"].isin([named[word] for word in words] or named.values())]
    shuffled = usages.sample(frac=1, random_state=params.seed)
    targets = shuffled.groupby(["lemma", "period"], observed=True).head(
        params.sample_per_period or 50
    )
    frequency = pd.concat([usages["lemma"], controls["lemma"]]).value_counts()
    counts = pd.crosstab(usages["lemma"], usages["period"].astype(str))[periods_of(usages)]
    return Sample(name, targets.sort_index(), controls, frequency, counts)


def draw_sample(study: Study) -> Sample:
    return study.once(("sample",), lambda: _draw(study))


def _draw(study: Study) -> Sample:
    params = study.params
    if params.corpus:
        return _from_corpus(study, params.corpus)
    if not params.usages:
        raise NotApplicable("the params name neither a corpus nor usages")
    if params.usages in (*BENCHMARKS, PLANTED) or Path(params.usages).expanduser().is_dir():
        usages = load_benchmark(params.usages, language=params.language).usages
    else:
        usages = read_usages(params.usages, language=params.language, **params.reading_options)
    name = short_name(params.usages)
    study.used(name, content_key(usages["context"].tolist())[:12])
    return sample_of_usages(
        name, regrouped(clean_usages(usages, params.clean), params), params, list(_forms(params))
    )
