"""The user's names for senses, in a table that they edit and that outlives a rerun.

A row finds its sense by the ids of typical usages, so it follows the sense when numbers change.
Senses with one name are merged.
"""

from pathlib import Path

import pandas as pd

from lscnb.compat.descriptions import typical
from lscnb.compat.induction import OTHER
from lscnb.errors import some, warn
from lscnb.files.table_reader import Schema, clean, read_table
from lscnb.files.table_writer import write_table

COLUMNS = ["word", "sense", "name", "hint", "anchors"]
ANCHORS, SEPARATOR = 5, " | "

_SCHEMA = Schema({column: column for column in COLUMNS}, [("word", "name", "anchors")])


def _read(path: Path) -> pd.DataFrame:
    records = [record for _, record in read_table(path, _SCHEMA)] if path.exists() else []
    table = pd.DataFrame(records, columns=None if records else COLUMNS)
    return table.map(clean).reindex(columns=list(dict.fromkeys([*COLUMNS, *table])), fill_value="")


def apply_names(usages: pd.DataFrame, hints: dict[str, pd.Series], path: Path) -> pd.DataFrame:
    """Rename the usages' senses as the table says, and bring the table up to date.

    A row in which the user wrote anything is never removed. `hints` describes each word's senses.
    """
    table = _read(path)
    edited = table[
        (table.drop(columns=["word", "sense", "hint", "anchors"]) != "").any(axis=1)
    ].copy()
    sense_of = usages[usages["sense"] != OTHER].set_index(["lemma", "id"])["sense"]
    names: dict[tuple[str, str], str] = {}
    unplaced = []
    for number, row in edited[edited["word"].isin(usages["lemma"])].iterrows():
        found = pd.Series(
            [sense_of.get((row["word"], id)) for id in row["anchors"].split(SEPARATOR)]
        )
        key = row["word"], "" if found.isna().all() else found.mode()[0]
        if key[1] and names.setdefault(key, row["name"]) == row["name"]:
            edited.loc[number, "sense"] = key[1]
        else:
            edited.loc[number, "sense"] = ""
            unplaced.append(f"{row['name']!r} ({row['word']})")
    if unplaced:
        warn(f"{path}: no sense of this run is the one named {some(unplaced)}. The rows are kept.")
    fresh = [
        (lemma, sense, "", hints[lemma].get(sense, ""), SEPARATOR.join(anchors["id"]))
        for lemma, own in usages.groupby("lemma")
        for sense, anchors in typical(own, ANCHORS).groupby("sense")
        if (lemma, sense) not in names
    ]
    updated = pd.concat([edited, pd.DataFrame(fresh, columns=COLUMNS)]).fillna("")
    write_table(updated.sort_values(["word", "sense"], kind="stable"), path)
    keys = zip(usages["lemma"], usages["sense"], strict=True)
    return usages.assign(sense=[names.get(key) or key[1] for key in keys])
