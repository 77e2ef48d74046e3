from types import SimpleNamespace

import numpy as np
import pytest
import torch
from scipy.special import log_softmax

from lscnb.training.examples import TaggedUsage
from lscnb.training.losses import pair_loss, sense_loss


def test_the_pair_loss_of_a_worked_example():
    near, far = [[1, 0], [0.8, 0.6]], [[1, 0], [0, 1]]  # at distances of 0.2 and 1
    batch = SimpleNamespace(likeness=[1, 0, 0])
    expected = 8 * (0.2**2 + 0.3**2 + 0) / 3
    assert pair_loss(torch.tensor(near + near + far), batch).item() == pytest.approx(expected)


def test_the_sense_loss_sums_over_the_words_senses_and_over_all():
    definitions, vector = torch.eye(3), np.array([0.6, 0.48, 0.64])
    batch = SimpleNamespace(usages=[TaggedUsage(("a", 0, 1), 1, (0, 1))], weights=[0.5])
    expected = -log_softmax(16 * vector[:2])[1] - log_softmax(16 * vector)[1]
    vectors = torch.tensor(vector[None], dtype=torch.float32)
    loss = sense_loss(vectors, batch, definitions, np.random.default_rng(0))
    assert loss.item() == pytest.approx(expected, rel=1e-5)
