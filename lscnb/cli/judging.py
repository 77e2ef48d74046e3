"""The command `judgments`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lscnb.errors import LscnbError, count


def judgments(
    folder: Annotated[Path, Argument(help="A folder of results, or the store in it.")],
    take: Annotated[
        Path | None, Option(metavar="FILE", help="Take in a sheet, or a copy of the store.")
    ] = None,
    reader: Annotated[
        str, Option(metavar="NAME", help="Whose checks that sheet has; me for your own.")
    ] = "",
    language: Annotated[str | None, Option(help="The language of that sheet's words.")] = None,
    remove_reader: Annotated[
        str, Option(metavar="NAME", help="Take back all of a reader's answers.")
    ] = "",
    keep_reader: Annotated[
        str, Option(metavar="NAME", help="Confirm that a doubtful reader is real.")
    ] = "",
    restore: Annotated[
        bool, Option("--restore", help="Put the copy in place of a lost or damaged store.")
    ] = False,
) -> None:
    """Count a folder's judgments, and deal with the files and readers that wait for you."""
    from lscnb.annotation import repairs
    from lscnb.annotation.sheets import Sheets
    from lscnb.annotation.store import login_name

    folder, stem = folder.expanduser(), "labels"
    if folder.name.endswith("judgments.sqlite"):
        folder, stem = folder.parent, folder.name.removesuffix("judgments.sqlite")[:-1] or stem
    sheets = Sheets(folder / f"{stem}.csv", folder / "sense-names.csv", login_name(), language)
    if not (
        sheets.store.path.exists() or sheets.store.copy.exists() or sheets.labels_file.exists()
    ):
        raise LscnbError(f"{folder} holds no judgments.")
    if restore:
        repairs.restore(sheets)
    if keep_reader:
        repairs.keep_reader(sheets, keep_reader)
    if remove_reader:
        repairs.remove_reader(sheets, remove_reader)
    if take:
        path = folder / take if (folder / take).exists() else take
        changes = repairs.take_in(sheets, path, reader)
        print(f"Took {count(changes, 'change')} from {take}.")
    sheets.sync()
    stored = sheets.store.read()
    for word in filter(None, stored.words()):
        counts = [f"{kind} {len(stored.all(word, kind)):,}" for kind in stored.kinds(word)]
        print(f"{word}: {', '.join(counts) or 'none'}")
