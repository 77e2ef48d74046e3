"""What a message repeats of another: the quoted part of a reply, and a retweet."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain, pairwise

import regex

from lscnb.corpus.marks import Tally
from lscnb.files.paragraphs import is_finished

QUOTED, RETWEETS = "quoted replies", "retweets"
COMPARED = 60  # letters of a tweet, since a retweet may be cut short

# Not ">So<, he said", nor "> 5 mg".
_QUOTE = regex.compile(r">(?![^<>]*\S<(?!\w)|[ =]?\d[\d.,]* ?(?:%|\p{L}{1,2}\b))")
_ATTRIBUTION = regex.compile(
    r"(?:\b(?:wrote|writes|schrieb|écrit|escribió|scritto|schreef|skrev|escreveu|(?:на)?писал"
    r"|пишет)\b|写道).{0,100}[:：]$"
)
_EARLIER_MESSAGE = regex.compile(
    r"(?i)-{2,} ?(?:original message|forwarded message|ursprüngliche nachricht|message d'origine"
    r"|mensaje original|messaggio originale|oorspronkelijk bericht|исходное сообщение) ?-{2,}"
)
_SENDER = regex.compile(r"(?:From:?|Von:|De ?:|Da:|Van:|От:) ")
_RETWEET = regex.compile(r"(?<!\S)RT @\w+:?\s+")
_NOT_COMPARED = regex.compile(r"https?://\S*|\W")


def without_replies(paragraphs: Iterable[str], tally: Tally) -> Iterator[str]:
    """Leave out one text's lines after ">", and a message that is appended to another."""
    has_quoted = is_appended = False
    before = ""
    for text, following in pairwise(chain(paragraphs, [""])):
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
            is_other_sign = (line.startswith(">>") and not has_quoted) or (
                number
                and kept[-1:] == [before]
                and not is_finished(before)
                and next_line[:1] != ">"
            )
            is_quote = (_QUOTE.match(line) and not is_other_sign) or (
                next_line.startswith(">") and _ATTRIBUTION.search(line)
            )
            has_quoted = has_quoted or bool(is_quote)
            if is_quote or is_appended:
                tally.add(QUOTED, line)
            else:
                kept.append(line)
            before = line
        if kept:
            yield "\n".join(kept)


def tweet_key(text: str) -> str:
    return _NOT_COMPARED.sub("", text[: 10 * COMPARED]).lower()[:COMPARED]


def split_retweet(text: str) -> list[str]:
    """Give a paragraph's own words, and then any that it retweets."""
    own, *retweeted = _RETWEET.split(text) if "RT @" in text and type(text) is str else [text]
    return [own.strip(), " ".join(retweeted).strip()] if retweeted else [text]


def without_retweets(paragraphs: Iterable[str], first: Collection[str]) -> Iterator[str]:
    """Keep a retweet only once, and only if its key is among those that are `first` here."""
    unseen = set(first)
    for text in paragraphs:
        own, *retweeted = split_retweet(text)
        yield own
        for tweet in retweeted:
            if tweet_key(tweet) in unseen:
                unseen.remove(tweet_key(tweet))
                yield tweet
