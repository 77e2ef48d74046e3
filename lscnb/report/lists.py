"""What `discover` found, for a reader: an opening, and the lists of its three kinds of finding."""

import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import resources

import pandas as pd

from lscnb.discovery import wording
from lscnb.discovery.explanation import NEW_CLASS, NEW_COMPANY
from lscnb.discovery.findings import Discovery
from lscnb.discovery.frequency_changes import SPELLING
from lscnb.discovery.verdicts import CHANGED
from lscnb.errors import count, some
from lscnb.report.cards import anchor, caution, certainty
from lscnb.report.markup import AS_TYPED, Html

NOT_PROVEN = "Words that are not proven stand out too, but among so many, chance could give that."
SHOWN = 30  # of a list, before the rest is folded away


@dataclass(frozen=True)
class Finding:
    word: str
    text: str
    about: str = ""  # how much, and how sure


def _of_sense(rows: pd.DataFrame) -> list[Finding]:
    def about(row: pd.Series) -> str:
        sure = f"{row['evidence']} evidence" if row["verdict"] == CHANGED else "not proven"
        doubt = f"; caution: {row['caution']}" if row["caution"] else ""
        return f"{wording.size(row)}; {row['kind']}, {sure}{doubt}"

    return [Finding(str(word), wording.summary(row), about(row)) for word, row in rows.iterrows()]


def _unit(found: Discovery) -> str:
    return found.frequency_changes["counted_by"].iloc[0] if len(found.frequency_changes) else ""


def findings_by_kind(found: Discovery) -> dict[str, list[Finding]]:
    """Each list by its title, in plain text. The terminal and the explorer show these."""
    listed, risen, unit = found.listed, found.frequency_changes.iterrows(), _unit(found)
    word = "Differences" if found.design and found.design.by else "Changes"
    return {
        f"{word} of sense": _of_sense(listed[listed["kind"] != NEW_CLASS]),
        f"{word} of word class": _of_sense(listed[listed["kind"] == NEW_CLASS]),
        f"{word} of frequency": [
            Finding(row["lemma"], wording.frequency_change(row, unit)) for _, row in risen
        ],
        f"{word} of company": [
            Finding(row["lemma"], wording.company_change(row))
            for _, row in found.company_changes.iterrows()
        ],
    }


def ranked_lines(found: Discovery) -> str:
    """For a terminal: the best of each list. Where no vocabulary was scanned, every word."""
    lists = findings_by_kind(found)
    lines: list[str] = []
    if found.left_out.empty:
        others = found.words.drop(found.listed.index).iterrows()
        lists["Other words"] = [Finding(str(word), wording.summary(row)) for word, row in others]
    for title, findings in ((title, own) for title, own in lists.items() if own):
        shown = findings if found.left_out.empty else findings[: SHOWN if not lines else SHOWN // 3]
        lines += ["", title]
        width = max(len(own.word) for own in shown)
        for own in shown:
            lines += [
                f"{own.word:<{width}}  {own.text}",
                *([f"{'':<{width}}    {own.about}"] if own.about else []),
            ]
    lines += ["", NOT_PROVEN] if found.possible else []
    if not found.left_out.empty:
        unread = len(found.words) - len(found.examined)
        unlisted = count(len(found.examined) - len(found.listed), "other word")
        rest = f"{unlisted} were read and are not listed; {unread:,} were too rare to read."
        lines += ["", counted_apart(found), rest]
    return "\n".join(lines[1:]) + "\n"


def _folded(items: list[str]) -> str:
    def ordered(own: list[str], start: int) -> str:
        return f'<ol class="ranked {AS_TYPED}" start="{start}">{"".join(own)}</ol>'

    if not items:
        return "<p>None were found.</p>"
    first, rest = ordered(items[:SHOWN], 1), items[SHOWN:]
    folded = f"<details><summary>{len(rest):,} more</summary>{ordered(rest, SHOWN + 1)}</details>"
    return first + folded if rest else first


def _item(word: str, has_card: bool, text: str) -> str:
    link = f"#{anchor(word)}" if has_card else "#look-up"
    return f'<li><a class="word" href="{link}"><b>{html.escape(word)}</b></a> {text}</li>'


def ranked_list(
    found: Discovery, with_cards: Sequence[str], *, of_class: bool | None = None
) -> Html:
    """The changed and the possible words. `of_class` keeps or drops moves between classes."""
    listed, carded = found.listed, set(with_cards)
    listed = listed if of_class is None else listed[(listed["kind"] == NEW_CLASS) == of_class]
    items = [
        _item(
            str(word),
            word in carded,
            f"{html.escape(wording.summary(row))} {certainty(row)}"
            + (f'<span class="about doubt">{caution(row)}</span>' if row["caution"] else ""),
        )
        for word, row in listed.iterrows()
    ]
    return Html(
        _folded(items) + (f"<p>{NOT_PROVEN}</p>" if (listed["verdict"] != CHANGED).any() else "")
    )


def counted_list(found: Discovery, kind: str) -> Html:
    """The changes of "frequency" or of "company" as HTML."""
    findings = next(own for title, own in findings_by_kind(found).items() if title.endswith(kind))
    if found.left_out.empty:
        return Html("<p>These are looked for only when a whole corpus is scanned.</p>")
    return Html(_folded([_item(own.word, False, html.escape(own.text)) for own in findings]))


def _how_often_wrong() -> str:
    with resources.files(__package__).joinpath("error_rates.csv").open(encoding="utf-8") as file:
        rates = pd.read_csv(file).iloc[0]
    return (
        f"Read these as leads: on benchmarks in other languages, {1 - rates['precision']:.0%} of "
        f"the words that this method called changed with {rates['model']} had not gained or lost "
        "a sense, by people's judgments."
    )


def _quoted(words: Iterable[str]) -> str:
    return ", ".join(f"“{word}”" for word in list(words)[:5])


def counted_apart(found: Discovery) -> str:
    """How many findings there are of each kind. A shift within one sense is no change of sense."""
    kinds, risen = found.words["kind"][found.changed], found.frequency_changes
    of_sense = kinds.index[~kinds.isin([NEW_CLASS, NEW_COMPANY])]
    numbers = {
        "shifted within one sense": (kinds == NEW_COMPANY).sum(),
        "moved between word classes": (kinds == NEW_CLASS).sum(),
        "stand out without being proven": len(found.possible),
    }
    text = f"{count(len(of_sense), 'word')} moved between senses"
    text += (
        f"{', led by' if of_sense[5:].size else ':'} {_quoted(of_sense)}." if len(of_sense) else "."
    )
    if others := [f"{number:,} {what}" for what, number in numbers.items() if number]:
        text += f" Of the others, {', and '.join(others)}."
    if not found.left_out.empty:
        rose_or_fell = count((risen["kind"] != SPELLING).sum(), "word")
        text += (
            f" By counting alone, {rose_or_fell} rose or fell, and "
            f"{len(found.company_changes):,} changed their company."
        )
    return text


def describe_findings(found: Discovery, name: str) -> str:
    """What was studied and what was found, in a few plain sentences."""
    periods, by = list(found.counts), found.design and found.design.by
    size = "" if found.tokens is None else f" ({count(found.tokens.sum(), 'word')})"
    opening = (
        f"This study compares words in {name}{size}, by {by}: {some(periods)}."
        if by
        else f"This study follows words through {name}{size}, in {len(periods)} periods "
        f"from {periods[0]} to {periods[-1]}."
    )
    read = f"A language model read samples of {count((found.words['read'] > 0).sum(), 'word')}."
    return " ".join(
        [opening, read, counted_apart(found), *[_how_often_wrong()] * bool(found.changed)]
    )
