"""The corpus files of IRaMuTeQ and Alceste, where a line such as "**** *year_1850" opens a text."""

import io
import re
from collections.abc import Iterator

from lscnb.files.decoding import open_text
from lscnb.files.paragraphs import paragraphs
from lscnb.files.streams import File

_OPENING = re.compile(r"^(?:\*{4}|\d{4}) +(\*\w+_.*)$", re.MULTILINE)
_THEME = re.compile(r"^-\*\w+\s*$", re.MULTILINE)


def is_iramuteq(opening: str) -> bool:
    return bool(_OPENING.match(opening.lstrip("\ufeff \r\n")))


def _parts(file: File, encoding: str) -> list[str]:
    with open_text(file, encoding) as text:
        return _OPENING.split(text.read().lstrip("\ufeff"))


def iramuteq_documents(file: File, encoding: str) -> list[dict[str, str]]:
    return [dict(re.findall(r"\*([^\W_]+)_(\S+)", line)) for line in _parts(file, encoding)[1::2]]


def iramuteq_paragraphs(file: File, encoding: str, joint: str) -> Iterator[tuple[int, str]]:
    """Each paragraph, after its document's position."""
    for position, text in enumerate(_parts(file, encoding)[2::2]):
        for paragraph in paragraphs(io.StringIO(_THEME.sub("", text)), joint=joint):
            yield position, paragraph
