"""When each text of a folder was written: by a table, by its own header, or by its path."""

import re
from collections import Counter
from collections.abc import Collection
from datetime import date as calendar_date

from lscnb.corpus.text_files import ENDINGS, Text
from lscnb.errors import LscnbError, count, some, warn
from lscnb.text.dates import is_undated, parse_when, period_label
from lscnb.text.periods import time_rank

DATE_NAMES = (
    "date year first_edition publication_date pub_date published publication_year release_date "
    "date_published written composed date_written year_written datefrom created_utc created_at "
    "timestamp period decade time"
)
FIRST_LIKELY_YEAR = 1450  # an earlier "year" in a file's name is more often a serial number
TABLE, HEADER, PATH = "the metadata table", "the file's own header", "the file's name or folder"
LABELS = "the names of the files or folders, as labels"

_ENDING = re.compile(rf"({'|'.join(map(re.escape, ENDINGS))})?(\.gz)?$", re.IGNORECASE)
_YEAR = r"(?:1\d|20)\d\d"
_DATE_IN_NAME = re.compile(
    rf"(?<!\d)(?:(?P<y>{_YEAR})(?P<s>[-_.]?)(?P<m>0\d|1[0-2])(?P=s)(?P<d>[0-3]\d)"
    rf"|{_YEAR}(?:[-–_]{_YEAR}|s(?![a-z]))?)(?!\d)"
)
# As in Project Gutenberg's pg1342, COHA's fic_1850_1901, Trove's 19140805-1023-915, and no-1850.
_SERIAL_NUMBER = re.compile(
    r"(?<![a-z])(?:pg|id|no|nr)[-_. ]?\d+|((?:fic|mag|news|nf|acad)_\d{4})_\d+"
    rf"|(?<!\d)({_YEAR}[01]\d[0-3]\d)(?:(?:[-_]\d+){{2,}}|[-_](?!\d{{8}}\b)\d+)",
    re.IGNORECASE,
)
_PERIOD_NAME = re.compile(r"(corpus|period|time|[ctp])[-_ ]?\d+", re.IGNORECASE)


def stem(name: str) -> str:
    return _ENDING.sub("", name)


def _dates_in(name: str) -> list[str]:
    found = _DATE_IN_NAME.finditer(_SERIAL_NUMBER.sub(r"\1\2", name))
    dates = [f"{m['y']}-{m['m']}-{m['d']}" if m["y"] else m[0].replace("_", "-") for m in found]
    return [date for date in dates if int(date[:4]) <= calendar_date.today().year]


def _dates_from_path(path: str, dates_from: str | None, catalogue_number: str) -> list[str]:
    """The most exact one, or several if they disagree."""
    folders, _, name = path.rpartition("/")
    sources = {"name": _dates_in(name), "folder": _dates_in(folders)}
    dates = sources[dates_from] if dates_from else sources["name"] + sources["folder"]
    timed = [(when, d) for d in dates if d != catalogue_number and (when := parse_when(d))]
    timed.sort(key=lambda pair: pair[0].years)
    agree = all(when.holds(timed[0][0]) for when, _ in timed)
    return [date for _, date in (timed[:1] if agree else timed)]


def _period_labels(paths: Collection[str]) -> dict[str, str]:
    """For texts without years: a subfolder, or a file named like "corpus1", is a period."""
    split = {path: path.split("/") for path in paths}
    while all(len(p) > 1 for p in split.values()) and len({p[0] for p in split.values()}) == 1:
        split = {path: parts[1:] for path, parts in split.items()}
    labels = {}
    for path, parts in split.items():
        label = stem(parts[0])
        if len(parts) > 1 or _PERIOD_NAME.fullmatch(label) or time_rank(label) is not None:
            labels[path] = label
    return labels


def _own_date(metadata: dict[str, str]) -> str:
    dates = {name.lower(): period_label(value.strip()) for name, value in metadata.items()}
    return next((dates[n] for n in DATE_NAMES.split() if not is_undated(dates.get(n, ""))), "")


def _disagree(one: str, other: str) -> bool:
    first, second = parse_when(one), parse_when(other)
    return bool(first and second and not (first.holds(second) or second.holds(first)))


class _Dating:
    """Dates one document after another, and remembers what the user should be told."""

    def __init__(self, dates_from: str | None) -> None:
        self.dates_from = dates_from
        self.origins: Counter[str] = Counter()
        self.doubts: dict[str, list[str]] = {}

    def _doubt(self, what: str, which: str) -> None:
        self.doubts.setdefault(what, []).append(which)

    def _choose(self, path: str, text: Text, in_header: str, listed: str) -> tuple[str, str]:
        if listed and not self.dates_from:
            return listed, TABLE
        by_path = _dates_from_path(path, self.dates_from, text.catalogue_number)
        if in_header and not self.dates_from and not (text.is_editions_date and len(by_path) == 1):
            if text.is_editions_date:
                self._doubt(
                    "by the imprint of an edition, which may be far later", f"{path} ({in_header})"
                )
            elif len(by_path) == 1 and _disagree(in_header, by_path[0]):
                self._doubt(
                    "by the header, though the path has another year", f"{path} ({in_header})"
                )
            return in_header, HEADER
        if len(by_path) > 1:
            raise LscnbError(
                f"{path} could date from {' or '.join(by_path)}. Give dates_from='name' or "
                "'folder', or list the dates in a metadata.csv."
            )
        if by_path and int(by_path[0][:4]) < FIRST_LIKELY_YEAR and not self.dates_from:
            self._doubt("by a number in the path that may be no year", path)
        return "".join(by_path), PATH

    def date(self, path: str, text: Text, in_header: str, listed: str) -> str:
        date, origin = self._choose(path, text, in_header, listed)
        self.origins[origin] += bool(date)
        return date

    def warn(self, name: str) -> None:
        for what, which in self.doubts.items():
            warn(
                f"{name}: dated {count(len(which), 'text')} {what}: {some(which)}. For other "
                "dates, list them in a metadata.csv, or give dates_from='name' or 'folder'."
            )


def document_id(path: str, text: Text, position: int) -> str:
    return f"{path}#{position + 1}" if len(text.documents) > 1 else path


def date_documents(
    name: str,
    texts: dict[str, Text],
    listed: dict[str, dict[str, str]],
    dates_from: str | None,
    needs_dates: bool = True,
) -> tuple[list[dict[str, str]], str]:
    """Each document's id, date and metadata; and, in words, where the dates came from."""
    dating, documents, paths = _Dating(dates_from), [], []
    for path, text in texts.items():
        row = listed.get(path, {})
        for position, metadata in enumerate(text.documents):
            date = dating.date(path, text, _own_date(metadata), row.get("date", ""))
            stated = {"id_" if key == "id" else key: value for key, value in metadata.items()}
            spelling = {key.casefold(): key for key in stated}
            stated |= {spelling.get(k.casefold(), k): value for k, value in row.items() if value}
            documents.append(stated | {"id": document_id(path, text, position), "date": date})
            paths.append(path)
    dating.warn(name)
    origins = some(f"{origin} ({number:,})" for origin, number in dating.origins.items() if number)
    if not origins:
        labels, origins = _period_labels(texts), LABELS
        for path, document in zip(paths, documents, strict=True):
            document["date"] = labels.get(path, "")
    if not needs_dates:
        return documents, origins
    dated = [document for document in documents if not is_undated(document["date"])]
    advice = (
        "Put a year in the name of the file or of its folder, or list the file in a metadata.csv "
        "with the columns file and date."
    )
    undated = [document["id"] for document in documents if is_undated(document["date"])]
    if undated and len(undated) >= len(dated):
        raise LscnbError(f"{name}: no date for {some(undated)}. {advice}")
    if undated:
        warn(f"{name}: left out {some(undated, 20)}, for lack of a date. {advice}")
    return dated, origins
