"""Bytes become text."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

import chardet
import ftfy
from ftfy.fixes import unescape_html

from lscnb.errors import LscnbError, warn
from lscnb.files.streams import File, blocks, first_bytes, open_bytes

_WITH_MARK = ("utf-8-sig", "utf-16", "utf-32")  # the file itself names these
_GARBLED_WORD = re.compile("[a-z](Ã|Â|â€)")
# UTF-8 that was read in a code page has letters or signs where it had bytes above 127.
_MAY_BE_GARBLED = re.compile("[^\0-\x7f‘’“”—](?:[^\0-\x7f]|(?<=[ÃÂ]) )")
_MIXED_SCRIPTS = re.compile("[A-Za-z][\u0370-\u07ff]")


def _check(file: File, encoding: str) -> None:
    """Refuse a file before any work on it, naming the line that cannot be read."""
    line = 1
    try:
        "".encode(encoding)  # refuses codecs that are not for text
        decoder = codecs.getincrementaldecoder(encoding)()
        for block in blocks(file):
            text = decoder.decode(block)
            if "\0" in text:
                raise LscnbError(f"{file} is not a text file: it holds NUL bytes.")
            line += text.count("\n")
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        line += error.object[: error.start].count(b"\n")
        raise LscnbError(
            f"{file}, line {line}: the text is not {encoding}. Save it as UTF-8. Or give encoding=."
        ) from None
    except (LookupError, UnicodeError) as error:
        raise LscnbError(f"{file} cannot be read as {encoding!r}: {error}.") from error


def find_encoding(file: File, given: str | None = None) -> str:
    """An encoding in which the whole file is valid."""
    # Plain ASCII is alike in nearly all encodings, so the sample starts where that ends.
    sample = next((block for block in blocks(file) if not block.isascii()), first_bytes(file))
    guess = chardet.detect(
        sample,
        max_bytes=len(sample) + 1,
        prefer_superset=not sample.isascii(),
        compat_names=False,
        exclude_encodings=["utf-7", "hz"],  # these would turn ordinary ASCII into other letters
    )["encoding"]
    encoding = guess if guess in _WITH_MARK else given or guess or "utf-8"
    _check(file, encoding)
    if not given and not encoding.startswith(("utf", "ascii", "cp1252")):
        warn(
            f"{file} is not Unicode, and was read as {encoding}. If that is wrong, save it as "
            "UTF-8. Or give encoding=."
        )
    return encoding


def restored(text: str) -> str:
    """With "caf&eacute;" and "cafÃ©" both as "café"."""
    text = unescape_html(text) if "&" in text else text
    if text.isascii() or not _MAY_BE_GARBLED.search(text):
        return text
    # Among sound letters, "cafÃ©" is garbled, but "IRMÃ”" and "Fuß†" are not.
    is_mixed = bool(_GARBLED_WORD.search(text))
    fixed = ftfy.fix_encoding(text, fix_c1_controls=False, decode_inconsistent_utf8=is_mixed)
    return text if fixed != text and _MIXED_SCRIPTS.search(fixed) else fixed


@contextmanager
def open_text(file: File, encoding: str, *, newline: str | None = None) -> Iterator[TextIO]:
    with open_bytes(file) as (content, _):
        yield io.TextIOWrapper(content, encoding, newline=newline)
