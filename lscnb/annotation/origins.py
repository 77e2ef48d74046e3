"""Decides which of a file's edits count, by what its rows show of where they come from."""

import re
from dataclasses import dataclass

from lscnb.annotation.judgments import Judgments
from lscnb.annotation.readers import readers_of
from lscnb.annotation.senses import CHECK, SENSE
from lscnb.annotation.sheet_files import Edit, SheetFile
from lscnb.annotation.sheet_kinds import Sheet
from lscnb.annotation.stamps import Stamp, code
from lscnb.annotation.store import Step
from lscnb.cache import slug
from lscnb.errors import count
from lscnb.files import keeping
from lscnb.files.table_writer import ENDINGS


@dataclass(frozen=True)
class Origin:
    is_issued: bool  # it is the sheet itself, at its own place
    is_import: bool  # it is from before the store, which is still unused
    shown: list[Edit]
    fault: str  # why some edits are not among those


def _is_unused(step: Step) -> bool:
    """Say whether the store had no senses yet, and so nothing that a sheet could overrule."""
    return not any(step.all(word, SENSE, step.first_version) for word in step.words())


def _is_known_reader(file: SheetFile, step: Step) -> bool:
    """Say whether a sheet is a real reader's, where its stamps (of 0.5.0 or before) name none."""
    if not (reader := file.sheet.reader) or reader in readers_of(step):
        return True
    if any(row["version"] for row in file.rows.values()):
        names = {file.path.with_suffix(ending).name for ending in ENDINGS}
        return bool(names & keeping.written_in(file.path.parent).keys())
    named = {slug(row.get("reader", "")) for row in file.rows.values()}
    return _is_unused(step) and reader in named


def _may_be_named(sheet: Sheet, named: Sheet | None) -> bool:
    """Bo's sheet may come back under any name but that of another reader's."""
    if not named or not named.kind.startswith(CHECK):
        return True
    return bool(re.match(rf"{re.escape(sheet.kind)}(?![^\W\d_])", named.kind))


def _later_versions(judgments: Judgments, sheet: Sheet, edit: Edit) -> list[int]:
    history = judgments.history(edit.word, sheet.kind, edit.key)
    return [row.number for row in history if row.number > (edit.version or 0)]


def _is_news(judgments: Judgments, file: SheetFile, edit: Edit) -> bool:
    """Say whether a copy's cell differs from all that the store has said since it was written."""
    versions = [*_later_versions(judgments, file.sheet, edit), judgments.version]
    said = (file.sheet.shown(judgments, edit.word, edit.key, version) for version in versions)
    return not any(file.letters.could_be(edit.row[file.sheet.cell], name) for name in said)


def origin_of(file: SheetFile, step: Step, named: Sheet | None, *, is_stamped: bool) -> Origin:
    """Say where a sheet comes from, by its stamps and the sheet that its file is `named` for.

    A further reader's sheet travels, so a copy of it counts too, where it overrules nothing.
    """
    sheet, stamps = file.sheet, [row["version"] for row in file.rows.values()]
    is_issued = file.is_in_place and (is_stamped or _is_known_reader(file, step))
    is_import = is_issued and not any(stamps) and _is_unused(step)
    is_returned = is_stamped and bool(sheet.reader) and _may_be_named(sheet, named)
    has_stamps = any(Stamp.read(stamp).is_from(step) for stamp in stamps)

    def is_shown(edit: Edit) -> bool:
        if edit.version is None:  # only a row that was typed in needs no stamp
            is_typed = not edit.row["version"] and not edit.row["key"]
            is_first = not step.history(edit.word, sheet.kind, edit.key)
            return (is_import and is_first) or (is_issued and has_stamps and is_typed)
        if Stamp.read(edit.row["version"]).kind not in ("", code(sheet.kind)):
            return False
        return is_issued or (is_returned and not _later_versions(step, sheet, edit))

    edits = [edit for edit in file.edits(step) if is_issued or _is_news(step, file, edit)]
    fault = ""
    if waiting := [edit for edit in edits if not is_shown(edit)]:
        cause = "it cannot show whom it was issued to, and from which version of this store"
        if is_stamped and not is_issued:
            cause = f"it is a copy of {sheet.path.name}"
        answers = count(len(waiting), "answer")
        fault = f"has {answers} that lscnb did not take (row {waiting[0].number}), since {cause}"
    return Origin(is_issued, is_import, [edit for edit in edits if is_shown(edit)], fault)
