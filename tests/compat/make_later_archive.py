"""Writes release-VERSION.zip, from 0.2.0 on: its notebooks, params and public names.

From 0.3.0 it also has a sheet of checks that the release drew, with the usages.
Run it with the release first on PYTHONPATH: python make_later_archive.py RELEASE VERSION
"""

import importlib
import inspect
import json
import sys
import tempfile
import zipfile
from pathlib import Path

import pandas as pd

import lscnb

release = Path(sys.argv[1])
packages = [
    ".".join(path.parent.relative_to(release).parts)
    for path in release.glob("lscnb/**/__init__.pyi")
]
names = {}
for package in sorted([*packages, "lscnb.widgets"]):
    module = importlib.import_module(package)
    values = {name: getattr(module, name) for name in module.__all__}
    names[package] = {
        name: list(inspect.signature(value).parameters) if inspect.isfunction(value) else []
        for name, value in values.items()
    }


def add_checks(archive):
    rows = [("bank", 1850 + n // 2, f"Boat {n} by the bank of the river.") for n in range(200)]
    table = pd.DataFrame(rows, columns=["lemma", "year", "context"])
    with tempfile.TemporaryDirectory() as folder:
        labels = Path(folder, "labels.csv")
        bench = lscnb.discovery.open_workbench(table, ["bank"], labels, periods=50)
        bench.label([0, 1], "river")
        sample = lscnb.discovery.sample_to_check(bench.usages)
        bench.label(sample.index, "river", as_check=True)
        for path in Path(folder).glob("*.csv"):
            archive.write(path, path.name)
    archive.writestr("usages.csv", table.to_csv(index=False))


target = Path(__file__).with_name(f"release-{sys.argv[2]}.zip")
with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
    if sys.argv[2] != "0.2.0":
        add_checks(archive)
    archive.writestr("names.json", json.dumps(names))
    for path in sorted([*release.glob("notebooks/*.ipynb"), *release.glob("params/*.yaml")]):
        archive.write(path, path.relative_to(release))
