"""Has release 0.5.0 write a store and its sheets into a zip, for test_releases.py.

Run it with that release first on PYTHONPATH: python write_store.py RELEASE LETTERS
"""

import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

import pandas as pd

from lscnb.workbench import open_workbench

release, letters, folder = Path(sys.argv[1]), sys.argv[2], Path(tempfile.mkdtemp())
options = {"periods": ["1840-1899", "1900-1959"], "language": "en"}


def fill_in(name, senses):
    sheet = pd.read_csv(folder / name, dtype=str, keep_default_na=False)
    sheet.assign(sense=senses).to_csv(folder / name, index=False)


bench = open_workbench(letters, folder, **options)
bank = bench.word("bank")
bank.label([0, 1, 2], "river")
bank.label([285, 286, 287], "cash")
bank.rename("cash", "money")
bank.add_rule("river", near="shore")
bank.write_sheets(["Bo", "Cy"])  # Cy has not answered yet
fill_in("labels-check.csv", "river")
fill_in("labels-check-Bo.csv", ["money"] * 2 + ["river"] * 38)
bank.write_sheets()
fill_in("labels-settle.csv", "money")
bench.pin("bank")
bank.label([3], "money")
bank.undo()

# In this folder, the release takes a copy of a sheet for a further reader.
shutil.copytree(folder, copied := Path(tempfile.mkdtemp(), "copied"))
shutil.copy(copied / "labels-check.csv", copied / "labels-check-spare.csv")
open_workbench(letters, copied, **options)
shutil.move(copied, folder)

with zipfile.ZipFile(Path(__file__).with_name("0.5.0.zip"), "w", zipfile.ZIP_DEFLATED) as out:
    for path in sorted(folder.rglob("*.*")):
        out.write(path, path.relative_to(folder))
    for path in [*release.glob("params/*.yaml"), *release.glob("figures/store/en/bert.json")]:
        out.write(path, path.relative_to(release))
