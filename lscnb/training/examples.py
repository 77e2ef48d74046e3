"""The kinds of training data."""

from dataclasses import dataclass

import numpy as np

Span = tuple[str, int, int]  # a context, and the start and end of the target in it


@dataclass(frozen=True)
class Pair:
    """Two usages, and how alike their senses are: 1 for the same, 0 for unrelated."""

    first: Span
    second: Span
    likeness: float


@dataclass(frozen=True)
class TaggedUsage:
    """A usage with its sense and its word's other senses, as positions among the definitions."""

    span: Span
    sense: int
    candidates: tuple[int, ...]


@dataclass(frozen=True)
class LabelledWord:
    """The usages of one word, sense by sense."""

    senses: tuple[tuple[Span, ...], ...]
    definitions: tuple[str, ...]  # one for each sense, or none at all
    language: str


@dataclass(frozen=True, eq=False)
class Lesson:
    """A few sentences that share a word, and a teacher's vector for each of their words."""

    sentences: tuple[tuple[Span, ...], ...]
    vectors: np.ndarray


@dataclass(frozen=True)
class TrainingSet:
    name: str
    share: float  # of the batches, relative to the other sets
    licence: str
    commercial_use: bool | None
    pairs: tuple[Pair, ...] = ()
    tagged: tuple[TaggedUsage, ...] = ()
    lessons: tuple[Lesson, ...] = ()
    words: tuple[LabelledWord, ...] = ()

    @property
    def spans(self) -> list[Span]:
        """Every labelled usage, as often as it is listed."""
        spans = [span for pair in self.pairs for span in (pair.first, pair.second)]
        spans += [usage.span for usage in self.tagged]
        return spans + [span for word in self.words for sense in word.senses for span in sense]

    def __len__(self) -> int:
        return len(self.pairs or self.lessons or self.spans)
