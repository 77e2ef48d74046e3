"""One word in two sentences: how alike each layer finds them."""

from functools import partial

import ipywidgets as widgets
import pandas as pd
from babel import Locale

from lscnb.corpus.language import UNINFLECTED
from lscnb.embedding.chunks import encode_all
from lscnb.errors import LscnbError
from lscnb.measures.graded import unit
from lscnb.plots.layer_plots import similarity_by_layer, similarity_on_scale
from lscnb.plots.style import label
from lscnb.report.markup import to_html
from lscnb.study.params import short_name
from lscnb.study.session import Study
from lscnb.text.lexicons import has_lemmatiser
from lscnb.text.offsets import SUSPECT, find_target
from lscnb.widgets.explorer import Explorer, View, slowly
from lscnb.widgets.selection import model_menu

EXAMPLE = {
    "first": "She paid her wages into the bank on Friday.",
    "second": "We sat on the bank and watched the river.",
}
ONE_SENSE, RELATED = 0.8, 0.65  # the cosines above which a sense encoder's reading is this
ZONES = {"different": RELATED, "related": ONE_SENSE, "the same": 1.0}  # and where each ends


def _reading(cosine: float) -> str:
    if cosine > ONE_SENSE:
        return "The word probably means the same in both."
    return "The meanings are probably related." if cosine > RELATED else "The meanings differ."


def _language_menu(chosen: str) -> widgets.Dropdown:
    """Offer, by name, the languages whose forms are known, and the params' own."""
    names = Locale("en").languages
    codes = {chosen, *filter(has_lemmatiser, names), *UNINFLECTED}
    options = sorted((f"{names.get(code, code)} ({code})", code) for code in codes)
    return widgets.Dropdown(description="language", options=options, value=chosen)


def explore_sentences(study: Study) -> Explorer:
    """One word in two sentences, and how alike each layer finds its two uses."""
    model = model_menu(study)
    model.value = next(map(short_name, study.params.sense_encoders), model.value)
    word = widgets.Text("bank", description="word", continuous_update=False)
    language = _language_menu(study.params.language or "en")
    texts = [
        widgets.Text(text, description=name, continuous_update=False, layout={"width": "98%"})
        for name, text in EXAMPLE.items()
    ]

    def usages() -> pd.DataFrame:
        lemma, code, rows = word.value.strip(), language.value, []
        for text in texts:
            span = find_target(lemma, text.value, code).span if lemma else None
            if span is None:
                raise LscnbError(f"The {text.description} sentence does not have {lemma!r}.")
            rows.append((lemma, code, text.value, *span))
        return pd.DataFrame(rows, columns=["lemma", "language", "context", "start", "end"])

    def guesses() -> str:
        """Say which words were taken for the lemma only because they look like it."""
        lemma, said = word.value.strip(), ""
        for context, start, end in usages()[["context", "start", "end"]].to_numpy():
            if find_target(lemma, written := context[start:end], language.value).finding == SUSPECT:
                said += f"“{written}” was taken for a form of “{lemma}”: check that it is one. "
        return said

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
        sentences = vectors.usages[["context", "start", "end"]]
        zones = ZONES if vectors.model.tells_senses else {}
        return View(
            f"{guesses()}{summary}.",
            partial(similarity_by_layer, table, model.value)
            if vectors.depth > 1
            else partial(similarity_on_scale, cosines.iloc[0], model.value, zones),
            table,
            {"word": word.value.strip(), "language": language.value, "model": label(model.value)},
            to_html(sentences),
            sentences,
        )

    return Explorer(study, "sentences", [[word, language, model], texts], view)
