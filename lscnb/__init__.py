"""Notebooks and helpers for studying how words change meaning.

Here and in each sub-package, the stub `__init__.pyi` lists the public names. Each is imported when
first used, because torch and numba take seconds to load.
"""

import os
import sys
from importlib import import_module, metadata
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec

import lazy_loader

# Idle OpenMP threads otherwise spin, and one other busy program then slows the encoder severalfold.
# OpenMP reads this once, when torch is imported.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

__version__ = metadata.version("lscnb")
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


class _EarlierPaths(MetaPathFinder):
    """Python asks this last, so `compat` is loaded only for a module that is no longer there."""

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return import_module("lscnb.compat").find_spec(name) if name.startswith("lscnb.") else None


sys.meta_path.append(_EarlierPaths())
