"""What users stored with each release opens whole. Each zip was written by its release.

That of 0.1.0 has a run's folder, its cache, and the texts and the model behind it. For the later
ones, see write_files.py and write_store.py.
"""

import json
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import lscnb
from lscnb.study.params_file import load_params
from lscnb.study.run import run_study
from lscnb.study.run_folder import apart_from_other_runs
from lscnb.study.store import Key, Store
from lscnb.workbench import open_workbench

LATER = ["0.2.0", "0.3.0", "0.4.0", "0.5.0"]
pytestmark = pytest.mark.filterwarnings("ignore:Too few usages")


def unpack(version):
    with zipfile.ZipFile(Path(__file__).with_name(f"{version}.zip")) as archive:
        archive.extractall()


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


@pytest.fixture
def open_bank(corpus_folder, sense_encoder):
    def call(folder=".", source=corpus_folder):
        settings = {"periods": ["1840-1899", "1900-1959"], "language": "en", "model": sense_encoder}
        return open_workbench(source, folder, **settings).word("bank")

    return call


@pytest.mark.parametrize("version", ["0.1.0", *LATER])
def test_params_files_load(version):
    unpack(version)
    loaded = {path.stem: load_params(str(path)) for path in Path("params").iterdir()}
    assert len(loaded) > 4 and loaded["quick"].corpus == "sotu"
    assert version != "0.1.0" or loaded["small"].periods == 40


def test_the_first_cache_is_used(monkeypatch):
    unpack("0.1.0")
    monkeypatch.setattr("lscnb.embedding.encoder.load_encoder", None)
    assert len(lscnb.change_scores(lscnb.embed(lscnb.load_benchmark("mine").usages, "tiny4"))) == 6


def test_the_first_store_is_read_whole_before_and_after_migration():
    unpack("0.1.0")
    store = Store(Path("runs/small/store"))
    stored = [
        (Key(**json.loads(path.read_text())["key"]), pd.read_csv(path.with_suffix(".csv")))
        for path in store.folder.glob("*/*/*.json")
    ]
    before = [store.load(key) for key, _ in stored]
    store.migrate()
    assert len(stored) > 20 and not list(store.folder.glob("*/*/*"))
    for (key, written), (table, provenance) in zip(stored, before, strict=True):
        numbers = table.select_dtypes("number")
        pd.testing.assert_frame_equal(numbers, written[numbers.columns])
        assert list(table) == list(written)
        assert store.load(key)[0].equals(table) and store.load(key)[1] == provenance


def test_the_first_run_folder_is_continued_and_its_notebook_gets_one_message():
    unpack("0.1.0")
    assert apart_from_other_runs(load_params("small")).folder == Path("runs/small")
    assert apart_from_other_runs(load_params("small", {"seed": 1})).folder != Path("runs/small")
    with pytest.raises(lscnb.LscnbError, match="copy today's with `lscnb init NEW-FOLDER`"):
        run_study("small", {})
    assert Path("runs/small/tables/periti-table-1.csv").exists()


def test_the_first_names_keep_their_usages(open_bank):
    unpack("0.1.0")
    sheet = read(path := "runs/small/sense-names.csv")
    sheet.assign(name=["shore", "", ""]).to_csv(path, index=False)
    usages = open_bank("runs/small", "letters").sorted().set_index("id")
    senses = usages["sense"][sheet["anchors"][0].split(" | ")]
    # They are examples, so one that today's encoder finds far from the rest is "other".
    assert set(senses) <= {"shore", "other"} and (senses == "shore").mean() >= 0.6


@pytest.mark.parametrize("version", LATER)
def test_names_labels_and_results(version, open_bank):
    unpack(version)
    names, bank = set(read("sense-names.csv")["name"]), open_bank()
    assert set(bank.judged.senses.names.values()) == names == {"river", "money"}
    labels = bank.judged.labels["sense"].map(bank.judged.senses.name).to_dict()
    assert labels == dict.fromkeys([0, 1, 2], "river") | dict.fromkeys([285, 286, 287], "money")
    entry = json.loads(Path("figures/store/en/bert.json").read_text())["results"][0]
    table, _ = Store(Path("figures/store")).load(
        Key(entry["kind"], "en", "bert", entry["settings"])
    )
    assert len(table) == len(entry["csv"]) - 1


@pytest.mark.parametrize("version", LATER[:1])
def test_names_alone_sort_the_usages(version, open_bank):
    unpack(version)
    Path("labels.csv").unlink()
    usages = open_bank().sorted()
    assert ((usages["sense"] == "money") == (usages["year"] >= 1900)).mean() > 0.9


@pytest.mark.parametrize("version", LATER[1:])
def test_checks_count_as_they_did(version, open_bank):
    unpack(version)
    assert open_bank().accuracy().startswith("Of 40 usages")


def test_a_second_readers_answers_settlements_and_pins(open_bank, corpus_folder):
    unpack("0.4.0")
    bank = open_bank()
    assert "agreed on 38" in bank.agreement() and "settled all of the other 2" in bank.agreement()
    assert (bank.sorted()["checked_as"] == "money").sum() == 2
    assert open_workbench(corpus_folder, ".").pinned() == ["bank"]
