"""Finds the speakers' labels of debates, hearings, interviews and plays."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import regex

from lscnb.corpus.marks import SOME_MEMBERS, SOME_VOICE
from lscnb.files.paragraphs import is_finished
from lscnb.files.subtitles import VOICE
from lscnb.text.languages import city_names, function_words
from lscnb.text.lexicons import has_lemmatiser, is_known, look_up
from lscnb.text.words import sentence_spans

LABELS = "speakers' labels"
FEWEST_CHANGES = 2  # of speaker, in a transcript
LONGEST_TURN = 2000  # characters on average, in a transcript that has lost its lines
# The shapes of labels, with the least share of a transcript's paragraphs that open with one.
TITLED, CAPITALS, COLON, CAPITALS_ALONE, STOP = "titled", "NAME:", "Name:", "NAME.", "Name."
VOICED = "<v Name>"  # stated by the file
_LEAST_SHARE = {TITLED: 0.02, CAPITALS: 0.05, COLON: 0.1, CAPITALS_ALONE: 0.1, STOP: 0.4}

_TITLE = (
    r"(?:(?i:mrs?|(?-i:Ms)|ms(?=\.)|miss|dr|sir|lord|lady|baroness|hon|senator|herr|frau|abg|mme|sra?|dhr|mevrouw"
    r"|(?:vize)?präsident(?:in)?|de heer|el señor|la señora|o sr|a sra|fru)\.?|M\.)"
)
_PARTICLE = r"(?:of|the|and|for|von|van|de[lrn]?|du|l[ae]|d[ai]|zu|af|y)"
_PART = r"(?:\p{Lu}\.|(?:d['’])?\p{Lu}[\p{L}\p{M}'’_-]*+)"
_NAME = (
    r"(?:De|Le|La|El|Il|The) \p{Ll}+(?= ?:)|"  # De voorzitter
    rf"(?:(?P<title>{_TITLE}) (?:{_TITLE} )?(?:l(?:[ae] |['’])\p{{L}}+|{_PART})"
    rf"|(?!d){_PART}|\p{{Lo}}{{1,6}})"
    rf"(?: (?:{_PARTICLE} ){{0,2}}(?:{_TITLE}(?= )|{_PART})){{0,5}}(?:[ _]?\d{{1,2}})?"
)
_OFFICE = (
    r", (?:ministre|[Pp]remi\w+ ministre|secrétaire d|rapporteu|(?:vice-)?président|garde des)"
    r"(?:[^:.,\n]|, (?=d(?:e|u|es)\b|chargé)){0,150}+(?=\.)"
)
_LABEL = regex.compile(
    r"(?:>> ?|(?P<bullet>[-–—*] ?)|Anf\. \d+ "
    r"|(?P<time>[\[(]?(?:\d[\d./-]{5,9},? )?\d\d?:\d\d[\d:.]*(?: [AP]M)?[\])]? (?:- )?))?[_*]{0,2}"
    rf"(?P<name>{_NAME})(?P<party> ?(?:\([^()]{{1,80}}\)|\[[^\[\]]{{1,80}}\])){{0,3}}"
    rf"(?(title)(?:{_OFFICE})?)"
    r"(?:(?P<post>, [^:.,\n]{1,60}(?=:))?[_*]{0,2}(?P<colon> ?:(?![\d/]| #\d)|：)[_*]{0,2}"
    r"|(?P<stop>\.[_*]{0,2}(?: ?[-–—]+|(?=\s|$))|(?<=\p{Lu}) [-–—]+ )|$)\s*",
    regex.MULTILINE,
)
# Where a transcript has lost its lines, a label follows a sentence.
_WITHIN_A_LINE = regex.compile(
    r"(?<=[.!?…][\"”')]? )(?<!\b(?:\p{Lu}|(?i:mr|mrs|ms|dr|hon))\. )"
    r"(?=\p{Lu}[^:\n]{0,60}\p{Lu}\)? ?:)(?<![(\[][^()\[\]]{0,80})"
)
# Headings, notices and the fields of forms, which recur as speakers do.
_NO_SPEAKER = regex.compile(
    r"(?i)(?:act[eo]?|akt|atto|sc[eè]n[ea]?|szene|escena|chap(?:ter|itre)?|kapitel|cap[ií]t[ou]lo"
    r"|глава|book|part|vol(?:ume)?|art(?:icle|ikel)?|sec(?:tion)?|fig(?:ure)?|table|page|step|notes?"
    r"|nb|p\.? ?s|re|cc|subject|date|datum|sent|title|author|source|example|warning|update|edit"
    r"|ingredients|methods?|results?|background|conclusions?|resolved|ordered|whereas"
    r"|wanted|lost|found|missing|for (?:sale|rent)|to let|notice|born|married|died|breaking"
    r"|gesucht|verloren|gefunden|perdu|trouvé|avis|aviso|se vende"
    r"|\w+day)\b(?! \p{L}{4})|.*\b(?:akt|aufzug|auftritt|szene|scene|kapitel|akten|scenen)$"
    r"|(?-i:[IVX]+)$|(?:enter|exit|exeunt|curtain)\b"
    r"|(?:rt|(?:first|second|third)(?:ly)?|(?:ers|zwei|drit|vier|fünf)tens|\w+è(?:re|me)ment)$"
)
_UNNAMED = regex.compile(f"{SOME_MEMBERS}|{SOME_VOICE}")
# People who chat speak of themselves and of each other, which headlines and forms seldom do.
_PERSONAL = regex.compile(
    r"(?i)\b(?:i|me|my|you|your|ich|mir|dir|je|moi|tu|toi|vous|yo|te|io|ti|ik|jij|jag|jeg|я|ты)\b"
    r"|[我你]"
)


class Label(NamedTuple):
    name: str
    shape: str
    opens_text: bool
    span: tuple[int, int] = (0, 0)  # of its paragraph, in characters of the text
    opens_speech: bool = False  # it stands between sentences, and words follow it
    is_headline: bool = False  # the words that follow it are no whole sentence
    is_chat: bool = False  # it has a time, or those words are personal
    is_person: bool = False  # it has a title, a party or an office, or is like "An Hon. Member"
    is_inline: bool = False  # it does not open a line


def _shape(label: regex.Match[str]) -> str:
    last = label["name"].split(" of ")[0].split()[-1]
    is_capitals = last.isupper() or label["name"].isupper()
    if label["title"] and (
        label["colon"] or (label["stop"] and (is_capitals or label["stop"][1:]))
    ):
        return TITLED
    if label["colon"]:
        return CAPITALS if is_capitals else COLON
    if is_capitals and label["name"] in ("Q", "A"):
        return CAPITALS_ALONE if label["stop"] else ""
    # "Okay." by itself is a reply, and the full stop of "Mr. Ames" or "J. Ames" ends nothing.
    _, end = next(sentence_spans(f"{label['name']}. Then"))
    if end > len(label["name"]) + 1 and len(last) < 5 and not (is_capitals and len(last) > 3):
        return ""
    if is_capitals:
        return CAPITALS_ALONE
    return STOP if label["stop"] and label.end() < len(label.string) else ""


def _labels(text: str) -> Iterator[tuple[regex.Match[str], str]]:
    """Yield what looks like a label, with its shape. Tagged text must keep its offsets."""
    if type(text) is not str:
        return
    if voice := VOICE.match(text):
        yield voice, VOICED
    lines = {0, *(end.end() for end in regex.finditer("\n", text))} if "\n" in text else {0}
    inner = {place.start() for place in _WITHIN_A_LINE.finditer(text)} if ":" in text else set()
    done = 0
    for start in sorted(lines | inner):
        if start >= done and (label := _LABEL.match(text, start)) and (shape := _shape(label)):
            if start not in lines:
                is_in_place = bool(label["colon"]) and shape != COLON
            else:
                opens_sentence = not start or is_finished(text[max(0, start - 4) : start - 1])
                is_in_place = bool(label["colon"]) or opens_sentence or shape == CAPITALS_ALONE
            if is_in_place:
                done = label.end()
                yield label, shape


def find_labels(text: str, offset: int) -> Iterator[Label]:
    """`offset` is that of the paragraph in its text."""
    for label, shape in _labels(text):
        name, before, said = label["name"].strip("_"), text[: label.start()], text[label.end() :]
        if shape == VOICED or not _NO_SPEAKER.match(label["name"]):
            parts = label.groupdict()
            is_unnamed = bool(_UNNAMED.fullmatch(name))
            is_fragment = bool(said) and (said[0].islower() or not is_finished(said))
            found = Label(
                name,
                shape,
                opens_text=not offset and not before,
                span=(offset, offset + len(text)),
                opens_speech=bool(said) and (not before or is_finished(before.rstrip())),
                is_headline=is_fragment and shape != TITLED and not name[-1:].isdigit(),
                is_chat=bool(parts.get("time") or _PERSONAL.search(said[:200])),
                is_person=is_unnamed or any(map(parts.get, ("title", "party", "post"))),
                is_inline=before[-1:] not in ("", "\n"),
            )
            # As in "- USB: fix a leak", which is an item of a list.
            is_item = parts.get("bullet") and found.is_headline and not found.is_chat
            if found.is_person or not is_item:
                yield found


def _span_most(labels: list[Label], length: int) -> bool:
    return bool(labels) and labels[-1].span[1] - labels[0].span[0] > length / 2


def _are_chat(labels: list[Label]) -> bool:
    return sum(label.is_chat for label in labels) >= len(labels) / 4


def _are_headlines(labels: list[Label]) -> bool:
    return not _are_chat(labels) and sum(label.is_headline for label in labels) > len(labels) / 2


def _are_datelines(labels: list[Label], language: str) -> bool:
    """Say whether several great cities make up a third of the names, before impersonal words."""
    labels = [label for label in labels if label.shape != TITLED]
    names = {label.name.lower() for label in labels}
    return not _are_chat(labels) and len(names & city_names(language)) >= max(2, len(names) / 3)


def _is_a_head(label: Label, language: str) -> bool:
    """Say whether "Name:" opens with a common word, such as "Problem", and not with a name."""
    words = label.name.split()
    if label.is_person or label.shape != COLON or words[-1].isdigit():
        return False
    if not has_lemmatiser(language):
        return len(words) == 1
    is_noun = language == "de" and len(words) == 1  # which has a capital, as a name has
    is_common = is_known(words[0], language) and (is_noun or look_up(words[0], language).islower())
    return is_common or words[-1].islower()


def _has_lost_its_lines(labels: list[Label], length: int) -> bool:
    """Say whether several speakers often take turns within the lines of a text."""
    counts = Counter(label[:2] for label in labels)
    inline = [label for label in labels if label.is_inline]
    sure = [label[:2] for label in inline if counts[label[:2]] > 1 or label.shape == TITLED]
    return len(set(sure)) > 1 and len(labels) * LONGEST_TURN >= length


def _in_transcript(
    labels: list[Label], paragraphs: int, length: int, language: str
) -> set[tuple[str, str]]:
    """Give the names and shapes of speakers, if some of them take turns through most of a text."""
    if not _has_lost_its_lines(labels, length):
        labels = [label for label in labels if not label.is_inline or label.shape == TITLED]
    counts = Counter(label[:2] for label in labels)
    shapes = {VOICED}
    for shape, least in _LEAST_SHARE.items():
        turns = [label for label in labels if label.shape in (shape, TITLED)]
        # A title shows a person. Any other label must come back, and "Name:" may be a heading.
        sure = [turn for turn in turns if counts[turn[:2]] > 1 or turn.shape == TITLED]
        if not _span_most(sure, length) or (shape == COLON and _are_headlines(turns)):
            continue
        is_enough = len({turn[:2] for turn in sure}) > (shape in (COLON, STOP))
        has_changes = sum(one[:2] != other[:2] for one, other in pairwise(turns)) >= FEWEST_CHANGES
        are_many = len(sure) >= max(len(turns) / 3, least * paragraphs)
        if is_enough and has_changes and are_many and not _are_datelines(turns, language):
            shapes |= {shape, TITLED}

    usual = {shape for (_, shape), number in counts.items() if number > 1}

    def is_speaker(label: Label) -> bool:
        """What occurs once may be a heading, or a short sentence."""
        if label.shape not in shapes or counts[label[:2]] > 1:
            return label.shape in shapes
        is_usual = label.shape in usual
        return {
            STOP: is_usual and label.is_person,
            CAPITALS_ALONE: is_usual and label.opens_speech,
            CAPITALS: is_usual or label.is_person,
            COLON: not _is_a_head(label, language) and (is_usual or not label.is_headline),
        }.get(label.shape, True)

    return {label[:2] for label in labels if is_speaker(label)}


def find_speakers(
    labels: dict[str, list[Label]], sizes: dict[str, tuple[int, int]], language: str | None
) -> dict[str, list[Label]]:
    """Give the labels of each text that are speakers'. `sizes` are in paragraphs and characters.

    A short text may have a single turn. It is known by a speaker of the longer ones, or because
    most texts open with a label that others have too.
    """
    grammar = frozenset(word for word in function_words(language) if len(word) > 1)
    labels = {
        id: [one for one in found if one.shape == VOICED or one.name.lower() not in grammar]
        for id, found in labels.items()
    }
    language = language or "en"
    own = {id: _in_transcript(found, *sizes[id], language) for id, found in labels.items() if found}
    known = {speaker for speakers in own.values() for speaker in speakers if speaker[1] != STOP}
    openings = [found[0] for found in labels.values() if found and found[0].opens_text]
    openers = Counter(first[:2] for first in openings if first.shape in (TITLED, CAPITALS, COLON))
    recurring = {opener for opener, number in openers.items() if number > 1}
    is_usual = sum(map(openers.__getitem__, recurring)) >= len(labels) / 2
    may_speak = len(recurring) > 1 and is_usual and not _are_headlines(openings)
    if may_speak and not _are_datelines(openings, language):
        named = {first[:2] for first in openings if not _is_a_head(first, language)}
        known |= recurring | (openers.keys() & named)
        known |= {label[:2] for found in labels.values() for label in found if label[1] == TITLED}
    spoken = {}
    for id, speakers in own.items():
        found = [label for label in labels[id] if label[:2] in speakers or label[:2] in known]
        length = sizes[id][1]
        if speakers or _span_most(found, length) or (found and found[0].span[0] < length / 10):
            spoken[id] = found
    return spoken


def turns(paragraphs: Iterable[str], labels: Collection[Label]) -> Iterator[tuple[str, str]]:
    """Yield each paragraph without its label, after its speaker. That is "" before the first."""
    wanted, speaker = {label[:2] for label in labels}, ""
    for text in paragraphs:
        done = 0
        for label, shape in _labels(text):
            if (name := label["name"].strip("_"), shape) in wanted:
                yield speaker, text[done : label.start()].strip()
                speaker, done = name, label.end()
        yield speaker, text[done:] if done else text
