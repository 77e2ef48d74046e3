"""Tells how long a run has left, from the plan's estimates and the pace so far."""

import time
import warnings
from collections.abc import Callable, Sequence

from lscnb.errors import LscnbError, LscnbWarning
from lscnb.study.params import Params
from lscnb.study.plan import NOTEBOOK_SECONDS, duration, estimate_seconds

TRUST_IN_THE_PLAN = 120  # seconds of work that must be seen before the pace counts for as much


class Countdown:
    def __init__(
        self, estimates: dict[str, float], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.estimates, self.clock = estimates, clock
        self.started = clock()

    def before(self, notebook: str) -> str:
        """What to say as this notebook starts, which is nothing if it has no estimate."""
        if notebook not in self.estimates:
            return ""
        seconds = list(self.estimates.values())
        done = list(self.estimates).index(notebook)
        spent, planned = self.clock() - self.started, sum(seconds[:done])
        pace = (spent + TRUST_IN_THE_PLAN) / (planned + TRUST_IN_THE_PLAN)
        left = sum(max(pace * own, NOTEBOOK_SECONDS) for own in seconds[done:])
        return f", about {duration(left)} left"


def start_countdown(params: Params, notebooks: Sequence[str]) -> Countdown:
    """A single notebook gets no estimate, since its own progress bars are better."""
    if len(notebooks) < 2:
        return Countdown({})
    # The notebooks read the same data again, and report what is wrong with it in its place.
    with warnings.catch_warnings(action="ignore", category=LscnbWarning):
        try:
            return Countdown(estimate_seconds(params, notebooks))
        except LscnbError:
            return Countdown({})
