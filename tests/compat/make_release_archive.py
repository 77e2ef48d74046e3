"""Writes release-0.1.0.zip: what a user of that release has on disk.

Check the release out, put it first on PYTHONPATH, and run this file with its own tests/conftest.py:
    cp make_release_archive.py RELEASE/tests/test_archive.py
    ARCHIVE=$PWD/release-0.1.0.zip pytest RELEASE/tests/test_archive.py
"""

import ast
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import yaml

import lscnb

KEPT = [
    *("notebooks/*", "params/*", "tiny4/*", "letters/*", "mine/**/*.*", "wordnet/*", "names.json"),
    *("cache/v1/vectors/**/*.*", "runs/small/store/**/*.*", "runs/small/tables/*.csv"),
    *("runs/small/manifest.json", "runs/small/01-*", "runs/small/sense-names.csv"),
]


def defined_names():
    """The functions and classes of each module, with their arguments."""
    root, names = Path(lscnb.__file__).parent, {}
    for path in sorted(root.rglob("[a-z]*.py")):
        module = ".".join(path.relative_to(root.parent).with_suffix("").parts)
        names[module] = {
            node.name: [a.arg for a in node.args.args + node.args.kwonlyargs]
            if isinstance(node, ast.FunctionDef)
            else []
            for node in ast.parse(path.read_text()).body
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name[0] != "_"
        }
    return names


def test_write_the_archive(small_params, model, corpus_folder):
    subprocess.run([sys.executable, "-m", "lscnb", "init", "."], check=True)
    shutil.copytree(model, "tiny4")
    shutil.copytree(corpus_folder, "letters")
    shutil.copytree(small_params["benchmarks"][0], "mine")
    shutil.copytree(small_params["wordnet"], "wordnet")
    paths = {"benchmarks": ["mine"], "models": ["tiny4"], "wordnet": "wordnet"}
    paths |= {"corpus": "letters", "w2v_corpus": "letters", "sweep_sizes": [2]}
    Path("params/small.yaml").write_text(yaml.dump(small_params | paths))
    subprocess.run([sys.executable, "-m", "lscnb", "run", "small"], check=True)
    shutil.rmtree("cache")  # all of it would be too large
    lscnb.embed(lscnb.load_benchmark("mine").usages, "tiny4")
    Path("names.json").write_text(json.dumps(defined_names()))
    with zipfile.ZipFile(os.environ["ARCHIVE"], "w", zipfile.ZIP_LZMA) as archive:
        for path in sorted(path for pattern in KEPT for path in Path().glob(pattern)):
            archive.write(path)
        assert "runs/small/manifest.json" in archive.namelist()
