"""The training loop, and the checkpoint from which a killed run goes on."""

import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from lscnb import cache
from lscnb.errors import LscnbError
from lscnb.progress import progress
from lscnb.training.batches import Batch, token_count
from lscnb.training.losses import batch_loss
from lscnb.training.trainee import Trainee

WARM_UP = 0.08
CHECKPOINT_SECONDS = 60
_MOMENTS = ("step", "exp_avg", "exp_avg_sq")  # AdamW's state for one parameter


def rate_factor(step: int, steps: int) -> float:
    """A linear rise over the warm-up, and then a linear fall to zero."""
    warm_up = max(1, round(WARM_UP * steps))
    return min((step + 1) / warm_up, (steps - step) / max(1, steps - warm_up))


def _save(path: Path, step: int, trainee: Trainee, optimiser: torch.optim.Optimizer) -> None:
    arrays = {"step": np.array([step])}
    for name, parameter in trainee.trained().items():
        arrays[name] = parameter.numpy(force=True)
        for moment in _MOMENTS:
            arrays[f"{name}/{moment}"] = optimiser.state[parameter][moment].numpy(force=True)
    cache.save_arrays(path, arrays)


@torch.no_grad()
def _restore(path: Path, trainee: Trainee, optimiser: torch.optim.Optimizer) -> int:
    """The number of steps already taken. A damaged checkpoint counts as none."""
    arrays = cache.load_arrays(path)
    if arrays is None:
        return 0
    for name, parameter in trainee.trained().items():
        parameter.copy_(torch.from_numpy(arrays[name]))
        optimiser.state[parameter] = {
            moment: torch.tensor(arrays[f"{name}/{moment}"], device=parameter.device)
            for moment in _MOMENTS
        }
    return int(arrays["step"][0])


def take_steps(
    trainee: Trainee,
    batches: Sequence[Batch],
    definitions: Tensor,
    *,
    rates: tuple[float, float],
    seed: int,
    checkpoint: Path,
) -> None:
    """Train on each batch once. `rates` are the learning rates of the adapters and the head."""
    adapters = [value for value in trainee.network.parameters() if value.requires_grad]
    groups = [{"params": adapters}, {"params": list(trainee.head.parameters())}]
    optimiser = torch.optim.AdamW(groups, fused=True)
    taken = _restore(checkpoint, trainee, optimiser)
    sizes = [token_count(batch) for batch in batches]
    saved_at = time.monotonic()
    options: dict = {"desc": "Training", "unit": " tokens", "unit_scale": True}
    with progress(total=sum(sizes), initial=sum(sizes[:taken]), **options) as bar:
        for step in range(taken, len(batches)):
            batch = batches[step]
            rng = np.random.default_rng([seed, step])
            loss = batch_loss(trainee(batch.targets), batch, definitions, rng)
            if not loss.isfinite():
                raise LscnbError(f"Training diverged at step {step}. Try a lower learning rate.")
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(trainee.trained().values(), 1)
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * rate_factor(step, len(batches))
            optimiser.step()
            bar.update(sizes[step])
            if time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                _save(checkpoint, step + 1, trainee, optimiser)
                saved_at = time.monotonic()
