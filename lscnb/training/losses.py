"""What a sense encoder is trained to do with its vectors, which have unit length."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from lscnb.training.batches import Batch, LessonBatch, PairBatch, SenseBatch, WordBatch

SHARPNESS = 16  # cosines are multiplied by this before the softmax
RANDOM_SENSES = 2000
MARGIN = 0.5  # the cosine distance beyond which two senses are far enough apart
PAIR_WEIGHT = 8
BOUNDARY, STEEPNESS = 0.68, 10  # the cosine at which two usages are as likely one sense as two
DEFINITION_WEIGHT = 0.15  # enough to keep labelled usages near their definitions
LESSON_WEIGHT = 16
RELATION_WEIGHT = 32  # so that both parts of a lesson's loss have gradients of about one size


def pair_loss(vectors: Tensor, batch: PairBatch) -> Tensor:
    """Pull usages of one sense together, and push usages of different senses apart."""
    distance = 1 - (vectors[0::2] * vectors[1::2]).sum(dim=1)
    likeness = vectors.new_tensor(batch.likeness)
    losses = likeness * distance**2 + (1 - likeness) * functional.relu(MARGIN - distance) ** 2
    return PAIR_WEIGHT * losses.mean()


def sense_loss(
    vectors: Tensor, batch: SenseBatch, definitions: Tensor, rng: np.random.Generator
) -> Tensor:
    """Put each usage nearest its definition, among its word's senses and among senses at large."""
    rows = [row for row, usage in enumerate(batch.usages) for _ in usage.candidates]
    candidates = [sense for usage in batch.usages for sense in usage.candidates]
    senses = np.union1d(candidates, rng.integers(len(definitions), size=RANDOM_SENSES))
    right = np.searchsorted(senses, [usage.sense for usage in batch.usages])
    is_candidate = np.zeros((len(vectors), len(senses)), dtype=bool)
    is_candidate[rows, np.searchsorted(senses, candidates)] = True

    device = vectors.device
    logits = SHARPNESS * vectors @ definitions[torch.as_tensor(senses, device=device)].T
    within_word = logits.masked_fill(torch.as_tensor(~is_candidate, device=device), -torch.inf)
    answers = torch.as_tensor(right, device=device)
    losses = functional.cross_entropy(within_word, answers, reduction="none")
    losses = losses + functional.cross_entropy(logits, answers, reduction="none")
    weights = vectors.new_tensor(batch.weights)
    return (weights * losses).sum() / weights.sum()


def word_loss(vectors: Tensor, batch: WordBatch) -> Tensor:
    """Tell by their cosine whether two usages of a word share a sense. Yes and no weigh alike."""
    first, second = np.nonzero(np.triu(batch.words[:, None] == batch.words, k=1))
    logits = STEEPNESS * ((vectors[first] * vectors[second]).sum(dim=1) - BOUNDARY)
    is_same = torch.as_tensor(batch.senses[first] == batch.senses[second], device=vectors.device)
    losses = functional.softplus(-logits[is_same]), functional.softplus(logits[~is_same])
    return torch.stack([loss.sum() / max(1, len(loss)) for loss in losses]).sum()


def lesson_loss(vectors: Tensor, batch: LessonBatch) -> Tensor:
    """Give each word the teacher's vector, and each two usages of a word the teacher's cosine."""
    taught = vectors.new_tensor(batch.vectors)
    distances = 1 - (vectors * taught).sum(dim=1)
    first, second = np.nonzero(np.triu(batch.words[:, None] == batch.words, k=1))
    errors = (vectors[first] * vectors[second] - taught[first] * taught[second]).sum(dim=1)
    relations = errors.square().sum() / max(1, len(errors))
    return LESSON_WEIGHT * distances.mean() + RELATION_WEIGHT * relations


def batch_loss(
    vectors: Tensor, batch: Batch, definitions: Tensor, rng: np.random.Generator
) -> Tensor:
    if isinstance(batch, PairBatch):
        return pair_loss(vectors, batch)
    if isinstance(batch, LessonBatch):
        return lesson_loss(vectors, batch)
    if isinstance(batch, SenseBatch):
        return sense_loss(vectors, batch, definitions, rng)
    loss = word_loss(vectors, batch)
    if rows := list(batch.defined):
        defined = SenseBatch([], list(batch.defined.values()), [1.0] * len(rows))
        loss = loss + DEFINITION_WEIGHT * sense_loss(vectors[rows], defined, definitions, rng)
    return loss
