"""Reads the published word-in-context sets: pairs of usages, labelled same sense or not."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from lscnb.files.streams import open_zip
from lscnb.training.examples import Pair, Span

# The publisher also has ru/dev_larger, which repeats 500 pairs of ru/dev and is left out.
_AM2ICO_FILE = re.compile(r".*/data/((ar|de|fi|id|ja|ko|ru|tr|zh)/(dev|test)|de/dev_larger)\.tsv")
_MARKED = re.compile(r"(.*?)<word>(.+?)</word>(.*)")


def _span(record: dict[str, str], side: int) -> Span:
    if f"ranges{side}" in record:  # of a target in several pieces, the first
        start, end = record[f"ranges{side}"].split(",")[0].split("-")
    else:
        start, end = record[f"start{side}"], record[f"end{side}"]
    return record[f"sentence{side}"], int(start), int(end)


def read_json_pairs(paths: Sequence[Path], pattern: str = "*") -> Iterator[Pair]:
    """MCL-WiC's layout: NAME.data holds the pairs, and NAME.gold, in any archive, their labels."""
    files: dict[str, bytes] = {}
    for path in paths:
        with open_zip(path) as archive:
            files |= {PurePosixPath(name).name: archive.read(name) for name in archive.namelist()}
    for name in sorted(name for name in files if PurePosixPath(name).match(f"{pattern}.data")):
        labels = json.loads(files[name.removesuffix("data") + "gold"])
        same = {label["id"]: label["tag"] == "T" for label in labels}
        for record in json.loads(files[name]):
            spans = _span(record, 1), _span(record, 2)
            if all(context[start:end].strip() for context, start, end in spans):
                yield Pair(*spans, float(same[record["id"]]))


def _unmarked(match: re.Match[str]) -> Span:
    before, word, after = match.groups()
    before = re.sub(" +$", " ", before)
    return before + word + after, len(before), len(before) + len(word)


def read_am2ico(path: Path) -> Iterator[Pair]:
    with open_zip(path) as archive:
        for name in sorted(filter(_AM2ICO_FILE.fullmatch, archive.namelist())):
            for line in archive.read(name).decode().split("\n")[1:]:
                *contexts, label = line.rstrip("\r").split("\t")
                marked = [match for match in map(_MARKED.fullmatch, contexts) if match]
                if len(marked) == 2:
                    yield Pair(_unmarked(marked[0]), _unmarked(marked[1]), float(label == "T"))
