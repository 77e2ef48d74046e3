"""Keeps some pairs out of training, to show whether the encoder learnt anything."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import torch
from sklearn.metrics import roc_auc_score

from lscnb.embedding.tokens import Tokens
from lscnb.progress import progress
from lscnb.training.batches import pair_tokens
from lscnb.training.examples import Pair, TrainingSet
from lscnb.training.trainee import Trainee

MOST_PAIRS = 300
_USAGES_AT_ONCE = 32


def _split_words(data: TrainingSet, wanted: int) -> tuple[TrainingSet, list[Pair]]:
    rng, words, pairs = np.random.default_rng(0), list(data.words), []
    for place in rng.permutation(len(words))[: wanted // 2]:
        word = words[place]
        usages = [(span, number) for number, sense in enumerate(word.senses) for span in sense]
        size = min(max(4, 2 * wanted // len(words)), len(usages) // 4)
        held = dict(usages[row] for row in rng.permutation(len(usages))[:size])
        pairs += [Pair(a, b, float(held[a] == held[b])) for a, b in combinations(held, 2)]
        kept = (tuple(span for span in sense if span not in held) for sense in word.senses)
        words[place] = replace(word, senses=tuple(kept))
    return replace(data, words=tuple(words)), pairs


def split(data: TrainingSet) -> tuple[TrainingSet, list[Pair]]:
    """The set without its held-out pairs, and those pairs, which share no usage with the rest.

    The run's seed has no say, or a later stage would be scored on pairs that an earlier one learnt.
    """
    wanted = min(MOST_PAIRS, len(set(data.spans)) // 16)
    if data.words:
        return _split_words(data, wanted)
    held: set = set()
    for position in np.random.default_rng(0).permutation(len(data.pairs))[:wanted]:
        held |= {data.pairs[position].first, data.pairs[position].second}
    kept = tuple(pair for pair in data.pairs if not held & {pair.first, pair.second})
    apart = [pair for pair in data.pairs if {pair.first, pair.second} <= held]
    return replace(data, pairs=kept), apart[: 2 * MOST_PAIRS]


@torch.no_grad()
def pair_accuracy(trainee: Trainee, tokenizer: Any, pairs: Sequence[Pair]) -> float | None:
    """The area under the ROC curve of cosine similarity, or None if the pairs are of one kind."""
    same = [pair.likeness > 0.5 for pair in pairs]
    if len(set(same)) < 2:
        return None
    sides = pair_tokens(tokenizer, pairs)
    distinct = sorted(dict.fromkeys(sides), key=lambda side: len(side.ids))
    vector_of: dict[Tokens, torch.Tensor] = {}
    for first in progress(range(0, len(distinct), _USAGES_AT_ONCE), desc="Scoring held-out pairs"):
        batch = distinct[first : first + _USAGES_AT_ONCE]
        vector_of |= dict(zip(batch, trainee(batch), strict=True))
    vectors = torch.stack([vector_of[side] for side in sides])
    similarities = (vectors[0::2] * vectors[1::2]).sum(dim=1).tolist()
    return round(float(roc_auc_score(same, similarities)), 3)
