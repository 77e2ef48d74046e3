"""Word usage graphs: usages as nodes, judgments as signed edges, clusters as senses."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist

from lscnb.cache import writing
from lscnb.corpus.benchmark import NOISE, Benchmark
from lscnb.errors import NotApplicable
from lscnb.files.table_writer import NOT_IN_XML
from lscnb.papers.graphs.annotators import PAIR
from lscnb.papers.graphs.clustering import by_size, correlation_clustering
from lscnb.parallel import run_all

SCALE_MIDDLE = 2.5
LAYOUT_STEPS = 150


@dataclass(frozen=True, eq=False)
class UsageGraph:
    """One word's usages, with a `sense` column, and the weights between them (NaN: no edge)."""

    usages: pd.DataFrame
    weights: np.ndarray

    @property
    def senses(self) -> np.ndarray:
        return self.usages["sense"].to_numpy()

    def with_senses(self, senses: np.ndarray) -> "UsageGraph":
        return replace(self, usages=self.usages.assign(sense=senses))

    def among(self, ids: Iterable[str]) -> "UsageGraph":
        """The part of the graph that these usages make. They keep their senses."""
        kept = self.usages["id"].isin(ids).to_numpy()
        return UsageGraph(self.usages[kept].reset_index(drop=True), self.weights[kept][:, kept])

    def clustered(self, threshold: float = 0, seed: int = 0) -> "UsageGraph":
        """With `threshold` taken off every weight, and senses found anew."""
        weights = self.weights - threshold
        return replace(self, weights=weights).with_senses(
            correlation_clustering(weights, seed=seed)
        )

    def edges(self) -> pd.DataFrame:
        first, second = np.nonzero(np.triu(~np.isnan(self.weights), 1))
        return pd.DataFrame(
            {"first": first, "second": second, "weight": self.weights[first, second]}
        )


def _graph(usages: pd.DataFrame, judgments: pd.DataFrame, combine: str) -> UsageGraph:
    """One edge per unordered pair, from the column `weight`. Unjudged usages are left out."""
    judgments = judgments[judgments["identifier1"] != judgments["identifier2"]]
    usages = usages[usages["id"].isin(judgments[PAIR[1:]].to_numpy().ravel())]
    ids = pd.Index(usages["id"])
    ends = np.sort([ids.get_indexer(judgments[column]) for column in PAIR[1:]], axis=0)
    edges = judgments["weight"].groupby([ends[0], ends[1]]).agg(combine)
    weights = np.full((len(ids), len(ids)), np.nan)
    first, second = (edges.index.get_level_values(level) for level in (0, 1))
    weights[first, second] = weights[second, first] = edges.to_numpy()
    return UsageGraph(usages.reset_index(drop=True), weights)


def gold_senses(benchmark: Benchmark, usages: pd.DataFrame) -> np.ndarray | None:
    """The gold cluster of each of one word's usages, or None if the word has none."""
    clusters = benchmark.clusters[benchmark.clusters["lemma"] == usages["lemma"].iloc[0]]
    if clusters.empty:
        return None
    return usages["id"].map(clusters.set_index("id")["cluster"]).fillna(NOISE).to_numpy(int)


def human_graph(benchmark: Benchmark, lemma: str, seed: int = 0) -> UsageGraph:
    """Weights are the median non-zero judgment minus 2.5. Senses are gold, or else clustered.

    Examples
    --------
    >>> sorted(set(human_graph(benchmark, benchmark.most_changed()).edges()["weight"]))
    [-1.5, 1.5]
    """
    lemma = benchmark.find_word(lemma)
    usages, judgments = (t[t["lemma"] == lemma] for t in (benchmark.usages, benchmark.judgments))
    judgments = judgments[judgments["judgment"] > 0]
    if judgments.empty:
        raise NotApplicable(f"{benchmark.name} has no judgments of {lemma}")
    graph = _graph(usages, judgments.assign(weight=judgments["judgment"] - SCALE_MIDDLE), "median")
    gold = gold_senses(benchmark, graph.usages)
    if gold is None and (~np.isnan(graph.weights)).sum(axis=1).max(initial=0) < 2:
        raise NotApplicable(
            f"{benchmark.name} has each usage of {lemma} in one pair only, which shows no senses"
        )
    return graph.clustered(seed=seed) if gold is None else graph.with_senses(by_size(gold))


def weighted(judged: pd.DataFrame) -> pd.DataFrame:
    """Pairs with a model's `judgment` get a `weight`: its z-score over the whole benchmark.

    Within one word, that would always make negative edges, and so always invite a split.
    """
    values = judged["judgment"]
    return judged.assign(weight=(values - values.mean()) / (values.std(ddof=0) or 1))


def model_graph(benchmark: Benchmark, pairs: pd.DataFrame, lemma: str) -> UsageGraph:
    """One word's graph from `weighted` pairs, not yet clustered."""
    usages, word_pairs = (table[table["lemma"] == lemma] for table in (benchmark.usages, pairs))
    return _graph(usages, word_pairs, "mean")


def model_graphs(
    benchmark: Benchmark, judged: pd.DataFrame, *, seed: int = 0, workers: int | None = None
) -> dict[str, UsageGraph]:
    """Each word's clustered graph, from pairs with a model's `judgment`."""
    words = weighted(judged).groupby("lemma")
    graphs = {lemma: model_graph(benchmark, word_pairs, lemma) for lemma, word_pairs in words}
    tasks = [(graph.weights,) for graph in graphs.values()]
    cluster = partial(correlation_clustering, seed=seed)
    senses = run_all(
        cluster, tasks, total=len(tasks), label="Clustering", workers=workers, threads=True
    )
    return {
        lemma: graphs[lemma].with_senses(clusters)
        for lemma, clusters in zip(graphs, senses, strict=True)
    }


def sorted_graphs(benchmark: Benchmark, senses: pd.DataFrame) -> dict[str, UsageGraph]:
    """Each word's graph from a table of lemma, id and sense. It has the senses, and no edges."""
    usages = benchmark.usages.drop(columns="sense", errors="ignore").merge(senses)
    return {
        lemma: UsageGraph(word.reset_index(drop=True), np.full((len(word), len(word)), np.nan))
        for lemma, word in usages.groupby("lemma")
    }


def matched(graph: UsageGraph, reference: UsageGraph) -> UsageGraph:
    """Renumber senses after those of the reference that they overlap most; the rest come after.

    Examples
    --------
    >>> swapped = graph.with_senses(1 - graph.senses)
    >>> np.array_equal(matched(swapped, graph).senses, graph.senses)
    True
    """
    both = graph.usages.merge(reference.usages[["id", "sense"]], on="id", suffixes=("", "_ref"))
    overlap = pd.crosstab(both["sense"], both["sense_ref"])
    pairs = zip(*linear_sum_assignment(overlap, maximize=True), strict=True)
    number = {overlap.index[i]: overlap.columns[j] for i, j in pairs if overlap.iloc[i, j]}
    others = [sense for sense in np.unique(graph.senses) if sense not in number]
    number |= {sense: reference.senses.max() + 1 + n for n, sense in enumerate(others)}
    return graph.with_senses(np.array([number[sense] for sense in graph.senses]))


def sense_shares(usages: pd.DataFrame) -> pd.DataFrame:
    """A row per period, a column per sense.

    Examples
    --------
    >>> usages = pd.DataFrame({"period": [1850, 1950, 1950], "sense": ["flat", "flat", "air"]})
    >>> sense_shares(usages)["air"].to_dict()
    {1850: 0.0, 1950: 0.5}
    """
    return pd.crosstab(usages["period"], usages["sense"], normalize="index")


def typical_usages(graph: UsageGraph, per_sense: int = 2, senses: int = 4) -> pd.DataFrame:
    """The usages of the largest senses that are tied most strongly to their own sense."""
    together = graph.senses[:, None] == graph.senses
    strength = np.nansum(graph.weights * together, axis=1)
    ranked = graph.usages.iloc[np.lexsort((-strength, graph.senses))]
    largest = graph.usages["sense"].value_counts().index[:senses]
    return ranked[ranked["sense"].isin(largest)].groupby("sense").head(per_sense)


def _least_stress(lengths: np.ndarray, seed: int) -> np.ndarray:
    """Points whose distances match these: Kamada and Kawai's aim, by stress majorisation.

    networkx's solver for it is too slow for a widget.
    """
    weights = 1 / np.where(lengths > 0, lengths, np.inf) ** 2
    solve = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, hermitian=True, rtol=1e-9)
    points = np.random.default_rng(seed).random((len(lengths), 2))
    for _ in range(LAYOUT_STEPS):
        pulls = weights * lengths / cdist(points, points).clip(1e-9)
        points = solve @ (pulls.sum(axis=1, keepdims=True) * points - pulls @ points)
    return points


def layout(graphs: list[UsageGraph], seed: int = 0) -> pd.DataFrame:
    """x and y, from -1 to 1, for the usages of all the graphs, by id.

    Distances follow the first graph's positive edges and its senses.
    """
    ids = list(dict.fromkeys(id for graph in graphs for id in graph.usages["id"]))
    related = np.pad(graphs[0].weights > 0, (0, len(ids) - len(graphs[0].usages)))
    lengths = shortest_path(related, unweighted=True)
    # Distances are capped, so that unconnected usages ring the graph and do not fly off.
    finite = np.isfinite(lengths)
    lengths[~finite] = lengths[finite].max() + 1
    senses = np.pad(graphs[0].senses, (0, len(ids) - len(graphs[0].usages)), constant_values=-1)
    points = _least_stress(lengths + (senses[:, None] != senses), seed)
    points -= (points.max(axis=0) + points.min(axis=0)) / 2
    return pd.DataFrame(points / (np.abs(points).max() or 1), index=ids, columns=["x", "y"])


def write_graphml(graph: UsageGraph, path: Path) -> None:
    """Save a graph, with its sentences, for Gephi or networkx."""
    kinds = {"lemma": "string", "period": "string", "context": "string"}
    kinds |= {"sense": "long", "start": "long", "end": "long"}
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for name, kind in (kinds | {"weight": "double"}).items():
        owner = "node" if name in kinds else "edge"
        SubElement(root, "key", {"id": name, "for": owner, "attr.name": name, "attr.type": kind})
    network = SubElement(root, "graph", edgedefault="undirected")
    nodes = graph.usages[["id", *kinds]].astype(str).replace(NOT_IN_XML, " ", regex=True)
    for usage in nodes.to_dict("records"):
        node = SubElement(network, "node", id=usage["id"])
        for name in kinds:
            SubElement(node, "data", key=name).text = usage[name]
    ids = nodes["id"].tolist()
    for first, second, weight in graph.edges().itertuples(index=False):
        edge = SubElement(network, "edge", source=ids[first], target=ids[second])
        SubElement(edge, "data", key="weight").text = str(weight)
    with writing(path) as scratch:
        ElementTree(root).write(scratch, "utf-8", xml_declaration=True)


def model_labelled(
    benchmark: Benchmark, judged: pd.DataFrame, graphs: dict[str, UsageGraph], annotator: str
) -> Benchmark:
    """The benchmark's usages with a model's judgments and clusters, ready for `write_wug`."""
    senses = pd.concat(graph.usages[["lemma", "id", "sense"]] for graph in graphs.values())
    return Benchmark(
        f"{benchmark.name}-{annotator}",
        benchmark.usages,
        judged[[*PAIR, "judgment"]].assign(annotator=annotator),
        senses.rename(columns={"sense": "cluster"}),
        note=(
            f"Usages of {benchmark.name}; judgments and clusters are model-labelled ({annotator})."
        ),
    )
