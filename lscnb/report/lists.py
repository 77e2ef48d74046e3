"""What `discover` found, as lists in plain text, for the terminal, the report and the explorer."""

from dataclasses import dataclass

from lscnb.discovery import summaries
from lscnb.discovery.explanation import PHRASE, TOPIC, WORD_CLASS
from lscnb.discovery.findings import Discovery
from lscnb.discovery.word_table import CHANGED, LISTED, NOT_PROVEN
from lscnb.errors import count, some
from lscnb.report.glossary import in_words

SHOWN = 30  # of a list, before the rest is folded away
_ABOUT = {
    CHANGED: "A sense came, went, or clearly grew or shrank. The largest changes come first.",
    NOT_PROVEN: "These stand out too, but among so many words, chance could give that.",
    PHRASE: "The change goes away once one phrase or name is set aside.",
    WORD_CLASS: "A word moved to another class, or two different words are spelt alike.",
    "frequency": "These are found by counting how many authors use each word.",
    "company": "For each word, this is the neighbour whose share of its usages moved most.",
    TOPIC: "These words kept their senses, and are used about other things.",
    "other": "No change was found in these.",
}


@dataclass(frozen=True)
class Finding:
    word: str
    text: str
    about: str = ""  # how much, and how sure


@dataclass(frozen=True)
class FindingList:
    title: str
    about: str
    findings: list[Finding]
    is_folded: bool = False


def finding_lists(found: Discovery) -> list[FindingList]:
    findings: dict[str, list[Finding]] = {kind: [] for kind in _ABOUT}
    for word, row in (found.listed if found.is_scan else found.words).iterrows():
        kind = row["verdict"] if row["verdict"] in LISTED else "other"
        findings[kind].append(Finding(str(word), summaries.summary(row), summaries.details(row)))
    for _, row in found.frequency_changes.iterrows():
        findings["frequency"].append(Finding(row["lemma"], summaries.frequency_change(row)))
    for _, row in found.company_changes.iterrows():
        findings["company"].append(Finding(row["lemma"], summaries.company_change(row)))
    changes = "Differences" if found.texts.settings.by else "Changes"
    titles = {kind: f"{changes} of {kind}" for kind in _ABOUT} | {
        CHANGED: f"{changes} of sense",
        NOT_PROVEN: "Not proven",
        PHRASE: "Fixed phrases and names",
        "other": "Other words",
    }
    return [
        FindingList(titles[kind], about, findings[kind], kind == TOPIC and found.is_scan)
        for kind, about in _ABOUT.items()
    ]


def counted_apart(found: Discovery) -> str:
    """Say how many findings there are of each kind."""
    quoted = ", ".join(f"“{word}”" for word in found.changed[:5])
    verb = "differed" if found.texts.settings.by else "changed"
    text = f"{count(len(found.changed), 'word')} {verb} in sense"
    text += f"{', led by' if found.changed[5:] else ':'} {quoted}." if quoted else "."
    numbers = found.words["verdict"].value_counts()
    others = {
        PHRASE: "in a fixed phrase",
        WORD_CLASS: "in word class",
        TOPIC: "only in topic",
        NOT_PROVEN: "perhaps in sense, though that is not proven",
    }
    if said := [f"{numbers[kind]:,} {how}" for kind, how in others.items() if kind in numbers]:
        text += f" Others {verb} too: {'; '.join(said)}."
    return text


def ranked_lines(found: Discovery) -> str:
    """Lay out the best of each list for a terminal. Where nothing was scanned, every word."""
    lines: list[str] = []
    for number, listed in enumerate(finding_lists(found)):
        most = None if not found.is_scan else SHOWN // 3 if number else SHOWN
        if listed.is_folded or not (shown := listed.findings[:most]):
            continue
        width = max(len(finding.word) for finding in shown)
        lines.append(listed.title)
        for finding in shown:
            lines.append(f"{finding.word:<{width}}  {finding.text}")
            lines += [f"{'':<{width}}    {finding.about}"] if finding.about else []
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
