"""The command `check`."""

import warnings
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import lscnb
from lscnb.cli.shared import TABLE_FLAGS, with_flags
from lscnb.errors import LscnbError, LscnbWarning, count
from lscnb.settings import Settings


def _check_usages(path: Path, repair: Path | None, **options: Any) -> None:
    from lscnb.corpus.usages import AuditedUsages, check_usages

    if path.is_file():
        reading = check_usages(path, **options)
    else:
        bench = lscnb.load_benchmark(str(path), noise=True, language=options["language"])
        judgments = count(len(bench.judgments), "judgment")
        reading = AuditedUsages(bench.usages, bench.audit, [f"Read with {judgments}."])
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


@with_flags(*TABLE_FLAGS, "dates_from", "remove", "metadata", "clean")
def check(
    usages: Annotated[
        Path, Argument(metavar="TEXTS", help="A corpus, a file of usages, or a benchmark.")
    ],
    repair: Annotated[
        Path | None, Option(help="Write the usages, with their offsets repaired, to this file.")
    ] = None,
    *,
    flags: dict[str, Any],
) -> None:
    """Show how your texts are read, and what is left out or looks wrong. No model is run."""
    from lscnb.corpus.opening import holds_usages, open_corpus
    from lscnb.corpus.overview import describe_corpus

    if repair and repair.resolve() == usages.resolve():
        raise LscnbError("--repair would overwrite the file that it reads. Name another.")
    settings = Settings.checked(flags)
    reading = settings.model_dump(include={*TABLE_FLAGS})
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", LscnbWarning)
        if repair or holds_usages(str(usages), **reading):
            _check_usages(usages, repair, **reading)
        else:
            print(*describe_corpus(open_corpus(str(usages), settings, as_usages=False)), sep="\n")
    if notes := dict.fromkeys(
        str(w.message) for w in caught if issubclass(w.category, LscnbWarning)
    ):
        print("\nLeft out, or in doubt:", *notes, sep="\n  ")
