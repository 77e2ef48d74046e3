"""The paragraphs of subtitle files."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

import regex

from lscnb.errors import LscnbError
from lscnb.files.decoding import find_encoding, open_text
from lscnb.files.paragraphs import LONGEST, is_finished, tidy
from lscnb.files.streams import File

_TIME = r"((?:\d+:)?\d\d?:\d\d[.,]\d+)"
# A cue of WebVTT runs from its times to an empty line, or to the next times.
_CUE = re.compile(rf"^[ \t]*{_TIME}[ \t]*-->[ \t]*{_TIME}.*\n((?:(?!.*-->).+\n?)*)", re.MULTILINE)
_TAG = re.compile(
    r"<rt\b.*?(?=</r(?:t|uby)>)|<(?!v(?:\.[^\s<>]+)?[ \t])/?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\}"
)
VOICE = regex.compile(r"<v(?:\.[^\s<>]+)? (?P<name>[^<>]*)> ?")


class Cue(NamedTuple):
    start: float
    end: float
    text: str


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return sum(float(part) * 60**power for power, part in enumerate(parts))


def _cues(file: File) -> list[Cue]:
    import pysubs2

    with open_text(file, find_encoding(file)) as opened:
        text = opened.read()
    if text.lstrip("\ufeff").startswith("WEBVTT"):  # pysubs2 reads this as if it were SubRip
        return [
            Cue(_seconds(start), _seconds(end), html.unescape(_TAG.sub("", payload)))
            for start, end, payload in _CUE.findall(text)
        ]
    if "-->" in text:  # or pysubs2 takes a number in the last line for that of a next subtitle
        text += "\n\n0\n"
    try:
        events = pysubs2.SSAFile.from_string(text)
    except (pysubs2.Pysubs2Error, ValueError) as error:
        raise LscnbError(f"{file} is not a readable file of subtitles: {error}.") from error
    return [Cue(event.start, event.end, event.plaintext) for event in events if event.is_text]


def subtitle_paragraphs(file: File) -> Iterator[str]:
    """A sentence may run through several subtitles. A new voice opens a paragraph, with its tag."""
    held, shown, shown_until, voice = "", list[str](), -1.0, ""
    for cue in _cues(file):
        lines = [line for line in map(tidy, cue.text.split("\n")) if line]
        # A rolling caption begins with the line on which the one before it ended.
        is_rolling = cue.start <= shown_until and lines[:1] == shown[-1:]
        parts = [voice if held else "", *VOICE.split(" ".join(lines[is_rolling:]))]
        for name, words in zip(parts[::2], parts[1::2], strict=True):
            if name != voice and words.strip():
                yield from filter(None, [held])
                held, voice = f"<v {name}>", name
            held = tidy(f"{held} {words}")
        shown, shown_until = lines or shown, cue.end
        if is_finished(held) or len(held) > LONGEST:
            yield held
            held = ""
    yield from filter(None, [held])
