"""Cuts training data into batches, in an order that depends on nothing but the seed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lscnb.embedding.tokens import Tokens, sense_tokens, target_tokens
from lscnb.training.examples import LabelledWord, Lesson, Pair, Span, TaggedUsage, TrainingSet
from lscnb.training.swaps import swap_some
from lscnb.training.teaching import word_of

BATCH_TOKENS = 1024
PAIR_WINDOW = 48
WORDS_AT_ONCE, USAGES_OF_A_SENSE = 4, 7
SORTED_TOGETHER = 1024  # batches are of one length to save padding, but not of one subject


@dataclass(frozen=True)
class PairBatch:
    targets: list[Tokens]  # the two sides of each pair in turn
    likeness: list[float]


@dataclass(frozen=True)
class SenseBatch:
    targets: list[Tokens]
    usages: list[TaggedUsage]
    weights: list[float]


@dataclass(frozen=True)
class LessonBatch:
    targets: list[Tokens]
    vectors: np.ndarray  # the teacher's
    words: np.ndarray  # a number for each word that the teacher saw


@dataclass(frozen=True)
class WordBatch:
    targets: list[Tokens]
    words: np.ndarray  # a number for each usage's word
    senses: np.ndarray  # and for its sense within that
    defined: dict[int, TaggedUsage]  # by row, the usages whose senses have definitions


Batch = PairBatch | SenseBatch | LessonBatch | WordBatch


def token_count(batch: Batch) -> int:
    return sum(map(len, {target.ids for target in batch.targets}))


def pair_tokens(tokenizer: Any, pairs: Sequence[Pair]) -> list[Tokens]:
    spans = [span for pair in pairs for span in (pair.first, pair.second)]
    return target_tokens(tokenizer, spans, PAIR_WINDOW)


def _shuffled_blocks(size: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    while True:
        order = rng.permutation(size)
        yield from (order[i : i + SORTED_TOGETHER] for i in range(0, size, SORTED_TOGETHER))


def _group_by_length(lengths: Sequence[int], rng: np.random.Generator) -> list[list[int]]:
    """Positions, in shuffled groups that each fill a batch when padded to their longest."""
    groups: list[list[int]] = [[]]
    for position in np.argsort(lengths, kind="stable").tolist():
        if groups[-1] and (len(groups[-1]) + 1) * lengths[position] > BATCH_TOKENS:
            groups.append([])
        groups[-1].append(position)
    return [groups[number] for number in rng.permutation(len(groups))]


def _pair_batches(
    pairs: Sequence[Pair], tokenizer: Any, rng: np.random.Generator
) -> Iterator[Batch]:
    for block in _shuffled_blocks(len(pairs), rng):
        chosen = [pairs[position] for position in block]
        tokens = pair_tokens(tokenizer, chosen)
        sides = list(zip(tokens[::2], tokens[1::2], strict=True))
        lengths = [2 * max(len(first.ids), len(second.ids)) for first, second in sides]
        for group in _group_by_length(lengths, rng):
            targets = [side for position in group for side in sides[position]]
            yield PairBatch(targets, [chosen[position].likeness for position in group])


def _sense_batches(
    tagged: Sequence[TaggedUsage], tokenizer: Any, window: int, rng: np.random.Generator
) -> Iterator[Batch]:
    frequency = Counter(usage.sense for usage in tagged)
    by_sentence: dict[str, list[TaggedUsage]] = {}
    for usage in tagged:
        by_sentence.setdefault(usage.span[0], []).append(usage)
    sentences = list(by_sentence.values())
    for block in _shuffled_blocks(len(sentences), rng):
        usages = [usage for position in block for usage in sentences[position]]
        tokens = sense_tokens(tokenizer, [usage.span for usage in usages], window)
        rows_of: dict[tuple[int, ...], list[int]] = {}
        for row, target in enumerate(tokens):
            rows_of.setdefault(target.ids, []).append(row)
        windows = list(rows_of)
        for group in _group_by_length([len(ids) for ids in windows], rng):
            rows = [row for position in group for row in rows_of[windows[position]]]
            # Without the weights, a word's commonest sense would swamp its others.
            weights = [frequency[usages[row].sense] ** -0.5 for row in rows]
            yield SenseBatch([tokens[row] for row in rows], [usages[row] for row in rows], weights)


def _lesson_batches(
    lessons: Sequence[Lesson], tokenizer: Any, window: int, rng: np.random.Generator
) -> Iterator[Batch]:
    spans = [[span for sentence in lesson.sentences for span in sentence] for lesson in lessons]
    stock = [text[start:end] for lesson in spans for text, start, end in lesson]
    for block in _shuffled_blocks(len(lessons), rng):
        tokens, lengths = [], []
        for position in block:
            sentences = lessons[position].sentences
            swapped = [span for sentence in sentences for span in swap_some(sentence, stock, rng)]
            tokens.append(sense_tokens(tokenizer, swapped, window))
            lengths.append(len(sentences) * max(len(target.ids) for target in tokens[-1]))
        for group in _group_by_length(lengths, rng):
            words = [word_of(span) for number in group for span in spans[block[number]]]
            yield LessonBatch(
                [target for number in group for target in tokens[number]],
                np.concatenate([lessons[block[number]].vectors for number in group]),
                np.unique(words, return_inverse=True)[1],
            )


def _word_batches(
    words: Sequence[LabelledWord],
    definitions: Mapping[str, int],
    tokenizer: Any,
    rng: np.random.Generator,
) -> Iterator[Batch]:
    stock = defaultdict[str, list[str]](list)
    for word in words:
        stock[word.language] += [text[a:b] for sense in word.senses for text, a, b in sense]
    for block in _shuffled_blocks(len(words), rng):
        for places in np.array_split(block, -(-len(block) // WORDS_AT_ONCE)):
            spans: list[Span] = []
            numbers, defined = [], {}
            for place in places:
                word = words[place]
                candidates = tuple(definitions[text] for text in word.definitions)
                for number, sense in enumerate(word.senses):
                    for row in rng.permutation(len(sense))[:USAGES_OF_A_SENSE]:
                        if candidates:
                            usage = TaggedUsage(sense[row], candidates[number], candidates)
                            defined[len(spans)] = usage
                        spans += swap_some([sense[row]], stock[word.language], rng)
                        numbers.append((place, number))
            of_word, of_sense = np.transpose(numbers)
            targets = target_tokens(tokenizer, spans, PAIR_WINDOW)
            yield WordBatch(targets, of_word, of_sense, defined)


def plan_batches(
    sets: Sequence[TrainingSet],
    definitions: Sequence[str],
    tokenizer: Any,
    *,
    tokens: int,
    window: int,
    seed: int,
) -> list[Batch]:
    """Batches that hold `tokens` tokens in all, drawn from the sets by their shares."""

    def stream(data: TrainingSet, rng: np.random.Generator) -> Iterator[Batch]:
        if data.tagged:
            return _sense_batches(data.tagged, tokenizer, window, rng)
        if data.lessons:
            return _lesson_batches(data.lessons, tokenizer, window, rng)
        if data.words:
            positions = {text: position for position, text in enumerate(definitions)}
            return _word_batches(data.words, positions, tokenizer, rng)
        return _pair_batches(data.pairs, tokenizer, rng)

    chooser, *generators = np.random.default_rng(seed).spawn(len(sets) + 1)
    streams = list(map(stream, sets, generators))
    shares = np.array([data.share for data in sets], dtype=float)
    batches: list[Batch] = []
    while tokens > 0:
        batches.append(next(streams[chooser.choice(len(sets), p=shares / shares.sum())]))
        tokens -= token_count(batches[-1])
    return batches
