"""Writes release-0.2.0.zip: that release's notebooks, params and public names.

Run it with the release first on PYTHONPATH: python make_0_2_0_archive.py RELEASE
"""

import importlib
import inspect
import json
import sys
import zipfile
from pathlib import Path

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

with zipfile.ZipFile(
    Path(__file__).with_name("release-0.2.0.zip"), "w", zipfile.ZIP_DEFLATED
) as archive:
    archive.writestr("names.json", json.dumps(names))
    for path in sorted([*release.glob("notebooks/*.ipynb"), *release.glob("params/*.yaml")]):
        archive.write(path, path.relative_to(release))
