"""The report in headless Chromium, with the network off."""

import re
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from urllib.parse import parse_qsl
from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import expect

from lscnb.report.builder import Section, build_report
from lscnb.report.markup import to_html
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
    sentences = report.locator("figure.sentences td:has(mark)").all_inner_texts()
    assert any(markup in sentence for sentence in sentences)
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
    sentence = report.locator("figure.sentences :has(> mark)").first.bounding_box()
    assert sentence["x"] >= 0 and sentence["x"] + sentence["width"] <= 375


def concordance_of(report):
    return report.locator("figure.sentences", has_text="The sorted usages of the words")


def lines_of(report):
    """Every line that the filters leave."""
    concordance = concordance_of(report)
    while concordance.get_by_text("Show more").is_visible():
        concordance.get_by_text("Show more").click()
    return concordance.locator(".usage")


def test_the_ranked_list_leads_to_a_card(report):
    assert "1 word changed in sense: “bank”." in report.inner_text("header")
    report.locator(".ranked").get_by_role("link", name="bank").click()
    assert report.locator(".card:target blockquote mark").first.inner_text() == "bank"


def test_any_word_can_be_looked_up(report):
    answer = report.locator(".finder .answer")
    report.get_by_label("Look up any word").fill("Stock")
    expect(answer.locator("mark").first).to_have_text("stock")
    expect(answer.locator("svg").first).to_be_visible()
    report.get_by_label("Look up any word").fill("constructor")
    expect(answer).to_contain_text("was not asked for")


def test_a_cards_chart_can_be_saved_with_its_legend(report):
    with report.expect_download() as download:
        report.locator("section .card .save-chart").first.click()
    svg = ElementTree.parse(download.value.path()).getroot()
    texts = [text.text for text in svg.iterfind(".//{*}text")]
    assert "river" in texts and any(text.startswith("“bank” in") for text in texts)


def test_the_box_keeps_the_lines_with_its_text_and_marks_it(report, run):
    usages, concordance = pd.read_csv(run / "tables/concordance.csv"), concordance_of(report)
    concordance.get_by_label("text").fill("LOA")
    expected = usages["context"].str.contains("(?i)loa").sum()
    assert 0 < lines_of(report).count() == expected <= concordance.locator("mark.found").count()
    for absent in ("loa*", '"loan"', "lo.n", "loan|cash", "(", "1920"):
        concordance.get_by_label("text").fill(absent)
        assert lines_of(report).count() == 0
    concordance.get_by_label("text").fill("")
    years = [int(cite[-4:]) for cite in lines_of(report).locator("cite").all_inner_texts()]
    assert years == sorted(usages["year"])


def test_every_link_within_the_page_leads_somewhere(report):
    targets = "all => all.map(link => link.getAttribute('href').slice(1))"
    anchors = report.eval_on_selector_all("a[href^='#']", targets)
    ids = report.eval_on_selector_all("[id]", "all => all.map(own => own.id)")
    assert {own for own in anchors if own and not own.startswith("usages?")} <= set(ids)
    assert len(ids) == len(set(ids))


def test_every_point_of_every_chart_opens_its_own_usages(report, run):
    usages = pd.read_csv(run / "tables/concordance.csv")
    points = report.locator("section .card a.point").all()
    assert len(points) > 5
    for point in points:
        wanted = dict(parse_qsl(point.get_attribute("href").removeprefix("#usages?")))
        point.evaluate("point => point.scrollIntoView({ block: 'center', behavior: 'instant' })")
        point.click()
        own = usages.query("lemma == @wanted['word'] and name == @wanted['sense']")
        own = own[own["period"] == wanted["period"]]
        expect(concordance_of(report).get_by_label("period")).to_have_value(wanted["period"])
        expect(concordance_of(report).get_by_label("sense")).to_have_value(wanted["sense"])
        assert sorted(lines_of(report).locator("p").all_inner_texts()) == sorted(own["context"])


def test_a_phrase_and_a_year_are_found_copied_and_printed_as_such(report, run):
    usages = pd.read_csv(run / "tables/concordance.csv")
    phrase, year = " ".join(usages["context"][0].split()[3:6]), usages["year"][0]
    concordance = concordance_of(report)
    concordance.get_by_label("text").fill(phrase)
    concordance.get_by_label("to year").fill(str(year))
    expected = usages[usages["context"].str.contains(phrase) & (usages["year"] <= year)]
    assert lines_of(report).count() == len(expected)
    with report.expect_download() as download:
        concordance.get_by_text("Download this table").click()
    assert set(pd.read_csv(download.value.path())["usage"]) == set(expected["context"])
    report.evaluate("navigator.clipboard.writeText = async (text) => (window.copied = text); 0")
    concordance.get_by_role("button", name="Copy").last.click()
    assert re.fullmatch(f"“.*{phrase}.*” .*{year}.", report.evaluate("window.copied"))
    report.emulate_media(media="print")
    assert "filtered by text" in concordance.get_by_role("status").inner_text()
    assert concordance.get_by_role("status").is_visible()


def test_the_command_takes_the_sentences_out(run, browser_page):
    shutil.copytree(run, "copy")
    command = [sys.executable, "-m", "lscnb", "report", "copy", "--no-sentences", "--out", "a.html"]
    subprocess.run(command, check=True)
    browser_page.goto(Path("a.html").resolve().as_uri())
    assert browser_page.locator(".card").count() and not browser_page.locator("mark").count()
    assert not browser_page.locator("a[href^='#usages']").count()


def test_a_downloaded_table_keeps_numbers_as_numbers(browser_page):
    shown = {
        "model": ["=1+1", "-a", "4,5"],
        "en": ["0.848†", "not run", "+0.010"],
        "de": ["-0.500 [-0.75, 0.25]", "–", "1.000"],
        "usages": [1_234_567, 0, 12],
    }
    section = Section("all", "All", to_html(pd.DataFrame(shown), "A table"))
    browser_page.goto(build_report(Path("a.html").resolve(), {}, [section]).as_uri())
    with browser_page.expect_download() as download:
        browser_page.get_by_text("Download this table").click()
    expected = {
        "model": ["'=1+1", "'-a", "4,5"],
        "en": [0.848, None, 0.01],
        "en mark": ["†", "not run", None],
        "de": [-0.5, None, 1],
        "de low": [-0.75, None, None],
        "de high": [0.25, None, None],
        "usages": shown["usages"],
    }
    pd.testing.assert_frame_equal(pd.read_csv(download.value.path()), pd.DataFrame(expected))


def test_the_papers_tables_fit_a_desktop_and_its_graphs_zoom(browser_page):
    browser_page.goto(write_stored_report(FIGURES, Path("papers.html").resolve()).as_uri())
    too_wide = "all => all.filter(own => own.scrollWidth > own.clientWidth).length"
    assert browser_page.eval_on_selector_all("[id^=table-periti] .scroll", too_wide) == 0
    for said in ("not run", "The Norwegian offsets: 6 values", "Unstable clustering"):
        assert said in browser_page.inner_text("header")
    assert "Single layers are left out" in browser_page.inner_text("#table-periti-table-8")
    table = browser_page.locator("#table-periti-table-1 table").first
    table.get_by_role("columnheader", name="en", exact=True).click()
    rows = [row.split("\t") for row in table.locator("tbody tr").all_inner_texts()]
    ours = [row[:2] for row in rows if row[2] == "ours"]
    pairs = [(a, row) for a, row in pairwise(rows) if row[2] == "published" and row[:2] in ours]
    assert pairs and all(above[:3] == [*row[:2], "ours"] for above, row in pairs)
    graph = browser_page.locator(".live-graph").first
    before = graph.locator("svg").get_attribute("viewBox")
    graph.get_by_label("Zoom in").click()
    assert graph.locator("svg").get_attribute("viewBox") != before
    assert not browser_page.locator("mark").count()
