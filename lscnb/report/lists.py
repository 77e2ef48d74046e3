"""What `discover` found, as lists in plain text, for the terminal, the report and the explorer."""

from dataclasses import dataclass

import pandas as pd

from lscnb.discovery.findings import Discovery
from lscnb.discovery.frequency_changes import SPELLING
from lscnb.discovery.word_table import standing
from lscnb.errors import count, some
from lscnb.report.glossary import in_words
from lscnb.senses import summaries
from lscnb.senses.verdict import CHANGED, LISTED, NOT_PROVEN, WORD_CLASS

SHOWN = 30  # of a list, before the rest is folded away
_ABOUT = {
    CHANGED: "A sense came, went, or clearly grew or shrank. The largest changes come first.",
    NOT_PROVEN: "Their senses moved as far. But too few authors use them for a test or, among so "
    "many words, chance could give that.",
    WORD_CLASS: "A word moved to another class, or two different words are spelt alike.",
    "frequency": "These are found by counting how many authors use each word.",
    "company": "For each word, this is the neighbour whose share of its usages moved most.",
    "other": "No change was found in these.",
}


@dataclass(frozen=True)
class Finding:
    word: str
    text: str
    about: str = ""  # what was compared, and how sure it is
    moves: tuple[tuple[str, str], ...] = ()  # senses, each with its shares
    neighbour: str = ""  # the word whose company it gained or lost


@dataclass(frozen=True)
class FindingList:
    kind: str
    title: str
    about: str
    findings: list[Finding]


def word_finding(found: Discovery, word: str) -> Finding:
    row = found.words.loc[word]
    about = "; ".join(filter(None, [summaries.details(row), standing(found.words, word)]))
    return Finding(word, summaries.headline(row), about, tuple(summaries.moves(row)))


def _shares(row: pd.Series, of_what: str) -> str:
    return f"{row['before']:.0%} {of_what} in {row['from']}, {row['after']:.0%} in {row['to']}"


def _frequency_change(row: pd.Series) -> str:
    if row["kind"] == SPELLING:
        return f"only its spelling changed: it is also written “{row['also_written']}”"
    return f"{row['kind']}: used by " + _shares(row, f"of {row['counted_by']}s")


def finding_lists(found: Discovery) -> list[FindingList]:
    findings: dict[str, list[Finding]] = {kind: [] for kind in _ABOUT}
    possible = set(found.possible)
    for word, verdict in (found.listed if found.is_scan else found.words)["verdict"].items():
        kind = NOT_PROVEN if word in possible else verdict if verdict in LISTED else "other"
        findings[kind].append(word_finding(found, str(word)))
    for _, row in found.frequency_changes.iterrows():
        findings["frequency"].append(Finding(row["lemma"], _frequency_change(row)))
    for _, row in found.company_changes.iterrows():
        text = f"“{row['phrase']}”: {_shares(row, 'of its usages')}"
        first, *_, last = row["phrase"].split(" ")
        neighbour = last if first == row["lemma"] else first
        findings["company"].append(Finding(row["lemma"], text, neighbour=neighbour))
    changes = "Differences" if found.texts.settings.by else "Changes"
    titles = {kind: f"{changes} of {kind}" for kind in _ABOUT} | {
        CHANGED: f"{changes} of sense",
        NOT_PROVEN: f"Possible {changes.lower()}",
        "other": "Other words",
    }
    return [FindingList(kind, titles[kind], _ABOUT[kind], findings[kind]) for kind in _ABOUT]


def counted_apart(found: Discovery) -> str:
    """Say how many findings there are of each kind."""
    quoted = ", ".join(f"“{word}”" for word in found.changed[:5])
    verb = "differed" if found.texts.settings.by else "changed"
    text = f"{count(len(found.changed), 'word')} {verb} in sense"
    text += f"{', led by' if found.changed[5:] else ':'} {quoted}." if quoted else "."
    if found.possible:
        text += f" Perhaps {len(found.possible):,} more did."
    if classes := (found.words["verdict"] == WORD_CLASS).sum():
        text += f" Another {classes:,} {verb} in word class."
    return text


def ranked_lines(found: Discovery) -> str:
    """Lay out the best of each list for a terminal. Where nothing was scanned, every word."""
    lines: list[str] = []
    for number, listed in enumerate(finding_lists(found)):
        most = None if not found.is_scan else SHOWN // 3 if number else SHOWN
        if not (shown := listed.findings[:most]):
            continue
        width = max(len(finding.word) for finding in shown)
        lines.append(listed.title)
        for finding in shown:
            lines.append(f"{finding.word:<{width}}  {finding.text}")
            below = [f"{shares:>12}  {name}" for name, shares in finding.moves]
            lines += [f"{'':<{width}}    {line}" for line in [*below, finding.about] if line]
        lines.append("")
    return "\n".join([*lines, counted_apart(found), ""])


def describe_findings(found: Discovery) -> str:
    """Say what was studied and what was found."""
    periods, by, name = (
        list(found.counts),
        found.texts.settings.by,
        in_words(found.texts.corpus.name),
    )
    size = "" if found.tokens is None else f" ({count(found.tokens.sum(), 'word')})"
    opening = (
        f"This study compares words in {name}{size}, by {by}: {some(periods)}."
        if by
        else f"This study follows words through {name}{size}, in {len(periods)} periods "
        f"from {periods[0]} to {periods[-1]}."
    )
    sampled = count((found.words["screened"] | (found.words["sampled"] > 0)).sum(), "word")
    advice = "These are leads: read the sentences behind a word before you cite it."
    return f"{opening} A language model read samples of {sampled}. {counted_apart(found)} {advice}"
