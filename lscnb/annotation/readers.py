"""The further readers of the random sample."""

import re

from lscnb.annotation.judgments import Judgments
from lscnb.annotation.senses import CHECK, DISPUTE
from lscnb.annotation.store import Step

READER = "reader"  # a judgment of no word: that someone of this name is a reader
_LIKE_A_FILE = re.compile(r"(?i)copy|backup|conflict|desktop|laptop|(^|[-_])(old|bak|v?\d+)$")


def _answers(judgments: Judgments, reader: str) -> list[tuple[str, str, str]]:
    kind = f"{CHECK}-{reader}"
    return [
        (word, kind, key) for word in judgments.words(kind) for key in judgments.all(word, kind)
    ]


def readers_of(judgments: Judgments) -> dict[str, int]:
    """Count the answers of each reader, who is named as in their sheet's file."""
    kinds = [kind for _, kind in judgments.topics() if kind.startswith(f"{CHECK}-")]
    names = [*judgments.all("", READER), *(kind.removeprefix(f"{CHECK}-") for kind in kinds)]
    return {name: len(_answers(judgments, name)) for name in dict.fromkeys(names)}


def _was_given_before(judgments: Judgments, word: str, kind: str, key: str, by: list[str]) -> bool:
    first, sense = judgments.history(word, kind, key)[0], judgments.get(word, kind, key)["sense"]
    given = (row for other in by if other != kind for row in judgments.history(word, other, key))
    return any(
        row.number < first.number and (row.value or {}).get("sense") == sense for row in given
    )


def doubtful_readers(judgments: Judgments) -> dict[str, str]:
    """Say why each may be no reader. Release 0.5.0 took any copy of a sheet for a reader's."""
    readers, doubts = readers_of(judgments), {}
    kinds = [CHECK, *(f"{CHECK}-{reader}" for reader in readers)]
    for reader in (reader for reader in readers if not judgments.get("", READER, reader)):
        if all(_was_given_before(judgments, *a, kinds) for a in _answers(judgments, reader)):
            doubts[reader] = "every answer repeats another reader's"
        elif _LIKE_A_FILE.search(reader):
            doubts[reader] = "that is how copies of files are named"
    return doubts


def remove_answers(step: Step, reader: str) -> None:
    """Take back a reader's answers, also from the disagreements that they were part of."""
    for answer in _answers(step, reader):
        step.set(*answer, None)
    for word in step.words(DISPUTE):
        for key, dispute in step.all(word, DISPUTE).items():
            first = {name: sense for name, sense in dispute["first"].items() if name != reader}
            is_open = len(set(first.values())) > 1
            if first != dispute["first"]:
                step.set(word, DISPUTE, key, dispute | {"first": first} if is_open else None)
