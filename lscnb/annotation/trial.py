"""Tries a language model on a few words with known senses, beside the encoder.

A language model wrote these sentences for lscnb, each for the sense that it is listed under.
"""

import tomllib
from importlib import resources

import numpy as np
import pandas as pd

from lscnb.annotation.anchors import unmarked
from lscnb.annotation.asking import ask_part
from lscnb.annotation.readings import Brief
from lscnb.cache import content_key
from lscnb.chat import Endpoint
from lscnb.embedding.usage_encoder import UsageEncoder
from lscnb.senses.induction import cluster
from lscnb.senses.sorter import thresholds_of
from lscnb.senses.task import Part, quoted
from lscnb.settings import Settings


def known_usages() -> pd.DataFrame:
    """Give the sentences with their `lemma` and `sense`, in an order that hides the senses."""
    words = tomllib.loads(resources.files(__package__).joinpath("trial.toml").read_text("utf-8"))
    rows = [(w, sense, text) for w in words for sense in words[w] for text in words[w][sense]]
    lemmas, senses, texts = zip(*sorted(rows, key=content_key), strict=True)
    return unmarked(list(texts)).assign(lemma=lemmas, sense=senses)


def try_assistant(endpoint: Endpoint, settings: Settings) -> str:
    """Say how well a model sorts the built-in words. None of the user's texts is sent."""
    from sklearn.metrics import adjusted_rand_score

    encoder, usages, scores, answered = UsageEncoder.of(settings, "en"), known_usages(), [], 0
    for lemma, word in usages.groupby("lemma"):
        answer = ask_part(
            endpoint, Part(content_key(lemma)[:6], str(lemma), quoted(word), {}), Brief()
        )
        numbers = range(1, len(word) + 1)
        answered += sum(number in answer for number in numbers)
        by_model = [str(answer.get(number, number)) for number in numbers]
        likeness = thresholds_of(encoder).likeness
        by_encoder = cluster(encoder.embed_usages(word).vectors, likeness, settings)
        scores.append(
            [adjusted_rand_score(word["sense"], found) for found in (by_model, by_encoder)]
        )
    of_model, of_encoder = np.mean(scores, axis=0)
    advice = (
        "It did better than the encoder."
        if of_model > of_encoder
        else "It did no better than the encoder, so it may make your senses worse."
    )
    return (
        f"{endpoint.model} answered for {answered} of {len(usages)} English usages of "
        f"{len(scores)} words. Its senses agree with the known ones at {of_model:.2f}, and the "
        f"encoder's at {of_encoder:.2f}, where 1 is perfect and 0 is chance. {advice}"
    )
