"""The settings of `discover`, beyond its main arguments."""

import math
from dataclasses import dataclass
from typing import get_args

from lscnb.discovery.design import Unit
from lscnb.errors import LscnbError, unknown

SAMPLE_OF_A_LEAD = 120  # so that the second reading costs less than the first
SAMPLE_OF_A_NAMED_WORD = 600  # some seconds of reading; a sense of 2% then has a dozen usages


@dataclass(frozen=True)
class Settings:
    """Each of these is also a keyword of `discover`.

    Attributes
    ----------
    min_frequency
        To be read, a word needs twice this many occurrences.
    leads
        How many words are read a second time.
    names, function_words
        Scan these too.
    per_period
        The sample of each word in each period. By default a lead gets about 120 in all, beyond
        its first reading, and a word that you name gets 600.
    min_usages
        How many a verdict needs, at each end. An end at which a word has fewer reaches further in.
    unit
        What a test shuffles: an "author" (a document, where none is named), a "document" or a
        "usage".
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
    leads: int = 400
    names: bool = False
    function_words: bool = False
    per_period: int | None = None
    min_usages: int = 8
    unit: Unit = "author"
    false_discovery_rate: float = 0.2
    max_senses: int = 5
    sense_likeness: float = 0.8  # chosen on en, no12 and no23
    sense_threshold: float | None = None
    sense_present: int = 5
    sense_absent: int = 2
    seed: int = 0

    def __post_init__(self) -> None:
        if self.unit not in get_args(Unit):
            raise unknown("unit", self.unit, get_args(Unit))
        for name in ("min_frequency", "leads", "per_period", "min_usages", "max_senses"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise LscnbError(f"{name} is at least 1, not {value}.")
        for name in ("false_discovery_rate", "sense_likeness", "sense_threshold"):
            if (value := getattr(self, name)) is not None and not 0 < value <= 1:
                raise LscnbError(f"{name} is above 0 and at most 1, not {value}.")
        if self.seed < 0:
            raise LscnbError(f"The seed is at least 0, not {self.seed}.")

    def sample_size(self, periods: int, *, is_named: bool = False) -> int:
        """Of one word in one period."""
        whole = SAMPLE_OF_A_NAMED_WORD if is_named else SAMPLE_OF_A_LEAD
        return self.per_period or math.ceil(whole / periods)
