"""The report in headless Chromium, with the network off."""

import pandas as pd
import pytest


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
