from bs4 import BeautifulSoup

from lscnb.report.builder import Section, build_report


def test_each_link_leads_to_its_own_section_or_chart(tmp_path):
    chart = '<svg><path id="dot"/><use href="#dot"/></svg>'
    body = f'<a href="#findings">Down</a><h3 id="findings">About id="dot"</h3>{chart}{chart}'
    sections = [Section(name, name, body, findings=["Much."]) for name in ("one", "two")]
    page = BeautifulSoup(build_report(tmp_path / "a.html", {}, sections).read_text(), "html.parser")
    ids = [element["id"] for element in page.select("[id]")]
    assert len(ids) == len(set(ids))
    for section, listed in zip(page.select("section"), page.select("nav li a"), strict=True):
        assert listed["href"] == section.a["href"] == f"#{section.h3['id']}"
        assert section.h3.string == 'About id="dot"'
    assert all(svg.use["href"] == f"#{svg.path['id']}" for svg in page.select("svg"))
