"""A benchmark whose answers are known, because the change is put there on purpose."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.spatial.distance import jensenshannon

from lscnb.corpus.benchmark import JUDGMENT_COLUMNS, Benchmark
from lscnb.corpus.concordance import search_corpus
from lscnb.corpus.documents import Corpus
from lscnb.corpus.reader import read_corpus
from lscnb.errors import LscnbError
from lscnb.text.words import tokenise

# Each target, and the unrelated noun whose usages it takes over.
SOTU_PAIRS = {
    "treaty": "school", "army": "price", "budget": "river", "court": "health",
    "bank": "enemy", "tax": "coast", "land": "message", "energy": "minister",
    "navy": "income", "debt": "family", "island": "education", "election": "gold",
    "labor": "port", "crime": "canal", "tariff": "child", "railroad": "freedom",
}  # fmt: skip
JUDGED_PAIRS_PER_USAGE = 6


def _choose_pairs(corpus: Corpus, words: int, needed: int) -> dict[str, str]:
    """Pair frequent content words with the ones that they least often share a paragraph with."""
    counts = Counter(token for _, text in corpus.paragraphs() for token in tokenise(text))
    ranked = [word for word, number in counts.most_common() if number >= needed and word.isalpha()]
    function_words = min(200, max(0, len(ranked) - 2 * words))
    candidates = ranked[function_words:][: 3 * words]
    if len(candidates) < 2 * words:
        raise LscnbError(f"{corpus.name} has fewer than {2 * words} words with {needed} usages.")
    targets, donors = candidates[:words], candidates[words:]
    together: Counter[tuple[str, str]] = Counter()
    for _, text in corpus.paragraphs():
        tokens = set(tokenise(text))
        together.update((t, d) for t in targets if t in tokens for d in donors if d in tokens)
    pairs = {}
    for target in targets:
        pairs[target] = min(donors, key=lambda donor: together[target, donor] / counts[donor])
        donors.remove(pairs[target])
    return pairs


def _without_ellipses(usages: pd.DataFrame) -> pd.DataFrame:
    """They mark a cut for a reader. A model should get the corpus's own words."""
    cut = len("… ") * usages["context"].str.startswith("… ")
    contexts = usages["context"].str.removeprefix("… ").str.removesuffix(" …")
    return usages.assign(context=contexts, start=usages["start"] - cut, end=usages["end"] - cut)


def _disguised(usages: pd.DataFrame, target: str) -> pd.DataFrame:
    contexts = [
        text[:start] + (target.capitalize() if text[start].isupper() else target) + text[end:]
        for text, start, end in zip(usages["context"], usages["start"], usages["end"], strict=True)
    ]
    return usages.assign(lemma=target, context=contexts, end=usages["start"] + len(target))


def _judgments(usages: pd.DataFrame, rng: np.random.Generator) -> list[tuple]:
    pairs = list(combinations(usages[["lemma", "id", "cluster"]].to_numpy().tolist(), 2))
    size = min(len(pairs), JUDGED_PAIRS_PER_USAGE * len(usages))
    chosen = (pairs[place] for place in sorted(rng.choice(len(pairs), size, replace=False)))
    return [(a[0], a[1], b[1], "constructed", 4.0 if a[2] == b[2] else 1.0) for a, b in chosen]


def plant(
    corpus: Corpus,
    pairs: Mapping[str, str] | None = None,
    *,
    shares: Sequence[float] | None = None,
    words: int = 16,
    per_period: int = 25,
    seed: int = 0,
) -> Benchmark:
    """Build a benchmark with known answers from any corpus.

    Both periods of a target are drawn from one pool, so they differ only by chance. Then a share
    of its later usages is replaced by usages of an unrelated word, with the target written in
    that word's place. Gold is the Jensen-Shannon distance of the two periods' sense shares.

    Parameters
    ----------
    pairs
        Each target with its unrelated word. By default `words` pairs are chosen from the corpus.
    shares
        The planted share of each target. By default a quarter of the targets stay stable, and
        the others run from 0.1 to 0.9.

    Examples
    --------
    >>> plant(corpus, {"bank": "sword"}, shares=[0.5], per_period=8).binary.to_dict()
    {'bank': 1}
    """
    pairs = pairs or _choose_pairs(corpus, words, 4 * per_period)
    if shares is None:
        stable = len(pairs) // 4
        shares = [0.0] * stable + np.linspace(0.1, 0.9, len(pairs) - stable).tolist()
    if len(shares) != len(pairs) or not all(0 <= share <= 1 for share in shares):
        raise LscnbError(f"Give {len(pairs)} shares from 0 to 1, one for each target.")
    pooled = corpus.documents.assign(period=pd.Categorical(["all"] * len(corpus), ordered=True))
    forms = {word: [word] for pair in pairs.items() for word in pair}
    pool = replace(corpus, documents=pooled)
    found = search_corpus(pool, forms, per_period=2 * per_period, seed=seed).usages
    found, rng = _without_ellipses(found), np.random.default_rng(seed)
    tables, gold = [], {}
    for (target, donor), share in zip(pairs.items(), shares, strict=True):
        planted = round(share * per_period)
        parts = []
        for word, size in ((target, 2 * per_period - planted), (donor, planted)):
            hits = found[found["lemma"] == word]
            if len(hits) < size:
                raise LscnbError(
                    f"{corpus.name} has {len(hits)} usages of {word!r}; {size} are needed."
                )
            parts.append(hits.sample(size, random_state=rng))
        table = pd.concat(
            [parts[0].assign(cluster=0), _disguised(parts[1], target).assign(cluster=1)]
        )
        share = planted / per_period
        tables.append(
            table.assign(period=["1"] * per_period + ["2"] * per_period, planted_share=share)
        )
        gold[target] = jensenshannon([1, 0], [1 - share, share], base=2)
    usages = pd.concat(tables, ignore_index=True)
    usages["period"] = pd.Categorical(usages["period"], ordered=True)
    scores = pd.Series(gold, name="gold").rename_axis("lemma")
    return Benchmark(
        "planted",
        usages.drop(columns="cluster").astype({"context": str}),
        pd.DataFrame([j for t in tables for j in _judgments(t, rng)], columns=JUDGMENT_COLUMNS),
        usages[["lemma", "id", "cluster"]],
        scores,
        (scores > 0).astype(int).rename("binary"),
        note=f"Constructed from {corpus.name}: the gold scores, clusters and judgments follow "
        "from planted usages, and no person made them.",
    )


def planted_sotu() -> Benchmark:
    return plant(read_corpus("sotu", clean=["as-written"]), SOTU_PAIRS)
