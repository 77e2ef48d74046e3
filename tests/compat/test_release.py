"""What a user of release 0.1.0 has on disk works with today's package.

The archive was written by that release: see make_release_archive.py.
"""

import importlib
import inspect
import json
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import lscnb
from lscnb.study.params_file import load_params
from lscnb.study.run import earlier_steps, run_study
from lscnb.study.store import Key, Store

ARCHIVE = Path(__file__).with_name("release-0.1.0.zip")
# Rounding differs between processors, and these methods turn that into other clusters.
UNSTABLE_MEASURES = ["ap_jsd", "widid", "AP+JSD", "WiDiD"]
NEVER_PUBLIC = {"choose_dtype", "operations_per_second"}  # no notebook called them
STEADY_TABLES = [
    *("benchmarks-as-read", "occurrences", "verdicts", "periti-table-1", "periti-table-4"),
    *("periti-table-5", "periti-table-6", "periti-table-8"),
]


@pytest.fixture(autouse=True)
def release():
    zipfile.ZipFile(ARCHIVE).extractall()


def test_every_function_and_class_is_where_it_was_and_takes_the_same_arguments():
    for module_name, defined in json.loads(Path("names.json").read_text()).items():
        module = importlib.import_module(module_name)
        for name in defined.keys() - NEVER_PUBLIC:
            value = getattr(module, name)
            if defined[name]:
                assert set(defined[name]) <= set(inspect.signature(value).parameters), name


def test_its_params_files_keep_their_values():
    manifest = json.loads(Path("runs/small/manifest.json").read_text())
    assert load_params("small").model_dump().items() >= manifest["params"].items()
    assert [load_params(name).models for name in ("quick", "my-corpus", "google-books")] == [
        ["bert"],
        ["bert"],
        ["mbert"],
    ]


def test_its_cache_is_used(monkeypatch):
    monkeypatch.setattr("lscnb.embedding.encoder.load_encoder", None)
    vectors = lscnb.embed(lscnb.load_benchmark("mine").usages, "tiny4")
    assert len(lscnb.change_scores(vectors)) == 6


def test_its_store_is_read_whole_before_and_after_migration():
    store, folder = Store(Path("runs/small/store")), Path("runs/small/store")
    stored = [
        (Key(**json.loads(path.read_text())["key"]), pd.read_csv(path.with_suffix(".csv")))
        for path in folder.glob("*/*/*.json")
    ]
    before = [store.load(key) for key, _ in stored]
    store.migrate()
    assert len(stored) > 20 and not list(folder.glob("*/*/*"))
    for (key, written), (table, provenance) in zip(stored, before, strict=True):
        numbers = table.select_dtypes("number")
        pd.testing.assert_frame_equal(numbers, written[numbers.columns])
        assert list(table) == list(written)
        assert store.load(key)[0].equals(table) and store.load(key)[1] == provenance


def test_its_run_folder_is_continued():
    assert list(earlier_steps(load_params("small"))) == ["01-embedding"]
    assert earlier_steps(load_params("small", {"seed": 1})) == {}


def test_its_notebooks_give_the_same_tables():
    pytest.importorskip("gensim")
    shutil.move("runs/small/tables", "expected")
    run_study("small", {})
    for expected in Path("expected").iterdir():
        old, new = pd.read_csv(expected), pd.read_csv(f"runs/small/tables/{expected.name}")
        assert list(old) == list(new), expected.name
        if expected.stem in STEADY_TABLES:
            if "measure" in old:
                old, new = (t[~t["measure"].isin(UNSTABLE_MEASURES)] for t in (old, new))
            pd.testing.assert_frame_equal(old, new, atol=1e-3, obj=expected.name)
