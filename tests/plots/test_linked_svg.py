from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl
from xml.etree import ElementTree

import matplotlib as mpl
import pandas as pd
import pytest

from lscnb import plots
from lscnb.plots.linked_svg import linked_svg

QUOTATION = "… shall take [care] that the laws be faithfully executed, and …"
AWKWARD = ["_first", '<script>"$a_b$" & more', "bell\x07", QUOTATION.upper(), "政府工作报告" * 10]


def timeline(names, periods=("1850", "1900"), **options):
    rows = [
        (period, str(number), name, number * (period != "1850"), number / 10 + 0.05 * place)
        for number, name in enumerate(names, 1)
        for place, period in enumerate(periods)
    ]
    shares = pd.DataFrame(rows, columns=["period", "sense", "name", "usages", "share"])
    shares = shares.assign(low=0.0, high=shares["share"])
    return plots.sense_timeline(shares, title="“care” in letters", word="care", **options)


def links(svg, kind):
    return ElementTree.fromstring(svg).findall(f".//{{*}}a[@class='{kind}']")


def filters(link):
    return dict(parse_qsl(link.get("href").removeprefix("#usages?")))


def test_any_name_stays_text_in_the_legend_and_leads_to_its_usages():
    svg = linked_svg(timeline(AWKWARD))
    entries = links(svg, "entry")
    assert [filters(entry) for entry in entries] == [{"word": "care", "sense": n} for n in AWKWARD]
    shown = ["".join(text.text for text in entry.iterfind(".//{*}text")) for entry in entries]
    assert [text.replace(" ", "") for text in shown] == [
        name.replace(" ", "").strip("\x07") for name in AWKWARD
    ]
    assert "“care” in letters</text>" in svg and "<script" not in svg and "<style" not in svg


def test_each_point_with_usages_has_a_link_on_its_marker():
    svg = linked_svg(timeline(["a", "b"]))
    points = links(svg, "point")
    assert [filters(point) for point in points] == [
        {"word": "care", "sense": name, "period": "1900"} for name in "ab"
    ]
    assert [point.find(".//{*}title").text for point in points] == [
        "a, 1900: 15%. 1 usage",
        "b, 1900: 25%. 2 usages",
    ]
    markers = ElementTree.fromstring(svg).findall(".//{*}use")
    centres = [pytest.approx([float(m.get(axis)) for axis in "xy"], abs=0.2) for m in markers]
    for circle in (point.find(".//{*}circle") for point in points):
        assert [float(circle.get(axis)) for axis in ("cx", "cy")] in centres


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("periods", [["1850", "1900"], [f"Party of the people {n}" for n in "abc"]])
def test_long_names_leave_the_plot_its_size_and_stay_in_the_figure(periods):
    short, long = (timeline(names, periods, groups_of="party") for names in ("a", AWKWARD[2:]))
    assert long.axes[0].bbox.size == pytest.approx(short.axes[0].bbox.size)
    long.draw_without_rendering()
    legend, plot = long.legends[0].get_window_extent(), long.axes[0].get_tightbbox()
    assert all(long.bbox.padded(1).contains(*corner) for corner in [*legend.corners(), plot.p0])
    assert legend.y1 < plot.y0


def test_threads_draw_what_one_draws_and_leave_matplotlib_as_it_was():
    before, names = dict(mpl.rcParams), [f"${number}$" for number in range(4)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda name: linked_svg(timeline([name])), names))
    assert together == [linked_svg(timeline([name])) for name in names]
    assert dict(mpl.rcParams) == before
