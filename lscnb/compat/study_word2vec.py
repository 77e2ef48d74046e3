"""`Experiments` whose `result` returns a bare table, and leaves its notes in `notes`."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from lscnb.study import experiments
from lscnb.study.experiments import design_of
from lscnb.word2vec.protocols import Material

__all__ = ["Experiments", "design_of"]


class Experiments(experiments.Experiments):
    notes: list[str] = []

    def result(
        self, kind: str, compute: Callable[[Material], pd.DataFrame], **settings: Any
    ) -> pd.DataFrame:
        table, self.notes = self.table(kind, compute, **settings)
        return table
