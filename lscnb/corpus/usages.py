"""A table of usages, in any of its usual shapes, becomes lemma, period, id, context, start, end."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from lscnb.corpus.authors import with_authors
from lscnb.errors import LscnbError, count, leave_out, some, warn
from lscnb.files.table_reader import Record, Schema, Table, clean, read_table
from lscnb.files.table_writer import GUARD_COLUMN
from lscnb.text import offsets
from lscnb.text.dates import DATE_PATTERN, UnclearDate, is_undated, period_label
from lscnb.text.languages import may_be_english
from lscnb.text.lemmas import lemmatise
from lscnb.text.offsets import Span
from lscnb.text.periods import as_periods
from lscnb.text.targets import (
    find_marks,
    has_several_spans,
    join_concordance,
    stated_span,
    unmark,
    without_hit_marks,
)

COLUMNS = ["lemma", "period", "id", "context", "start", "end"]
FINDING_COLUMNS = ["file", "row", "lemma", "id", "finding", "stated", "target"]

SEVERAL_SPANS = "several spans"
_DONE = {
    SEVERAL_SPANS: "took the first of several spans in {}",
    offsets.REPAIRED: "repaired wrong offsets in {}",
    offsets.SEVERAL: "took the first of several matches of the word in {}",
    offsets.SUSPECT: "kept a target that looks unlike its lemma in {}",
    offsets.NOT_FOUND: "left out {} in which the word was not found",
}


def _offsets_fit(record: Record) -> float:
    try:
        span = stated_span(record)
    except ValueError:
        return 0
    lemma, context = record.get("lemma", ""), record.get("context", "")
    return bool(span and offsets.is_plainly_right(lemma, context, span))


SCHEMA = Schema(
    names={
        "left": "left left_context context_left context_before before lhs pre left_print",
        "right": "right right_context context_right context_after after rhs post right_print",
        "lemma": "lemma headword lexeme target_word word target term",
        "keyword": "kwic keyword node hit match pivot query_item query kw form token word target",
        "period": "period grouping time_period era epoch time_slice decade century year date time "
        "created_utc created_at timestamp",
        "id": "id identifier usage_id use_id uid",
        "context": "context sentence text texts usage example passage snippet quote quotation body",
        "start": "start start_char char_start target_start start_offset offset_start begin",
        "end": "end end_char char_end target_end end_offset offset_end stop",
        "span": "indexes_target_token span offsets offset target_span position",
        "language": "language",
    },
    needs=[
        ("lemma", "period", "context"),
        ("keyword", "period", "context"),
        ("left", "keyword", "right", "period"),
        ("left", "lemma", "right", "period"),
    ],
    fit=_offsets_fit,
    patterns={
        "period": DATE_PATTERN,
        "span": r"(target|token|word|char)+(indices|indexes|offsets?|span)"
        r"|(indices|indexes|offsets?|span)(target|token|word|char)+",
    },
    last_resorts={"period": "group|corpus"},
    in_a_row=("left", "keyword", "right"),
)


@dataclass(frozen=True)
class AuditedUsages:
    """Usages, with a row of `findings` for each one whose target needed attention."""

    usages: pd.DataFrame
    findings: pd.DataFrame
    description: list[str]


@dataclass(frozen=True)
class SourceRow:
    table: Table
    number: int
    record: Record


def _usage(
    row: SourceRow, marks: re.Pattern[str] | None, language: str
) -> tuple[str, str, Span | None]:
    record = row.record
    keyword = without_hit_marks(record.get("keyword") or record.get("lemma", ""))
    lemma = clean(record["lemma"]) if "lemma" in record else lemmatise(clean(keyword), language)
    if {"left", "right"} <= record.keys():
        context, span = join_concordance(record["left"], keyword, record["right"])
        stated: Span | None = span
    else:
        context = record["context"]
        try:
            stated = stated_span(record)
        except ValueError:
            cells = some(repr(record[c][:30]) for c in ("start", "end", "span") if c in record)
            raise row.table.error(row.number, f"{cells} is not a start and an end") from None
        if stated is None and marks:
            context, stated = unmark(context, marks, lemma)
        if stated is None and "keyword" in record and clean(keyword):
            found = offsets.find_target(clean(keyword), context, "")
            stated = None if found.finding else found.span
    for name, value in (("word", lemma), ("period", record["period"]), ("text", context)):
        if not value.strip():
            raise row.table.error(row.number, f"the {name} is empty")
    if is_undated(period := clean(record["period"])):
        raise row.table.error(row.number, f"{period!r} is no date")
    return lemma, *offsets.to_nfc(lemma, context, stated)


def _periods(rows: Sequence[SourceRow], day_first: bool | None) -> pd.Categorical:
    labels = [period_label(clean(row.record["period"])) for row in rows]
    try:
        return as_periods(labels, day_first)
    except UnclearDate as error:
        row = rows[labels.index(error.label)]
        raise row.table.error(row.number, str(error)) from None


def _ids(rows: Sequence[SourceRow], lemmas: list[str]) -> list[str]:
    """The stated ids, or the usages counted from 1. A word's repeated ids gain row numbers."""
    ids = [clean(row.record.get("id", "")) or str(n) for n, row in enumerate(rows, 1)]
    uses = Counter(zip(lemmas, ids, strict=True))
    repeats = [place for place, key in enumerate(zip(lemmas, ids, strict=True)) if uses[key] > 1]
    for place in repeats:
        ids[place] += f"#{rows[place].number}"
    if repeats:
        numbers = some(rows[place].number for place in repeats)
        name = rows[repeats[0]].table.name
        warn(f"{name}: rows {numbers} share ids, which were made distinct.")
    return ids


def _warn_of_twins(name: str, lemmas: Iterable[str]) -> None:
    """A spreadsheet may have capitalised a cell, but Polish and polish are two words."""
    spellings = Counter(lemma.casefold() for lemma in set(lemmas))
    if twins := sorted(lemma for lemma in set(lemmas) if spellings[lemma.casefold()] > 1):
        warn(f"{name}: these lemmas differ only in case, and are kept apart: {some(twins)}.")


def assemble(
    name: str,
    rows: Sequence[SourceRow],
    language: str | None,
    day_first: bool | None = None,
    faults: Sequence[LscnbError] = (),
) -> AuditedUsages:
    """Turn the rows of one or more tables into audited usages. `faults` are those of other rows."""
    marks = find_marks([row.record.get("context", "") for row in rows])
    faults, sound, stated, languages = list(faults), [], [], []
    # With no language given, English forms such as "went" are the likeliest irregular ones.
    sides = (row.record.get(side, "") for row in rows for side in ("left", "right"))
    assumed = "en" if may_be_english(filter(None, sides)) else ""
    for row in rows:
        named = language or clean(row.record.get("language", "")).lower() or None
        try:
            stated.append((*_usage(row, marks, named or assumed), named or assumed))
        except LscnbError as fault:
            faults.append(fault)
        else:
            sound.append(row)
            languages.append(named)
    leave_out(name, "row", faults, len(sound))
    if not (rows := sound):
        raise LscnbError(f"{name} has a header but no usages.")
    targets = [
        replace(target, finding=target.finding or SEVERAL_SPANS)
        if has_several_spans(row.record)
        else target
        for row, target in zip(rows, offsets.audit(stated), strict=True)
    ]
    lemmas = [lemma for lemma, *_ in stated]
    _warn_of_twins(name, lemmas)
    ids = _ids(rows, lemmas)
    findings = [
        (row.table.name, row.number, lemma, id, target.finding)
        + tuple(context[max(0, s[0]) : max(0, s[1])] if s else "" for s in (span, target.span))
        for row, id, (lemma, context, span, _), target in zip(
            rows, ids, stated, targets, strict=True
        )
        if target.finding
    ]
    usages = pd.DataFrame(
        {
            "lemma": lemmas,
            "period": _periods(rows, day_first),
            "id": ids,
            "context": [context for _, context, _, _ in stated],
            "start": [target.span[0] if target.span else -1 for target in targets],
            "end": [target.span[1] if target.span else -1 for target in targets],
        }
    )
    if any(languages):
        usages["language"] = languages
    extras = pd.DataFrame(
        [{k: v for k, v in row.record.items() if k not in SCHEMA.names} for row in rows]
    ).fillna("")
    filled = [name for name in extras if name != GUARD_COLUMN and extras[name].str.strip().any()]
    usages = usages.join(extras[filled])[usages["start"] >= 0].reset_index(drop=True)
    if usages.empty:
        raise rows[0].table.error(rows[0].number, "neither this text nor any other holds its word")
    table = rows[0].table
    roles = [
        f"{r} = {h!r}"
        for r, h in zip(table.columns, table.header, strict=True)
        if r in SCHEMA.names
    ]
    description = [f"Read as {table.form}.", f"Columns: {', '.join(roles)}."]
    return AuditedUsages(usages, pd.DataFrame(findings, columns=FINDING_COLUMNS), description)


def warn_of_findings(name: str, audited: AuditedUsages, *, skip: Sequence[str] = ()) -> None:
    one_file = set(audited.findings["file"]) == {name}
    for finding, found in audited.findings.groupby("finding", sort=False):
        if finding not in skip:
            rows = "row " + found["row"].astype(str) + " (usage " + found["id"] + ")"
            which = some(rows) if one_file else some(found["id"], 3)
            warn(f"{name}: {_DONE[str(finding)].format(count(len(found), 'usage'))}: {which}.")


def _check_hit_column(table: Table) -> None:
    """Without a column for the hit, the lemma takes its place. That needs to be meant."""
    columns = table.columns
    if {"left", "right"} <= set(columns) and "keyword" not in columns:
        between = table.header[columns.index("left") + 1 : columns.index("right")]
        if len(between) > 1:
            raise LscnbError(
                f"{table.name}: the hit could be in {some(map(repr, between))}. Head the right one "
                '"keyword". Or give columns={"keyword": "HEADER"}, or --column keyword=HEADER.'
            )


def _without_repeats(rows: list[SourceRow]) -> list[SourceRow]:
    """Without an id, two rows that are alike may be two usages."""
    distinct: dict[object, SourceRow] = {}
    for row in rows:
        distinct.setdefault(tuple(row.record.values()) if row.record.get("id") else row.number, row)
    if repeats := sorted({row.number for row in rows} - {row.number for row in distinct.values()}):
        name = rows[0].table.name
        warn(f"{name}: left out {count(len(repeats), 'repeated row')}: {some(repeats)}.")
    return list(distinct.values())


def check_usages(
    source: str | Path | pd.DataFrame,
    *,
    language: str | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    day_first: bool | None = None,
) -> AuditedUsages:
    """As `read_usages`, but return what looks wrong in place of warning about it."""
    columns = dict(columns or {})
    author = columns.pop("author", None)
    table = read_table(source, SCHEMA, columns=columns, encoding=encoding, sheet=sheet)
    _check_hit_column(table)
    faults: list[LscnbError] = []
    rows = _without_repeats([SourceRow(table, *row) for row in table.records(faults)])
    audited = assemble(table.name, rows, language, day_first, faults)
    return replace(audited, usages=with_authors(table.name, audited.usages, author))


def read_usages(
    source: str | Path | pd.DataFrame,
    *,
    language: str | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    day_first: bool | None = None,
) -> pd.DataFrame:
    """Read usages from CSV, TSV, xlsx, ODS, JSON Lines, Parquet or a DataFrame.

    The target is given by offsets, by marks, by left, keyword and right columns, or only by its
    lemma. Wrong offsets are repaired, with a warning.

    Parameters
    ----------
    language
        A code such as "de". It picks the lemmatiser, and the model behind "bert".
    columns
        Headers that are not recognised, by role: ``{"period": "Jahr"}``.
    encoding, sheet, day_first
        Settle what the file leaves open. An error or warning says when one is needed.

    Returns
    -------
    DataFrame
        lemma, period (ordered by time), id, context, start, end, and the file's other columns.

    Examples
    --------
    >>> table = pd.DataFrame({"word": ["go"], "year": [1850], "sentence": ["She went home."]})
    >>> read_usages(table)[["lemma", "period", "start", "end"]]
      lemma period  start  end
    0    go   1850      4    8
    """
    audited = check_usages(
        source,
        language=language,
        columns=columns,
        encoding=encoding,
        sheet=sheet,
        day_first=day_first,
    )
    name = audited.findings["file"].iloc[0] if len(audited.findings) else ""
    warn_of_findings(name, audited)
    return audited.usages


def check_spans(usages: pd.DataFrame) -> None:
    advice = "lscnb.read_usages makes such a table from a file or a DataFrame."
    needed = ["lemma", "context", "start", "end"]
    if not isinstance(usages, pd.DataFrame) or not set(needed) <= set(usages.columns):
        raise LscnbError(f"Usages are a DataFrame with the columns {some(needed)}. {advice}")
    if usages.empty:
        raise LscnbError("There are no usages to embed.")
    if not all(pd.api.types.is_integer_dtype(usages[name]) for name in ("start", "end")):
        raise LscnbError(f"The start and end of usages are whole numbers. {advice}")
    start, end = usages["start"], usages["end"]
    sound = (start >= 0) & (start < end) & (end <= usages["context"].str.len())
    sound &= usages[needed].notna().all(axis=1)
    if not sound.all():
        rows = some(usages.index[~sound])
        raise LscnbError(f"Rows {rows} lack a lemma, or a span within their context. {advice}")


def language_of(usages: pd.DataFrame) -> str | None:
    languages = usages["language"].dropna().unique() if "language" in usages else []
    return str(languages[0]) if len(languages) == 1 else None
