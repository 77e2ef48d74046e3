"""The data behind a report's box, in which any word of the texts can be looked up."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from lscnb.corpus.sources import references
from lscnb.discovery.findings import Discovery
from lscnb.errors import count
from lscnb.senses.summaries import details, summary

MOST_FORMS = 40_000  # about 2 MB
QUOTED = 110  # characters on either side of a word


def describe_sample(word: pd.Series) -> str:
    text = f"It has {count(word['occurrences'], 'occurrence')} ({word['forms']})"
    text += f", of which {word['sampled']:,} were sorted." if word["sampled"] else "."
    if pd.notna(word["q"]):
        text += f" Shift {word['shift']:.3f} ± {word['error']:.3f}, q = {word['q']:.2g}."
    return text


def _forms(found: Discovery) -> dict[str, list]:
    """Give each written form its number of occurrences, and the lemmas that it is counted under."""
    index = found.texts.index
    counts = index.type_counts.groupby("type")["occurrences"].sum()
    types = index.types.loc[counts.index].assign(occurrences=counts)
    totals = types.groupby("lower")["occurrences"].sum().nlargest(MOST_FORMS)
    forms: dict[str, list] = {form: [total] for form, total in totals.items()}
    for form, lemma in types[["lower", "lemma"]].drop_duplicates().to_numpy():
        forms.get(form, []).append(lemma)
    return forms


def look_up_data(found: Discovery, anchors: Mapping[str, str]) -> dict[str, Any]:
    words = found.words.drop(list(anchors))
    is_sampled = words["screened"] | (words["sampled"] > 0) | (not found.is_scan)
    entries: dict[str, Any] = {word: {"card": anchor} for word, anchor in anchors.items()}
    for word, row in words[is_sampled].iterrows():
        text = ". ".join(filter(None, [summary(row), details(row), describe_sample(row)]))
        rates = [f"{rate:,.0f}" for rate in found.frequency(str(word))]
        entries[str(word)] = {"text": text, "frequency": rates}
    unit = found.frequency(found.words.index[0]).name
    known = {"entries": entries, "periods": list(map(str, found.counts)), "unit": unit}
    if not found.is_scan:
        return known | {"reasons": {}, "forms": {}, "absent": "was not asked for"}
    forms = _forms(found)
    totals = found.texts.index.counts.sum(axis=1)
    totals = totals[totals.index.isin([lemma for _, *lemmas in forms.values() for lemma in lemmas])]
    reasons = pd.concat([words["reason"][~is_sampled], found.left_out["reason"]])
    by_reason = {
        f"Not studied, as {reason}.": totals.reindex(lemmas).dropna().astype(int).to_dict()
        for reason, lemmas in reasons.groupby(reasons).groups.items()
    }
    absent = "is not a single word of the texts"
    absent += ", or is very rare there" * (len(forms) == MOST_FORMS)
    absent += ". This box cannot count phrases, compounds or abbreviations, but lscnb explore can"
    return known | {"reasons": by_reason, "forms": forms, "absent": absent}


def _shortened(text: str, start: int, end: int) -> tuple[str, str, str]:
    left, right = text[:start], text[end:]
    if len(left) > QUOTED:
        left = "… " + left[-QUOTED:].split(" ", 1)[-1]
    if len(right) > QUOTED:
        right = right[:QUOTED].rsplit(" ", 1)[0] + " …"
    return left, text[start:end], right


def look_up_quotations(found: Discovery) -> list[list[str]]:
    """List an early and a late usage of each word, as its lemma, three parts and a reference."""
    by_word = found.usages.groupby("lemma")
    usages = pd.concat([by_word.head(1), by_word.tail(1)]).drop_duplicates("id")
    if len(found.examples):
        usages = pd.concat([usages, found.examples[~found.examples["lemma"].isin(usages["lemma"])]])
    rows = usages[["lemma", "context", "start", "end"]].to_numpy()
    return [
        [lemma, *_shortened(*span), reference]
        for (lemma, *span), reference in zip(rows, references(usages), strict=True)
    ]
