"""The sense encoders, beside XLM-R large run once for each usage, which is what XL-LEXEME costs.

Usage: python perf/sense_encoders.py [SENTENCES]

The baseline has random weights, since only its time counts, and runs on our own fast path.
"""

import random
import sys
import time
from itertools import product

import pandas as pd
import torch
import transformers

import lscnb
from lscnb.embedding.encoder import Encoder, load_encoder
from lscnb.embedding.models import resolve_model
from lscnb.settings import DEFAULT_ENCODER, QUICK_ENCODER
from lscnb.text.languages import function_words
from lscnb.text.patterns import WORD
from lscnb.text.words import sentences

BASELINE_SENTENCES = 20
LARGE = {"hidden_size": 1024, "num_hidden_layers": 24, "num_attention_heads": 16}


def content_words(sentence: str) -> list[tuple[str, int, int]]:
    words = WORD.finditer(sentence)
    return [
        (sentence, *w.span())
        for w in words
        if w[0].isalpha() and w[0].lower() not in function_words("en")
    ]


def rate(encoder: Encoder, usages: list[tuple[str, int, int]], depth: int) -> float:
    """Usages a second."""
    encoder.encode(encoder.tokenise(usages[:2]), depth)
    start = time.perf_counter()
    encoder.encode(encoder.tokenise(usages), depth)
    return len(usages) / (time.perf_counter() - start)


def main(size: str = "200") -> None:
    texts = [one for _, text in lscnb.read_corpus("sotu").paragraphs() for one in sentences(text)]
    chosen = filter(None, map(content_words, random.Random(0).sample(texts, int(size))))
    by_sentence = list(chosen)
    one_each = [words[len(words) // 2] for words in by_sentence]
    every = [word for words in by_sentence for word in words]

    rows = {}
    for name, precision in product((QUICK_ENCODER, DEFAULT_ENCODER), ("float32", "int8")):
        encoder = load_encoder(resolve_model(name, precision=precision), "cpu")
        rows[name, precision] = [rate(encoder, usages, 1) for usages in (one_each, every)]
    config = transformers.XLMRobertaConfig(
        vocab_size=len(encoder.tokenizer), intermediate_size=4096, **LARGE
    )
    network = transformers.XLMRobertaModel(config).eval()
    large = Encoder(encoder.tokenizer, network, 128, False, torch.float32)
    baseline = rate(large, one_each[:BASELINE_SENTENCES], config.num_hidden_layers)

    table = pd.DataFrame(rows, ["one target a sentence", "every content word"]).T
    print(f"XLM-R large: {baseline:.1f} usages a second. Times that rate:")
    print((table / baseline).round(1))


if __name__ == "__main__":
    main(*sys.argv[1:])
