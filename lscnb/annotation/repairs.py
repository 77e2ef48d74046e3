"""What a user does on purpose about a notice: take a file in, remove a reader, restore a store."""

from contextlib import suppress
from pathlib import Path

from lscnb.annotation import conflict_copies
from lscnb.annotation.readers import READER, readers_of, remove_answers
from lscnb.annotation.senses import CHECK
from lscnb.annotation.sheet_files import SheetFile, read_cells
from lscnb.annotation.sheets import ME, Sheets
from lscnb.annotation.store import Step, Store
from lscnb.cache import slug
from lscnb.errors import LscnbError, muted, unknown
from lscnb.files import keeping
from lscnb.files.table_writer import ENDINGS


def _take_sheet(sheets: Sheets, step: Step, path: Path, reader: str) -> SheetFile:
    """Take the edited cells or, where a row cannot show what it said, the filled ones."""
    cells, code_page = read_cells(path)
    stamped = sheets.by_stamps(cells, step)
    sheet = stamped or sheets.by_name(path)
    sheet = sheet or (sheets.checks() if reader or "choose_from" in cells else sheets.labels)
    if sheet.kind.startswith(CHECK):
        if not reader:
            raise LscnbError(f"{path} has checks. Say whose: a name, or {ME} if they are your own.")
        sheet = sheets.checks("" if reader == ME else reader)
    file = SheetFile.of(stamped or sheet, path, cells, sheets.language, code_page)
    edits, file.sheet = list(file.edits(step)), sheet
    file.take(step, edits, sheets.reader)
    file.take_first_answers(step)
    return file


def take_in(sheets: Sheets, path: Path, reader: str = "") -> int:
    """Take in a sheet or a copy of the store, and count the changes. Undo takes them back.

    A copy that lies in the folder then moves to `kept`.
    """
    if not path.is_file():
        raise LscnbError(f"There is no file {path}.")
    if path.resolve() == sheets.store.path.resolve():
        raise LscnbError(f"{path} is the store itself.")
    beside = {other.resolve(): other for other, _ in sheets.stamps()}
    path, file = beside.get(path.resolve(), path), None
    with muted():  # the other sheets first, and without a notice of this one
        sheets.take_edits()
    with sheets.store.step(f"taking in {path.name}") as step:
        if ".sqlite" in path.suffixes:
            conflict_copies.merge(step, Store(path, sheets.reader, is_read_only=True).read())
        else:
            file = _take_sheet(sheets, step, path, reader.strip())
    if file:
        sheets.record_reader(file.sheet.reader)
    if file and file.is_in_place:
        sheets.accept(file)
    elif path.resolve() in beside and not (file and file.faulty):
        keeping.set_aside(path)
    sheets.sync()
    return step.version - step.first_version


def _check_reader(sheets: Sheets, name: str) -> None:
    if slug(name) not in (readers := readers_of(sheets.store.read())):
        raise unknown("reader", name, readers) if readers else LscnbError("There are no readers.")


def keep_reader(sheets: Sheets, name: str) -> None:
    _check_reader(sheets, name)
    sheets.record_reader(name)


def remove_reader(sheets: Sheets, name: str) -> None:
    """Take back all of a reader's answers, and move their sheet to `kept`."""
    _check_reader(sheets, name)
    with sheets.store.step(f"removing the reader {name}") as step:
        remove_answers(step, slug(name))
        step.action = ""
        step.set("", READER, slug(name), None)
        for path in filter(Path.exists, map(sheets.checks(name).path.with_suffix, ENDINGS)):
            keeping.set_aside(path)
    sheets.sync()


def restore(sheets: Sheets) -> None:
    """Put the copy in place of a lost store, and add what only the sheets still show."""
    sheets.store.restore()
    sheets.forget()
    with muted():
        sheets.take_edits()
        for path in (sheets.path_of(notice.file) for notice in sheets.notices() if notice.file):
            sheet = sheets.by_name(path)
            if sheet and path.stem == sheet.path.stem and not sheet.reader:
                with suppress(LscnbError):  # its notice remains
                    take_in(sheets, path, ME)
    sheets.forget()
    sheets.sync()
