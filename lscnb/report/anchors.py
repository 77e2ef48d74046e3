"""Makes the ids of a report unique, since its sections and charts are written apart."""

import re
from collections import Counter
from collections.abc import Iterable

_TAG = re.compile(r"<[a-z][^<>]*>")
_ID_OR_LINK = re.compile(r'(?<= id=")(?P<id>[^"]+)|(?<= href="#)[^"]+')


def with_unique_ids(body: str, taken: Counter[str]) -> str:
    """Number each id that `taken` has counted already, and count those of this section.

    A link follows its section's latest element with that id, or else the first one to come.
    """

    def next_id(id: str) -> str:
        return f"{id}--{taken[id] + 1}" if taken[id] else id

    def renamed(match: re.Match[str]) -> str:
        if id := match["id"]:
            current[id] = next_id(id)
            taken[id] += 1
        return current.get(match[0], match[0])

    current = {id: next_id(id) for id in _ids(body)}
    return _TAG.sub(lambda tag: _ID_OR_LINK.sub(renamed, tag[0]), body)


def _ids(body: str) -> Iterable[str]:
    return filter(None, (id for tag in _TAG.findall(body) for id in _ID_OR_LINK.findall(tag)))
