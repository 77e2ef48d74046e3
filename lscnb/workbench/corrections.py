"""Takes the senses that a user corrected in an exported concordance into their sheet of labels."""

from pathlib import Path

import pandas as pd

from lscnb.data.usages import read_usages
from lscnb.discovery.induction import OTHER
from lscnb.files import keeping
from lscnb.files.table_reader import read_number
from lscnb.files.table_writer import ENDINGS
from lscnb.workbench.labels import ONE_USAGE, LabelSheet
from lscnb.workbench.sheets import EXAMPLES, default_reader, in_one_cell, read_sheet


def _like(usages: pd.DataFrame, lemma: str, typed: str) -> str:
    """Typical usages of the found sense whose number or name the user typed, if there is one."""
    is_meant = (usages["found as"] == typed) & typed.isdigit()
    if "name" in usages:
        is_meant |= (usages["name"] == typed) & usages["found as"].str.isdigit()
    own = usages[is_meant & (usages["lemma"] == lemma) & (usages["sense"] == usages["found as"])]
    if "typicality" in own:
        own = own.sort_values("typicality", ascending=False, key=lambda c: c.map(read_number))
    return in_one_cell(own[:EXAMPLES])


def keep_edits(concordance: Path, labels: Path) -> int:
    """Copy the senses that a user changed in an exported concordance to their sheet of labels.

    Call it before that file is written again. It returns the number of labels. A copy that was
    saved in another format is read too, and then moved to `kept`, so that it is applied once.
    """
    number = _keep(concordance, labels)
    for twin in sorted({*map(concordance.with_suffix, ENDINGS)} - {concordance}):
        if found := _keep(twin, labels):
            keeping.set_aside(twin)
            number += found
    return number


def _keep(concordance: Path, labels: Path) -> int:
    if not concordance.exists() or keeping.is_as_written(concordance):
        return 0
    usages = read_usages(concordance) if _may_be_edited(concordance) else pd.DataFrame()
    if "sense" not in usages:
        return 0
    usages["sense"] = usages["sense"].str.strip()
    if "found as" not in usages:  # release 0.1.0 wrote no such column
        usages["found as"] = usages["sense"].where(
            usages["sense"].str.fullmatch(rf"\d+|{OTHER}"), ""
        )
    edited = usages[(usages["sense"] != usages["found as"]) & (usages["sense"] != "")]
    if len(edited):
        like = [_like(usages, *label) for label in edited[["lemma", "sense"]].to_numpy()]
        LabelSheet(labels, default_reader()).write_labels(edited.assign(like=like, scope=ONE_USAGE))
    return len(edited)


def _may_be_edited(concordance: Path) -> bool:
    table = read_sheet(concordance, ["lemma", "sense", "found as"], ["lemma", "sense"])
    return not table["sense"].equals(table["found as"])
