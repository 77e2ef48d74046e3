"""`lscnb explore` in headless Chromium. In its letters, "bank" goes from water to money in 1900."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect

from lscnb.workbench import open_workbench

PATIENCE = 300_000  # milliseconds; only a fault, and no busy machine, makes a wait this long


@pytest.fixture
def markup():
    """It would run as HTML, but the reader does not take it for a tag."""
    return "<img src onerror=window.ran=1>"


@pytest.fixture
def letters(corpus_folder, markup):
    rows = [
        (int(path.stem[-4:]), "Whig" if number % 2 else "Tory", path.read_text())
        for number, path in enumerate(sorted(corpus_folder.iterdir()))
    ]
    table = pd.DataFrame(rows, columns=["year", "party", "text"])
    table.loc[0, "text"] = f"{markup} by the bank of the river.\n{table['text'][0]}"
    table.assign(summary="A letter.").to_csv("letters.csv", index=False)
    return table


@pytest.fixture
def explore(browser_page, sense_encoder):
    """Starts the command, and opens its address. Nothing may ask another host, or outlive it."""
    commands, elsewhere, faults = [], [], []

    def start(*arguments):
        options = ["--model", sense_encoder, "--out", "work", "--no-browser", "--port", "0"]
        command = [sys.executable, "-P", "-m", "lscnb", "explore", *arguments, *options]
        commands.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        browser_page.goto(address := commands[-1].stdout.readline().strip())
        return address, commands[-1]

    def note_request(request):
        if not re.match(r"(blob:)?http://127\.0\.0\.1:|data:", request.url):
            elsewhere.append(request.url)

    browser_page.set_default_timeout(PATIENCE)
    expect.set_options(timeout=PATIENCE)
    browser_page.on("request", note_request)
    browser_page.on("pageerror", faults.append)
    browser_page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    yield start
    for command in commands:
        is_running = command.poll() is None
        children = psutil.Process(command.pid).children(recursive=True) if is_running else []
        command.terminate()  # not SIGINT, which a background job ignores
        command.communicate()
        _, left = psutil.wait_procs(children, timeout=30)
        assert [child for child in left if child.status() != psutil.STATUS_ZOMBIE] == []
    assert elsewhere == [] and faults == []


def enter(page, label, text):
    box = page.get_by_label(label, exact=True)
    box.fill(text), box.press("Enter")


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def sense_names(page):
    boxes = page.locator(".sense-list").get_by_label("Name of")
    return boxes.evaluate_all("all => all.map(box => box.value)")


def wait_for_all_senses(page):
    expect(page.locator(".sense-list")).to_be_visible()
    expect(page.locator(".senses")).not_to_contain_text("From a sample")
    expect(page.locator('[aria-busy="true"]')).to_have_count(0)


def saved(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name, exact=True).click()
    return Path(download.value.path())


def brings_texts(page):
    page.get_by_label("Or upload a table or a zip").set_input_files("letters.csv")
    expect(page.locator(".result")).to_contain_text("24 documents")
    page.get_by_label("Or upload a table or a zip").set_input_files("letters.csv")  # replaces it
    expect(page.locator(".result")).to_contain_text("date from “year”, text from “text”")
    enter(page, "Column of the text", "summary")
    expect(page.locator(".result")).to_contain_text("24 documents and 48 words")
    page.get_by_label("Column of the text").fill("")
    page.get_by_label("Language").fill("en")
    enter(page, "Periods", "1840-1899 1900-1959")
    expect(page.locator(".result")).to_contain_text("1900-1959")


def looks_up_and_reads(page, letters, markup):
    enter(page, "Word or phrase", "bnak")
    page.get_by_role("button", name="bank", exact=True).click()
    expect(page.locator(".title")).to_contain_text("289 occurrences in 24 documents")
    expect(page.locator(".collocates dd").last).to_contain_text("loan")
    expect(page.locator(".senses")).to_contain_text("From a sample of 120")
    expect(page.locator(".chip.sorted")).to_have_count(25)
    page.get_by_text("Sort them all").click()
    wait_for_all_senses(page)

    first = page.locator(".usage").first
    expect(first).to_contain_text(markup)
    assert page.evaluate("window.ran") is None
    first.locator("p").click()
    expect(first.locator(".passage")).to_contain_text(letters["text"][0].splitlines()[1])
    first.get_by_role("button", name="Copy").first.click()
    expect(first).to_contain_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert "by the bank of the river.”" in copied and copied.endswith("1840)")

    page.locator(".frequency a.point").last.click()
    expect(page.locator(".pager")).to_contain_text("12 usages")
    expect(page.locator(".usage cite")).to_contain_text(["1955"] * 12)
    page.get_by_label("from year").fill("1900")
    page.keyboard.press("Tab"), page.keyboard.type("1905"), page.keyboard.press("Enter")
    expect(page.locator(".pager")).to_contain_text("24 usages")
    page.go_back()
    expect(page.locator(".pager")).to_contain_text("144 usages")
    page.get_by_text("Clear the filters").click()
    page.get_by_label("party").select_option("Whig")
    expect(page.locator(".pager")).to_contain_text("144 usages")
    page.get_by_text("Clear the filters").click()
    expect(page.locator(".pager")).to_contain_text("289 usages")

    page.get_by_role("button", name="Next").click()
    expect(page.get_by_label("page", exact=True)).to_have_value("2")
    enter(page, "with this word or pattern", "zzz")
    expect(page.locator(".usage")).to_have_count(0)
    expect(page.get_by_role("button", name="Label all 0")).to_be_disabled()
    page.go_back()
    expect(page.get_by_label("page", exact=True)).to_have_value("2")
    collocate = page.locator(".collocates button").last
    collocate.click()
    expect(page.locator(".pager")).to_contain_text(f"{collocate.inner_text().split()[1]} usages")


def browses_findings_and_groups(page):
    tab(page, "Groups")
    expect(page.locator(".tall tr", has_text="Tory")).to_contain_text("145")
    expect(page.locator(".gap")).to_contain_text("no more than chance")
    enter(page, "Word or phrase", '"the bank"')
    expect(page.locator(".usage mark").first).to_have_text("the bank")
    tab(page, "Findings")
    page.locator(".findings").get_by_role("button", name="bank", exact=True).click()
    expect(page.locator(".title h2")).to_have_text("bank")
    expect(page.locator(".word-verdict")).to_contain_text("changed: new sense")
    wait_for_all_senses(page)


def expect_senses(page, *names):
    """The list is drawn before the lines' buttons, so either alone may be out of date."""
    chips = page.locator(".usage").first.locator(".chip")
    expect(chips).to_have_count(len(names) + 2)
    for number, name in enumerate(names):
        expect(chips.nth(number)).to_have_attribute("aria-label", name)
    expect(page.get_by_label(f"Name of {names[-1]}")).to_be_visible()


def names_and_labels(page):
    early, late, *rest = (
        name for name in sense_names(page) if name not in ("other", "not counted")
    )
    enter(page, f"Name of {early}", "first")
    expect(page.get_by_label("Name of first")).to_be_visible()
    enter(page, f"Name of {late}", "second")
    expect_senses(page, "first", "second", *rest)
    page.get_by_label("Merge second into").select_option("first")
    expect_senses(page, "first", "second", *rest)
    page.get_by_role("button", name="Merge second").click()
    expect_senses(page, "first", *rest)
    page.reload()
    page.get_by_role("button", name="Undo merging “second” into “first”").click()
    expect_senses(page, "first", "second", *rest)
    page.get_by_label("Split second").dblclick()
    expect(page.locator(".usage").first.locator(".chip")).to_have_count(len(rest) + 5)
    page.get_by_role("button", name="Undo splitting").click()
    expect_senses(page, "first", "second", *rest)

    chosen = page.locator(".usage").first.locator(".chip.sorted").inner_text()
    key = page.locator(".usage").first.locator(".chip.sorted").get_attribute("value")
    page.locator(".usage").first.focus()
    for _ in range(6):  # with no pause, so most come while the word is being sorted again
        page.keyboard.press(key)
    expect(page.locator('.chip[aria-pressed="true"]')).to_have_count(6)
    page.get_by_role("button", name="Pin").click()
    expect(page.get_by_role("button", name="Pinned")).to_be_visible()
    assert pd.read_csv("work/letters/labels.csv")["sense"].dropna().tolist() == [chosen] * 6
    page.reload()
    wait_for_all_senses(page)
    expect(page.locator('.chip[aria-pressed="true"]')).to_have_text([chosen] * 6)


def renames_in_a_second_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    wait_for_all_senses(other)
    before = sense_names(other)
    page.get_by_label("Name of second").fill("half typ")
    enter(other, "Name of first", "renamed")
    expect(page.get_by_label("Name of renamed")).to_be_visible()
    expect(page.get_by_label("Name of second")).to_be_focused()
    expect(page.get_by_label("Name of second")).to_have_value("half typ")
    page.get_by_label("Name of second").fill("second")

    tab(other, "Documents")
    other.get_by_label(re.compile("^Count .*1840")).click()
    expect(page.locator(".title")).to_contain_text("276 occurrences in 23 documents")
    expect(page.locator(".pager")).to_contain_text("276 usages")
    other.close()
    page.get_by_role("button", name="Undo leaving out").click()
    expect(page.locator(".pager")).to_contain_text("289 usages")
    assert sense_names(page) == [name.replace("first", "renamed") for name in before]
    enter(page, "Name of renamed", "first")
    expect(page.get_by_label("Name of first")).to_be_visible()


def overrules_in_bulk(page):
    enter(page, "with this word or pattern", "sail")
    expect(page.locator(".usage").first).to_contain_text("sail", ignore_case=True)
    page.get_by_label("Sense for these lines").fill("nautical")
    page.get_by_role("button", name="Rule: always").click()
    expect(page.locator(".rules")).to_contain_text("every usage with “sail” in its sentence")
    expect(page.locator(".usage").last).to_contain_text("by a rule")
    page.get_by_role("button", name="Label all").click()
    expect(page.locator(".usage").last.locator('[aria-pressed="true"]')).to_have_text("nautical")
    page.get_by_role("button", name="Undo labelling").click()
    expect(page.get_by_role("button", name="Undo the rule")).to_be_visible()
    page.get_by_label("Count bank", exact=True).press("u")  # a tick box in focus holds nothing up
    expect(page.get_by_role("button", name="Redo the rule")).to_be_enabled()
    page.get_by_text("Clear the filters").click()


def checks_and_follows(page):
    tab(page, "Check")
    expect(page.locator(".usage")).to_have_count(40)
    page.locator(".usage").first.get_by_role("button", name="cannot tell").click()
    expect(page.locator(".verdict")).to_contain_text("1 had no known sense")
    page.locator(".usage").first.get_by_role("button", name="cannot tell").click()  # which keeps it
    page.keyboard.press("u")
    expect(page.locator(".verdict")).to_contain_text("has not been checked")
    page.get_by_label("A second reader").fill("Ann")
    page.get_by_text("Make their sheet").click()
    expect(page.locator(".sheet")).to_contain_text("labels-check-Ann.csv")
    assert pd.read_csv("work/letters/labels-check-Ann.csv")["sense"].isna().tolist() == [True] * 40

    page.get_by_label("Follow first").click()
    expect(page.locator(".leads .usage").first).to_be_visible()
    page.get_by_label("Concept", exact=True).fill("waters")
    page.get_by_role("button", name="Add it to the concept").click()
    expect(page.locator(".concepts .chart .entry")).to_contain_text("bank: first")


def asks_the_assistant(page):
    enter(page, "Word or phrase", "stock")
    tab(page, "Assistant")
    page.get_by_role("button", name="Copy the task").click()
    expect(page.locator(".assistant")).to_contain_text("The task for stock is copied")
    task = page.evaluate("navigator.clipboard.readText()")
    [heading] = re.findall("^# stock .*", task, re.MULTILINE)
    page.get_by_label("The answer").fill(f"{heading}\nnoun | farm animals | 1-300\nEND")
    page.get_by_label("Which model answered").fill("Mock")
    page.get_by_role("button", name="Take the answer").click()
    expect(page.get_by_label("Name of farm animals")).to_be_visible()
    expect(page.get_by_role("button", name="Undo Mock's reading")).to_be_enabled()
    page.get_by_role("button", name="Have it read").click()
    expect(page.locator(".assistant .problem")).to_be_visible()  # no server was named


def leaves_with_files(page):
    tab(page, "Save")
    assert saved(page, "senses as pdf").read_bytes().startswith(b"%PDF")
    page.get_by_label("Title of the figure").fill("My title")
    page.get_by_label("Label beside it").fill("my label")
    assert len(re.findall("My title|my label", saved(page, "concepts as svg").read_text())) == 2
    assert saved(page, "Word file").read_bytes().startswith(b"PK")
    assert len(pd.read_excel(saved(page, "Spreadsheet"), engine="calamine")) == 289
    assert "This follows 1 word through letters.csv: bank." in saved(page, "Report").read_text(
        "utf-8"
    )
    report = page.context.new_page()
    report.goto(Path("work/letters/saved/report-1.html").absolute().as_uri())
    expect(report.locator(".filters")).to_contain_text("289 of 289 usages")
    report.close()


def is_told_when_the_server_is_gone(page, command):
    tab(page, "Read")
    expect(page.locator(".chip.sorted")).to_have_count(25)
    command.terminate(), command.wait()
    expect(page.locator(".alarm")).to_contain_text("The connection to lscnb is gone")
    chip = page.locator(".usage").last.get_by_role("button", name="other")
    chip.click()
    expect(page.locator(".toast")).to_contain_text("nothing more can be saved")
    expect(chip).to_have_attribute("aria-pressed", "false")


def test_a_scholars_day(explore, browser_page, letters, markup):
    Path("voila.json").write_text('{"Voila": {"ip": "0.0.0.0", "token": ""}}')
    Path("json.py").write_text("raise SystemExit('imported from the working folder')")
    address, command = explore()
    assert address.startswith("http://127.0.0.1:")
    for path in ("", "socket"):
        with pytest.raises(HTTPError, match="403"):
            urlopen(address.split("?")[0] + path)
    brings_texts(browser_page)
    looks_up_and_reads(browser_page, letters, markup)
    browses_findings_and_groups(browser_page)
    names_and_labels(browser_page)
    renames_in_a_second_tab(browser_page)
    overrules_in_bulk(browser_page)
    checks_and_follows(browser_page)
    leaves_with_files(browser_page)
    asks_the_assistant(browser_page)
    is_told_when_the_server_is_gone(browser_page, command)


def test_what_waits_for_the_user_is_settled_on_the_page(
    explore, browser_page, letters, sense_encoder
):
    page, options = browser_page, {"periods": 60, "language": "en", "model": sense_encoder}
    bank = open_workbench("letters.csv", "work", **options).word("bank")
    bank.label([1, 2], "river"), bank.add_rule("money", where={"party": "Whig"})
    bank.write_sheets(["Bo"])
    sheet = pd.read_csv("work/labels-check-Bo.csv").assign(sense="river")
    sheet.to_csv("work/labels-check-Cy.csv", index=False)
    lines = letters["text"][0].splitlines()
    letters.loc[0, "text"] = "\n".join([lines[0], f"Nevertheless {lines[1]}", *lines[2:]])
    letters.rename(columns={"party": "faction"}).to_csv("letters.csv", index=False)
    Path("work/judgments.sqlite").unlink()

    explore("letters.csv", "--periods", "60", "--language", "en")
    page.get_by_role("button", name="Restore my judgments").click()
    expect(page.locator(".result")).to_contain_text("24 documents")
    enter(page, "Word or phrase", "bank")
    expect(page.locator(".unplaced")).to_contain_text("1 judged usage to place")
    expect(page.locator(".unplaced .usage")).to_contain_text("Nevertheless")
    page.get_by_role("button", name="It is this one").click()
    expect(page.locator(".unplaced")).to_have_count(0)
    page.get_by_role("button", name="Use the column faction").click()
    expect(page.locator(".rules")).to_contain_text("whose faction is Whig is “money” (144 usages)")

    page.get_by_label("Reader of labels-check-Cy.csv").fill("Cy")
    page.get_by_role("button", name="Take them in").click()
    expect(page.locator(".notices")).to_be_empty()
    tab(page, "Check")
    expect(page.locator(".verdict")).to_contain_text(f"Cy: {len(sheet)} answers")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Remove the reader Cy").click()
    expect(page.locator(".verdict")).not_to_contain_text("Cy:")
