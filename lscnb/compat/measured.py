"""Embeds a sample of one's own texts, and measures how far each word in it moved."""

from dataclasses import dataclass

import pandas as pd

from lscnb.compat.own_corpus import Sample
from lscnb.compat.shift import Shift
from lscnb.compat.study_context import Study
from lscnb.compat.verdicts import Method, judge, source_column
from lscnb.embedding.vectors import Vectors
from lscnb.study.params import short_name


@dataclass(frozen=True, eq=False)
class Measured:
    """A word with too few usages has the shift None."""

    sample: Sample
    vectors: Vectors  # of the targets and the controls, as written
    compared: Vectors  # of the targets, as their shifts were measured
    method: Method
    shifts: dict[str, Shift | None]
    controls: dict[str, Shift | None]

    @property
    def control_shifts(self) -> list[Shift]:
        return [shift for shift in self.controls.values() if shift]

    def verdicts(self, false_discovery_rate: float) -> pd.DataFrame:
        return judge(self.shifts, self.controls, self.sample.frequency, false_discovery_rate)


def measure_sample(study: Study, sample: Sample) -> Measured:
    """With the first of the params' models."""
    params, usages = study.params, pd.concat([sample.targets, sample.controls])
    vectors = study.own_handle(usages, short_name(params.models[0])).complete()
    method = Method(source_column(usages), params.min_usages, params.seed)
    targets, controls = sample.compared(vectors)
    found = method.shifts(targets)
    shifts = {word: found.get(word) for word in sample.counts.index}
    return Measured(sample, vectors, targets, method, shifts, method.shifts(controls))
