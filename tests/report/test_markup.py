import numpy as np
import pandas as pd
from bs4 import BeautifulSoup
from nbconvert.filters.markdown_mistune import markdown2html_mistune

from lscnb.papers.evaluation.published import beside_published
from lscnb.plots.images import render
from lscnb.plots.score_plots import projection
from lscnb.report.grids import cell_notes, grid
from lscnb.report.markup import to_html, to_markdown

AWKWARD = r"<script>a_b_c | $1 & *2* \x{ [y](z)"


def test_text_stays_text_in_html_and_markdown():
    table = pd.DataFrame({AWKWARD: [AWKWARD]})
    for page in (to_html(table, AWKWARD), markdown2html_mistune(to_markdown(table, "Caption"))):
        soup = BeautifulSoup(page, "html.parser")
        assert [cell.get_text() for cell in soup.select("th, td")] == [AWKWARD] * 2
        assert not soup.select("script, em, a")


def test_a_usage_is_shown_with_its_target_marked():
    usage = pd.DataFrame({"context": ["<b> a & b"], "start": [6], "end": [7]})
    assert "&lt;b&gt; a <mark>&amp;</mark> b" in to_html(usage)


def test_text_stays_text_in_figures():
    points = pd.DataFrame({"x": [0, 1], "y": [0, 1], "period": ["1", "2"]})
    assert render(projection(points, r"$\notacommand{$ земля"), "png").startswith(b"\x89PNG")


def test_the_grid_labels_published_stored_and_missing_cells():
    rows = [("en", 0.4, 46, "stored", ""), ("de", np.nan, 0, "not run", "offline")]
    cells = pd.DataFrame(rows, columns=["benchmark", "value", "words", "status", "reason"])
    cells = beside_published(
        cells.assign(model="mbert", measure="apd", layers="last", footnote=""), 1
    )
    assert grid(cells, ["model"]).to_numpy().tolist() == [
        ["mBERT", "ours", "0.400†", "not run", "0.400", "en"],
        ["mBERT", "published", "0.363", "0.398", "0.363", "–"],
        ["mBERT", "difference", "+0.037", "–", "+0.037", "–"],
    ]
    assert cell_notes(cells)[1] == "Not run (mBERT on de): offline."
