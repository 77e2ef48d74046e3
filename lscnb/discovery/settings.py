"""The settings of `discover`, beyond its main arguments."""

from dataclasses import dataclass
from typing import Literal

from lscnb.errors import LscnbError, unknown

SAMPLE_OF_A_WORD = 120


@dataclass(frozen=True)
class Settings:
    """Each of these is also a keyword of `discover`.

    Attributes
    ----------
    min_frequency
        To be scanned, a word needs twice this many occurrences. Its earliest periods are compared
        with its latest, taking as many periods as it needs to have this many at each end.
    leads
        How many of the scanned words are examined closely.
    names, function_words
        Scan these too.
    per_period
        The sample of each word in each period. By default about 120 a word in all.
    min_usages
        How many a verdict needs, both before and after the change.
    unit
        What counts as one independent witness: a "document", or a "usage".
    false_discovery_rate
        The largest q of a changed word.
    max_senses
        Further groups of usages count as "other".
    sense_likeness
        With a sense encoder, two groups of usages are one sense if the mean cosine between them is
        at least this share of that within them. Higher gives finer senses.
    sense_threshold
        If it is given, groups are one sense if the mean cosine between them is above this.
    sense_present, sense_absent
        A sense is gained if it goes from at most `sense_absent` usages to at least `sense_present`.
    """

    min_frequency: int = 30
    leads: int = 100
    names: bool = False
    function_words: bool = False
    per_period: int | None = None
    min_usages: int = 8
    unit: Literal["document", "usage"] = "document"
    false_discovery_rate: float = 0.2
    max_senses: int = 5
    sense_likeness: float = 0.8  # chosen on en, no12 and no23
    sense_threshold: float | None = None
    sense_present: int = 5
    sense_absent: int = 2
    seed: int = 0

    def __post_init__(self) -> None:
        if self.unit not in ("document", "usage"):
            raise unknown("unit", self.unit, ["document", "usage"])
        for name in ("min_frequency", "leads", "per_period", "min_usages", "max_senses"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise LscnbError(f"{name} is at least 1, not {value}.")
        for name in ("false_discovery_rate", "sense_likeness", "sense_threshold"):
            if (value := getattr(self, name)) is not None and not 0 < value <= 1:
                raise LscnbError(f"{name} is above 0 and at most 1, not {value}.")
        if self.seed < 0:
            raise LscnbError(f"The seed is at least 0, not {self.seed}.")

    def sample_size(self, periods: int) -> int:
        return self.per_period or max(10, SAMPLE_OF_A_WORD // periods)
