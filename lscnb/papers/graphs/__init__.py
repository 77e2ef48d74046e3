"""Annotators judge pairs of usages; their judgments become graphs, and the graphs senses."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
