"""What stands in a text though nobody said it: markup, notes on the audience, running heads."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import regex

from lscnb.files.paragraphs import tidy_lines
from lscnb.text.lexicons import is_known

MARKUP, AUDIENCE, FOOTNOTES, HEADS = "markup", "stage notes", "footnote numbers", "running heads"
FEWEST_RECURRENCES = 3  # of a head or a note, or numbers of footnotes
LONGEST_NOTE = 3  # words
LARGEST_STEP = 4  # from one page or footnote that was found to the next
MOST_LINKS = 0.25  # of the characters; a few are harmless, since each is one token
EXAMPLES = 3  # of each kind


class Mark(NamedTuple):
    kind: str
    pattern: regex.Pattern
    signs: Collection[str] = ("",)  # a text without any of these is spared the search


def mark(kind: str, pattern: str, signs: Collection[str] = ("",)) -> Mark:
    return Mark(kind, regex.compile(pattern), signs)


_REACTION = (
    r"(?i:applau[sdz]\w*|aplau[sz]\w*|appl[åä]\w+|laugh(?:ter|s|ing)|cheer(?:s|ing)|hear,? hear"
    r"|boo(?:s|ing)|interruptions?|interjections?|(?:in|un)(?:audible|intelligible)|cross-?talk"
    r"|ovation\w*|beifall|heiterkeit|lachen|zuruf\w*|zwischenruf\w*|widerspruch|unruhe|(?:sou)?rires"
    r"|exclamations|protestations|risas|rumores|risos|palmas|ilarità|gelach|bifall|skratt|latter"
    r"|munter(?:het|hed)|cries of|аплодисменты|смех"
    r"|(?:très bien|muy bien|sehr (?:richtig|wahr|gut)|hört|bravo)(?= ?!))"
)
# These are notes only where they open a bracket between sentences.
_IN_THE_HOUSE = (
    r"(?:Glocke de[rs] \w*[Pp]räsident\w+|Gegenrufe?|Zustimmung(?= bei)|Mêmes? mouvements?"
    r"|Mouvements(?= divers| sur)|Murmures|Brouhaha|Huées|Protestas"
    r"|(?:On (?:rit|applaudit)|Bruits?|Hilarité|Agitation|Approbation|Assentiment)"
    r"(?=\.?\)| à gauche| à droite| au centre| sur [\w ]{1,30} bancs))"
)
_TRANSCRIBED = r"(?i:laugh(?:s|ing)|hear,? hear|(?:in|un)(?:audible|intelligible)|cross-?talk)"
_OUTSIDE_A_SENTENCE = r"(?<=^|[.!?:…—)\]。！？]['\"”’»]? ?)"
_ITEM = rf"(?:\p{{L}}+ )?{_REACTION}"
_REACTIONS = rf"{_REACTION}(?:(?:,| \p{{L}}{{1,3}}) {_ITEM})*[.!]?"
_WHENCE = r"(?:from|with|among|dans|parmi|från|dall|desde|beim|sowie|links|rechts|seitens)"
SOME_MEMBERS = (
    r"(?i:(?:\p{L}+ )?(?:hon(?:\.|ourable) members?|señora?(?:e?s)? (?:diputad|senador)\w*)"
    r"|(?:une?|plusieurs) (?:député|sénat(?:eur|rice))[^:()]{0,40})"
)
SOME_VOICE = (
    r"(?=\p{Lu})(?i:(?:a|another|several) voices?|voices|(?:une|plusieurs) voix(?: à \w+)?"
    r"|eine stimme|una voz)"
)
_DEGREE = (
    r"(?i:loud|prolonged|sustained|renewed|general|great|some|more|standing|audience|opposition"
    r"|ministerial|and|und|et|(?:lebhaft|(?:lang)?anhaltend|allgemein|stürmisch|stark|erneut|groß"
    r"|weiter|vereinzelt)e[rs]?|vi[fv]e?[si]?|nouve\w+|prolong\w+|grandes|fuertes|бурные|продолж\w+)"
)
_CLAUSE = r"[^:\"“)]*\b(?:is|was|are|were|ist|war|est|es|I|me|my|we|us|you|s?he|him|her|it)\b"
_REST = r"(?:[^()\[\]]|\([^()]*\)|\[[^\[\]]*\]){0,400}"
_NAME = r"\p{Lu}[\p{L}.'’-]*+(?: [\p{L}.'’-]++){0,4}"
_NOTE_OPENING = rf"(?:{_DEGREE},? ){{0,3}}(?:{_REACTION}|{_IN_THE_HOUSE})\b"
NOTES_ON_THE_AUDIENCE = mark(
    AUDIENCE,
    # Nothing but reactions. In a sentence, "(cheers, boos)" and "(Cheers!)" may be the author's.
    rf"\((?:(?<={_OUTSIDE_A_SENTENCE}.)|(?=\p{{Lu}}[^,!()]*\)|[^()]*\.\)|{_TRANSCRIBED}\)))"
    rf"{_REACTIONS}\)"
    rf"|\[{_ITEM}(?:(?:,| \p{{L}}{{1,3}}) {_ITEM})*[.!]?\]"
    # Between sentences, a note may also say whose they are.
    rf"|\[(?<={_OUTSIDE_A_SENTENCE}.)(?=\p{{Lu}})(?:[\p{{L}}-]+,? ){{0,3}}{_REACTION}\b{_REST}\]"
    # Round brackets are the author's too, so these must hold no clause.
    rf"|\((?<={_OUTSIDE_A_SENTENCE}.)(?=\p{{Lu}}){_NOTE_OPENING}(?!{_CLAUSE})"
    rf"(?! (?!{_WHENCE}|divers|{_DEGREE}\b|{_REACTION})\p{{Ll}}{{4}}){_REST}\)"
    rf"|\(«[^()]{{1,200}}» (?:sur [\w ]{{1,30}} (?:bancs|travées)|à gauche|à droite){_REST}\)"
    # A heckle is by "Hon. Members", a voice, or a name with a party or a title. A note may follow.
    rf"|[(\[](?:{SOME_MEMBERS} ?:{_REST}"
    rf"|{SOME_VOICE} ?(?:[:,.]?[ —]*[\"“«]|: (?=\p{{Lu}}|[¡¿])){_REST}(?<=[.!?\"”»])"
    rf"|{_NAME}(?: [(\[]\p{{Lu}}[^()\[\]]{{0,40}}[)\]]){{1,2}}: {_REST}(?<=\D[.!?]\W?)"
    rf"|(?:Mrs?|Ms|Dr|Abg|Mme|M|El señor|La señora)\.? {_NAME} ?: "
    rf"(?!\p{{Ll}}){_REST}(?<=[!?]\W?))(?: ?[-–—] ?{_NOTE_OPENING}{_REST})?[)\]]"
    r"|[（(【]\p{Han}{0,8}(?:掌声|掌聲|鼓掌|笑声|笑聲|拍手|笑)。?[）)】]",
    "([（【",
)
FOOTNOTE_NUMBERS = [
    # A power stands after a digit, a short symbol or a bracket; a charge and an isotope go on.
    mark(
        FOOTNOTES,
        r"(?<=\p{L}{3}\)?|[\p{Han}\p{P}](?<!\)) ?)[⁰¹²³⁴-⁹]++(?![\p{Lu}\p{Ll}⁺⁻])",
        "⁰¹²³⁴⁵⁶⁷⁸⁹",
    ),
    mark(FOOTNOTES, r"(?<=\p{L}{2}|\p{P} ?|\p{L} )\[\^?\d{1,3}\]|^\[\^?\d{1,3}\]:?", "["),
]
_SUPPLIED = r"(?!(?:[bh]r|p|li|t[dr])>)(?:(?<=\p{L}<)\p{Ll}+>|\p{Ll}+>(?=\p{Ll}))(?!.{0,999}</)"
MARKUP_MARKS = [
    # Aozora Bunko's ruby and notes, and OpenITI's pages and lines
    mark(MARKUP, r"｜?《[\p{Hiragana}\p{Katakana}ー]+》|［＃[^］]*］", "《［"),
    mark(
        MARKUP,
        r"PageV\d+P\d+|~~|^# (?=\p{Arabic})|\bms\d+\b(?= \p{Arabic})",
        ("PageV", "~~", "ا"),
    ),
    # In "gover<n>ment", an editor supplied a letter.
    mark(MARKUP, rf"<(?={_SUPPLIED})|>(?<=<(?={_SUPPLIED})\p{{Ll}}+.)", "<"),
    mark(MARKUP, r"</?[a-zA-Z][\w:-]*(?: [\w:-]+=[^<>]*)?/?>", "<"),
    mark(MARKUP, r"\[(?:Illustration|Footnote|Sidenote|[Pp]age|Pg|p\.) ?[^\]]{0,200}\]", "["),
    mark(MARKUP, r"\[(?:Verse|(?:Pre-|Post-)?Chorus|Bridge|Intro|Outro|Hook|Refrain)[^\]]*\]", "["),
    mark(
        MARKUP,
        r"(?i) ?\[(?:sic!?|illegible|unleserlich|illisible|ilegible|(?:see|siehe|voir) [^\]]{0,20}"
        r"(?:note|anm)[^\]]{0,20})\.?\]",
        "[",
    ),
    mark(MARKUP, r"(?i)\[m[uú]si(?:ca?|k|que)\]", "["),
    mark(MARKUP, r"^\[\p{Lu}[^\]]{0,40}\]$", "["),
    # LaTeX, and not two prices
    mark(MARKUP, r"\$(?![\d\s])[^$]{0,80}[\\^_][^$]{0,80}(?<!\s)\$(?!\w)", "$"),
    mark(
        MARKUP,
        r"(?<!\p{L})©(?:.{0,100}[Aa]ll rights reserved\.?|(?: ?[\p{Lu}\d&][\w&,.-]*+)+$)",
        "©",
    ),
    # key_NN, among other tagged words
    mark(
        MARKUP,
        r"[_/](?<=\S.)(?:[A-Z]{2}[A-Z\d$]{0,3}|[.,:])(?:(?=(?: \S+[_/][A-Z.,:]\S*){2})"
        r"|(?<=\S[_/][A-Z.,:]\S* \S+)(?= \S+[_/][A-Z.,:])|(?<=(?:\S[_/][A-Z]\S* \S+){2})(?!\S))",
        "_/",
    ),
    # An editor's letters belong to the word, so only their brackets go.
    mark(
        MARKUP,
        r"(?<=\p{L})\[(?=\p{L}+\])|\[(?=\p{L}+\]\p{L})|\](?<=\p{L}\[\p{L}+.)"
        r"|\](?<=\[\p{L}+.)(?=\p{L})",
        "[",
    ),
]
LINKS = mark(MARKUP, r"(?:https?://|www\.)[^\s()<>—]*\w", ("://", "www."))
_END_OF_NUMBER = r"\b(?![.,:]\d|-)"
_GLUED_NUMBER = regex.compile(
    rf"(\d{{1,3}}){_END_OF_NUMBER}(?<=\b(\p{{L}}*\p{{Ll}}{{3}}[.,;:!?”\")]{{0,2}})\1)"
)
_LONE_REACTION = regex.compile(rf"\({_REACTION}\)")

_CAPITALS = r"\p{Lu}{2,}+(?:[ ,'’]+\p{Lu}{2,}+){1,11}"
_RUNNING_HEAD = regex.compile(
    rf"\b(?P<page>\d{{1,4}}) (?P<head>{_CAPITALS})|\b(?P<head>{_CAPITALS})\.? (?P<page>\d{{1,4}})\b"
)
_NOTE = regex.compile(
    rf"[(\[](?<={_OUTSIDE_A_SENTENCE}.)((?:\p{{Lu}}|(?<=\[)\p{{Ll}})\p{{L}}{{3}}[^()\[\]]{{0,80}})[)\]]"
)
_BLOCK_TAG = regex.compile(r"(?i)</?(?:\w+:)?(?:br|p|div|li|t[dhr]|h\d|title|sec)\b")


@dataclass
class Tally:
    """What was taken out of a text: the `words` and some `examples`, by kind."""

    words: dict[str, int] = field(default_factory=dict)
    examples: dict[str, list[str]] = field(default_factory=dict)

    def add(self, kind: str, text: str) -> None:
        self.words[kind] = self.words.get(kind, 0) + len(text.split())
        shown = self.examples.setdefault(kind, [])
        if len(shown) < EXAMPLES and text[:40] not in shown:
            shown.append(text[:40])


def without_marks(text: str, marks: Iterable[Mark], tally: Tally | None = None) -> str:
    """A pattern sees the ends of a paragraph's lines as spaces."""
    for kind, pattern, signs in marks:
        if not any(sign in text for sign in signs):
            continue
        kept, done = [], 0
        for found in pattern.finditer(text.replace("\n", " ")):
            kept.append(text[done : found.start()] + " " * bool(_BLOCK_TAG.match(found[0])))
            done = found.end()
            if tally and kind == FOOTNOTES:  # shown with its word, so that a mistake can be seen
                tally.add(kind, text[max(0, found.start() - 20) : done].split()[-1])
            elif tally and found[0]:
                tally.add(kind, found[0])
        if kept:
            text = tidy_lines("".join([*kept, text[done:]]))
    return text


@dataclass
class Suspects:
    """What is a mark only if it recurs. This is what one text has of it."""

    heads: list[tuple[str, int]] = field(default_factory=list)  # with their pages
    notes: list[str] = field(default_factory=list)
    reactions: list[str] = field(default_factory=list)  # of one word, within a sentence
    numbers: list[tuple[str, int]] = field(default_factory=list)  # after their words, with no space
    links: list[int] = field(default_factory=list)  # their lengths

    def add(self, text: str) -> None:
        text = text.replace("\n", " ")
        if any(digit in text for digit in "1234567890"):
            self.heads += [(m["head"], int(m["page"])) for m in _RUNNING_HEAD.finditer(text)]
            self.numbers += [(word, int(n)) for n, word in _GLUED_NUMBER.findall(text)]
        if "(" in text or "[" in text:
            self.notes += _NOTE.findall(text)
            self.reactions += _LONE_REACTION.findall(text)
        if any(sign in text for sign in LINKS.signs):
            self.links += map(len, LINKS.pattern.findall(text))


def _counts_up(numbers: list[int], largest_step: int) -> bool:
    steps = [0 < after - before <= largest_step for before, after in pairwise(numbers)]
    return sum(steps) >= max(FEWEST_RECURRENCES - 1, len(steps) / 2)


def _footnotes(glued: list[tuple[str, int]], language: str) -> list[tuple[str, int]]:
    """Keep the numbers that count up after punctuation, or after different words of the lexicon.

    A word that has several numbers is a name, as in "Notch1 and Notch2".
    """
    numbers_of = Counter(word.lower() for word, _ in set(glued))
    possible = [
        (word, number)
        for word, number in glued
        if not word.isalpha() or (numbers_of[word.lower()] == 1 and is_known(word, language))
    ]
    if not _counts_up([number for _, number in possible], 1):
        return []
    in_step = (pair for pair in pairwise(possible) if 0 < pair[1][1] - pair[0][1] <= LARGEST_STEP)
    return list(dict.fromkeys(note for pair in in_step for note in pair))


def _words(note: str) -> tuple[str, ...]:
    return tuple(regex.findall(r"\w+", note.lower()))


def _openings(note: str) -> list[tuple[str, ...]]:
    """A note that recurs, such as "(Oklaski)", also vouches for longer ones that begin with it."""
    return [_words(note)[:size] for size in range(1, LONGEST_NOTE + 1)]


def confirmed_marks(
    suspects: dict[str, Suspects], tallies: dict[str, Tally], size: int, language: str
) -> dict[str, list[tuple[str, str]]]:
    """Give each text the kinds and patterns of its suspects that recur, and add those to its tally.

    `size` is that of the corpus, in characters.
    """
    pages = defaultdict(list)
    for head, page in (pair for found in suspects.values() for pair in found.heads):
        pages[head].append(page)
    heads = {head for head, numbers in pages.items() if _counts_up(numbers, LARGEST_STEP)}
    notes = Counter(_words(note) for found in suspects.values() for note in found.notes)
    has_many_links = sum(sum(found.links) for found in suspects.values()) > MOST_LINKS * size
    confirmed = {}
    for id, found in suspects.items():
        taken = [
            (HEADS, rf"\b\d+ {head}\b\.?|\b{head}\.? \d+\b", f"{page} {head}")
            for head, page in found.heads
            if head in heads
        ]
        taken += [
            (AUDIENCE, rf"{_OUTSIDE_A_SENTENCE}[(\[]{regex.escape(note)}[)\]]", f"({note})")
            for note in found.notes
            if any(notes[opening] >= FEWEST_RECURRENCES for opening in _openings(note))
        ]
        if len(found.reactions) >= FEWEST_RECURRENCES:
            taken += [(AUDIENCE, _LONE_REACTION.pattern, note) for note in found.reactions]
        if footnotes := [f"{word}{n}" for word, n in _footnotes(found.numbers, language)]:
            pattern = rf"\d+{_END_OF_NUMBER}(?<=\b(?:{'|'.join(map(regex.escape, footnotes))}))"
            taken += [(FOOTNOTES, pattern, footnote) for footnote in footnotes]
        if has_many_links:
            taken += [(MARKUP, LINKS.pattern.pattern, "https://…")] * len(found.links)
        for kind, _, example in taken:
            tallies[id].add(kind, example)
        confirmed[id] = sorted({(kind, pattern) for kind, pattern, _ in taken})
    return confirmed
