"""Has a release from 0.2.0 on write its sheets and params into a zip, for test_releases.py.

Run it with that release first on PYTHONPATH: python write_files.py RELEASE VERSION LETTERS
"""

import sys
import tempfile
import zipfile
from pathlib import Path

import pandas as pd

import lscnb
from lscnb.discovery import open_workbench

release, version, letters = Path(sys.argv[1]), sys.argv[2], sys.argv[3]
folder = Path(tempfile.mkdtemp())
options = {"periods": ["1840-1899", "1900-1959"], "language": "en", "model": "sense-small"}


def fill_in(name, column, value):
    sheet = pd.read_csv(folder / name, dtype=str, keep_default_na=False)
    sheet.assign(**{column: value(sheet)}).to_csv(folder / name, index=False)


def topics(texts):
    return texts.str.contains("river|boat|fish|shore").map({True: "river", False: "money"})


for _ in range(2):  # the second run takes the names in, and writes them as the release keeps them
    lscnb.discover(letters, words=["bank"], sense_names=folder / "sense-names.csv", **options)
    fill_in("sense-names.csv", "name", lambda sheet: topics(sheet["examples"]))

bench = open_workbench(letters, ["bank"], folder / "labels.csv", **options)
bench.label([0, 1, 2], "river")
bench.label([285, 286, 287], "money")
if version == "0.3.0":
    sample = lscnb.discovery.sample_to_check(bench.usages)
    bench.label(sample.index, "river", as_check=True)
if version == "0.4.0":
    from lscnb.widgets.corpus_explorer.exports import pin

    bench.ask_to_check("bank", others=["Bo"])
    fill_in("labels-check.csv", "sense", lambda _: "river")
    fill_in("labels-check-Bo.csv", "sense", lambda _: ["money"] * 2 + ["river"] * 38)
    bench.ask_to_check("bank")
    fill_in("labels-settle.csv", "sense", lambda _: "money")
    pin(folder, "bank", True)

with zipfile.ZipFile(Path(__file__).with_name(f"{version}.zip"), "w", zipfile.ZIP_DEFLATED) as out:
    for path in folder.glob("*.csv"):
        out.write(path, path.name)
    for path in [*release.glob("params/*.yaml"), *release.glob("figures/store/en/bert.json")]:
        out.write(path, path.relative_to(release))
