"""What `discover` found, for a reader: an opening, a ranked list, and a card for each word."""

import html
from collections.abc import Iterable, Sequence

import pandas as pd

from lscnb.cache import content_key
from lscnb.discovery.findings import Discovery
from lscnb.discovery.induction import OTHER
from lscnb.discovery.verdicts import CHANGED, NO_EVIDENCE
from lscnb.errors import count, some
from lscnb.report.article import references
from lscnb.report.markup import AS_TYPED, marked

_GREW, _SHRANK = ("gained", "rose"), ("lost", "fell")
_FATES = {"gained": "new", "rose": "rising", "fell": "falling", "lost": "gone"}


def _anchor(word: str) -> str:
    return f"word-{content_key(word)[:8]}"


def _quoted(words: Iterable[str]) -> list[str]:
    return [f"“{word}”" for word in words]


def _sense_name(sense: str) -> str:
    return f"Sense {sense}" if sense.isdigit() else sense


def _trend(found: Discovery, word: str) -> str:
    """Which company the word moved toward, and which it left."""
    senses, parts = found.senses_of(word), []
    for direction, fates in (("toward", _GREW), ("away from", _SHRANK)):
        own = senses[senses["fate"].isin(fates) & (senses["company"] != "")]
        if len(own):
            near = _quoted(own["company"].iloc[0].split(", ")[:3])
            parts.append(f"{direction} uses near {', '.join(near)}")
    return ", and ".join(parts)


def describe_findings(found: Discovery, name: str) -> str:
    """What was studied and what was found, in a few plain sentences.

    Examples
    --------
    >>> found = lscnb.discover(corpus, periods=60, words=["bank", "stock"], model=encoder)
    >>> "One of them changed: “bank”." in describe_findings(found, "the letters")
    True
    """
    periods, scanned = list(found.counts), found.words["scan"].count()
    size = "" if found.tokens is None else f" ({count(found.tokens.sum(), 'word')})"
    examined = count(len(found.examined), "word")
    sentences = [
        f"This study follows words through {name}{size}, in {len(periods)} periods from "
        f"{periods[0]} to {periods[-1]}.",
        f"A language model scanned {scanned:,} words, and looked closely at {examined}."
        if scanned
        else f"A language model examined {examined}.",
    ]
    if not found.changed:
        return " ".join([*sentences, "None shows clear evidence of a change in meaning."])
    first, number = found.clearest, len(found.changed)
    sentences.append(
        f"{number if number > 1 else 'One'} of them changed: {some(_quoted(found.changed))}."
    )
    if trend := _trend(found, first):
        sentences.append(f"The word “{first}” moved {trend}.")
    return " ".join(sentences)


def ranked_list(found: Discovery, with_cards: Sequence[str]) -> str:
    """The changed words as HTML, each with a link to its card if it has one.

    Examples
    --------
    >>> found = lscnb.discover(corpus, periods=60, words=["bank", "stock"], model=encoder)
    >>> ranked_list(found, ["bank"]).count("<li>")
    1
    """
    items = []
    for word in found.changed:
        name = f"<b>{html.escape(word)}</b>"
        name = f'<a href="#{_anchor(word)}">{name}</a>' if word in with_cards else name
        about = html.escape(
            f"changed by {found.words['when'][word]}: {_trend(found, word)}".rstrip(": ")
        )
        items.append(f"<li>{name} {about}</li>")
    return f'<ol class="ranked {AS_TYPED}">{"".join(items)}</ol>'


def _verdict(row: pd.Series) -> str:
    if row["verdict"] == CHANGED:
        return f"Changed, most sharply at the start of {row['when']}: {row['how']}."
    if row["verdict"] == NO_EVIDENCE:
        return "No clear evidence of change. A rare new sense could have been missed."
    return "Too few usages or documents to tell whether it changed."


def _senses(found: Discovery, word: str) -> str:
    quotations, parts = found.quotations(word), []
    senses, sources = found.senses_of(word), references(quotations)
    for _, sense in senses[senses["sense"] != OTHER].iterrows():
        fate = f" ({_FATES[sense['fate']]})" if sense["fate"] else ""
        company = f"Near: {sense['company']}" if sense["company"] else ""
        title = html.escape(_sense_name(sense["sense"]) + fate)
        parts.append(f"<p><b>{title}.</b> {html.escape(company)}</p>")
        for row, usage in quotations[quotations["sense"] == sense["sense"]].iterrows():
            sentence = marked(usage["context"], usage["start"], usage["end"])
            source = f"<cite>{html.escape(sources[row])}</cite>"
            parts.append(f'<blockquote class="sentence">{sentence} {source}</blockquote>')
    return "".join(parts)


def word_card(found: Discovery, word: str, picture: str) -> str:
    """A word's verdict, `picture`, senses and quotations as HTML. The statistics come last.

    Examples
    --------
    >>> found = lscnb.discover(corpus, periods=60, words=["bank"], model=encoder)
    >>> "<mark>bank</mark>" in word_card(found, "bank", "")
    True
    """
    row = found.words.loc[word]
    is_changed = row["verdict"] == CHANGED
    caution = f"Caution: {row['caution']}." if is_changed and row["caution"] else ""
    details = (
        f"From {row['sampled']:,} of {count(row['occurrences'], 'occurrence')} ({row['forms']})."
    )
    if pd.notna(row["q"]):
        details += f" Shift {row['shift']:.3f}, q {row['q']:.2g}."
    if is_changed and found.counts.shape[1] > 2:
        details += f" {row['agreement']:.0%} of resamples of the documents agree on the date."
    return (
        f'<article class="card {AS_TYPED}" id="{_anchor(word)}"><h4>{html.escape(word)}</h4>'
        f'<p class="verdict">{html.escape(_verdict(row))}</p>'
        + (f'<p class="caution">{html.escape(caution)}</p>' if caution else "")
        + f"{picture}{_senses(found, word)}"
        f'<p class="note"><small>{html.escape(details)}</small></p></article>'
    )
