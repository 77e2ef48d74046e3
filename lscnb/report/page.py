"""What a notebook shows: each table, figure and finding is displayed, saved and recorded."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import HTML, display
from matplotlib.figure import Figure

from lscnb.cache import content_key, slug, write_text, writing
from lscnb.errors import LscnbError, NotApplicable, Unavailable
from lscnb.files.keeping import look_after, replace_text, replacing
from lscnb.files.table_writer import replace_table, to_csv
from lscnb.plots.images import embedded, image, render_all
from lscnb.report.article import write_quotations
from lscnb.report.index import list_figure, list_table
from lscnb.report.latex import to_latex
from lscnb.report.markup import as_quotations, to_html, to_markdown
from lscnb.report.privacy import (
    MARKS_SENTENCES,
    without_local_paths,
    without_marked_sentences,
    without_sentences,
)
from lscnb.report.templating import parts


@dataclass
class Record:
    """What one notebook used and found, for the manifest and the report."""

    opening: dict[str, str] = field(default_factory=dict)  # text, figure and caption
    findings: list[str] = field(default_factory=list)
    not_run: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    models: dict[str, str] = field(default_factory=dict)
    data: dict[str, str] = field(default_factory=dict)
    citations: list[str] = field(default_factory=list)


@dataclass
class Page:
    """Writes a notebook's files of results, without sentences if the params ask for that.

    For the paper's study, the folder `tracked` also receives what holds no sentences.
    """

    notebook: str
    folder: Path
    tracked: Path | None
    strict: bool
    record: Record = field(default_factory=Record)
    sentences: bool = field(kw_only=True)  # whether any file may hold them
    _names: dict[str, str] = field(default_factory=dict, repr=False)  # by their lower case
    _section: list[str] | None = field(default=None, repr=False)

    def save_record(self) -> None:
        path = self.folder / "records" / f"{self.notebook}.json"
        look_after(self.folder)
        replace_text(path, json.dumps(asdict(self.record), indent=1))

    def path(self, kind: str, name: str, ending: str = "") -> Path:
        """A place in the run's folder. The name may hold anything, such as a user's word."""
        look_after(self.folder)
        safe = slug(name)
        if self._names.setdefault(safe.casefold(), safe) != safe:  # "Polish" after "polish"
            safe += f"-{content_key(name)[:4]}"
        return self.folder / kind / f"{safe}{ending}"

    def shareable(self, table: pd.DataFrame) -> pd.DataFrame:
        return table if self.sentences or "context" not in table else without_sentences(table)

    def save(self, path: Path, content: bytes, *, private: bool = False) -> None:
        with replacing(path) as scratch:
            scratch.write_bytes(content)
        if self.tracked and not private:
            subfolder = "tables" if path.parent.name == "tables" else ""
            with writing(self.tracked / subfolder / path.name) as scratch:
                scratch.write_bytes(content)

    def credit(self, citation: str) -> None:
        if citation not in self.record.citations:
            self.record.citations.append(citation)
            self.save_record()

    def say(self, text: str, *, finding: bool = False) -> None:
        """Show a sentence that was built from a result. A finding also opens the report."""
        text = without_local_paths(text)
        self.display(parts.paragraph(text))
        if finding and text not in self.record.findings:
            self.record.findings.append(text)
            self.save_record()

    def open_report(self, text: str, figure: str = "", caption: str = "") -> None:
        """Offer a few sentences and a saved figure, by its name, for the top of the report."""
        name = self.path("figures", figure, ".png").name if figure else ""
        self.record.opening = {
            "text": without_local_paths(text),
            "figure": name,
            "caption": caption,
        }
        self.save_record()

    def display(self, markup: str) -> None:
        markup = markup if self.sentences else without_marked_sentences(markup)
        if self._section is None:
            display(HTML(markup))
        else:
            self._section.append(markup)

    @contextmanager
    def writing_section(self) -> Iterator[Path]:
        """Without a notebook, what is shown goes to a file, which is a section of the report."""
        self._section, path = [], self.folder / "records" / f"{self.notebook}.html"
        yield path
        replace_text(path, "\n".join(self._section))

    def _as_value(self, show: Callable[[], None]) -> HTML:
        """Return what `show` would display, for a notebook's cell to end in."""
        outer, self._section = self._section, []
        try:
            show()
            return HTML("\n".join(self._section), metadata={MARKS_SENTENCES: True})
        finally:
            self._section = outer

    def keep(self, result: pd.DataFrame | Figure, name: str, caption: str, **options: Any) -> HTML:
        """Save a table or a figure under a name, and return it with its caption.

        The options are those of `table` and `figure`, which display it at once instead.
        """
        if isinstance(result, Figure):
            return self._as_value(lambda: self.figure(name, result, caption, **options))
        return self._as_value(lambda: self.table(name, result, caption, **options))

    def finding(self, text: str) -> HTML:
        """Add a sentence to the findings that open the report, and return it."""
        return self._as_value(lambda: self.say(text, finding=True))

    def heading(self, text: str, anchor: str) -> None:
        self.display(parts.heading(text, anchor))

    def quote(self, *tables: pd.DataFrame) -> HTML:
        """Return usages as quotations, with their references."""
        markup = parts.quotations(as_quotations(pd.concat(tables)))
        return self._as_value(lambda: self.display(markup))

    def export(self, name: str, table: pd.DataFrame, ending: str = ".csv") -> None:
        """Save a table in the run's folder, without showing it."""
        self.save_table(self.path("tables", name, ending), table)

    def save_table(self, path: Path, table: pd.DataFrame) -> None:
        replace_table(self.shareable(table), path)

    def save_quotations(self, path: Path, usages: pd.DataFrame, paragraphs: list[str]) -> None:
        """Write a Word file with the usages, and then any paragraphs."""
        write_quotations(usages if self.sentences else usages[:0], path, paragraphs)

    def export_text(self, name: str, text: str) -> None:
        replace_text(self.path("tables", name, ".txt"), text)

    def table(
        self,
        name: str,
        table: pd.DataFrame,
        caption: str,
        *,
        notes: Iterable[str] = (),
        data: pd.DataFrame | None = None,
        private: bool = False,
        best_within: Sequence[str] | None = None,
    ) -> None:
        """Show a table, and save it as Markdown, LaTeX and CSV; the CSV holds `data` if given.

        A `private` table, or one with sentences, is never saved among the tracked files. With
        `best_within`, LaTeX has each column's highest value in bold, among the rows that agree in
        these columns.
        """
        private = private or "context" in table
        notes = [without_local_paths(note) for note in notes]
        table, data = self.shareable(table), self.shareable(table if data is None else data)
        texts = {
            "csv": to_csv(data, float_format="%.6g"),
            "md": to_markdown(table, caption, notes),
            "tex": to_latex(table, caption, notes, slug(name), best_within),
        }
        for ending, text in texts.items():
            self.save(self.path("tables", name, f".{ending}"), text.encode(), private=private)
        if self.tracked and not private:
            list_table(self.tracked, slug(name), table, caption, notes)
        self.display(to_html(table, caption, notes))

    def figure(
        self,
        name: str,
        figure: Figure,
        caption: str,
        *,
        notes: Iterable[str] = (),
        for_print: bool = False,
    ) -> None:
        """Show a figure, and save it in each format."""
        notes = [without_local_paths(note) for note in notes]
        files = render_all(figure, for_print=for_print)
        for kind, content in files.items():
            self.save(self.path("figures", name, f".{kind}"), content)
        link = parts.pdf_link(slug(name), embedded(files["pdf"], "application/pdf"))
        self.show(
            image(figure, caption, None if for_print else files["png"]) + str(link), caption, notes
        )
        if self.tracked:
            list_figure(self.tracked, slug(name), "\n".join([caption, *notes]))

    def graph(self, name: str, markup: str, caption: str) -> None:
        """Show a live graph. Its tracked copy has no sentences."""
        self.show(markup, caption)
        if self.tracked:
            write_text(self.tracked / f"{slug(name)}.html", without_marked_sentences(markup))
            list_figure(self.tracked, slug(name), caption)

    def show(self, markup: str, caption: str, notes: Iterable[str] = ()) -> None:
        """Show HTML as a figure."""
        self.display(parts.figure(markup, caption, map(without_local_paths, notes)))

    def not_run(self, what: str, error: Unavailable) -> None:
        if self.strict and not isinstance(error, NotApplicable):
            raise LscnbError(f"{what} could not run, and the run is strict: {error}.") from error
        self.record.not_run[what] = without_local_paths(str(error)).rstrip(".")
        self.save_record()

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        """Say "not run" if the block needs what cannot be had. Any other error fails the run."""
        try:
            yield
        except Unavailable as error:
            self.not_run(what, error)
            self.say(f"{what}: not run, because {str(error).rstrip('.')}.")
