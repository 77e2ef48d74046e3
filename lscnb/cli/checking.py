"""The command `check`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import lscnb
from lscnb.cli.shared import Columns, DayFirst, Encoding, Language, Sheet, Usages, column_roles
from lscnb.errors import LscnbError, count


def check(
    usages: Usages,
    repair: Annotated[Path | None, Option(help="Write the repaired usages here.")] = None,
    language: Language = None,
    columns: Columns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    day_first: DayFirst = None,
) -> None:
    """Show how a file of usages, or a benchmark's folder, is read, and every suspect row."""
    from lscnb.data.usages import Reading, check_usages

    if repair and repair.resolve() == usages.resolve():
        raise LscnbError("--repair would overwrite the file that it reads. Name another.")
    if usages.is_dir():
        bench = lscnb.load_benchmark(usages, noise=True, language=language)
        reading = Reading(
            bench.usages, bench.audit, [f"Read with {count(len(bench.judgments), 'judgment')}."]
        )
    else:
        reading = check_usages(
            usages,
            language=language,
            columns=column_roles(columns),
            encoding=encoding,
            sheet=sheet,
            day_first=day_first,
        )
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
