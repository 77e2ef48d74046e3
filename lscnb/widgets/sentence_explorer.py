"""One word in two sentences: how alike each layer finds them."""

import ipywidgets as widgets
import pandas as pd

from lscnb.embedding.chunks import encode_all
from lscnb.errors import LscnbError
from lscnb.measures.graded import unit
from lscnb.plots.layer_plots import similarity_by_layer
from lscnb.plots.style import label
from lscnb.report.markup import to_html
from lscnb.study.params import short_name
from lscnb.study.session import Study
from lscnb.text.offsets import find_target
from lscnb.widgets.explorer import Explorer, View, slowly
from lscnb.widgets.selection import model_menu

EXAMPLE = {
    "first": "She paid her wages into the bank on Friday.",
    "second": "We sat on the bank and watched the river.",
}
ONE_SENSE, RELATED = 0.8, 0.65  # the cosines above which a sense encoder's reading is this


def _reading(cosine: float) -> str:
    if cosine > ONE_SENSE:
        return "The word probably means the same in both."
    return "The meanings are probably related." if cosine > RELATED else "The meanings differ."


def explore_sentences(study: Study) -> Explorer:
    """One word in two sentences, and how alike each layer finds its two uses."""
    model = model_menu(study)
    model.value = next(map(short_name, study.params.sense_encoders), model.value)
    word = widgets.Text("bank", description="word", continuous_update=False)
    language = widgets.Text(
        study.params.language or "en", description="language", continuous_update=False
    )
    texts = [
        widgets.Text(text, description=name, continuous_update=False, layout={"width": "98%"})
        for name, text in EXAMPLE.items()
    ]

    def usages() -> pd.DataFrame:
        lemma, code, rows = word.value.strip(), language.value.strip(), []
        for text in texts:
            span = find_target(lemma, text.value, code).span if lemma else None
            if span is None:
                raise LscnbError(f"The {text.description} sentence does not have {lemma!r}.")
            rows.append((lemma, code, text.value, *span))
        return pd.DataFrame(rows, columns=["lemma", "language", "context", "start", "end"])

    def view() -> View:
        vectors = study.inputs.handle(usages(), model.value)
        # Not through the cache, which could answer without loading the model.
        trial = encode_all(vectors.model, vectors.device, [("a", 0, 1)], 1)
        slowly(study, ("loaded", vectors.model), f"Load {label(model.value)}", lambda: list(trial))
        first, second = unit(vectors.complete().of(vectors.lemmas[0]))
        table = pd.DataFrame(
            {"layer": range(1, vectors.depth + 1), "cosine": (first * second).sum(axis=1)}
        )
        cosines, lowest = table["cosine"], table["cosine"].idxmin()
        summary = f"The cosine is {cosines.iloc[-1]:.3f}"
        if vectors.model.tells_senses:
            summary = f"{_reading(cosines.iloc[-1])} {summary}, where 1 would be identical"
        elif vectors.depth > 1:
            summary += (
                f" at the last layer, and lowest at layer {lowest + 1} ({cosines[lowest]:.3f})"
            )
        return View(
            f"{summary}.",
            lambda: similarity_by_layer(table, model.value),
            table,
            to_html(vectors.usages[["context", "start", "end"]]),
        )

    return Explorer(study, "sentences", [[word, language, model], texts], view)
