"""Notebooks and helpers for studying how words change meaning.

Here and in each sub-package, the stub `__init__.pyi` lists the public names. Each is imported when
first used, because torch and numba take seconds to load.
"""

import os
from importlib import metadata

import lazy_loader

# Idle OpenMP threads otherwise spin, and one other busy program then slows the encoder severalfold.
# OpenMP reads this once, when torch is imported.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

__version__ = metadata.version("lscnb")
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
