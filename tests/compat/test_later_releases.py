"""What a user of 0.2.0 or 0.3.0 has works with today's package. See make_later_archive.py."""

import importlib
import inspect
import json
import zipfile
from pathlib import Path

import pandas as pd
import pytest
import yaml

from lscnb import LscnbWarning
from lscnb.discovery import open_workbench, sorting_accuracy
from lscnb.study.params_file import load_params
from lscnb.study.run import run_study


@pytest.fixture(autouse=True, params=["0.2.0", "0.3.0"])
def release(request):
    zipfile.ZipFile(Path(__file__).with_name(f"release-{request.param}.zip")).extractall()


def test_every_public_name_is_there_and_takes_the_same_arguments():
    for package, public in json.loads(Path("names.json").read_text()).items():
        for name, arguments in public.items():
            value = getattr(importlib.import_module(package), name)
            if arguments:
                assert list(inspect.signature(value).parameters)[:1] == arguments[:1], name
                assert set(arguments) <= set(inspect.signature(value).parameters), name


def test_its_params_files_are_read():
    names = [load_params(str(path)).name for path in sorted(Path("params").iterdir())]
    assert names == ["google-books", "my-corpus", "my-method", "paper", "quick", "workbench"]


def test_its_notebooks_for_ones_own_texts_run_with_its_sheets(small_params, corpus_folder):
    def marked(year, line=0):
        text = (corpus_folder / f"letter-{year}.txt").read_text().splitlines()[line]
        return text.replace("bank", "[[bank]]")

    Path("params/small.yaml").write_text(yaml.dump(small_params))
    Path("runs/small").mkdir(parents=True)
    label = {"word": "bank", "sense": "money", "text": marked(1950), "format": 1}
    pd.DataFrame([label]).to_csv("runs/small/labels.csv", index=False)
    examples = " | ".join(marked(1845, line) for line in range(8))
    name = {"word": "bank", "sense": "river", "name": "river", "anchors": "", "format": 2}
    pd.DataFrame([name | {"examples": examples}]).to_csv("runs/small/sense-names.csv", index=False)

    run_study("small", {}, ["own-corpus", "validation", "workbench"])
    senses = pd.read_csv("runs/small/tables/senses.csv").query("lemma == 'bank' and share > 0.5")
    assert senses["sense"].iloc[0] == "river"
    assert marked(1950) in set(
        pd.read_csv("runs/small/labels.csv").query("sense == 'money'")["text"]
    )


@pytest.mark.parametrize("release", ["0.3.0"], indirect=True)
def test_its_checks_count_for_the_periods_that_they_were_drawn_from_and_no_others(sense_encoder):
    def bench(periods):
        return open_workbench(
            "usages.csv", ["bank"], "labels.csv", periods=periods, model=sense_encoder
        )

    assert sorting_accuracy(bench(50).sorted("bank")).startswith("Of 40 usages")
    bench(50).ask_to_check("bank")
    assert pd.read_csv("labels-check.csv")["sense"].tolist() == ["river"] * 40
    with pytest.warns(LscnbWarning, match="used for no estimate"):
        assert (bench(["1850-1859", "1860-1949"]).sorted("bank")["checked_as"] != "").sum() < 40
