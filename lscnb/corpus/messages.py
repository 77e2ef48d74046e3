"""Cuts an email or a post into pieces, and says which of them may be quoted from another."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import groupby, pairwise
from typing import NamedTuple

import regex

from lscnb.files.paragraphs import WIDEST, is_finished
from lscnb.text.patterns import WORD

LONGEST_NAME = 10  # words, of a sender or a date


class Kind(Enum):
    OWN = auto()
    DOUBTFUL = auto()  # it follows a sign of a quotation, as an answer may
    MARKED = auto()  # by ">", which has other uses outside a mail
    ANNOUNCED = auto()  # a retweet, a reply's subject, or the first line of an appended message
    QUOTED = auto()  # by ">" in a mail
    LEAD_IN = auto()  # "Ann wrote:", which is prose unless a quotation follows
    HEADER = auto()


class Span(NamedTuple):
    paragraph: int
    start: int
    end: int


class Piece(NamedTuple):
    """A sentence, or its part on one line."""

    kind: Kind
    span: Span
    text: str
    words: tuple[str, ...]


_SENDER = r"(?:From|Von|De|Da|Van|Från|Fra|Od|От|发件人|寄件者|差出人)"
_SUBJECT = (
    r"(?:Subject|Betreff|Objet|Asunto|Assunto|Oggetto|Onderwerp|Ämne|Emne|Temat|Тема"
    r"|主[题旨]|件名)"
)
_SENT = (
    r"(?:Sent|Gesendet|Envoyé|Enviad[oa](?: el| em)?|Inviato|Verzonden|Skickat|Sendt|Wysłano"
    r"|Отправлено|发送时间|送信日時|Dat[aeo]|Datum|Fecha|Дата)"
)
_OTHER_FIELD = (
    r"(?:To|An|[AÀ]|Para|Aan|Till?|Do|Кому|收件人|宛先|B?cc|Importance|Received|Newsgroups"
    r"|References|Message-ID|MIME-Version|(?:In-)?Reply-To|(?:Content|X)-[\w-]+)"
)
_FIELD = regex.compile(
    rf"(?i)(?<!\S)\*?(?:(?P<sender>{_SENDER})|(?P<subject>{_SUBJECT})|(?P<sent>{_SENT})"
    rf"|{_OTHER_FIELD}) ?[:：]\*?(?P<reply> ?(?:re|aw|sv|r|fwd?|wg|回复|答复) ?[:：])*"
    r"|^From(?= \S+@\S+ \w{3} )"
)
_MIME_FIELDS = regex.compile(r"(?i)(?: (?:MIME-Version|Content-[\w-]+): [^\s;]+(?:; \S+=\S+)*)+")
_PROSE = regex.compile(r"(?: \p{Ll}+\b,?){3}(?!\S*@)")
_RULE = regex.compile(r"[-_=]{3}.{0,80}[-_=]$")
_EARLIER = (
    r"(?i:original message|(?:begin )?forwarded message|ursprüngliche nachricht|mensaje original"
    r"|message d['’]origine|messaggio originale|oorspronkelijk bericht|исходное сообщение|原始邮件)"
)
_SEPARATOR = regex.compile(rf"[-_=]{{2,}} ?{_EARLIER} ?[-_=]{{2,}} ?|{_EARLIER}:?$")
_LOST_LINE_END = regex.compile(
    rf" (?=-{{3,}} ?{_EARLIER}|(?<=[.!?] )On [^.]{{0,20}}\d.{{0,100}} wrote: )"
    r"| (?<= wrote: )(?<=\bOn .{0,20}\d.{0,100})>?"
)
_WROTE = regex.compile(
    r"(?:\b(?:wrote|writes|schrieb|écrit|escribió|scritto|schreef|skrev|escreveu|napisał|kirjoitti"
    r"|(?:на)?писал|пишет)|写道).{0,100}[:：]$"
)
_DATED = regex.compile(r"(?:(?:On|Am|Le|El|Il|Op|Den|Em|在)\b.{0,20})?\d|.*\w@\w")
_QUOTE_MARK = regex.compile(r"(?:(?:>|&gt;) ?)+")
# A mailbox's escape, "> 5 mg", and several lines run together, of which one may be an answer.
_NO_QUOTE = regex.compile(r">From |> ?=?\d[\d.,]* ?(?:%|\p{L}{1,2}\b)|.*\w\W*(?: > |<br|<p>)")
_RETWEET = regex.compile(r"((?<!\S)RT @\w+(?::\s+|\s+(?![\p{Ll}\s]))|^RT @\w+\s+)")
_PIECE_END = regex.compile(r"[.!?…]\W*?\s+(?://\s)?|[。！？]+|\s(?://|<[<-]|\|)\s")
# A link is shortened anew in each tweet, and the last word of a long retweet is cut off.
WORDS = regex.compile(rf"(?V1)(?:https?://\S*|\w{{1,20}}…$)(*SKIP)(*FAIL)|{WORD.pattern[5:]}")


def _split_lines(text: str) -> list[str]:
    """A table's cell may hold a whole thread on one line. The pieces keep their offsets."""
    if "---" in text or "wrote: " in text:
        text = _LOST_LINE_END.sub(lambda lost: "\n".ljust(len(lost[0])), text)
    return text.split("\n")


def _names_a_sender(line: str) -> bool:
    """The sender opens the line, or is among the fields of a header that stands on one line."""
    if not (first := _FIELD.match(line)):
        return False
    fields = list(_FIELD.finditer(line))
    is_header = len(fields) > 2 and not _PROSE.search(line, first.end(), fields[1].start())
    return bool(first["sender"]) or (is_header and any(field["sender"] for field in fields))


def may_quote(paragraph: str) -> bool:
    """A quick test, which every text with a header or a quotation passes."""
    if not any(sign in paragraph for sign in (":", "：", ">", "&gt;", "RT @", "essage", "--")):
        return False
    return "RT @" in paragraph or any(
        _QUOTE_MARK.match(line)
        or _SEPARATOR.match(line)
        or _names_a_sender(line)
        or (line.endswith((":", "：")) and _WROTE.search(line) and _DATED.match(line))
        for line in _split_lines(paragraph)
    )


def _lines(paragraphs: Sequence[str]) -> Iterator[tuple[Span, str]]:
    """An unmarked sentence that goes on in the next line stays whole."""
    for number, text in enumerate(paragraphs):
        start, held = 0, ""
        for line, following in pairwise([*_split_lines(text), ""]):
            held += f"{line} "
            is_marked = _QUOTE_MARK.match(line) or _FIELD.match(line) or _RULE.match(line)
            if is_marked or is_finished(line) or not following[:1].islower():
                yield Span(number, start, start + len(held) - 1), held[:-1]
                start, held = start + len(held), ""


def _fields(line: str) -> Iterator[tuple[regex.Match[str], str]]:
    """Yield each field with its value, up to the subject, after which the body may follow."""
    for field in _FIELD.finditer(line):
        following = _FIELD.search(line, field.end())
        yield field, line[field.end() : following.start() if following else None]
        if field["subject"]:
            break


def _is_header(lines: list[str]) -> bool:
    """Tell a mail's fields from the speakers "Van:" and "An:", and from a journey's stages."""
    found = [field for line in lines for field in _FIELD.finditer(line)]
    if len(found) < 2 or not any(field["sender"] for field in found):
        return False
    if any("@" in line for line in lines):
        return True
    values = [pair for line in lines for pair in _fields(line)]
    names = [value for field, value in values if not (field["subject"] or field["sent"])]
    is_dated = any(field["sent"] and regex.search(r"\d", value) for field, value in values)
    return (is_dated or any(f["subject"] for f in found)) and not any(map(_PROSE.search, names))


def _header_lines(lines: list[str]) -> Iterator[int]:
    """Number the lines of each run of fields that has a sender, and the rule above it."""
    for is_field, run in groupby(range(len(lines)), lambda n: bool(_FIELD.match(lines[n]))):
        numbers = list(run)
        if is_field and _is_header([lines[n] for n in numbers]):
            yield from (n for n in [numbers[0] - 1] if n >= 0 and _RULE.match(lines[n]))
            yield from numbers


def _header_parts(line: str, usual: Kind) -> list[tuple[Kind, str]]:
    """The subject is text. So is a sentence after the last field, which may be the body."""
    end = len(line)
    for field in _FIELD.finditer(line):
        if field["subject"]:
            kind = Kind.ANNOUNCED if field["reply"] else usual
            mime = _MIME_FIELDS.search(line, field.end())
            start, end = mime.span() if mime else (len(line), len(line))
            subject = [(Kind.HEADER, line[: field.end()]), (kind, line[field.end() : start])]
            return [*subject, (Kind.HEADER, line[start:end]), (usual, line[end:])]
        is_name = (field["sender"] or field["sent"]) and line.count(" ", field.end()) < LONGEST_NAME
        is_text = is_finished(line) or _PROSE.search(line, field.end())
        end = field.end() if is_text and not is_name else len(line)
    return [(Kind.HEADER, line[:end]), (usual, line[end:])]


def _retweet_parts(line: str, usual: Kind) -> list[tuple[Kind, str]]:
    own, *rest = _RETWEET.split(line)
    parts = [(usual, own)]
    for sign, tweet in zip(rest[::2], rest[1::2], strict=True):
        parts.append((Kind.HEADER if ":" in sign and not own else Kind.LEAD_IN, sign))
        parts.append((Kind.ANNOUNCED, tweet))
    return parts


def _parts(lines: list[str]) -> Iterator[list[tuple[Kind, str]]]:
    """Divide each line by kind."""
    headers = set(_header_lines(lines))
    # Under a text's own header, a further one may open the next message of a mailbox.
    has_own_header = 0 in headers and bool(_FIELD.match(lines[0]))
    is_mail = has_body = False
    below = usual = Kind.OWN  # the kind of unmarked lines from here on, and that of the next one
    for number, (line, following) in enumerate(pairwise([*lines, ""])):
        mark, field = _QUOTE_MARK.match(line), _FIELD.match(line)
        if (separator := _SEPARATOR.match(line)) or (number in headers and not field):
            is_mail, below, usual = True, Kind.DOUBTFUL, Kind.ANNOUNCED
            end = separator.end() if separator else len(line)
            yield [(Kind.HEADER, line[:end]), *_header_parts(line[end:], usual)]
            continue
        if field and (number in headers or usual is Kind.ANNOUNCED):
            if has_body and field["sender"] and usual is not Kind.ANNOUNCED:
                below, usual = Kind.DOUBTFUL, Kind.DOUBTFUL if has_own_header else Kind.ANNOUNCED
            is_mail = True
            yield _header_parts(line, usual)
            continue
        has_body, kind, usual = True, usual, below
        is_mail = is_mail or bool(field and field["subject"])
        is_marked_next = _QUOTE_MARK.match(following)
        if mark and (is_mail or not line.startswith(">>")):  # which captions give a new speaker
            is_sure = is_mail and len(line) <= WIDEST and not _NO_QUOTE.match(line)
            usual = Kind.DOUBTFUL  # a long line may have been wrapped without its mark
            yield [(Kind.QUOTED if is_sure else Kind.MARKED, line)]
        elif _WROTE.search(line) and (is_marked_next or _DATED.match(line)):
            is_mail = True
            below, usual = (below, usual) if is_marked_next else (Kind.DOUBTFUL, Kind.ANNOUNCED)
            yield [(Kind.LEAD_IN, line)]
        elif _RETWEET.search(line):
            below = usual = Kind.OWN if number else Kind.DOUBTFUL  # a tweet may have more lines
            yield _retweet_parts(line, Kind.OWN)
        else:
            yield [(kind, line)]


def pieces(paragraphs: Sequence[str]) -> Iterator[Piece]:
    lines = list(_lines(paragraphs))
    for (line, _), parts in zip(lines, _parts([text for _, text in lines]), strict=True):
        start = line.start
        for kind, text in parts:
            is_whole = kind in (Kind.HEADER, Kind.LEAD_IN)
            ends = [] if is_whole else [end.end() for end in _PIECE_END.finditer(text)]
            for left, right in pairwise(sorted({0, *ends, len(text)})):
                said = text[left:right]
                words = tuple(map(str.lower, WORDS.findall(said)))
                yield Piece(kind, Span(line.paragraph, start + left, start + right), said, words)
            start += len(text)
