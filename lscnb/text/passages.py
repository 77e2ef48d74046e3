"""Cuts sentences into the passages that the encoder reads.

Short passages cost less, and keep the long sentences of old texts from counting as a change.
"""

from collections.abc import Sequence

from lscnb.text.words import word_spans

LONGEST = 22  # words; about ten on either side of a word show its sense
LEEWAY = 3  # words by which a cut may move, to fall at a comma or a dash


def cuts(gaps: Sequence[str]) -> list[int]:
    """Which words of a sentence begin a passage, given the characters before each word."""
    starts = [0]
    while (left := len(gaps) - starts[-1]) > LONGEST:
        even = starts[-1] + round(left / -(-left // LONGEST))
        near = range(even - LEEWAY, even + LEEWAY + 1)
        starts.append(min(near, key=lambda n: (gaps[n] in (" ", "", "-"), abs(n - even))))
    return starts


def window(context: str, start: int, end: int) -> tuple[int, int]:
    """The bounds of a passage around any span, such as a phrase or a usage from a table."""
    spans, reach = word_spans(context), LONGEST // 2
    before = [first for first, last in spans if last <= start]
    after = [last for first, last in spans if first >= end]
    left = before[-reach] if len(before) > reach else 0
    return left, after[reach - 1] if len(after) > reach else len(context)
