"""Any word of one's own texts: its verdict, its senses and its usages."""

from pathlib import PurePath

import ipywidgets as widgets
import pandas as pd

from lscnb.cache import content_key, writing
from lscnb.data.usages import read_usages
from lscnb.discovery.findings import Discovery
from lscnb.discovery.induction import THRESHOLD
from lscnb.discovery.method import discover
from lscnb.discovery.quotations import cited
from lscnb.discovery.texts import Texts, word_forms
from lscnb.errors import LscnbError
from lscnb.plots.sense_plots import sense_timeline
from lscnb.report.markup import to_html
from lscnb.study.own_texts import OwnTexts
from lscnb.study.session import Study
from lscnb.widgets.explorer import Explorer, View, offer, slowly

PARAMS_TEXTS = "those in the params"


def _word_view(found: Discovery) -> View:
    word = found.words.index[0]
    return View(
        found.describe(word),
        lambda: sense_timeline(found.senses, found.frequency(word)),
        found.usages,
        to_html(found.senses_of(word), "Its senses")
        + to_html(found.quotations(word), "Typical usages")
        + to_html(cited(found.usages), "All sampled usages"),
    )


def explore_own_corpus(study: Study) -> Explorer:
    """What `discover` says of any one word, in the params' texts or in an uploaded file of usages.

    Examples
    --------
    >>> explore_own_corpus(study).controls["word"].value
    'bank'
    """
    params, own = study.params, OwnTexts(study)
    word = widgets.Combobox(
        next(iter(params.words), ""),
        description="word",
        options=params.words,
        continuous_update=False,
    )
    source = widgets.Dropdown(description="texts", options=[PARAMS_TEXTS])
    upload = widgets.FileUpload(description="Upload a usage file")
    finer = widgets.FloatSlider(
        0, min=-0.5, max=0.7, step=0.05, description="finer senses", continuous_update=False
    )
    uploads: dict[str, bytes] = {}

    def receive(_: object) -> None:
        for file in upload.value:
            name = PurePath(file["name"]).name
            uploads[name] = bytes(file["content"])
            offer(source, [PARAMS_TEXTS, *uploads])
            source.value = name

    def read(name: str) -> Texts:
        if name == PARAMS_TEXTS:
            return own.texts()
        path = params.folder / "uploads" / name
        with writing(path) as scratch:
            scratch.write_bytes(uploads[name])
        return read_usages(path, language=params.language)

    def examine(texts: Texts, asked: str) -> Discovery:
        settings = own.settings(texts)
        if finer.value:
            usual = params.sense_threshold or THRESHOLD
            settings["sense_threshold"] = usual + finer.value * (1 - usual)
        if source.value == PARAMS_TEXTS:  # the params' periods are not those of an upload
            settings["periods"] = params.periods or params.period_years
        return discover(texts, words=[asked], **settings)

    def view() -> View:
        name = source.value
        key = "own", name, content_key(uploads.get(name, b"").hex())
        quick = name != PARAMS_TEXTS or study.inputs.memo.has(("own texts",))
        texts = slowly(study, key, "Read and embed the texts", lambda: read(name), quick=quick)
        if isinstance(texts, pd.DataFrame) and word.options != tuple(texts["lemma"].unique()):
            word.options = tuple(texts["lemma"].unique())
            word.value = word.value if word.value in word.options else word.options[0]
        if not (asked := word.value.strip()):
            raise LscnbError("Type a word.")
        label = f"Embed and examine {next(iter(word_forms(asked)))}"
        found = slowly(
            study,
            (*key, asked, finer.value),
            label,
            lambda: examine(texts, asked),
            quick=study.inputs.memo.has((*key, asked, 0)),  # so its usages are embedded
        )
        return _word_view(found)

    upload.observe(receive, "value")
    return Explorer(study, "own-corpus", [[word, source, upload], [finer]], view)
