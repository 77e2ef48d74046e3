"""Checks the verdicts and the induced senses against benchmarks."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from lscnb.compat.induction import calibrate, induce_senses
from lscnb.compat.shift import Shift
from lscnb.compat.verdicts import CHANGED, TOO_FEW, Method, judge
from lscnb.data.benchmark import Benchmark
from lscnb.data.periods import period_sides, periods_of
from lscnb.embedding.vectors import Vectors
from lscnb.errors import NotApplicable
from lscnb.evaluation.results import Result, finished
from lscnb.measures.graded import cosines, incremental_labels
from lscnb.measures.scores import word_vectors
from lscnb.senses.annotators import cosine_annotator, judged_pairs
from lscnb.senses.graphs import SCALE_MIDDLE, gold_senses

POWER_USAGES, POWER_DRAWS = 15, 5


def error_rates(results: Iterable[Result]) -> pd.DataFrame:
    """From tables of `verdict` and the gold `changed`. A word with too few usages is not found."""
    rows = []
    for result, table in finished(results):
        flagged, changed = table["verdict"] == CHANGED, table["changed"] == 1
        rates = (~changed).sum(), flagged[~changed].mean(), changed.sum(), flagged[changed].mean()
        rows.append((result.benchmark, result.model, *rates, (table["verdict"] == TOO_FEW).sum()))
    columns = ["stable words", "false alarms", "changed words", "found", TOO_FEW]
    return pd.DataFrame(rows, columns=["benchmark", "model", *columns])


def compare_clusterings(benchmark: Benchmark, vectors: Vectors, seed: int = 0) -> pd.DataFrame:
    """One row: the calibrated threshold, and the mean ARI of its senses and of WiDiD's clusters."""
    if benchmark.clusters.empty:
        raise NotApplicable(f"{benchmark.name} has no gold clusters")
    pairs = judged_pairs(benchmark)
    sampled = pd.MultiIndex.from_frame(vectors.usages[["lemma", "id"]])
    for column in ("identifier1", "identifier2"):
        pairs = pairs[pd.MultiIndex.from_frame(pairs[["lemma", column]]).isin(sampled)]
    threshold = calibrate(
        cosine_annotator(vectors)(pairs), pairs["human"].to_numpy() >= SCALE_MIDDLE
    )
    side, rows = period_sides(vectors.usages).to_numpy(), []
    for lemma, places in vectors.rows.items():
        gold, order = (
            gold_senses(benchmark, vectors.usages_of(lemma)),
            np.argsort(side[places], kind="stable"),
        )
        earlier = int((side[places] == 0).sum())
        if gold is not None and 0 < earlier < len(places):
            senses = induce_senses(vectors, lemma, threshold, seed=seed)["sense"]
            widid, _ = incremental_labels(cosines(word_vectors(vectors, lemma)[order]), [earlier])
            scores = adjusted_rand_score(gold, senses), adjusted_rand_score(gold[order], widid)
            rows.append((threshold, *scores, senses.nunique(), len(set(widid))))
    columns = [
        "threshold",
        "ARI, threshold",
        "ARI, WiDiD",
        "clusters, threshold",
        "clusters, WiDiD",
    ]
    return pd.DataFrame(rows, columns=columns).mean().to_frame().T


def power(
    planted: Benchmark,
    vectors: Vectors,
    controls: dict[str, Shift | None],
    method: Method,
    rate: float,
) -> pd.DataFrame:
    """The share of words called changed, against the share of later usages that are planted.

    Each word is drawn again, with 15 usages a period, at every share that it has usages for.
    """
    rng, periods = np.random.default_rng(method.seed), periods_of(vectors.usages)
    own = {lemma: word_vectors(vectors, lemma) for lemma in vectors.lemmas}
    is_planted = {lemma: gold_senses(planted, vectors.usages_of(lemma)) == 1 for lemma in own}
    frequency = pd.Series(1, index=list(dict.fromkeys([*own, *controls])))
    rows = []
    for number in (0, 1, 2, 3, 4, 6, 8, 10, 12):
        flags: list[bool] = []
        for _ in range(POWER_DRAWS):
            shifts = {}
            for lemma, marks in is_planted.items():
                plain, foreign = (rng.permutation(np.flatnonzero(m)) for m in (~marks, marks))
                drawn = [*plain[: 2 * POWER_USAGES - number], *foreign[:number]]
                if len(drawn) == 2 * POWER_USAGES:
                    usages = (
                        vectors.usages_of(lemma)
                        .iloc[drawn]
                        .assign(period=np.repeat(periods, POWER_USAGES))
                    )
                    shifts[lemma] = method.shift(usages, own[lemma][drawn], periods)
            flags += (judge(shifts, controls, frequency, rate)["verdict"] == CHANGED).tolist()
        rows.append((number / POWER_USAGES, np.mean(flags), len(flags)))
    return pd.DataFrame(rows, columns=["planted share", "called changed", "trials"])
