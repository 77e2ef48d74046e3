"""The report in headless Chromium, with the network off."""

import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from lscnb.report.stored_report import write_stored_report

FIGURES = Path(__file__).parents[2] / "figures"


@pytest.fixture
def report(run, browser_page):
    problems, url = [], (run / "report.html").as_uri()
    browser_page.context.set_offline(True)
    browser_page.on("request", lambda request: request.url == url or problems.append(request.url))
    browser_page.on("console", lambda message: problems.append(message.text))
    browser_page.on("pageerror", problems.append)
    browser_page.goto(url)
    yield browser_page
    assert problems == []


def test_sentences_are_as_typed_and_code_is_hidden(report, markup):
    assert markup in report.locator("figure.sentences td:has(mark)").last.inner_text()
    assert report.evaluate("window.ran") is None
    code = report.locator("pre.code").first
    assert not code.is_visible()
    report.check("#show-code")
    assert code.is_visible()
    assert not any(noise in report.inner_text("body") for noise in ("Explorer(", "%|", "Warning:"))


def test_tables_sort_by_value(report):
    pytest.importorskip("gensim")  # for this table
    table = report.locator("figure", has_text="Reliability on fixed and on resampled")
    for descending in (False, True):
        table.get_by_role("columnheader", name="r@1").click()
        values = [float(text) for text in table.locator("td:nth-child(3)").all_inner_texts()]
        assert values == sorted(values, reverse=descending) and len(set(values)) > 2


def test_a_graph_points_zooms_and_pans(report, markup):
    graph = report.locator(".live-graph").last
    svg = graph.locator("svg")

    def box():
        return [float(number) for number in svg.get_attribute("viewBox").split()]

    graph.locator("path[data-node]").last.hover()
    assert markup in graph.locator(".usage:visible").inner_text()
    home = box()
    svg.click(position={"x": 20, "y": 20})
    report.mouse.wheel(0, -100)
    report.wait_for_function(
        "([svg, width]) => svg.viewBox.baseVal.width < width", arg=[svg.element_handle(), home[2]]
    )
    zoomed, corner = box(), svg.bounding_box()
    report.mouse.down(), report.mouse.move(corner["x"] + 120, corner["y"] + 20), report.mouse.up()
    assert box()[0] < zoomed[0] and box()[2] == zoomed[2]
    graph.get_by_text("Reset").click()
    assert box() == home


def test_it_fits_a_phone(report):
    report.set_viewport_size({"width": 375, "height": 700})
    assert report.evaluate("document.documentElement.scrollWidth") <= 375
    sentence = report.locator("figure.sentences td:has(mark)").first.bounding_box()
    assert sentence["x"] >= 0 and sentence["x"] + sentence["width"] <= 375


def test_the_ranked_list_leads_to_a_card_and_the_concordance_filters(report, run):
    assert "One of them changed: “bank”." in report.inner_text("header")
    report.locator(".ranked").get_by_role("link", name="bank").click()
    assert report.locator(".card:target blockquote mark").first.inner_text() == "bank"

    concordance = report.locator("figure", has_text="The sampled usages of the words above")
    concordance.get_by_label("word").select_option("bank")
    concordance.get_by_label("period").select_option("1920-1959")
    concordance.get_by_label("search").fill("LOAN")
    usages = pd.read_csv(run / "tables/concordance.csv").query("period == '1920-1959'")
    expected = usages[usages["lemma"] == "bank"]["context"].str.lower().str.contains("loan").sum()
    assert 0 < concordance.locator("tbody tr:visible").count() == expected


def concordance_of(report):
    return report.locator("figure", has_text="The sampled usages of the words above")


def test_every_link_within_the_page_leads_somewhere(report):
    anchors = report.eval_on_selector_all("a[href^='#']", "all => all.map(a => a.hash.slice(1))")
    ids = set(report.eval_on_selector_all("[id]", "all => all.map(own => own.id)"))
    assert {own for own in anchors if own and not own.startswith("usages?")} <= ids
    report.locator(".ranked .grade").first.click()
    assert report.locator(":target").inner_text() == "How sure is this?"


def test_a_sense_and_a_point_of_a_chart_lead_to_their_usages(report, run):
    usages = pd.read_csv(run / "tables/concordance.csv").query("lemma == 'bank'")
    card, rows = report.locator(".card").first, concordance_of(report).locator("tbody tr:visible")
    sense = card.locator(".sense a").first
    sense.click()
    own = usages[usages["name"] == sense.inner_text()]
    expect(rows).to_have_count(len(own))
    card.locator("a.point").first.dispatch_event("click")
    expect(rows).to_have_count(len(own.query("period == '1840-1879'")))


def test_search_covers_sources_and_phrases_and_a_printed_table_says_so(report, run):
    usages = pd.read_csv(run / "tables/concordance.csv")
    phrase, year = " ".join(usages["context"][0].split()[3:6]), usages["year"][0]
    concordance = concordance_of(report)
    concordance.get_by_label("search").fill(f"“{phrase}” {year}")
    expected = usages[usages["context"].str.contains(phrase) & (usages["year"] == year)]
    assert concordance.locator("tbody tr:visible").count() == len(expected)
    with report.expect_download() as download:
        concordance.get_by_text("Download this table").click()
    assert pd.read_csv(download.value.path())["usage"].tolist() == expected["context"].tolist()
    report.emulate_media(media="print")
    assert "filtered by search" in concordance.get_by_role("status").inner_text()
    assert concordance.get_by_role("status").is_visible()


def test_the_command_takes_the_sentences_out(run, browser_page):
    shutil.copytree(run, "copy")
    command = [sys.executable, "-m", "lscnb", "report", "copy", "--no-sentences", "--out", "a.html"]
    subprocess.run(command, check=True)
    browser_page.goto(Path("a.html").resolve().as_uri())
    assert browser_page.locator(".card").count() and not browser_page.locator("mark").count()
    assert not browser_page.locator("a[href^='#usages']").count()


def test_the_papers_tables_fit_a_desktop_and_its_graphs_zoom(browser_page):
    browser_page.goto(write_stored_report(FIGURES, Path("papers.html").resolve()).as_uri())
    too_wide = "all => all.filter(own => own.scrollWidth > own.clientWidth).length"
    assert browser_page.eval_on_selector_all("[id^=table-periti] .scroll", too_wide) == 0
    assert browser_page.locator("nav li").count() == browser_page.locator("section figure").count()
    graph = browser_page.locator(".live-graph").first
    before = graph.locator("svg").get_attribute("viewBox")
    graph.get_by_label("Zoom in").click()
    assert graph.locator("svg").get_attribute("viewBox") != before
    assert not browser_page.locator("mark").count()
