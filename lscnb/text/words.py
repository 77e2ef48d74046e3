"""Where the words and sentences of running text begin and end, by Unicode's rules (ICU)."""

import functools
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, pairwise

import regex
from icu4py.breakers import SentenceBreaker, WordBreaker

from lscnb.text.spelling import can_be_written, lower, simplified

UNSPACED_SCRIPTS = (
    r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"
)
UNSPACED = regex.compile(f"[{UNSPACED_SCRIPTS}]+")
LONGEST_SEGMENT = 3.5  # characters, on average, in a text whose author put spaces between words
LONGEST_REMEMBERED = 20  # characters between two spaces, on average

_ADDRESS = re.compile(
    r"(?:\b[a-z]+://|www\.|(?<![\w.])[\w.]+@(?=\w+\.\w))[^\s()\[\]<>\"“”«»—–…]*\w"
)
_HAN, _KANA = regex.compile(r"\p{Han}+"), regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_PUNCTUATION = ".,;:!?\"'()[]-—“”‘’"
_SEGMENT = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_SPACE_IN_UNSPACED = regex.compile(f"[{UNSPACED_SCRIPTS}] [{UNSPACED_SCRIPTS}]")
# ICU keeps these whole: l'état, car's, _stressed_, and end.Start with its space missing.
_JOINT = regex.compile(
    r"(?<=^(?i:[cdjlmnst]|qu|(?:lors|puis|jus|quoi)qu|(?:pres|quel)qu|\w{1,3}ll|(?:ness)?un|quest"
    r"|gl|[cv]ent|trent|\w*[^c]ant|mezz|anch|tutt|buon|com|cos|dov|senz|grand|quand)['’])"
    r"(?=(?i:[aeiouyhœà-û]))"
    # Any longer word that Italian elides: nient'altro, pover'uomo, quand'è.
    r"|(?<=^\p{L}{3,}[cdlmnrstvz]['’])(?=[aeiou]\p{L}{2}|è)"
    r"|(?=['’][sS]$)|_+|(?<=\p{Ll}{2})[.:](?=\p{Lu})"
)
_ABBREVIATION = regex.compile(
    r"(?:\b(?:Mrs?|Ms|Messrs|Mme|Mlle|Dr|St|Prof|Rev|Hon|Gen|Col|Capt|Lieut|Gov|Sen|Jr|Sra?|No"
    r"|Hr|Fr|Co|vs|viz|cf|vol|bzw)|(?<![\p{L}\p{M}'’])(?!I\b)\p{L})$"
)
# The word2vec experiments keep to the list above, so that their stored results stay as they are.
_TITLES = """
    [B-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{1,3} MRS? DR ST MM Maj Adm Pres Ste Sig Rep Amb Supt Insp
    Revd Brig Asst Mmes Mlles Abg Geh Frhr Excm[oa] Ilm[oa] Exm[oa] Srta Sres Dña Dra Lic Dott Avv
    Ing Mevr Mej Frk
    sog sogen vgl ggf evtl inkl einschl exkl bspw insbes geb gest verw hl kgl königl kaiserl ehem
    ca ev kath Uds? Vds? t\\.ex f\\.eks p\\.ex p\\.ej
    resp betr gem lt zit mrs? drs? prof dhr mevr mej jhr ds ir mgr hr frk sig dott avv sr sra rt
    ул им тов проф св гр кн акад ген
"""
_TITLE = regex.compile(
    rf"(?<![\w'’])(?:{'|'.join(_TITLES.split())})\.$"
    # Alone, these are words: "she" in Swedish, and a preposition.
    r"|\b(?:(?i:my|the|right|rt\.?|an|no|that|other|his|her|our|many|of|to|and|all) hon"
    r"|[Ll]['’]on|[Ii]l sen)\.$"
)
_ADDRESSED = regex.compile(r"(?<=\bhon\.) (?:Friend|Member|Gentlem[ae]n|Lad(?:y|ies))")
# German writes an ordinal with a full stop, as in "im 19. Jahrhundert" and "3. Mai".
_BEFORE_ORDINAL = regex.compile(r"\b(?i:[aiv]o?m|zu[mr]|beim|ins|d(?:e[mnrs]|ie|as)) \d{1,3}$")
_AFTER_ORDINAL = regex.compile(
    r"(?<=\b\d\d?\.)\s+(?:Jahr(?:hundert|tausend)|Jh\b|(?:Januar|Februar|März|Mai|Juni|Juli"
    r"|Oktober|Dezember)\b|(?:April|August|September|November) \d{4})"
)
_GAP_MARKS = str.maketrans({"_": None, "’": "'", "‘": "'", "‐": "-", "‑": "-"})
_GOES_ON = regex.compile(r"""\s*["'‘“„«(\[—-]*\s?\p{Ll}|[,;]|\s*\d""")


def _in_one_script(run: regex.Match[str]) -> str:
    is_japanese = can_be_written(run[0], "shift_jis") and not can_be_written(run[0], "cp950")
    new = simplified(run[0])
    return run[0] if is_japanese or len(new) != len(run[0]) else new


def _segments(chunk: str) -> Iterable[str]:
    """Chinese is cut as if it were in simplified script, so that a word is the same in both."""
    if chunk.isascii() or not _HAN.search(chunk) or _KANA.search(chunk):
        return WordBreaker(chunk, "und")
    sizes = map(len, WordBreaker(_HAN.sub(_in_one_script, chunk), "und"))
    return (chunk[start:end] for start, end in pairwise(accumulate(sizes, initial=0)))


def _words_in(chunk: str) -> tuple[str, ...]:
    """The words of a text without spaces. An address is one word."""
    if (word := chunk.strip(_PUNCTUATION)).isascii() and word.isalpha():  # as most are
        return (word,)
    if not UNSPACED.search(chunk) and (address := _ADDRESS.search(chunk)):
        before, after = chunk[: address.start()], chunk[address.end() :]
        return *_words_in(before), address[0], *_words_in(after)
    parts = (part for piece in _segments(chunk) for part in _JOINT.split(piece))
    return tuple(part for part in parts if any(map(str.isalnum, part)))


_remembered_words_in = functools.lru_cache(maxsize=1 << 18)(_words_in)


def _is_segmented(text: str) -> bool:
    if text.isascii() or not _SPACE_IN_UNSPACED.search(text):
        return False
    runs = UNSPACED.findall(text)
    return sum(map(len, runs)) <= LONGEST_SEGMENT * len(runs)


def written_words(text: str) -> list[str]:
    if _is_segmented(text):
        return _SEGMENT.findall(text)
    chunks = text.split()
    is_spaced = len(text) <= LONGEST_REMEMBERED * len(chunks)
    return list(chain.from_iterable(map(_remembered_words_in if is_spaced else _words_in, chunks)))


def word_spans(text: str) -> list[tuple[int, int]]:
    """Where the `written_words` stand. ICU's own offsets count UTF-16 units, so are not used."""
    spans, end = [], 0
    for word in written_words(text):
        start = text.find(word, end)
        end = start + len(word)
        spans.append((start, end))
    return spans


def tokenise(text: str, language: str | None = None) -> list[str]:
    """The lower-cased words of a text."""
    return written_words(lower(text, language))


def is_abbreviated(text: str, end: int) -> bool:
    """Whether the text before this place ends in the full stop of an abbreviation or ordinal."""
    before = text[max(0, end - 11) : end - 1]
    return text[end - 1] == "." and bool(
        _ABBREVIATION.search(before[-8:])
        or _BEFORE_ORDINAL.search(before)
        or _AFTER_ORDINAL.match(text, end)
    )


def _goes_on(text: str, end: int) -> bool:
    ends_in_title = text[end - 1] == "." and (
        _TITLE.search(text[max(0, end - 12) : end]) or _ADDRESSED.match(text, end)
    )
    return bool(ends_in_title or is_abbreviated(text, end) or _GOES_ON.match(text, end))


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """ICU's sentences, less its breaks after an abbreviation, or before a digit or lower case."""
    start = 0
    for following in accumulate(map(len, SentenceBreaker(text.replace("\n", " "), "und"))):
        end = following
        while end > start and text[end - 1].isspace():
            end -= 1
        is_last = following == len(text)
        if end > start and (is_last or not _goes_on(text, end)):
            yield start, end
            start = following


def sentences(text: str) -> Iterator[str]:
    return (text[start:end] for start, end in sentence_spans(text))


@functools.lru_cache(maxsize=1 << 12)
def plain_gap(gap: str) -> str:
    """Simplify what stands between two words: no marks of italics, and one kind of apostrophe."""
    return gap if gap == " " else re.sub(r"\s+", " ", gap.translate(_GAP_MARKS))


def joined_word(head: str, tail: str) -> str | None:
    """Join the parts of "to-day". To re-cover is not to recover, so that gives None."""
    is_other_word = head.lower() == "re" and not tail.startswith("e")
    return head + tail.lower() if (head + tail).isalpha() and not is_other_word else None
