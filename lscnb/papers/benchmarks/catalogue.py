"""The benchmarks known by name. Periods, corpora and sizes are those of the paper's Table 6."""

from dataclasses import dataclass
from pathlib import Path

from lscnb.errors import unknown
from lscnb.files.download import Source, find_data

CHOSEN_ON = ["en", "no12", "no23"]
PLANTED = "planted"
MADE_UP = (
    "The benchmark “planted” is made up: its changes were written into the State of the Union "
    "addresses, so its results neither confirm nor refute the papers. For a benchmark that people "
    "judged, add “--set benchmarks=en” to “lscnb run”, which downloads it. “lscnb run paper” takes "
    "all eleven, and in lscnb's repository “make report” shows their stored results at once."
)

_WUG_FILES = (
    r"(data/[^/]+/(uses|judgments|senses)|clusters/(opt/)?[^/]+|stats/(opt/)?[^/]+)\.[ct]sv"
)


def _zenodo(record: int, name: str) -> Source:
    url = f"https://zenodo.org/records/{record}/files/{name}.zip"
    return Source(url, name, _WUG_FILES, f"https://zenodo.org/api/records/{record}")


_NORWEGIAN = Source(
    "https://github.com/ltgoslo/nor_dia_change/archive/"
    "6c3d6c96ecd3959230c55aa61c9da9685e3c2062.zip",
    "nor_dia_change",
    rf"subset[12]/{_WUG_FILES}",
)
_RUSSIAN = Source(
    "https://github.com/akutuzov/rushifteval_public/archive/"
    "96d48aab7612fde6a00232678f7a3379ec9d66da.zip",
    "rushifteval_public",
    rf"durel/rushifteval[123]/{_WUG_FILES}",
)
GPT4_ANSWERS = Source(
    "https://raw.githubusercontent.com/FrancescoPeriti/CSSDetection/"
    "101321fed3d58c223cba7df0ac9c58e040383496/chatgpt_annotation.zip",
    "chatgpt_annotation.zip",
)


@dataclass(frozen=True)
class BenchmarkEntry:
    language: str
    source: Source
    release: str
    citation: str
    periods: str
    corpora: str
    targets: int
    part: str = ""


def _russian(number: int, periods: str) -> BenchmarkEntry:
    citation, part = "Kutuzov and Pivovarova (2021)", f"durel/rushifteval{number}"
    return BenchmarkEntry("ru", _RUSSIAN, "RuShiftEval 2.0.1", citation, periods, "RNC", 111, part)


def _norwegian(number: int, periods: str, corpora: str) -> BenchmarkEntry:
    citation, part = "Kutuzov et al. (2022)", f"subset{number}"
    return BenchmarkEntry(
        "no", _NORWEGIAN, "NorDiaChange 1.0.2", citation, periods, corpora, 40, part
    )


LANGUAGE_NAMES = {
    "en": "English", "la": "Latin", "de": "German", "sv": "Swedish",
    "es": "Spanish", "ru": "Russian", "no": "Norwegian", "zh": "Chinese",
}  # fmt: skip
BENCHMARKS = {
    "en": BenchmarkEntry(
        "en", _zenodo(7387261, "dwug_en"), "DWUG EN 2.0.1", "Schlechtweg et al. (2021)",
        "1810–1860, 1960–2010", "CCOHA", 46,
    ),
    "la": BenchmarkEntry(
        "la", _zenodo(5255228, "dwug_la"), "DWUG LA 1.0.0", "McGillivray et al. (2021)",
        "200 BC–0, 0–2000", "LatinISE", 40,
    ),
    "de": BenchmarkEntry(
        "de", _zenodo(7441645, "dwug_de"), "DWUG DE 2.3.0", "Schlechtweg et al. (2021)",
        "1800–1899, 1946–1990", "DTA; BZ, ND", 50,
    ),
    "sv": BenchmarkEntry(
        "sv", _zenodo(7389506, "dwug_sv"), "DWUG SV 2.0.1", "Schlechtweg et al. (2021)",
        "1790–1830, 1895–1903", "Kubhist", 44,
    ),
    "es": BenchmarkEntry(
        "es", _zenodo(6433667, "dwug_es"), "DWUG ES 4.0.0", "Zamora-Reina et al. (2022)",
        "1810–1906, 1994–2020", "PG; TED2013, NC, MultiUN, Europarl", 100,
    ),
    "ru12": _russian(1, "1700–1916, 1918–1990"),
    "ru23": _russian(2, "1918–1990, 1992–2016"),
    "ru13": _russian(3, "1700–1916, 1992–2016"),
    "no12": _norwegian(1, "1929–1965, 1970–2013", "NBdigital"),
    "no23": _norwegian(2, "1980–1990, 2012–2019", "NBdigital; NAK"),
    "zh": BenchmarkEntry(
        "zh", _zenodo(10023263, "chiwug"), "ChiWUG 1.0.0", "Chen et al. (2023)",
        "1954–1978, 1979–2003", "People's Daily", 40,
    ),
}  # fmt: skip


def check_benchmark_name(name: str) -> str:
    if name not in (*BENCHMARKS, PLANTED) and not Path(name).expanduser().is_dir():
        raise unknown("benchmark or folder", name, [*BENCHMARKS, PLANTED])
    return name


def is_at_hand(name: str) -> bool:
    """Whether a benchmark can be loaded without a download."""
    entry = BENCHMARKS.get(name)
    return entry is None or find_data(f"{entry.source.name}/{entry.part}") is not None
