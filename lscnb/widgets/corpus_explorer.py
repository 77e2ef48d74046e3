"""One's own texts: the ranked words, and any word's verdict, senses and usages."""

from pathlib import Path, PurePath

import ipywidgets as widgets
import pandas as pd

from lscnb.cache import content_key, writing
from lscnb.corpus.choices import word_forms
from lscnb.corpus.documents import Texts
from lscnb.data.lemmas import lower
from lscnb.data.usages import read_usages
from lscnb.discovery.findings import Discovery
from lscnb.discovery.settings import Settings
from lscnb.errors import LscnbError
from lscnb.files.table_reader import NoHeader
from lscnb.plots.sense_plots import sense_timeline
from lscnb.report.markup import notes_html, to_html
from lscnb.study.own_texts import OwnTexts
from lscnb.study.session import Study
from lscnb.widgets.explorer import Explorer, View, offer, slowly
from lscnb.widgets.labelling import label_senses
from lscnb.workbench.discovering import discover
from lscnb.workbench.quotations import cited

PARAMS_TEXTS = "those in the params"
UPLOAD_LIMIT = "Jupyter drops an upload of over 10 MB. For a larger file, type its path instead."


def _word_view(found: Discovery, word: str) -> View:
    usages, senses = (table[table["lemma"] == word] for table in (found.usages, found.senses))
    return View(
        found.describe(word),
        lambda: sense_timeline(senses, found.frequency(word)),
        usages,
        to_html(found.senses_of(word), "Its senses")
        + to_html(found.quotations(word), "Typical usages")
        + to_html(cited(usages), "All sampled usages"),
    )


class _OwnCorpus:
    def __init__(self, study: Study) -> None:
        self.study, self.params, self.own = study, study.params, OwnTexts(study)
        self.word = widgets.Combobox(description="word", continuous_update=False)
        self.source = widgets.Dropdown(description="texts", options=[PARAMS_TEXTS])
        self.files: dict[str, tuple[Path, str]] = {}  # each one's path, and its content's hash
        self.shown_file: tuple = ()
        upload = widgets.FileUpload(description="Upload a usage file")
        path = widgets.Text(description="or its path", continuous_update=False)
        self.finer = widgets.FloatSlider(
            0, min=-0.5, max=0.7, step=0.05, description="finer senses", continuous_update=False
        )
        self.ranked, self.workbench = widgets.HBox(layout={"flex_flow": "row wrap"}), widgets.VBox()
        upload.observe(self._receive, "value")
        path.observe(lambda change: self._add(Path(change.new.strip()).expanduser()), "value")
        rows = [[self.word, self.source, self.finer], [upload, path]]
        above = [widgets.HTML(notes_html([UPLOAD_LIMIT])), self.ranked, self.workbench]
        self.explorer = Explorer(study, "own-corpus", rows, self.view, above=above)

    def _add(self, path: Path, version: str = "") -> None:
        if path.name:
            self.files[path.name] = path, version
            offer(self.source, [PARAMS_TEXTS, *self.files])
            self.source.value = path.name

    def _receive(self, change: dict) -> None:
        for file in change["new"]:
            path = self.params.folder / "uploads" / PurePath(file["name"]).name
            with writing(path) as scratch:
                scratch.write_bytes(file["content"])
            self._add(path, content_key(file["content"].hex()))

    def _read(self, path: Path) -> pd.DataFrame:
        try:
            return read_usages(path, language=self.params.language)
        except NoHeader:
            raise LscnbError(
                f"The file {path.name} needs columns that are headed word, year and text. Rename "
                "them, and try again."
            ) from None

    def _open_workbench(self, button: widgets.Button) -> None:
        self.word.value = button.tooltip
        self.workbench.children = [label_senses(self.study, button.tooltip)]

    def _ranking(self) -> Discovery:
        found = slowly(
            self.study,
            ("ranking",),
            "Find the words that changed",
            lambda: discover(self.own.texts(), **self.own.keywords()),
        )
        if not self.ranked.children:
            words = found.changed or list(found.examined.index)
            names = [f"{rank}. {word}" for rank, word in enumerate(words, 1)]
            self.ranked.children = [
                widgets.Button(description=name, tooltip=word)
                for name, word in zip(names, words, strict=True)
            ]
            for button in self.ranked.children:
                button.on_click(self._open_workbench)
        return found

    def _asked(self, known: list[str]) -> str:
        """The typed word as it is spelt among the known ones, or else in lower case."""
        self.word.options = known
        self.word.value = self.word.value.strip() or known[0]
        asked = lower(self.word.value, self.params.language)
        same = (word for word in known if lower(word, self.params.language) == asked)
        return self.word.value if self.word.value in known else next(same, asked)

    def _examine(self, texts: Texts, asked: str, key: tuple) -> View:
        params, finer, settings = self.params, self.finer.value, self.own.settings(texts)
        name = "sense_threshold" if params.sense_threshold else "sense_likeness"
        usual = params.sense_threshold or Settings.sense_likeness
        settings[name] = max(0.01, usual + finer * (1 - usual))
        if self.source.value == PARAMS_TEXTS:  # the params' periods are not those of an upload
            settings["periods"] = params.periods or params.period_years
        found = slowly(
            self.study,
            (*key, asked, finer),
            f"Embed and examine {next(iter(word_forms(asked)))}",
            lambda: discover(texts, words=[asked], **settings),
            quick=self.study.inputs.memo.has((*key, asked, 0)),  # so its usages are embedded
        )
        return _word_view(found, found.words.index[0])

    def view(self) -> View:
        if self.source.value != PARAMS_TEXTS:
            key = "file", *self.files[self.source.value]
            usages = self.study.inputs.memo.once(key, lambda: self._read(key[1]))
            lemmas = list(usages["lemma"].unique())
            if key != self.shown_file and self.word.value not in lemmas:
                self.word.value = ""
            self.shown_file = key
            return self._examine(usages, self._asked(lemmas), key)
        found = self._ranking()
        asked = self._asked(list(found.examined.query("sampled > 0").index))
        if asked in self.word.options and not self.finer.value:
            return _word_view(found, asked)
        return self._examine(self.own.texts(), asked, ("own",))


def explore_own_corpus(study: Study) -> Explorer:
    """What `discover` says of any word, in the params' texts or in an uploaded file of usages.

    It starts from the ranked list, in which a click on a word opens that word's workbench.
    """
    return _OwnCorpus(study).explorer
