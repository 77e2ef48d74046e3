"""Public names that a module once defined, and that now live in a higher layer.

`compat` handles modules that moved whole. This handles names that left a module which still exists.
"""

from collections.abc import Callable
from importlib import import_module

NEW_HOMES = {
    "lscnb.data": {"Corpus": "lscnb.corpus"},
    "lscnb.data.catalogue": {"load_benchmark": "lscnb.corpus.benchmarks"},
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
