"""A scholar's changes to a word's senses. Each is saved at once, and can be undone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage

from lscnb.discovery.induction import MOST_CLUSTERED, OTHER, SMALLEST_SENSE, typicality
from lscnb.errors import LscnbError
from lscnb.files import keeping
from lscnb.workbench.bench import Workbench
from lscnb.workbench.lookup import Lookup
from lscnb.workbench.naming import SenseNames
from lscnb.workbench.sheets import EXAMPLES

MOST_UNDONE = 50  # each holds the sheets that it changed
DRAWING = "drawing a sample"

Contents = dict[Path, bytes | None]


class Editor:
    def __init__(self, bench: Workbench) -> None:
        self.bench = bench
        self._done: list[tuple[str, Contents, Contents]] = []

    @property
    def _names(self) -> SenseNames:
        assert self.bench.names_file is not None
        return SenseNames(self.bench.names_file)

    def _contents(self) -> Contents:
        readers = self.bench.readers
        paths = [self.bench.sheet.path, self._names.path, readers.settling]
        paths += [sheet.path for sheet in readers.sheets().values()]
        return {path: path.read_bytes() if path.exists() else None for path in paths}

    @contextmanager
    def _editing(self, what: str, lookup: Lookup) -> Iterator[None]:
        """The senses that were found become the user's own with their first change."""
        with keeping.locked(self.bench.sheet.path):
            before = self._contents()
            found = lookup.suggested
            if found is not None and len(found) and not self.bench.has_own_senses(lookup.word):
                self._names.name(found)
            yield
            after = self._contents()
        changed = [path for path in after if after[path] != before.get(path)]
        if not changed:  # or Undo would seem to do nothing
            return
        step = (
            what,
            {path: before.get(path) for path in changed},
            {path: after[path] for path in changed},
        )
        self._done = [*self._done[1 - MOST_UNDONE :], step]

    def label(self, lookup: Lookup, rows: Sequence[int], sense: str) -> None:
        if (sense := sense.strip()).isdigit():
            raise LscnbError("A sense's name must not be a mere number.")
        self.bench.check_name(lookup.word, sense)
        with self._editing("a label", lookup):
            self.bench.sheet.write_labels(lookup.usages(list(rows)).assign(sense=sense))

    def check(self, lookup: Lookup, row: int, sense: str) -> None:
        assert lookup.bench is not None
        with self._editing("a check", lookup):
            lookup.bench.label([row], sense, as_check=True)

    def begin_checking(self, lookup: Lookup, per_period: int, others: Sequence[str]) -> None:
        assert lookup.bench is not None
        with self._editing(DRAWING, lookup):
            lookup.bench.ask_to_check(lookup.word, per_period, others)

    def rename(self, lookup: Lookup, old: str, new: str) -> None:
        """Another sense's name merges the two."""
        if old != new.strip():
            with self._editing(f"renaming “{old}”", lookup):
                self.bench.rename(lookup.word, old, new)

    def split(self, lookup: Lookup, sense: str) -> None:
        """Cut a sense in two by Ward's method. The larger part keeps the name."""
        assert lookup.sorted is not None
        own = lookup.sorted[lookup.sorted["sense"] == sense]
        own = own.sample(min(len(own), MOST_CLUSTERED), random_state=0).sort_index()
        if len(own) < 2 * SMALLEST_SENSE or sense == OTHER:
            raise LscnbError(
                f"“{sense}” cannot be split. Label some usages with a new sense instead."
            )
        vectors = lookup.reading_of(own.index).vectors
        parts = pd.Series(fcluster(linkage(vectors, "ward"), 2, "maxclust"), own.index)
        is_smaller = parts != parts.mode()[0]
        name = lookup.name_for(own.index[is_smaller]) if is_smaller.any() else sense
        name = f"{name} (2)" if name in lookup.senses() else name
        own = own.assign(
            sense=own["sense"].mask(is_smaller, name),
            typicality=typicality(vectors, parts.to_numpy()),
        )
        examples = own.sort_values("typicality", ascending=False).groupby("sense").head(EXAMPLES)
        with self._editing(f"splitting “{sense}”", lookup):
            self._names.name(examples, replacing=[sense])

    def undo(self) -> str:
        """Returns what was undone."""
        if not self._done:
            raise LscnbError("There is nothing to undo.")
        with keeping.locked(self.bench.sheet.path):
            what, before, after = self._done.pop()
            if any(self._contents().get(path) != content for path, content in after.items()):
                self._done.clear()
                raise LscnbError("The sheets were changed elsewhere since, so nothing was undone.")
            for path, content in before.items():
                if content is None:
                    keeping.remove(path)
                    continue
                with keeping.replacing(path) as scratch:
                    scratch.write_bytes(content)
        return what
