"""Any word of one's own texts: its curve, its senses and its usages."""

from pathlib import PurePath

import ipywidgets as widgets
import pandas as pd

from lscnb.cache import content_key, writing
from lscnb.data.usages import read_usages
from lscnb.data.words import bare
from lscnb.errors import LscnbError, Unavailable, unknown
from lscnb.plots.tables import to_html
from lscnb.plots.timelines import word_timeline
from lscnb.senses.descriptions import sense_table, typical
from lscnb.senses.induction import induce_senses, sense_counts, sense_threshold
from lscnb.study.context import Study
from lscnb.study.measured import Measured, measure_sample
from lscnb.study.own_corpus import Sample, draw_sample, regrouped, sample_of_usages, with_word
from lscnb.widgets.explorer import Explorer, View, offer, slowly

PARAMS_TEXTS = "those in the params"


def _measure(study: Study, sample: Sample) -> tuple[Measured, float]:
    """Also gives the threshold for senses, which can be slow to find."""
    found = measure_sample(study, sample)
    return found, study.params.sense_threshold or sense_threshold(found.vectors)


def _verdict(study: Study, found: Measured, word: str) -> str:
    try:
        row = found.verdicts(study.params.false_discovery_rate).loc[word]
    except Unavailable as error:
        return f"{word}: no verdict, because {error}."
    figures = f" (shift {row['shift']:.3f}, q {row['q']:.3f})" if found.shifts[word] else ""
    return f"{word}: {row['verdict']}{figures}."


def _word_view(study: Study, found: Measured, word: str, threshold: float) -> View:
    params = study.params
    options = {"most": params.max_senses, "least": params.sense_present, "seed": params.seed}
    senses = induce_senses(found.vectors, word, threshold, **options)
    described = sense_table(senses, found.vectors.usages, params.sense_present, params.sense_absent)
    usages = pd.concat([typical(senses, 2), senses]).drop_duplicates("id")
    return View(
        _verdict(study, found, word),
        lambda: word_timeline(
            found.shifts[word],
            found.control_shifts,
            found.sample.by_period(word),
            sense_counts(senses),
        ),
        senses,
        to_html(described.reset_index(), f"Its senses, at a sense_threshold of {threshold:.4g}")
        + to_html(
            usages[["sense", "period", "context", "start", "end"]],
            "Its usages, with the most typical of each sense first",
        ),
    )


def explore_own_corpus(study: Study) -> Explorer:
    params = study.params
    word = widgets.Combobox(description="word", continuous_update=False)
    texts = widgets.Dropdown(description="texts", options=[PARAMS_TEXTS])
    upload = widgets.FileUpload(description="Upload a usage file")
    finer = widgets.FloatSlider(
        0, min=-0.5, max=0.7, step=0.05, description="finer senses", continuous_update=False
    )
    uploads: dict[str, bytes] = {}

    def receive(_: object) -> None:
        for file in upload.value:
            name = PurePath(file["name"]).name
            uploads[name] = bytes(file["content"])
            offer(texts, [PARAMS_TEXTS, *uploads])
            texts.value = name

    def read(name: str) -> Sample:
        if name == PARAMS_TEXTS:
            return draw_sample(study)
        path = params.folder / "uploads" / name
        with writing(path) as scratch:
            scratch.write_bytes(uploads[name])
        usages = read_usages(path, language=params.language)
        # The params' periods are those of the corpus, and not of this file.
        plain = params.model_copy(update={"periods": [], "period_years": None})
        return sample_of_usages(name, regrouped(usages, plain), params)

    def view() -> View:
        name = texts.value
        key = "own", name, content_key(uploads.get(name, b"").hex())
        quick = name != PARAMS_TEXTS or study.has(("sample",))
        sample = slowly(study, key, "Read and embed the texts", lambda: read(name), quick=quick)
        found, usual = slowly(
            study,
            (*key, "measured"),
            "Embed and measure the words",
            lambda: _measure(study, sample),
        )
        known = {form: lemma for lemma in found.shifts for form in (bare(lemma), lemma)}
        if tuple(found.shifts) != word.options:
            word.options = tuple(found.shifts)
            word.value = word.value if word.value in known else word.options[0]
        asked = word.value.strip()
        if not asked:
            raise LscnbError("Type a word.")
        if asked not in known:
            if sample.corpus is None:
                raise unknown(f"word of {sample.name}:", asked, known)
            text = f"Find and embed {asked}"
            found, usual = slowly(
                study,
                (*key, "word", asked),
                text,
                lambda: _measure(study, with_word(sample, asked, params)),
            )
        lemma = known.get(asked, asked)
        if lemma not in found.vectors.rows:
            raise LscnbError(f"There are no usages of {lemma!r} in {sample.name}.")
        return _word_view(study, found, lemma, usual + finer.value * (1 - usual))

    upload.observe(receive, "value")
    return Explorer(study, "own-corpus", [[word, texts, upload], [finer]], view)
