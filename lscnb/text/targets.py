"""The ways in which a table can point at the target word: offsets, marks, or three columns."""

import re

from lscnb.files.table_reader import Record, read_number
from lscnb.files.table_writer import GUARD_COLUMN
from lscnb.text import offsets
from lscnb.text.offsets import Span

# Tried in this order. Marks that also occur in ordinary text count only if every row has them.
_MARKS = [("**", "**"), ("[[", "]]"), ("{{", "}}"), ("<<", ">>"), ("__", "__")] + [
    (f"<{tag}>", f"</{tag}>") for tag in ("t", "target", "head", "kwic", "mark")
]
_ORDINARY_MARKS = [("*", "*"), ("[", "]"), ("{", "}"), ("_", "_")] + [
    (f"<{tag}>", f"</{tag}>") for tag in ("b", "strong", "em", "i", "u")
]
_SEVERAL_SPANS = re.compile(r"(\d+[:-]\d+)(\s*[;,| ]\s*\d+[:-]\d+)+")
_STRUCTURE = re.compile(r"\s*(?:</?(?:s|p|g|doc|text|line)(?: [^<>]*)?/?>\s*)+")
_DOUBLED_APOSTROPHE = re.compile(r"(?<=\w)''(?=\w)|''(?=s\b)")


def has_several_spans(record: Record) -> bool:
    return bool(_SEVERAL_SPANS.fullmatch(record.get("span", "").strip()))


def stated_span(record: Record) -> Span | None:
    """The offsets of a record, if it has any. Raises ValueError if they are not two integers."""
    if "start" in record and "end" in record:
        cells = [record["start"], record["end"]]
    else:
        span = _SEVERAL_SPANS.sub(r"\1", record.get("span", "").strip("[]() "))
        cells = re.split(r"\s*[:,;]\s*|(?<=\d)\s*[-–]\s*|\s+", span)
    if all(cell.strip().lower() in ("", "na", "nan", "n/a", "null") for cell in cells):
        return None
    start, end = map(read_number, cells)
    if not (start.is_integer() and end.is_integer()):
        raise ValueError
    shift = record.get(GUARD_COLUMN) == "1"
    return int(start) - shift, int(end) - shift


def find_marks(contexts: list[str]) -> re.Pattern[str] | None:
    for marks, share in ((_MARKS, 0.5), (_ORDINARY_MARKS, 1)):
        for opening, closing in (map(re.escape, pair) for pair in marks):
            pattern = re.compile(rf"{opening}\s?(.{{1,100}}?)\s?{closing}")
            if sum(bool(pattern.search(text)) for text in contexts) >= share * len(contexts):
                return pattern
    return None


def unmark(context: str, marks: re.Pattern[str], lemma: str) -> tuple[str, Span | None]:
    """Remove the marks from the marked word most like the lemma; others are the text's own."""
    matches = list(marks.finditer(context))
    if not matches:
        return context, None
    match = max(matches, key=lambda match: offsets.likeness(match[1], lemma, ""))
    before = context[: match.start()]
    return before + match[1] + context[match.end() :], (len(before), len(before) + len(match[1]))


def _as_text(cell: str) -> str:
    """Without the tags and the doubled apostrophes of Sketch Engine's exports."""
    return _DOUBLED_APOSTROPHE.sub("'", _STRUCTURE.sub(" ", cell)).strip()


def without_hit_marks(cell: str) -> str:
    """CQPweb writes a hit as "<<< mouse >>>", and CWB as "<mouse>"."""
    return re.sub(r"^\s*<+ ?([^<>]+?) ?>+\s*$", r"\1", cell)


def join_concordance(left: str, keyword: str, right: str) -> tuple[str, Span]:
    left, keyword, right = map(_as_text, (left, keyword, right))
    spaced = bool(offsets.LETTER.search(keyword))
    if spaced and left and left[-1] not in "([“‘«¿¡":
        left += " "
    if spaced and right and not re.match(r"[.,;:!?)\]”»…]|['’]s\b", right):
        right = " " + right
    return left + keyword + right, (len(left), len(left) + len(keyword))
