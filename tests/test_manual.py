import re
from pathlib import Path

import pandas as pd
import pytest

from lscnb.plots.style import label

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), ROOT / "figures/README.md", *sorted(ROOT.glob("docs/*.md"))]
BENCHMARK_OF = {"English": "en", "German": "de", "Swedish": "sv", "Russian": "ru12"}
BENCHMARK_OF |= {"Norwegian": "no12", "Chinese": "zh"}


def test_the_readmes_table_is_the_one_in_figures():
    lines = re.findall(r"^\| (.*) \|$", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)
    rows = [[cell.strip() for cell in line.split("|")] for line in lines]
    header = next(row for row in rows if row[0] == "model")
    cells = pd.read_csv(ROOT / "figures/tables/periti-table-1.csv").query("measure == 'apd'")
    cells = cells.assign(model=cells["model"].map(label)).set_index(["model", "benchmark"])
    rows = [row for row in rows if len(row) == len(header) and row[1] in ("ours", "published")]
    for ours, published in zip(rows[::2], rows[1::2], strict=True):
        expected = cells.loc[ours[0]].loc[[BENCHMARK_OF[name] for name in header[2:]]]
        for row, column in ((ours, "value"), (published, "published")):
            shown = ["–" if pd.isna(v) else f"{v:.3f}".replace("0.", ".") for v in expected[column]]
            assert row[2:] == shown
    assert len(rows) >= 4


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
