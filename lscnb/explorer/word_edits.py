"""Makes the edits that the page asks for, unless it has shown the user something out of date."""

from lscnb.annotation.rules import COLUMN, Filters
from lscnb.annotation.senses import DOCUMENT, FORM
from lscnb.annotation.splitting import checks_of
from lscnb.annotation.word import Word
from lscnb.annotation.workbench import Workbench
from lscnb.errors import LscnbError, count, warn
from lscnb.explorer.views import Answer
from lscnb.senses.table import BY_CHECK

_OF_RULES = {"near", "form", "first_year", "last_year", "period", "collocate"}


def can_be_rule(filters: Filters) -> bool:
    return all(name in _OF_RULES or name.startswith(COLUMN) for name in filters)


def history(word: Word) -> Answer:
    """Give the version of a word's judgments, that of its `counts`, and its steps to take back."""
    stored = word.judged.stored
    undo, redo = word.record.sheets.store.pending(word.key)
    version, counts = stored.version_of(word.key), stored.version_of(word.key, FORM, DOCUMENT)
    return {"version": version, "counts": counts, "undo": undo, "redo": redo}


def _out_of_date() -> LscnbError:
    return LscnbError("Nothing was done, since this word had changed meanwhile. Look again.")


class WordEdits:
    """An edit with a `version` is made only if the word's judgments are still at that version."""

    def __init__(self, bench: Workbench, word: Word) -> None:
        self._bench, self._word = bench, word

    def _require(self, version: int) -> None:
        if history(self._word)["version"] != version:
            raise _out_of_date()

    def label(self, rows: list[int], sense: str) -> None:
        """Pass over the usages that were checked, since a check overrules a label."""
        word, checked = self._word, set[int]()
        if sense and word.judged.all(BY_CHECK):
            checked = set(word.table().query("decided_by == @BY_CHECK").index) & set(rows)
        kept = f"{count(len(checked), 'usage')} kept the answer that you gave under Check"
        if checked and checked == set(rows):
            raise LscnbError(f"Nothing was labelled: {kept}. Change an answer on its line.")
        word.label([row for row in rows if row not in checked], sense)
        if checked:
            warn(f"{kept}. Change an answer on its line.")

    def label_all(self, filters: Filters, sense: str, total: int) -> None:
        if len(rows := self._word.rows(filters)) != total:
            raise _out_of_date()
        self.label(list(rows), sense)

    def check(self, rows: list[int], sense: str) -> None:
        self._word.check(rows[0], sense)

    def add_rule(self, filters: Filters, sense: str, never: bool) -> None:
        if not can_be_rule(filters):
            raise LscnbError("A rule takes only the filters of words, years, periods and columns.")
        self._word.add_rule(sense, never=never, **filters)

    def move_rule(self, id: str, column: str) -> None:
        self._word.move_rule(id, column)

    def remove_rule(self, id: str) -> None:
        self._word.remove_rule(id)

    def place(self, id: str, row: int | None) -> None:
        self._word.place(id, row)

    def rename(self, sense: str, name: str) -> None:
        self._word.rename(sense, name)

    def split(self, sense: str, version: int, checks: int) -> None:
        """Split a sense, if it still has the number of `checks` that the user agreed to lose."""
        self._require(version)
        if len(checks_of(self._word.judged, sense)) != checks:
            raise _out_of_date()
        self._word.split(sense)

    def define(self, text: str) -> None:
        definitions = {}
        for line in filter(str.strip, text.replace("：", ":").splitlines()):
            name, _, definition = map(str.strip, line.partition(":"))
            if not (name and definition) or name in definitions:
                raise LscnbError(f"“{line}” needs a name of its own, a colon and a definition.")
            definitions[name] = definition
        if not definitions:
            raise LscnbError("Type a name, a colon and a definition on each line.")
        self._word.define(definitions)

    def count_form(self, form: str, is_counted: bool) -> None:
        self._word.count_form(form, is_counted)

    def count_document(self, document: str, is_counted: bool) -> None:
        self._word.count_document(document, is_counted)

    def set_concept(self, concept: str, sense: str, is_member: bool) -> None:
        self._word.set_concept(concept, sense, is_member)

    def undo(self, redo: bool, version: int) -> Answer:
        self._require(version)
        return {"what": self._word.undo(redo=redo)}

    def pin(self, is_pinned: bool) -> Answer:
        self._bench.pin(self._word.query, is_pinned)
        return {"pinned": self._bench.pinned()}
