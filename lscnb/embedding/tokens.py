"""A usage becomes token ids that fit the model, and the positions to average."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from transformers import PreTrainedTokenizerBase

TARGET_MARKS = ("<t>", "</t>")


@dataclass(frozen=True)
class Tokens:
    ids: tuple[int, ...]
    pooled: range
    erased: bool = False  # the target is read as the unknown token, and nothing else


def _special_ends(tokenizer: PreTrainedTokenizerBase) -> tuple[list[int], list[int]]:
    """The special tokens that go before and after a text."""
    encoding = tokenizer("a", split_special_tokens=True)
    inner = [i for i, sequence in enumerate(encoding.sequence_ids()) if sequence is not None]
    return encoding["input_ids"][: inner[0]], encoding["input_ids"][inner[-1] + 1 :]


def _tokenise(tokenizer: PreTrainedTokenizerBase, texts: list[str]) -> list[tuple[list, list]]:
    # split_special_tokens: a "[SEP]" or "<s>" in someone's text is text.
    encoding = tokenizer(
        texts,
        add_special_tokens=False,
        return_offsets_mapping=True,
        split_special_tokens=True,
        verbose=False,
    )
    return list(zip(encoding["input_ids"], encoding["offset_mapping"], strict=True))


def _centred_window(target: range, length: int, room: int) -> int:
    return max(0, min(target.start - (room - len(target)) // 2, length - room))


def _shared_window(target: range, length: int, room: int) -> int:
    """The nearest of a few fixed windows, so that the targets of a long text share their passes."""
    centred = _centred_window(target, length, room)
    stride = max(1, room // 2)
    nearest = min(round(centred / stride) * stride, max(0, length - room))
    if length - room - centred < abs(nearest - centred):
        nearest = max(0, length - room)
    return nearest if nearest <= target.start and target.stop <= nearest + room else centred


def _windowed(
    tokenizer: PreTrainedTokenizerBase,
    usages: list[tuple[str, int, int]],
    max_length: int,
    window_start: Callable[[range, int, int], int],
) -> list[Tokens]:
    before, after = _special_ends(tokenizer)
    room = max_length - len(before) - len(after)
    contexts = list(dict.fromkeys(context for context, _, _ in usages))
    encoded = dict(zip(contexts, _tokenise(tokenizer, contexts), strict=True))
    result = []
    for context, start, end in usages:
        ids, offsets = encoded[context]
        first = bisect_right(offsets, start, key=lambda offset: offset[1])
        stop = bisect_left(offsets, end, key=lambda offset: offset[0])
        erased = set(ids[first:stop]) <= {tokenizer.unk_token_id}
        if stop <= first:
            ids, stop = [*ids[:first], tokenizer.unk_token_id or 0, *ids[first:]], first + 1
        target = range(first, min(stop, first + room))
        left = window_start(target, len(ids), room)
        shift = len(before) - left
        window = (*before, *ids[left : left + room], *after)
        result.append(Tokens(window, range(target.start + shift, target.stop + shift), erased))
    return result


def target_tokens(
    tokenizer: PreTrainedTokenizerBase, usages: list[tuple[str, int, int]], max_length: int
) -> list[Tokens]:
    """Pool the sub-words that overlap each span; window a long context around them."""
    return _windowed(tokenizer, usages, max_length, _centred_window)


def sense_tokens(
    tokenizer: PreTrainedTokenizerBase, usages: list[tuple[str, int, int]], max_length: int
) -> list[Tokens]:
    """As `target_tokens`, but the targets of a long context share half-overlapping windows."""
    return _windowed(tokenizer, usages, max_length, _shared_window)


def whole_tokens(
    tokenizer: PreTrainedTokenizerBase, texts: list[str], max_length: int
) -> list[Tokens]:
    """Pool every token of each text, as sentence embedders do."""
    before, after = _special_ends(tokenizer)
    room = max_length - len(before) - len(after)
    sentences = [(*before, *ids[:room], *after) for ids, _ in _tokenise(tokenizer, texts)]
    return [Tokens(ids, range(len(ids))) for ids in sentences]


def marked_tokens(
    tokenizer: PreTrainedTokenizerBase, usages: list[tuple[str, int, int]], max_length: int
) -> list[Tokens]:
    """XL-LEXEME's recipe (Cassotti et al., 2023): mark the target, and pool every token."""
    before, after = _special_ends(tokenizer)
    room = max_length - len(before) - len(after)
    opening, closing = (tokenizer.get_vocab()[mark] for mark in TARGET_MARKS)
    result = []
    for context, start, end in usages:
        pieces = [context[:start], context[start:end], context[end:]]
        left, word, right = (ids for ids, _ in _tokenise(tokenizer, pieces))
        target = [opening, *word[: room - 2], closing]
        if len(left) + len(target) + len(right) > room:
            side = (room - len(target)) // 2
            left, right = left[max(0, len(left) - side) :], right[:side]
        ids = (*before, *left, *target, *right, *after)
        result.append(Tokens(ids, range(len(ids)), set(word) <= {tokenizer.unk_token_id}))
    return result
