"""The command `check`."""

import warnings
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import lscnb
from lscnb.cli.shared import (
    Clean,
    Columns,
    DatesFrom,
    DayFirst,
    Encoding,
    Language,
    Metadata,
    Remove,
    Sheet,
    column_roles,
)
from lscnb.errors import LscnbError, LscnbWarning, count


def _check_corpus(source: str, **reading: Any) -> None:
    from lscnb.corpus.choices import corpus_in_periods
    from lscnb.corpus.language import with_language
    from lscnb.corpus.overview import describe_corpus

    corpus = with_language(lscnb.read_corpus(source, **reading))
    print(*describe_corpus(corpus_in_periods(corpus)), sep="\n")


def _check_usages(path: Path, repair: Path | None, **options: Any) -> None:
    from lscnb.data.usages import Reading, check_usages

    if path.is_file():
        reading = check_usages(path, **options)
    else:
        bench = lscnb.load_benchmark(str(path), noise=True, language=options["language"])
        judgments = count(len(bench.judgments), "judgment")
        reading = Reading(bench.usages, bench.audit, [f"Read with {judgments}."])
    table, findings = reading.usages, reading.findings
    sizes = table.groupby(["lemma", "period"], observed=True).size().unstack(fill_value=0)
    print(*reading.description, sep="\n")
    print(
        f"{count(len(table), 'usage')} of {count(len(sizes), 'word')} in "
        f"{count(sizes.shape[1], 'period')}:"
    )
    print(sizes.to_string(max_cols=12))
    print(f"\n{count(len(findings), 'row')} to look at" + (":" if len(findings) else "."))
    if len(findings):
        print(findings.drop(columns="file").to_string(index=False))
    if repair:
        lscnb.write_table(table, repair)


def check(
    usages: Annotated[
        Path, Argument(metavar="TEXTS", help="A corpus, a file of usages, or a benchmark.")
    ],
    repair: Annotated[
        Path | None, Option(help="Write the usages, with their offsets repaired, to this file.")
    ] = None,
    language: Language = None,
    columns: Columns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    day_first: DayFirst = None,
    dates_from: DatesFrom = None,
    remove: Remove = None,
    metadata: Metadata = None,
    clean: Clean = None,
) -> None:
    """Show how your texts are read, and what is left out or looks wrong. No model is run."""
    from lscnb.corpus.opening import holds_usages

    if repair and repair.resolve() == usages.resolve():
        raise LscnbError("--repair would overwrite the file that it reads. Name another.")
    reading: dict[str, Any] = {"language": language, "columns": column_roles(columns)}
    reading |= {"encoding": encoding, "sheet": sheet, "day_first": day_first}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", LscnbWarning)
        if repair or holds_usages(str(usages), **reading):
            _check_usages(usages, repair, **reading)
        else:
            reading |= {"dates_from": dates_from, "remove": remove, "metadata": metadata}
            _check_corpus(str(usages), clean=clean or (), **reading)
    if notes := dict.fromkeys(
        str(w.message) for w in caught if issubclass(w.category, LscnbWarning)
    ):
        print("\nLeft out, or in doubt:", *notes, sep="\n  ")
