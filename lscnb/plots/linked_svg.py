"""A chart as SVG for a page: small, with its text as text, and with links to its usages."""

import io
import re
import warnings
from urllib.parse import urlencode
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

import matplotlib as mpl
import numpy as np
from scipy.spatial import KDTree

from lscnb.plots.charts import Chart, Link
from lscnb.plots.style import house_style

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_UNWANTED = ("metadata", "style", "clipPath")  # its style sheet would apply to the whole page
_ROOT_STYLE = "font-family: system-ui, sans-serif; stroke-linejoin: round"
_NEEDLESS = re.compile(r"font-family:[^;]*;? ?|^rotate\(-?0 .*")
_DIGITS = re.compile(r"(\.\d)\d+")


def usages_link(**filters: object) -> str:
    """The page's script answers this link by showing these usages in the concordance."""
    return f"#usages?{urlencode(filters)}"


def _drawn(chart: Chart) -> Element:
    buffer = io.StringIO()
    with house_style(), mpl.rc_context({"svg.fonttype": "none"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")  # the browser has the fonts
        chart.savefig(buffer, format="svg")
    return fromstring(_NOT_IN_XML.sub(" ", buffer.getvalue()))


def _simplified(element: Element, links: dict[str, Link]) -> list[Element]:
    """Drop what a page does not need, and turn the groups that have a link's id into links."""
    element.tag, element.tail = element.tag.rpartition("}")[2], None
    children = [kept for child in element for kept in _simplified(child, links)]
    if link := links.get(element.get("id", "")):
        return [_linked(link, "entry", children)]
    if element.tag == "g" and "transform" not in element.attrib:
        return children
    if element.tag in _UNWANTED or (element.tag == "defs" and not children):
        return []
    values = {name.rpartition("}")[2]: value for name, value in element.items()}
    values.pop("clip-path", None)  # every axis holds all its data
    for name in values.keys() & {"d", "x", "y", "transform", "style"}:
        value = _NEEDLESS.sub("", " ".join(values[name].split()))
        values[name] = value.replace(": ", ":") if name == "style" else _DIGITS.sub(r"\1", value)
    element.attrib = {name: value for name, value in values.items() if value}
    element[:], element.text = children, element.text if element.tag == "text" else None
    return [element]


def _linked(link: Link, kind: str, shapes: list[Element]) -> Element:
    anchor = Element("a", {"class": kind, "href": usages_link(**link.filters)})
    group = SubElement(anchor, "g")  # which keeps the tooltip if the link is taken out
    SubElement(group, "title").text = link.tooltip
    group.extend(shapes)
    return anchor


def _point_links(chart: Chart) -> list[Element]:
    """Put an unseen circle over each point, as large as leaves its neighbours in reach."""
    if not chart.points:
        return []
    places, links = zip(*chart.points, strict=True)
    centres = chart.axes[0].transData.transform(np.array(places)) * 72 / chart.dpi
    centres[:, 1] = chart.get_figheight() * 72 - centres[:, 1]
    radii = (0.7 * KDTree(centres).query(centres, 2)[0][:, 1]).clip(1, 6)
    circles = (
        Element("circle", {"fill-opacity": "0"}, cx=f"{x:.1f}", cy=f"{y:.1f}", r=f"{r:.1f}")
        for (x, y), r in zip(centres, radii, strict=True)
    )
    return [_linked(link, "point", [circle]) for link, circle in zip(links, circles, strict=True)]


def linked_svg(chart: Chart) -> str:
    """Give markup that can stand in HTML, or be saved as a file. Threads may share this."""
    (root,) = _simplified(_drawn(chart), chart.entries)
    root.extend(_point_links(chart))
    root.attrib = {
        "xmlns": "http://www.w3.org/2000/svg",
        "viewBox": root.attrib["viewBox"],
        "class": "chart",
        "style": _ROOT_STYLE,
        "role": "group",
        "aria-label": chart.description,
    }
    return _NOT_IN_XML.sub(" ", tostring(root, "unicode"))
