"""The encoders that come with lscnb, on their real base models."""

import pandas as pd
import pytest

import lscnb
from lscnb.embedding import MODELS, SENSE_ENCODERS
from lscnb.embedding.models import Model
from lscnb.plots.style import model_colour

# Two usages of one sense, and then one of another.
TRIPLES = {
    "bank": [
        "She put her savings in the bank.",
        "The bank refused him a loan.",
        "We sat on the bank of the river.",
    ],
    "wire": [
        "The fence was made of wire.",
        "A copper wire ran along the wall.",
        "He sent her a wire from Paris to say he was safe.",
    ],
    "Schloss": [
        "Der König wohnte im Schloss.",
        "Das Schloss hat viele Säle und einen Park.",
        "Der Schlüssel steckte im Schloss der Tür.",
    ],
}


@pytest.mark.hub
@pytest.mark.parametrize("name", SENSE_ENCODERS)
def test_usages_of_one_sense_are_nearer_than_usages_of_two(name):
    rows = [(word, 1900, text) for word, texts in TRIPLES.items() for text in texts]
    vectors = lscnb.embed(
        lscnb.read_usages(pd.DataFrame(rows, columns=["word", "year", "text"])), name
    )
    for word in TRIPLES:
        one, same, other = vectors.of(word)[:, 0]
        assert one @ same > max(one @ other, same @ other), word


@pytest.mark.parametrize(("machine", "expected"), [("x86_64", "int8"), ("arm64", "auto")])
def test_only_a_sense_encoder_runs_in_int8_and_only_on_x86(machine, expected, monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: machine)
    assert Model("a", "1", 1, True, tells_senses=True).on("cpu").precision == expected
    assert Model("a", "1", 12, True).on("cpu").precision == "auto"


@pytest.mark.hub
def test_int8_gives_nearly_the_vectors_of_single_precision():
    table = pd.DataFrame({"word": "bank", "year": 1900, "text": TRIPLES["bank"]})
    usages = lscnb.read_usages(table)
    vectors = (lscnb.embed(usages, "sense-small-2", precision=p) for p in ("float32", "int8"))
    exact, quick = (of_precision.of("bank") for of_precision in vectors)
    assert (exact * quick).sum(axis=-1).min() > 0.995


def test_every_model_has_a_colour_of_its_own():
    assert len({model_colour(name) for name in MODELS}) == len(MODELS)
