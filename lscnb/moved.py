"""Public names that a module once defined, and that now live in another.

`compat` handles modules that moved whole. This handles names that left a module which still exists.
"""

from collections.abc import Callable
from importlib import import_module

_NOW_IN_WORKBENCH = [
    *("Workbench", "by_group", "cited", "concordance", "earliest", "frequency_by_year"),
    *("keep_edits", "open_workbench", "sample_to_check", "sorting_accuracy", "typical"),
]
NEW_HOMES = {
    "lscnb.data": {"Corpus": "lscnb.corpus"},
    "lscnb.data.catalogue": {"load_benchmark": "lscnb.corpus.benchmarks"},
    "lscnb.data.periods": dict.fromkeys(["is_undated", "period_label"], "lscnb.data.dates"),
    "lscnb.discovery.method": {"discover": "lscnb.workbench.discovering"},
    "lscnb.discovery": {"open_texts": "lscnb.corpus"}
    | dict.fromkeys(_NOW_IN_WORKBENCH, "lscnb.workbench"),
}


def forwarding(module: str, own: Callable[[str], object] | None = None) -> Callable[[str], object]:
    """A module's `__getattr__`, which also finds its moved names."""

    def find(name: str) -> object:
        if name in NEW_HOMES[module]:
            return getattr(import_module(NEW_HOMES[module][name]), name)
        if own is None:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return own(name)

    return find
