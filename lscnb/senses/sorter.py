"""The sorter: each usage goes to the sense whose examples have the nearest mean vector."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import softmax

from lscnb.embedding.definitions import embed_definitions
from lscnb.embedding.models import model_folder, pinned_model
from lscnb.embedding.sense_folder import Thresholds, read_card
from lscnb.embedding.usage_encoder import UsageEncoder
from lscnb.errors import LscnbError
from lscnb.senses.marks import OTHER, UNSORTED
from lscnb.text.lemmas import bare

SHARPNESS = 15  # cosines are multiplied by this before the softmax that gives the confidence
STAND_INS = 5  # usages that best fit a definition, and then serve as its examples
TYPICAL_WEIGHT, RULE_WEIGHT = 3, 10  # the most labels that a sense's examples, or rules, count as
RULE_MARGIN = 0.03  # by which a sense that only rules show must be nearer: they may be narrow
TOPIC_WEIGHT = 0.25  # of the cosine between topics, beside that between the encoder's vectors
FEWEST_DOCUMENTS = 4  # with two labels each, before they can show that documents keep to one sense


@dataclass(frozen=True)
class Evidence:
    """What is known of one word's senses. Merged senses keep their own groups of examples."""

    labels: np.ndarray  # each usage's group, or ""
    ruled: np.ndarray | None = None  # the same, by rules
    examples: Mapping[str, np.ndarray] = field(default_factory=dict)  # vectors of other usages
    typical: Mapping[str, np.ndarray] = field(default_factory=dict)  # those of a found sense
    definitions: Mapping[str, np.ndarray] = field(default_factory=dict)
    sense_of: Mapping[str, str] = field(default_factory=dict)  # of a group, unless it is the same
    barred: Mapping[str, np.ndarray] = field(default_factory=dict)  # the usages that lack a sense
    by_document: bool = False
    topics: np.ndarray | None = None  # a vector for each usage's sentence


def thresholds_of(encoder: UsageEncoder) -> Thresholds:
    if not encoder.model.tells_senses:  # its cosines have no fixed meaning
        return Thresholds(likeness=None, stray=-1, member=-1)
    return read_card(model_folder(encoder.model.source)).thresholds


def definition_vectors(
    word: str, definitions: Mapping[str, str], encoder: UsageEncoder
) -> dict[str, np.ndarray]:
    if not (definitions := {name: text for name, text in definitions.items() if text}):
        return {}
    model = encoder.model
    if not (known := model.tells_senses and read_card(model_folder(model.source)).definitions):
        raise LscnbError(
            f"{model.source} was not trained on definitions. Use the default model, or label a "
            "few usages of each sense."
        )
    texts = [f"{bare(word)}: {definition}" for definition in definitions.values()]
    vectors = embed_definitions(
        texts, pinned_model(known["source"], known["revision"]), encoder.device
    )
    return dict(zip(definitions, vectors, strict=True))


def _stand_ins(vectors: np.ndarray, evidence: Evidence, least: float) -> dict[str, np.ndarray]:
    """Find, for each defined sense, the unlabelled usages that fit its definition most clearly.

    A usage is far nearer to other usages than to any definition, so the two kinds of evidence can
    be weighed together only after a definition has been turned into usages.
    """
    chosen = {}
    cosines = {group: vectors @ definition for group, definition in evidence.definitions.items()}
    for group, fit in cosines.items():
        others = [cosine for other, cosine in cosines.items() if other != group]
        rival = np.max([np.full(len(fit), least), *others], axis=0)
        is_free = (evidence.labels == "") & ~np.asarray(evidence.barred.get(group, False))
        fitting = np.flatnonzero((fit > rival) & is_free)
        chosen[group] = vectors[fitting[np.argsort(rival[fitting] - 2 * fit[fitting])[:STAND_INS]]]
    return chosen


def _sums(vectors: np.ndarray, evidence: Evidence, thresholds: Thresholds) -> dict[str, np.ndarray]:
    def grouped(groups: np.ndarray | None) -> dict[str, np.ndarray]:
        return {} if groups is None else {g: vectors[groups == g] for g in sorted({*groups} - {""})}

    sums: dict[str, np.ndarray] = {}
    for source, most in (
        (grouped(evidence.labels), np.inf),
        (evidence.examples, np.inf),
        (_stand_ins(vectors, evidence, thresholds.definition), np.inf),
        (evidence.typical, TYPICAL_WEIGHT),
        (grouped(evidence.ruled), RULE_WEIGHT),
    ):
        for group, members in ((g, members) for g, members in source.items() if len(members)):
            sums[group] = sums.get(group, 0) + members.mean(axis=0) * min(len(members), most)
    return sums


def _fit(vectors: np.ndarray, total: np.ndarray, is_member: np.ndarray) -> np.ndarray:
    """Give each usage's cosine with a sum, less its own part in that; NaN if nothing is left."""
    products = vectors @ total
    own_part = is_member * (vectors**2).sum(axis=1)
    squares = total @ total - 2 * is_member * products + own_part
    return np.where(squares > 1e-3, (products - own_part) / np.sqrt(squares.clip(1e-3)), np.nan)


def _with_topics(cosines: np.ndarray, topics: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Let the topic choose among senses with known usages.

    Each usage's best cosine stays the same, so that these senses take nothing from the others.
    """
    columns = [_fit(topics, topics[rows].sum(axis=0), rows) for rows in known.T]
    fits = pd.DataFrame(np.column_stack(columns))
    leads = fits.sub(fits.mean(axis=1), axis=0).fillna(0).to_numpy()
    joined = cosines + TOPIC_WEIGHT * leads
    return joined + (cosines.max(axis=1) - joined.max(axis=1))[:, None]


def _keep_to_one_sense(senses: np.ndarray, documents: np.ndarray) -> bool:
    """Say whether the labels show that a document has one sense throughout."""
    labelled = pd.Series(senses, documents)[senses != ""].groupby(level=0)
    several = labelled.agg(["size", "nunique", "first"]).query("size > 1")
    are_enough = len(several) >= FEWEST_DOCUMENTS and several["first"].nunique() > 1
    return are_enough and (several["nunique"] == 1).mean() >= 0.9


def _with_documents(shares: np.ndarray, known: np.ndarray, documents: np.ndarray) -> np.ndarray:
    """Take as each usage's prior the senses of its document's other usages, estimated in turn."""
    estimate, is_known = shares, known.any(axis=1, keepdims=True)
    for _ in range(5):
        votes = np.where(is_known, known, estimate)
        others = pd.DataFrame(votes).groupby(documents).transform("sum").to_numpy() - votes
        estimate = shares * (others + 0.5)
        estimate /= estimate.sum(axis=1, keepdims=True)
    return estimate


def sort_usages(
    vectors: np.ndarray, documents: np.ndarray, evidence: Evidence, thresholds: Thresholds
) -> pd.DataFrame:
    """Give each usage a `confidence`, and the sense that it is `sorted_as` without its label."""
    sums, final = _sums(vectors, evidence, thresholds), lambda g: evidence.sense_of.get(g, g)
    senses = list(dict.fromkeys([*map(final, sums), OTHER, UNSORTED]))
    cosines = np.full((len(vectors), len(senses)), -2.0)
    # Senses that were found cover all of a word's usages, where a user's may be only some.
    cosines[:, senses.index(OTHER)] = thresholds.stray if evidence.typical else thresholds.member
    for group, total in sums.items():
        column = senses.index(final(group))
        fit = _fit(vectors, total, evidence.labels == group)
        cosines[:, column] = np.fmax(cosines[:, column], fit)
    labelled = np.array([*map(final, evidence.labels)], object)
    ruled = labelled if evidence.ruled is None else np.array([*map(final, evidence.ruled)], object)
    known = np.where(labelled != "", labelled, ruled)[:, None] == np.array(senses, object)
    shown = [*set(evidence.labels), *evidence.examples, *evidence.typical, *evidence.definitions]
    for sense in set(map(final, sums)) - set(map(final, shown)):
        cosines[:, senses.index(sense)] -= RULE_MARGIN
    if evidence.topics is not None and (has_topic := known.any(axis=0)).any():
        cosines[:, has_topic] = _with_topics(
            cosines[:, has_topic], evidence.topics, known[:, has_topic]
        )
    nearest = np.array(senses, object)[cosines.argmax(axis=1)]
    for sense in evidence.barred.keys() & senses:
        cosines[evidence.barred[sense], senses.index(sense)] = -np.inf
        # That a usage lacks its nearest sense does not show that it has the next.
        cosines[evidence.barred[sense] & (nearest == sense), -1] = thresholds.member + 1e-6

    shares = softmax(SHARPNESS * cosines, axis=1)
    if evidence.by_document or _keep_to_one_sense(labelled, documents):
        shares = _with_documents(shares, known, documents)
    sorted_as = np.array(senses, object)[shares.argmax(axis=1)]
    return pd.DataFrame({"sorted_as": sorted_as, "confidence": shares.max(axis=1)})
