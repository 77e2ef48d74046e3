"""What a message repeats of another: the quoted part of a reply, and a retweet."""

from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

import regex

from lscnb.corpus.marks import Tally
from lscnb.files.paragraphs import is_finished

QUOTED, RETWEETS = "quoted replies", "retweets"
SHORTEST_PART = 20  # characters; tweets may share a shorter opening by chance
LONGEST_TWEET = 100  # words

# Not ">So<, he said", "> 5 mg", or a mailbox's escaped ">From".
_QUOTE = regex.compile(r">(?!From |[^<>]*\S<(?!\w)|[ =]?\d[\d.,]* ?(?:%|\p{L}{1,2}\b))")
_ATTRIBUTION = regex.compile(
    r"(?:\b(?:wrote|writes|schrieb|écrit|escribió|scritto|schreef|skrev|escreveu|(?:на)?писал"
    r"|пишет)\b|写道).{0,100}[:：]$"
)
_EARLIER_MESSAGE = regex.compile(
    r"(?i)-{2,} ?(?:original message|forwarded message|ursprüngliche nachricht|message d'origine"
    r"|mensaje original|messaggio originale|oorspronkelijk bericht|исходное сообщение) ?-{2,}"
)
_SENDER = regex.compile(r"(?:From:?|Von:|De ?:|Da:|Van:|От:) ")
_MAIL_HEADER = regex.compile(rf"{_SENDER.pattern}.{{0,80}}\w@\w|Subject: ")
_RETWEET = regex.compile(r"(?<!\S)RT @\w+:?\s+")
_WORD = regex.compile(r"(?:https?://\S*|ht\S*…)(*SKIP)(*FAIL)|[@#]?\w+")  # and no link


def without_replies(paragraphs: Iterable[str], tally: Tally) -> Iterator[str]:
    """Leave out a reply's lines after ">", and a message that is appended to another."""
    is_reply = is_appended = False
    before = ""
    for text, following in pairwise(chain(paragraphs, [""])):
        is_reply = is_reply or bool(_MAIL_HEADER.match(text))
        may_quote = is_appended or ">" in text or "--" in text or following.startswith(">")
        if not may_quote or type(text) is not str:
            yield text
            continue
        kept: list[str] = []
        lines = text.split("\n")
        for number, (line, next_line) in enumerate(pairwise([*lines, following])):
            if _EARLIER_MESSAGE.match(line) or _EARLIER_MESSAGE.match(before):
                is_appended = True
            elif _SENDER.match(line):  # the next message of a mailbox
                is_appended = False
            # Captions mark a new speaker by ">>", and OCR leaves a stray ">" within a sentence.
            is_other_sign = (line.startswith(">>") and not is_reply) or (
                number
                and kept[-1:] == [before]
                and not is_finished(before)
                and next_line[:1] != ">"
            )
            # One ">" by itself may be a speck, so it takes a second sign of a reply.
            quotes_next = _QUOTE.match(next_line)
            is_quote = (_QUOTE.match(line) and not is_other_sign and (is_reply or quotes_next)) or (
                quotes_next and _ATTRIBUTION.search(line)
            )
            is_reply = is_reply or bool(is_quote)
            if is_quote or is_appended:
                tally.add(QUOTED, line)
            else:
                kept.append(line)
            before = line
        if kept:
            yield "\n".join(kept)


def tweet_key(text: str) -> str:
    return " ".join(_WORD.findall(text)).lower()


def split_retweet(text: str) -> list[str]:
    """Give a paragraph's own words, and then any that it retweets."""
    own, *retweeted = _RETWEET.split(text) if "RT @" in text and type(text) is str else [text]
    return [own.strip(), " ".join(retweeted).strip()] if retweeted else [text]


def repeated_words(retweets: Iterable[str], paragraphs: Iterable[str]) -> Iterator[int]:
    """For each retweet's key, say how many of its first words repeat a tweet or an earlier retweet.

    A retweet may be cut short, or go on with a comment.
    """
    known = {tweet_key(split_retweet(text)[0]) for text in paragraphs}
    ordered = sorted(known)
    for key in retweets:
        words, place = key.split(), bisect_left(ordered, key)
        is_cut = len(key) >= SHORTEST_PART and "".join(ordered[place : place + 1]).startswith(key)
        if is_cut or key in known:
            yield len(words)
            continue
        parts = (" ".join(words[:size]) for size in range(min(len(words), LONGEST_TWEET), 0, -1))
        original = next((p for p in parts if len(p) >= SHORTEST_PART and p in known), "")
        yield len(original.split())
        if not original:
            known.add(key)
            insort(ordered, key)


def without_retweets(paragraphs: Iterable[str], repeated: Iterable[int]) -> Iterator[str]:
    """Leave out the first words of each retweet, as many as `repeated` says."""
    sizes = iter(repeated)
    for text in paragraphs:
        own, *retweeted = split_retweet(text)
        yield own
        for tweet in retweeted:
            size = next(sizes, 0)
            if rest := list(_WORD.finditer(tweet))[size:]:
                yield tweet[rest[0].start() :] if size else tweet
