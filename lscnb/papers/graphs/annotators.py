"""Annotators: functions that say how related the two usages of each pair are."""

import io
import zipfile
from collections.abc import Callable
from importlib import resources

import numpy as np
import pandas as pd

from lscnb.corpus.benchmark import Benchmark
from lscnb.embedding.layers import LayerChoice
from lscnb.embedding.vectors import Vectors
from lscnb.errors import LscnbError, NotApplicable, count, warn
from lscnb.files.download import fetch
from lscnb.measures.graded import cosines
from lscnb.measures.scores import word_vectors
from lscnb.papers.benchmarks.catalogue import GPT4_ANSWERS

PAIR = ["lemma", "identifier1", "identifier2"]
UNREADABLE = 2.5  # the middle of the scale, as the paper's authors scored such an answer

# Given a table with the PAIR columns, returns a number for each row: higher is more related.
Annotator = Callable[[pd.DataFrame], np.ndarray]


def judged_pairs(benchmark: Benchmark, *, keep_undecided: bool = False) -> pd.DataFrame:
    """The ordered pairs that people judged, with their mean judgment in the column `human`.

    `keep_undecided` averages in 0, "cannot decide", as if it were a rating, as the paper did.
    """
    judgments = benchmark.judgments
    judgments = judgments[judgments["identifier1"] != judgments["identifier2"]]
    if not keep_undecided:
        judgments = judgments[judgments["judgment"] != 0]
    if judgments.empty:
        raise NotApplicable(f"{benchmark.name} has no judgments of pairs")
    return judgments.groupby(PAIR)["judgment"].mean().rename("human").reset_index()


def _ends(pairs: pd.DataFrame) -> list[pd.MultiIndex]:
    """The lemma and id of each pair's first usage, and of its second."""
    return [pd.MultiIndex.from_frame(pairs[["lemma", column]]) for column in PAIR[1:]]


def pairs_within(pairs: pd.DataFrame, usages: pd.DataFrame) -> pd.DataFrame:
    """Keep the pairs whose two usages are both in a table of lemma and id."""
    first, second = _ends(pairs)
    listed = pd.MultiIndex.from_frame(usages[["lemma", "id"]])
    return pairs[first.isin(listed) & second.isin(listed)]


def sense_annotator(senses: pd.DataFrame) -> Annotator:
    """Judge a pair 1 if a table of lemma, id and sense gives its usages one sense, and else 0."""
    by_usage = senses.set_index(["lemma", "id"])["sense"]

    def judge(pairs: pd.DataFrame) -> np.ndarray:
        first, second = (by_usage.loc[end].to_numpy() for end in _ends(pairs))
        return (first == second).astype(float)

    return judge


def cosine_annotator(vectors: Vectors, layers: LayerChoice | None = None) -> Annotator:
    """Judge a pair by the cosine of its two vectors.

    Examples
    --------
    >>> same = judged.assign(identifier2=judged["identifier1"])
    >>> cosine_annotator(vectors)(same)[:2].round(3)
    array([1., 1.])
    """

    def judge(pairs: pd.DataFrame) -> np.ndarray:
        result, ends = np.empty(len(pairs)), pairs[PAIR[1:]].to_numpy()
        for lemma, rows in pairs.groupby("lemma").indices.items():
            place = {id: n for n, id in enumerate(vectors.usages_of(lemma)["id"].tolist())}
            judged, which = np.unique([place[id] for id in ends[rows].flat], return_inverse=True)
            similarity = cosines(word_vectors(vectors, lemma, layers)[judged])
            result[rows] = similarity[which[::2], which[1::2]]
        return result

    return judge


def stored_annotator(judgments: pd.DataFrame) -> Annotator:
    """Look pairs up in a table with the PAIR columns and `judgment`."""

    def judge(pairs: pd.DataFrame) -> np.ndarray:
        means = judgments.groupby(PAIR)["judgment"].mean()
        found = means.reindex(pd.MultiIndex.from_frame(pairs[PAIR]))
        if found.isna().any():
            raise LscnbError(f"There is no stored judgment of {found.index[found.isna()][0]}.")
        return found.to_numpy()

    return judge


def recorded_gpt4(benchmark: Benchmark) -> Annotator:
    """GPT-4's answers on `en`, as Periti and Tahmasebi recorded them. Load `en` with its noise.

    Their files hold only values, one for each distinct ordered pair in sorted order.
    """
    if benchmark.name != "en":
        raise NotApplicable("GPT-4's answers were recorded for en alone")
    path = fetch(GPT4_ANSWERS)
    pairs = benchmark.judgments[PAIR].drop_duplicates().sort_values(PAIR)
    answers: list[float] = []
    for lemma, word_pairs in pairs.groupby("lemma", sort=False):
        try:
            with zipfile.ZipFile(path) as archive:
                content = archive.read(f"chatgpt_annotation/dwug_en12/{lemma}.npy")
            values = np.load(io.BytesIO(content), allow_pickle=False)
        except (zipfile.BadZipFile, KeyError, ValueError) as error:
            raise LscnbError(f"{path} has no readable answers for {lemma}: {error}.") from error
        if len(values) != len(word_pairs):
            raise LscnbError(
                f"{path} has {len(values)} answers for {lemma}, but this release of the benchmark "
                f"has {len(word_pairs)} pairs. The answers belong to DWUG EN 2.0.1."
            )
        answers += values.tolist()
    if unreadable := answers.count(UNREADABLE):
        warn(f"GPT-4: the authors could not read {count(unreadable, 'answer')}, scored as 2.5.")
    return stored_annotator(pairs.assign(judgment=answers))


def recorded_assistant(benchmark: Benchmark) -> pd.DataFrame:
    """The lemma, id and sense of the usages of `en` that the assistant read: 48 of each word.

    These are a large language model's recorded answers to lscnb's own tasks.
    """
    if benchmark.name != "en":
        raise NotApplicable("the assistant's answers were recorded for en alone")
    with resources.files(__package__).joinpath("assistant-senses.csv").open("rb") as file:
        return pd.read_csv(file).merge(benchmark.usages[["lemma", "id"]])
