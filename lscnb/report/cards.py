"""What `discover` found, for a reader: an opening, a ranked list, and a card for each word."""

import html
from collections.abc import Iterable, Sequence

import pandas as pd

from lscnb.cache import content_key
from lscnb.corpus.sources import references
from lscnb.discovery import wording
from lscnb.discovery.findings import Discovery
from lscnb.discovery.induction import OTHER
from lscnb.errors import count, some
from lscnb.plots.sense_plots import usages_link
from lscnb.report.markup import AS_TYPED, marked

_FATES = {"gained": "new", "rose": "rising", "fell": "falling", "lost": "gone"}
BY_CHANCE = "These words stand out too, but among so many, chance alone could give such a list."
HOW_SURE = "#how-sure-is-this"


def _anchor(word: str) -> str:
    return f"word-{content_key(word)[:8]}"


def _quoted(words: Iterable[str]) -> list[str]:
    return [f"“{word}”" for word in words]


def describe_findings(found: Discovery, name: str) -> str:
    """What was studied and what was found, in a few plain sentences."""
    periods, scanned = list(found.counts), len(found.words) * found.words["scan"].notna().any()
    size = "" if found.tokens is None else f" ({count(found.tokens.sum(), 'word')})"
    examined = count(len(found.examined), "word")
    sentences = [
        f"This study follows words through {name}{size}, in {len(periods)} periods from "
        f"{periods[0]} to {periods[-1]}.",
        f"A scan of {scanned:,} words gave {examined} for a language model to examine."
        if scanned
        else f"A language model examined {examined}.",
    ]
    if not found.changed:
        return " ".join([*sentences, "None shows clear evidence of a change in meaning."])
    first, number = found.clearest, len(found.changed)
    sentences.append(
        f"{number if number > 1 else 'One'} of them changed: {some(_quoted(found.changed))}."
    )
    sentences.append(f"The word “{first}” went {wording.summary(found.words.loc[first])}.")
    return " ".join(sentences)


def _certainty(row: pd.Series) -> str:
    grade = f'<a class="grade {row["evidence"]}" href="{HOW_SURE}">{row["evidence"]} evidence</a>'
    return f'<span class="about">{row["kind"]} · {grade}</span>'


def _caution(row: pd.Series) -> str:
    return f"Caution: {html.escape(row['caution'])}." if row["caution"] else ""


def ranked_list(found: Discovery, with_cards: Sequence[str]) -> str:
    """The changed words as HTML, and then the possible ones. Each links to its card, if any."""

    def item(word: str) -> str:
        row, name = found.words.loc[word], f"<b>{html.escape(word)}</b>"
        name = f'<a href="#{_anchor(word)}">{name}</a>' if word in with_cards else name
        certainty = _certainty(row) if word in found.changed else ""
        caution = f'<span class="about doubt">{_caution(row)}</span>' if row["caution"] else ""
        return f"<li>{name} {html.escape(wording.summary(row))} {certainty}{caution}</li>"

    changed, possible = (
        f'<ol class="ranked {AS_TYPED}">{"".join(map(item, words))}</ol>'
        for words in (found.changed, found.possible)
    )
    return f"{changed}<p>{BY_CHANCE}</p>{possible}" if found.possible else changed


def ranked_lines(found: Discovery) -> str:
    """The same for a terminal. Where no vocabulary was scanned, it has every word."""
    words = found.examined
    shown = words.loc[found.changed + found.possible] if len(words) < len(found.words) else words
    width, lines = max(map(len, shown.index), default=0), []
    for word, row in shown.iterrows():
        lines += ["", BY_CHANCE] if [word] == found.possible[:1] else []
        lines.append(f"{word:<{width}}  {wording.summary(row)}")
        if word in found.changed:
            caution = f"; caution: {row['caution']}" if row["caution"] else ""
            lines.append(f"{'':<{width}}    {row['kind']}, {row['evidence']} evidence{caution}")
    if others := len(found.words) - len(shown):
        lines.append(f"No change was found in {count(others, 'other word')}.")
    return "\n".join(lines) + "\n"


def _senses(found: Discovery, word: str, number: int) -> str:
    quotations, parts = found.quotations(word, number), []
    senses, sources = found.senses_of(word), references(quotations)
    for _, sense in senses[senses["sense"] != OTHER].iterrows():
        link = html.escape(usages_link(word=word, sense=sense["name"]))
        title = f'<a href="{link}"><b>{html.escape(sense["name"])}</b></a>'
        fate = f" ({_FATES[sense['fate']]})" if sense["fate"] else ""
        lists = {"Used like": sense["used_like"], "Found near": sense["company"]}
        about = html.escape(" ".join(f"{name}: {words}." for name, words in lists.items() if words))
        parts.append(f'<p class="sense">{title}{fate} <span class="about">{about}</span></p>')
        for row, usage in quotations[quotations["sense"] == sense["sense"]].iterrows():
            sentence = marked(usage["context"], usage["start"], usage["end"])
            source = f"<cite>{html.escape(sources[row])}</cite>"
            parts.append(f'<blockquote class="sentence">{sentence} {source}</blockquote>')
    return "".join(parts)


def word_card(found: Discovery, word: str, picture: str) -> str:
    """A word's verdict, `picture`, senses and quotations as HTML. The statistics come last."""
    row = found.words.loc[word]
    summary = wording.summary(row)
    verdict, details = f"{html.escape(summary[0].upper() + summary[1:])}.", []
    if word in found.changed:
        verdict += f" {_certainty(row)}"
        verdict += f'</p><p class="caution">{_caution(row)}' if row["caution"] else ""
        details += [f"In the sample, {row['how']}."] if row["how"] else []
    occurrences = count(row["occurrences"], "occurrence")
    details.append(f"From {row['sampled']:,} of {occurrences} ({row['forms']}).")
    if pd.notna(row["q"]):
        q = "below 0.001" if row["q"] < 0.001 else f"{row['q']:.2g}"
        details.append(f"Shift {row['shift']:.3f}, novelty {row['novelty']:.3f}, q {q}.")
    return (
        f'<article class="card {AS_TYPED}" id="{_anchor(word)}"><h4>{html.escape(word)}</h4>'
        f'<p class="verdict">{verdict}</p>{picture}{_senses(found, word, 2 if picture else 1)}'
        f'<p class="note"><small>{html.escape(" ".join(details))} '
        f'<a href="{html.escape(usages_link(word=word))}">Read the usages.</a></small></p>'
        "</article>"
    )
