"""The second paper: n-grams, word2vec models, and their reliability."""

from importlib import import_module

import lazy_loader

_public, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    is_public = name in __all__
    return _public(name) if is_public else import_module("lscnb.compat").find_name(__name__, name)
