"""From one word's senses to what can be said of it: whether it changed, when and how."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from lscnb.discovery.breaks import find_break
from lscnb.discovery.induction import OTHER
from lscnb.discovery.settings import Settings
from lscnb.discovery.shift import shift
from lscnb.discovery.texts import documents_of, writers_of

CHANGED, NO_EVIDENCE, TOO_LITTLE, NOT_EXAMINED = VERDICTS = (
    "changed",
    "no evidence",
    "too little evidence",
    "not examined",
)
LARGEST_P = 0.05
LEAST_SHIFT = 0.025  # all words drift: four in five of the stable words of en stay below this
# A sense has moved if its share changed by SMALL_MOVE and FACTOR-fold, or else by LARGE_MOVE.
SMALL_MOVE, FACTOR = 0.1, 4  # chosen on en, no12 and no23
LARGE_MOVE = 0.4
RARE = 0.05
MOSTLY = 0.7


@dataclass(frozen=True, eq=False)
class Evidence:
    """`moves` has the shares `before` and `after`, and the `fate`, of each sense that moved."""

    shift: float
    p: float
    when: str
    agreement: float
    moves: pd.DataFrame
    cautions: list[str]


def _fate(before: pd.Series, after: pd.Series, settings: Settings) -> str:
    """From whether each earlier and each later usage has the sense."""

    def is_new(one: pd.Series, other: pd.Series) -> bool:
        is_absent = one.sum() <= settings.sense_absent and one.mean() <= RARE
        return is_absent and other.sum() >= settings.sense_present

    if after.mean() > before.mean():
        return "gained" if is_new(before, after) else "rose"
    return "lost" if is_new(after, before) else "fell"


def _moves(senses: pd.Series, is_later: pd.Series, settings: Settings) -> pd.DataFrame:
    rows = {}
    for sense in sorted(set(senses) - {OTHER}):
        before, after = senses[~is_later] == sense, senses[is_later] == sense
        low, high = sorted([before.mean(), after.mean()])
        if high - low >= (SMALL_MOVE if high >= FACTOR * low else LARGE_MOVE):
            rows[sense] = before.mean(), after.mean(), _fate(before, after, settings)
    return pd.DataFrame.from_dict(rows, orient="index", columns=["before", "after", "fate"])


def _commonest(values: pd.Series) -> tuple[str, float]:
    shares = values.value_counts(normalize=True)
    return str(shares.index[0]), float(shares.iloc[0])


def _cautions(usages: pd.DataFrame, is_later: pd.Series, moves: pd.DataFrame) -> Iterator[str]:
    spans = usages[["context", "start", "end"]].to_numpy()
    forms = pd.Series([text[start:end] for text, start, end in spans], usages.index)
    is_name = forms.str[0].str.isupper() & (usages["start"] > 1)
    writers = writers_of(usages)
    for sense, move in moves.iterrows():
        own = (usages["sense"] == sense) & (is_later == (move["after"] > move["before"]))
        others = usages["sense"] != sense
        writer, share = _commonest(writers[own])
        if share > 0.5:
            yield f"{share:.0%} of the evidence for sense {sense} is from {writer}"
        if is_name[own].mean() > MOSTLY and is_name[others].mean() < 1 - MOSTLY:
            yield f"sense {sense} may be a name"
        form, share = _commonest(forms[own].str.lower())
        if share > 0.9 and (forms[others].str.lower() == form).mean() < 0.1:
            yield f"sense {sense} is the form {form}"


def weigh_evidence(
    usages: pd.DataFrame, vectors: np.ndarray, settings: Settings
) -> Evidence | None:
    """For one word's usages, with their senses. None if there are too few to tell anything."""
    documents = documents_of(usages) if settings.unit == "document" else usages["id"]
    tested = sorted(set(usages["sense"]) - {OTHER})
    found = find_break(usages, documents, tested, settings.min_usages, settings.seed)
    if found is None or found.least_p > LARGEST_P or not tested:
        return None
    is_later = usages["period"] >= found.period
    moves = _moves(usages["sense"], is_later, settings)
    p = float(found.p[moves.index].min()) if len(moves) else 1.0
    cautions = list(_cautions(usages, is_later, moves))
    moved = shift(vectors, is_later, documents)
    return Evidence(moved, p, found.period, found.agreement, moves, cautions)


def _story(moves: pd.DataFrame) -> str:
    rising_first = moves.loc[(moves["before"] - moves["after"]).sort_values(kind="stable").index]
    return "; ".join(
        f"sense {sense} {move['fate']} ({move['before']:.0%} to {move['after']:.0%})"
        for sense, move in rising_first.iterrows()
    )


def give_verdicts(
    evidence: dict[str, Evidence | None], false_discovery_rate: float
) -> pd.DataFrame:
    """A row per word, best lead first. Only a changed word gets a date and a story."""
    tested = {lemma: own for lemma, own in evidence.items() if own}
    p = [own.p for own in tested.values()]
    q = dict(zip(tested, false_discovery_control(p) if p else [], strict=True))
    rows = []
    for lemma, own in evidence.items():
        row = {"lemma": lemma, "verdict": TOO_LITTLE, "shift": math.nan}
        if own:
            row |= {"verdict": NO_EVIDENCE, "shift": own.shift, "p": own.p, "q": q[lemma]}
        is_clear = own and own.p <= LARGEST_P and own.shift >= LEAST_SHIFT
        if own and is_clear and q[lemma] <= false_discovery_rate:
            row |= {"verdict": CHANGED, "when": own.when, "agreement": own.agreement}
            row |= {"how": _story(own.moves), "caution": "; ".join(own.cautions)}
        rows.append(row)
    columns = ["lemma", "verdict", "shift", "p", "q", "when", "agreement", "how", "caution"]
    table = pd.DataFrame(rows, columns=columns).set_index("lemma")
    table = table.sort_values("shift", ascending=False, kind="stable")
    return table.sort_values("verdict", key=lambda v: v.map(VERDICTS.index), kind="stable")
