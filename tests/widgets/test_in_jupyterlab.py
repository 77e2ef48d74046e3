"""The tour and the workbench in JupyterLab, in headless Chromium."""

import json
import os
import secrets
import subprocess
import sys
import time

import pandas as pd
import pytest
import yaml
from playwright.sync_api import expect

from lscnb.study.templates import copy_templates

PATIENCE = 40_000  # milliseconds


@pytest.fixture
def open_notebook(tmp_path, small_params, browser_page):
    copy_templates(tmp_path)
    for name in ("quick", "workbench"):
        values = small_params | ({"words": ["bank"], "examples": []} if name == "workbench" else {})
        (tmp_path / f"params/{name}.yaml").write_text(yaml.dump(values))
    own = ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")
    env = os.environ | {name: str(tmp_path / name) for name in own}
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"),
        f"--IdentityProvider.token={secrets.token_hex()}",
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    settings = tmp_path / "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab"
    for name, values in {
        "notebook-extension/tracker": {"windowingMode": "none"},
        "apputils-extension/notification": {"fetchNews": "false"},
    }.items():
        (settings / name).parent.mkdir(parents=True)
        (settings / f"{name}.jupyterlab-settings").write_text(json.dumps(values))
    with subprocess.Popen([sys.executable, "-m", "jupyterlab", *options], env=env) as lab:
        try:
            info = tmp_path / f"JUPYTER_RUNTIME_DIR/jpserver-{lab.pid}.json"
            while not (info.exists() and info.stat().st_size):
                assert lab.poll() is None
                time.sleep(0.2)
            server = json.loads(info.read_text())
            browser_page.set_default_timeout(PATIENCE)
            expect.set_options(timeout=PATIENCE)

            def open_one(name):
                browser_page.goto(
                    f"{server['url']}lab/tree/notebooks/{name}?token={server['token']}"
                )
                expect(browser_page.locator("#jp-main-statusbar")).to_contain_text("Idle")
                return browser_page

            yield open_one
        finally:
            lab.terminate()


def choose_from_menu(page, menu, command):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(f'.lm-Menu [data-command="{command}"]').click()


def started(page, name):
    explorer = page.locator(f".explore-{name}")
    if explorer.locator("button.mod-primary").is_visible():
        explorer.locator("button.mod-primary").click()
    expect(explorer.locator("p.summary")).to_be_visible()
    return explorer


def type_into(explorer, name, text):
    box = explorer.get_by_label(name, exact=True)
    box.fill(text), box.press("Enter")


def assert_redraws(explorer, move):
    before = explorer.locator("img").get_attribute("src")
    move()
    expect(explorer.locator("img")).not_to_have_attribute("src", before)


def test_every_explorer_answers_its_controls(open_notebook, markup, usages, tmp_path):
    tour = open_notebook("00-start-here.ipynb")
    choose_from_menu(tour, "Run", "runmenu:run-all")
    expect(tour.locator(".lscnb-explorer")).to_have_count(6)

    sentences = started(tour, "sentences")
    assert_redraws(sentences, lambda: type_into(sentences, "second", "The old bank."))
    expect(sentences.locator("p.summary")).to_contain_text("mean")

    change = started(tour, "change")
    assert_redraws(change, lambda: change.get_by_label("measure").select_option(label="PRT"))
    expect(change.locator("td").nth(1)).to_contain_text(markup)
    change.get_by_text("Save figure and table").click()
    expect(change).to_contain_text("Saved")
    assert (tmp_path / "runs/quick/saved/change-1.png").exists()
    type_into(change, "layers", "99")
    expect(change.locator("p.error")).to_contain_text("no such layer")

    layers = started(tour, "layers")
    layers.get_by_label("2", exact=True).check()
    expect(layers.locator("p.summary")).to_contain_text("sum:2,4 gives")

    graph = started(tour, "usage-graph")
    frame = graph.frame_locator("iframe")
    frame.locator("path[data-node]").last.hover()
    expect(frame.locator(".usage:visible")).to_contain_text(markup)
    graph.locator(".noUi-handle").press("Home")
    expect(graph.locator("p.summary")).to_contain_text("into 1 sense.")

    reliability = started(tour, "reliability")
    assert_redraws(reliability, lambda: type_into(reliability, "word", "sword"))

    own = started(tour, "own-corpus")
    type_into(own, "word", "Stock")
    expect(own.locator("p.summary")).to_contain_text("stock: ")
    usages.to_csv("mine.csv", index=False)
    with tour.expect_file_chooser() as chooser:
        own.get_by_text("Upload a usage file").click()
    chooser.value.set_files(tmp_path / "mine.csv")
    own.get_by_text("Embed and examine").click()
    expect(own.locator("th").filter(has_text="2000")).to_be_visible()

    own.get_by_role("button", name="1. bank").click()
    expect(own.locator(".explore-workbench")).to_be_visible()

    assert tour.evaluate("window.ran") is None
    expect(tour.locator(".jp-OutputArea [data-mime-type$='error']")).to_have_count(0)


def test_labels_that_were_clicked_are_there_after_a_restart(open_notebook, tmp_path):
    page = open_notebook("11-workbench.ipynb")
    choose_from_menu(page, "Run", "runmenu:run-all")
    bench = page.locator(".explore-workbench")
    expect(bench).to_be_visible()
    started(page, "workbench")
    bench.get_by_label("sort by").select_option(label="date")
    for line, sense in enumerate(["river", "shore"]):
        type_into(bench, "new sense", sense)
        bench.locator(".line").nth(line).get_by_role("button", name=sense).click()
        expect(bench.locator("p.summary")).to_contain_text(f"{line + 1} labelled")
    assert_redraws(bench, lambda: type_into(bench, "rename", "shore = coast"))

    choose_from_menu(page, "Kernel", "runmenu:restart-and-run-all")
    page.locator(".jp-Dialog button.jp-mod-accept").click()
    expect(bench.locator("button.mod-primary")).to_be_visible()
    started(page, "workbench")
    bench.get_by_label("sort by").select_option(label="date")
    expect(bench.locator(".line button.mod-success")).to_have_text(["river", "coast"])
    sheet = pd.read_csv(tmp_path / "runs/workbench/labels.csv")
    assert sheet["sense"].dropna().tolist() == ["river", "coast"]
