"""The tour in JupyterLab, in headless Chromium."""

import json
import os
import re
import secrets
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pytest
import yaml
from playwright.sync_api import expect

from lscnb.study.templates import copy_templates

PATIENCE = 600_000  # milliseconds; only a fault, and no busy machine, makes a wait this long
MAKEFILE = (Path(__file__).parents[2] / "Makefile").read_text()
MAKE_LAB_ARGUMENTS = re.search(r"jupyter lab (.*)", MAKEFILE)[1].split()


@pytest.fixture
def open_notebook(tmp_path, small_params, browser_page, server):
    copy_templates(tmp_path)
    (tmp_path / "params/quick.yaml").write_text(yaml.dump(small_params))
    own = ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")
    env = os.environ | {name: str(tmp_path / name) for name in own}
    env |= {"HF_ENDPOINT": server.url, "HF_HUB_CACHE": str(tmp_path / "hub")}
    server.answer = lambda handler: handler.reply(status=404)
    options = [
        *MAKE_LAB_ARGUMENTS,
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
            address = json.loads(info.read_text())
            browser_page.set_default_timeout(PATIENCE)
            expect.set_options(timeout=PATIENCE)

            def open_one(name):
                browser_page.goto(
                    f"{address['url']}lab/tree/notebooks/{name}?token={address['token']}"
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


def wait_until(page, condition):
    deadline = time.monotonic() + PATIENCE / 1000
    while not condition():
        assert time.monotonic() < deadline
        page.wait_for_timeout(100)


def assert_redraws(explorer, move):
    before = explorer.locator("img").get_attribute("src")
    move()
    expect(explorer.locator("img")).not_to_have_attribute("src", before)


def test_every_explorer_answers_its_controls(open_notebook, markup, tmp_path, server):
    tour = open_notebook("00-start-here.ipynb")
    choose_from_menu(tour, "Run", "runmenu:run-all")
    expect(tour.locator(".lscnb-explorer")).to_have_count(5)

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

    change.get_by_label("model").select_option(label="mBERT")
    expect(change.locator("p.error")).to_contain_text("could not be downloaded")
    attempts = len(server.requests)
    change.get_by_text("Try again").click()
    wait_until(tour, lambda: len(server.requests) > attempts)

    layers = started(tour, "layers")
    layers.get_by_label("2", exact=True).check()
    expect(layers.locator("p.summary")).to_contain_text("sum:2,4 gives")

    graph = started(tour, "usage-graph")
    frame = graph.frame_locator("iframe")
    frame.locator("path[data-node]").last.hover()
    expect(frame.locator(".usage:visible")).to_contain_text(markup)
    graph.locator(".noUi-handle").press("Home")
    expect(graph.locator("p.summary")).to_contain_text("into 1 sense.")
    graph.get_by_label("period").select_option(index=1)
    expect(graph.locator("p.summary")).to_contain_text("8 usages")
    graph.get_by_text("Save figure and table").click()
    expect(graph).to_contain_text("Saved")
    assert len(pd.read_csv("runs/quick/saved/usage-graph-1.csv")) == 8

    if find_spec("gensim"):
        reliability = started(tour, "reliability")
        assert_redraws(reliability, lambda: type_into(reliability, "word", "sword"))

    own = tour.locator(".lscnb-corpus")
    type_into(own, "Word or phrase", "bank")
    expect(own.locator(".sense-list")).to_be_visible()
    expect(own.locator(".word-verdict")).to_contain_text("changed")  # the last redraw
    own.get_by_label("Name of").first.fill("shore")
    own.get_by_label("Name of").first.press("Enter")
    expect(own.locator(".usage").first).to_contain_text("shore")
    own.locator(".usage").first.press("x")  # which JupyterLab would take for "cut this cell"
    expect(own.get_by_label("Tick this usage").first).to_be_checked()

    assert tour.evaluate("window.ran") is None
    expect(tour.locator(".jp-OutputArea [data-mime-type$='error']")).to_have_count(0)

    tour.locator(".jp-BreadCrumbs-home").click()
    for folder in ("params", "runs"):
        expect(tour.locator(".jp-DirListing-content")).to_contain_text(folder)
