"""A card for each word of a discovery: its verdict, its charts, its senses and their quotations."""

import html
import json
from collections.abc import Sequence

import pandas as pd
from IPython.display import HTML

from lscnb.cache import content_key
from lscnb.corpus.sources import references
from lscnb.discovery import wording
from lscnb.discovery.explanation import NEW_COMPANY
from lscnb.discovery.findings import Discovery
from lscnb.discovery.induction import OTHER
from lscnb.discovery.verdicts import CHANGED
from lscnb.errors import count
from lscnb.report.charts import bars, line_chart, sense_lines, usages_link
from lscnb.report.markup import AS_TYPED, marked

_FATES = {"gained": "new", "rose": "rising", "fell": "falling", "lost": "gone"}
HOW_SURE = "#how-sure-is-this"
QUOTED = 110  # characters on either side of a word that only has a short entry


def anchor(word: str) -> str:
    return f"word-{content_key(word)[:8]}"


def certainty(row: pd.Series) -> str:
    """How much changed, of what kind, and how sure that is."""
    sure = row["evidence"] if row["verdict"] == CHANGED else ""
    grade = f"{sure} evidence" if sure else "not proven"
    return (
        f'<span class="about"><b>{html.escape(wording.size(row))}</b> · {row["kind"]} · '
        f'<a class="grade {sure}" href="{HOW_SURE}">{grade}</a></span>'
    )


def caution(row: pd.Series) -> str:
    return (
        f"Caution: {html.escape(row['caution'])}."
        if pd.notna(row["caution"]) and row["caution"]
        else ""
    )


def blockquotes(usages: pd.DataFrame) -> pd.Series:
    spans = usages[["context", "start", "end"]].to_numpy()
    quotes = (
        f'<blockquote class="sentence">{marked(*span)} '
        f"<cite>{html.escape(source)}</cite></blockquote>"
        for span, source in zip(spans, references(usages), strict=True)
    )
    return pd.Series(list(quotes), usages.index, dtype=str)


def quoted(*tables: pd.DataFrame) -> HTML:
    """Usages as quotations with their sources, for a notebook's cell to end in."""
    return HTML(f'<div class="{AS_TYPED}">{"".join(blockquotes(pd.concat(tables)))}</div>')


def _senses(found: Discovery, word: str, number: int) -> str:
    quotations, parts = found.quotations(word, number), []
    quotes = blockquotes(quotations)
    senses = found.senses[found.senses["lemma"] == word].drop_duplicates("sense")
    for sense in senses[senses["sense"] != OTHER].itertuples():
        link = html.escape(usages_link(word=word, sense=sense.name))
        title = f'<a href="{link}"><b>{html.escape(sense.name)}</b></a>'
        notes = ", ".join(filter(None, [sense.word_class, _FATES.get(sense.fate)]))
        lists = {"Used like": sense.used_like, "Found near": sense.company}
        about = " ".join(f"{name}: {words}." for name, words in lists.items() if words)
        parts.append(
            f'<p class="sense">{title} {notes} <span class="about">{html.escape(about)}</span></p>'
        )
        parts += quotes[quotations["sense"] == sense.sense].tolist()
    return "".join(parts)


def _ends(found: Discovery, word: str) -> str:
    """A change within one sense needs its own quotations, as those of the senses do not show it."""
    row = found.words.loc[word]
    if row["kind"] != NEW_COMPANY:
        return ""
    quotes = blockquotes(found.examples[found.examples["lemma"] == word])
    return "".join(
        f'<p class="sense">In {html.escape(period)}</p>{quote}'
        for period, quote in zip(row[["from_period", "to_period"]], quotes, strict=True)
    )


def _charts(found: Discovery, word: str) -> str:
    lines = sense_lines(found.senses[found.senses["lemma"] == word], word)
    is_in_time = not (found.design and found.design.by)
    shares = line_chart(lines, list(found.counts), "share of usages", joined=is_in_time)
    return f'<div class="charts">{shares}{bars(found.frequency(word))}</div>'


def _numbers(row: pd.Series) -> str:
    text = (
        f"{row['read']:,} of {count(row['occurrences'], 'occurrence')} were read ({row['forms']})."
    )
    if pd.notna(row["shift"]):
        text += f" Shift {row['shift']:.3f} ± {row['error']:.3f}"
        text += f", q {wording.small(row['q'])}." if pd.notna(row["q"]) else "."
    return text


def _sentence(text: str) -> str:
    return f"{html.escape(text[0].upper() + text[1:])}."


def word_card(found: Discovery, word: str, picture: str = "", *, is_folded: bool = False) -> str:
    """A word's verdict, chart, senses and quotations as HTML. The statistics come last.

    A `picture` takes the chart's place. A card that `is_folded` shows only when it is asked for.
    """
    row = found.words.loc[word]
    verdict, details = _sentence(wording.summary(row)), _numbers(row)
    if pd.notna(row["from"]):
        verdict += f" {certainty(row)}" + (
            f'</p><p class="caution">{caution(row)}' if caution(row) else ""
        )
        details = f"In the sample, {row['how']}. {details}" if row["how"] else details
    return (
        f'<article class="card {AS_TYPED}{" folded" * is_folded}" id="{anchor(word)}">'
        f'<h4>{html.escape(word)}</h4><p class="verdict">{verdict}</p>'
        f"{picture or _charts(found, word)}{_ends(found, word)}"
        f"{_senses(found, word, 1 if is_folded else 2)}"
        f'<p class="note"><small>{html.escape(details)} '
        f'<a href="{html.escape(usages_link(word=word))}">Read the usages.</a>'
        "</small></p></article>"
    )


def _shortened(usages: pd.DataFrame) -> pd.DataFrame:
    def cut(text: str, start: int, end: int) -> tuple[str, int, int]:
        left = (
            text[:start]
            if start <= QUOTED
            else "… " + text[start - QUOTED : start].split(" ", 1)[-1]
        )
        right = (
            text[end:]
            if len(text) - end <= QUOTED
            else text[end : end + QUOTED].rsplit(" ", 1)[0] + " …"
        )
        return left + text[start:end] + right, len(left), len(left) + end - start

    columns = ["context", "start", "end"]
    spans = pd.DataFrame([cut(*span) for span in usages[columns].to_numpy()], usages.index, columns)
    return usages.assign(**spans)


def _as_data(value: object, kind: str) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" class="{kind}">{text}</script>'


def word_finder(found: Discovery, with_cards: Sequence[str]) -> str:
    """A box in which any word of the texts can be looked up, with what the page's script needs."""
    words, read = found.words.drop(with_cards), found.examined.index.difference(with_cards)
    entries = {word: {"card": anchor(word)} for word in with_cards}
    for word, row in words.loc[read].iterrows():
        text = f"{wording.summary(row)}. {_numbers(row)}"
        entries[word] = {"text": text[0].upper() + text[1:], "bars": bars(found.frequency(word))}
    unread = words.drop(read)
    reasons = {
        f"Not read: {reason}.": own["occurrences"].to_dict()
        for reason, own in unread.groupby("reason")
    } | {
        f"Left out: {reason}.": dict.fromkeys(own.index, 0)
        for reason, own in found.left_out.groupby(found.left_out)
    }
    lemma_of = {
        form: word
        for word, listed in found.words["forms"].items()
        for form in (entry.rpartition(" ")[0] for entry in listed.split(", "))
        if form not in found.words.index
    }
    examples = _shortened(found.examples[found.examples["lemma"].isin(read)])
    quotations = [
        [*own, source]
        for own, source in zip(
            examples[["lemma", "context", "start", "end"]].to_numpy().tolist(),
            references(examples),
            strict=True,
        )
    ]
    return (
        f'<div class="finder {AS_TYPED}">'
        f"{_as_data({'entries': entries, 'reasons': reasons, 'lemmas': lemma_of}, 'words')}"
        f"{_as_data(quotations, 'sentence')}</div>"
    )
